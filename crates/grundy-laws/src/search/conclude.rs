//! Says what a search has established, with the shortest formula for it.

use grundy_automata::Numeration;
use grundy_core::{Budget, Error, ErrorKind, Result};

use super::{Aim, Candidate, MAX_SHOWN, SECOND, Search, Success};
use crate::describe::{Oracle, Proved, describe, periodic};
use crate::finding::{Finding, Status};
use crate::law::Law;
use crate::phrase::Phrase;

/// The time for putting a proved law into shape, should the budget have just run out.
const OVERTIME: std::time::Duration = std::time::Duration::from_millis(500);

impl Search {
    pub(super) fn conclude(
        mut self,
        end: Result<Option<Success>>,
        budget: &Budget,
    ) -> Result<Finding> {
        let limit: Option<Error> = match end {
            Ok(Some(Success { law, formula })) => {
                let formula = match self.aim {
                    Aim::Proof | Aim::Guess => formula,
                    Aim::Formula => self.shortest(&law, formula, budget)?,
                };
                let law = self.in_base_two(&law, formula.as_ref(), budget)?.unwrap_or(law);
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

    /// The same law in base 2, if its `formula` is soon proved there. More people and programs read that.
    fn in_base_two(
        &mut self,
        law: &Law,
        formula: Option<&Phrase>,
        budget: &Budget,
    ) -> Result<Option<Law>> {
        let (binary, is_same) = (Numeration::binary(), self.inner.subject == self.question.subject);
        let is_wanted =
            self.aim == Aim::Formula && is_same && *law.automaton.numeration() != binary;
        let Some(formula) =
            formula.filter(|it| is_wanted && self.groundwork.reads(&binary, it, law.reading))
        else {
            return Ok(None);
        };
        let candidate = Candidate::Formula(formula.clone());
        match self.try_one(&candidate, usize::MAX, &budget.turn(SECOND)) {
            Err(error) if !error.is_limit() || error.kind() == ErrorKind::Cancelled => Err(error),
            tried => Ok(tried.ok().and_then(Result::ok).map(|success| success.law)),
        }
    }

    /// The shortest formula for a proved law that a few seconds' work finds.
    fn shortest(
        &mut self,
        law: &Law,
        mut best: Option<Phrase>,
        budget: &Budget,
    ) -> Result<Option<Phrase>> {
        let (numeration, question) = (law.automaton.numeration(), &self.question);
        let vocabulary = self.vocabulary(Some(law));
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
