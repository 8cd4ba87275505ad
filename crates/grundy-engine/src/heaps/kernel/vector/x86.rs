//! The layers for AVX-512 and AVX2.

use std::arch::x86_64::{__m256i, __m512i, _MM_HINT_T0};

use bytemuck::cast;
use pulp::x86::{V3, V4};

use super::{Lanes, repeat};

impl Lanes for V4 {
    type Vector = __m512i;
    const ACCUMULATORS: usize = 16;

    #[inline(always)]
    fn prefetch(self, word: &u64) {
        self.sse._mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(word).cast());
    }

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
    fn wrapping_add(self, a: __m512i, b: __m512i) -> __m512i {
        self.avx512bw._mm512_add_epi8(a, b)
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
    fn table(self, bytes: u128) -> __m512i {
        cast([bytes; 4])
    }

    #[inline(always)]
    fn lookup(self, table: __m512i, a: __m512i) -> __m512i {
        self.avx512bw._mm512_shuffle_epi8(table, a)
    }

    // A comparison would give a mask register, which no bitwise operation takes by the byte.
    #[inline(always)]
    fn in_band(self, a: __m512i, band: u8) -> __m512i {
        let bands = self.and(self.avx512bw._mm512_srli_epi16::<4>(a), self.splat(repeat(7)));
        self.lookup(self.table(0xff << (8 * band)), bands)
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
    fn prefetch(self, word: &u64) {
        self.sse._mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(word).cast());
    }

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
    fn wrapping_add(self, a: __m256i, b: __m256i) -> __m256i {
        self.avx2._mm256_add_epi8(a, b)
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
    fn table(self, bytes: u128) -> __m256i {
        cast([bytes; 2])
    }

    #[inline(always)]
    fn lookup(self, table: __m256i, a: __m256i) -> __m256i {
        self.avx2._mm256_shuffle_epi8(table, a)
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
