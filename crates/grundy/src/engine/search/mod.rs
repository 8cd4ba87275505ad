//! Memoised search over a [`Ruleset`]: the fallback wherever no theorem applies.
//!
//! Both searches keep their own stack, so the depth of play is bounded by the budget alone.

mod outcome;
mod value;

use super::ruleset::Ruleset;
use crate::{Budget, Convention, Outcome, Result};

/// What search has learnt about one ruleset. Every call must pass the same rules.
pub(crate) struct Search<P> {
    values: value::Values<P>,
    normal: outcome::Outcomes<P>,
    misere: outcome::Outcomes<P>,
}

impl<P> Default for Search<P> {
    fn default() -> Self {
        Self { values: Default::default(), normal: Default::default(), misere: Default::default() }
    }
}

impl<P: Clone + Eq + std::hash::Hash> Search<P> {
    pub(crate) fn value<R>(&mut self, rules: &R, position: &P, budget: &Budget) -> Result<u32>
    where
        R: Ruleset<Position = P>,
    {
        self.values.get(rules, position, budget)
    }

    /// Who wins the sum of `parts`.
    pub(crate) fn outcome<R>(
        &mut self,
        rules: &R,
        parts: &[P],
        convention: Convention,
        budget: &Budget,
    ) -> Result<Outcome>
    where
        R: Ruleset<Position = P>,
    {
        let table = match convention {
            Convention::Normal => &mut self.normal,
            Convention::Misere => &mut self.misere,
        };
        table.get(rules, parts, convention, budget)
    }
}

/// The bytes that a hash table of `capacity` entries takes at its peak, while it doubles.
fn table_bytes<Entry>(capacity: usize) -> usize {
    capacity * (size_of::<Entry>() + 1) * 7 / 2
}
