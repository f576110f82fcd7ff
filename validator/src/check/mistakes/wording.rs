//! The rules that one construct breaks by itself: it does not say what its author meant.
//!
//! What a macro's body says is left alone where other arguments would make it right.

use crate::Code;
use crate::check::Checker;
use crate::hir::{BinaryOp, ExprId, ExprKind, Span, StmtId, StmtKind, Storage, Type, UnaryOp};

impl Checker<'_> {
    pub(super) fn check_wording(&mut self) {
        let mut is_used = vec![false; self.tree.vars.len()];
        let mut has_effect: Vec<bool> = Vec::with_capacity(self.tree.exprs.len());
        for id in self.tree.exprs.ids() {
            let kind = &self.tree.exprs[id].kind;
            let mut acts = self.acts(id);
            kind.each_operand(|operand| acts |= has_effect[operand.index()]);
            has_effect.push(acts);
            match *kind {
                ExprKind::Var(var) => is_used[var.index()] = true,
                ExprKind::Binary(op, left, right) => self.check_operation(id, op, [left, right]),
                ExprKind::Update { value, .. } => self.check_precision(value),
                _ => {}
            }
        }
        let is_local = |id| matches!(self.tree.vars[id].storage, Storage::Local);
        let mut variables: Vec<_> = self.tree.vars.ids().filter(|&id| is_local(id)).collect();
        for id in self.tree.stmts.ids() {
            match self.tree.stmts[id].kind {
                StmtKind::Declare(var, _) => variables.push(var),
                StmtKind::Expr(expr) => self.check_effect(expr, has_effect[expr.index()]),
                StmtKind::Loop {
                    condition: Some(condition),
                    ..
                } => self.check_condition(condition),
                StmtKind::If {
                    ref arms,
                    otherwise,
                } => {
                    let arms = arms.clone();
                    arms.iter().for_each(|arm| self.check_condition(arm.0));
                    arms.last()
                        .filter(|_| otherwise.is_none())
                        .inspect(|arm| self.check_body(arm.0, arm.1));
                }
                _ => {}
            }
        }
        for id in variables.into_iter().filter(|id| !is_used[id.index()]) {
            let var = &self.tree.vars[id];
            if let Some(name) = var
                .name
                .as_ref()
                .filter(|_| !var.span.is_expanded() && !self.variables[id.index()].may_be_unused)
            {
                let (span, message) = (var.span, format!("`{name}` is never used"));
                self.report(Code::UnusedVariable, span, message)
                    .help("remove it, or mark it with `__attribute__((unused))`");
            }
        }
    }

    /// Whether an expression does something, apart from its operands.
    fn acts(&self, id: ExprId) -> bool {
        let expr = &self.tree.exprs[id];
        match &expr.kind {
            ExprKind::Assign { .. }
            | ExprKind::Update { .. }
            | ExprKind::Call(..)
            | ExprKind::Print(..) => true,
            // A cast to `void` says that the value is meant to be dropped.
            _ if self.kind(expr.ty) == Type::Void => true,
            ExprKind::Builtin(_, args) => {
                args.iter().any(|&arg| self.is_pointer(self.type_of(arg)))
            }
            &ExprKind::Load(place) => self
                .place(place)
                .is_some_and(|place| place.qualifiers.is_volatile),
            _ => false,
        }
    }

    fn check_effect(&mut self, id: ExprId, has_effect: bool) {
        let span = self.span(id);
        let help = match self.tree.exprs[id].kind {
            _ if self.is_from_macro(span) => return,
            ExprKind::Binary(BinaryOp::Eq, ..) => "to assign, write `=`",
            _ if has_effect => return,
            ExprKind::Builtin(..) => {
                "the function changes none of its arguments: assign its result"
            }
            ExprKind::Binary(op, ..) if !op.is_comparison() => {
                "to keep the result, assign it, as with `+=`"
            }
            _ => "remove it, or cast it to `void`",
        };
        self.report(Code::NoEffect, span, "the result of this is not used")
            .help(help);
    }

    /// Whether a span is all one call of a macro.
    fn is_from_macro(&self, span: Span) -> bool {
        span.start().is_expanded() && span.after().is_expanded()
    }

    /// Parentheses widen the span of what they hold.
    fn is_bare(&self, id: ExprId, [first, last]: [ExprId; 2]) -> bool {
        self.span(id) == self.span(first).to(self.span(last))
    }

    fn check_condition(&mut self, id: ExprId) {
        if let ExprKind::Assign { target, value } = self.tree.exprs[id].kind
            && self.is_bare(id, [target, value])
        {
            self.report(Code::AssignmentAsCondition, self.span(id), "this condition assigns")
                .help("to compare, write `==`; if it is meant to assign, put it in a second pair of parentheses");
        }
    }

    fn check_body(&mut self, condition: ExprId, body: StmtId) {
        let (stmt, condition) = (&self.tree.stmts[body], self.span(condition));
        if matches!(&stmt.kind, StmtKind::Block(children) if children.is_empty())
            && !stmt.span.is_expanded()
        {
            let between = self.spliced_text(condition.after().to(stmt.span));
            let rest = between
                .trim_start()
                .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            let rest = if condition.after().is_expanded() {
                rest
            } else {
                &between
            };
            if rest
                .trim_start()
                .strip_prefix(')')
                .is_some_and(|rest| rest.trim_start_matches([' ', '\t']) == ";")
            {
                self.report(
                    Code::EmptyIf,
                    stmt.span,
                    "this `;` is all that the `if` controls",
                )
                .help("remove the `;`");
            }
        }
    }

    fn check_operation(&mut self, id: ExprId, op: BinaryOp, [left, right]: [ExprId; 2]) {
        self.check_precision(left);
        self.check_precision(right);
        match op {
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => {
                self.check_precedence(id, op, [left, right])
            }
            BinaryOp::Ge | BinaryOp::Lt => self.check_sign(id, left, right, op == BinaryOp::Ge),
            BinaryOp::Le | BinaryOp::Gt => self.check_sign(id, right, left, op == BinaryOp::Le),
            _ => {}
        }
    }

    /// This is called as the program is read, since only then is it known whether the code is dead.
    #[inline]
    pub(in crate::check) fn check_constant_shift(&mut self, op: BinaryOp, count: ExprId) {
        if matches!(op, BinaryOp::Shl | BinaryOp::Shr) && self.flow.is_live {
            let scalar = match self.tree.exprs[count].kind {
                ExprKind::Splat(lane) => lane,
                _ => count,
            };
            self.integer(scalar)
                .inspect(|&value| self.check_shift(op, count, value));
        }
    }

    /// The count has been converted to the type of what is shifted.
    pub(super) fn check_shift(&mut self, op: BinaryOp, count: ExprId, value: i128) {
        let Some((element, _)) = self.shape(self.type_of(count)) else {
            return;
        };
        let bits = 8 * i128::from(element.size());
        if matches!(op, BinaryOp::Shl | BinaryOp::Shr) && !(0..bits).contains(&value) {
            let message = format!(
                "this shifts `{}`, which has {bits} bits, by {value}",
                element.name()
            );
            let help = match value {
                32..64 => {
                    "make the left operand wider first, as in `1UL << 40` or `(ulong)x << 40`"
                        .to_owned()
                }
                _ => format!("shift by 0 to {}", bits - 1),
            };
            self.report(Code::OversizedShift, self.span(count), message)
                .note(format!(
                    "OpenCL C takes the count modulo {bits}, and so shifts by {}",
                    value.rem_euclid(bits)
                ))
                .help(help);
        }
    }

    /// One pragma cures all, so only the first is reported.
    fn check_precision(&mut self, mut operand: ExprId) {
        while !self.rounded_literals.is_empty()
            && let ExprKind::Splat(inner) | ExprKind::Unary(UnaryOp::Negate, inner) =
                self.tree.exprs[operand].kind
        {
            operand = inner;
        }
        let span = self.span(operand);
        if self.rounded_literals.contains(&operand) && self.sink.wants(Code::SinglePrecision, span)
        {
            self.rounded_literals.clear();
            let message = format!(
                "{} is a `float` here, and a `double` on other OpenCL hosts",
                self.source_text(span)
            );
            self.report(Code::SinglePrecision, span, message)
                .note("the host has KHR_fp64, but the program has not asked for it; later constants like this are not shown")
                .help("add the suffix `f`, or write `#pragma OPENCL EXTENSION cl_khr_fp64 : enable`");
        }
    }

    fn check_precedence(&mut self, id: ExprId, op: BinaryOp, operands: [ExprId; 2]) {
        let inner = operands.map(|operand| self.without_conversion(operand));
        let comparison = |operand: ExprId| match self.tree.exprs[operand].kind {
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                Some((op, self.is_bare(operand, [left, right])))
            }
            _ => None,
        };
        // `a < b & c < d` is `&&` without a branch.
        let is_truth = |operand: ExprId| match self.tree.exprs[operand].kind {
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, _, last) => {
                comparison(last).is_some()
            }
            ExprKind::Logical(..) | ExprKind::Unary(UnaryOp::Not, _) => true,
            _ => comparison(operand).is_some() || self.type_of(operand) == crate::check::ty::BOOL,
        };
        if let Some((first, true)) = comparison(inner[0]).or(comparison(inner[1]))
            && !inner.into_iter().all(is_truth)
        {
            let (op, first) = (op.symbol(), first.symbol());
            self.report(Code::Precedence, self.span(id), format!("`{first}` is evaluated before `{op}` here"))
                .help(format!("put the `{op}` in parentheses, as in `(a {op} b) {first} c`; or the comparison, if this is meant"));
        }
    }

    fn without_conversion(&self, id: ExprId) -> ExprId {
        match self.tree.exprs[id].kind {
            ExprKind::Convert(operand) => operand,
            _ => id,
        }
    }

    /// `value >= zero`, which `holds`, or `value < zero`.
    fn check_sign(&mut self, id: ExprId, value: ExprId, zero: ExprId, holds: bool) {
        let is_unsigned = matches!(self.kind(self.type_of(value)), Type::Scalar(it) if !it.is_float() && !it.is_signed());
        let is_written = self.integer(zero) == Some(0)
            && !self.span(zero).is_expanded()
            && matches!(
                self.tree.exprs[self.without_conversion(zero)].kind,
                ExprKind::Int(_)
            );
        if is_unsigned
            && is_written
            && self.integer(value).is_none()
            && !self.is_from_macro(self.span(id))
        {
            let (text, ty) = (
                self.source_text(self.span(value)),
                self.spelt(self.type_of(value)),
            );
            let message = format!("this is always {holds}, since {text} is compared as {ty}");
            self.report(Code::UnsignedComparison, self.span(id), message)
                .help("an unsigned value wraps below zero: use a signed type, or test before subtracting, as in `i >= 1`");
        }
    }
}
