//! The states of one value in a box, by a law: a list of them, their number, or a sum over them.

use std::ops::{ControlFlow, RangeInclusive};

use grundy_automata::{Automaton, Linear, Tuples};
use grundy_core::{Budget, Error, Result};
use num_bigint::{BigInt, BigUint};

use crate::finding::Finding;
use crate::phrase::Phrase;
use crate::prover::Prover;
use crate::statements::{Reading, Statements, value_track};
use crate::translate::{Term, Translator, Value};

pub struct Listing {
    prover: Prover,
    states: Automaton,
    range: RangeInclusive<BigUint>,
    /// A condition that no automaton could take in, so that each state must be tested.
    filter: Option<Phrase>,
}

impl Finding {
    /// The states of `value` that pass `filter`, and whose numbers all lie in `range`.
    pub fn listing(
        &self,
        value: &BigUint,
        range: RangeInclusive<BigUint>,
        filter: Option<&Phrase>,
        budget: &Budget,
    ) -> Result<Listing> {
        let (automaton, reading) = self
            .automaton
            .as_ref()
            .ok_or_else(|| Error::out_of_reach("this law has no automaton"))?;
        let states = crate::law::states_of(automaton, *reading, value, budget)?;
        let prover = Prover::of(Statements::without_moves(&self.question, states.numeration())?);
        let mut listing = Listing { prover, states, range, filter: filter.cloned() };
        if let Some((holds, hazards)) =
            filter.and_then(|filter| listing.prover.statements.condition(filter).ok())
            && listing.is_free_of(hazards, budget)?
        {
            listing.states = listing.states.and(&listing.prover.states(&holds, budget)?, budget)?;
            listing.filter = None;
        }
        Ok(listing)
    }

    /// How many states have each value, among those whose numbers all lie in `range`. It is out of reach
    /// unless the values there are few.
    pub fn histogram(
        &self,
        range: &RangeInclusive<BigUint>,
        budget: &Budget,
    ) -> Result<Vec<BigUint>> {
        const MAX_VALUES: u32 = 1 << 13;
        let many =
            || Error::out_of_reach("the values of these heaps are too many to count one by one");
        let greatest = match &self.automaton {
            Some((automaton, Reading::Value)) => crate::prover::greatest_value(automaton, budget)?,
            Some((automaton, Reading::Power)) => {
                let given: Vec<bool> =
                    (0..automaton.tracks().len()).map(|at| at < self.question.arity()).collect();
                let digits = automaton.numeration().digits(range.end()).len();
                automaton.overhang(&given).and_then(|more| (digits + more).try_into().ok())
            }
            _ => None,
        };
        let count =
            |value: u32| self.listing(&value.into(), range.clone(), None, budget)?.count(budget);
        (0..=greatest.filter(|&it| it <= MAX_VALUES).ok_or_else(many)?).map(count).collect()
    }
}

impl Listing {
    /// The tuples of `automaton`, whose first tracks are a state in the box.
    fn tuples(&self, automaton: &Automaton, budget: &Budget) -> Result<Tuples> {
        let arity = self.states.tracks().len();
        let given: Vec<bool> = (0..automaton.tracks().len()).map(|place| place < arity).collect();
        let ranges: Vec<_> =
            given.iter().map(|is_given| is_given.then(|| self.range.clone())).collect();
        automaton.tuples(&ranges, automaton.overhang(&given).unwrap_or(0), budget)
    }

    fn is_free_of(
        &mut self,
        hazards: Vec<crate::statements::Statement>,
        budget: &Budget,
    ) -> Result<bool> {
        for hazard in hazards {
            let states = self.states.and(&self.prover.states(&hazard.states, budget)?, budget)?;
            if self.tuples(&states, budget)?.count(budget)? > BigUint::ZERO {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Visits the states in dictionary order.
    pub fn each(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(&[BigUint]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let order: Vec<usize> = (0..self.states.tracks().len()).collect();
        let flow = self.tuples(&self.states, budget)?.each(
            &order,
            budget,
            &mut |state| match &self.filter {
                Some(filter) if filter.evaluate(&signed(state))? == BigInt::ZERO => {
                    Ok(ControlFlow::Continue(()))
                }
                _ => visit(state),
            },
        );
        flow.map(drop)
    }

    pub fn count(&mut self, budget: &Budget) -> Result<BigUint> {
        let one = Phrase::read(&self.prover.statements.question.program, "1")?;
        Ok(self.sum(&one, budget)?.into_parts().1)
    }

    /// The sum of `term` over the states. It is a pass over the digits if the term has an automaton.
    pub fn sum(&mut self, term: &Phrase, budget: &Budget) -> Result<BigInt> {
        if self.filter.is_none() {
            if let Some(form) = self.linear(term) {
                let tuples = self.tuples(&self.states, budget)?;
                let start = form.constant() * BigInt::from(tuples.count(budget)?);
                return form.terms().iter().try_fold(start, |sum, &(track, weight)| {
                    let place = self.states.tracks().partition_point(|&other| other < track);
                    Ok(sum + BigInt::from(tuples.sum(place, budget)?) * weight)
                });
            }
            let program = self.prover.statements.question.program.clone();
            let [above, below] = ["", "-"]
                .map(|sign| Phrase::read(&program, &format!("max({sign}({}), 0)", term.text())));
            if let (Ok(above), Ok(below)) = (above, below)
                && let (Some(above), Some(below)) =
                    (self.natural_sum(&above, budget)?, self.natural_sum(&below, budget)?)
            {
                return Ok(BigInt::from(above) - BigInt::from(below));
            }
        }
        let mut sum = BigInt::ZERO;
        self.each(budget, |state| {
            sum += term.evaluate(&signed(state))?;
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(sum)
    }

    fn linear(&self, term: &Phrase) -> Option<Linear> {
        let tracks = self.states.tracks();
        let state: Vec<Value> =
            tracks.iter().map(|&track| Term::track(track, None).into()).collect();
        let mut translator = Translator::new(self.states.numeration());
        let form = translator.term(&term.expr, &state).ok()?.form;
        (translator.hazards.is_empty() && form.terms().iter().all(|it| tracks.contains(&it.0)))
            .then_some(form)
    }

    fn natural_sum(&mut self, term: &Phrase, budget: &Budget) -> Result<Option<BigUint>> {
        let Ok((gives, hazards)) = self.prover.statements.function(term, Reading::Value) else {
            return Ok(None);
        };
        if !self.is_free_of(hazards, budget)? {
            return Ok(None);
        }
        let pairs = self
            .states
            .and(&self.prover.decider.automaton(&gives, &[value_track()], budget)?, budget)?;
        self.tuples(&pairs, budget)?.sum(pairs.tracks().len() - 1, budget).map(Some)
    }
}

fn signed(state: &[BigUint]) -> Vec<BigInt> {
    state.iter().cloned().map(BigInt::from).collect()
}
