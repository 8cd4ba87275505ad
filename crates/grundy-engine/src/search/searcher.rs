//! The search engine, as users of the library meet it.

use grundy_core::{Budget, Convention, Nimber, Outcome, Result};

use super::Search;
use crate::ruleset::{Moves, Ruleset};

/// Solves a game of your own by search, on all cores and within the memory of a [`Budget`].
///
/// A position is a slice of parts that are played side by side. What one call learns is kept for
/// the next.
///
/// ```
/// # mod grundy {
/// #     pub use grundy_core::*;
/// #     pub use grundy_engine::{ruleset::*, search::Searcher};
/// # }
/// use grundy::{Budget, Convention, Moves, Nimber, Outcome, Result, Ruleset, Searcher};
///
/// /// A move knocks down one pin of a row, or two neighbours.
/// struct Skittles;
///
/// impl Ruleset for Skittles {
///     type Position = u32;
///
///     fn moves(&self, &row: &u32, moves: &mut Moves<u32>) -> Result<()> {
///         for rest in (1..=2).filter_map(|hit| row.checked_sub(hit)) {
///             (0..=rest / 2).try_for_each(|left| moves.push_sum([left, rest - left]))?;
///         }
///         Ok(())
///     }
/// }
///
/// let (mut game, budget) = (Searcher::new(Skittles), Budget::unlimited());
/// assert_eq!(game.value(&[27], &budget)?, Nimber::from(8));
/// assert_eq!(game.winning_moves(&[5], Convention::Normal, &budget)?, [[2, 2]]);
/// assert_eq!(game.outcome(&[4], Convention::Misere, &budget)?, Outcome::P);
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Searcher<R: Ruleset> {
    rules: R,
    pub(super) search: Search<R::Position>,
}

impl<R: Ruleset> Searcher<R> {
    /// A searcher that knows nothing yet.
    pub fn new(rules: R) -> Self {
        Self { rules, search: Search::default() }
    }

    /// The rules that it searches.
    pub fn rules(&self) -> &R {
        &self.rules
    }

    /// The value of the sum of `parts` in normal play.
    pub fn value(&mut self, parts: &[R::Position], budget: &Budget) -> Result<Nimber> {
        let add = |sum, part| Ok(sum ^ self.search.value(&self.rules, part, budget)?);
        parts.iter().try_fold(0, add).map(|sum: u32| Nimber::from(u64::from(sum)))
    }

    /// Who wins the sum of `parts`. This often costs much less than the value.
    pub fn outcome(
        &mut self,
        parts: &[R::Position],
        convention: Convention,
        budget: &Budget,
    ) -> Result<Outcome> {
        self.search.outcome(&self.rules, parts, convention, budget)
    }

    /// Every lost position that one move leaves, in the order of the moves. Each is `parts` with
    /// one part replaced by what [`Ruleset::moves`] gave, unreduced.
    pub fn winning_moves(
        &mut self,
        parts: &[R::Position],
        convention: Convention,
        budget: &Budget,
    ) -> Result<Vec<Vec<R::Position>>> {
        let mut winning = Vec::new();
        let mut moves = Moves::new(budget);
        for (index, part) in parts.iter().enumerate() {
            moves.truncate(0);
            moves.append(&self.rules, part)?;
            for option in moves.iter() {
                budget.check()?;
                let next = [&parts[..index], option, &parts[index + 1..]].concat();
                if self.outcome(&next, convention, budget)? == Outcome::P {
                    winning.push(next);
                }
            }
        }
        Ok(winning)
    }
}

impl<R: Ruleset> std::fmt::Debug for Searcher<R> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Searcher").finish_non_exhaustive()
    }
}
