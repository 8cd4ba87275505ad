//! Sets of the points that a formula is fitted to.

use std::ops::{BitAnd, Sub};

const WORDS: usize = 10;

/// The most points.
pub(super) const MAX_POINTS: usize = 64 * WORDS;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Bits([u64; WORDS]);

impl Bits {
    #[inline]
    pub(super) fn of(members: impl IntoIterator<Item = bool>) -> Self {
        let mut bits = Self::default();
        for (at, is_member) in members.into_iter().enumerate() {
            bits.0[at / 64] |= u64::from(is_member) << (at % 64);
        }
        bits
    }

    #[inline]
    pub(super) fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0 == [0; WORDS]
    }

    pub(super) fn has(&self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 == 1
    }
}

impl BitAnd for Bits {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl Sub for Bits {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & !other.0[at]))
    }
}
