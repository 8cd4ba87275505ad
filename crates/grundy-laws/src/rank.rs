//! Looks for a rank: numbers that fall, in dictionary order, with every move.
//!
//! A rank is fitted to some moves, and then proved of all. Each move that breaks it joins the sample.

use grundy_automata::{Formula, Linear, Track};
use grundy_core::{Budget, Result};
use num_bigint::{BigInt, BigUint};

use crate::phrase::Phrase;
use crate::prover::Prover;
use crate::question::Question;
use crate::statements::Flaw;

/// The most ranks that are tried.
const MAX_TRIES: usize = 60;

/// A state, and a part that a move from it leaves.
type Edge = [Vec<BigInt>; 2];

/// A proved rank, or else the sentence that says why there is none.
pub(crate) fn find(prover: &mut Prover, budget: &Budget) -> Result<Result<Vec<Phrase>, String>> {
    let question = prover.statements.question.clone();
    if !question.rank.is_empty() {
        let statements = prover.statements.descent(&question.rank)?;
        return Ok(prover
            .failure(&statements, budget)?
            .map_or(Ok(question.rank), |it| Err(it.sentence())));
    }
    let (candidates, mut edges) = (candidates(&question)?, Vec::new());
    for _ in 0..MAX_TRIES {
        budget.spend(20 * candidates.len() * edges.len())?;
        let Some(rank) = fit(&candidates, &edges) else { break };
        let statements = prover.statements.descent(&rank)?;
        match prover.failure(&statements, budget)? {
            None => return Ok(Ok(rank)),
            Some(failure) if failure.flaw == Flaw::NoFall => {
                edges.extend(edges_from(prover, &failure.state, budget)?)
            }
            Some(_) => break,
        }
    }
    Ok(Err("no rank was found that falls with every move, so play may not always end".to_owned()))
}

/// Quantities that are never negative, the likeliest first.
fn candidates(question: &Question) -> Result<Vec<Phrase>> {
    let (names, arity) = (question.program.names(), question.arity());
    let mut texts = vec![names.join(" + ")];
    texts.extend_from_slice(names);
    let most: usize = [0, 1, 8, 5, 4, 2, 1, 1, 1][arity];
    let digits =
        |code: usize| (0..arity).map(move |place| code / (most + 1).pow(place as u32) % (most + 1));
    let mut weights: Vec<Vec<usize>> =
        (1..(most + 1).pow(arity as u32)).map(|code| digits(code).collect()).collect();
    weights.extend([(1..=arity).collect(), (1..=arity).rev().collect()]);
    weights.sort_by_key(|weights| weights.iter().sum::<usize>());
    for weights in weights {
        let terms = weights.iter().zip(names).filter(|it| *it.0 > 0);
        let terms = terms.map(
            |(&weight, name)| if weight == 1 { name.clone() } else { format!("{weight}*{name}") },
        );
        texts.push(terms.collect::<Vec<_>>().join(" + "));
    }
    if arity > 1 {
        let all = names.join(", ");
        texts.extend([
            format!("max({all})"),
            format!("min({all})"),
            format!("max({all}) - min({all})"),
        ]);
        texts.extend((1..arity - 1).rev().map(|place| format!("sorted([{all}])[{place}]")));
    }
    for (place, name) in names.iter().enumerate() {
        texts.extend(names[..place].iter().map(|other| format!("abs({other} - {name})")));
        // A number may rise to a bound, or to another number.
        let bounds = question.constants().into_iter().rev().take(4).map(|bound| bound.to_string());
        let bounds = bounds.chain(names.iter().filter(|&other| other != name).cloned());
        texts.extend(bounds.map(|bound| format!("max({bound} + 1 - {name}, 0)")));
        texts.extend([format!("{name} % 2"), format!("{name} + 2*({name} % 2)")]);
    }
    texts.iter().map(|text| Phrase::read(&question.program, text)).collect()
}

/// A quantity that no move raises settles the moves that lower it.
fn fit(candidates: &[Phrase], edges: &[Edge]) -> Option<Vec<Phrase>> {
    let (mut rank, mut left): (Vec<Phrase>, Vec<&Edge>) = (Vec::new(), edges.iter().collect());
    while !left.is_empty() || rank.is_empty() {
        let unsettled = |phrase: &Phrase| {
            let mut unsettled = Vec::new();
            for &edge in &left {
                match phrase.evaluate(&edge[1]).ok()?.cmp(&phrase.evaluate(&edge[0]).ok()?) {
                    std::cmp::Ordering::Greater => return None,
                    std::cmp::Ordering::Equal => unsettled.push(edge),
                    std::cmp::Ordering::Less => {}
                }
            }
            (unsettled.len() < left.len() || left.is_empty()).then_some(unsettled)
        };
        let (phrase, rest) =
            candidates.iter().find_map(|phrase| Some((phrase, unsettled(phrase)?)))?;
        rank.push(phrase.clone());
        left = rest;
    }
    Some(rank)
}

/// Some of the parts that each move from `state` leaves.
fn edges_from(prover: &mut Prover, state: &[BigUint], budget: &Budget) -> Result<Vec<Edge>> {
    let Prover { statements, decider, .. } = prover;
    let after: Vec<Track> =
        statements.tracks.iter().map(|&it| statements.translator.track_after(it)).collect();
    let is = |track: &Track, form: &Linear| Formula::equal(&Linear::track(*track), form);
    let at = statements
        .tracks
        .iter()
        .zip(state)
        .map(|(track, number)| is(track, &Linear::number(number.clone())));
    let (at, mut edges) = (Formula::all(at), Vec::new());
    let signed = |state: &[BigUint]| state.iter().cloned().map(BigInt::from).collect::<Vec<_>>();
    let mut rng = fastrand::Rng::with_seed(1);
    for each in &statements.moves {
        for part in each.parts.iter().flatten() {
            let leaves = Formula::all(
                after.iter().zip(&part.state).map(|(track, term)| is(track, &term.form)),
            );
            let body = at.clone()
                & each.guard.clone()
                & leaves
                & Formula::natural(&(&part.copies.form + -1));
            let hidden = [&statements.tracks[..], &each.hidden[..]].concat();
            let parts = decider.automaton(&Formula::exists(&hidden, body), &after, budget)?;
            let overhang = parts.overhang(&vec![false; after.len()]).unwrap_or(1);
            let parts = parts.tuples(&vec![None; after.len()], overhang, budget)?;
            edges.extend(
                (0..8)
                    .filter_map(|_| parts.sample(&mut rng))
                    .map(|it| [signed(state), signed(&it)]),
            );
        }
    }
    edges.sort_unstable();
    edges.dedup();
    Ok(edges)
}
