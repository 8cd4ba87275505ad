//! Gives turns of growing length to solving boxes, to guessing, and to proving.

use grundy_automata::{Automaton, Guess, Numeration};
use grundy_core::{Budget, Error, ErrorKind, Result};
use hashbrown::HashSet;

use crate::describe::{Corner, Oracle, Proved, Vocabulary, describe, periodic};
use crate::finding::{Finding, Status};
use crate::groundwork::{Groundwork, attempt, usual_numerations};
use crate::law::Law;
use crate::learn::Learner;
use crate::marking::Marking;
use crate::phrase::{Phrase, spell};
use crate::question::{Question, Subject};
use crate::repair;
use crate::retrograde::Retrograde;
use crate::sample::{Sample, Sampler};
use crate::statements::Reading;

const SECOND: u64 = Budget::STEPS_A_SECOND;
const FIRST_TURN: u64 = SECOND / 64;
/// The longest formula that is shown, in bytes.
const MAX_SHOWN: usize = 400;
/// The most states of a marked box that become a sample.
const MAX_DENSE: usize = 1 << 22;
/// How many times a guess is mended from its counterexamples.
const MAX_REPAIRS: usize = 8;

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
            let mut left = turn;
            let mut is_stuck = loop {
                if let Some(success) = self.prove(turn, budget)? {
                    return Ok(Some(success));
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
                is_stuck &= !self.analyse(turn, budget)?;
                self.fit(turn, budget)?;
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

    /// Replaces the guesses by those that fit a new sample.
    fn guess(&mut self, learner: Option<Learner>, turn: u64, budget: &Budget) -> Result<()> {
        let (sample, names) = (&self.sampler.sample, self.question.program.names());
        let corner = |subject| Corner { sample, subject };
        if let Some(formula) = self.observed.take()
            && corner(self.question.subject).agrees(&formula, budget)?
        {
            self.observed = Some(formula);
        }
        let mut queue = Vec::new();
        for queued in std::mem::take(&mut self.queue) {
            if matches!(&queued.candidate, Candidate::Formula(it) if corner(self.inner.subject).agrees(it, budget)?)
            {
                queue.push(queued);
            }
        }
        (self.guessed, self.observed_automaton) = (sample.len(), None);
        for subject in [self.inner.subject, self.question.subject] {
            if let Some((text, used)) = periodic(sample, names, subject)
                && !self.refuted.contains(&text)
                && let Ok(formula) = Phrase::read(&self.question.program, &text)
            {
                if subject == self.question.subject
                    && 8 * used <= sample.reach()
                    && self.observed.is_none()
                {
                    self.observed = Some(formula.clone()).filter(|it| it.text().len() <= MAX_SHOWN);
                }
                let is_new = !queue
                    .iter()
                    .any(|it| matches!(&it.candidate, Candidate::Formula(it) if it.text() == text));
                queue.extend(
                    (is_new && subject == self.inner.subject)
                        .then(|| Candidate::Formula(formula).into()),
                );
            }
        }
        self.queue = queue;
        let wants_values = self.inner.subject == Subject::Values;
        let learner = match learner {
            None if sample.is_whole() => {
                attempt(budget, 4 * turn, |budget| Learner::new(sample, wants_values, budget))?
            }
            learner => learner,
        };
        learner.map_or(Ok(()), |learner| self.learn(&learner, turn, budget))
    }

    /// Replaces the automata that were guessed by those that fit a larger box.
    fn learn(&mut self, learner: &Learner, turn: u64, budget: &Budget) -> Result<()> {
        let mut guesses = Vec::new();
        self.reach = learner.reach;
        attempt(budget, 4 * turn, |budget| {
            learner.learn(&self.question, budget, |guess, reading| guesses.push((guess, reading)))
        })?;
        guesses.sort_by_key(|(guess, _)| (guess.spare < 2, guess.automaton.states()));
        self.observed_automaton = guesses
            .iter()
            .find(|it| it.0.spare >= 3 && it.0.automaton.states() <= 200)
            .map(|it| (it.0.automaton.clone(), it.1));
        let candidate = |(Guess { automaton, spare }, reading)| {
            Queued::from(Candidate::Automaton { automaton, reading, spare })
        };
        self.queue.retain(|it| matches!(it.candidate, Candidate::Formula(_)));
        self.queue.extend(guesses.into_iter().take(3).map(candidate));
        Ok(())
    }

    /// Solves larger boxes on whole sets, where tables are slow. Says whether there is more to do.
    fn analyse(&mut self, turn: u64, budget: &Budget) -> Result<bool> {
        let Helper::Retrograde(retrograde) = &mut self.helper else { return Ok(false) };
        let (reach, queue) = (self.sampler.sample.reach() as u64, &mut self.queue);
        // With few heaps it seldom gets ahead of the table.
        let share = if self.question.arity() > 2 { turn } else { turn / 8 };
        attempt(budget, share, |budget| {
            while retrograde.can_grow() {
                let Some((losing, length)) = retrograde.grow(budget)? else { continue };
                budget.log(|| {
                    format!(
                        "solved the states of {length} digits in {}",
                        losing.numeration().describe()
                    )
                });
                if retrograde.reach() > reach
                    && let Some(Guess { automaton, spare }) =
                        losing.generalise(length, 1, budget)?
                {
                    queue.retain(|it| {
                        !matches!(it.candidate, Candidate::Automaton { spare: ..2, .. })
                    });
                    queue.insert(
                        0,
                        Candidate::Automaton { automaton, reading: Reading::Losing, spare }.into(),
                    );
                    break;
                }
            }
            Ok(())
        })?;
        Ok(retrograde.can_grow())
    }

    fn vocabulary(&self, numeration: Option<&Numeration>) -> Vocabulary {
        Vocabulary {
            names: self.question.program.names().to_vec(),
            constants: self.question.constants(),
            numeration: numeration.cloned(),
            has_primes: numeration.is_none() && self.groundwork.first.is_none(),
        }
    }

    /// Fits a formula to the sample, if there is none that holds on it.
    fn fit(&mut self, turn: u64, budget: &Budget) -> Result<()> {
        let sample = &self.sampler.sample;
        if self.observed.is_some() || self.fitted == sample.len() || sample.len() < 1000 {
            return Ok(());
        }
        let (vocabulary, mut found) = (self.vocabulary(None), None);
        let mut corner = Corner { sample, subject: self.question.subject };
        let work = |budget: &Budget| {
            describe(&self.question, &vocabulary, &mut corner, budget, |it| found = Some(it))
        };
        if attempt(budget, turn, work)?.is_some() || found.is_some() {
            self.fitted = sample.len();
        }
        self.observed = found.filter(|formula| !self.refuted.contains(formula.text()));
        let is_provable = self.question.subject == self.inner.subject;
        self.queue.extend(
            self.observed.clone().filter(|_| is_provable).map(|it| Candidate::Formula(it).into()),
        );
        Ok(())
    }

    /// Tries each guess that has not yet had a turn of this length.
    fn prove(&mut self, turn: u64, budget: &Budget) -> Result<Option<Success>> {
        if self.groundwork.rank.is_none() {
            return Ok(None);
        }
        let (mut waiting, mut fresh): (Vec<_>, Vec<_>) =
            self.queue.drain(..).partition(|it| it.turn == turn);
        fresh.reverse();
        while let Some(Queued { candidate, repairs, .. }) = fresh.pop() {
            let is_doubtful = matches!(&candidate, Candidate::Automaton { automaton, spare: ..2, .. } if automaton.states() > 32);
            let steps = if is_doubtful { turn / 4 } else { 4 * turn };
            match attempt(budget, steps, |budget| self.try_one(&candidate, repairs, budget))? {
                Some(Ok(success)) => return Ok(Some(success)),
                Some(Err(mended)) => fresh.extend(mended.map(|candidate| Queued {
                    candidate,
                    repairs: repairs + 1,
                    turn,
                })),
                None => waiting.push(Queued { candidate, repairs, turn }),
            }
        }
        self.queue = waiting;
        Ok(None)
    }

    /// A proof, or else perhaps a better guess.
    fn try_one(
        &mut self,
        candidate: &Candidate,
        repairs: usize,
        budget: &Budget,
    ) -> Result<Result<Success, Option<Candidate>>> {
        let (automaton, reading, formula) = match candidate {
            Candidate::Automaton { automaton, reading, .. } => (automaton.clone(), *reading, None),
            Candidate::Formula(formula) => {
                match compile(&mut self.groundwork, &self.inner, formula, budget)? {
                    Some(Ok((automaton, reading))) => (automaton, reading, Some(formula.clone())),
                    _ => return Ok(Err(None)),
                }
            }
        };
        let (numeration, rank) =
            (automaton.numeration().clone(), self.groundwork.rank.clone().unwrap_or_default());
        let what = formula
            .as_ref()
            .map_or(String::new(), |it| format!("`{}`, ", grundy_core::text::abridge(it.text())));
        let log = |verdict: &str| {
            budget.log(|| {
                format!(
                    "{what}{} states in {}: {verdict}",
                    automaton.states(),
                    numeration.describe()
                )
            });
        };
        let Some(prover) = self.groundwork.prover(&numeration, budget)? else {
            return Ok(Err(None));
        };
        let failure = match prover.refute(&automaton, reading, budget) {
            Err(error) if error.kind() == ErrorKind::OutOfReach => return Ok(Err(None)),
            failure => failure.inspect_err(|_| log("not yet decided"))?,
        };
        let Some(failure) = failure else {
            log("proved");
            let formula = formula.filter(|_| self.inner.subject == self.question.subject);
            return Ok(Ok(Success {
                law: Law::new(&self.question, automaton, reading, rank),
                formula,
            }));
        };
        log(&failure.sentence());
        if let Some(formula) = &formula {
            self.refuted.insert(formula.text().to_owned());
            self.observed.take_if(|observed| observed.text() == formula.text());
        }
        self.observed_automaton = None;
        // A failure near the sample is better left to a larger one.
        let far = self.reach.saturating_mul(64);
        if repairs == MAX_REPAIRS || failure.state.iter().all(|number| *number < far.into()) {
            return Ok(Err(None));
        }
        if let Some(formula) = formula.filter(|_| self.question.arity() == 1) {
            let first = repair::failures(prover, &automaton, reading, budget)?
                .example()
                .unwrap_or_default();
            return Ok(Err(repair::continued(&self.inner, &formula, &first[0], budget)?
                .map(Candidate::Formula)));
        }
        let turned = (reading == Reading::Losing)
            .then(|| repair::turned(prover, &automaton, budget))
            .transpose()?;
        Ok(Err(turned.map(|automaton| Candidate::Automaton { automaton, reading, spare: 2 })))
    }

    fn conclude(mut self, end: Result<Option<Success>>, budget: &Budget) -> Result<Finding> {
        let limit: Option<Error> = match end {
            Ok(Some(Success { law, formula })) => {
                let formula = match self.aim {
                    Aim::Proof | Aim::Guess => formula,
                    Aim::Formula => self.shortest(&law, formula, budget)?,
                };
                return Finding::proved(
                    law,
                    formula.filter(|it| it.text().len() <= MAX_SHOWN),
                    &budget.overtime(OVERTIME),
                );
            }
            Ok(None) => None,
            Err(error) if error.is_limit() && error.kind() != ErrorKind::Cancelled => Some(error),
            Err(error) => return Err(error),
        };
        let is_same = self.inner.subject == self.question.subject;
        let mut checked_to = (self.sampler.sample.len() > 0).then(|| self.corner());
        if self.observed.is_none() && !self.marked_to.is_empty() {
            checked_to = Some(self.marked_to);
        }
        let is_checked = self.guessed == self.sampler.sample.len();
        let formula = self.observed.filter(|_| is_checked);
        let automaton = self.observed_automaton.filter(|_| formula.is_none() && is_same);
        let status =
            if formula.is_some() || automaton.is_some() { Status::Observed } else { Status::None };
        let obstacle =
            self.groundwork.obstacle.or(self.sampler.fault.map(|fault| fault.message().to_owned()));
        let obstacle = obstacle.or(limit.map(|error| error.message().to_owned())).or_else(|| {
            let why = if is_same {
                "no automaton was found for it"
            } else {
                "a proof needs a law of the values"
            };
            (status == Status::Observed).then(|| why.to_owned())
        });
        Ok(Finding {
            formula,
            automaton,
            checked_to,
            obstacle,
            ..Finding::new(&self.question, status)
        })
    }

    /// The shortest formula for a proved law that a few seconds' work finds.
    fn shortest(
        &mut self,
        law: &Law,
        mut best: Option<Phrase>,
        budget: &Budget,
    ) -> Result<Option<Phrase>> {
        let (numeration, question) = (law.automaton.numeration(), &self.question);
        let vocabulary = self.vocabulary(Some(numeration));
        let repeating = periodic(&self.sampler.sample, question.program.names(), question.subject);
        let repeating = repeating.and_then(|(text, _)| Phrase::read(&question.program, &text).ok());
        let done = (|| {
            let budget = &budget.turn(2 * SECOND);
            let Some(prover) = self.groundwork.prover(numeration, budget)? else { return Ok(()) };
            let mut oracle = Proved::new(prover, &law.automaton, law.reading, budget)?;
            for formula in repeating.into_iter().chain(self.observed.take()) {
                let is_shorter =
                    best.as_ref().is_none_or(|best| formula.text().len() < best.text().len());
                if is_shorter
                    && oracle
                        .errors(&formula, &mut fastrand::Rng::with_seed(0), budget)?
                        .is_some_and(|it| it.is_empty())
                {
                    best = Some(formula);
                }
            }
            if best.as_ref().is_some_and(|best| {
                best.text().len() <= 24 || question.arity() == 1 && best.text().contains('%')
            }) {
                return Ok(());
            }
            describe(question, &vocabulary, &mut oracle, budget, |formula| {
                if best.as_ref().is_none_or(|best| formula.text().len() < best.text().len()) {
                    best = Some(formula);
                }
            })
        })();
        match done {
            Err(error) if !error.is_limit() || error.kind() == ErrorKind::Cancelled => Err(error),
            _ => Ok(best),
        }
    }
}

/// The time for putting a proved law into shape, should the budget have just run out.
const OVERTIME: std::time::Duration = std::time::Duration::from_millis(500);

/// The automaton of `formula` in the first numeration that reads it and the rules, if one does. It may be
/// undefined at some state instead.
pub(crate) fn compile(
    groundwork: &mut Groundwork,
    question: &Question,
    formula: &Phrase,
    budget: &Budget,
) -> Result<Option<Result<(Automaton, Reading), crate::prover::Failure>>> {
    let readings: &[Reading] = match question.subject {
        Subject::Losing => &[Reading::Losing],
        Subject::Values => &[Reading::Value, Reading::Power],
    };
    let others =
        (3..=10).filter_map(Numeration::metallic).chain((6..=16).filter_map(Numeration::base));
    for numeration in usual_numerations(question).into_iter().chain(others) {
        if let Some(&reading) =
            readings.iter().find(|&&it| groundwork.reads(&numeration, formula, it))
            && let Some(prover) = groundwork.prover(&numeration, budget)?
        {
            return Ok(Some(
                prover.compile(formula, reading, budget)?.map(|automaton| (automaton, reading)),
            ));
        }
    }
    Ok(None)
}
