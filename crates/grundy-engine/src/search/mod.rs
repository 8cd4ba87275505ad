//! Search over a [`Ruleset`]: the fallback wherever no theorem applies.
//!
//! One search answers every question. It asks whether a position has a given value, which is far
//! cheaper than finding the value; an outcome is the case of value 0, and misère play is turned
//! into normal play. It keeps its own stack, so the depth of play is bounded by the budget alone,
//! and no answer depends on what the table keeps or on the number of threads.

mod choice;
mod fact;
mod misere;
mod rounds;
mod searcher;
mod slots;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod worker;

use std::hash::Hash;

use grundy_core::{Budget, Convention, Outcome, Result};
pub use searcher::Searcher;

use self::fact::Goal;
use self::misere::{Misere, Sum};
use self::table::{Node, Transpositions};
use self::team::Tuning;
use super::ruleset::Ruleset;

/// What search has learnt about one ruleset. Every call must pass the same rules.
pub struct Search<P> {
    normal: Option<Transpositions<P>>,
    misere: Option<Transpositions<Sum<P>>>,
    tuning: Tuning,
}

impl<P> Default for Search<P> {
    fn default() -> Self {
        Self { normal: None, misere: None, tuning: Tuning::default() }
    }
}

impl<P: Clone + Eq + Hash + Send + Sync> Search<P> {
    pub fn value<R>(&mut self, rules: &R, position: &P, budget: &Budget) -> Result<u32>
    where
        R: Ruleset<Position = P>,
    {
        let table = enter(&mut self.normal, &mut self.misere, budget);
        let (known, rest) = choice::simplify(rules, std::slice::from_ref(position), table);
        Ok(known ^ total(rules, table, rest, self.tuning, budget)?)
    }

    /// Whether the sum of `parts` has `value`.
    pub fn has_value<R>(
        &mut self,
        rules: &R,
        parts: &[P],
        value: u32,
        budget: &Budget,
    ) -> Result<bool>
    where
        R: Ruleset<Position = P>,
    {
        has_value(
            rules,
            enter(&mut self.normal, &mut self.misere, budget),
            parts,
            value,
            self.tuning,
            budget,
        )
    }

    /// Who wins the sum of `parts`.
    pub fn outcome<R>(
        &mut self,
        rules: &R,
        parts: &[P],
        convention: Convention,
        budget: &Budget,
    ) -> Result<Outcome>
    where
        R: Ruleset<Position = P>,
    {
        let is_lost = match convention {
            Convention::Normal => self.has_value(rules, parts, 0, budget),
            Convention::Misere => {
                let (rules, table) =
                    (Misere(rules), enter(&mut self.misere, &mut self.normal, budget));
                has_value(&rules, table, &[rules.sum(parts)], 0, self.tuning, budget)
            }
        };
        is_lost.map(Outcome::lost_if)
    }
}

/// Makes `table` ready. The other convention's table gives way if it holds most of the memory.
fn enter<'a, P: Clone + Eq + Hash, Q: Clone + Eq + Hash>(
    table: &'a mut Option<Transpositions<P>>,
    other: &mut Option<Transpositions<Q>>,
    budget: &Budget,
) -> &'a mut Transpositions<P> {
    other.take_if(|other| other.bytes() as u64 > budget.free_memory());
    let table = table.get_or_insert_with(Transpositions::new);
    table.enter(budget);
    table
}

/// The nim sum of the values of `parts`.
fn total<R: Ruleset>(
    rules: &R,
    table: &mut Transpositions<R::Position>,
    parts: Vec<Node<R::Position>>,
    tuning: Tuning,
    budget: &Budget,
) -> Result<u32> {
    parts.into_iter().try_fold(0, |sum, part| {
        let fact = rounds::settle(rules, table, part, Goal::Value, tuning, budget)?;
        Ok(sum ^ fact.value().expect("only a value settles this goal"))
    })
}

fn has_value<R: Ruleset>(
    rules: &R,
    table: &mut Transpositions<R::Position>,
    parts: &[R::Position],
    value: u32,
    tuning: Tuning,
    budget: &Budget,
) -> Result<bool> {
    let (known, mut rest) = choice::simplify(rules, parts, table);
    let Some(hardest) = rest.pop() else { return Ok(known == value) };
    let wanted = value ^ known ^ total(rules, table, rest, tuning, budget)?;
    Ok(rounds::settle(rules, table, hardest, Goal::is(wanted), tuning, budget)?.value()
        == Some(wanted))
}
