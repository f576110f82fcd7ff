//! Follows values through assignments, branches, loops and calls.
//!
//! A row, which holds a variable for each work-item, is followed as that variable: the loops over
//! work-items are read as one work-item sees them.

use super::address::{Expr, assigned_in, name_of};
use super::dialect::{Parsed, size_of};
use super::values::{Meaning, Value, Values};
use crate::scalar::Scalar;
use lang_c::ast::*;
use lang_c::span::Node;
use std::collections::{HashMap, HashSet};

/// The values of variables at some point, or `None` if nothing reaches it.
type State<'a> = Option<HashMap<&'a str, Value>>;

#[derive(Default)]
pub(super) struct Function {
    pub parameters: Vec<Value>,
    /// At each `return`, the value and what is passed back through pointers.
    pub returns: Vec<Vec<Value>>,
    /// The `case` labels, which tell what a look-up function returns for each tag.
    pub labels: String,
}

pub struct Flow<'a> {
    pub values: Values,
    /// The value of each expression, and its type if that is a scalar.
    pub(super) known: HashMap<*const Expression, (Value, Option<Scalar>)>,
    pub(super) parsed: &'a Parsed,
    pub(super) state: State<'a>,
    /// Declared arrays and pointer arguments, which never change.
    pub(super) objects: HashMap<&'a str, Value>,
    pub(super) types: HashMap<&'a str, Scalar>,
    /// The size of what each array or pointer was last declared to hold, and that of each use of one.
    pub(super) elements: HashMap<&'a str, u64>,
    pub(super) widths: HashMap<*const Expression, u64>,
    pub(super) functions: HashMap<&'a str, Function>,
    function: Function,
    /// The parameters through which the present function passes results back.
    results: Vec<&'a str>,
    breaks: Vec<State<'a>>,
    continues: Vec<State<'a>>,
    /// The state in which the innermost `switch` jumps to its labels.
    switch: State<'a>,
}

pub fn is_row(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let stem = if stem == name {
        Some(stem)
    } else {
        stem.strip_suffix('_')
    };
    name.starts_with("_wcl_") && stem.is_some_and(|it| it.ends_with("_row"))
}

/// The counter and the limit of `for (int i = ..; i < limit; i++)`, whose body leaves `i` alone.
pub fn item_loop<'a>(parsed: &Parsed, it: &'a ForStatement) -> Option<(&'a str, &'a Expr)> {
    let ForInitializer::Declaration(declaration) = &it.initializer.node else {
        return None;
    };
    let name = name_of(&declaration.node.declarators.first()?.node.declarator.node);
    let (tested, limit) = super::address::operands(it.condition.as_ref()?, BinaryOperator::Less)?;
    let counts = parsed.spelling(tested) == name
        && parsed.spelling(it.step.as_ref()?) == format!("{name}++");
    let changed = assigned_in(&it.statement);
    (counts && !changed.contains(name) && !changed.contains(&*parsed.spelling(limit)))
        .then_some((name, limit))
}

impl<'a> Flow<'a> {
    pub fn of(parsed: &'a Parsed) -> Self {
        let mut flow = Self {
            values: Values::default(),
            known: HashMap::new(),
            parsed,
            state: None,
            objects: HashMap::new(),
            types: HashMap::new(),
            elements: HashMap::new(),
            widths: HashMap::new(),
            functions: HashMap::new(),
            function: Function::default(),
            results: Vec::new(),
            breaks: Vec::new(),
            continues: Vec::new(),
            switch: None,
        };
        for external in &parsed.unit.0 {
            match &external.node {
                ExternalDeclaration::Declaration(declaration) => flow.declare(&declaration.node),
                ExternalDeclaration::FunctionDefinition(function) => flow.define(function),
                ExternalDeclaration::StaticAssert(_) => {}
            }
        }
        flow
    }

    /// The value of an expression, unless nothing reaches it.
    pub fn value(&self, expr: &Expr) -> Option<Value> {
        Some(self.known.get(&(&raw const expr.node))?.0)
    }

    pub fn scalar(&self, expr: &Expr) -> Option<Scalar> {
        self.known.get(&(&raw const expr.node))?.1
    }

    /// The size of what a pointer points to, by its cast or its declaration. The frame holds only bytes.
    pub fn width(&self, pointer: &Expr) -> Option<u64> {
        match &pointer.node {
            Expression::Cast(cast) => self
                .parsed
                .text(cast.node.type_name.span)
                .split([' ', '*'])
                .find_map(size_of),
            Expression::Member(it) if self.parsed.spelling(&it.node.expression) == "_wcl_frame" => {
                Some(1)
            }
            _ => self.widths.get(&(&raw const pointer.node)).copied(),
        }
    }

    pub(super) fn set(&mut self, name: &'a str, value: Value) {
        if let Some(state) = &mut self.state {
            state.insert(name, value);
        }
    }

    fn type_name(&self, specifiers: &[Node<DeclarationSpecifier>]) -> &'a str {
        let is_type = |it: &&Node<_>| matches!(it.node, DeclarationSpecifier::TypeSpecifier(_));
        specifiers
            .iter()
            .find(is_type)
            .map_or("", |it| self.parsed.text(it.span).trim())
    }

    fn note_type(&mut self, specifiers: &[Node<DeclarationSpecifier>], declarator: &'a Declarator) {
        let is_plain = declarator.derived.is_empty();
        match size_of(self.type_name(specifiers)).filter(|_| declarator.derived.len() == 1) {
            Some(size) => self.elements.insert(name_of(declarator), size),
            None => self.elements.remove(name_of(declarator)),
        };
        match Scalar::named(self.type_name(specifiers)).filter(|_| is_plain) {
            Some(scalar) => self.types.insert(name_of(declarator), scalar),
            None => self.types.remove(name_of(declarator)),
        };
    }

    fn define(&mut self, function: &'a Node<FunctionDefinition>) {
        let FunctionDefinition {
            declarator,
            statement,
            ..
        } = &function.node;
        let outer = self.objects.clone();
        let (is_kernel, call) = (
            self.parsed.is_kernel(function.span),
            self.values.add(Meaning::Opaque),
        );
        self.state = Some(HashMap::new());
        let parameters = declarator
            .node
            .derived
            .iter()
            .flat_map(|derived| match &derived.node {
                DerivedDeclarator::Function(function) => &function.node.parameters[..],
                _ => &[],
            });
        let mut buffer = None;
        for parameter in parameters {
            let Some(declarator) = &parameter.node.declarator else {
                continue;
            };
            let name = name_of(&declarator.node);
            self.note_type(&parameter.node.specifiers, &declarator.node);
            let value = self.values.add(match is_kernel {
                true => Meaning::Opaque,
                false => Meaning::Choice {
                    by: call,
                    inputs: Vec::new(),
                },
            });
            self.set(name, value);
            self.function.parameters.push(value);
            self.results
                .extend(name.starts_with("_wcl_result").then_some(name));
            // The host passes the size of each buffer after it.
            if let Some(buffer) = buffer
                .take()
                .filter(|_| self.types.get(name) == Some(&Scalar::ULong))
            {
                let object = self.values.add(Meaning::Object(value));
                self.set(buffer, object);
            }
            buffer = (is_kernel && !declarator.node.derived.is_empty()).then_some(name);
        }
        self.statement(statement);
        self.results.clear();
        self.objects = outer;
        self.state = None;
        self.functions.insert(
            name_of(&declarator.node),
            std::mem::take(&mut self.function),
        );
    }

    fn declare(&mut self, declaration: &'a Declaration) {
        for item in &declaration.declarators {
            let declarator = &item.node.declarator.node;
            let name = name_of(declarator);
            self.note_type(&declaration.specifiers, declarator);
            let initializer = item.node.initializer.as_ref().map(|it| &it.node);
            let value = match (super::address::length_of(declarator), initializer) {
                (Some(length), _) => {
                    let element = size_of(self.type_name(&declaration.specifiers)).unwrap_or(0);
                    // Of a row, only one cell is ever pointed to.
                    let size = self
                        .values
                        .constant(element * if is_row(name) { 1 } else { length });
                    let object = self.values.add(Meaning::Object(size));
                    self.objects.insert(name, object);
                    if !is_row(name) {
                        continue;
                    }
                    self.values.constant(0)
                }
                (None, Some(Initializer::Expression(value))) => self.evaluate(value),
                (None, _) => self.values.add(Meaning::Opaque),
            };
            self.set(name, value);
        }
    }

    /// Goes on from any of `paths`.
    fn join(&mut self, paths: Vec<State<'a>>) {
        let mut paths: Vec<_> = paths.into_iter().flatten().collect();
        let by = self.values.add(Meaning::Opaque);
        self.state = paths.pop();
        for (name, value) in self.state.iter_mut().flatten() {
            // What some path lacks is out of scope.
            if paths
                .iter()
                .any(|path| path.get(name).is_some_and(|other| other != value))
            {
                let others = paths.iter().map(|path| *path.get(name).unwrap_or(value));
                let inputs = others.chain([*value]).collect();
                *value = self.values.add(Meaning::Choice { by, inputs });
            }
        }
    }

    fn repeat(
        &mut self,
        whole: &'a Node<Statement>,
        before: Option<&'a Expr>,
        body: &'a Node<Statement>,
        step: Option<&'a Expr>,
        after: Option<&'a Expr>,
    ) {
        let (changed, by): (HashSet<&str>, _) =
            (assigned_in(whole), self.values.add(Meaning::Opaque));
        let mut heads = Vec::new();
        for (name, value) in self
            .state
            .iter_mut()
            .flatten()
            .filter(|entry| changed.contains(entry.0))
        {
            *value = self.values.add(Meaning::Choice {
                by,
                inputs: vec![*value],
            });
            heads.push((*name, *value));
        }
        let outer = (
            std::mem::take(&mut self.breaks),
            std::mem::take(&mut self.continues),
        );
        self.leave_unless(before);
        self.statement(body);
        self.continues.push(self.state.take());
        let continues = std::mem::replace(&mut self.continues, outer.1);
        self.join(continues);
        step.map(|step| self.evaluate(step));
        self.leave_unless(after);
        if let Some(state) = &self.state {
            heads
                .into_iter()
                .for_each(|(name, head)| self.values.add_input(head, state[name]));
        }
        let breaks = std::mem::replace(&mut self.breaks, outer.0);
        self.join(breaks);
    }

    fn leave_unless(&mut self, test: Option<&'a Expr>) {
        if let Some(test) = test {
            self.evaluate(test);
            self.breaks.push(self.state.clone());
        }
    }

    fn statement(&mut self, statement: &'a Node<Statement>) {
        match &statement.node {
            Statement::Compound(items) => items.iter().for_each(|item| match &item.node {
                BlockItem::Declaration(declaration) => self.declare(&declaration.node),
                BlockItem::Statement(inner) => self.statement(inner),
                BlockItem::StaticAssert(_) => {}
            }),
            Statement::Expression(Some(expr)) => drop(self.evaluate(expr)),
            Statement::If(it) => {
                self.evaluate(&it.node.condition);
                let before = self.state.clone();
                self.statement(&it.node.then_statement);
                let then = std::mem::replace(&mut self.state, before);
                it.node
                    .else_statement
                    .iter()
                    .for_each(|arm| self.statement(arm));
                let otherwise = self.state.take();
                self.join(vec![then, otherwise]);
            }
            Statement::For(it) => {
                let ForStatement {
                    initializer,
                    condition,
                    step,
                    statement: body,
                } = &it.node;
                match &initializer.node {
                    ForInitializer::Declaration(declaration) => self.declare(&declaration.node),
                    ForInitializer::Expression(expr) => drop(self.evaluate(expr)),
                    _ => {}
                }
                let Some((counter, limit)) = item_loop(self.parsed, &it.node) else {
                    return self.repeat(
                        statement,
                        condition.as_deref(),
                        body,
                        step.as_deref(),
                        None,
                    );
                };
                let (from, until) = (self.variable(counter), self.evaluate(limit));
                let item = self.values.add(Meaning::Item { from, until });
                self.set(counter, item);
                let outer = std::mem::take(&mut self.continues);
                self.statement(body);
                self.continues.push(self.state.take());
                let continues = std::mem::replace(&mut self.continues, outer);
                self.join(continues);
            }
            Statement::While(it) => self.repeat(
                statement,
                Some(&it.node.expression),
                &it.node.statement,
                None,
                None,
            ),
            Statement::DoWhile(it) => self.repeat(
                statement,
                None,
                &it.node.statement,
                None,
                Some(&it.node.expression),
            ),
            Statement::Switch(it) => {
                self.evaluate(&it.node.expression);
                // The value may match no label.
                let breaks = std::mem::replace(&mut self.breaks, vec![self.state.clone()]);
                let outer = std::mem::replace(&mut self.switch, self.state.take());
                self.statement(&it.node.statement);
                self.breaks.push(self.state.take());
                let breaks = std::mem::replace(&mut self.breaks, breaks);
                self.join(breaks);
                self.switch = outer;
            }
            Statement::Labeled(it) => {
                self.function.labels += self.parsed.text(it.node.label.span);
                let paths = vec![self.switch.clone(), self.state.take()];
                self.join(paths);
                self.statement(&it.node.statement);
            }
            Statement::Break => self.breaks.push(self.state.take()),
            Statement::Continue => self.continues.push(self.state.take()),
            Statement::Return(value) => {
                if let Some(value) = value.as_ref().filter(|_| self.state.is_some()) {
                    let mut results = vec![self.evaluate(value)];
                    results.extend(
                        self.results
                            .clone()
                            .into_iter()
                            .map(|name| self.variable(name)),
                    );
                    self.function.returns.push(results);
                }
                self.state = None;
            }
            Statement::Expression(None) | Statement::Goto(_) | Statement::Asm(_) => {}
        }
    }
}
