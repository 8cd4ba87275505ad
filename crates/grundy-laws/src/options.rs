//! The moves from a state of any size, however many they are.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_automata::{Automaton, Formula, Linear, Track};
use grundy_core::{Budget, Convention, Error, Result};
use grundy_rules::Program;
use num_bigint::BigUint;

use crate::groundwork::first_statements;
use crate::prover::Prover;
use crate::question::{Question, Subject};
use crate::statements::{Claim, Reading, value_track};
use crate::translate::{Move, Part, Term, state_track};

/// The most parts that the moves which a law lists may leave.
const MAX_PARTS: usize = 4;

/// The parts that a move leaves: each state, and its number of copies.
pub type Left = Vec<(Vec<BigUint>, BigUint)>;

pub struct Options {
    /// The states with no move that wins at once.
    playing: Automaton,
    by_parts: Vec<Results>,
}

/// The moves that leave some number of parts, as an automaton of the state, the parts and any value.
struct Results {
    automaton: Automaton,
    /// For each part, the places among the tracks of its numbers, and last of its copies.
    places: Vec<Vec<usize>>,
    overhang: usize,
}

impl Options {
    /// All the moves of `program`. It is out of reach if automata cannot follow the rules.
    pub fn new(program: &Arc<Program>, budget: &Budget) -> Result<Self> {
        let question = Question::new(program, Convention::Normal, Subject::Losing);
        question.validate()?;
        let mut prover = Prover::of(first_statements(&question, &[])?);
        let soundness = prover.statements.soundness()?;
        match prover.failure(&soundness, budget)? {
            Some(failure) => Err(Error::out_of_reach(failure.sentence())),
            None => Self::build(&mut prover, None, budget),
        }
    }

    /// With a `claim`, the moves that win, or each move with the value that it leaves.
    pub(crate) fn build(
        prover: &mut Prover,
        claim: Option<&Claim>,
        budget: &Budget,
    ) -> Result<Self> {
        let mut groups: BTreeMap<usize, Vec<Move>> = BTreeMap::new();
        for each in &prover.statements.moves {
            for each in with_distinct_parts(each)? {
                groups.entry(each.parts.iter().flatten().count()).or_default().push(each);
            }
        }
        let results =
            groups.iter().map(|(&parts, moves)| Results::new(prover, claim, parts, moves, budget));
        let by_parts = results.collect::<Result<_>>()?;
        Ok(Self { playing: prover.states(&prover.statements.playing.clone(), budget)?, by_parts })
    }

    pub fn wins_at_once(&self, state: &[BigUint]) -> bool {
        !self.playing.contains(state)
    }

    /// Whether a move from `state` leaves just the one state `next`.
    pub fn allows(&self, state: &[BigUint], next: &[BigUint]) -> bool {
        self.by_parts.iter().filter(|results| results.places.len() == 1).any(|results| {
            let tracks = results.automaton.tracks();
            let mut tuple = vec![BigUint::from(1u8); tracks.len()];
            for (at, (own, next)) in state.iter().zip(next).enumerate() {
                tuple[tracks.partition_point(|&track| track < state_track(at))] = own.clone();
                tuple[results.places[0][at]] = next.clone();
            }
            results.automaton.contains(&tuple)
        })
    }

    /// How many distinct moves there are from `state`, and the first `limit` of them. Moves that win at
    /// once are not among them.
    pub fn list(
        &self,
        state: &[BigUint],
        limit: usize,
        budget: &Budget,
    ) -> Result<(BigUint, Vec<Left>)> {
        self.list_to(state, None, limit, budget)
    }

    pub(crate) fn list_to(
        &self,
        state: &[BigUint],
        value: Option<&BigUint>,
        limit: usize,
        budget: &Budget,
    ) -> Result<(BigUint, Vec<Left>)> {
        let (mut count, mut moves) = (BigUint::ZERO, Vec::new());
        let mut lease = grundy_core::budget::Lease::default();
        let bytes = state.iter().map(|number| 64 + number.bits() as usize / 4).sum::<usize>();
        for Results { automaton, places, overhang } in &self.by_parts {
            let fixed = |&track: &Track| {
                let place = (0..state.len()).find(|&place| state_track(place) == track);
                let number =
                    place.map(|place| &state[place]).or(value.filter(|_| track == value_track()));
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
                    lease.resize(budget, moves.len() * places.len() * bytes)?;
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
}

impl Results {
    fn new(
        prover: &mut Prover,
        claim: Option<&Claim>,
        parts: usize,
        moves: &[Move],
        budget: &Budget,
    ) -> Result<Results> {
        let statements = &mut prover.statements;
        let near =
            [&statements.tracks[..], &statements.tracks[statements.tracks.len() - 1..]].concat();
        let mut fresh =
            || near.iter().map(|&track| statements.translator.track_after(track)).collect();
        let tracks: Vec<Vec<Track>> = (0..parts).map(|_| fresh()).collect();
        let arity = statements.question.arity();
        let states: Vec<Vec<Track>> = tracks.iter().map(|part| part[..arity].to_vec()).collect();
        let mut cases = Vec::new();
        for Move { hidden, guard, parts } in moves {
            let (mut hidden, parts) = (hidden.clone(), parts.as_deref().unwrap_or_default());
            let terms = parts.iter().flat_map(|part| part.state.iter().chain([&part.copies]));
            let is =
                |(term, &track): (&Term, &Track)| Formula::equal(&Linear::track(track), &term.form);
            let leaves = Formula::all(terms.zip(tracks.iter().flatten()).map(is));
            let worth = match (claim, &states[..]) {
                (None, _) => Formula::truth(true),
                (Some(claim), _) if claim.reading != Reading::Losing => {
                    statements.worth(claim, parts, &states, &mut hidden)?
                }
                (Some(claim), [state]) => Formula::holds(&claim.relation, state),
                _ => Formula::truth(statements.question.convention == Convention::Normal),
            };
            cases.push(Formula::exists(&hidden, guard.clone() & leaves & worth));
        }
        let given = statements.law_tracks(claim.map_or(Reading::Losing, |claim| claim.reading));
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
