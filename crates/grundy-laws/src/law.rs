//! A proved law, at work on states of any size.

use std::sync::{Arc, OnceLock};

use grundy_automata::{Automaton, Formula, Linear};
use grundy_core::{Budget, Error, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::options::{Left, Options};
use crate::phrase::Phrase;
use crate::prover::Prover;
use crate::question::Question;
use crate::statements::{Reading, value_track};

#[derive(Clone)]
pub struct Law {
    question: Question,
    pub(crate) automaton: Automaton,
    pub(crate) reading: Reading,
    pub(crate) rank: Vec<Phrase>,
    /// Built when first needed.
    options: Arc<OnceLock<Options>>,
}

/// What `automaton` says of `state`: its value, or for losing states 0 for a loss and 1 for a win.
pub(crate) fn value(
    automaton: &Automaton,
    reading: Reading,
    state: &[BigUint],
    budget: &Budget,
) -> Result<Option<BigUint>> {
    if reading == Reading::Losing {
        return Ok(Some((!automaton.contains(state)).into()));
    }
    let given: Vec<bool> = (0..=state.len()).map(|place| place < state.len()).collect();
    let overhang = automaton.overhang(&given).unwrap_or(0);
    let ranges: Vec<_> =
        state.iter().map(|it| Some(it.clone()..=it.clone())).chain([None]).collect();
    let tuple =
        automaton.tuples(&ranges, overhang, budget)?.sample(&mut fastrand::Rng::with_seed(0));
    Ok(tuple.and_then(|mut tuple| tuple.pop()).map(|number| match reading {
        Reading::Power => automaton.numeration().digits(&number).len().saturating_sub(1).into(),
        _ => number,
    }))
}

/// What the value's track holds for `value`, unless that is out of all proportion.
fn written(automaton: &Automaton, reading: Reading, value: &BigUint) -> Option<BigUint> {
    match reading {
        Reading::Power => {
            let exponent = value.to_u32().filter(|&it| it <= 1 << 20)?;
            Some(BigUint::from(automaton.numeration().radix()).pow(exponent))
        }
        _ => Some(value.clone()),
    }
}

/// The states to which `automaton` gives `value`. One of losing states knows only those of 0.
pub(crate) fn states_of(
    automaton: &Automaton,
    reading: Reading,
    value: &BigUint,
    budget: &Budget,
) -> Result<Automaton> {
    let unknown = || Error::out_of_reach("the law does not reach that value");
    if reading == Reading::Losing {
        return (*value == BigUint::ZERO).then(|| automaton.clone()).ok_or_else(unknown);
    }
    let written = Linear::number(written(automaton, reading, value).ok_or_else(unknown)?);
    let is_it = Formula::equal(&Linear::track(value_track()), &written);
    let is_it =
        grundy_automata::Decider::new(automaton.numeration()).automaton(&is_it, &[], budget)?;
    automaton.and(&is_it, budget)?.project(&[value_track()], budget)
}

impl Law {
    pub(crate) fn new(
        question: &Question,
        automaton: Automaton,
        reading: Reading,
        rank: Vec<Phrase>,
    ) -> Self {
        Self { question: question.clone(), automaton, reading, rank, options: Arc::default() }
    }

    pub fn question(&self) -> &Question {
        &self.question
    }

    /// What falls with every move, in dictionary order.
    pub fn rank(&self) -> &[Phrase] {
        &self.rank
    }

    pub fn has_values(&self) -> bool {
        self.reading != Reading::Losing
    }

    pub(crate) fn prover(&self) -> Result<Prover> {
        Prover::new(&self.question, self.automaton.numeration())
    }

    /// The value of a state of the domain, or `None` if it wins at once. A law with no values gives 0 for
    /// a loss and 1 for a win.
    pub fn value(&self, state: &[BigUint], budget: &Budget) -> Result<Option<BigUint>> {
        value(&self.automaton, self.reading, state, budget)
    }

    /// How many distinct moves from `state` leave the value `target`, and the first `limit` of them. A law
    /// with no values gives the moves that win. Moves that win at once are not among them.
    pub fn moves_to(
        &self,
        state: &[BigUint],
        target: &BigUint,
        limit: usize,
        budget: &Budget,
    ) -> Result<(BigUint, Vec<Left>)> {
        let Some(target) = written(&self.automaton, self.reading, target) else {
            return Ok(Default::default());
        };
        self.options(budget)?.list_to(state, Some(&target), limit, budget)
    }

    /// Whether `state` has a move that wins at once.
    pub fn wins_at_once(&self, state: &[BigUint], budget: &Budget) -> Result<bool> {
        Ok(self.question.program.can_win() && self.options(budget)?.wins_at_once(state))
    }

    fn options(&self, budget: &Budget) -> Result<&Options> {
        if let Some(options) = self.options.get() {
            return Ok(options);
        }
        let mut prover = self.prover()?;
        let claim = prover.claim(&self.automaton, self.reading, budget)?;
        let options = Options::build(&mut prover, Some(&claim), budget)?;
        Ok(self.options.get_or_init(|| options))
    }
}
