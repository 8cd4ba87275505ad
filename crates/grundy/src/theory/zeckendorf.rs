//! Numbers as greedy sums of Fibonacci numbers.

use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::{Budget, Result};
use num_bigint::BigUint;
use num_traits::Zero;

/// The numbers f(0) = 1, f(1) = 1, f(2) = 2, f(3) = 3, f(4) = 5, ...
#[derive(Default)]
pub(crate) struct Fibonacci {
    numbers: Vec<BigUint>,
    lease: Lease,
}

impl Fibonacci {
    /// Goes on to a few numbers past twice `number`.
    pub(crate) fn reach(&mut self, number: &Nat, budget: &Budget) -> Result<()> {
        let (count, bits) = (number.bits() as usize * 3 / 2 + 8, number.bits() as usize);
        if count > self.numbers.len() {
            self.lease.resize(budget, count * (48 + bits / 15))?;
        }
        while self.numbers.len() < count {
            let next = self.numbers.last_chunk().map_or(1u8.into(), |[a, b]| a + b);
            self.numbers.push(next);
        }
        Ok(())
    }

    pub(crate) fn get(&self, index: usize) -> Nat {
        self.numbers[index].clone().into()
    }

    /// The index of the largest number that is at most `number`, which must not be 0.
    pub(crate) fn floor(&self, number: &Nat) -> usize {
        let number = number.big();
        self.numbers.partition_point(|f| *f <= *number) - 1
    }

    /// The indexes of the greedy terms of `number`, largest first. None is 0.
    pub(crate) fn terms(&self, number: &Nat) -> Vec<usize> {
        let (mut rest, mut terms) = (BigUint::from(number), Vec::new());
        let mut index = self.numbers.partition_point(|f| *f <= rest);
        while !rest.is_zero() {
            index -= 1;
            if self.numbers[index] <= rest {
                rest -= &self.numbers[index];
                terms.push(index);
            }
        }
        terms
    }
}
