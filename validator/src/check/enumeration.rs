//! Enums, which are integer types here.

use super::{Checker, Meaning, Name, ty};
use crate::Code;
use crate::hir::{ExprId, Scalar, TypeId};

/// An enum whose enumerators are being read.
#[derive(Debug, Default)]
pub(crate) struct Enumeration {
    next: i128,
    least: i128,
    greatest: i128,
    /// The enumerators that an `int` cannot hold. They end up with the enum's type.
    wide: Vec<(Name, u64)>,
}

/// The first type of at least `bytes` that holds the range. It is unsigned where it can be.
fn fitting(least: i128, greatest: i128, bytes: u64) -> Scalar {
    use Scalar::*;
    let holds = |scalar: &Scalar| {
        let bits = 8 * scalar.size() - u64::from(scalar.is_signed());
        let lowest = if scalar.is_signed() { -1 << bits } else { 0 };
        scalar.size() >= bytes && lowest <= least && greatest < 1 << bits
    };
    let types = [UChar, Char, UShort, Short, UInt, Int, ULong];
    types.into_iter().find(holds).unwrap_or(Long)
}

impl Checker<'_> {
    pub fn enumerator(&mut self, within: &mut Enumeration, name: Name, value: Option<ExprId>) {
        let given = value.and_then(|value| self.constant_integer(value, "an enumerator's value"));
        let mut value = given.unwrap_or(within.next);
        if value > u64::MAX.into() {
            self.report(
                Code::InvalidType,
                name.span,
                "this enumerator does not fit in 64 bits",
            );
            value = 0;
        }
        within.next = value + 1;
        within.least = within.least.min(value);
        within.greatest = within.greatest.max(value);
        let scalar = match i32::try_from(value) {
            Ok(_) => Scalar::Int,
            Err(_) => {
                within.wide.push((name, value as u64));
                fitting(value, value, 4)
            }
        };
        self.bind(name, Meaning::Enumerator(value as u64, scalar));
    }

    pub fn finish_enum(
        &mut self,
        tag: Option<Name>,
        read: &Enumeration,
        is_packed: bool,
    ) -> TypeId {
        let scalar = fitting(read.least, read.greatest, if is_packed { 1 } else { 4 });
        for &(name, value) in &read.wide {
            self.scopes.bind(name, Meaning::Enumerator(value, scalar));
        }
        let ty = ty::of(scalar);
        if let Some(tag) = tag {
            if let Some(earlier) = self.scopes.here(tag.symbol, true) {
                self.redefinition(tag, earlier.span);
            }
            self.scopes.bind(tag, Meaning::EnumTag(ty));
        }
        ty
    }

    /// The type of `enum tag`.
    pub fn tagged_enum(&mut self, tag: Name) -> TypeId {
        match self
            .scopes
            .lookup_tag(tag.symbol)
            .map(|found| (found.meaning, found.span))
        {
            Some((Meaning::EnumTag(ty), _)) => return ty,
            Some((_, earlier)) => self.wrong_tag(tag, "enum", earlier),
            None => {
                let message = format!("no enum {} is defined", self.quoted(tag.symbol));
                self.report(Code::Undeclared, tag.span, message)
                    .help("an enum must be defined, with its values, before it is used");
            }
        }
        ty::ERROR
    }
}
