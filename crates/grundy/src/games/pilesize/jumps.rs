//! Values and moves when the limit f(n) = min(n, F(n)) grows by 0 or 1 at each size.
//!
//! The sizes n − f(n) to n then carry the values 0 to f(n) once each. So g(n) = f(n) where f rises,
//! and elsewhere g(n) = g(n − f(n) − 1).

use grundy_core::expr::{Formula, Linear};
use grundy_core::number::Nat;
use grundy_core::{Budget, Result};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Signed;

use crate::theory::reach::{afford, first_passing, size};

pub(super) struct Jumps<'a> {
    pub(super) f: &'a Formula,
    /// F, if it is a line of slope below 1.
    pub(super) line: Option<&'a Linear>,
    pub(super) budget: &'a Budget,
}

/// Rounds `above / below` up to a natural number.
pub(super) fn ceiling(above: BigInt, below: &BigInt) -> Nat {
    BigUint::try_from(above.div_ceil(below)).unwrap_or_default().into()
}

fn signed(number: &Nat) -> BigInt {
    BigUint::from(number).into()
}

pub(super) fn limit(f: &Formula, heap: &Nat) -> Result<Nat> {
    Ok(if heap.is_zero() { Nat::ZERO } else { f.at(&[heap])?.min(heap.clone()) })
}

impl Jumps<'_> {
    /// After this many steps at one limit, the rest of them are skipped by a division.
    const PLATEAU: u32 = 4;

    fn limit(&self, heap: &Nat) -> Result<Nat> {
        if heap.heap_bytes() > 0 {
            self.budget.check()?;
        }
        limit(self.f, heap)
    }

    /// The least size whose limit is `wanted`, or a size past `top` if none up to it has.
    fn first_with(&self, wanted: &Nat, top: &Nat) -> Result<Nat> {
        match self.line.filter(|line| line.slope.is_positive() && !wanted.is_zero()) {
            Some(line) => Ok(ceiling(signed(wanted) * &line.divisor - &line.offset, &line.slope)
                .max(wanted.clone())),
            None => first_passing(wanted.clone(), top, |heap| Ok(self.limit(heap)? >= *wanted)),
        }
    }

    /// Refuses a recursion from `heap` that has gone on for a while and shows no sign of ending.
    fn pace(&self, steps: u64, heap: &Nat) -> Result<()> {
        if steps % 1024 != 1023 {
            return Ok(());
        }
        self.budget.check()?;
        let limit = self.limit(heap)?;
        let left = size(&(heap / (&limit + 1))).min(size(&limit));
        afford(left * (40 + heap.heap_bytes() * 8) as f64, || {
            format!("the recursion for `{}` lowers a heap only by its limit at each step", self.f)
        })
    }

    /// The value of `heap`. `visit` sees each size on the way, with its limit.
    pub(super) fn value(&self, heap: &Nat, mut visit: impl FnMut(&Nat, &Nat)) -> Result<Nat> {
        let (mut heap, mut previous, mut repeats) = (heap.clone(), Nat::ZERO, 0);
        for steps in 0.. {
            self.pace(steps, &heap)?;
            let limit = self.limit(&heap)?;
            repeats = if limit == previous { repeats + 1 } else { 0 };
            if repeats == Self::PLATEAU {
                let first = self.first_with(&limit, &heap)?;
                heap = (heap - &first) % (&limit + 1) + first;
            }
            visit(&heap, &limit);
            let ends = limit.is_zero() || self.limit(&(&heap - 1))? < limit;
            previous = limit;
            if ends {
                break;
            }
            heap = heap - &previous - 1;
        }
        Ok(previous)
    }

    /// The one option of `heap` that has the value `target`, if there is one.
    pub(super) fn option(&self, heap: &Nat, target: &Nat) -> Result<Option<Nat>> {
        let reach = self.limit(heap)?;
        if *target > reach {
            return Ok(None);
        }
        let (lowest, mut size, mut repeats) = (heap - reach, self.first_with(target, heap)?, 0);
        let mut steps = 0;
        // Each step goes to the next size of the same value: the first that cannot move to this one.
        while size < lowest {
            steps += 1;
            self.pace(steps, heap)?;
            let limit = self.limit(&size)?;
            let soonest = &size + &limit + 1;
            let next =
                match self.line {
                    Some(line) => {
                        let above = signed(&size) * &line.divisor + &line.offset + 1;
                        ceiling(above, &(&line.divisor - &line.slope)).max(&size + 1)
                    }
                    None => first_passing(soonest.clone(), heap, |next| {
                        Ok(next - self.limit(next)? > size)
                    })?,
                };
            repeats = if next == soonest { repeats + 1 } else { 0 };
            size = next;
            if repeats == Self::PLATEAU {
                let end = (self.first_with(&(&limit + 1), heap)? - 1).min(lowest.clone());
                size += end.saturating_sub(&size) / (&limit + 1) * (&limit + 1);
            }
        }
        Ok((size < *heap).then_some(size))
    }
}
