//! Signed counts of unordered positions.
//!
//! With p even sizes and q odd ones, p = q + d, the signed count of K heaps is the coefficient of
//! x^K in 1 / ((1 - x)^p (1 + x)^q) = (1 + x)^d / (1 - x²)^p. That is the sum over i + 2j = K of
//! C(d, i) C(p - 1 + j, j), which takes about min(K, p) steps, however large the other is.

use grundy_core::budget::Meter;
use grundy_core::number::Nat;
use grundy_core::{Budget, Result};

use super::ring::{Fraction, Ring};

pub(super) struct Multisets<'a> {
    ring: &'a Ring,
    heaps: Nat,
    meter: Meter<'a>,
    /// The last p, and C(p - 1 + j, j) for j = K / 2. The next p is mostly a little larger.
    last: (Nat, Fraction),
}

impl<'a> Multisets<'a> {
    /// The most heaps or, if they are fewer, sizes.
    pub(super) const MAX_STEPS: u64 = 100_000_000;

    pub(super) fn new(ring: &'a Ring, heaps: Nat, budget: &'a Budget) -> Self {
        Self { ring, heaps, meter: budget.meter(), last: (Nat::ONE, Fraction::ONE) }
    }

    /// The signed count when the even ones among `sizes` sizes outnumber the odd by `excess`.
    pub(super) fn signed(&mut self, sizes: &Nat, excess: &Nat) -> Result<Nat> {
        let (even, mut j) = (&(sizes + excess) >> 1, &self.heaps >> 1);
        let mut i = &self.heaps & 1;
        if even.is_zero() || i > *excess {
            return Ok(u64::from(self.heaps.is_zero()).into());
        }
        let mut first = self.binomial(&even, &j)?;
        if i == 1 {
            self.ring.scale(&mut first, excess, &Nat::ONE);
        }
        let cost = 4 * first.cost();
        self.ring.series(first, || {
            self.meter.spend(cost + i.at_most(1 << 14))?;
            if j.is_zero() || &i + 2 > *excess {
                return Ok(None);
            }
            let up = (excess - &i) * (excess - &i - 1) * &j;
            let down = (&i + 1) * (&i + 2) * (&even + &j - 1);
            (i, j) = (&i + 2, &j - 1);
            Ok(Some([up, down]))
        })
    }

    /// C(p - 1 + j, j), afresh or from the last one, whichever takes fewer steps.
    fn binomial(&mut self, p: &Nat, j: &Nat) -> Result<Fraction> {
        let (known, binomial) = &mut self.last;
        let (steps, offset) = match p.checked_sub(known) {
            Some(gap) if gap <= *j => (known.clone().up_to(p - 1), j.clone()),
            _ => {
                *binomial = Fraction::ONE;
                let other = p - 1;
                (Nat::ONE.up_to(j.min(&other).clone()), j.max(&other).clone())
            }
        };
        for step in steps {
            self.meter.spend(binomial.cost())?;
            self.ring.scale(binomial, &(&offset + &step), &step);
        }
        *known = p.clone();
        Ok(binomial.clone())
    }
}
