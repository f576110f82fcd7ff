//! Sets of work-items.

use std::ops::{BitOr, BitOrAssign, Sub};

/// The work-items of a group that are switched on.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mask([u64; 4]);

impl Mask {
    pub const NONE: Self = Self([0; 4]);
    /// The largest group.
    pub const CAPACITY: usize = 256;

    pub fn insert(&mut self, item: usize) {
        self.0[item / 64] |= 1 << (item % 64);
    }

    pub fn has(self, item: usize) -> bool {
        self.0[item / 64] >> (item % 64) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Its members, in order.
    pub fn items(self) -> impl Iterator<Item = usize> {
        (0..Self::CAPACITY)
            .filter(move |&item| self.has(item))
            .take(self.count())
    }
}

impl FromIterator<usize> for Mask {
    fn from_iter<I: IntoIterator<Item = usize>>(items: I) -> Self {
        let mut mask = Self::NONE;
        items.into_iter().for_each(|item| mask.insert(item));
        mask
    }
}

impl BitOr for Mask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitOrAssign for Mask {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Sub for Mask {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}
