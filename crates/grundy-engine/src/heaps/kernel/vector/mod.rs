//! A thin layer over each instruction set, so that the kernel is written once.
//!
//! A value of a [`Lanes`] type exists only if the processor has its instructions, so its methods
//! are safe. They are fast only when inlined into [`vectorised!`], which is why everything between
//! that macro and them is `#[inline(always)]`, and uses loops where a closure would read better.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable};

pub(super) use self::portable::{HAS_SHUFFLE, Portable};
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

    /// Whether [`Lanes::lookup`] is one instruction.
    const SHUFFLES: bool = true;

    /// Sixteen bytes, the first lowest, for [`Lanes::lookup`].
    fn table(self, bytes: u128) -> Self::Vector;
    /// The entries `a & 15` of a table, or zeros where the top bit of `a` is set.
    fn lookup(self, table: Self::Vector, a: Self::Vector) -> Self::Vector;
    /// Repeats four bytes.
    fn splat(self, word: u32) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The bits of `a` that `b` lacks.
    fn without(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn wrapping_add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn saturating_add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Bit i is set if byte i is not zero.
    fn nonzero(self, a: Self::Vector) -> u64;
    /// The last of the 16-bit lanes in which `a` and `b` agree.
    fn last_equal(self, a: Self::Vector, b: Self::Vector) -> Option<usize>;
    /// All ones where bits 4 to 6 of `a` spell `band`.
    fn in_band(self, a: Self::Vector, band: u8) -> Self::Vector;
    /// In 64-bit lanes, bits `shift..shift + 64` of the number whose halves are `low` and `high`.
    fn funnel(self, low: Self::Vector, high: Self::Vector, shift: u32) -> Self::Vector;

    /// The low and the high byte of `1 << (a & 15)`, or zeros where the top bit of `a` is set.
    #[inline(always)]
    fn one_hot(self, a: Self::Vector) -> [Self::Vector; 2] {
        one_hot_by_lookup(self, a)
    }

    /// [`Lanes::WIDTH`] and [`Lanes::SHUFFLES`].
    fn shape(self) -> (usize, bool) {
        (Self::WIDTH, Self::SHUFFLES)
    }

    /// Asks for `word` to be cached.
    #[inline(always)]
    fn prefetch(self, _word: &u64) {}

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

#[inline(always)]
fn one_hot_by_lookup<L: Lanes>(lanes: L, a: L::Vector) -> [L::Vector; 2] {
    const BITS: u128 = 0x8040_2010_0804_0201;
    [lanes.lookup(lanes.table(BITS), a), lanes.lookup(lanes.table(BITS << 64), a)]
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
    /// The portable path that this target does not take, such as that of ARM on x86.
    #[cfg(test)]
    OtherPortable,
}

impl Instructions {
    /// The set that this choice comes to on this processor. It is never `Auto`.
    #[must_use]
    #[doc(hidden)]
    pub fn resolve(self) -> Self {
        Backend::new(self).instructions()
    }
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
            #[cfg(test)]
            Self::OtherPortable => Instructions::Portable,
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
            $crate::heaps::kernel::vector::Backend::Avx512(set) => {
                set.vectorize($crate::heaps::kernel::vector::once(
                    #[inline(always)]
                    || {
                        let $lanes = set;
                        $body
                    },
                ))
            }
            #[cfg(target_arch = "x86_64")]
            $crate::heaps::kernel::vector::Backend::Avx2(set) => {
                set.vectorize($crate::heaps::kernel::vector::once(
                    #[inline(always)]
                    || {
                        let $lanes = set;
                        $body
                    },
                ))
            }
            $crate::heaps::kernel::vector::Backend::Portable => {
                let $lanes = $crate::heaps::kernel::vector::Portable::<
                    { $crate::heaps::kernel::vector::HAS_SHUFFLE },
                >;
                $body
            }
            #[cfg(test)]
            $crate::heaps::kernel::vector::Backend::OtherPortable => {
                let $lanes = $crate::heaps::kernel::vector::Portable::<
                    { !$crate::heaps::kernel::vector::HAS_SHUFFLE },
                >;
                $body
            }
        }
    };
}
pub(super) use vectorised;
