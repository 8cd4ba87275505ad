//! Linear forms in the numbers on tracks.

use std::ops::{Add, Neg, Sub};

use num_bigint::BigInt;
use num_traits::Zero;

/// A variable that holds a natural number. The digits of a column are read in the order of their
/// tracks, so automata stay smaller if related tracks are close.
pub type Track = u64;

/// A sum of multiples of tracks, and a constant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    /// In the order of the tracks. No coefficient is 0.
    pub(crate) terms: Vec<(Track, i64)>,
    pub(crate) constant: BigInt,
}

impl Linear {
    /// The greatest coefficient that [`Linear::times`] gives. An automaton has a state or more for
    /// each unit of a coefficient. Sums of such forms are far from overflowing.
    pub const MAX_COEFFICIENT: i64 = 1 << 20;

    pub fn track(track: Track) -> Self {
        Self { terms: vec![(track, 1)], constant: BigInt::zero() }
    }

    pub fn number(constant: impl Into<BigInt>) -> Self {
        Self { terms: Vec::new(), constant: constant.into() }
    }

    pub fn terms(&self) -> &[(Track, i64)] {
        &self.terms
    }

    pub fn constant(&self) -> &BigInt {
        &self.constant
    }

    pub fn as_number(&self) -> Option<&BigInt> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn as_track(&self) -> Option<Track> {
        match self.terms[..] {
            [(track, 1)] if self.constant.is_zero() => Some(track),
            _ => None,
        }
    }

    pub(crate) fn coefficient(&self, track: Track) -> i64 {
        self.terms.iter().find(|term| term.0 == track).map_or(0, |term| term.1)
    }

    pub fn times(&self, factor: &BigInt) -> Option<Self> {
        if factor.is_zero() {
            return Some(Self::default());
        }
        let term = |&(track, coefficient): &(Track, i64)| {
            let product = i64::try_from(factor * coefficient).ok()?;
            (product.unsigned_abs() <= Self::MAX_COEFFICIENT as u64).then_some((track, product))
        };
        let terms = self.terms.iter().map(term).collect::<Option<_>>()?;
        Some(Self { terms, constant: &self.constant * factor })
    }

    /// This form with `value` in place of `track`.
    pub(crate) fn substitute(&self, track: Track, value: &Self) -> Option<Self> {
        Some(self + &(value - &Self::track(track)).times(&self.coefficient(track).into())?)
    }
}

impl Add for &Linear {
    type Output = Linear;

    fn add(self, other: Self) -> Linear {
        let mut all = [&self.terms[..], &other.terms[..]].concat();
        all.sort_unstable();
        let sum = |run: &[(Track, i64)]| (run[0].0, run.iter().map(|term| term.1).sum());
        let terms = all.chunk_by(|a, b| a.0 == b.0).map(sum).filter(|term| term.1 != 0).collect();
        Linear { terms, constant: &self.constant + &other.constant }
    }
}

impl Add<i64> for &Linear {
    type Output = Linear;

    fn add(self, number: i64) -> Linear {
        Linear { terms: self.terms.clone(), constant: &self.constant + number }
    }
}

impl Neg for &Linear {
    type Output = Linear;

    fn neg(self) -> Linear {
        let terms = self.terms.iter().map(|&(track, coefficient)| (track, -coefficient)).collect();
        Linear { terms, constant: -&self.constant }
    }
}

impl Sub for &Linear {
    type Output = Linear;

    fn sub(self, other: Self) -> Linear {
        self + &-other
    }
}
