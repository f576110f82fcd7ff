//! Casts and vector literals.

use super::constant::{Known, Lanes};
use super::{Checker, ty};
use crate::Code;
use crate::hir::{ExprId, ExprKind, Scalar, Span, Type, TypeId};

impl Checker<'_> {
    pub fn cast(&mut self, to: TypeId, operand: ExprId, span: Span) -> ExprId {
        if to == ty::VOID {
            let value = self.discard(operand);
            return self.add(ExprKind::Convert(value), to, span, Known::No);
        }
        let value = self.value(operand);
        let from = self.type_of(value);
        let result = match (self.kind(from), self.kind(to)) {
            (Type::Error, _) | (_, Type::Error) => self.poison(span),
            (Type::Scalar(_), Type::Scalar(_)) => self.convert(value, to),
            (Type::Scalar(_), Type::Vector(..)) => self.widen(value, to),
            (Type::Vector(..) | Type::Record(_), _) if from == to => value,
            (_, Type::Pointer { .. }) if self.is_null(value) => self.null(to, span),
            (Type::Pointer { space: a, .. }, Type::Pointer { space: b, .. }) if a == b => {
                self.convert(value, to)
            }
            (Type::Scalar(scalar), Type::Pointer { .. })
            | (Type::Pointer { .. }, Type::Scalar(scalar))
                if !scalar.is_float() =>
            {
                self.convert(value, to)
            }
            _ => self.invalid_cast(from, to, span),
        };
        self.parenthesize(result, span)
    }

    #[cold]
    fn invalid_cast(&mut self, from: TypeId, to: TypeId, span: Span) -> ExprId {
        let message = format!("cannot cast {} to {}", self.spelt(from), self.spelt(to));
        let (code, help) = match (self.kind(from), self.kind(to)) {
            (
                Type::Pointer { space, .. },
                Type::Pointer {
                    pointee,
                    qualifiers,
                    ..
                },
            ) => {
                let kept = self.pointer(pointee, space, qualifiers);
                let kept = self.spelt(kept);
                let help =
                    format!("a pointer keeps its address space: cast to {kept}, or copy the data");
                (Code::AddressSpaceMismatch, Some(help))
            }
            (Type::Sampler, _) | (_, Type::Sampler) => (
                Code::InvalidSampler,
                Some(
                    "declare a `const sampler_t` of `CLK_` flags, or pass one as an argument"
                        .into(),
                ),
            ),
            (Type::Image(..), _) | (_, Type::Image(..)) => (
                Code::InvalidImage,
                Some("an image can only be passed to a function, as it is".into()),
            ),
            _ => (Code::InvalidCast, self.conversion_help(from, to)),
        };
        self.report(code, span, message).maybe_help(help);
        self.poison(span)
    }

    /// An expression that is evaluated only for its effects.
    #[inline]
    pub fn discard(&mut self, expr: ExprId) -> ExprId {
        if self.is_opaque(self.type_of(expr)) {
            // It is a name, so it has none, and no reader of the tree need handle it.
            return self.int(0, Scalar::Int, self.span(expr));
        }
        self.value(expr)
    }

    /// `(float4)(a, b)`. A lone scalar fills every lane.
    pub fn vector_literal(&mut self, to: TypeId, mut parts: Vec<ExprId>, span: Span) -> ExprId {
        for part in &mut parts {
            *part = self.value(*part);
        }
        match parts[..] {
            [only] if matches!(self.kind(self.type_of(only)), Type::Scalar(_)) => {
                let vector = self.splat(only, to);
                self.parenthesize(vector, span)
            }
            [only] => self.cast(to, only, span),
            _ => self.vector_from_lanes(to, parts, span),
        }
    }

    /// A vector from values that supply every lane.
    pub(super) fn vector_from_lanes(
        &mut self,
        to: TypeId,
        mut parts: Vec<ExprId>,
        span: Span,
    ) -> ExprId {
        let Type::Vector(element, wanted) = self.kind(to) else {
            return self.poison(span);
        };
        let mut given = 0;
        for part in &mut parts {
            match self.kind(self.type_of(*part)) {
                Type::Scalar(_) => {
                    *part = self.convert(*part, ty::of(element));
                    given += 1;
                }
                Type::Vector(scalar, lanes) if scalar == element => given += usize::from(lanes),
                Type::Error => return self.poison(span),
                other => {
                    let found = self.spelt(self.type_of(*part));
                    let message = format!("{found} cannot supply lanes of {}", self.spelt(to));
                    let help = match other {
                        Type::Vector(_, lanes) => {
                            format!("convert it first, with `convert_{}{lanes}`", element.name())
                        }
                        _ => "use scalars, and vectors of the same element type".into(),
                    };
                    self.report(Code::VectorLiteral, self.span(*part), message)
                        .help(help);
                    return self.poison(span);
                }
            }
        }
        if given != usize::from(wanted) {
            let name = self.spell(to);
            let message = format!("`{name}` has {wanted} lanes, and this gives {given}");
            self.report(Code::VectorLiteral, span, message)
                .help(format!(
                    "give every lane, or write `({name})(x)` to put `x` in all of them"
                ));
            return self.poison(span);
        }
        let lanes = parts.iter().try_fold(Lanes::new(), |mut lanes, &part| {
            lanes.extend_from_slice(self.lanes_of(part)?);
            Some(lanes)
        });
        let known = self.known_lanes(lanes, span);
        self.add(ExprKind::Vector(parts), to, span, known)
    }
}
