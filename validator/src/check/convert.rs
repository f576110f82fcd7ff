//! The conversions that C applies unasked.

use super::constant::{Known, Lanes};
use super::{Checker, ty};
use crate::Code;
use crate::hir::{ExprId, ExprKind, Scalar, Space, Type, TypeId, UnaryOp};

/// Why a value is given another type, for diagnostics.
#[derive(Clone, Copy, Debug)]
pub(super) enum Purpose {
    Assignment,
    Initializer,
    Argument,
    Return,
}

impl Purpose {
    fn destination(self) -> &'static str {
        match self {
            Self::Assignment => "the target",
            Self::Initializer => "what it initialises",
            Self::Argument => "the parameter",
            Self::Return => "the function's result",
        }
    }
}

/// The integer promotions.
pub(super) fn promoted(scalar: Scalar) -> Scalar {
    scalar.max(Scalar::Int)
}

/// The usual arithmetic conversions. [`Scalar`] is ordered so that the greater type wins.
pub(super) fn common(left: Scalar, right: Scalar) -> Scalar {
    promoted(left.max(right))
}

impl Checker<'_> {
    /// An expression as a value: a place is loaded, and an array decays to a pointer.
    #[inline]
    pub fn value(&mut self, expr: ExprId) -> ExprId {
        let ty = self.type_of(expr);
        match (self.kind(ty), self.place(expr)) {
            (Type::Array { element, .. }, _) => self.decay(expr, element),
            (Type::Error, _) | (_, None) => expr,
            (_, Some(_)) => self.load(expr),
        }
    }

    fn decay(&mut self, array: ExprId, element: TypeId) -> ExprId {
        let (pointer, known) = match self.place(array) {
            Some(place) => (
                self.pointer(element, place.space, place.qualifiers),
                self.known(array),
            ),
            None => (
                self.pointer(element, Space::Private, Default::default()),
                Known::No,
            ),
        };
        self.add(ExprKind::AddressOf(array), pointer, self.span(array), known)
    }

    fn load(&mut self, place: ExprId) -> ExprId {
        let (ty, span) = (self.type_of(place), self.span(place));
        let known = if let ExprKind::Var(var) = self.tree.exprs[place].kind {
            self.variables[var.index()].value
        } else if self.check_access(place) {
            Known::No
        } else {
            return self.poison(span);
        };
        self.add(ExprKind::Load(place), ty, span, known)
    }

    /// Checks a place that is about to be read or written, and says whether its type has values.
    pub(super) fn check_access(&mut self, place: ExprId) -> bool {
        let (ty, span) = (self.type_of(place), self.span(place));
        if self.place(place).is_some_and(|place| place.is_past_end) {
            self.access_past_end(place);
        }
        match self.kind(ty) {
            Type::Scalar(Scalar::Half) => self.require(Scalar::Half, span),
            Type::Void | Type::Record(_) => return self.layout(ty, span, "a value").is_some(),
            _ => {}
        }
        true
    }

    /// A value as a type that it is known to convert to: a scalar, a pointer or `void`.
    #[inline]
    pub(super) fn convert(&mut self, value: ExprId, to: TypeId) -> ExprId {
        if self.type_of(value) == to {
            return value;
        }
        let span = self.span(value);
        if to == ty::HALF {
            self.require(Scalar::Half, span);
        }
        let known = self.fold_conversion(value, to);
        self.add(ExprKind::Convert(value), to, span, known)
    }

    /// A scalar in every lane of a vector. A vector is left as it is.
    pub(super) fn splat(&mut self, value: ExprId, to: TypeId) -> ExprId {
        let (Type::Scalar(_), Type::Vector(element, lanes)) =
            (self.kind(self.type_of(value)), self.kind(to))
        else {
            return value;
        };
        let lane = self.convert(value, ty::of(element));
        let known = match self.known(lane) {
            Known::Number(number) => self.known_lanes(
                Some(Lanes::from_elem(number, lanes.into())),
                self.span(value),
            ),
            _ => Known::No,
        };
        self.add(ExprKind::Splat(lane), to, self.span(value), known)
    }

    /// A scalar as a vector, by a cast or an assignment. There, `true` sets every bit of a lane.
    pub(super) fn widen(&mut self, mut value: ExprId, to: TypeId) -> ExprId {
        if self.type_of(value) == ty::BOOL {
            let one = self.convert(value, ty::INT);
            let known = self.fold_unary(UnaryOp::Negate, one);
            let kind = ExprKind::Unary(UnaryOp::Negate, one);
            value = self.add(kind, ty::INT, self.span(value), known);
        }
        self.splat(value, to)
    }

    /// Whether a value is a constant zero, or one cast to `void *`. It fits every pointer type.
    pub(super) fn is_null(&self, value: ExprId) -> bool {
        match self.kind(self.type_of(value)) {
            Type::Pointer {
                pointee,
                space: Space::Private,
                ..
            } => pointee == ty::VOID && matches!(self.tree.exprs[value].kind, ExprKind::Null),
            _ => self.integer(value) == Some(0),
        }
    }

    /// Converts as by assignment.
    #[inline]
    pub(super) fn coerce(&mut self, expr: ExprId, to: TypeId, purpose: Purpose) -> ExprId {
        let value = self.value(expr);
        if self.type_of(value) == to {
            return value;
        }
        self.coerce_unlike(value, to, purpose)
    }

    fn coerce_unlike(&mut self, value: ExprId, to: TypeId, purpose: Purpose) -> ExprId {
        let (from, span) = (self.type_of(value), self.span(value));
        match (self.kind(from), self.kind(to)) {
            (Type::Error, _) | (_, Type::Error) => self.poison(span),
            (Type::Scalar(_), Type::Scalar(_))
            | (Type::Pointer { .. }, Type::Scalar(Scalar::Bool)) => self.convert(value, to),
            (Type::Scalar(_), Type::Vector(..)) => self.widen(value, to),
            (_, Type::Pointer { .. }) if self.is_null(value) => self.null(to, span),
            (Type::Pointer { .. }, Type::Pointer { .. }) => self.coerce_pointer(value, to, purpose),
            (Type::Scalar(scalar), Type::Pointer { .. })
            | (Type::Pointer { .. }, Type::Scalar(scalar))
                if !scalar.is_float() =>
            {
                self.pointer_and_integer(value, to);
                self.convert(value, to)
            }
            (Type::Scalar(scalar), Type::Sampler) if !scalar.is_float() => {
                self.sampler_from_flags(value)
            }
            _ => self.mismatch(value, to, purpose),
        }
    }

    #[cold]
    pub(super) fn pointer_and_integer(&mut self, value: ExprId, to: TypeId) {
        if !self.wants_warnings() {
            return;
        }
        let (found, wanted) = (self.spelt(self.type_of(value)), self.spelt(to));
        let message = format!("{found} is converted to {wanted} without a cast");
        self.report(Code::PointerInteger, self.span(value), message)
            .help("look for a missing `*` or `&`, or write the cast");
    }

    fn coerce_pointer(&mut self, value: ExprId, to: TypeId, purpose: Purpose) -> ExprId {
        let (from, span) = (self.type_of(value), self.span(value));
        if !self.in_same_spaces(from, to) {
            let (found, wanted) = (self.spelt(from), self.spelt(to));
            let destination = purpose.destination();
            let message = format!("this is {found}, but {destination} is {wanted}");
            let help = match self.kind(from) {
                Type::Pointer { space, .. } => format!(
                    "declare {destination} as a pointer to `{}` memory, or copy the data",
                    space.name()
                ),
                _ => String::new(),
            };
            self.report(Code::AddressSpaceMismatch, span, message)
                .note("a pointer cannot change its address space, which is `private` if none is written")
                .help(help);
            return self.poison(span);
        }
        if let (
            Type::Pointer {
                pointee: given,
                qualifiers: had,
                ..
            },
            Type::Pointer {
                pointee: wanted,
                qualifiers: kept,
                space,
            },
        ) = (self.kind(from), self.kind(to))
        {
            let loses_const = had.is_const && !kept.is_const && space != Space::Constant;
            if given != ty::VOID && wanted != ty::VOID && !self.are_compatible(given, wanted) {
                self.incompatible_pointer(value, to);
            } else if (loses_const || had.is_volatile && !kept.is_volatile) && self.wants_warnings()
            {
                let word = if loses_const { "const" } else { "volatile" };
                let (found, wanted) = (self.spelt(from), self.spelt(to));
                let message = format!("converting {found} to {wanted} discards `{word}`");
                let help = format!(
                    "add `{word}` to {}, or write the cast",
                    purpose.destination()
                );
                self.report(Code::DiscardedQualifier, span, message)
                    .help(help);
            }
        }
        self.convert(value, to)
    }

    #[cold]
    pub(super) fn incompatible_pointer(&mut self, value: ExprId, to: TypeId) {
        if !self.wants_warnings() {
            return;
        }
        let (found, wanted) = (self.spelt(self.type_of(value)), self.spelt(to));
        let message = format!("{found} is used as {wanted}, which points to another type");
        self.report(Code::IncompatiblePointer, self.span(value), message)
            .help("if the same bytes are meant to be read as that type, write the cast");
    }

    /// Whether two pointer types agree in address space at every level that both have.
    fn in_same_spaces(&self, mut left: TypeId, mut right: TypeId) -> bool {
        while let (
            Type::Pointer {
                pointee: a,
                space: a_space,
                ..
            },
            Type::Pointer {
                pointee: b,
                space: b_space,
                ..
            },
        ) = (self.kind(left), self.kind(right))
        {
            if a_space != b_space {
                return false;
            }
            (left, right) = (a, b);
        }
        true
    }

    /// Whether two types are the same, but for the length of an array that one leaves out.
    pub(super) fn are_compatible(&self, left: TypeId, right: TypeId) -> bool {
        let (left, right) = (self.unwrapped(left), self.unwrapped(right));
        match (self.kind(left), self.kind(right)) {
            (
                Type::Array { element, length },
                Type::Array {
                    element: other,
                    length: other_length,
                },
            ) if length.is_none() || other_length.is_none() => element == other,
            _ => left == right,
        }
    }

    #[cold]
    pub(super) fn mismatch(&mut self, value: ExprId, to: TypeId, purpose: Purpose) -> ExprId {
        let (from, span) = (self.type_of(value), self.span(value));
        let (found, wanted) = (self.spelt(from), self.spelt(to));
        let message = format!("this is {found}, but {} is {wanted}", purpose.destination());
        let help = self.conversion_help(from, to);
        self.report(Code::TypeMismatch, span, message)
            .maybe_help(help);
        self.poison(span)
    }

    /// How to get from one type to another, where neither a cast nor an assignment does it.
    pub(super) fn conversion_help(&self, from: TypeId, to: TypeId) -> Option<String> {
        let target = self.spell(to);
        Some(match (self.kind(from), self.kind(to)) {
            (Type::Vector(_, given), Type::Vector(_, wanted)) if given == wanted => format!(
                "vectors convert only by name: `convert_{target}` keeps the values, and `as_{target}` the bits"
            ),
            (Type::Vector(_, given), Type::Vector(_, wanted)) if given < wanted => {
                format!("supply the other lanes in a literal: `({target})(v, ...)`")
            }
            (Type::Vector(..), Type::Vector(..)) => {
                "pick lanes with a swizzle, such as `.xy`".into()
            }
            (Type::Vector(..), Type::Scalar(_)) => "pick one lane, such as `.x`".into(),
            (Type::Pointer { pointee, .. }, _) if pointee == to => {
                "read through the pointer with `*` or `[i]`".into()
            }
            (_, Type::Pointer { pointee, .. }) if pointee == from => {
                "take its address with `&`".into()
            }
            (Type::Image(..), Type::Image(..)) => {
                "an image is either read or written; it is `read_only` unless declared `write_only`"
                    .into()
            }
            (Type::Void, _) => "a `void` function gives no value".into(),
            _ => return None,
        })
    }
}
