//! Byte offsets, which must not wrap or cancel their way back into an object.
//!
//! An offset is a sum of a few *terms*. Each is either exact and within [`NEAR`] of zero, or has been
//! saturated to one of two far values. Those are so unequal that a sum with any of them in it is far
//! from every object, and keeps its sign if it has only one.

use super::{BinaryOp, ExprId, ExprKind, Module, Pointer, Ty};

/// No object is this large.
const NEAR: u64 = 1 << 52;
/// What a limit is multiplied by for the far value above it, and for that below.
pub(crate) const FAR_ABOVE: i64 = 256;
pub(crate) const FAR_BELOW: i64 = -32;
/// With one more, far values above do not wrap, and one of them outweighs all those below.
const MAX_TERMS: usize = 5;

/// The meaning of [`ExprKind::Saturate`].
pub(crate) fn saturate(value: i64, limit: i64) -> i64 {
    match value {
        _ if value > limit => limit * FAR_ABOVE,
        _ if value < -limit => limit * FAR_BELOW,
        _ => value,
    }
}

impl Module {
    /// Whether an offset is plainly a sum of terms to which one more can be added.
    pub fn is_sum_of_terms(&self, bytes: ExprId) -> bool {
        self.terms(bytes).is_some_and(|terms| terms <= MAX_TERMS)
    }

    /// Small constants count as no term.
    fn terms(&self, bytes: ExprId) -> Option<usize> {
        let (steps, stride) = match self.exprs[bytes].kind {
            ExprKind::Int(bits) => return ((bits as i64).unsigned_abs() <= 1 << 40).then_some(0),
            ExprKind::Binary(BinaryOp::Add, a, b) => return Some(self.terms(a)? + self.terms(b)?),
            ExprKind::Binary(BinaryOp::Mul, steps, stride) => (steps, self.constant(stride)?),
            _ => (bytes, 1),
        };
        let most = match self.exprs[steps].kind {
            ExprKind::Saturate(_, limit) => limit,
            _ => self.narrow(steps).map(|_| 1 << 32)?,
        };
        (stride * i128::from(most) <= NEAR.into()).then_some(1)
    }

    /// A term for `index` steps of `stride` bytes, counted in units of `unit` bytes.
    pub fn term(&mut self, index: ExprId, stride: u64, unit: u64) -> ExprId {
        let near = self.expr(Ty::ULONG, ExprKind::Saturate(index, NEAR / stride.max(1)));
        self.with(near, BinaryOp::Mul, (stride / unit).into())
    }

    /// `bytes + index * stride`.
    pub fn offset(&mut self, bytes: ExprId, index: ExprId, stride: u64) -> ExprId {
        if self.terms(bytes) == Some(0) {
            let scaled = match stride {
                1 => index,
                _ => self.term(index, stride, 1),
            };
            // A constant goes last, where the next one can be folded into it.
            return self.binary(BinaryOp::Add, scaled, bytes);
        }
        let scaled = self.term(index, stride, 1);
        let bytes = match self.is_sum_of_terms(bytes) || self.terms(scaled) == Some(0) {
            true => bytes,
            false => self.term(bytes, 1, 1),
        };
        self.binary(BinaryOp::Add, bytes, scaled)
    }

    /// The same position, counted in steps of `stride`.
    pub fn restride(&mut self, pointer: Pointer, stride: u64) -> Pointer {
        if pointer.stride == stride {
            return pointer;
        }
        let bytes = self.offset(pointer.bytes, pointer.index, pointer.stride);
        Pointer {
            bytes,
            index: self.ulong(0),
            stride,
            ..pointer
        }
    }
}
