//! Finds every access in the tree, and rules on it.

use super::Audit;
use super::address::{Address, Expr, bare, chain, constant, operands};
use super::dialect::{Parsed, size_of};
use lang_c::ast::*;
use lang_c::span::{Node, Span};
use lang_c::visit::{self, Visit};
use std::collections::HashMap;

/// The rewriter's fixed functions that touch memory: they zero a whole object, vote, or fill the
/// status buffer.
const TRUSTED: [&str; 6] = [
    "_wcl_clear",
    "_wcl_clear_apart",
    "_wcl_clear_alone",
    "_wcl_vote",
    "_wcl_report",
    "_wcl_fault",
];
const SECOND_RESULTS: [&str; 6] = ["fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"];

struct Auditor<'a> {
    parsed: &'a Parsed,
    lines: Vec<&'a str>,
    strict: bool,
    /// The size in bytes of each declared array, by name.
    objects: HashMap<String, u64>,
    /// The test directly above the expression being visited.
    guard: Option<&'a Expr>,
    audit: Audit,
}

pub fn audit(source: &str, parsed: &Parsed, strict: bool) -> Audit {
    let lines = source.lines().collect();
    let mut auditor = Auditor {
        parsed,
        lines,
        strict,
        objects: HashMap::new(),
        guard: None,
        audit: Audit::default(),
    };
    auditor.visit_translation_unit(&parsed.unit);
    auditor.audit
}

fn name_of(declarator: &Declarator) -> &str {
    if let DeclaratorKind::Identifier(name) = &declarator.kind.node {
        &name.node.name
    } else {
        ""
    }
}

/// How many elements a `vload*` or `vstore*` touches.
fn elements(name: &str) -> u64 {
    name.split(|c: char| !c.is_ascii_digit())
        .find_map(|digits| digits.parse().ok())
        .unwrap_or(1)
}

impl<'a> Auditor<'a> {
    fn line(&self, span: Span) -> (usize, &'a str) {
        let number = self.parsed.line(span.start);
        (number, self.lines[number - 1].trim())
    }

    fn object(&mut self, span: Span, objection: &str) {
        let (number, line) = self.line(span);
        self.audit
            .objections
            .push(format!("line {number}: {objection}: {line}"));
    }

    fn is_recorded(&self, span: Span) -> bool {
        self.line(span).1.contains("/* proven ")
    }

    fn conjuncts(&self) -> Vec<&'a Expr> {
        self.guard
            .map_or_else(Vec::new, |guard| chain(guard, BinaryOperator::LogicalAnd))
    }

    /// What the guard says that the address's index is below.
    fn limit(&self, address: &Address) -> Option<&'a Expr> {
        let mut comparisons = self
            .conjuncts()
            .into_iter()
            .filter_map(|test| operands(test, BinaryOperator::Less));
        let tests_index = |tested: &Expr| match address.index {
            Some(index) => self.parsed.spelling(tested) == self.parsed.spelling(index),
            None => constant(tested).is_some(),
        };
        comparisons
            .find(|(tested, _)| tests_index(tested))
            .map(|(_, limit)| limit)
    }

    fn rule_on(&mut self, span: Span, address: Option<Address>) {
        let Some(address) = address else {
            return self.object(span, "an access of no known shape");
        };
        let size = self
            .objects
            .get(&self.parsed.spelling(address.base))
            .copied();
        let fits = |index: u64| {
            let end = u128::from(index) * u128::from(address.stride)
                + u128::from(address.displacement)
                + u128::from(address.width);
            size.map(|size| end <= size.into())
        };
        match self.limit(&address) {
            Some(limit)
                if address.index.is_some()
                    && constant(limit).and_then(|count| fits(count.checked_sub(1)?))
                        == Some(false) =>
            {
                self.object(span, "the guard lets the access past the end");
            }
            Some(_) => self.audit.guarded += 1,
            None if address.index.is_none() && fits(0) == Some(true) => self.audit.inside += 1,
            // The range analysis may find that such code is dead.
            None if self.strict && address.index.is_none() && fits(0) == Some(false) => {
                self.object(span, "a constant access past the end")
            }
            None if self.is_recorded(span) && !(self.strict && address.index.is_some()) => {
                self.audit.recorded += 1
            }
            None => self.object(span, "neither guarded nor proven"),
        }
    }

    fn rule_on_image(&mut self, span: Span, name: &str) {
        let guard: String = self
            .conjuncts()
            .iter()
            .map(|test| self.parsed.text(test.span))
            .collect();
        let queries = [
            "get_image_channel_data_type",
            "get_image_width",
            "get_image_height",
        ];
        let needed = &queries[..if name.starts_with("write") { 3 } else { 1 }];
        if needed.iter().all(|query| guard.contains(query)) {
            self.audit.guarded += 1;
        } else if self.is_recorded(span) && !self.strict {
            self.audit.recorded += 1;
        } else {
            self.object(span, "an image access that is neither guarded nor proven");
        }
    }

    fn rule_on_call(&mut self, span: Span, name: &str, args: &'a [Expr]) {
        let is_register = |arg: &Expr| {
            self.parsed
                .text(arg.span)
                .trim()
                .strip_prefix('&')
                .is_some_and(|rest| !rest.contains(['[', '+']) && !self.objects.contains_key(rest))
        };
        let address = |position: usize| self.parsed.address(args.get(position)?, None);
        let last = args.len().saturating_sub(1);
        if name.starts_with("vload") || name.starts_with("vstore") {
            let at_start = last > 0 && constant(&args[last - 1]) == Some(0);
            let whole = address(last).filter(|_| at_start).map(|one| Address {
                width: one.width * elements(name),
                ..one
            });
            self.rule_on(span, whole);
        } else if name.starts_with("atom") || name == "prefetch" || name.starts_with("async_") {
            self.rule_on(span, address(0).filter(|_| name.starts_with("atom")));
        } else if SECOND_RESULTS.contains(&name) && !args.last().is_some_and(is_register) {
            self.rule_on(span, address(last));
        } else if name.starts_with("read_image") || name.starts_with("write_image") {
            self.rule_on_image(span, name);
        }
    }

    fn under(&mut self, guard: Option<&'a Expr>, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.guard, guard);
        visit(self);
        self.guard = outer;
    }

    fn visit(&mut self, expr: &'a Expr) {
        self.visit_expression(&expr.node, &expr.span);
    }

    fn require_progress(&mut self, span: Span, test: Option<&Expr>, body: &Node<Statement>) {
        let first = self
            .parsed
            .text(body.span)
            .trim_start_matches(['{', ' ', '\n'])
            .lines()
            .next()
            .unwrap_or_default();
        // Under a budget, every loop counts its iterations instead.
        let counts = self
            .parsed
            .text(body.span)
            .contains("_wcl_report(_wcl_frame, 1u,");
        let defended = first.starts_with("_wcl_progress =")
            || first.starts_with("if (++_wcl_turns == 0u) _wcl_progress =")
            || counts;
        if self.strict && !defended && test.and_then(constant) != Some(0) {
            self.object(span, "a loop that a compiler may assume to end");
        }
    }
}

impl<'a> Visit<'a> for Auditor<'a> {
    fn visit_function_definition(&mut self, function: &'a FunctionDefinition, span: &'a Span) {
        if !TRUSTED.contains(&name_of(&function.declarator.node)) {
            let outer = self.objects.clone();
            visit::visit_function_definition(self, function, span);
            self.objects = outer;
        }
    }

    fn visit_declaration(&mut self, declaration: &'a Declaration, span: &'a Span) {
        let element = declaration
            .specifiers
            .iter()
            .find_map(|specifier| size_of(self.parsed.text(specifier.span).trim()));
        for declarator in declaration
            .declarators
            .iter()
            .map(|item| &item.node.declarator.node)
        {
            if let [
                Node {
                    node: DerivedDeclarator::Array(array),
                    ..
                },
            ] = &declarator.derived[..]
                && let ArraySize::VariableExpression(length) = &array.node.size
                && let (Some(element), Some(length)) = (element, constant(length))
            {
                self.objects
                    .insert(name_of(declarator).into(), element * length);
            }
        }
        visit::visit_declaration(self, declaration, span);
    }

    fn visit_statement(&mut self, statement: &'a Statement, span: &'a Span) {
        match statement {
            // A guard covers one expression statement. The author's own `if` always has braces.
            Statement::If(branch)
                if matches!(branch.node.then_statement.node, Statement::Expression(_)) =>
            {
                let IfStatement {
                    condition,
                    then_statement,
                    else_statement,
                } = &branch.node;
                self.visit(condition);
                self.under(Some(condition), |this| {
                    this.visit_statement(&then_statement.node, &then_statement.span)
                });
                return else_statement
                    .iter()
                    .for_each(|arm| self.visit_statement(&arm.node, &arm.span));
            }
            Statement::For(it) => {
                self.require_progress(*span, it.node.condition.as_deref(), &it.node.statement)
            }
            Statement::While(it) => {
                self.require_progress(*span, Some(&it.node.expression), &it.node.statement)
            }
            Statement::DoWhile(it) => {
                self.require_progress(*span, Some(&it.node.expression), &it.node.statement)
            }
            Statement::Goto(_) | Statement::Asm(_) => {
                self.object(*span, "a statement that WebCL forbids")
            }
            _ => {}
        }
        visit::visit_statement(self, statement, span);
    }

    fn visit_expression(&mut self, expr: &'a Expression, span: &'a Span) {
        match expr {
            Expression::Conditional(choice) => {
                let ConditionalExpression {
                    condition,
                    then_expression,
                    else_expression,
                } = &choice.node;
                self.visit(condition);
                self.under(Some(condition), |this| this.visit(then_expression));
                return self.under(None, |this| this.visit(else_expression));
            }
            Expression::BinaryOperator(binary)
                if binary.node.operator.node == BinaryOperator::Index =>
            {
                self.rule_on(
                    *span,
                    self.parsed
                        .address(&binary.node.lhs, Some(&binary.node.rhs)),
                );
            }
            Expression::UnaryOperator(unary)
                if unary.node.operator.node == UnaryOperator::Indirection =>
            {
                let pointer = &unary.node.operand;
                let is_result = matches!(&pointer.node, Expression::Identifier(name) if name.node.name.starts_with("_wcl_result"));
                // Zeroing a whole variable that lives in the frame, whose size the audit cannot see here.
                let clears = self.line(*span).1.ends_with("{{0}};")
                    && self.line(*span).1.starts_with("*(")
                    && matches!(bare(pointer).node, Expression::Member(_));
                if !is_result && !clears {
                    self.rule_on(*span, self.parsed.address(pointer, None));
                }
            }
            Expression::Member(member) if member.node.operator.node == MemberOperator::Indirect => {
                let pointer = self.parsed.text(member.node.expression.span).trim();
                if !matches!(pointer, "_wcl_frame" | "frame") {
                    self.object(*span, "`->` on something that is not the frame");
                }
            }
            Expression::Call(call) => match &call.node.callee.node {
                Expression::Identifier(name) => {
                    self.rule_on_call(*span, &name.node.name, &call.node.arguments)
                }
                _ => self.object(*span, "a call through a pointer"),
            },
            _ => {}
        }
        visit::visit_expression(self, expr, span);
    }
}
