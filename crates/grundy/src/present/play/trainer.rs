//! Timed drills that grow harder.

use std::time::Duration;

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Budget, Convention, Error, ErrorKind, Outcome, Result};
use serde::{Deserialize, Serialize};

use crate::game::{Explanation, Game, Part, Position, Sample};
use crate::solve::{Options, Solver};

/// Sets drills on one game. The same seed gives the same drills, within one release.
///
/// ```
/// use grundy::play::{Question, Trainer};
/// use grundy::{Budget, Convention};
///
/// let budget = Budget::unlimited();
/// let drill = Trainer::new(&"nim".parse()?, Convention::Normal, 7).drill(0, &budget)?;
/// assert_eq!(drill.question, Question::Turn);
/// let mark = |answer| drill.mark(answer, Default::default(), &budget);
/// assert_ne!(mark("first")?.correct, mark("second")?.correct);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trainer {
    game: Game,
    convention: Convention,
    seed: u64,
}

/// What a [`Drill`] asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Question {
    /// Would you go first or second?
    Turn,
    /// Find a winning move.
    Move,
}

/// One question about one position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drill {
    /// The position, which is neither drawn nor over.
    pub position: Position,
    /// The convention of play.
    pub convention: Convention,
    /// What is asked.
    pub question: Question,
    /// The difficulty, from 1 to 8.
    pub level: usize,
    /// The time allowed.
    pub time: Duration,
}

/// The verdict on an answer to a [`Drill`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Marking {
    /// Whether the answer was right, however late.
    pub correct: bool,
    /// Whether it came after the time allowed.
    pub late: bool,
    /// Ten for each level and up to half as much again for speed; none if it was wrong or late.
    pub points: u64,
    /// The right answer, in a sentence or two.
    pub solution: String,
    /// A winning move, if there is one.
    pub winning: Option<crate::Move>,
    /// Why that is right, if the answer was not.
    pub explanation: Option<Explanation>,
}

impl Trainer {
    /// Drills on `game`.
    pub fn new(game: &Game, convention: Convention, seed: u64) -> Self {
        Self { game: game.clone(), convention, seed }
    }

    /// Drill `number`, counted from 0. The two questions alternate, and the level rises after each pair.
    ///
    /// Each ten make a set, in which no position comes twice unless the game has too few.
    pub fn drill(&self, number: usize, budget: &Budget) -> Result<Drill> {
        let mut earlier = Vec::new();
        for before in number / 10 * 10..number {
            earlier.push(unordered(&self.fresh_drill(before, &earlier, budget)?.position));
        }
        self.fresh_drill(number, &earlier, budget)
    }

    fn fresh_drill(
        &self,
        number: usize,
        earlier: &[Vec<String>],
        budget: &Budget,
    ) -> Result<Drill> {
        let stream = (number as u64).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let (mut rng, mut solver) = (fastrand::Rng::with_seed(self.seed ^ stream), Solver::new());
        let question = [Question::Turn, Question::Move][number % 2];
        let wanted = if question == Question::Turn && rng.bool() { Outcome::P } else { Outcome::N };
        let level = Self::level(number);
        let (mut size, mut spare) = (level, None);
        for attempt in 0..200 {
            budget.check()?;
            let brief = budget.turn(Budget::STEPS_A_SECOND).unlogged();
            match self.candidate(size, wanted, &mut rng, &mut solver, &brief) {
                Ok(Some(found)) if earlier.contains(&unordered(&found.0)) => {
                    spare = spare.or(Some(found));
                    // Larger positions offer more choice.
                    size = (size + usize::from(attempt % 20 == 19)).min(8);
                }
                Ok(Some((position, outcome))) if outcome == wanted => {
                    return Ok(Drill::new(position, self.convention, question, level));
                }
                Ok(other) => spare = other.or(spare),
                Err(error)
                    if error.is_limit() && error.kind() != ErrorKind::Cancelled && size > 1 =>
                {
                    size -= 1;
                }
                Err(error) => return Err(error),
            }
        }
        let (position, _) = spare.ok_or_else(|| {
            Error::out_of_reach(format!("no small position of `{}` is worth a drill", self.game))
                .with_hint("a drill needs a position that has a move and is not drawn")
        })?;
        Ok(Drill::new(position, self.convention, Question::Turn, level))
    }

    pub(crate) fn level(number: usize) -> usize {
        (1 + number / 2).min(8)
    }

    fn sample(&self, level: usize, rng: &mut fastrand::Rng) -> Result<Sample<Part>> {
        if let Some(drills) = &self.game.can.drills {
            return Ok(drills.sample(level, rng));
        }
        let count = self.game.facts().width.unwrap_or((2 + level / 2).min(5));
        let most = if count == 1 { 6 + 12 * level } else { 3 + 3 * level };
        let numbers: Vec<Nat> = (0..count).map(|_| rng.u64(1..=most as u64).into()).collect();
        let parts = self.game.with_numbers(&numbers).ok_or_else(|| {
            Error::input(format!(
                "`{}` has no way to make up positions, so it has no drills",
                self.game
            ))
        })?;
        Ok(Sample { parts, moves: 0 })
    }

    /// A position that is neither over nor drawn, with its outcome.
    fn candidate(
        &self,
        size: usize,
        wanted: Outcome,
        rng: &mut fastrand::Rng,
        solver: &mut Solver,
        budget: &Budget,
    ) -> Result<Option<(Position, Outcome)>> {
        let Sample { parts, moves: walk } = self.sample(size, rng)?;
        let mut position = Position::of(&self.game, parts);
        for _ in 0..rng.u64(walk.saturating_sub(1) as u64..=walk as u64) {
            let step = pick(rng, position.steps(1024, 1024, budget)?.steps);
            position = step.map_or(position.clone(), |(term, step)| position.after(term, &step));
        }
        let answer =
            solver.solve(&position, &Options::default().convention(self.convention), budget)?;
        let mut outcome = answer.outcome;
        match pick(rng, answer.winning) {
            // Lost positions are rare, but every winning move leads to one.
            Some(step) if wanted == Outcome::P => (position, outcome) = (step.to, Outcome::P),
            None if outcome != Outcome::P => return Ok(None),
            _ => {}
        }
        let has_move = !position.steps(1, 1, budget)?.steps.is_empty();
        Ok(has_move.then_some((position, outcome)))
    }
}

/// Unlike `Rng::choice`, this picks the same item on machines of 32 and of 64 bits.
fn pick<T>(rng: &mut fastrand::Rng, mut items: Vec<T>) -> Option<T> {
    (!items.is_empty()).then(|| items.swap_remove(rng.u64(..items.len() as u64) as usize))
}

/// The same for positions that differ only in the order of their heaps.
fn unordered(position: &Position) -> Vec<String> {
    let mut words = position.words();
    words.sort();
    words
}

impl Drill {
    pub(crate) fn new(
        position: Position,
        convention: Convention,
        question: Question,
        level: usize,
    ) -> Self {
        let seconds = if question == Question::Turn { 20 } else { 30 } + 10 * level as u64;
        Self { position, convention, question, level, time: Duration::from_secs(seconds) }
    }

    /// Marks `answer`, which took the time `taken`: `first` or `second`, or a move as
    /// [`Position::read_move`] takes it. An empty answer is a miss. What is no answer at all, such
    /// as an illegal move, is an error, so that it can be asked for again.
    pub fn mark(&self, answer: &str, taken: Duration, budget: &Budget) -> Result<Marking> {
        let (mut solver, answer) = (Solver::new(), Text::new(answer).trim());
        let options = Options::default().convention(self.convention).moves(1);
        let truth = solver.solve(&self.position, &options, budget)?;
        let wins = truth.outcome == Outcome::N;
        let way = |step: &crate::Move| {
            format!("{}, which leaves {}", step.text, step.to.words().join(" "))
        };
        let mut solution = match (self.question, truth.winning.first()) {
            (Question::Move, Some(step)) => format!("A winning move is to {}.", way(step)),
            (_, Some(step)) => format!("Go first, and {}.", way(step)),
            _ if wins => "Go first.".to_owned(),
            _ => "Go second: whatever the first player does, there is a winning reply.".to_owned(),
        };
        let correct = match (self.question, answer.to_lowercase().as_str()) {
            (_, "") => false,
            (Question::Turn, "first" | "1st" | "f" | "1") => wins,
            (Question::Turn, "second" | "2nd" | "s" | "2") => !wins,
            (Question::Turn, _) => return Err(answer.error("answer `first` or `second`")),
            (Question::Move, _) => {
                let next = self.position.read_move(&answer, budget)?.to;
                let reply = solver.solve(&next, &options, budget)?;
                if let Some(step) = reply.winning.first() {
                    solution =
                        format!("After that, the other player can {}. {solution}", step.text);
                }
                reply.outcome == Outcome::P
            }
        };
        let explanation = if correct {
            None
        } else {
            solver.solve(&self.position, &options.explain(true), budget)?.explanation
        };
        let (late, base) = (taken > self.time, 10 * self.level as u64);
        let spare = self.time.saturating_sub(taken).div_duration_f64(self.time);
        let points =
            if correct && !late { base + (base as f64 * spare / 2.0).round() as u64 } else { 0 };
        Ok(Marking {
            correct,
            late,
            points,
            solution,
            winning: truth.winning.into_iter().next(),
            explanation,
        })
    }
}
