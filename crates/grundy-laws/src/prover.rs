//! Decides the statements of a proof, in one numeration.

use std::rc::Rc;

use grundy_automata::{Automaton, Decider, Formula, Linear, Numeration};
use grundy_core::{Budget, Result};
use num_bigint::BigUint;

use crate::phrase::{Phrase, spell};
use crate::question::Question;
use crate::statements::{Claim, Flaw, Reading, Statement, Statements, value_track};

/// A state at which a statement fails.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) flaw: Flaw,
    pub(crate) state: Vec<BigUint>,
}

impl Failure {
    pub(crate) fn sentence(&self) -> String {
        self.flaw.at(&spell(&self.state))
    }
}

pub(crate) struct Prover {
    pub(crate) statements: Statements,
    pub(crate) decider: Decider,
    /// The last law that was tried. The decider remembers its part of the work, for the next turn.
    trial: Option<(Automaton, Reading, Rc<[Statement]>)>,
}

impl Prover {
    pub(crate) fn new(question: &Question, numeration: &Numeration) -> Result<Self> {
        Statements::new(question, numeration).map(Self::of)
    }

    pub(crate) fn of(statements: Statements) -> Self {
        Self { decider: Decider::new(&statements.numeration), statements, trial: None }
    }

    /// The states that satisfy `formula`.
    pub(crate) fn states(&mut self, formula: &Formula, budget: &Budget) -> Result<Automaton> {
        self.decider.automaton(formula, &self.statements.tracks, budget)
    }

    /// The first of `statements` that fails, if any does.
    pub(crate) fn failure(
        &mut self,
        statements: &[Statement],
        budget: &Budget,
    ) -> Result<Option<Failure>> {
        for Statement { flaw, states } in statements {
            if self.decider.is_satisfiable(states, budget)? {
                let state =
                    self.states(states, budget)?.example().expect("the formula is satisfiable");
                return Ok(Some(Failure { flaw: flaw.clone(), state }));
            }
        }
        Ok(None)
    }

    /// Lets `law` stand in formulas, in place of any earlier one.
    pub(crate) fn claim(
        &mut self,
        law: &Automaton,
        reading: Reading,
        budget: &Budget,
    ) -> Result<Claim> {
        self.decider.forget();
        self.trial = None;
        let greatest = match reading {
            Reading::Value if self.statements.question.program.splits() => {
                greatest_value(law, budget)?
            }
            _ => None,
        };
        Ok(Claim { relation: self.decider.adopt(law), reading, greatest })
    }

    /// A state at which `law` fails the recursion, if there is one.
    pub(crate) fn refute(
        &mut self,
        law: &Automaton,
        reading: Reading,
        budget: &Budget,
    ) -> Result<Option<Failure>> {
        let statements = match &self.trial {
            Some((last, how, statements)) if *how == reading && last.is_copy_of(law) => {
                statements.clone()
            }
            _ => {
                let claim = self.claim(law, reading, budget)?;
                let statements = self.statements.recursion(&claim)?.into();
                self.trial.insert((law.clone(), reading, statements)).2.clone()
            }
        };
        self.failure(&statements, budget)
    }

    /// The automaton of the law that `formula` states, or a state at which the formula is undefined.
    pub(crate) fn compile(
        &mut self,
        formula: &Phrase,
        reading: Reading,
        budget: &Budget,
    ) -> Result<Result<Automaton, Failure>> {
        let (stated, hazards) = self.statements.stated(formula, reading)?;
        if let Some(failure) = self.failure(&hazards, budget)? {
            return Ok(Err(failure));
        }
        self.decider.automaton(&stated, &self.statements.law_tracks(reading), budget).map(Ok)
    }

    /// The member of `states` that is least by each of `order` in turn, and then in dictionary order.
    pub(crate) fn least(
        &mut self,
        states: &Automaton,
        order: &[Phrase],
        budget: &Budget,
    ) -> Result<Option<Vec<BigUint>>> {
        let program = self.statements.question.program.clone();
        let names = program.names().iter().map(|name| Phrase::read(&program, name));
        let (names, mut states) = (names.collect::<Result<Vec<_>>>()?, states.clone());
        for phrase in order.iter().chain(&names) {
            let (gives, _) = (self.statements.function(phrase, Reading::Value))
                .or_else(|_| self.statements.function(phrase, Reading::Power))?;
            let pairs =
                states.and(&self.decider.automaton(&gives, &[value_track()], budget)?, budget)?;
            let Some(least) = pairs.project(&self.statements.tracks, budget)?.example() else {
                return Ok(None);
            };
            let is_least =
                Formula::equal(&Linear::track(value_track()), &Linear::number(least[0].clone()));
            let pairs = pairs.and(&self.decider.automaton(&is_least, &[], budget)?, budget)?;
            states = pairs.project(&[value_track()], budget)?;
        }
        Ok(states.example())
    }
}

/// The greatest number on the one track of `numbers`, if there is one below 2^32.
pub(crate) fn greatest(numbers: &Automaton, budget: &Budget) -> Result<Option<u32>> {
    let (track, mut decider) = (numbers.tracks()[0], Decider::new(numbers.numeration()));
    let member = Formula::holds(&decider.adopt(numbers), &[track]);
    let is_passed = Formula::less(&Linear::track(track + 1), &Linear::track(track)) & member;
    let bounds = decider.automaton(&!Formula::exists(&[track], is_passed), &[track + 1], budget)?;
    Ok(bounds.example().and_then(|bound| (&bound[0]).try_into().ok()))
}

/// The greatest value of a law, if there is one.
pub(crate) fn greatest_value(law: &Automaton, budget: &Budget) -> Result<Option<u32>> {
    let tracks = law.tracks();
    greatest(&law.project(&tracks[..tracks.len() - 1], budget)?, budget)
}
