//! What came of looking for a law.

use grundy_automata::Automaton;
use grundy_core::{Budget, Result};
use num_bigint::{BigInt, BigUint};

use crate::law::Law;
use crate::phrase::Phrase;
use crate::question::{Question, Subject};
use crate::statements::Reading;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// True of every state.
    Proved,
    /// True in a box.
    Observed,
    /// The formula that was to be checked is wrong.
    Refuted,
    /// Nothing fits.
    None,
}

pub struct Finding {
    pub question: Question,
    pub status: Status,
    pub formula: Option<Phrase>,
    /// An automaton of the question's subject.
    pub automaton: Option<(Automaton, Reading)>,
    /// Present if it was the automata that proved it.
    pub law: Option<Law>,
    /// The greatest of each number in the box that was solved, if that is all there is to go on.
    pub checked_to: Option<Vec<u64>>,
    /// What stood in the way of a proof.
    pub obstacle: Option<String>,
    pub counterexample: Option<Vec<BigUint>>,
}

impl Finding {
    pub fn new(question: &Question, status: Status) -> Self {
        let (formula, automaton, law, checked_to, obstacle, counterexample) = Default::default();
        Self {
            question: question.clone(),
            status,
            formula,
            automaton,
            law,
            checked_to,
            obstacle,
            counterexample,
        }
    }

    pub(crate) fn proved(law: Law, formula: Option<Phrase>, budget: &Budget) -> Result<Self> {
        let question = law.question().clone();
        let automaton = match question.subject {
            Subject::Losing => (
                crate::law::states_of(&law.automaton, law.reading, &BigUint::ZERO, budget)?,
                Reading::Losing,
            ),
            Subject::Values => (law.automaton.clone(), law.reading),
        };
        Ok(Self {
            formula,
            automaton: Some(automaton),
            law: Some(law),
            ..Self::new(&question, Status::Proved)
        })
    }

    /// What the law says of `state`, whether or not it is proved: its value, or for the losing states 0
    /// for a loss and 1 for a win. A state that wins at once has no value.
    pub fn says(&self, state: &[BigUint], budget: &Budget) -> Result<Option<BigUint>> {
        if let Some((automaton, reading)) = &self.automaton {
            return crate::law::value(automaton, *reading, state, budget);
        }
        let Some(formula) = &self.formula else { return Ok(None) };
        let said =
            formula.evaluate(&state.iter().cloned().map(BigInt::from).collect::<Vec<_>>())?;
        Ok(match self.question.subject {
            Subject::Losing => Some((said == BigInt::ZERO).into()),
            Subject::Values => said.try_into().ok(),
        })
    }
}
