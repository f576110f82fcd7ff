//! Whether the test above an access really keeps it inside its object.

use super::address::{Address, Expr, constant, operands};
use super::flow::Flow;
use super::values::{Amount, Meaning, Value};
use crate::scalar::Scalar;
use lang_c::ast::{BinaryOperator, Expression};

/// The early return of a kernel whose groups may be too large: the product of `sizes` is at most `most`.
pub struct GroupLimit {
    pub sizes: Vec<Value>,
    pub most: u64,
}

impl Flow<'_> {
    /// Whether `tested < limit` keeps the access inside the object of its base.
    pub fn confines(&self, address: &Address, tested: &Expr, limit: &Expr) -> bool {
        let (Some(base), Some(limit)) = (self.value(address.base), self.value(limit)) else {
            // Nothing reaches it.
            return true;
        };
        let end = u128::from(address.displacement) + u128::from(address.width);
        match address.index {
            Some(index) => {
                self.is_test_of(tested, index, limit)
                    && self.counts(limit, base, address.stride, end)
            }
            // The index is part of the displacement. The least count that passes must leave room.
            None => constant(tested).is_some_and(|index| self.leaves_room(limit, base, index, end)),
        }
    }

    /// Whether `index`, as an unsigned 64-bit number, is below `limit` if `tested` is.
    fn is_test_of(&self, tested: &Expr, index: &Expr, limit: Value) -> bool {
        let without = |mut expr: &'_ Expr, types: &[Scalar]| {
            while let Expression::Cast(cast) = &expr.node
                && self.scalar(expr).is_some_and(|to| types.contains(&to))
            {
                expr = &cast.node.expression;
            }
            (
                self.parsed.text(expr.span).replace([' ', '(', ')'], ""),
                self.scalar(expr),
            )
        };
        let (narrow, scalar) = without(index, &[Scalar::ULong, Scalar::Long]);
        match (self.scalar(tested), scalar) {
            (Some(Scalar::ULong), _) => without(tested, &[Scalar::ULong, Scalar::Long]).0 == narrow,
            (Some(Scalar::UInt), Some(Scalar::UInt)) => without(tested, &[]).0 == narrow,
            // In 32 bits a negative index is at least 2^31.
            (Some(Scalar::UInt), Some(scalar)) if scalar < Scalar::UInt => {
                without(tested, &[Scalar::UInt]).0 == narrow
                    && (!scalar.is_signed()
                        || self.values.is_at_most(limit, Amount::Exactly(1 << 31)))
            }
            _ => false,
        }
    }

    /// Whether `end` bytes follow each of the first `limit` positions `step` apart.
    fn counts(&self, limit: Value, base: Value, step: u64, end: u128) -> bool {
        match *self.values.get(limit) {
            Meaning::Constant(0) => true,
            Meaning::Constant(count) => {
                self.has_bytes(base, u128::from(count - 1) * u128::from(step) + end)
            }
            Meaning::Min(a, b) => {
                self.counts(a, base, step, end) || self.counts(b, base, step, end)
            }
            _ => self
                .count(limit, base)
                .is_some_and(|(stride, reach)| step <= stride && end <= reach.into()),
        }
    }

    /// Whether the object has `end` bytes if `index` is below `limit`.
    fn leaves_room(&self, limit: Value, base: Value, index: u64, end: u128) -> bool {
        match *self.values.get(limit) {
            Meaning::Constant(count) => count <= index || self.has_bytes(base, end),
            Meaning::Min(a, b) => {
                self.leaves_room(a, base, index, end) || self.leaves_room(b, base, index, end)
            }
            _ => self.count(limit, base).is_some_and(|(stride, reach)| {
                // An index so large that the printed address wraps is below no count.
                end <= u128::from(index) * u128::from(stride) + u128::from(reach)
            }),
        }
    }

    /// The stride and the reach with which `limit` counts the object of `base`, if it does.
    fn count(&self, limit: Value, base: Value) -> Option<(u64, u64)> {
        let (size, stride, reach) = match *self.values.get(limit) {
            Meaning::Count {
                size,
                stride,
                reach,
            } => (size, stride, reach),
            _ => (limit, 1, 1),
        };
        self.values
            .has_room(base, Amount::Of(size))
            .then_some((stride, reach))
    }

    pub fn has_bytes(&self, base: Value, bytes: u128) -> bool {
        u64::try_from(bytes).is_ok_and(|bytes| self.values.has_room(base, Amount::Exactly(bytes)))
    }

    /// Whether `index` numbers a work-item of a group that fits a row of `length`.
    pub fn fits_row(&self, index: &Expr, length: u64, limit: Option<&GroupLimit>) -> bool {
        if self.value(index).is_none() {
            return true;
        }
        let Some(mut sizes) = self.extents(index) else {
            return false;
        };
        let mut most = 1u64;
        sizes.retain(|&size| {
            self.values
                .number(size)
                .inspect(|&size| most = most.saturating_mul(size))
                .is_none()
        });
        sizes.sort_unstable();
        match limit {
            _ if sizes.is_empty() => most <= length,
            Some(limit) => sizes == limit.sizes && most.saturating_mul(limit.most) <= length,
            None => false,
        }
    }

    /// Values whose product `index` is below, if it is `(z * height + y) * width + x` or a part of that.
    fn extents(&self, index: &Expr) -> Option<Vec<Value>> {
        let (higher, digit) =
            operands(index, BinaryOperator::Plus).map_or((None, index), |(a, b)| (Some(a), b));
        if let Some((higher, radix)) = operands(index, BinaryOperator::Multiply) {
            return Some([self.extents(higher)?, vec![self.value(radix)?]].concat());
        }
        let mut until = match *self.values.get(self.value(digit)?) {
            Meaning::Item { from, until } if self.values.is_natural(from) => until,
            Meaning::Constant(0) if higher.is_none() => return Some(Vec::new()),
            _ => return None,
        };
        let Some(higher) = higher else {
            while let Meaning::Min(_, size) = *self.values.get(until) {
                until = size;
            }
            return Some(vec![until]);
        };
        let radix = self.value(operands(higher, BinaryOperator::Multiply)?.1)?;
        self.extents(higher)
            .filter(|_| self.values.is_at_most(until, Amount::Of(radix)))
    }
}
