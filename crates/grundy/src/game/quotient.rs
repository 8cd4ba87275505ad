//! A game of single heaps as misère quotients see it.

use grundy_core::number::Nat;
use grundy_core::{Budget, Error, Result};
use grundy_engine::heaps::period::Bounds;
use grundy_engine::misere::quotient::{Leaves, PartialQuotient};

use super::handle::Game;
use super::part::Part;

impl Game {
    /// The sizes of `parts`, if they are heaps. A part may be several copies of one.
    pub(crate) fn heap_sizes(&self, parts: &[Part]) -> Option<Vec<Nat>> {
        let sizes = parts.iter().map(|part| self.numbers(part).filter(|_| self.facts().heaps_add));
        Some(sizes.collect::<Option<Vec<_>>>()?.concat())
    }

    /// The bounds of the periodicity theorem, if it covers this game.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        self.pattern()?.bounds()
    }

    fn without_quotient(&self, reason: &str) -> Error {
        Error::input(format!("`{self}` has no quotient of heaps: {reason}"))
    }

    /// The quotient of no heaps yet.
    pub(crate) fn quotient(&self, budget: &Budget) -> Result<PartialQuotient> {
        match self.can.single_heaps {
            Some(_) if self.can_win() => {
                Err(self.without_quotient("`win` is for normal play only"))
            }
            Some(_) => PartialQuotient::new(self.bounds(), budget),
            None => Err(self.without_quotient("its positions are not sums of heaps")),
        }
    }

    /// What each move from `heap` leaves, which must be smaller heaps.
    pub(crate) fn heap_options(&self, heap: usize, budget: &Budget) -> Result<Vec<Leaves>> {
        let Some([part]) =
            self.with_numbers(&[heap.into()]).and_then(|parts| <[_; 1]>::try_from(parts).ok())
        else {
            return Err(self.without_quotient("its positions are not sums of heaps"));
        };
        let moves = self.moves(&part, budget)?;
        let smaller = |parts| {
            let sizes =
                self.heap_sizes(parts).filter(|sizes| sizes.iter().all(|size| *size < heap as u64));
            let reason =
                || format!("a move from {heap} leaves something other than a few smaller heaps");
            Ok(sizes
                .ok_or_else(|| self.without_quotient(&reason()))?
                .iter()
                .map(|size| size.at_most(heap) as u32)
                .collect())
        };
        moves.iter().map(smaller).collect()
    }

    /// Adds heaps to `quotient` until it covers `heap`, or with `None` until its period is proved.
    pub(crate) fn extend_quotient(
        &self,
        quotient: &mut PartialQuotient,
        heap: Option<&Nat>,
        budget: &Budget,
    ) -> Result<()> {
        while quotient.period().is_none() && heap.is_none_or(|heap| *heap >= quotient.len() as u64)
        {
            quotient.push(self.heap_options(quotient.len(), budget)?, budget)?;
            budget.report(
                "heaps",
                quotient.len() as u64,
                heap.and_then(|heap| (heap + 1).to_u64()),
            );
        }
        Ok(())
    }
}
