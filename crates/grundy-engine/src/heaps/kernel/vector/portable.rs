//! The layer for any processor: 16-byte vectors, which are NEON on ARM and SSE2 on x86.

use bytemuck::cast;
use wide::{u8x16, u16x8, u64x2};

use super::{Lanes, one_hot_by_lookup};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable<const SHUFFLES: bool>;

/// Whether the target shuffles bytes in one instruction.
pub(crate) const HAS_SHUFFLE: bool =
    cfg!(any(target_arch = "aarch64", target_feature = "ssse3", target_feature = "simd128"));

impl<const SHUFFLES: bool> Lanes for Portable<SHUFFLES> {
    type Vector = u8x16;
    const ACCUMULATORS: usize = 8;
    const SHUFFLES: bool = SHUFFLES;

    #[inline(always)]
    fn table(self, bytes: u128) -> u8x16 {
        u8x16::new(bytes.to_le_bytes())
    }

    #[inline(always)]
    fn lookup(self, table: u8x16, a: u8x16) -> u8x16 {
        table.shuffle_zeroing(a & u8x16::splat(0x8f))
    }

    #[inline(always)]
    fn splat(self, word: u32) -> u8x16 {
        cast([word; 4])
    }

    #[inline(always)]
    fn and(self, a: u8x16, b: u8x16) -> u8x16 {
        a & b
    }

    #[inline(always)]
    fn without(self, a: u8x16, b: u8x16) -> u8x16 {
        a & (b ^ u8x16::splat(!0))
    }

    #[inline(always)]
    fn or(self, a: u8x16, b: u8x16) -> u8x16 {
        a | b
    }

    #[inline(always)]
    fn xor(self, a: u8x16, b: u8x16) -> u8x16 {
        a ^ b
    }

    #[inline(always)]
    fn wrapping_add(self, a: u8x16, b: u8x16) -> u8x16 {
        a + b
    }

    #[inline(always)]
    fn saturating_add(self, a: u8x16, b: u8x16) -> u8x16 {
        a.saturating_add(b)
    }

    #[inline(always)]
    fn nonzero(self, a: u8x16) -> u64 {
        u64::from(a.simd_eq(u8x16::ZERO).to_bitmask()) ^ 0xffff
    }

    #[inline(always)]
    fn last_equal(self, a: u8x16, b: u8x16) -> Option<usize> {
        let equal: u8x16 = cast(cast::<_, u16x8>(a).simd_eq(cast::<_, u16x8>(b)));
        equal.to_bitmask().checked_ilog2().map(|byte| byte as usize / 2)
    }

    #[inline(always)]
    fn one_hot(self, a: u8x16) -> [u8x16; 2] {
        if Self::SHUFFLES { one_hot_by_lookup(self, a) } else { one_hot_by_comparison(a) }
    }

    #[inline(always)]
    fn in_band(self, a: u8x16, band: u8) -> u8x16 {
        matches(a, 0x70, band << 4)
    }

    #[inline(always)]
    fn funnel(self, low: u8x16, high: u8x16, shift: u32) -> u8x16 {
        let (low, high): (u64x2, u64x2) = (cast(low), cast(high));
        cast(low >> shift | high << 1u32 << (63 - shift))
    }
}

/// All ones where `a` has `bits` under `mask`.
#[inline(always)]
fn matches(a: u8x16, mask: u8, bits: u8) -> u8x16 {
    (a & u8x16::splat(mask)).simd_eq(u8x16::splat(bits))
}

#[inline(always)]
fn one_hot_by_comparison(a: u8x16) -> [u8x16; 2] {
    let choose = |bit, places| matches(a, bit, bit) ^ u8x16::splat(places);
    let bit = choose(1, 0x55) & choose(2, 0x33) & choose(4, 0x0f);
    [bit & matches(a, 0x88, 0), bit & matches(a, 0x88, 8)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_to_one_hot_agree_with_a_shift() {
        for byte in 0..=u8::MAX {
            let expected = if byte < 0x80 { 1u16 << (byte & 15) } else { 0 };
            let expected = expected.to_le_bytes().map(u8x16::splat);
            assert_eq!(one_hot_by_lookup(Portable::<true>, u8x16::splat(byte)), expected);
            assert_eq!(one_hot_by_comparison(u8x16::splat(byte)), expected);
        }
    }
}
