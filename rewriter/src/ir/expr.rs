//! Pure expressions.

use smallvec::SmallVec;

use super::{
    BinaryOp, CheckId, Id, LogicalOp, ObjectId, Pure, Query, RegId, Rounding, RowId, Sampler,
    Space, Support, Ty, UnaryOp,
};

pub(crate) type ExprId = Id<Expr>;
pub(crate) type Lanes = SmallVec<[u8; 16]>;
pub(crate) type Operands = SmallVec<[ExprId; 4]>;

/// A packed pointer is `(tag << TAG_SHIFT) + offset`, with a signed offset.
pub(crate) const TAG_SHIFT: u32 = 48;
/// The greatest distance from its object that a packed pointer keeps.
pub(crate) const PACKED_REACH: i64 = (1 << (TAG_SHIFT - 1)) - 1;

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    /// The height of the tree when it was built.
    pub depth: u8,
    /// Set if the operation can be undefined: it gets a safe form unless this check is needless.
    pub defence: Option<CheckId>,
}

/// Operators mean what they do in OpenCL C, with no implicit conversions, and with integers that wrap.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExprKind {
    /// A scalar integer, extended to 64 bits as its type demands.
    Int(u64),
    Float(f64),
    /// Zero of a type that is not a scalar integer.
    Zero,
    Sampler(Sampler),
    /// A position in [`INTEGER_CHANNELS`](super::INTEGER_CHANNELS).
    Channel(usize),
    Reg(RegId),
    Base(ObjectId),
    Tag(ObjectId),
    /// For a dimension below 3.
    Query(Query, u8),

    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    /// On scalars the right operand is evaluated only if needed.
    Logical(LogicalOp, ExprId, ExprId),
    /// With a scalar condition only one arm is evaluated.
    Select(ExprId, ExprId, ExprId),
    /// Between scalars.
    Cast(ExprId),
    Convert {
        operand: ExprId,
        saturate: bool,
        rounding: Option<Rounding>,
    },
    Reinterpret(ExprId),
    /// A vector from parts, or from one scalar for all lanes.
    Vector(Operands),
    Swizzle(ExprId, Lanes),
    Call(Pure, Operands),
    Support(Support, Operands),

    /// A `ulong`, read as signed. Further than this from zero, it becomes a
    /// [far value](super::offset::saturate), which cannot wrap or cancel when scaled and added.
    Saturate(ExprId, u64),
    /// The packed pointer with this tag and byte offset.
    Pack(ExprId, ExprId),
    /// The base (by the expression's type) or the size of the object with this tag; zero if none has it.
    Lookup(Space, ExprId),
    /// The base of one work-item's part of a row.
    Cell(RowId, ExprId),
    /// A comparison, or with `Sub` the distance in elements, of two positions given as bytes and
    /// index. Propagation replaces it once it is known whether the bytes can differ.
    Relate {
        op: BinaryOp,
        parts: [ExprId; 4],
        stride: u64,
    },
}

impl ExprKind {
    pub fn each_operand(&self, mut visit: impl FnMut(ExprId)) {
        let mut all = |operands: &[ExprId]| operands.iter().copied().for_each(&mut visit);
        match *self {
            Self::Int(_)
            | Self::Float(_)
            | Self::Zero
            | Self::Sampler(_)
            | Self::Reg(_)
            | Self::Base(_)
            | Self::Channel(_)
            | Self::Query(..)
            | Self::Tag(_) => {}
            Self::Unary(_, a)
            | Self::Cast(a)
            | Self::Convert { operand: a, .. }
            | Self::Reinterpret(a)
            | Self::Swizzle(a, _)
            | Self::Saturate(a, _)
            | Self::Cell(_, a)
            | Self::Lookup(_, a) => all(&[a]),
            Self::Binary(_, a, b) | Self::Logical(_, a, b) | Self::Pack(a, b) => all(&[a, b]),
            Self::Select(a, b, c) => all(&[a, b, c]),
            Self::Vector(ref list) | Self::Call(_, ref list) | Self::Support(_, ref list) => {
                all(list)
            }
            Self::Relate { ref parts, .. } => all(parts),
        }
    }

    pub fn any_operand(&self, mut test: impl FnMut(ExprId) -> bool) -> bool {
        let mut found = false;
        self.each_operand(|operand| found = found || test(operand));
        found
    }
}

/// A position in an object: `bytes + index * stride` from its `base`.
///
/// Pointer arithmetic changes only `index`, so it is exact over all 64 bits and costs what it did.
/// `bytes` takes up the rest when the pointer changes its type or enters a member.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pointer {
    pub base: ExprId,
    /// The object's size in bytes; zero for null. This and the following are `ulong`s.
    pub size: ExprId,
    /// Tells objects apart; zero for null.
    pub tag: ExprId,
    pub bytes: ExprId,
    pub index: ExprId,
    pub stride: u64,
    /// It comes straight from a packed member, so accesses need no alignment.
    pub packed: bool,
}

impl Pointer {
    pub fn from_parts([base, size, tag, bytes, index]: [ExprId; 5], stride: u64) -> Self {
        Self {
            base,
            size,
            tag,
            bytes,
            index,
            stride,
            packed: false,
        }
    }

    pub fn parts(&self) -> [ExprId; 5] {
        [self.base, self.size, self.tag, self.bytes, self.index]
    }

    pub fn parts_mut(&mut self) -> [&mut ExprId; 5] {
        [
            &mut self.base,
            &mut self.size,
            &mut self.tag,
            &mut self.bytes,
            &mut self.index,
        ]
    }
}
