//! Nimbers: the values of finite impartial games.

use std::fmt;
use std::ops::{Add, Mul};

use num_bigint::BigUint;

use super::Nat;
use super::field::Field;
use crate::{Budget, Result};

/// A nimber of any size. `+` is the nim sum and `*` is the nim product, which make a field.
///
/// Products of thousands of digits take a while; [`calc`](crate::calc) does them within a budget.
///
/// ```
/// # use grundy_core as grundy;
/// use grundy::Nimber;
/// assert_eq!(Nimber::from(3) + Nimber::from(5), Nimber::from(6));
/// assert_eq!(Nimber::from(8) * Nimber::from(8), Nimber::from(13));
/// assert_eq!(Nimber::from(13).sqrt(), Nimber::from(8));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nimber(pub(crate) Nat);

impl Nimber {
    /// The value of a lost position.
    pub const ZERO: Self = Self(Nat::ZERO);

    /// The size of the equal Nim heap, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.0.to_u64()
    }

    /// The size of the equal Nim heap.
    pub fn to_biguint(&self) -> BigUint {
        (&self.0).into()
    }

    /// The value of a Nim heap of `size` counters.
    pub fn from_biguint(size: BigUint) -> Self {
        Self(size.into())
    }

    /// The nimber whose product with this one is 1, unless this is 0.
    pub fn inverse(&self) -> Option<Self> {
        (!self.0.is_zero()).then(|| Self::compute(|field| field.inverse(&self.0)))
    }

    /// The nim product of `exponent` copies of this nimber.
    #[must_use]
    pub fn pow(&self, exponent: impl Into<BigUint>) -> Self {
        Self::compute(|field| field.power(&self.0, &exponent.into().into()))
    }

    /// The one nimber whose nim square is this one.
    #[must_use]
    pub fn sqrt(&self) -> Self {
        Self::compute(|field| field.sqrt(&self.0))
    }

    fn compute(work: impl FnOnce(&mut Field<'_>) -> Result<Nat>) -> Self {
        Self(work(&mut Field::new(&Budget::unlimited())).expect("only a budget stops arithmetic"))
    }
}

impl From<u64> for Nimber {
    fn from(size: u64) -> Self {
        Self(size.into())
    }
}

impl Add for &Nimber {
    type Output = Nimber;

    #[expect(clippy::suspicious_arithmetic_impl, reason = "the nim sum is xor")]
    fn add(self, other: Self) -> Nimber {
        Nimber(&self.0 ^ &other.0)
    }
}

impl Add for Nimber {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        &self + &other
    }
}

impl Mul for &Nimber {
    type Output = Nimber;

    fn mul(self, other: Self) -> Nimber {
        Nimber::compute(|field| field.product(&self.0, &other.0))
    }
}

impl Mul for Nimber {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        &self * &other
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
