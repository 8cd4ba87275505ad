//! Proves or refutes a formula of the user's own.

use grundy_automata::Formula;
use grundy_core::{Budget, Error, ErrorKind, Result};
use num_bigint::BigUint;

use crate::describe::Corner;
use crate::finding::{Finding, Status};
use crate::groundwork::{Groundwork, attempt};
use crate::law::Law;
use crate::phrase::Phrase;
use crate::question::{Question, Subject};
use crate::repair::failures;
use crate::sample::Sampler;
use crate::search::{Aim, compile, find};

/// The verdict on `formula`. A counterexample has the least sum of its numbers, if moves lower that sum,
/// and then comes first in dictionary order. Otherwise it is least in rank.
pub fn check(question: &Question, formula: &Phrase, budget: &Budget) -> Result<Finding> {
    question.validate()?;
    let groundwork = Groundwork::new(question);
    let sampler = Sampler::new(question, groundwork.bounds(budget)?);
    let mut trial = Trial { question, formula, groundwork, sampler, checked_to: None, wrong: None };
    let limit = match trial.run(budget) {
        Ok(Some(finding)) => return Ok(Finding { formula: Some(formula.clone()), ..finding }),
        Ok(None) => None,
        Err(error) if error.is_limit() && error.kind() != ErrorKind::Cancelled => Some(error),
        Err(error) => return Err(error),
    };
    let Trial { groundwork, checked_to, wrong, .. } = trial;
    let finding = match (wrong, &checked_to, limit) {
        (Some(state), ..) => refuted(question, state),
        (None, None, limit) => {
            return Err(
                limit.unwrap_or_else(|| Error::out_of_reach("no box of states could be solved"))
            );
        }
        (None, _, limit) => {
            let obstacle = groundwork.obstacle.or(limit.map(|error| error.message().to_owned()));
            Finding { checked_to, obstacle, ..Finding::new(question, Status::Observed) }
        }
    };
    Ok(Finding { formula: Some(formula.clone()), ..finding })
}

fn refuted(question: &Question, state: Vec<BigUint>) -> Finding {
    Finding { counterexample: Some(state), ..Finding::new(question, Status::Refuted) }
}

struct Trial<'a> {
    question: &'a Question,
    formula: &'a Phrase,
    groundwork: Groundwork,
    sampler: Sampler,
    checked_to: Option<Vec<u64>>,
    /// The least counterexample in the sample, which a larger sample may yet better.
    wrong: Option<Vec<BigUint>>,
}

impl Trial<'_> {
    fn run(&mut self, budget: &Budget) -> Result<Option<Finding>> {
        let mut turn = Budget::STEPS_A_SECOND / 64;
        loop {
            // The table has the first word, since it needs no proof that play ends.
            if self.sampler.can_grow()
                && attempt(budget, turn, |budget| self.sampler.grow(budget))?.is_some()
                && let Some(state) = self.scan(budget)?
            {
                return Ok(Some(refuted(self.question, state)));
            }
            if let Some(finding) =
                attempt(budget, 8 * turn, |budget| self.decide(budget))?.flatten()
            {
                return Ok(Some(finding));
            }
            let is_done = turn >= Budget::STEPS_A_SECOND || !self.sampler.can_grow();
            if self.groundwork.obstacle.is_some() && is_done || turn > u64::MAX / 64 {
                return Ok(None);
            }
            turn *= 2;
        }
    }

    /// The least counterexample, if the sample shows it.
    fn scan(&mut self, budget: &Budget) -> Result<Option<Vec<BigUint>>> {
        let (sample, mut least) = (&self.sampler.sample, None::<(i64, Vec<i64>)>);
        Corner { sample, subject: self.question.subject }.each_error(
            self.formula,
            budget,
            |state| {
                let sum = state.iter().sum();
                if least.as_ref().is_none_or(|least| sum < least.0) {
                    least = Some((sum, state.to_vec()));
                }
                true
            },
        )?;
        let Some((sum, state)) = least else {
            self.checked_to = Some(sample.sides.iter().map(|&side| side as u64 - 1).collect());
            return Ok(None);
        };
        self.formula
            .evaluate(&state.iter().map(|&it| it.into()).collect::<Vec<num_bigint::BigInt>>())?;
        self.wrong = Some(state.iter().map(|number| number.unsigned_abs().into()).collect());
        Ok(self.wrong.clone().filter(|_| (sum as usize) < sample.reach()))
    }

    /// The verdict of the prover. If it can give none, the groundwork has the reason.
    fn decide(&mut self, budget: &Budget) -> Result<Option<Finding>> {
        self.groundwork.lay(budget)?;
        let (Some(rank), None) = (self.groundwork.rank.clone(), &self.groundwork.obstacle) else {
            return Ok(None);
        };
        if self.question.subject == Subject::Losing && self.question.program.splits() {
            return self.compare(budget);
        }
        let Some(compiled) = compile(&mut self.groundwork, self.question, self.formula, budget)?
        else {
            return Ok(self.give_up("the prover has no automaton for the formula, or none in a numeration that suits the rules"));
        };
        let (automaton, reading) = match compiled {
            Ok(compiled) => compiled,
            Err(failure) => return Ok(self.give_up(&failure.sentence())),
        };
        let Some(prover) = self.groundwork.prover(automaton.numeration(), budget)? else {
            return Ok(None);
        };
        let failure = match prover.refute(&automaton, reading, budget) {
            Err(error) if error.kind() == ErrorKind::OutOfReach => {
                return Ok(self.give_up(error.message()));
            }
            failure => failure?,
        };
        if failure.is_none() {
            return Finding::proved(
                Law::new(self.question, automaton, reading, rank),
                None,
                budget,
            )
            .map(Some);
        }
        // Below the least failure the formula is right, so there it is wrong.
        let wrong = failures(prover, &automaton, reading, budget)?;
        Ok(prover.least(&wrong, &rank, budget)?.map(|state| refuted(self.question, state)))
    }

    /// Finds the law of the values, and holds the formula against it.
    fn compare(&mut self, budget: &Budget) -> Result<Option<Finding>> {
        let finding = find(self.question, Aim::Proof, budget)?;
        budget.check()?;
        let Some(law) = &finding.law else {
            return Ok(self.give_up("a proof needs a law of the values"));
        };
        let mut prover = law.prover()?;
        let claim = prover.claim(&law.automaton, law.reading, budget)?;
        let mut statements = match prover.statements.agreement(self.formula, &claim) {
            Ok(statements) => statements,
            Err(error) => return Ok(self.give_up(error.message())),
        };
        let wrong = Formula::any(statements.pop().map(|it| it.states));
        if let Some(failure) = prover.failure(&statements, budget)? {
            return Ok(self.give_up(&failure.sentence()));
        }
        let (wrong, program) = (prover.states(&wrong, budget)?, &self.question.program);
        let sum = Phrase::read(program, &program.names().join(" + "))?;
        Ok(Some(
            prover
                .least(&wrong, &[sum], budget)?
                .map_or(finding, |state| refuted(self.question, state)),
        ))
    }

    fn give_up(&mut self, obstacle: &str) -> Option<Finding> {
        self.groundwork.obstacle = Some(obstacle.to_owned());
        None
    }
}
