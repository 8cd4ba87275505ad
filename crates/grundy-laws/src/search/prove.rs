//! Tries to prove the guesses, and mends those that fail far out.

use grundy_automata::{Automaton, Numeration};
use grundy_core::{Budget, ErrorKind, Result};

use super::{Candidate, Queued, Search, Success};
use crate::groundwork::{Groundwork, attempt, usual_numerations};
use crate::law::Law;
use crate::phrase::Phrase;
use crate::question::{Question, Subject};
use crate::repair;
use crate::statements::Reading;

/// How many times a guess is mended from its counterexamples.
const MAX_REPAIRS: usize = 8;

impl Search {
    /// Tries each guess that has not yet had a turn of this length.
    pub(super) fn prove(&mut self, turn: u64, budget: &Budget) -> Result<Option<Success>> {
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
    pub(super) fn try_one(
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
        if repairs >= MAX_REPAIRS || failure.state.iter().all(|number| *number < far.into()) {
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
}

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
