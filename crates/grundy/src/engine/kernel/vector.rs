//! A thin layer over each instruction set, so that the kernel is written once.
//!
//! A value of a [`Lanes`] type exists only if the processor has its instructions, so its methods
//! are safe. They are fast only when inlined into [`vectorised!`], which is why everything between
//! that macro and them is `#[inline(always)]`, and uses loops where a closure would read better.

use bytemuck::{Pod, Zeroable};

use super::Instructions;

/// The bytes in a [`Line`], and so in the widest vector.
pub(super) const LINE: usize = 64;

/// One cache line.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(super) struct Line(pub(super) [u8; LINE]);

impl Line {
    pub(super) const ZERO: Self = Self([0; LINE]);
}

/// Operations on a vector, whose lanes are bytes unless a method says otherwise.
pub(super) trait Lanes: Copy {
    type Vector: Pod;
    /// The bytes in a vector.
    const WIDTH: usize = size_of::<Self::Vector>();
    /// How many vectors a loop can accumulate without leaving the registers.
    const ACCUMULATORS: usize;

    /// Repeats four bytes.
    fn splat(self, word: u32) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The bits of `a` that `b` lacks.
    fn without(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn saturating_add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Bit i is set if byte i is not zero.
    fn nonzero(self, a: Self::Vector) -> u64;
    /// The last of the 16-bit lanes in which `a` and `b` agree.
    fn last_equal(self, a: Self::Vector, b: Self::Vector) -> Option<usize>;
    /// The low and the high byte of `1 << (a & 15)`, or zeros where the top bit of `a` is set.
    fn one_hot(self, a: Self::Vector) -> [Self::Vector; 2];
    /// All ones where bits 4 to 6 of `a` spell `band`.
    fn in_band(self, a: Self::Vector, band: u8) -> Self::Vector;
    /// In 64-bit lanes, bits `shift..shift + 64` of the number whose halves are `low` and `high`.
    fn funnel(self, low: Self::Vector, high: Self::Vector, shift: u32) -> Self::Vector;

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        Zeroable::zeroed()
    }

    #[inline(always)]
    fn is_zero(self, a: Self::Vector) -> bool {
        self.nonzero(a) == 0
    }

    /// The vector that starts at `items[at]`.
    #[inline(always)]
    fn load<T: Pod>(self, items: &[T], at: usize) -> Self::Vector {
        let items = &items[at..at + Self::WIDTH / size_of::<T>()];
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(items))
    }

    #[inline(always)]
    fn store<T: Pod>(self, items: &mut [T], at: usize, vector: Self::Vector) {
        let items = &mut items[at..at + Self::WIDTH / size_of::<T>()];
        bytemuck::cast_slice_mut(items).copy_from_slice(bytemuck::bytes_of(&vector));
    }
}

/// Four copies of a byte, for [`Lanes::splat`].
#[inline(always)]
pub(super) const fn repeat(byte: u8) -> u32 {
    u32::from_ne_bytes([byte; 4])
}

/// An instruction set that the processor has.
#[derive(Clone, Copy, Debug)]
pub(super) enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    Portable,
}

impl Backend {
    /// The best set that is no better than `wanted`.
    pub(super) fn new(wanted: Instructions) -> Self {
        match wanted {
            #[cfg(target_arch = "x86_64")]
            Instructions::Auto | Instructions::Avx512 => {
                pulp::x86::V4::try_new().map_or_else(|| Self::new(Instructions::Avx2), Self::Avx512)
            }
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => pulp::x86::V3::try_new().map_or(Self::Portable, Self::Avx2),
            _ => Self::Portable,
        }
    }

    pub(super) fn instructions(self) -> Instructions {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Instructions::Avx512,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Instructions::Avx2,
            Self::Portable => Instructions::Portable,
        }
    }
}

/// Makes a closure `FnOnce` only. Any other is called through a shim that may not be inlined.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn once<R, F: FnOnce() -> R>(closure: F) -> F {
    closure
}

/// Compiles `$body` for each instruction set, and runs the copy for `$backend`.
macro_rules! vectorised {
    ($backend:expr, $lanes:pat => $body:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            $crate::engine::kernel::vector::Backend::Avx512(set) => {
                set.vectorize($crate::engine::kernel::vector::once(
                    #[inline(always)]
                    || {
                        let $lanes = set;
                        $body
                    },
                ))
            }
            #[cfg(target_arch = "x86_64")]
            $crate::engine::kernel::vector::Backend::Avx2(set) => {
                set.vectorize($crate::engine::kernel::vector::once(
                    #[inline(always)]
                    || {
                        let $lanes = set;
                        $body
                    },
                ))
            }
            $crate::engine::kernel::vector::Backend::Portable => {
                let $lanes = $crate::engine::kernel::vector::Portable;
                $body
            }
        }
    };
}
pub(super) use vectorised;

/// Arrays of 16 bytes, which the compiler maps to NEON, SSE2 or whatever the target has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Portable;

#[inline(always)]
fn bytewise(mut a: [u8; 16], b: [u8; 16], operation: impl Fn(u8, u8) -> u8) -> [u8; 16] {
    for lane in 0..16 {
        a[lane] = operation(a[lane], b[lane]);
    }
    a
}

/// All ones if `condition` holds.
#[inline(always)]
fn spread(condition: bool) -> u8 {
    u8::from(condition).wrapping_neg()
}

impl Lanes for Portable {
    type Vector = [u8; 16];
    const ACCUMULATORS: usize = 8;

    #[inline(always)]
    fn splat(self, word: u32) -> [u8; 16] {
        bytemuck::cast([word; 4])
    }

    #[inline(always)]
    fn and(self, a: [u8; 16], b: [u8; 16]) -> [u8; 16] {
        bytewise(a, b, |a, b| a & b)
    }

    #[inline(always)]
    fn without(self, a: [u8; 16], b: [u8; 16]) -> [u8; 16] {
        bytewise(a, b, |a, b| a & !b)
    }

    #[inline(always)]
    fn or(self, a: [u8; 16], b: [u8; 16]) -> [u8; 16] {
        bytewise(a, b, |a, b| a | b)
    }

    #[inline(always)]
    fn xor(self, a: [u8; 16], b: [u8; 16]) -> [u8; 16] {
        bytewise(a, b, |a, b| a ^ b)
    }

    #[inline(always)]
    fn saturating_add(self, a: [u8; 16], b: [u8; 16]) -> [u8; 16] {
        bytewise(a, b, u8::saturating_add)
    }

    #[inline(always)]
    fn nonzero(self, a: [u8; 16]) -> u64 {
        (0..16).fold(0, |bits, lane| bits | u64::from(a[lane] != 0) << lane)
    }

    #[inline(always)]
    fn is_zero(self, a: [u8; 16]) -> bool {
        a == [0; 16]
    }

    #[inline(always)]
    fn last_equal(self, a: [u8; 16], b: [u8; 16]) -> Option<usize> {
        let (a, b): ([u16; 8], [u16; 8]) = (bytemuck::cast(a), bytemuck::cast(b));
        let any = (0..8).fold(false, |any, lane| any | (a[lane] == b[lane]));
        if any { (0..8).rfind(|&lane| a[lane] == b[lane]) } else { None }
    }

    #[inline(always)]
    fn one_hot(self, a: [u8; 16]) -> [[u8; 16]; 2] {
        let bit = bytewise(a, a, |a, _| {
            (0x55 ^ spread(a & 1 != 0)) & (0x33 ^ spread(a & 2 != 0)) & (0x0f ^ spread(a & 4 != 0))
        });
        [
            bytewise(a, bit, |a, bit| bit & spread(a & 0x88 == 0)),
            bytewise(a, bit, |a, bit| bit & spread(a & 0x88 == 8)),
        ]
    }

    #[inline(always)]
    fn in_band(self, a: [u8; 16], band: u8) -> [u8; 16] {
        bytewise(a, a, |a, _| spread(a & 0x70 == band << 4))
    }

    #[inline(always)]
    fn funnel(self, low: [u8; 16], high: [u8; 16], shift: u32) -> [u8; 16] {
        let (low, high): ([u64; 2], [u64; 2]) = (bytemuck::cast(low), bytemuck::cast(high));
        let lane = |lane: usize| low[lane] >> shift | high[lane] << 1 << (63 - shift);
        bytemuck::cast([lane(0), lane(1)])
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m256i, __m512i};

    use bytemuck::cast;
    use pulp::x86::{V3, V4};

    use super::{Lanes, repeat};

    /// Shuffle tables for the two halves of [`Lanes::one_hot`].
    const ONE_HOT: [u128; 2] = [0x8040_2010_0804_0201, 0x8040_2010_0804_0201 << 64];

    impl Lanes for V4 {
        type Vector = __m512i;
        const ACCUMULATORS: usize = 16;

        #[inline(always)]
        fn splat(self, word: u32) -> __m512i {
            self.avx512f._mm512_set1_epi32(word as i32)
        }

        #[inline(always)]
        fn and(self, a: __m512i, b: __m512i) -> __m512i {
            self.avx512f._mm512_and_si512(a, b)
        }

        #[inline(always)]
        fn without(self, a: __m512i, b: __m512i) -> __m512i {
            self.avx512f._mm512_andnot_si512(b, a)
        }

        #[inline(always)]
        fn or(self, a: __m512i, b: __m512i) -> __m512i {
            self.avx512f._mm512_or_si512(a, b)
        }

        #[inline(always)]
        fn xor(self, a: __m512i, b: __m512i) -> __m512i {
            self.avx512f._mm512_xor_si512(a, b)
        }

        #[inline(always)]
        fn saturating_add(self, a: __m512i, b: __m512i) -> __m512i {
            self.avx512bw._mm512_adds_epu8(a, b)
        }

        #[inline(always)]
        fn nonzero(self, a: __m512i) -> u64 {
            self.avx512bw._mm512_test_epi8_mask(a, a)
        }

        #[inline(always)]
        fn last_equal(self, a: __m512i, b: __m512i) -> Option<usize> {
            self.avx512bw._mm512_cmpeq_epi16_mask(a, b).checked_ilog2().map(|lane| lane as usize)
        }

        #[inline(always)]
        fn one_hot(self, a: __m512i) -> [__m512i; 2] {
            [
                self.avx512bw._mm512_shuffle_epi8(cast([ONE_HOT[0]; 4]), a),
                self.avx512bw._mm512_shuffle_epi8(cast([ONE_HOT[1]; 4]), a),
            ]
        }

        // A comparison would give a mask register, which no bitwise operation takes by the byte.
        #[inline(always)]
        fn in_band(self, a: __m512i, band: u8) -> __m512i {
            let bands = self.and(self.avx512bw._mm512_srli_epi16::<4>(a), self.splat(repeat(7)));
            self.avx512bw._mm512_shuffle_epi8(cast([0xff_u128 << (8 * band); 4]), bands)
        }

        #[inline(always)]
        fn funnel(self, low: __m512i, high: __m512i, shift: u32) -> __m512i {
            let (down, up) = (u64::from(shift), u64::from(64 - shift));
            let low = self.avx512f._mm512_srl_epi64(low, cast([down, 0]));
            self.or(low, self.avx512f._mm512_sll_epi64(high, cast([up, 0])))
        }
    }

    impl Lanes for V3 {
        type Vector = __m256i;
        const ACCUMULATORS: usize = 8;

        #[inline(always)]
        fn splat(self, word: u32) -> __m256i {
            self.avx._mm256_set1_epi32(word as i32)
        }

        #[inline(always)]
        fn and(self, a: __m256i, b: __m256i) -> __m256i {
            self.avx2._mm256_and_si256(a, b)
        }

        #[inline(always)]
        fn without(self, a: __m256i, b: __m256i) -> __m256i {
            self.avx2._mm256_andnot_si256(b, a)
        }

        #[inline(always)]
        fn or(self, a: __m256i, b: __m256i) -> __m256i {
            self.avx2._mm256_or_si256(a, b)
        }

        #[inline(always)]
        fn xor(self, a: __m256i, b: __m256i) -> __m256i {
            self.avx2._mm256_xor_si256(a, b)
        }

        #[inline(always)]
        fn saturating_add(self, a: __m256i, b: __m256i) -> __m256i {
            self.avx2._mm256_adds_epu8(a, b)
        }

        #[inline(always)]
        fn nonzero(self, a: __m256i) -> u64 {
            let zeros = self.avx2._mm256_cmpeq_epi8(a, self.zero());
            u64::from(!self.avx2._mm256_movemask_epi8(zeros) as u32)
        }

        #[inline(always)]
        fn is_zero(self, a: __m256i) -> bool {
            self.avx._mm256_testz_si256(a, a) != 0
        }

        #[inline(always)]
        fn last_equal(self, a: __m256i, b: __m256i) -> Option<usize> {
            let bytes = self.avx2._mm256_movemask_epi8(self.avx2._mm256_cmpeq_epi16(a, b)) as u32;
            bytes.checked_ilog2().map(|byte| byte as usize / 2)
        }

        #[inline(always)]
        fn one_hot(self, a: __m256i) -> [__m256i; 2] {
            [
                self.avx2._mm256_shuffle_epi8(cast([ONE_HOT[0]; 2]), a),
                self.avx2._mm256_shuffle_epi8(cast([ONE_HOT[1]; 2]), a),
            ]
        }

        #[inline(always)]
        fn in_band(self, a: __m256i, band: u8) -> __m256i {
            let bands = self.and(a, self.splat(repeat(0x70)));
            self.avx2._mm256_cmpeq_epi8(bands, self.splat(repeat(band << 4)))
        }

        #[inline(always)]
        fn funnel(self, low: __m256i, high: __m256i, shift: u32) -> __m256i {
            let (down, up) = (u64::from(shift), u64::from(64 - shift));
            let low = self.avx2._mm256_srl_epi64(low, cast([down, 0]));
            self.or(low, self.avx2._mm256_sll_epi64(high, cast([up, 0])))
        }
    }
}
