//! Operations on pointers, in terms of their parts.

use super::Lowerer;
use crate::ir::{
    BinaryOp, ExprId, ExprKind, LogicalOp, Module, ObjectId, ObjectKind, Pointer, Space, TAG_SHIFT,
    Ty,
};

impl Lowerer<'_> {
    pub(super) fn start_of(&mut self, id: ObjectId) -> Pointer {
        let m = &mut self.module;
        let object = &m.objects[id];
        let space = object.space;
        let size = match object.kind {
            ObjectKind::Argument { size, .. } => m.reg(size),
            _ => m.ulong(object.size),
        };
        let zero = m.ulong(0);
        Pointer::from_parts(
            [
                m.expr(Ty::Base(space), ExprKind::Base(id)),
                size,
                m.expr(Ty::ULONG, ExprKind::Tag(id)),
                zero,
                zero,
            ],
            1,
        )
    }

    pub(super) fn null(&mut self, space: Space, stride: u64) -> Pointer {
        let zero = self.module.ulong(0);
        Pointer::from_parts(
            [self.module.zero(Ty::Base(space)), zero, zero, zero, zero],
            stride,
        )
    }

    /// Moves a pointer by an integer of any type, in steps of `stride`.
    pub(super) fn advance(
        &mut self,
        pointer: Pointer,
        op: BinaryOp,
        steps: ExprId,
        stride: u64,
    ) -> Pointer {
        let mut pointer = self.module.restride(pointer, stride);
        let steps = self.module.cast(Ty::ULONG, steps);
        pointer.index = self.module.binary(op, pointer.index, steps);
        pointer
    }

    /// Makes each part cheap to repeat.
    pub(super) fn share_pointer(&mut self, pointer: Pointer) -> Pointer {
        let parts = pointer.parts().map(|part| self.share(part));
        Pointer {
            packed: pointer.packed,
            ..Pointer::from_parts(parts, pointer.stride)
        }
    }

    /// The pointer as it is in memory and as an integer. It shows no device address.
    pub(super) fn pack(&mut self, pointer: Pointer) -> ExprId {
        let offset = self
            .module
            .offset(pointer.bytes, pointer.index, pointer.stride);
        self.module
            .expr(Ty::ULONG, ExprKind::Pack(pointer.tag, offset))
    }

    /// Any `ulong` as a pointer. Base and size both come from the tag, so forging gains nothing.
    pub(super) fn unpack(&mut self, packed: ExprId, space: Space, stride: u64) -> Pointer {
        let packed = self.share(packed);
        let m = &mut self.module;
        let rounded = m.with(packed, BinaryOp::Add, 1 << (TAG_SHIFT - 1));
        let tag = m.with(rounded, BinaryOp::Shr, TAG_SHIFT.into());
        let tag = m.spill(&mut self.block, tag);
        let start = m.with(tag, BinaryOp::Shl, TAG_SHIFT.into());
        let base = m.expr(Ty::Base(space), ExprKind::Lookup(space, tag));
        let size = m.expr(Ty::ULONG, ExprKind::Lookup(space, tag));
        let parts = [
            base,
            size,
            tag,
            m.binary(BinaryOp::Sub, packed, start),
            m.ulong(0),
        ];
        self.share_pointer(Pointer::from_parts(parts, stride))
    }

    pub(super) fn is_not_null(&mut self, pointer: Pointer) -> ExprId {
        let m = &mut self.module;
        let offset = m.offset(pointer.bytes, pointer.index, pointer.stride);
        let (has_object, moved) = (m.truth(pointer.tag), m.truth(offset));
        m.logical(LogicalOp::Or, has_object, moved)
    }

    /// A comparison of two pointers, or with `Sub` their distance in elements.
    pub(super) fn relate(
        &mut self,
        op: BinaryOp,
        left: Pointer,
        right: Pointer,
        stride: u64,
    ) -> ExprId {
        let mut sides = [left, right].map(|side| self.module.restride(side, stride));
        let is_buffer = |side: &Pointer| {
            matches!(
                self.module.ty(side.base),
                Ty::Base(Space::Global | Space::Constant)
            ) && self.module.constant(side.size).is_none()
        };
        let may_overlap = matches!(op, BinaryOp::Eq | BinaryOp::Ne) && sides.iter().all(is_buffer);
        for side in &mut sides {
            // Their parts will be repeated.
            if may_overlap
                && side
                    .parts()
                    .iter()
                    .any(|&part| self.module.exprs[part].depth > 4)
            {
                *side = self.share_pointer(*side);
            }
        }
        let [left, right] = sides;
        let m = &mut self.module;
        let parts = [left.bytes, left.index, right.bytes, right.index];
        let ty = if op == BinaryOp::Sub {
            Ty::LONG
        } else {
            Ty::INT
        };
        let positions = m.expr(ty, ExprKind::Relate { op, parts, stride });
        let join = match op {
            BinaryOp::Eq => LogicalOp::And,
            BinaryOp::Ne => LogicalOp::Or,
            // C orders only pointers into one object.
            _ => return positions,
        };
        if !may_overlap {
            let objects = m.binary(op, left.tag, right.tag);
            return m.logical(join, objects, positions);
        }
        let same_object = m.binary(BinaryOp::Eq, left.tag, right.tag);
        let coincide = coincide(m, sides);
        let coincide = if op == BinaryOp::Ne {
            m.not(coincide)
        } else {
            coincide
        };
        m.select(same_object, positions, coincide)
    }
}

/// Whether pointers into two buffers have one address because the buffers share memory, as a
/// sub-buffer does with its parent. How far apart other buffers lie stays hidden.
fn coincide(m: &mut Module, sides: [Pointer; 2]) -> ExprId {
    let [[start, end, here], [other_start, other_end, there]] = sides.map(|side| {
        let start = m.cast(Ty::ULONG, side.base);
        let offset = m.offset(side.bytes, side.index, side.stride);
        [
            start,
            m.binary(BinaryOp::Add, start, side.size),
            m.binary(BinaryOp::Add, start, offset),
        ]
    });
    let (before, after) = (
        m.binary(BinaryOp::Lt, start, other_end),
        m.binary(BinaryOp::Lt, other_start, end),
    );
    let (overlap, same) = (
        m.logical(LogicalOp::And, before, after),
        m.binary(BinaryOp::Eq, here, there),
    );
    m.logical(LogicalOp::And, overlap, same)
}
