//! Finds every access in the tree, and rules on it.

use super::Audit;
use super::address::{Address, Expr, chain, constant, identifier, length_of, name_of, operands};
use super::bounds::GroupLimit;
use super::dialect::Parsed;
use super::flow::{Flow, is_row, item_loop};
use super::values::Meaning;
use crate::scalar::Scalar;
use lang_c::ast::*;
use lang_c::span::{Node, Span};
use lang_c::visit::{self, Visit};
use std::collections::HashMap;

/// The rewriter's fixed functions that touch memory: they zero a whole object, vote, or fill the
/// status buffer.
const TRUSTED: [&str; 9] = [
    "_wcl_fill",
    "_wcl_fill_apart",
    "_wcl_fill_alone",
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
    flow: Flow<'a>,
    /// The length of each declared array, by name.
    arrays: HashMap<&'a str, u64>,
    /// The parameters of the function in hand.
    parameters: &'a str,
    group_limit: Option<GroupLimit>,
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
        flow: Flow::of(parsed),
        arrays: HashMap::new(),
        parameters: "",
        group_limit: None,
        guard: None,
        audit: Audit::default(),
    };
    auditor.visit_translation_unit(&parsed.unit);
    auditor.audit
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
        self.line(span).1.ends_with(" proven */")
    }

    fn conjuncts(&self) -> Vec<&'a Expr> {
        self.guard
            .map_or_else(Vec::new, |guard| chain(guard, BinaryOperator::LogicalAnd))
    }

    fn rule_on(&mut self, span: Span, address: Option<Address>) {
        let Some(address) = address else {
            return self.object(span, "an access of no known shape");
        };
        let tests: Vec<_> = self
            .conjuncts()
            .into_iter()
            .filter_map(|test| operands(test, BinaryOperator::Less))
            .collect();
        let end = u128::from(address.displacement) + u128::from(address.width);
        let base = self.flow.value(address.base);
        let is_declared = base.is_some_and(|base| match *self.flow.values.get(base) {
            Meaning::Object(size) => self.flow.values.number(size).is_some(),
            _ => false,
        });
        match address.index {
            _ if tests
                .iter()
                .any(|(tested, limit)| self.flow.confines(&address, tested, limit)) =>
            {
                self.audit.guarded += 1
            }
            None if base.is_none_or(|base| self.flow.has_bytes(base, end)) => {
                self.audit.inside += 1
            }
            // The range analysis may find that such code is dead.
            None if self.strict && is_declared => {
                self.object(span, "a constant access past the end")
            }
            _ if self.is_recorded(span) && !self.strict => self.audit.recorded += 1,
            _ if tests.is_empty() => self.object(span, "neither guarded nor proven"),
            _ => self.object(span, "the guard does not keep the access inside its object"),
        }
    }

    /// Takes note of `if (x * y * z > most) return;` among the statements of a kernel.
    fn note_group_limit(&mut self, statement: &Statement) -> Option<()> {
        let Statement::If(it) = statement else {
            return None;
        };
        let (product, most) = operands(&it.node.condition, BinaryOperator::Greater)?;
        let factors = chain(product, BinaryOperator::Multiply).into_iter();
        let is_wide = |factor: &&Expr| self.flow.scalar(factor) == Some(Scalar::ULong);
        let mut sizes: Vec<_> = factors
            .map(|factor| self.flow.value(Some(factor).filter(is_wide)?))
            .collect::<Option<_>>()?;
        sizes.sort_unstable();
        let body = self
            .parsed
            .text(it.node.then_statement.span)
            .replace([' ', '\n'], "");
        if body == "{return;}" && self.group_limit.is_none() {
            self.group_limit = Some(GroupLimit {
                sizes,
                most: constant(most)?,
            });
        }
        Some(())
    }

    fn rule_on_image(&mut self, span: Span, name: &str, args: &[Expr]) {
        let guard: String = self
            .conjuncts()
            .iter()
            .map(|test| self.parsed.text(test.span))
            .collect();
        let image = args
            .first()
            .map_or("", |arg| self.parsed.text(arg.span).trim());
        let words: Vec<&str> = self
            .parameters
            .split([' ', ',', '(', ')'])
            .filter(|word| !word.is_empty())
            .collect();
        let extents: &[&str] = match words
            .windows(2)
            .find(|pair| pair[1] == image)
            .map(|pair| pair[0])
        {
            // The sampler keeps a read inside.
            _ if name.starts_with("read") && args.len() == 3 => &[],
            Some("image1d_t" | "image1d_buffer_t") => &["width"],
            Some("image1d_array_t") => &["width", "array_size"],
            Some("image2d_array_t") => &["width", "height", "array_size"],
            Some("image3d_t") => &["width", "height", "depth"],
            _ => &["width", "height"],
        };
        let mut needed = extents.iter().chain(&["channel_data_type"]);
        if needed.all(|query| guard.contains(&format!("get_image_{query}"))) {
            self.audit.guarded += 1;
        } else if self.is_recorded(span) && !self.strict {
            self.audit.recorded += 1;
        } else {
            self.object(span, "an image access that is neither guarded nor proven");
        }
    }

    /// Whether the format is a literal with one conversion of a number for each argument.
    fn prints_only_numbers(&self, args: &[Expr]) -> bool {
        let Some(format) = args
            .first()
            .filter(|it| matches!(it.node, Expression::StringLiteral(_)))
        else {
            return false;
        };
        let format = self
            .parsed
            .text(format.span)
            .replace("%%", "")
            .replace("\\043", "#");
        let letters = format
            .split('%')
            .skip(1)
            .map(|rest| rest.chars().find(|&c| !"-+ #.0123456789l".contains(c)));
        letters.clone().count() + 1 == args.len()
            && letters
                .clone()
                .all(|letter| letter.is_some_and(|it| "diouxXcfFeEgGaA".contains(it)))
    }

    fn rule_on_call(&mut self, span: Span, name: &str, args: &'a [Expr]) {
        let is_register = |arg: &Expr| {
            self.parsed
                .text(arg.span)
                .trim()
                .strip_prefix('&')
                .is_some_and(|rest| !rest.contains(['[', '+']) && !self.arrays.contains_key(rest))
        };
        let address = |position: usize| self.flow.address(args.get(position)?, None);
        let is_element = |arg: &Expr| {
            matches!(&arg.node, Expression::UnaryOperator(it) if it.node.operator.node == UnaryOperator::Address
                && operands(&it.node.operand, BinaryOperator::Index).is_some())
        };
        let last = args.len().saturating_sub(1);
        if name.starts_with("vload") || name.starts_with("vstore") {
            let at_start = last > 0 && constant(&args[last - 1]) == Some(0);
            let whole = address(last).filter(|_| at_start).map(|one| Address {
                width: one.width * elements(name),
                ..one
            });
            self.rule_on(span, whole);
        } else if name.starts_with("atom") && args.first().is_some_and(is_element) {
            // The subscript gets its own ruling.
        } else if name.starts_with("atom") || name == "prefetch" || name.starts_with("async_") {
            self.rule_on(span, address(0).filter(|_| name.starts_with("atom")));
        } else if SECOND_RESULTS.contains(&name) && !args.last().is_some_and(is_register) {
            self.rule_on(span, address(last));
        } else if name.starts_with("read_image") || name.starts_with("write_image") {
            self.rule_on_image(span, name, args);
        } else if name == "printf" && !self.prints_only_numbers(args) {
            self.object(span, "a `printf` that may follow a pointer");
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
    fn visit_function_definition(&mut self, function: &'a FunctionDefinition, _: &'a Span) {
        if !TRUSTED.contains(&name_of(&function.declarator.node)) {
            self.group_limit = None;
            self.parameters = self.parsed.text(function.declarator.span);
            let outer = self.arrays.clone();
            let Statement::Compound(items) = &function.statement.node else {
                return;
            };
            for item in items {
                self.visit_block_item(&item.node, &item.span);
                if let BlockItem::Statement(statement) = &item.node {
                    self.note_group_limit(&statement.node);
                }
            }
            self.arrays = outer;
        }
    }

    fn visit_declarator(&mut self, declarator: &'a Declarator, _: &'a Span) {
        self.arrays
            .extend(length_of(declarator).map(|length| (name_of(declarator), length)));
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
            Statement::For(it) if item_loop(self.parsed, &it.node).is_some() => {}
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
                if binary.node.operator.node == BinaryOperator::Index
                    && let Some(&length) = identifier(&binary.node.lhs)
                        .filter(|name| is_row(name))
                        .and_then(|row| self.arrays.get(row)) =>
            {
                let (index, limit) = (&binary.node.rhs, self.group_limit.as_ref());
                if !self.flow.fits_row(index, length, limit) {
                    self.object(*span, "the index may be outside the row");
                }
            }
            Expression::BinaryOperator(binary)
                if binary.node.operator.node == BinaryOperator::Index =>
            {
                self.rule_on(
                    *span,
                    self.flow.address(&binary.node.lhs, Some(&binary.node.rhs)),
                );
            }
            Expression::UnaryOperator(unary)
                if unary.node.operator.node == UnaryOperator::Indirection =>
            {
                let pointer = &unary.node.operand;
                let is_result = matches!(&pointer.node, Expression::Identifier(name) if name.node.name.starts_with("_wcl_result"));
                if !is_result {
                    self.rule_on(*span, self.flow.address(pointer, None));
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
