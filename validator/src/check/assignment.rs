//! Assignment, compound assignment, `++` and `--`.

use super::constant::Known;
use super::convert::{Purpose, promoted};
use super::{Checker, ty};
use crate::Code;
use crate::hir::{BinaryOp, ExprId, ExprKind, Scalar, Space, Span, Type};

/// `++` or `--`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub is_increment: bool,
    pub is_postfix: bool,
}

impl Checker<'_> {
    /// `target = value`, or with an operator `target op= value`.
    pub fn assign(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId) -> ExprId {
        let (ty, span) = (self.type_of(target), self.span(target).to(self.span(value)));
        if !self.check_writable(target) {
            return self.poison(span);
        }
        let Some(op) = op else {
            let value = self.coerce(value, ty, Purpose::Assignment);
            return self.add(ExprKind::Assign { target, value }, ty, span, Known::No);
        };
        let value = self.value(value);
        let Some(value) = self.update_operand(op, target, value, span) else {
            return self.poison(span);
        };
        let kind = ExprKind::Update {
            op,
            target,
            value,
            yields_old: false,
        };
        self.add(kind, ty, span, Known::No)
    }

    /// The right operand of `op=`, in the type of the operation.
    fn update_operand(
        &mut self,
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
        span: Span,
    ) -> Option<ExprId> {
        let ty = self.type_of(target);
        if self.is_pointer(ty)
            && matches!(op, BinaryOp::Add | BinaryOp::Sub)
            && self.is_integer(self.type_of(value))
        {
            return self.stride(ty, span).map(|_| value);
        }
        let operation = self.operation_type(op, [target, value], span)?;
        if operation != ty && matches!(self.kind(operation), Type::Vector(..)) {
            self.mismatch(value, ty, Purpose::Assignment);
            return None;
        }
        if matches!(op, BinaryOp::Div | BinaryOp::Rem) && self.is_integer(operation) {
            self.check_divisor(value);
        }
        let value = self.operand_as(value, operation);
        self.check_constant_shift(op, value);
        Some(value)
    }

    pub fn step(&mut self, step: Step, target: ExprId, span: Span) -> ExprId {
        let ty = self.type_of(target);
        if !self.check_writable(target) {
            return self.poison(span);
        }
        let (op, symbol) = match step.is_increment {
            true => (BinaryOp::Add, "++"),
            false => (BinaryOp::Sub, "--"),
        };
        let value = match self.kind(ty) {
            Type::Scalar(scalar) if scalar.is_float() => self.float(1.0, scalar, span),
            Type::Scalar(scalar) => self.int(1, promoted(scalar), span),
            Type::Vector(element, _) if !element.is_float() => {
                let one = self.int(1, element, span);
                self.splat(one, ty)
            }
            Type::Pointer { .. } => match self.stride(ty, span) {
                Some(_) => self.int(1, Scalar::Int, span),
                None => return self.poison(span),
            },
            _ => return self.invalid_operand(symbol, ty, span),
        };
        let kind = ExprKind::Update {
            op,
            target,
            value,
            yields_old: step.is_postfix,
        };
        self.add(kind, ty, span, Known::No)
    }

    /// Whether an expression can be assigned to. If not, that has been reported.
    fn check_writable(&mut self, target: ExprId) -> bool {
        let (ty, span) = (self.type_of(target), self.span(target));
        if ty == ty::ERROR || self.refuse_opaque(ty, span, "be assigned to") {
            return false;
        }
        let (what, help) = match (self.place(target), self.kind(ty)) {
            (None, _) => (
                "this, which is a value and not a place in memory",
                "assign to a variable, an element or a member; to compare, write `==`",
            ),
            (_, Type::Array { .. }) => ("a whole array", "copy the elements in a loop"),
            (Some(place), _) if place.space == Space::Constant => (
                "`constant` memory",
                "write to a `global` buffer, or to a private copy",
            ),
            (Some(place), _) if place.qualifiers.is_const => (
                "something that is `const`",
                "remove `const` from its declaration, or change a copy",
            ),
            (_, Type::Record(record)) if self.records[record.index()].has_const_member => (
                "a struct with a `const` member",
                "assign its other members one by one",
            ),
            _ if self.repeats_a_lane(target) => (
                "a swizzle that repeats a lane",
                "name each lane at most once",
            ),
            _ => return self.check_access(target),
        };
        let declared = match self.tree.exprs[target].kind {
            ExprKind::Var(var) => Some(self.tree.vars[var].span),
            _ => None,
        };
        let report = self
            .report(
                Code::NotAssignable,
                span,
                format!("cannot assign to {what}"),
            )
            .help(help);
        if let Some(declared) = declared {
            report.label(declared, "declared here");
        }
        false
    }

    fn repeats_a_lane(&self, mut target: ExprId) -> bool {
        // A higher tree has been reported, and walking it for each assignment would be quadratic.
        if self.has_given_up() {
            return false;
        }
        loop {
            match &self.tree.exprs[target].kind {
                ExprKind::Swizzle { base, lanes } => {
                    let set = lanes.iter().fold(0u32, |set, lane| set | 1 << lane);
                    if set.count_ones() as usize != lanes.len() {
                        return true;
                    }
                    target = *base;
                }
                ExprKind::Lane { base, .. } => target = *base,
                _ => return false,
            }
        }
    }
}
