//! Misère sums of heaps, by the game's quotient or by search, whichever gets there first.
//!
//! A quotient answers any position at once but may be infinite, and search suits only small
//! positions. Neither cost can be foreseen, so they take turns of growing length. The turns are
//! counted in steps of work, on one thread, so the same one wins on every machine.

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Error, ErrorKind, Outcome, Result};
use grundy_engine::found::Found;
use grundy_engine::misere::quotient::{Element, PartialQuotient};
use hashbrown::HashMap;

use super::{Attempt, search};
use crate::game::{Game, Method, Part, PartOptions, Position, Query, Step};
use crate::solve::knowledge::{Knowledge, QuotientWork};
use crate::solve::solution::{Grounds, Solution, Winning, with_outcome};

const FIRST_TURN: u64 = Budget::STEPS_A_SECOND / 32;
/// Once the quotient has had this many steps, a position that search might finish goes to search
/// on all threads.
const LONG_RACE: u64 = 4 * Budget::STEPS_A_SECOND;
/// Search has no hope with more counters than this.
const SEARCHABLE: u64 = 200;

pub(super) fn attempt(
    knowledge: &mut Knowledge,
    position: &Position,
    query: Query,
    budget: &Budget,
) -> Result<Attempt> {
    if query.convention == Convention::Normal {
        return Ok(Attempt::Declined("a quotient is for misère play"));
    }
    let Some((index, heaps)) = knowledge.quotient(position, budget) else {
        return Ok(Attempt::Declined("the position is not a sum of heaps of one game"));
    };
    let largest = heaps.iter().max().cloned().unwrap_or_default();
    let is_searchable = heaps.iter().sum::<Nat>() <= SEARCHABLE;
    let mut search_fault: Option<Error> = None;
    loop {
        let QuotientWork { game, quotient, is_stuck, on_quotient, on_search } =
            &mut knowledge.quotients[index];
        if quotient.element(&largest).is_some() {
            return solve(position, &heaps, quotient, query, budget).map(Attempt::Solved);
        }
        let (order, last) = (quotient.monoid().order(), quotient.len().saturating_sub(1));
        let progress = format!("the quotient has order {order} up to heap {last}");
        let stop = |error: Error| error.with_learnt(&progress);
        budget.check().map_err(stop)?;
        let steps = FIRST_TURN.max(*on_quotient);
        let is_search_alone = *is_stuck || is_searchable && *on_quotient >= LONG_RACE;
        if !*is_stuck && (search_fault.is_some() || !is_search_alone && on_quotient <= on_search) {
            let turn = budget.turn(if search_fault.is_some() { u64::MAX } else { steps });
            let extended = game.extend_quotient(quotient, Some(&largest), &turn);
            *on_quotient += turn.steps_taken();
            *is_stuck = extended.is_err_and(|error| !is_pause(&error));
            budget.log(|| format!("quotient: {} heaps after {on_quotient} steps", quotient.len()));
            continue;
        }
        if let Some(fault) = search_fault {
            return Err(stop(fault));
        }
        let turn = budget.turn(steps);
        let searched = knowledge.search(
            position,
            query.convention,
            if is_search_alone { budget } else { &turn },
        );
        knowledge.quotients[index].on_search += turn.steps_taken();
        match searched {
            Ok(_) if is_search_alone => {
                return Ok(Attempt::Declined("it does not reach these heaps"));
            }
            Ok(_) => {
                budget.log(|| "quotient: search finished first".to_owned());
                // On more threads the table would keep what chance left there, and sway the next race.
                return search::attempt(
                    knowledge,
                    position,
                    query,
                    &budget.clone().with_threads(1),
                );
            }
            Err(error) if is_pause(&error) => {}
            Err(error) if error.is_limit() => search_fault = Some(error),
            Err(error) => return Err(error),
        }
    }
}

/// Whether the work could go on if it were given another turn.
fn is_pause(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::OutOfTime | ErrorKind::Cancelled)
}

/// The quotient covers every heap.
fn solve(
    position: &Position,
    heaps: &[Nat],
    quotient: &PartialQuotient,
    query: Query,
    budget: &Budget,
) -> Result<Solution> {
    let monoid = quotient.monoid();
    let elements: Vec<Element> = heaps.iter().filter_map(|heap| quotient.element(heap)).collect();
    // Entry i is the product of the heaps from i on.
    let mut after = vec![0; heaps.len() + 1];
    (0..heaps.len()).rev().for_each(|at| after[at] = monoid.times(elements[at], after[at + 1]));
    let outcome = Outcome::lost_if(monoid.is_lost(after[0]));
    let mut winning: Winning = Found::new(query.moves);
    if outcome == Outcome::N && query.moves > 0 {
        let (mut before, mut counted) = (0, HashMap::<_, Option<Nat>>::new());
        for (at, (term, index, game, part)) in position.parts().enumerate() {
            let rest = monoid.times(before, after[at + 1]);
            before = monoid.times(before, elements[at]);
            if let Some(count) = counted.get(part).filter(|_| winning.room() == 0) {
                winning.add_many(count.clone(), std::iter::empty());
                continue;
            }
            let options =
                moves_to_loss(game, part, &heaps[at], quotient, rest, winning.room(), budget);
            let options = options.map_err(|error| with_outcome(error, outcome))?;
            counted.insert(part, options.count.clone());
            winning.absorb(options, |to| (term, Step { index, to }));
        }
    }
    let methods = Method::Quotient.into();
    Ok(Solution { outcome, value: None, winning, methods, grounds: Grounds::Quotient })
}

/// The options of a heap that are lost together with other heaps whose product is `rest`.
fn moves_to_loss(
    game: &Game,
    part: &Part,
    heap: &Nat,
    quotient: &PartialQuotient,
    rest: Element,
    limit: usize,
    budget: &Budget,
) -> Result<PartOptions<Part>> {
    let monoid = quotient.monoid();
    let is_lost = |elements: &mut dyn Iterator<Item = Element>| {
        monoid.is_lost(elements.fold(rest, |product, element| monoid.times(product, element)))
    };
    if let (Some(pattern), Some(law)) = (game.pattern(), quotient.law()) {
        let test = |entries: &mut dyn Iterator<Item = Nat>| {
            is_lost(&mut entries.map(|entry| entry.at_most(Element::MAX.into()) as Element))
        };
        if let Some(options) = pattern.moves_passing(law, heap, &test, limit, budget)? {
            return Ok(options
                .map(|heaps| game.with_numbers(&heaps).expect("a code's heaps have any size")));
        }
    }
    let mut found = Found::new(limit);
    for parts in game.moves(part, budget)?.iter() {
        budget.check()?;
        let heaps = game.heap_sizes(parts).expect("the quotient has taken in this heap's moves");
        if is_lost(&mut heaps.iter().filter_map(|heap| quotient.element(heap))) {
            found.add(|| parts.to_vec());
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use grundy_core::Convention;

    use super::*;
    use crate::Solver;
    use crate::testing::{HeapSums, next_positions, position};

    const QUERY: Query =
        Query { convention: Convention::Misere, moves: 1 << 20, value: false, is_bare: false };

    #[test]
    fn quotients_of_random_codes_agree_with_plain_search() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(12), Budget::unlimited());
        for round in 0..50 {
            let word = match round % 5 {
                0 => format!("0.{:02X}", rng.u32(..256)),
                1 => format!("4.{:o}", rng.u32(..64)),
                _ => format!("0.{:03o}", rng.u32(..512)),
            };
            let game: Game = word.parse().unwrap();
            let (mut quotient, mut sums) =
                (game.quotient(&budget).unwrap(), HeapSums::new(&game, 15));
            // A quotient that outgrows a little memory is tested as far as it got.
            let _ = game.extend_quotient(
                &mut quotient,
                Some(&Nat::new(14)),
                &budget.clone().with_memory(300_000),
            );
            for _ in 0..8 {
                let sizes = [15, 8, 5].map(|end| rng.u32(..end.min(quotient.len() as u32)));
                let position = game.position(sizes.map(|size| size.to_string())).unwrap();
                let solution =
                    solve(&position, &sizes.map(Nat::from), &quotient, QUERY, &budget).unwrap();
                let plain = sums.solve(sizes.to_vec());
                assert_eq!(solution.outcome == Outcome::P, plain.misere == 0, "{position}");
                assert_eq!(solution.winning.count, Some(plain.misere_wins.into()), "{position}");
            }
        }
    }

    #[test]
    fn one_question_has_one_plan_on_any_number_of_threads() {
        for line in ["0.07 24 21 9", "0.77 30 11", "0.6 17 9"] {
            let [one, several] = [1, 3].map(|threads| {
                let lines = std::sync::Arc::new(std::sync::Mutex::new(Vec::new()));
                let log = lines.clone();
                let budget = Budget::unlimited().with_threads(threads);
                let budget = budget.with_log(move |line| log.lock().unwrap().push(line.to_owned()));
                let options = crate::Options::default().convention(Convention::Misere);
                let method = crate::solve(&position(line), &options, &budget).unwrap().method;
                (method, lines.lock().unwrap().clone())
            });
            assert!(one.1.iter().any(|line| line.contains(" steps")), "{one:?}");
            assert_eq!(one, several);
        }
    }

    #[test]
    fn moves_found_through_a_period_are_all_the_lost_options() {
        let (mut solver, budget) = (Solver::new(), Budget::unlimited());
        for line in ["kayles 500 9", "kayles 437 25 5", "0.15 450 14", "0.123 600 8", "0.75 433 2"]
        {
            let position = position(line);
            let found = attempt(
                &mut solver.knowledge,
                &position,
                QUERY,
                &budget.clone().with_memory(1 << 24),
            )
            .unwrap();
            let found = match found {
                Attempt::Solved(found) => Some(found),
                Attempt::Declined(_) => None,
            };
            let options = crate::Options::default().convention(Convention::Misere).all_moves();
            let lost = next_positions(&position).into_iter().filter(|next| {
                solver.outcome(next, Convention::Misere, &budget).unwrap() == Outcome::P
            });
            let lost = lost.count();
            assert!(found.is_none_or(|found| found.winning.moves.len() == lost), "{line}");
            assert_eq!(
                solver.solve(&position, &options, &budget).unwrap().winning.len(),
                lost,
                "{line}"
            );
        }
    }
}
