//! Sets of amounts that a move may take.

use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::{Budget, Error, Result};

use super::Run;
use crate::heaps::period::Bounds;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Amounts {
    /// Inclusive ranges of positive numbers that ascend and neither overlap nor touch.
    List(Vec<(Nat, Nat)>),
    Squares,
    Primes,
    /// 1, b, b², ... for a base of at least 2.
    Powers(Nat),
    Fibonacci,
}

impl Amounts {
    pub fn list(mut ranges: Vec<(Nat, Nat)>) -> Self {
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let joins = next.0 <= &kept.1 + 1;
            if joins && next.1 > kept.1 {
                kept.1 = next.1.clone();
            }
            joins
        });
        Self::List(ranges)
    }

    /// The largest member, if there is one that a table could reach.
    pub fn largest(&self) -> Option<usize> {
        match self {
            Self::List(ranges) => {
                ranges.last()?.1.to_usize().filter(|&last| (last as u64) < 1 << 40)
            }
            _ => None,
        }
    }

    /// From max S on, a value depends only on the max S before it.
    pub fn bounds(&self) -> Option<Bounds> {
        self.largest().map(|take| Bounds { take, parts: 1, first: 0 })
    }

    pub fn contains(&self, take: &Nat) -> Result<bool> {
        Ok(match self {
            Self::List(ranges) => ranges.iter().any(|(first, last)| first <= take && take <= last),
            Self::Squares => *take > 0 && take.isqrt() * take.isqrt() == *take,
            Self::Primes => primal_check::miller_rabin(take.to_u64().ok_or_else(|| {
                Error::out_of_reach("an amount can be proved prime only below 2^64")
            })?),
            Self::Powers(_) | Self::Fibonacci => {
                self.iter().find(|member| member >= take).as_ref() == Some(take)
            }
        })
    }

    /// The members in ascending order.
    pub fn iter(&self) -> Box<dyn Iterator<Item = Nat> + '_> {
        use std::iter::successors;
        match self {
            Self::List(ranges) => {
                Box::new(ranges.iter().flat_map(|(a, b)| a.clone().up_to(b.clone())))
            }
            Self::Squares => Box::new((1u64..).map(|root| Nat::new(root) * root)),
            Self::Primes => Box::new(primal_sieve::Primes::all().map(Nat::from)),
            Self::Powers(base) => {
                Box::new(successors(Some(Nat::ONE), move |power| Some(power * base)))
            }
            Self::Fibonacci => {
                let pairs =
                    successors(Some((Nat::ONE, Nat::new(2))), |(a, b)| Some((b.clone(), a + b)));
                Box::new(pairs.map(|pair| pair.0))
            }
        }
    }

    /// The members below `bound`, as ranges.
    pub(super) fn runs_below(&self, bound: usize, budget: &Budget) -> Result<Vec<Run>> {
        if let Self::List(ranges) = self {
            let runs =
                ranges.iter().map(|(first, last)| (first.at_most(bound), last.at_most(bound - 1)));
            return Ok(runs.filter(|run| run.0 < bound).collect());
        }
        let (mut runs, mut lease) = (Vec::new(), Lease::default());
        for take in self.iter().map(|take| take.at_most(bound)).take_while(|&take| take < bound) {
            runs.push((take, take));
            if runs.len().is_multiple_of(1 << 12) {
                lease.resize(budget, runs.capacity() * size_of::<Run>())?;
                budget.check()?;
            }
        }
        Ok(runs)
    }
}
