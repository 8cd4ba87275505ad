//! The losing states in a box: a list of them, their number, or a sum over them.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Error, ErrorKind, Outcome, Result};
use grundy_laws::{Aim, Finding, Listing, Phrase, Question, Status, Subject, heaps};
use grundy_rules::backend::BackendKind;
use grundy_rules::{Program, Tables};
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::formula::States;
use super::sequence::Sequence;
use crate::game::{Game, Position};
use crate::solve::Solver;

const SECOND: u64 = Budget::STEPS_A_SECOND;
/// The most states that are gone through one by one.
const MAX_STATES: u64 = 1 << 36;

/// Which states [`Losing`] goes through. The default is those that lose in normal play.
#[derive(Clone, Debug)]
pub struct LosingOptions {
    numbers: RangeInclusive<BigUint>,
    heaps: Option<usize>,
    convention: Convention,
    value: Option<BigUint>,
    filter: Option<String>,
    guess: bool,
}

impl LosingOptions {
    /// The states whose numbers all lie in `numbers`.
    pub fn new<T: Into<BigUint>>(numbers: RangeInclusive<T>) -> Self {
        let (from, to) = numbers.into_inner();
        let (heaps, convention, value, filter) = Default::default();
        Self { numbers: from.into()..=to.into(), heaps, convention, value, filter, guess: false }
    }

    /// Makes one state of so many heaps, from 1 to 8. They are called `a`, `b`, `c` and so on.
    #[must_use]
    pub fn heaps(self, heaps: usize) -> Self {
        Self { heaps: Some(heaps), ..self }
    }

    /// Normal or misère play.
    #[must_use]
    pub fn convention(self, convention: Convention) -> Self {
        Self { convention, ..self }
    }

    /// Takes the states of this value instead.
    #[must_use]
    pub fn value(self, value: impl Into<BigUint>) -> Self {
        Self { value: Some(value.into()), ..self }
    }

    /// Keeps only the states that meet a condition, such as `a < b`.
    #[must_use]
    pub fn filter(self, condition: impl Into<String>) -> Self {
        Self { filter: Some(condition.into()), ..self }
    }

    /// Allows a law that is only observed, where nothing else reaches.
    #[must_use]
    pub fn guess(self, guess: bool) -> Self {
        Self { guess, ..self }
    }
}

/// The losing states of a game in a box. With a law, the box may be of any size.
///
/// ```
/// use grundy::{Budget, Losing, LosingOptions};
///
/// let (options, budget) = (LosingOptions::new(0..=10u64.pow(18)).filter("a < b"), Budget::unlimited());
/// let mut pairs = Losing::new(&"wythoff".parse()?, &options, &budget)?;
/// assert_eq!(pairs.count(&budget)?, 381_966_011_250_105_152u64.into());
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Losing {
    game: Game,
    options: LosingOptions,
    /// Gives the names of a state.
    program: Arc<Program>,
    filter: Option<Phrase>,
    source: Source,
    is_proved: bool,
}

enum Source {
    Law(Box<Listing>),
    /// A formula with no automaton, which is tried on each state.
    Formula(Box<Finding>),
    Rules(Box<Tables>),
    /// The same, where the outcomes of the whole box are marked.
    Marks(Box<Tables>),
    /// The values of single heaps, which add.
    Heaps(Box<Sequence>),
    Solver(Box<Solver>),
}

fn is_spent(error: &Error) -> bool {
    error.is_limit() && error.kind() != ErrorKind::Cancelled
}

impl Losing {
    /// Solves the box, or finds a law: whichever is quicker.
    pub fn new(game: &Game, options: &LosingOptions, budget: &Budget) -> Result<Self> {
        let (from, to) = (options.numbers.start(), options.numbers.end());
        if from > to {
            return Err(Error::input("the range is empty").with_hint("put the smaller end first"));
        }
        if options.value.is_some() && options.convention == Convention::Misere {
            return Err(Error::input("values are for normal play"));
        }
        let states = States::new(game, options.heaps);
        let program = match &states {
            Ok(states) => states.program.clone(),
            Err(error) if error.is_limit() && game.can.numbers.is_some() => {
                heaps::bare(&heaps::names(options.heaps.or(game.facts().width).unwrap_or(1)))?
            }
            Err(_) => return states.map(|_| unreachable!()),
        };
        let filter =
            options.filter.as_deref().map(|text| Phrase::read(&program, text)).transpose()?;
        let source = Source::Solver(Box::default());
        let mut this = Self {
            game: game.clone(),
            options: options.clone(),
            program,
            filter,
            source,
            is_proved: true,
        };
        this.choose(states.ok().as_ref(), budget)?;
        Ok(this)
    }

    /// How many states are in the box, if they can be gone through.
    fn size(&self) -> Option<u64> {
        let side = (self.options.numbers.end() - self.options.numbers.start() + 1u8).to_u64()?;
        side.checked_pow(self.program.arity() as u32).filter(|&size| size <= MAX_STATES)
    }

    /// The table and the search for a law take turns.
    fn choose(&mut self, states: Option<&States>, budget: &Budget) -> Result<()> {
        let subject = if self.options.value.as_ref().is_none_or(Zero::is_zero) {
            Subject::Losing
        } else {
            Subject::Values
        };
        let question = Question::new(&self.program, self.options.convention, subject);
        let mut states = states.filter(|_| question.validate().is_ok());
        let (mut turn, mut obstacle, size) = (SECOND / 16, None, self.size());
        let may_mark = self.may_mark();
        let cost = |size: u64| if may_mark { size / 16 } else { 64 * size };
        loop {
            if let Some(size) = size.filter(|&size| states.is_none() || cost(size) <= turn) {
                let is_last = states.is_none() && (!self.options.guess || size < 1 << 26);
                match self.tabulate(&if is_last { budget.clone() } else { budget.turn(turn) }) {
                    Err(error) if is_spent(&error) && (!is_last || self.options.guess) => {
                        budget.check()?
                    }
                    done => return done,
                }
            }
            let Some(known) = states else { break };
            let share = if size.is_some() { turn / 4 } else { 64 * SECOND };
            let (own, aim) = (
                budget.turn(share),
                if self.options.guess && size.is_none() { Aim::Guess } else { Aim::Proof },
            );
            match known.find(&question, aim, &own.clone().silent()) {
                Ok((finding, _))
                    if finding.status == Status::Proved
                        || finding.status == Status::Observed && aim == Aim::Guess =>
                {
                    return self.take(finding, budget);
                }
                Err(error) if !is_spent(&error) => return Err(error),
                found => {
                    obstacle = found
                        .map_or_else(|error| Some(error.message().to_owned()), |it| it.0.obstacle)
                }
            }
            budget.check()?;
            states = states.filter(|_| own.steps_taken() >= share && share < 64 * SECOND);
            turn *= 4;
            if states.is_none() && size.is_some() {
                return self.tabulate(budget);
            }
        }
        let error =
            Error::out_of_reach("this box is too large to go through, and no law is proved");
        let error = obstacle.into_iter().fold(error, Error::with_learnt);
        Err(error.with_hint(if self.options.guess {
            "try a smaller box"
        } else {
            "try a smaller box, or `--guess`"
        }))
    }

    fn take(&mut self, finding: Finding, budget: &Budget) -> Result<()> {
        self.is_proved = finding.status == Status::Proved;
        let finding = match (&finding.automaton, &finding.formula) {
            (None, Some(formula)) if !self.is_proved => {
                heaps::adopt(&finding.question, formula.clone(), finding.status, budget)?
            }
            _ => finding,
        };
        let (value, numbers) =
            (self.options.value.clone().unwrap_or_default(), self.options.numbers.clone());
        self.source = match finding.automaton {
            Some(_) => Source::Law(Box::new(finding.listing(
                &value,
                numbers,
                self.filter.as_ref(),
                budget,
            )?)),
            None => Source::Formula(Box::new(finding)),
        };
        Ok(())
    }

    /// Whether only outcomes are wanted, of rules that are likely to allow marking.
    fn may_mark(&self) -> bool {
        let is_low = self.options.numbers.start() * 2u8 <= *self.options.numbers.end();
        is_low
            && self.options.value.as_ref().is_none_or(Zero::is_zero)
            && Tables::may_mark(&self.program)
            && !self.program.clauses().is_empty()
    }

    /// Makes any table that the box needs.
    fn tabulate(&mut self, budget: &Budget) -> Result<()> {
        let (to, convention) =
            (Nat::from(self.options.numbers.end().clone()), self.options.convention);
        let is_own = self.game.program.as_ref().is_some_and(|own| Arc::ptr_eq(own, &self.program));
        let is_plain =
            convention == Convention::Normal || !self.program.splits() && !self.program.can_win();
        let is_low = self.options.numbers.start() * 2u8 <= *self.options.numbers.end();
        let sides = vec![
            to.to_u64().map_or(1 << 40, |it| it.min(1 << 40)) as i64 + 1;
            self.program.arity()
        ];
        if matches!(self.source, Source::Solver(_)) && self.may_mark() {
            self.source =
                Source::Marks(Box::new(Tables::new(&self.program, BackendKind::default())));
        }
        if let Source::Marks(tables) = &mut self.source {
            if tables.mark(&sides, convention, budget)? {
                return Ok(());
            }
            self.source = Source::Solver(Box::default());
        }
        if matches!(self.source, Source::Solver(_)) && is_low {
            if is_own && is_plain && self.game.pattern().is_none() {
                self.source =
                    Source::Rules(Box::new(Tables::new(&self.program, BackendKind::default())));
            } else if self.game.facts().heaps_add
                && convention == Convention::Normal
                && self.game.pattern().is_some()
            {
                self.source = Source::Heaps(Box::new(Sequence::new(&self.game)?));
            }
        }
        match &mut self.source {
            Source::Rules(tables) => tables.cover(&sides, convention, budget),
            Source::Heaps(sequence) => sequence.table.reach(&to, budget),
            _ => Ok(()),
        }
    }

    /// The names of the numbers of a state.
    pub fn names(&self) -> &[String] {
        self.program.names()
    }

    /// False if the states come from a law that is only observed.
    pub fn is_proved(&self) -> bool {
        self.is_proved
    }

    /// Visits the states in dictionary order, until `visit` returns false.
    pub fn each(
        &mut self,
        budget: &Budget,
        mut visit: impl FnMut(&[BigUint]) -> Result<bool>,
    ) -> Result<()> {
        if let Source::Law(listing) = &self.source {
            return listing.each(budget, |state| {
                Ok(if visit(state)? { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            });
        }
        if let Source::Marks(tables) = &self.source {
            let ([low, high], mut meter) = (
                [self.options.numbers.start(), self.options.numbers.end()]
                    .map(|end| end.to_i64().unwrap_or_default()),
                budget.meter(),
            );
            return tables.each_marked(low, high, self.options.convention, &mut |state| {
                meter.spend(64)?;
                let numbers: Vec<Nat> =
                    state.iter().map(|number| number.unsigned_abs().into()).collect();
                Ok(!self.passes(&numbers)?
                    || visit(&numbers.iter().map(Into::into).collect::<Vec<_>>())?)
            });
        }
        let size = self.size().ok_or_else(|| {
            Error::out_of_reach("this law has no automaton, and the box is too large to go through")
        })?;
        let (from, to) = (
            Nat::from(self.options.numbers.start().clone()),
            Nat::from(self.options.numbers.end().clone()),
        );
        let (mut state, mut meter, unlogged) =
            (vec![from.clone(); self.program.arity()], budget.meter(), budget.unlogged());
        for done in 0..size {
            meter.spend(16)?;
            if done % (1 << 20) == 0 {
                budget.report("positions", done, Some(size));
            }
            // A state that the filter leaves out may be one at which the rules have a fault.
            if self.passes(&state)?
                && self.is_wanted(&state, &unlogged)?
                && !visit(&state.iter().map(Into::into).collect::<Vec<_>>())?
            {
                break;
            }
            for number in state.iter_mut().rev() {
                if *number < to {
                    *number += 1;
                    break;
                }
                *number = from.clone();
            }
        }
        Ok(())
    }

    fn passes(&self, state: &[Nat]) -> Result<bool> {
        self.filter.as_ref().map_or(Ok(true), |filter| Ok(!evaluate(filter, state)?.is_zero()))
    }

    fn is_wanted(&mut self, state: &[Nat], budget: &Budget) -> Result<bool> {
        let (wanted, convention) =
            (self.options.value.clone().map_or(Nat::ZERO, Nat::from), self.options.convention);
        let mut fresh = Solver::new();
        let solver = match &mut self.source {
            Source::Formula(finding) => {
                let said =
                    finding.says(&state.iter().map(Into::into).collect::<Vec<_>>(), budget)?;
                return Ok(said.is_some_and(|said| Nat::from(said) == wanted));
            }
            Source::Heaps(sequence) => {
                return Ok(state
                    .iter()
                    .fold(Nat::ZERO, |sum, heap| &sum ^ &sequence.table.get(heap))
                    == wanted);
            }
            Source::Rules(tables) => {
                let numbers: grundy_rules::State = state
                    .iter()
                    .map(|number| number.to_u64().map_or(1 << 40, |it| it.min(1 << 40)) as i64)
                    .collect();
                match tables.cell(&numbers, convention, budget)? {
                    Some(cell) => return Ok(cell != grundy_rules::WIN && wanted == u64::from(cell)),
                    None if convention == Convention::Normal => {
                        return Ok(tables.value(&numbers, budget)?.0 == wanted.into());
                    }
                    None => &mut fresh,
                }
            }
            Source::Solver(solver) => solver,
            Source::Law(_) | Source::Marks(_) => unreachable!("these list their own states"),
        };
        let parts = self.game.with_numbers(state).ok_or_else(|| {
            Error::input(format!(
                "{} numbers like these are not a position of `{}`",
                state.len(),
                self.game
            ))
        })?;
        let position = Position::of(&self.game, parts);
        if wanted.is_zero() {
            return Ok(solver.outcome(&position, convention, budget)? == Outcome::P);
        }
        Ok(solver.value(&position, budget)? == wanted.into())
    }

    /// How many states there are.
    pub fn count(&mut self, budget: &Budget) -> Result<BigUint> {
        Ok(self.sum("1", budget)?.into_parts().1)
    }

    /// The sum over the states of an expression in their names, such as `a + b`.
    pub fn sum(&mut self, term: &str, budget: &Budget) -> Result<BigInt> {
        let term = Phrase::read(&self.program, term)?;
        if let Source::Law(listing) = &mut self.source {
            return listing.sum(&term, budget);
        }
        let mut sum = BigInt::zero();
        self.each(budget, |state| {
            sum += term.evaluate(&state.iter().cloned().map(BigInt::from).collect::<Vec<_>>())?;
            Ok(true)
        })?;
        Ok(sum)
    }
}

/// In machine words if they suffice.
fn evaluate(phrase: &Phrase, state: &[Nat]) -> Result<BigInt> {
    let words: Option<grundy_rules::State> =
        state.iter().map(|number| number.to_u64()?.try_into().ok()).collect();
    match words.and_then(|words| phrase.evaluate(&words).ok()) {
        Some(word) => Ok(word.into()),
        None => phrase.evaluate(
            &state.iter().map(|number| BigUint::from(number).into()).collect::<Vec<BigInt>>(),
        ),
    }
}

impl std::fmt::Debug for Losing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Losing")
            .field("game", &self.game)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
