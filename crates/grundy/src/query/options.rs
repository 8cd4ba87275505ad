//! Every option of a position, with what it is worth.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Convention, Outcome, Result, Value};
use num_bigint::BigUint;
use serde::{Serialize, Serializer};

use crate::game::{Move, Position, Step, move_bytes};
use crate::solve::Solver;

/// A move, and what it leaves the opponent.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ValuedMove {
    /// The move.
    #[serde(flatten)]
    pub step: Move,
    /// The outcome of the next position: `P` if the move wins.
    pub outcome: Outcome,
    /// Its value, in normal play of an impartial game.
    pub value: Option<Value>,
}

/// The moves from a position. It serializes as the JSON of `grundy moves --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveList {
    /// The game's name; in a sum, the first game's.
    pub game: String,
    /// The position's words.
    pub position: Vec<String>,
    /// The convention that the outcomes are for.
    pub convention: Convention,
    /// How many moves there are. One within any of several copies that are written as one word counts once for each.
    #[serde(serialize_with = "as_text")]
    pub count: BigUint,
    /// The moves, up to the number asked for.
    pub moves: Vec<ValuedMove>,
}

fn as_text<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

impl Solver {
    /// Counts the moves from `position`, and values the first `limit` of them.
    ///
    /// ```
    /// use grundy::{Budget, Convention, Solver};
    ///
    /// let list = Solver::new().moves(&"kayles 4".parse()?, Convention::Normal, 10, &Budget::unlimited())?;
    /// let values: Vec<_> = list.moves.iter().filter_map(|it| it.value.as_ref()?.to_u64()).collect();
    /// assert!(list.count == 4u8.into() && values.contains(&0) && !values.contains(&1));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn moves(
        &mut self,
        position: &Position,
        convention: Convention,
        limit: usize,
        budget: &Budget,
    ) -> Result<MoveList> {
        let (game, words, unlogged) =
            (position.game().name().to_owned(), position.words(), budget.unlogged());
        let (mut count, mut moves, mut lease, bytes) =
            (BigUint::ZERO, Vec::new(), Lease::default(), move_bytes(&words));
        let has_values = convention == Convention::Normal
            && !position.game().facts().partisan
            && !position.game().facts().has_open;
        for (term, index, game, part) in position.parts() {
            let (options, copies) = (game.moves(part, budget)?, game.copies(part));
            count += BigUint::from(copies) * options.len();
            let wanted = (limit - moves.len())
                .min(options.len().saturating_mul(copies.try_into().unwrap_or(usize::MAX)));
            for to in (0..copies).flat_map(|_| options.iter()).take(wanted) {
                lease.resize(budget, (moves.len() + 1) * bytes).and(budget.check())?;
                let step = position.describe(term, &Step { index, to: to.to_vec() });
                let value = has_values.then(|| self.value(&step.to, &unlogged)).transpose()?;
                let outcome = value.as_ref().map_or_else(
                    || self.outcome(&step.to, convention, &unlogged),
                    |value| Ok(value.outcome()),
                )?;
                moves.push(ValuedMove { step, outcome, value });
            }
        }
        Ok(MoveList { game, position: words, convention, count, moves })
    }
}
