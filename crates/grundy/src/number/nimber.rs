//! Nimbers: the values of finite impartial games.

use std::fmt;
use std::ops::Add;
use std::str::FromStr;

use num_bigint::BigUint;

use super::{Nat, parse};
use crate::Error;
use crate::text::Text;

/// A nimber of any size. `+` is the nim sum.
///
/// ```
/// use grundy::Nimber;
/// assert_eq!(Nimber::from(3) + Nimber::from(5), Nimber::from(6));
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

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Nimber {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse::natural(Text::new(text)).map(Self)
    }
}
