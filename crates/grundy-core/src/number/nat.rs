//! Natural numbers of any size that cost a machine word's arithmetic while they fit in one.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, BitXorAssign, Div, Mul, Rem, Shl, Shr, Sub};
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A natural number. Clones are cheap. Subtraction below zero and division by zero panic.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nat(Repr);

/// `Big` holds only numbers past `u64::MAX`, which makes the derived order and equality right.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Repr {
    Word(u64),
    Big(Arc<BigUint>),
}

impl Nat {
    pub const ZERO: Self = Self::new(0);
    pub const ONE: Self = Self::new(1);

    pub const fn new(word: u64) -> Self {
        Self(Repr::Word(word))
    }

    pub fn is_zero(&self) -> bool {
        *self == 0
    }

    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match self.0 {
            Repr::Word(word) => Some(word),
            Repr::Big(_) => None,
        }
    }

    #[inline]
    pub fn to_usize(&self) -> Option<usize> {
        self.to_u64().and_then(|word| word.try_into().ok())
    }

    /// This number, or `limit` if that is less.
    pub fn at_most(&self, limit: usize) -> usize {
        self.to_usize().map_or(limit, |small| small.min(limit))
    }

    pub fn big(&self) -> Cow<'_, BigUint> {
        match &self.0 {
            Repr::Word(word) => Cow::Owned(BigUint::from(*word)),
            Repr::Big(big) => Cow::Borrowed(big),
        }
    }

    /// The length in binary; 0 for zero.
    pub fn bits(&self) -> u64 {
        match &self.0 {
            Repr::Word(word) => u64::from(u64::BITS - word.leading_zeros()),
            Repr::Big(big) => big.bits(),
        }
    }

    pub fn bit(&self, index: u64) -> bool {
        match &self.0 {
            Repr::Word(word) => index < 64 && word >> index & 1 == 1,
            Repr::Big(big) => big.bit(index),
        }
    }

    pub fn checked_sub(&self, other: &Self) -> Option<Self> {
        (self >= other).then(|| self - other)
    }

    pub fn saturating_sub(&self, other: &Self) -> Self {
        self.checked_sub(other).unwrap_or_default()
    }

    pub fn abs_diff(&self, other: &Self) -> Self {
        self.checked_sub(other).unwrap_or_else(|| other - self)
    }

    /// The number with a 1 in each of the binary `places`.
    pub fn from_bits(places: impl IntoIterator<Item = u64>) -> Self {
        let mut number = BigUint::ZERO;
        places.into_iter().for_each(|place| number.set_bit(place, true));
        number.into()
    }

    /// The largest power of two that divides this number, unless it is 0.
    pub fn lowest_bit(&self) -> Option<Self> {
        match &self.0 {
            Repr::Word(word) => (*word != 0).then(|| Self::new(word & word.wrapping_neg())),
            Repr::Big(big) => big.trailing_zeros().map(|zeros| &Self::ONE << zeros),
        }
    }

    /// The square root, rounded down.
    pub fn isqrt(&self) -> Self {
        if let Repr::Word(word) = self.0 {
            return Self::new(word.isqrt());
        }
        // The root of the upper half is close enough for one Newton step to come within 1.
        let shift = self.bits() / 4 - 1;
        let guess = &((self >> (2 * shift)).isqrt() + 1) << shift;
        let root = &(&guess + self / &guess) >> 1;
        if &root * &root > *self { root - 1 } else { root }
    }

    /// The number in decimal for a sentence, with the middle of a long one left out.
    pub fn brief(&self) -> String {
        crate::text::abridge(&self.to_string())
    }

    /// The memory held outside the number itself.
    pub fn heap_bytes(&self) -> usize {
        match &self.0 {
            Repr::Word(_) => 0,
            Repr::Big(big) => 64 + big.bits() as usize / 8,
        }
    }

    /// The numbers from this one to `last`, both included.
    pub fn up_to(self, last: Self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |n| Some(n + 1)).take_while(move |n| *n <= last)
    }
}

impl Default for Nat {
    fn default() -> Self {
        Self::ZERO
    }
}

macro_rules! from_unsigned {
    ($($type:ty)*) => {$(
        impl From<$type> for Nat {
            #[inline]
            fn from(word: $type) -> Self {
                Self::new(word as u64)
            }
        }
    )*};
}
from_unsigned!(u32 u64 usize);

impl From<BigUint> for Nat {
    fn from(big: BigUint) -> Self {
        big.to_u64().map_or_else(|| Self(Repr::Big(Arc::new(big))), Self::new)
    }
}

impl From<&Nat> for BigUint {
    fn from(nat: &Nat) -> Self {
        nat.big().into_owned()
    }
}

impl PartialEq<u64> for Nat {
    #[inline]
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl PartialOrd<u64> for Nat {
    #[inline]
    fn partial_cmp(&self, other: &u64) -> Option<std::cmp::Ordering> {
        Some(self.to_u64().map_or(std::cmp::Ordering::Greater, |word| word.cmp(other)))
    }
}

impl fmt::Display for Nat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Word(word) => word.fmt(f),
            Repr::Big(big) => big.fmt(f),
        }
    }
}

impl fmt::Debug for Nat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One operator for every mix of `Nat` and `&Nat`, and for a `u64` on the right.
macro_rules! operator {
    ($Trait:ident $method:ident, $word:expr) => {
        impl $Trait<&Nat> for &Nat {
            type Output = Nat;
            #[inline]
            fn $method(self, other: &Nat) -> Nat {
                if let (Repr::Word(a), Repr::Word(b)) = (&self.0, &other.0)
                    && let Some(word) = $word(*a, *b)
                {
                    return Nat::new(word);
                }
                (&*self.big()).$method(&*other.big()).into()
            }
        }
        operator!(@forward $Trait $method, Nat, Nat, |a, b| (&a, &b));
        operator!(@forward $Trait $method, Nat, &Nat, |a, b| (&a, b));
        operator!(@forward $Trait $method, &Nat, Nat, |a, b| (a, &b));
        operator!(@forward $Trait $method, Nat, u64, |a, b| (&a, &Nat::new(b)));
        operator!(@forward $Trait $method, &Nat, u64, |a, b| (a, &Nat::new(b)));
    };
    (@forward $Trait:ident $method:ident, $Left:ty, $Right:ty, |$a:ident, $b:ident| ($left:expr, $right:expr)) => {
        impl $Trait<$Right> for $Left {
            type Output = Nat;
            #[inline]
            fn $method(self, $b: $Right) -> Nat {
                let $a = self;
                $Trait::$method($left, $right)
            }
        }
    };
}
operator!(Add add, u64::checked_add);
operator!(Sub sub, u64::checked_sub);
operator!(Mul mul, u64::checked_mul);
operator!(Div div, u64::checked_div);
operator!(Rem rem, u64::checked_rem);
operator!(BitXor bitxor, |a: u64, b: u64| Some(a ^ b));
operator!(BitAnd bitand, |a: u64, b: u64| Some(a & b));
operator!(BitOr bitor, |a: u64, b: u64| Some(a | b));

impl<T> AddAssign<T> for Nat
where
    for<'a> &'a Nat: Add<T, Output = Nat>,
{
    fn add_assign(&mut self, other: T) {
        *self = &*self + other;
    }
}

impl BitXorAssign<&Nat> for Nat {
    fn bitxor_assign(&mut self, other: &Nat) {
        *self = &*self ^ other;
    }
}

impl Shl<u64> for &Nat {
    type Output = Nat;

    fn shl(self, shift: u64) -> Nat {
        match self.0 {
            Repr::Word(word) if self.bits() + shift < 64 => Nat::new(word << shift),
            _ => (&*self.big() << shift).into(),
        }
    }
}

impl Shr<u64> for &Nat {
    type Output = Nat;

    fn shr(self, shift: u64) -> Nat {
        match &self.0 {
            Repr::Word(word) => Nat::new(if shift < 64 { word >> shift } else { 0 }),
            Repr::Big(big) => (&**big >> shift).into(),
        }
    }
}

impl<'a> std::iter::Sum<&'a Nat> for Nat {
    fn sum<I: Iterator<Item = &'a Nat>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| sum + term)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_agrees_with_big_integers_across_the_word_boundary() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let mut draw = || BigUint::from(rng.u128(..) >> rng.u32(56..72)) + 1u8;
            let (x, y) = (draw(), draw());
            let (a, b) = (Nat::from(x.clone()), Nat::from(y.clone()));
            assert_eq!(a.cmp(&b), x.cmp(&y));
            assert_eq!(&a + &b, Nat::from(&x + &y));
            assert_eq!(&a * &b, Nat::from(&x * &y));
            assert_eq!(&a / &b, Nat::from(&x / &y));
            assert_eq!(&a % &b, Nat::from(&x % &y));
            assert_eq!(&a ^ &b, Nat::from(&x ^ &y));
            assert_eq!(&a & &b, Nat::from(&x & &y));
            assert_eq!(&a | &b, Nat::from(&x | &y));
            assert_eq!(a.checked_sub(&b), (x >= y).then(|| Nat::from(&x - &y)));
            for square in [&x * &y, x.pow(6), x.pow(6) - 1u8, y.pow(2) - 1u8] {
                assert_eq!(Nat::from(square.clone()).isqrt(), Nat::from(square.sqrt()));
            }
            let shift = rng.u64(..70);
            assert_eq!(&a << shift, Nat::from(&x << shift));
            assert_eq!(&a >> shift, Nat::from(&x >> shift));
            assert_eq!((a.bits(), a.bit(shift)), (x.bits(), x.bit(shift)));
        }
    }
}
