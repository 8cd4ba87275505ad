//! Misère quotients, after Plambeck and Siegel.
//!
//! A *candidate* maps each heap into a finite commutative monoid and claims that a sum is lost
//! exactly when the product of its heaps lies in a subset P. Heaps are added one at a time. A new
//! heap either takes an element that is already there, or the monoid is expanded until the check
//! finds no failure. The expansions are guesses; only the check is trusted.

mod check;
mod expand;
mod monoid;
mod words;

pub use check::Check;
use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::{Budget, Result};
pub use monoid::{Action, Element, Monoid};
use smallvec::SmallVec;

use crate::heaps::law::{Law, Periodic};
use crate::heaps::period::{self, Bounds, Period};
use crate::heaps::store::Store;

/// The heaps that one move leaves.
pub type Leaves = SmallVec<[u32; 4]>;

/// A sum of heaps, largest first. Comparing two such lists compares the positions: by the count of
/// the largest heap, then of the next. Adding a heap keeps this order, and every move goes down.
type Sum = Vec<usize>;

/// The quotient of the heaps added so far. It is correct between calls, even after an error.
pub struct PartialQuotient {
    monoid: Monoid,
    check: Check,
    options: Vec<Vec<Leaves>>,
    /// Each heap at which the order changed, with the new order.
    growth: Vec<(usize, usize)>,
    bounds: Option<Bounds>,
    law: Option<Periodic<Store>>,
    option_bytes: usize,
    lease: Lease,
}

impl PartialQuotient {
    /// `bounds` are those of the periodicity theorem, if it applies to the game.
    pub fn new(bounds: Option<Bounds>, budget: &Budget) -> Result<Self> {
        let monoid = Monoid::new(&Action { maps: Vec::new(), lost: vec![false] }, &[], budget)?;
        Ok(Self {
            check: Check::new(&monoid, &[], budget)?,
            monoid,
            options: Vec::new(),
            growth: Vec::new(),
            bounds,
            law: None,
            option_bytes: 0,
            lease: Lease::default(),
        })
    }

    pub fn monoid(&self) -> &Monoid {
        &self.monoid
    }

    pub fn growth(&self) -> &[(usize, usize)] {
        &self.growth
    }

    /// The period of the heaps' elements, once it is proved. The quotient is then the whole game's.
    pub fn period(&self) -> Option<Period> {
        self.law()?.period()
    }

    /// The law that gives every heap's element, once its period is proved.
    pub fn law(&self) -> Option<&dyn Law> {
        self.law.as_ref().map(|law| law as _)
    }

    /// The element of `heap`, if it has been added or a proved period gives it.
    pub fn element(&self, heap: &Nat) -> Option<Element> {
        match &self.law {
            Some(law) => Some(law.value(heap).at_most(Element::MAX.into()) as Element),
            None => self.monoid.heaps.get(heap.to_usize()?).copied(),
        }
    }

    /// The number of heaps added, which is also the next heap.
    pub fn len(&self) -> usize {
        self.options.len()
    }

    /// Adds the next heap, whose moves must leave only earlier heaps.
    pub fn push(&mut self, options: Vec<Leaves>, budget: &Budget) -> Result<()> {
        budget.spend(256 + 32 * options.len() + self.monoid.order() * self.monoid.order() / 64)?;
        let bytes = self.option_bytes
            + 64
            + options.iter().map(|leaves| 24 + 4 * leaves.len()).sum::<usize>();
        self.lease.resize(budget, bytes)?;
        match self.check.adopt(&self.monoid, &options, budget)? {
            Some(element) => {
                self.monoid.heaps.push(element);
                self.options.push(options);
            }
            None => {
                self.options.push(options);
                (self.monoid, self.check) =
                    self.grow(budget).inspect_err(|_| drop(self.options.pop()))?;
                self.growth.push((self.len() - 1, self.monoid.order()));
            }
        }
        self.option_bytes = bytes;
        // A proof reads every heap, so in a long run the attempts are spaced out.
        if self.len().is_multiple_of((self.len() / 256).next_power_of_two()) {
            self.prove()
        } else {
            Ok(())
        }
    }

    /// Tries to prove a period from the heaps added so far.
    pub fn prove(&mut self) -> Result<()> {
        if let Some(bounds) = self.bounds {
            let elements = store(&self.monoid.heaps)?;
            self.law =
                period::prove(&elements, bounds).map(|period| Periodic::proved(period, elements));
        }
        Ok(())
    }

    /// Frees the newest heap, and then mends the least failure until there is none.
    fn grow(&self, budget: &Budget) -> Result<(Monoid, Check)> {
        let mut candidate = expand::for_new_heap(&self.monoid, &self.options, budget)?;
        loop {
            budget.report("heaps", self.len() as u64 - 1, None);
            let check = Check::new(&candidate, &self.options, budget)?;
            match check.least_failure(&candidate, budget)? {
                None => return Ok((candidate, check)),
                Some(failure) => {
                    candidate = expand::to_mend(&candidate, &self.options, &failure, budget)?
                }
            }
        }
    }
}

/// The theorem of Guy and Smith holds for elements as it does for values. Past its range, heap
/// n + p has the same element and the same options' elements as heap n, so the check would pass.
pub fn prove_period(heaps: &[Element], bounds: Bounds) -> Result<Option<Period>> {
    Ok(period::prove(&store(heaps)?, bounds))
}

fn store(heaps: &[Element]) -> Result<Store> {
    let (mut elements, budget) = (Store::default(), Budget::unlimited());
    heaps.iter().try_for_each(|&element| elements.push(element.into(), &budget))?;
    Ok(elements)
}
