//! Pointers to a typedef whose attribute lowers its alignment.
//!
//! `typedef uint4 __attribute__((aligned(4))) loose4;` is how real programs read a vector from any
//! address. Types in the tree carry no alignment of their own, and an access through a plain
//! `uint4 *` would be dropped as misaligned. So such a pointer points to a struct with one packed
//! member, which `*` selects. The author never sees that struct.

use super::{Attributes, Checker, Member, Qualified};
use crate::hir::{Span, Type, TypeId};

impl Checker<'_> {
    /// The type for a pointer to `pointee` to point to.
    pub(super) fn loosely_aligned(&mut self, pointee: Qualified, span: Span) -> TypeId {
        let natural = || {
            self.tree
                .types
                .layout(pointee.ty)
                .map_or(1, |layout| layout.align)
        };
        let Some(align) = pointee.align.filter(|&align| u64::from(align) < natural()) else {
            return pointee.ty;
        };
        if let Some(&wrapper) = self.wrappers.get(&(pointee.ty, align)) {
            return wrapper;
        }
        let member = Member {
            name: None,
            ty: Qualified {
                align: Some(align),
                ..pointee.ty.into()
            },
            attributes: Attributes::default(),
            span,
        };
        let record = self.new_record(None, false);
        self.records[record.index()].is_wrapper = true;
        let wrapper = self.finish_record(record, &[member], Attributes::default(), false, span);
        self.wrappers.insert((pointee.ty, align), wrapper);
        wrapper
    }

    /// The type that a pointee stands for.
    #[inline]
    pub(super) fn unwrapped(&self, pointee: TypeId) -> TypeId {
        match self.kind(pointee) {
            Type::Record(record) if self.records[record.index()].is_wrapper => {
                self.tree.types.records[record].fields[0].ty
            }
            _ => pointee,
        }
    }

    /// A type as overload resolution should see it.
    #[inline]
    pub(super) fn without_wrapper(&mut self, ty: TypeId) -> TypeId {
        match self.kind(ty) {
            Type::Pointer {
                pointee,
                space,
                qualifiers,
            } if self.unwrapped(pointee) != pointee => {
                self.pointer(self.unwrapped(pointee), space, qualifiers)
            }
            _ => ty,
        }
    }
}
