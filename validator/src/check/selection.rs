//! Conditions, and the `?:` operator.

use super::constant::Known;
use super::{Checker, ty};
use crate::Code;
use crate::hir::{ExprId, ExprKind, Scalar, Span, Type, TypeId};

impl Checker<'_> {
    /// The condition of a statement.
    pub fn condition(&mut self, expr: ExprId) -> ExprId {
        let value = self.value(expr);
        match self.kind(self.type_of(value)) {
            Type::Scalar(_) | Type::Pointer { .. } | Type::Error => value,
            Type::Vector(..) => self.invalid_condition(
                value,
                "reduce a comparison of vectors to a scalar with `any` or `all`",
            ),
            _ => self.invalid_condition(value, "test a number or a pointer"),
        }
    }

    #[cold]
    fn invalid_condition(&mut self, value: ExprId, help: &str) -> ExprId {
        let span = self.span(value);
        let message = format!(
            "{} cannot be a condition here",
            self.spelt(self.type_of(value))
        );
        self.report(Code::TypeMismatch, span, message).help(help);
        self.poison(span)
    }

    /// `?:`. The condition is already a value.
    pub fn conditional(&mut self, condition: ExprId, then: ExprId, otherwise: ExprId) -> ExprId {
        let arms = [self.value(then), self.value(otherwise)];
        let span = self.span(condition).to(self.span(otherwise));
        let arms = match self.kind(self.type_of(condition)) {
            Type::Error => None,
            Type::Scalar(scalar) | Type::Vector(scalar, _) if scalar.is_float() => {
                return self.invalid_condition(condition, "compare it with zero: `x != 0.0f`");
            }
            Type::Scalar(_) | Type::Pointer { .. } => self.unite_arms(arms, span),
            Type::Vector(mask, lanes) => self
                .selected_type(condition, (mask, lanes), arms, span)
                .map(|ty| arms.map(|arm| self.splat(arm, ty))),
            _ => return self.invalid_condition(condition, "test an integer or a pointer"),
        };
        let Some([then, otherwise]) = arms else {
            return self.poison(span);
        };
        let known = match (self.known(condition), self.truth(condition)) {
            (Known::Vector(_), _) => self.fold_select(condition, [then, otherwise]),
            (Known::Truth(_), _) | (_, None) => Known::No,
            (_, Some(truth)) => self.known(if truth { then } else { otherwise }),
        };
        let kind = ExprKind::Conditional {
            condition,
            then,
            otherwise,
        };
        self.add(kind, self.type_of(then), span, known)
    }

    fn unite_arms(&mut self, arms: [ExprId; 2], span: Span) -> Option<[ExprId; 2]> {
        let [then, otherwise] = arms.map(|arm| self.type_of(arm));
        match (self.kind(then), self.kind(otherwise)) {
            (Type::Error, _) | (_, Type::Error) => None,
            (Type::Void, _) | (_, Type::Void) => Some(arms.map(|arm| self.convert(arm, ty::VOID))),
            (Type::Record(a), Type::Record(b)) if a == b => Some(arms),
            (Type::Pointer { .. }, _) | (_, Type::Pointer { .. }) => {
                self.unite_pointers("?:", arms, span)
            }
            _ => {
                let ty = self.arithmetic_type("?:", arms, span)?;
                Some(arms.map(|arm| self.operand_as(arm, ty)))
            }
        }
    }

    /// The type that a vector condition selects in. Scalar arms are not promoted there.
    fn selected_type(
        &mut self,
        condition: ExprId,
        (mask, lanes): (Scalar, u8),
        arms: [ExprId; 2],
        span: Span,
    ) -> Option<TypeId> {
        let ty = match arms.map(|arm| self.kind(self.type_of(arm))) {
            [Type::Scalar(a), Type::Scalar(b)] => self.vector(a.max(b).max(Scalar::Char), lanes),
            _ => self.arithmetic_type("?:", arms, span)?,
        };
        let (element, arm_lanes) = self.shape(ty)?;
        if (element.size(), arm_lanes) == (mask.size(), lanes) {
            return Some(ty);
        }
        let (found, result) = (self.spelt(self.type_of(condition)), self.spelt(ty));
        let message = format!("{found} cannot select between values of {result}");
        self.report(Code::InvalidOperands, self.span(condition), message)
            .help("a vector condition needs as many lanes as the result, and lanes as wide");
        None
    }
}
