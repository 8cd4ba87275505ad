//! The legal moves from a position.

use grundy_core::budget::Lease;
use grundy_core::{Budget, ErrorKind, Result};
use grundy_engine::ruleset::Moves;

use crate::game::{Game, Move, Part, Position, Step, move_bytes};

/// Legal moves, as [`Position::moves`] lists them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LegalMoves {
    /// The moves, part by part. There are none once the game is over.
    pub moves: Vec<Move>,
    /// Whether these are all the moves.
    pub complete: bool,
}

/// Moves that are not yet in words, each with the number of its term.
pub(super) struct Steps {
    pub(super) steps: Vec<(usize, Step<Part>)>,
    pub(super) complete: bool,
}

/// The first `limit` options of one part, and whether they are all.
pub(super) fn options(
    game: &Game,
    part: &Part,
    limit: usize,
    budget: &Budget,
) -> Result<(Moves<Part>, bool)> {
    let mut moves = Moves::with_limit(budget, limit);
    match game.can.ruleset.moves(part, &mut moves) {
        Ok(()) => Ok((moves, true)),
        Err(error) if error.kind() == ErrorKind::OutOfReach && moves.len() == limit => {
            Ok((moves, false))
        }
        Err(error) => Err(error),
    }
}

impl Position {
    /// Up to `limit` legal moves, but at least one if there is any. A player who has none loses,
    /// or in misère play wins.
    ///
    /// ```
    /// let position: grundy::Position = "subtract:1,3 10^30".parse()?;
    /// let legal = position.moves(10, &grundy::Budget::unlimited())?;
    /// assert!(legal.complete && legal.moves.iter().map(|step| &step.short).eq(["1:1", "1:3"]));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn moves(&self, limit: usize, budget: &Budget) -> Result<LegalMoves> {
        let limit = limit.clamp(1, crate::Options::MAX_MOVES);
        let Steps { steps, complete } = self.steps(limit, limit, budget)?;
        let _lease = Lease::new(budget, steps.len().saturating_mul(move_bytes(&self.words())))?;
        let mut meter = budget.meter();
        let moves =
            steps.iter().map(|(term, step)| meter.spend(256).map(|()| self.describe(*term, step)));
        Ok(LegalMoves { moves: moves.collect::<Result<_>>()?, complete })
    }

    /// Up to `each` moves from each part, and `total` in all.
    pub(super) fn steps(&self, each: usize, total: usize, budget: &Budget) -> Result<Steps> {
        let (mut steps, mut complete) = (Vec::new(), true);
        for (term, index, game, part) in self.parts() {
            let (moves, is_all) = options(game, part, each.min(total - steps.len()), budget)?;
            steps.extend(moves.iter().map(|to| (term, Step { index, to: to.to_vec() })));
            complete &= is_all;
            if !complete && steps.len() == total {
                break;
            }
        }
        Ok(Steps { steps, complete })
    }
}
