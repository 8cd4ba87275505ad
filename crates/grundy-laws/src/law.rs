//! A proved law, at work on states of any size.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use grundy_automata::{Automaton, Formula, Linear, Track};
use grundy_core::{Budget, Convention, Error, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::phrase::Phrase;
use crate::prover::Prover;
use crate::question::Question;
use crate::statements::{Reading, value_track};
use crate::translate::{Move, Part, Term};

/// The most parts that the moves which a law lists may leave.
const MAX_PARTS: usize = 4;

/// The parts that a move leaves: each state, and its number of copies.
pub type Left = Vec<(Vec<BigUint>, BigUint)>;

#[derive(Clone)]
pub struct Law {
    question: Question,
    pub(crate) automaton: Automaton,
    pub(crate) reading: Reading,
    pub(crate) rank: Vec<Phrase>,
    /// Built when first needed.
    options: Arc<Mutex<Option<Arc<Options>>>>,
}

struct Options {
    /// The states with no move that wins at once.
    playing: Automaton,
    by_parts: Vec<Results>,
}

/// The moves that leave some number of parts, as an automaton of the state, the parts and their value.
struct Results {
    automaton: Automaton,
    /// For each part, the places among the tracks of its numbers, and last of its copies.
    places: Vec<Vec<usize>>,
    overhang: usize,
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

    /// What the value's track holds for `value`, unless that is out of all proportion.
    fn written(&self, value: &BigUint) -> Option<BigUint> {
        match self.reading {
            Reading::Power => {
                let exponent = value.to_u32().filter(|&it| it <= 1 << 20)?;
                Some(BigUint::from(self.automaton.numeration().radix()).pow(exponent))
            }
            _ => Some(value.clone()),
        }
    }

    /// The states of a value. A law with no values knows only those of 0.
    pub(crate) fn states_of(&self, value: &BigUint, budget: &Budget) -> Result<Automaton> {
        if self.reading == Reading::Losing {
            assert!(*value == BigUint::ZERO, "the law has no values");
            return Ok(self.automaton.clone());
        }
        let written = self
            .written(value)
            .ok_or_else(|| Error::out_of_reach("that value is too large to look for"))?;
        let is_it = Formula::equal(&Linear::track(value_track()), &Linear::number(written));
        let is_it = grundy_automata::Decider::new(self.automaton.numeration()).automaton(
            &is_it,
            &[],
            budget,
        )?;
        self.automaton.and(&is_it, budget)?.project(&[value_track()], budget)
    }

    /// The greatest value, if there is one.
    pub fn greatest_value(&self, budget: &Budget) -> Result<Option<u32>> {
        match self.reading {
            Reading::Value => crate::prover::greatest_value(&self.automaton, budget),
            _ => Ok(None),
        }
    }

    /// Whether `state` has a move that wins at once.
    pub fn wins_at_once(&self, state: &[BigUint], budget: &Budget) -> Result<bool> {
        Ok(self.question.program.can_win() && !self.options(budget)?.playing.contains(state))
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
        let (mut count, mut moves) = (BigUint::ZERO, Vec::new());
        let Some(target) = self.written(target) else { return Ok((count, moves)) };
        for Results { automaton, places, overhang } in &self.options(budget)?.by_parts {
            let fixed = |&track: &Track| {
                let place =
                    (0..state.len()).find(|&place| crate::translate::state_track(place) == track);
                let number = place
                    .map(|place| &state[place])
                    .or((track == value_track()).then_some(&target));
                number.map(|number| number.clone()..=number.clone())
            };
            let tuples = automaton.tuples(
                &automaton.tracks().iter().map(fixed).collect::<Vec<_>>(),
                *overhang,
                budget,
            )?;
            count += tuples.count(budget)?;
            if moves.len() < limit {
                let _ = tuples.each(&places.concat(), budget, &mut |numbers| {
                    let part = |part: &[BigUint]| {
                        (part[..state.len()].to_vec(), part[state.len()].clone())
                    };
                    moves.push(numbers.chunks(state.len() + 1).map(part).collect());
                    Ok(if moves.len() < limit {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    })
                })?;
            }
        }
        Ok((count, moves))
    }

    fn options(&self, budget: &Budget) -> Result<Arc<Options>> {
        let mut kept = self.options.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(options) = &*kept {
            return Ok(options.clone());
        }
        let mut prover = self.prover()?;
        let mut groups: BTreeMap<usize, Vec<Move>> = BTreeMap::new();
        for each in &prover.statements.moves {
            for each in with_distinct_parts(each)? {
                groups.entry(each.parts.iter().flatten().count()).or_default().push(each);
            }
        }
        let results =
            groups.iter().map(|(&parts, moves)| self.results(&mut prover, parts, moves, budget));
        let by_parts = results.collect::<Result<_>>()?;
        let playing = prover.states(&prover.statements.playing.clone(), budget)?;
        Ok(kept.insert(Arc::new(Options { playing, by_parts })).clone())
    }

    fn results(
        &self,
        prover: &mut Prover,
        parts: usize,
        moves: &[Move],
        budget: &Budget,
    ) -> Result<Results> {
        let claim = prover.claim(&self.automaton, self.reading, budget)?;
        let statements = &mut prover.statements;
        let near =
            [&statements.tracks[..], &statements.tracks[statements.tracks.len() - 1..]].concat();
        let mut fresh =
            || near.iter().map(|&track| statements.translator.track_after(track)).collect();
        let tracks: Vec<Vec<Track>> = (0..parts).map(|_| fresh()).collect();
        let arity = self.question.arity();
        let states: Vec<Vec<Track>> = tracks.iter().map(|part| part[..arity].to_vec()).collect();
        let mut cases = Vec::new();
        for Move { hidden, guard, parts } in moves {
            let (mut hidden, parts) = (hidden.clone(), parts.as_deref().unwrap_or_default());
            let terms = parts.iter().flat_map(|part| part.state.iter().chain([&part.copies]));
            let is =
                |(term, &track): (&Term, &Track)| Formula::equal(&Linear::track(track), &term.form);
            let leaves = Formula::all(terms.zip(tracks.iter().flatten()).map(is));
            let worth = match (self.reading, &states[..]) {
                (Reading::Losing, [state]) => Formula::holds(&claim.relation, state),
                (Reading::Losing, _) => {
                    Formula::truth(self.question.convention == Convention::Normal)
                }
                _ => statements.worth(&claim, parts, &states, &mut hidden)?,
            };
            cases.push(Formula::exists(&hidden, guard.clone() & leaves & worth));
        }
        let given = statements.law_tracks(self.reading);
        let formula = statements.domain.clone() & Formula::any(cases);
        let automaton = prover.decider.automaton(
            &formula,
            &[given.clone(), tracks.concat()].concat(),
            budget,
        )?;
        let place = |track: &Track| automaton.tracks().partition_point(|other| other < track);
        let places = tracks.iter().map(|part| part.iter().map(place).collect()).collect();
        let given: Vec<bool> =
            automaton.tracks().iter().map(|track| given.contains(track)).collect();
        let overhang = automaton.overhang(&given).expect("a state has finitely many moves");
        Ok(Results { automaton, places, overhang })
    }
}

/// The same moves, so that each leaves distinct states in rising order, and at least one copy of each.
/// Then two moves are the same just when their numbers are.
fn with_distinct_parts(whole: &Move) -> Result<Vec<Move>> {
    let parts = whole.parts.as_deref().unwrap_or_default();
    if parts.len() > MAX_PARTS {
        return Err(Error::out_of_reach(format!(
            "a law lists moves that leave at most {MAX_PARTS} parts"
        )));
    }
    let pairs = |a: &Part, b: &Part| {
        a.state
            .iter()
            .zip(&b.state)
            .map(|(a, b)| (a.form.clone(), b.form.clone()))
            .collect::<Vec<_>>()
    };
    let same =
        |a: &Part, b: &Part| Formula::all(pairs(a, b).iter().map(|(a, b)| Formula::equal(a, b)));
    let before = |a: &Part, b: &Part| {
        let step =
            |later, (a, b): &(Linear, Linear)| Formula::less(a, b) | (Formula::equal(a, b) & later);
        pairs(a, b).iter().rfold(Formula::truth(false), step)
    };
    let mut ways = vec![(whole.guard.clone(), Vec::<Part>::new())];
    for part in parts {
        let is_there = Formula::natural(&(&part.copies.form + -1));
        let mut longer = Vec::new();
        for (guard, sorted) in ways {
            longer.push((guard.clone() & !is_there.clone(), sorted.clone()));
            for at in 0..=sorted.len() {
                let guard = guard.clone() & is_there.clone();
                let sides = [
                    sorted[..at].last().map(|it| before(it, part)),
                    sorted.get(at).map(|it| before(part, it)),
                ];
                let inserted = [&sorted[..at], std::slice::from_ref(part), &sorted[at..]].concat();
                longer.push((guard.clone() & Formula::all(sides.into_iter().flatten()), inserted));
                if let Some(other) = sorted.get(at) {
                    let mut merged = sorted.clone();
                    merged[at].copies = &other.copies + &part.copies;
                    longer.push((guard & same(other, part), merged));
                }
            }
        }
        ways = longer.into_iter().filter(|way| !way.0.is(false)).collect();
    }
    Ok(ways
        .into_iter()
        .map(|(guard, parts)| Move { hidden: whole.hidden.clone(), guard, parts: Some(parts) })
        .collect())
}
