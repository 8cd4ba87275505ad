//! The signed count of the positions of one kind, when so many sizes are even and the others odd.

use grundy_core::number::Nat;
use grundy_core::{Budget, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::multisets::Multisets;
use super::ring::{Fraction, Ring};

/// Which lists of sizes are positions.
#[derive(Clone, Debug)]
pub(super) struct Kind {
    /// The fewest heaps, and the most.
    pub(super) fewest: Nat,
    pub(super) most: Nat,
    pub(super) unordered: bool,
    pub(super) distinct: bool,
}

pub(super) struct SignedCounts<'a> {
    kind: &'a Kind,
    ring: &'a Ring,
    /// For the most heaps, and for one below the fewest.
    multisets: [Multisets<'a>; 2],
    budget: &'a Budget,
}

fn big(number: &Nat) -> BigInt {
    BigUint::from(number).into()
}

impl<'a> SignedCounts<'a> {
    pub(super) fn new(kind: &'a Kind, ring: &'a Ring, budget: &'a Budget) -> Self {
        let multisets = [kind.most.clone(), kind.fewest.saturating_sub(&Nat::ONE)]
            .map(|heaps| Multisets::new(ring, heaps, budget));
        Self { kind, ring, multisets, budget }
    }

    /// The even ones among `sizes` sizes outnumber the odd by `excess`.
    pub(super) fn count(&mut self, sizes: &Nat, excess: &BigInt) -> Result<BigInt> {
        self.budget.check()?;
        let Kind { fewest, most, unordered, distinct } = self.kind;
        // Swapping even and odd changes the sign just where the number of heaps is odd.
        let with_sign = |count: Nat, heaps: &Nat, excess: &BigInt| {
            if excess.is_negative() && heaps.bit(0) { -big(&count) } else { big(&count) }
        };
        let mut multisets = |which: usize, heaps: &Nat, sizes: &Nat, excess: &BigInt| {
            Ok(with_sign(
                self.multisets[which].signed(sizes, &excess.magnitude().clone().into())?,
                heaps,
                excess,
            ))
        };
        match (distinct, unordered) {
            (true, _) => self.sets(sizes, excess),
            (false, true) if fewest == most => multisets(0, most, sizes, excess),
            (false, true) => {
                // One more even size stands for a heap that is left out.
                let (sizes, excess) = (sizes + 1, excess + 1u8);
                let fewer = if fewest.is_zero() {
                    Ok(BigInt::ZERO)
                } else {
                    multisets(1, &(fewest - 1), &sizes, &excess)
                };
                Ok(multisets(0, most, &sizes, &excess)? - fewer?)
            }
            (false, false) => {
                let first = with_sign(
                    self.ring.power(&excess.magnitude().clone().into(), fewest),
                    fewest,
                    excess,
                );
                Ok(first * self.geometric(excess, &(most - fewest + 1)))
            }
        }
    }

    /// 1 + `ratio` + `ratio`² and so on, to so many `terms`.
    fn geometric(&self, ratio: &BigInt, terms: &Nat) -> BigInt {
        let (mut sum, mut power) = (BigInt::ZERO, BigInt::one());
        for bit in (0..terms.bits()).rev() {
            (sum, power) = (&sum * &power + &sum, &power * &power);
            if terms.bit(bit) {
                (sum, power) = (sum + &power, power * ratio);
            }
            (sum, power) = (self.ring.reduce(sum), self.ring.reduce(power));
        }
        sum
    }

    /// No two heaps are alike. With n sizes and an excess d, the ordered count of k + 1 heaps is d times that of k, less
    /// k (n - k + 1) times that of k - 1. This is the recurrence of Krawtchouk's polynomials.
    fn sets(&self, sizes: &Nat, excess: &BigInt) -> Result<BigInt> {
        let Kind { fewest, most, unordered, .. } = self.kind;
        if *unordered && *fewest <= 1 && most >= sizes {
            let all = if *excess == big(sizes) {
                big(&self.ring.power(&Nat::new(2), sizes))
            } else {
                BigInt::ZERO
            };
            return Ok(all - big(fewest));
        }
        let (last, mut meter) = (most.min(sizes).at_most(usize::MAX) as u64, self.budget.meter());
        // An unordered count is a sum over the common denominator last!, whose primes in the modulus need room.
        let mut factorial = Fraction::ONE;
        for heaps in (2..=last).take_while(|_| *unordered) {
            meter.spend(factorial.cost())?;
            self.ring.scale(&mut factorial, &heaps.into(), &Nat::ONE);
        }
        let ring = self.ring.with_room_for(&factorial);
        let (mut before, mut own, mut total, mut left) =
            (BigInt::ZERO, BigInt::one(), BigInt::ZERO, big(sizes) + 1u8);
        for heaps in 0..=last {
            meter.spend(32 + own.bits() as usize / 16)?;
            if *unordered {
                total = ring.reduce(total * heaps);
            }
            if *fewest <= heaps {
                total += &own;
            }
            let next = ring.reduce(&own * excess - before * heaps * &left);
            (before, own, left) = (own, next, left - 1u8);
        }
        let (shared, inverse) = self.ring.reciprocal(&factorial);
        let (quotient, rest) = total.div_rem(&big(&shared));
        debug_assert!(rest.is_zero());
        Ok(quotient * big(&inverse))
    }
}
