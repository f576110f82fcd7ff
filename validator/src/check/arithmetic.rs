//! Bringing the operands of an operator to one type.

use super::convert::{common, promoted};
use super::{Checker, ty};
use crate::Code;
use crate::hir::{BinaryOp, ExprId, ExprKind, Scalar, Span, Type, TypeId};

impl Checker<'_> {
    /// The type in which two values are combined: OpenCL's usual arithmetic conversions. `None` has
    /// been reported. `symbol` is the operator, and `span` the whole expression.
    #[inline]
    pub(super) fn arithmetic_type(
        &mut self,
        symbol: &str,
        [left, right]: [ExprId; 2],
        span: Span,
    ) -> Option<TypeId> {
        let types = [self.type_of(left), self.type_of(right)];
        match (self.kind(types[0]), self.kind(types[1])) {
            (Type::Scalar(a), Type::Scalar(b)) => Some(ty::of(common(a, b))),
            (Type::Vector(..), Type::Vector(..)) if types[0] == types[1] => Some(types[0]),
            (Type::Vector(element, _), Type::Scalar(scalar)) if scalar <= element => Some(types[0]),
            (Type::Scalar(scalar), Type::Vector(element, _)) if scalar <= element => Some(types[1]),
            _ => {
                self.invalid_operands(symbol, [left, right], span);
                None
            }
        }
    }

    /// The type in which an arithmetic operator, or its compound assignment, is computed.
    #[inline]
    pub(super) fn operation_type(
        &mut self,
        op: BinaryOp,
        operands: [ExprId; 2],
        span: Span,
    ) -> Option<TypeId> {
        use BinaryOp::{And, Or, Rem, Shl, Shr, Xor};
        if !matches!(op, Rem | Shl | Shr | And | Or | Xor) {
            return self.arithmetic_type(op.symbol(), operands, span);
        }
        match operands.map(|operand| self.shape(self.type_of(operand))) {
            [Some((a, _)), Some((b, _))] if a.is_float() || b.is_float() => {
                let [left, right] = operands.map(|operand| self.spelt(self.type_of(operand)));
                let message = format!("`{}` takes integers, not {left} and {right}", op.symbol());
                let help = match op {
                    Rem => "for the remainder of floats, use `fmod`",
                    _ => "convert to an integer, or get a float's bits with `as_int`",
                };
                self.report(Code::InvalidOperands, span, message).help(help);
                None
            }
            _ if !matches!(op, Shl | Shr) => self.arithmetic_type(op.symbol(), operands, span),
            [Some((scalar, 1)), Some((_, 1))] => Some(ty::of(promoted(scalar))),
            [Some((_, lanes)), Some((_, counts))] if counts == 1 || counts == lanes => {
                Some(self.type_of(operands[0]))
            }
            _ => {
                self.invalid_operands(op.symbol(), operands, span);
                None
            }
        }
    }

    /// An operand as the type that was chosen for its operation.
    #[inline]
    pub(super) fn operand_as(&mut self, value: ExprId, to: TypeId) -> ExprId {
        let from = self.type_of(value);
        if from == to {
            return value;
        }
        match (self.kind(from), self.kind(to)) {
            // Only the counts of a shift may be a vector of another type.
            (Type::Vector(..), _) => {
                let known = self.fold_conversion(value, to);
                let kind = ExprKind::ConvertBuiltin {
                    operand: value,
                    saturate: false,
                    rounding: None,
                };
                self.add(kind, to, self.span(value), known)
            }
            (_, Type::Vector(..)) => self.splat(value, to),
            _ => self.convert(value, to),
        }
    }

    #[cold]
    pub(super) fn invalid_operands(&mut self, symbol: &str, operands: [ExprId; 2], span: Span) {
        let [left, right] = operands.map(|operand| self.type_of(operand));
        if left == ty::ERROR || right == ty::ERROR {
            return;
        }
        let message = format!(
            "`{symbol}` cannot combine {} and {}",
            self.spelt(left),
            self.spelt(right)
        );
        let (code, help) = match (self.kind(left), self.kind(right)) {
            (Type::Scalar(_), Type::Vector(..)) if symbol == "<<" || symbol == ">>" => (
                Code::InvalidOperands,
                Some("to shift by a vector, make the left operand a vector too".into()),
            ),
            (Type::Vector(element, _), Type::Scalar(scalar))
            | (Type::Scalar(scalar), Type::Vector(element, _)) => {
                let how = match (element, scalar) {
                    (Scalar::Float, Scalar::Double) => ", or end a constant in `f`",
                    _ => "",
                };
                let help = format!(
                    "a scalar may not outrank the vector's elements: cast it to `{}`{how}",
                    element.name()
                );
                (Code::InvalidOperands, Some(help))
            }
            (Type::Vector(..), Type::Vector(..)) => {
                (Code::InvalidOperands, self.conversion_help(right, left))
            }
            (Type::Pointer { space: a, .. }, Type::Pointer { space: b, .. }) if a != b => (
                Code::AddressSpaceMismatch,
                Some("pointers into different address spaces cannot be mixed".into()),
            ),
            (Type::Record(_), _) | (_, Type::Record(_)) => (
                Code::InvalidOperands,
                Some("operate on the members of a struct one by one".into()),
            ),
            (Type::Sampler, _) | (_, Type::Sampler) => (
                Code::InvalidSampler,
                Some("a sampler can only be passed to a function, as it is".into()),
            ),
            (Type::Image(..), _) | (_, Type::Image(..)) => (
                Code::InvalidImage,
                Some("an image can only be passed to a function, as it is".into()),
            ),
            _ => (Code::InvalidOperands, None),
        };
        self.report(code, span, message).maybe_help(help);
    }
}
