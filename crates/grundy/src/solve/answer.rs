//! What to ask about a position, and what comes back.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Convention, Outcome, Result, Value};
use num_bigint::BigUint;
use serde::{Serialize, Serializer};

use crate::game::{Explanation, Move, Part, Position, Query, Step, move_bytes};
use crate::solve::solution::Solution;

/// What [`solve`](crate::solve) should find. The default is normal play and ten winning moves.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) convention: Convention,
    pub(crate) moves: usize,
    pub(crate) value: bool,
    pub(crate) count: bool,
    pub(crate) explain: bool,
    pub(crate) players: Option<usize>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            convention: Convention::Normal,
            moves: 10,
            value: false,
            count: false,
            explain: false,
            players: None,
        }
    }
}

impl Options {
    /// The most winning moves that an answer lists. Asking for more is an error if there are more.
    pub const MAX_MOVES: usize = Query::MAX_MOVES;

    /// Normal or misère play.
    #[must_use]
    pub fn convention(self, convention: Convention) -> Self {
        Self { convention, ..self }
    }

    /// Lists up to `moves` winning moves. With 0, no move is looked for.
    #[must_use]
    pub fn moves(self, moves: usize) -> Self {
        Self { moves, ..self }
    }

    /// Lists every winning move, even if that takes a long search.
    #[must_use]
    pub fn all_moves(self) -> Self {
        self.moves(usize::MAX)
    }

    /// Insists on the value, even if it takes a long search. Misère play has no values.
    #[must_use]
    pub fn value(self, value: bool) -> Self {
        Self { value, ..self }
    }

    /// Insists on the number of winning moves, even if that takes finding them all.
    #[must_use]
    pub fn count(self, count: bool) -> Self {
        Self { count, ..self }
    }

    /// Adds an [`Explanation`] to the answer.
    #[must_use]
    pub fn explain(self, explain: bool) -> Self {
        Self { explain, ..self }
    }

    /// Asks which of `players` players wins, in [`Answer::winner`]. Only Nim allows more than two.
    #[must_use]
    pub fn players(self, players: usize) -> Self {
        Self { players: Some(players), ..self }
    }
}

/// Who wins a position, how, and why. What is unknown is `None`.
///
/// It serializes as the JSON of `grundy solve --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The game's name; in a sum, the first game's.
    pub game: String,
    /// The position's words, as [`Position::words`] gives them.
    pub position: Vec<String>,
    /// The convention that the answer is for.
    pub convention: Convention,
    /// Who wins.
    pub outcome: Outcome,
    /// The winner's seat, counted from the mover's 0, if [`Options::players`] was set. The outcome
    /// is then `N` if the mover is the winner.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<usize>,
    /// The value, in normal play, if it was cheap or was insisted on.
    pub value: Option<Value>,
    /// Winning moves, up to the number asked for.
    pub winning: Vec<Move>,
    /// How many winning moves there are in all.
    #[serde(serialize_with = "as_text")]
    pub winning_count: Option<BigUint>,
    /// How the answer was found. Several methods are joined by `" + "`.
    pub method: String,
    /// False only if [`Solver::guess`](crate::Solver::guess) let a law that is only observed answer.
    pub proved: bool,
    /// Why, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

impl Answer {
    pub(super) fn new(
        solution: Solution,
        position: &Position,
        options: &Options,
        explanation: Option<crate::Explanation>,
        budget: &Budget,
    ) -> Result<Self> {
        let words = position.words();
        let _lease =
            Lease::new(budget, solution.winning.moves.len().saturating_mul(move_bytes(&words)))?;
        let put_into_words = |(term, step): &(usize, Step<Part>)| {
            // A spent budget still gives a short list that is already found.
            let may_go_on =
                if solution.winning.moves.len() > 256 { budget.check() } else { Ok(()) };
            may_go_on.map(|()| position.describe(*term, step))
        };
        Ok(Self {
            game: position.game().name().to_owned(),
            position: words,
            convention: options.convention,
            outcome: solution.outcome,
            winner: options
                .players
                .filter(|_| solution.outcome != Outcome::D)
                .map(|_| usize::from(solution.outcome == Outcome::P)),
            value: solution.value,
            winning: solution.winning.moves.iter().map(put_into_words).collect::<Result<_>>()?,
            winning_count: solution.winning.count.as_ref().map(Into::into),
            method: solution.methods.to_string(),
            proved: solution.methods.are_proved(),
            explanation,
        })
    }
}

fn as_text<S: Serializer>(number: &Option<BigUint>, serializer: S) -> Result<S::Ok, S::Error> {
    number.as_ref().map(BigUint::to_string).serialize(serializer)
}
