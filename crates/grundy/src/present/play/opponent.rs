//! A computer player.

use std::fmt;
use std::str::FromStr;

use grundy_core::{Budget, Convention, Error, ErrorKind, Outcome, Result};
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use crate::game::{Move, Part, Position, Step};
use crate::solve::{Options, Solver};

/// How well an [`Opponent`] plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// Moves at random.
    Careless,
    /// Thinks about every other move.
    Casual,
    /// Thinks about five moves in six.
    Strong,
    /// Never throws away a win or a draw that it can find within the budget.
    #[default]
    Perfect,
}

const LEVELS: [(Level, &str, f64); 4] = [
    (Level::Careless, "careless", 0.0),
    (Level::Casual, "casual", 0.5),
    (Level::Strong, "strong", 5.0 / 6.0),
    (Level::Perfect, "perfect", 1.0),
];

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(LEVELS[*self as usize].1)
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let found = LEVELS.iter().find(|(_, name, _)| word.eq_ignore_ascii_case(name));
        found
            .map(|&(level, ..)| level)
            .ok_or_else(|| Error::input("the levels are careless, casual, strong and perfect"))
    }
}

/// The move that an [`Opponent`] chose.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reply {
    /// The move.
    #[serde(flatten)]
    pub choice: Move,
    /// What the move is proved to give its maker: `N` a win, `D` a draw, and `P` a loss that no
    /// other move avoids. It is `None` for a random move, and for a guess beyond the solver's reach.
    pub outcome: Option<Outcome>,
}

/// Chooses moves, keeping what it learns for the next one.
///
/// From a lost position it plays the move that leaves the smallest share of winning replies, and of
/// those the one that leaves the most replies.
///
/// ```
/// use grundy::play::{Level, Opponent};
/// use grundy::{Budget, Convention};
///
/// let mut opponent = Opponent::new(Level::Perfect, Convention::Normal, 1);
/// let reply = opponent.reply(&"nim 3 4 5".parse()?, &Budget::unlimited())?.unwrap();
/// assert_eq!(reply.choice.text, "take 2 from heap 1");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Debug)]
pub struct Opponent {
    level: Level,
    convention: Convention,
    solver: Solver,
    rng: fastrand::Rng,
}

type Candidate = (usize, Step<Part>);

/// Beyond the solver's reach there is still a move to make, so only these end the attempt.
fn unless_spent<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_limit() && error.kind() != ErrorKind::Cancelled => Ok(None),
        result => result.map(Some),
    }
}

impl Opponent {
    /// An opponent whose random choices follow from `seed`.
    pub fn new(level: Level, convention: Convention, seed: u64) -> Self {
        Self { level, convention, solver: Solver::new(), rng: fastrand::Rng::with_seed(seed) }
    }

    /// As [`Solver::guess`].
    #[must_use]
    pub fn guess(self, guess: bool) -> Self {
        Self { solver: self.solver.guess(guess), ..self }
    }

    /// As [`Solver::has_guessed`].
    pub fn has_guessed(&self) -> bool {
        self.solver.has_guessed()
    }

    /// A move at this opponent's level, or `None` if the game is over.
    pub fn reply(&mut self, position: &Position, budget: &Budget) -> Result<Option<Reply>> {
        if self.rng.f64() < LEVELS[self.level as usize].2 {
            return self.best(position, budget);
        }
        let steps = position.steps(256, 4096, budget)?.steps;
        let random = |(term, step)| Reply { choice: position.describe(term, &step), outcome: None };
        Ok(self.rng.choice(steps).map(random))
    }

    /// The best move that it can find, whatever its level, or `None` if the game is over.
    pub fn best(&mut self, position: &Position, budget: &Budget) -> Result<Option<Reply>> {
        let steps = position.steps(1024, 4096, budget)?.steps;
        if steps.is_empty() {
            return Ok(None);
        }
        let options = Options::default().convention(self.convention);
        let answer = unless_spent(self.solver.solve(position, &options, &budget.share(0.6)))?;
        let known = answer.as_ref().map(|answer| answer.outcome);
        if let Some(choice) = answer.and_then(|answer| self.rng.choice(answer.winning)) {
            return Ok(Some(Reply { choice, outcome: known }));
        }
        let ((term, step), outcome) = match known {
            Some(Outcome::P) => (self.trickiest(position, steps, budget)?, known),
            Some(Outcome::D) => {
                let mut steps =
                    position.steps(Options::MAX_MOVES, Options::MAX_MOVES, budget)?.steps;
                self.rng.shuffle(&mut steps);
                self.probe(position, steps, Outcome::D, budget)?
            }
            _ => self.probe(position, steps, Outcome::P, budget)?,
        };
        Ok(Some(Reply { choice: position.describe(term, &step), outcome }))
    }

    fn trickiest(
        &mut self,
        position: &Position,
        mut steps: Vec<Candidate>,
        budget: &Budget,
    ) -> Result<Candidate> {
        self.rng.shuffle(&mut steps);
        // The first moves of each part take the least, so they are tried whatever else is.
        steps.splice(..0, position.steps(2, 16, budget)?.steps);
        let options = Options::default().convention(self.convention).moves(1);
        let (budget, mut best) = (budget.share(0.9).turn(Budget::STEPS_A_SECOND).unlogged(), None);
        for (at, (term, step)) in steps.iter().enumerate().take(256) {
            let next = position.after(*term, step);
            let weighed = self.solver.solve(&next, &options, &budget).and_then(|answer| {
                let replies = next.steps(1024, 4096, &budget)?.steps.len() as f64;
                let winning = answer.winning_count.and_then(|count| count.to_f64());
                // Where there is no reply, the other player has won without the chance to err.
                let share = if replies == 0.0 { 2.0 } else { winning.unwrap_or(1.0) / replies };
                budget.check().map(|()| (share, -replies))
            });
            let Some(score) = unless_spent(weighed)? else { break };
            if best.is_none_or(|(least, _)| score < least) {
                best = Some((score, at));
            }
        }
        Ok(steps.swap_remove(best.map_or(0, |(_, at)| at)))
    }

    /// Seeks a move to a position of the outcome `wanted`, first briefly and then at length. Failing
    /// that, it takes the first move that is not known to lose.
    fn probe(
        &mut self,
        position: &Position,
        steps: Vec<Candidate>,
        wanted: Outcome,
        budget: &Budget,
    ) -> Result<(Candidate, Option<Outcome>)> {
        let (fallback, mut open) = (steps[0].clone(), steps);
        for (share, steps) in [(0.5, Some(Budget::STEPS_A_SECOND / 100)), (0.9, None)] {
            let (round, mut unsettled) = (budget.share(share).unlogged(), Vec::new());
            for (term, step) in open {
                let (next, turn) = (
                    position.after(term, &step),
                    steps.map_or(round.clone(), |steps| round.turn(steps)),
                );
                let outcome =
                    turn.check().and_then(|()| self.solver.outcome(&next, self.convention, &turn));
                match unless_spent(outcome)? {
                    Some(Outcome::N) => {}
                    // A move that keeps the win on a cycle may make no progress, but it keeps it.
                    Some(Outcome::P) => return Ok(((term, step), Some(Outcome::N))),
                    Some(_) if wanted == Outcome::D => return Ok(((term, step), Some(wanted))),
                    _ => unsettled.push((term, step)),
                }
            }
            open = unsettled;
        }
        Ok((open.into_iter().next().unwrap_or(fallback), None))
    }
}
