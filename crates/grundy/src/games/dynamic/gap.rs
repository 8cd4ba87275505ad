//! The closed forms for the least winning move on two piles, and the moves that they allow.

use std::collections::BTreeSet;

use grundy_core::expr::Formula;
use grundy_core::number::Nat;
use grundy_core::{Budget, Result};

use super::{TAKEN, is_plain_rising};
use crate::game::Method;
use crate::theory::zeckendorf::Fibonacci;

/// In each law d is the gap between the piles, m the smaller pile, and low(d) the largest power of
/// two that divides d.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum GapTheorem {
    /// Play stops at one empty pile: L = low(d) if F(low(d)) < m, and otherwise m.
    LowBitOrPile,
    /// Play goes on: L = low(d).
    LowBit,
    /// Play goes on, and F = 2t: the theorem of Larsson and Rubinstein-Salzedo.
    Fibonacci,
}

impl GapTheorem {
    /// The law that F is proved to obey for piles of up to `bits` bits. For a rising F the
    /// conditions need testing only at the powers of two.
    pub(super) fn find(
        f: &Formula,
        stops_early: bool,
        bits: u64,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        if !is_plain_rising(f) {
            return Ok(None);
        }
        let doubles = f.expr().linear(TAKEN).is_some_and(|line| {
            line.slope == &line.divisor * 2 && (0.into()..line.divisor).contains(&line.offset)
        });
        if doubles && !stops_early {
            return Ok(Some(Self::Fibonacci));
        }
        let (mut meter, at) = (budget.meter(), |t: &Nat| f.at(&[t, &Nat::ZERO]));
        for power in (0..bits).map(|place| &Nat::ONE << place) {
            meter.spend(64 + power.heap_bytes())?;
            let (limit, twice) = (at(&power)?, &power * 2);
            let may_pass = stops_early && limit < &power * 4;
            if limit < power || limit >= twice && !(may_pass && limit + &power <= at(&twice)?) {
                return Ok(None);
            }
        }
        Ok(Some(if stops_early { Self::LowBitOrPile } else { Self::LowBit }))
    }

    pub(super) fn method(self) -> Method {
        if self == Self::Fibonacci {
            Method::Theorem("fibonacci-gap")
        } else {
            Method::Theorem("binary-gap")
        }
    }

    /// The least winning move, if any move wins.
    pub(super) fn least(
        self,
        f: &Formula,
        fibonacci: &Fibonacci,
        a: &Nat,
        b: &Nat,
    ) -> Result<Option<Nat>> {
        let (gap, smaller) = (a.abs_diff(b), a.min(b));
        Ok(match (self, gap.lowest_bit()) {
            (Self::LowBitOrPile, _) if smaller.is_zero() => None,
            (Self::LowBitOrPile, Some(low)) if f.at(&[&low, &gap])? < *smaller => Some(low),
            (Self::LowBitOrPile, _) => Some(smaller.clone()),
            (Self::LowBit, low) | (Self::Fibonacci, low @ None) => low,
            (Self::Fibonacci, Some(_)) => {
                let (last, count) = Self::fibonacci_count(fibonacci, &gap, smaller);
                Some(fibonacci.get(last - count % 2))
            }
        })
    }

    /// The index i of the gap's least term, and how many of f(i−1), f(i), ... fit both in the
    /// smaller pile and below the next term. The first s of them sum to f(i+s) − f(i).
    pub(super) fn fibonacci_count(
        fibonacci: &Fibonacci,
        gap: &Nat,
        smaller: &Nat,
    ) -> (usize, usize) {
        let mut terms = fibonacci.terms(gap);
        let last = terms.pop().unwrap_or(1);
        let fitting = fibonacci.floor(&(smaller + fibonacci.get(last))) - last;
        (last, terms.last().map_or(fitting, |next| fitting.min(next - last - 1)))
    }

    /// Every amount up to `limit` that might win.
    pub(super) fn candidates(
        self,
        fibonacci: &Fibonacci,
        a: &Nat,
        b: &Nat,
        limit: &Nat,
    ) -> BTreeSet<Nat> {
        let (gap, mut amounts) = (a.abs_diff(b), BTreeSet::new());
        let mut add = |amount: Option<Nat>| {
            amounts.extend(amount.filter(|amount| !amount.is_zero() && amount <= limit))
        };
        if self == Self::Fibonacci {
            let (mut terms, mut below) = (fibonacci.terms(&gap), Nat::ZERO);
            for index in 1..=fibonacci.floor(&(a.max(b) + 1)) + 3 {
                add(Some(below.clone()));
                [index, index - 1]
                    .into_iter()
                    .for_each(|at| add(fibonacci.get(at).checked_sub(&below)));
                if terms.pop_if(|term| *term == index).is_some() {
                    below += fibonacci.get(index);
                }
            }
        } else {
            [a, b].into_iter().for_each(|pile| add(Some(pile.clone())));
            for power in (0..=a.max(b).bits() + 1).map(|place| &Nat::ONE << place) {
                let below = &gap & (&power - 1);
                add(Some(power - &below));
                add(Some(below));
            }
        }
        amounts
    }
}
