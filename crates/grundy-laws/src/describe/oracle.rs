//! What a formula is fitted to and held against: a sample, or a proved law.

use fastrand::Rng;
use grundy_automata::{Automaton, Formula};
use grundy_core::{Budget, ErrorKind, Result};
use num_bigint::BigUint;

use super::label;
use crate::phrase::Phrase;
use crate::prover::Prover;
use crate::question::Subject;
use crate::sample::Sample;
use crate::statements::{Claim, Reading, value_track};

pub(crate) trait Oracle {
    /// The numbers of the states that a formula may be fitted to lie below these.
    fn sides(&self) -> Vec<i64>;

    /// The value, or 1 for a loss and 0 for a win, if the state matters.
    fn label(&self, state: &[i64], budget: &Budget) -> Result<Option<i64>>;

    /// Some losing states, small and large.
    fn losing(&self, count: usize, rng: &mut Rng, budget: &Budget) -> Result<Vec<Vec<i64>>>;

    /// Some states where `formula` is wrong: none if it is right. `None` means that it is of no use.
    fn errors(
        &mut self,
        formula: &Phrase,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Vec<Vec<i64>>>>;
}

/// A sample, of which only a corner is fitted to. The rest is the test.
pub(crate) struct Corner<'a> {
    pub(crate) sample: &'a Sample,
    pub(crate) subject: Subject,
}

impl Corner<'_> {
    fn is_inside(sides: &[i64], state: &[i64]) -> bool {
        state.iter().zip(sides).all(|(number, side)| number < side)
    }

    /// Calls `visit` with each state of the whole sample where `formula` is wrong, while it returns true.
    pub(crate) fn each_error(
        &self,
        formula: &Phrase,
        budget: &Budget,
        mut visit: impl FnMut(&[i64]) -> bool,
    ) -> Result<()> {
        let (mut state, mut meter) = (vec![0; self.sample.sides.len()], budget.meter());
        for index in 0..self.sample.len() {
            let Some(label) = self.sample.cell(index).and_then(|cell| label(cell, self.subject))
            else {
                continue;
            };
            meter.spend(4 + formula.text().len() / 4)?;
            self.sample.state(index, &mut state);
            let said = formula.expr.evaluate(&state).ok().or_else(|| {
                let state: Vec<num_bigint::BigInt> =
                    state.iter().map(|&number| number.into()).collect();
                Some(formula.expr.evaluate(&state).ok()?.try_into().unwrap_or(-1))
            });
            let said =
                said.map(
                    |said| {
                        if self.subject == Subject::Losing { i64::from(said != 0) } else { said }
                    },
                );
            if said != Some(label) && !visit(&state) {
                break;
            }
        }
        Ok(())
    }

    pub(crate) fn agrees(&self, formula: &Phrase, budget: &Budget) -> Result<bool> {
        let mut agrees = true;
        self.each_error(formula, budget, |_| std::mem::take(&mut agrees) && agrees)?;
        Ok(agrees)
    }
}

impl Oracle for Corner<'_> {
    fn sides(&self) -> Vec<i64> {
        let Sample { sides, is_bounded, .. } = self.sample;
        let share = [1, 16, 4, 2][is_bounded.iter().filter(|&&it| !it).count().min(3)];
        sides
            .iter()
            .zip(is_bounded)
            .map(|(&side, &ends)| (if ends { side } else { side / share }) as i64)
            .collect()
    }

    fn label(&self, state: &[i64], _: &Budget) -> Result<Option<i64>> {
        let index = self.sample.index(state).filter(|_| Self::is_inside(&self.sides(), state));
        Ok(index.and_then(|index| label(self.sample.cell(index)?, self.subject)))
    }

    fn losing(&self, count: usize, rng: &mut Rng, budget: &Budget) -> Result<Vec<Vec<i64>>> {
        budget.spend(self.sample.len())?;
        let (sides, mut state) = (self.sides(), vec![0; self.sample.sides.len()]);
        let losing = (0..self.sample.len()).filter(|&index| self.sample.cell(index) == Some(0));
        let states = losing.filter_map(|index| {
            self.sample.state(index, &mut state);
            Self::is_inside(&sides, &state).then(|| state.clone())
        });
        Ok(rng.choose_multiple(states, count))
    }

    fn errors(
        &mut self,
        formula: &Phrase,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Vec<Vec<i64>>>> {
        let (sides, mut errors, mut is_wrong) = (self.sides(), Vec::new(), false);
        self.each_error(formula, budget, |state| {
            is_wrong = true;
            errors.extend(Self::is_inside(&sides, state).then(|| state.to_vec()));
            errors.len() < 1000
        })?;
        let first = errors.first().cloned();
        Ok((first.is_some() || !is_wrong)
            .then(|| first.into_iter().chain(rng.choose_multiple(errors, 15)).collect()))
    }
}

/// A proved law.
pub(crate) struct Proved<'a> {
    prover: &'a mut Prover,
    claim: Claim,
    law: Automaton,
    domain: Automaton,
    losing: Automaton,
}

impl<'a> Proved<'a> {
    const SIDE: i64 = 1 << 12;

    pub(crate) fn new(
        prover: &'a mut Prover,
        law: &Automaton,
        reading: Reading,
        budget: &Budget,
    ) -> Result<Self> {
        let claim = prover.claim(law, reading, budget)?;
        let losing = prover.states(&prover.statements.losing(&claim), budget)?;
        let domain = prover.states(&prover.statements.domain.clone(), budget)?;
        Ok(Self { prover, claim, law: law.clone(), domain, losing })
    }
}

/// The state in machine words, if there is room to compute with it.
fn small(state: &[BigUint]) -> Option<Vec<i64>> {
    state.iter().map(|number| i64::try_from(number).ok().filter(|&it| it < 1 << 58)).collect()
}

fn samples(set: &Automaton, count: usize, rng: &mut Rng, budget: &Budget) -> Result<Vec<Vec<i64>>> {
    let mut states = Vec::new();
    for last in [31u32, 255, Proved::SIDE as u32 - 1] {
        let tuples =
            set.tuples(&vec![Some(BigUint::ZERO..=last.into()); set.tracks().len()], 0, budget)?;
        states.extend((0..count / 3).filter_map(|_| small(&tuples.sample(rng)?)));
    }
    Ok(states)
}

impl Oracle for Proved<'_> {
    fn sides(&self) -> Vec<i64> {
        vec![Self::SIDE; self.domain.tracks().len()]
    }

    fn label(&self, state: &[i64], budget: &Budget) -> Result<Option<i64>> {
        let state: Option<Vec<BigUint>> =
            state.iter().map(|&number| number.try_into().ok()).collect();
        let Some(state) = state.filter(|state| self.domain.contains(state)) else {
            return Ok(None);
        };
        if self.prover.statements.question.subject == Subject::Losing {
            return Ok(Some(self.losing.contains(&state).into()));
        }
        let value = crate::law::value(&self.law, self.claim.reading, &state, budget)?;
        Ok(value.and_then(|value| value.try_into().ok()))
    }

    fn losing(&self, count: usize, rng: &mut Rng, budget: &Budget) -> Result<Vec<Vec<i64>>> {
        let mut states = samples(&self.losing, count, rng, budget)?;
        // The domain may be thin, so that states drawn at random would miss it.
        states.extend(samples(&self.domain, count / 2, rng, budget)?);
        Ok(states)
    }

    fn errors(
        &mut self,
        formula: &Phrase,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Vec<Vec<i64>>>> {
        let statements = match self.prover.statements.agreement(formula, &self.claim) {
            Err(error) if error.kind() == ErrorKind::OutOfReach => return Ok(None),
            statements => statements?,
        };
        let wrong = Formula::exists(
            &[value_track()],
            Formula::any(statements.into_iter().map(|it| it.states)),
        );
        let wrong = self.prover.states(&wrong, budget)?;
        let Some(first) = wrong.example() else { return Ok(Some(Vec::new())) };
        let more = samples(&wrong, 15, rng, budget)?;
        Ok(small(&first).map(|first| [vec![first], more].concat()))
    }
}
