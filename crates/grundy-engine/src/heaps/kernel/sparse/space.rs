//! The numbering of values within their class.
//!
//! For a given heap, the lowest bit under the mask follows from the other bits and the class. The
//! *index* of a value is what is left without that bit. Indices keep both the order and the nim
//! sum, so the mex of the common values is found among half as many, with no regard to parity.

use crate::heaps::kernel::mask::Mask;

/// A [`Mask`] in a form that vectorises.
#[derive(Clone, Copy, Debug)]
pub(super) struct Space {
    bits: u16,
    /// The lowest of `bits`.
    pivot: u16,
    /// 1 if the parity bit counts.
    parity: u16,
    amount: u16,
}

impl Space {
    /// The mask must have a bit.
    pub(super) fn new(mask: Mask) -> Self {
        let bits = mask.bits as u16;
        let (parity, amount) = (mask.parity.is_some().into(), mask.parity.unwrap_or(0) as u16);
        Self { bits, pivot: bits & bits.wrapping_neg(), parity, amount }
    }

    /// Whether `value` is common for a heap, of which only the lowest bit matters.
    #[inline(always)]
    pub(super) fn is_common(self, heap: u16, value: u16) -> bool {
        ((value & self.bits) ^ ((heap ^ self.amount) & self.parity) << 15).count_ones() & 1 == 1
    }

    /// Whether taking `amount` turns a common value into a rare option, and the reverse.
    pub(super) fn flips(self, amount: usize) -> bool {
        amount as u16 & self.parity == 1
    }

    #[inline(always)]
    pub(super) fn index(self, value: u16) -> u16 {
        let low = self.pivot - 1;
        (value >> 1) & !low | value & low
    }

    /// The common or the rare value with this index.
    #[inline(always)]
    pub(super) fn value(self, heap: u16, index: u16, common: bool) -> u16 {
        let low = self.pivot - 1;
        let value = (index & !low) << 1 | index & low;
        if self.is_common(heap, value) == common { value } else { value | self.pivot }
    }

    /// How many rare values lie below a common one.
    #[inline(always)]
    pub(super) fn rare_below(self, value: u16) -> u16 {
        ((value >> 1) & !(self.pivot - 1)) + (value & self.pivot)
    }
}
