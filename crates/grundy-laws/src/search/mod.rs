//! Gives turns of growing length to solving boxes, to guessing, and to proving.

mod conclude;
mod guess;
mod prove;

use grundy_automata::{Automaton, Numeration};
use grundy_core::{Budget, ErrorKind, Result};
use hashbrown::HashSet;
pub(crate) use prove::compile;

use crate::finding::Finding;
use crate::groundwork::{Groundwork, attempt};
use crate::law::Law;
use crate::learn::Learner;
use crate::marking::Marking;
use crate::phrase::{Phrase, spell};
use crate::question::{Question, Subject};
use crate::retrograde::Retrograde;
use crate::sample::{Sample, Sampler};
use crate::statements::Reading;

const SECOND: u64 = Budget::STEPS_A_SECOND;
const FIRST_TURN: u64 = SECOND / 64;
/// The longest formula that is shown, in bytes.
const MAX_SHOWN: usize = 400;
/// The most states of a marked box that become a sample.
const MAX_DENSE: usize = 1 << 22;

/// What the search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// A proved law, in whatever form. The search ends once there can be none.
    Proof,
    /// Any law, in whatever form.
    Guess,
    /// Any law, and a formula for people if there is one.
    Formula,
}

/// Looks for a law until it has one, it has nothing left to try, or the budget ends. Only a cancelled
/// search, or one that could not start, is an error.
pub fn find(question: &Question, aim: Aim, budget: &Budget) -> Result<Finding> {
    question.validate()?;
    let mut search = Search::new(question, aim, budget)?;
    let end = search.run(budget);
    search.conclude(end, budget)
}

/// A law that may be true.
#[derive(Clone)]
enum Candidate {
    Automaton { automaton: Automaton, reading: Reading, spare: usize },
    Formula(Phrase),
}

struct Queued {
    candidate: Candidate,
    /// How many times it has been mended.
    repairs: usize,
    /// The longest turn in which it has been tried.
    turn: u64,
}

impl From<Candidate> for Queued {
    fn from(candidate: Candidate) -> Self {
        Self { candidate, repairs: 0, turn: 0 }
    }
}

enum Helper {
    Undecided,
    None,
    Marking(Box<Marking>),
    Retrograde(Box<Retrograde>),
}

/// What came of solving a larger box.
enum Growth {
    /// The sample has grown. Its learner may be at hand.
    Sample(Option<Learner>),
    /// The box is too large for a sample, and only its losing states are kept.
    Losing(Learner),
    None,
}

struct Success {
    law: Law,
    formula: Option<Phrase>,
}

pub(crate) struct Search {
    question: Question,
    /// The same, but about values if the proof needs them.
    inner: Question,
    aim: Aim,
    groundwork: Groundwork,
    sampler: Sampler,
    helper: Helper,
    /// The corner of the largest box that was marked, and the side of the last that was learnt from.
    marked_to: Vec<u64>,
    reach: usize,
    queue: Vec<Queued>,
    /// Formulas that a proof showed to be wrong.
    refuted: HashSet<String>,
    /// A formula that holds on the whole sample, and on far more than it was fitted to.
    observed: Option<Phrase>,
    /// The same of an automaton.
    observed_automaton: Option<(Automaton, Reading)>,
    /// The size of the last sample that was guessed from, and of the last that a formula was fitted to.
    guessed: usize,
    fitted: usize,
}

impl Search {
    fn new(question: &Question, aim: Aim, budget: &Budget) -> Result<Self> {
        let subject = if question.needs_values() { Subject::Values } else { Subject::Losing };
        let groundwork = Groundwork::new(question);
        Ok(Self {
            question: question.clone(),
            inner: Question { subject, ..question.clone() },
            aim,
            sampler: Sampler::new(question, groundwork.bounds(budget)?),
            helper: Helper::Undecided,
            marked_to: Vec::new(),
            reach: 0,
            groundwork,
            queue: Vec::new(),
            refuted: HashSet::new(),
            observed: None,
            observed_automaton: None,
            guessed: 0,
            fitted: 0,
        })
    }

    fn run(&mut self, budget: &Budget) -> Result<Option<Success>> {
        let mut turn = FIRST_TURN;
        loop {
            attempt(budget, 4 * turn, |budget| self.groundwork.lay(budget))?;
            let is_hopeless = self.groundwork.obstacle.is_some();
            if is_hopeless && self.aim == Aim::Proof {
                return Ok(None);
            }
            if turn > FIRST_TURN
                && self.groundwork.rank.is_some()
                && matches!(self.helper, Helper::Undecided)
            {
                let helper = attempt(budget, 2 * turn, |budget| self.helper(budget))?;
                self.helper = helper.unwrap_or(Helper::Undecided);
            }
            // A guess that a larger box has borne out is better proved than replaced.
            let is_sure = self
                .queue
                .iter()
                .any(|it| matches!(it.candidate, Candidate::Automaton { spare: 2.., .. }));
            let side_turn = if is_sure && !is_hopeless { turn / 8 } else { turn };
            let mut left = side_turn;
            let mut is_stuck = loop {
                if let Some(success) = self.prove(turn, budget)? {
                    return Ok(Some(success));
                }
                // A formula is fitted to a small box, and only tested on the large ones.
                if is_hopeless && self.fitted == 0 && self.sampler.sample.len() >= 1 << 16 {
                    break false;
                }
                let own = budget.turn(left);
                match self.grow(&own, budget) {
                    Ok(Growth::Sample(learner)) => self.guess(learner, turn, budget)?,
                    Ok(Growth::Losing(learner)) => self.learn(&learner, turn, budget)?,
                    Ok(Growth::None) => break true,
                    Err(error) if error.is_limit() => {
                        budget.check()?;
                        break error.kind() != ErrorKind::OutOfTime;
                    }
                    Err(error) => return Err(error),
                }
                left = left.saturating_sub(own.steps_taken() + 1);
            };
            if turn >= 4 * FIRST_TURN {
                is_stuck &= !self.analyse(side_turn, budget)?;
                self.fit(side_turn, budget)?;
                if let Some(success) = self.prove(turn, budget)? {
                    return Ok(Some(success));
                }
                let is_waiting =
                    !is_hopeless && (!self.queue.is_empty() || self.groundwork.rank.is_none());
                let patience = if self.observed.is_some() { SECOND / 2 } else { 4 * SECOND };
                if is_stuck && !is_waiting
                    || is_hopeless && turn >= patience
                    || turn > u64::MAX / 64
                {
                    return Ok(None);
                }
            }
            turn *= 2;
        }
    }

    /// The way to larger boxes than the evaluator's.
    fn helper(&self, budget: &Budget) -> Result<Helper> {
        let Some(first) =
            self.groundwork.first.as_ref().filter(|_| self.inner.subject == Subject::Losing)
        else {
            return Ok(Helper::None);
        };
        if *first == Numeration::binary()
            && let Some(marking) = Marking::new(&self.question, &self.sampler.bounds, budget)?
        {
            return Ok(Helper::Marking(Box::new(marking)));
        }
        Ok(Helper::Retrograde(Box::new(Retrograde::new(&self.question, first)?)))
    }

    /// Solves a larger box. What cannot be resumed is charged to the `whole` budget.
    fn grow(&mut self, budget: &Budget, whole: &Budget) -> Result<Growth> {
        let Helper::Marking(marking) = &mut self.helper else {
            if !self.sampler.can_grow() {
                return Ok(Growth::None);
            }
            self.sampler.grow(budget)?;
            budget.log(|| format!("solved the box to {}", spell(&self.corner())));
            return Ok(Growth::Sample(None));
        };
        while marking.can_grow()
            && let Some(losing) = marking.grow(budget)?
        {
            let len: usize = losing.sides.iter().product();
            if len <= self.sampler.sample.len() {
                continue;
            }
            self.marked_to = losing.sides.iter().map(|&side| side as u64 - 1).collect();
            budget.log(|| format!("marked the box to {}", spell(&self.marked_to)));
            if len > MAX_DENSE {
                return Ok(Growth::Losing(Learner::of_losing(losing)));
            }
            self.sampler.sample = Sample::of_losing(&losing, &self.question, whole)?;
            return Ok(Growth::Sample(Some(Learner::of_losing(losing))));
        }
        Ok(Growth::None)
    }

    /// The greatest of each number in the sample.
    fn corner(&self) -> Vec<u64> {
        self.sampler.sample.sides.iter().map(|&side| side as u64 - 1).collect()
    }
}
