//! The table of a game whose positions are one heap or two.

use grundy_core::{Budget, Convention, Error, Outcome, Result, Value};

use super::Solver;
use crate::{Game, Sequence};

impl Solver {
    /// The most rows in the table of a two-heap game.
    pub(crate) const MAX_SIDE: u64 = 5001;

    /// Visits each heap from `from` to `to`, or if [`Game::is_grid`] each pair of them row by row,
    /// with its outcome and in normal play its value. A grid may have 5,001 rows.
    ///
    /// For single heaps whose values are all numbers, a [`Sequence`] is much faster.
    ///
    /// ```
    /// use grundy::{Budget, Convention, Solver};
    ///
    /// let (game, mut outcomes) = ("wythoff".parse()?, String::new());
    /// let note = |outcome: grundy::Outcome, _| outcomes += &outcome.to_string();
    /// Solver::new().tabulate(&game, 0, 2, Convention::Normal, &Budget::unlimited(), note)?;
    /// assert_eq!(outcomes, "PNNNNPNPN");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn tabulate(
        &mut self,
        game: &Game,
        from: u64,
        to: u64,
        convention: Convention,
        budget: &Budget,
        mut visit: impl FnMut(Outcome, Option<Value>),
    ) -> Result<()> {
        let is_grid = game.is_grid();
        if !is_grid {
            Sequence::new(game)?;
        } else if to.saturating_sub(from) >= Self::MAX_SIDE {
            return Err(Error::input(format!("a grid may have at most {} rows", Self::MAX_SIDE)));
        }
        let mut solve = |heaps: [u64; 2]| -> Result<_> {
            budget.check()?;
            let position =
                game.position(heaps[..=usize::from(is_grid)].iter().map(u64::to_string))?;
            Ok(match convention {
                Convention::Misere => (self.outcome(&position, convention, budget)?, None),
                Convention::Normal => {
                    let value = self.value(&position, budget)?;
                    (value.outcome(), Some(value))
                }
            })
        };
        // The far end comes first, so that any table is built once.
        solve([to, to])?;
        for first in from..=to {
            for second in from..=if is_grid { to } else { from } {
                let (outcome, value) = solve([first, second])?;
                visit(outcome, value);
            }
            if is_grid || first % 4096 == 0 {
                budget.report("heaps", first - from, (to - from).checked_add(1));
            }
        }
        Ok(())
    }
}
