//! Unary and binary operators.

use super::constant::{Known, Number};
use super::convert::promoted;
use super::types::mask_of;
use super::{Checker, ty};
use crate::Code;
use crate::hir::{BinaryOp, ExprId, ExprKind, LogicalOp, Span, Type, TypeId, UnaryOp};
use crate::profile::Construct;

impl Checker<'_> {
    /// A prefix operator; `None` is `+`.
    pub fn unary(&mut self, op: Option<UnaryOp>, operand: ExprId, span: Span) -> ExprId {
        if op == Some(UnaryOp::Negate)
            && let Some(negated) = self.negate_oversized(operand, span)
        {
            return negated;
        }
        let mut value = self.value(operand);
        let from = self.type_of(value);
        let ty = match (op, self.kind(from)) {
            (Some(UnaryOp::Not), Type::Scalar(_) | Type::Vector(..) | Type::Pointer { .. }) => {
                self.refuse_float_logic("!", value);
                self.truth_type(from)
            }
            (Some(UnaryOp::Complement), Type::Scalar(scalar) | Type::Vector(scalar, _))
                if scalar.is_float() =>
            {
                return self.invalid_operand("~", from, span);
            }
            (_, Type::Scalar(scalar)) => {
                value = self.convert(value, ty::of(promoted(scalar)));
                self.type_of(value)
            }
            (_, Type::Vector(..)) => from,
            (None, _) => return self.invalid_operand("+", from, span),
            (Some(UnaryOp::Negate), _) => return self.invalid_operand("-", from, span),
            (Some(UnaryOp::Complement), _) => return self.invalid_operand("~", from, span),
            (Some(UnaryOp::Not), _) => return self.invalid_operand("!", from, span),
        };
        let Some(op) = op else {
            return self.parenthesize(value, span);
        };
        let known = self.fold_unary(op, value);
        self.add(ExprKind::Unary(op, value), ty, span, known)
    }

    #[cold]
    pub(super) fn invalid_operand(&mut self, symbol: &str, found: TypeId, span: Span) -> ExprId {
        if found != ty::ERROR {
            let message = format!("`{symbol}` cannot be applied to {}", self.spelt(found));
            self.report(Code::InvalidOperands, span, message);
        }
        self.poison(span)
    }

    /// What a test of values of this type gives.
    fn truth_type(&mut self, tested: TypeId) -> TypeId {
        match self.kind(tested) {
            Type::Vector(element, lanes) => self.vector(mask_of(element), lanes),
            _ => ty::INT,
        }
    }

    /// OpenCL C 1.1 (6.3) keeps floats from `!`, `&&` and `||`.
    fn refuse_float_logic(&mut self, symbol: &str, value: ExprId) {
        let ty = self.type_of(value);
        if self
            .shape(ty)
            .is_some_and(|(element, _)| element.is_float())
        {
            self.forbid(
                Construct::FloatLogic(symbol, &self.spelt(ty)),
                self.span(value),
            );
        }
    }

    /// An arithmetic operator or a comparison. The left operand is already a value.
    pub fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
        let right = self.value(right);
        let span = self.span(left).to(self.span(right));
        if self.is_pointer(self.type_of(left)) || self.is_pointer(self.type_of(right)) {
            return self.pointer_operation(op, left, right, span);
        }
        let Some(operands) = self.operation_type(op, [left, right], span) else {
            return self.poison(span);
        };
        let (left, right) = (
            self.operand_as(left, operands),
            self.operand_as(right, operands),
        );
        let ty = if op.is_comparison() {
            self.truth_type(operands)
        } else {
            operands
        };
        if matches!(op, BinaryOp::Div | BinaryOp::Rem) {
            self.check_divisor(right);
        }
        self.check_constant_shift(op, right);
        let known = self.fold_binary(op, left, right);
        self.add(ExprKind::Binary(op, left, right), ty, span, known)
    }

    pub(super) fn check_divisor(&mut self, divisor: ExprId) {
        if self.flow.is_live && self.integer(divisor) == Some(0) {
            self.report(
                Code::ConstantRange,
                self.span(divisor),
                "this divisor is always zero",
            )
            .note("the result is unspecified");
        }
    }

    fn pointer_operation(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> ExprId {
        let (left_type, right_type) = (self.type_of(left), self.type_of(right));
        match op {
            BinaryOp::Add | BinaryOp::Sub if self.is_integer(right_type) => {
                self.offset(left, right, op == BinaryOp::Sub, span)
            }
            BinaryOp::Add if self.is_integer(left_type) => self.offset(right, left, false, span),
            BinaryOp::Sub => self.difference(left, right, span),
            _ if op.is_comparison() => {
                match self.unite_pointers(op.symbol(), [left, right], span) {
                    Some([left, right]) => {
                        self.add(ExprKind::Binary(op, left, right), ty::INT, span, Known::No)
                    }
                    None => self.poison(span),
                }
            }
            _ => {
                self.invalid_operands(op.symbol(), [left, right], span);
                self.poison(span)
            }
        }
    }

    /// The bytes by which a pointer of this type moves. `None` has been reported.
    pub(super) fn stride(&mut self, pointer: TypeId, span: Span) -> Option<u64> {
        match self.kind(pointer) {
            Type::Pointer { pointee, .. } if pointee != ty::VOID => {
                let layout = self.layout(pointee, span, "an element that a pointer steps over");
                layout.map(|layout| layout.size)
            }
            _ => Some(1),
        }
    }

    pub(super) fn offset(
        &mut self,
        pointer: ExprId,
        index: ExprId,
        subtract: bool,
        span: Span,
    ) -> ExprId {
        let ty = self.type_of(pointer);
        let Some(stride) = self.stride(ty, span) else {
            return self.poison(span);
        };
        let known = match self.known(index) {
            Known::Number(Number::Int(steps)) => {
                let bytes = steps.wrapping_mul(stride) as i64;
                let bytes = if subtract {
                    bytes.wrapping_neg()
                } else {
                    bytes
                };
                self.known(pointer).moved(bytes)
            }
            _ => Known::No,
        };
        let kind = ExprKind::Offset {
            pointer,
            index,
            subtract,
        };
        self.add(kind, ty, span, known)
    }

    fn difference(&mut self, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let ty = self.type_of(left);
        let target = |ty| match self.kind(ty) {
            Type::Pointer { pointee, space, .. } => Some((self.unwrapped(pointee), space)),
            _ => None,
        };
        if target(ty) != target(self.type_of(right)) {
            self.invalid_operands("-", [left, right], span);
            return self.poison(span);
        }
        let Some(stride) = self.stride(ty, span) else {
            return self.poison(span);
        };
        let right = self.convert(right, ty);
        let bytes = match (self.known(left), self.known(right)) {
            (Known::Address(a, end), Known::Address(b, start)) if a == b => end.checked_sub(start),
            (Known::Absolute(end), Known::Absolute(start)) => end.checked_sub(start),
            _ => None,
        };
        let known = bytes
            .and_then(|bytes| bytes.checked_div(stride as i64))
            .map_or(Known::No, |steps| Known::Number(Number::Int(steps as u64)));
        self.add(ExprKind::Difference(left, right), ty::LONG, span, known)
    }

    /// Brings two values, of which one at least is a pointer, to one pointer type.
    pub(super) fn unite_pointers(
        &mut self,
        symbol: &str,
        [left, right]: [ExprId; 2],
        span: Span,
    ) -> Option<[ExprId; 2]> {
        let (left_type, right_type) = (self.type_of(left), self.type_of(right));
        let ty = match (self.kind(left_type), self.kind(right_type)) {
            (Type::Pointer { .. }, _) if self.is_null(right) => {
                return Some([left, self.null(left_type, self.span(right))]);
            }
            (_, Type::Pointer { .. }) if self.is_null(left) => {
                return Some([self.null(right_type, self.span(left)), right]);
            }
            (Type::Pointer { .. }, _) if self.is_integer(right_type) => {
                self.pointer_and_integer(right, left_type);
                left_type
            }
            (_, Type::Pointer { .. }) if self.is_integer(left_type) => {
                self.pointer_and_integer(left, right_type);
                right_type
            }
            (
                Type::Pointer {
                    pointee,
                    space,
                    qualifiers,
                },
                Type::Pointer {
                    pointee: other,
                    space: other_space,
                    qualifiers: others,
                },
            ) if space == other_space => {
                let are_compatible = self.are_compatible(pointee, other);
                if !are_compatible && pointee != ty::VOID && other != ty::VOID {
                    self.incompatible_pointer(right, left_type);
                }
                let pointee = if are_compatible { pointee } else { ty::VOID };
                self.pointer(pointee, space, qualifiers.union(others))
            }
            _ => {
                self.invalid_operands(symbol, [left, right], span);
                return None;
            }
        };
        Some([self.convert(left, ty), self.convert(right, ty)])
    }

    /// `&&` or `||`. The left operand is already a value.
    pub fn logical(&mut self, op: LogicalOp, mut left: ExprId, right: ExprId) -> ExprId {
        let mut right = self.value(right);
        let span = self.span(left).to(self.span(right));
        let symbol = if op == LogicalOp::And { "&&" } else { "||" };
        let is_scalar = |value| {
            matches!(
                self.kind(self.type_of(value)),
                Type::Scalar(_) | Type::Pointer { .. }
            )
        };
        if !is_scalar(left) || !is_scalar(right) {
            let Some(ty) = self.arithmetic_type(symbol, [left, right], span) else {
                return self.poison(span);
            };
            (left, right) = (self.splat(left, ty), self.splat(right, ty));
        }
        self.refuse_float_logic(symbol, left);
        self.refuse_float_logic(symbol, right);
        let ty = self.truth_type(self.type_of(left));
        let known = self.fold_logical(op == LogicalOp::Or, left, right);
        self.add(ExprKind::Logical(op, left, right), ty, span, known)
    }

    /// The left operand has been through [`Checker::discard`].
    pub fn comma(&mut self, left: ExprId, right: ExprId) -> ExprId {
        let right = self.value(right);
        let (ty, span) = (self.type_of(right), self.span(left).to(self.span(right)));
        if self.refuse_opaque(ty, self.span(right), "be the result of `,`") {
            return self.poison(span);
        }
        let known = match self.known(left) {
            Known::No | Known::Truth(_) => Known::No,
            _ => self.known(right),
        };
        self.add(ExprKind::Comma(left, right), ty, span, known)
    }
}
