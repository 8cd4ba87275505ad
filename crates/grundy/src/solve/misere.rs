//! Misère sums of heaps, by the game's quotient or by search, whichever gets there first.
//!
//! A quotient answers any position at once but may be infinite, and search suits only small
//! positions. Neither cost can be foreseen, so they take turns of growing length.

use std::time::{Duration, Instant};

use grundy_core::number::Nat;
use grundy_core::text::{abridge, listing};
use grundy_core::{Budget, Error, ErrorKind, Outcome, Result};
use grundy_engine::found::Found;
use grundy_engine::heaps::splits::Goal;
use grundy_engine::misere::quotient::{Builder, Element};
use grundy_engine::ruleset::Moves;
use hashbrown::HashMap;

use super::{Route, Solution, Solver, Winning, with_outcome};
use crate::Explanation;
use crate::games::erased::Part;
use crate::games::family::{Form, Options, Query, Step};
use crate::games::{Game, Position};

const METHOD: &str = "quotient";
const FIRST_TURN: Duration = Duration::from_millis(40);

/// One game's quotient so far, and the time that it and search have had.
pub(super) struct Race {
    game: Game,
    /// `None` if the game has no quotient.
    quotient: Option<Builder>,
    /// Whether the quotient can never take in its next heap.
    is_stuck: bool,
    on_quotient: Duration,
    on_search: Duration,
}

impl Solver {
    /// Solves a misère position if it is a sum of heaps of one game.
    pub(super) fn by_quotient(
        &mut self,
        position: &Position,
        query: Query,
        budget: &Budget,
    ) -> Result<Option<Solution>> {
        let Some((index, heaps)) = self.enter(position, budget) else { return Ok(None) };
        let largest = heaps.iter().max().cloned().unwrap_or_default();
        let mut search_fault: Option<Error> = None;
        loop {
            let race = &mut self.races[index];
            let Some(quotient) = &mut race.quotient else { return Ok(None) };
            if quotient.element(&largest).is_some() {
                return solve(position, &heaps, quotient, query, budget).map(Some);
            }
            let progress = format!(
                "the quotient has order {} up to heap {}",
                quotient.monoid().order(),
                quotient.len().saturating_sub(1)
            );
            let stop = |error: Error| error.with_learnt(&progress);
            budget.check().map_err(stop)?;
            let (started, turn) = (Instant::now(), FIRST_TURN.max(race.on_quotient));
            if !race.is_stuck && (search_fault.is_some() || race.on_quotient <= race.on_search) {
                let share =
                    if search_fault.is_some() { budget.clone() } else { budget.at_most(turn) };
                let extended = race.game.extend_quotient(quotient, Some(&largest), &share);
                race.on_quotient += started.elapsed();
                race.is_stuck = extended.is_err_and(|error| !is_pause(&error));
            } else if let Some(fault) = search_fault {
                return Err(stop(fault));
            } else {
                let share = if race.is_stuck { budget.clone() } else { budget.at_most(turn) };
                let searched = self.search(position, query.convention, &share);
                self.races[index].on_search += started.elapsed();
                match searched {
                    Ok(_) => return Ok(None),
                    Err(error) if is_pause(&error) => {}
                    Err(error) if error.is_limit() => search_fault = Some(error),
                    Err(error) => return Err(error),
                }
            }
        }
    }

    /// The number of the position's race, and its heaps.
    fn enter(&mut self, position: &Position, budget: &Budget) -> Option<(usize, Vec<Nat>)> {
        let game = position.game();
        let code = |game: &Game| {
            matches!(game.rules.form(), Some(Form::Code(_))).then(|| game.stored_name())
        };
        let is_same =
            |other: &Game| other.is(game) || code(game).is_some() && code(other) == code(game);
        if !position.games().all(is_same) {
            return None;
        }
        let index = self.races.iter().position(|race| race.game.is(game)).unwrap_or_else(|| {
            let (game, quotient) = (game.clone(), game.quotient(budget).ok());
            self.races.push(Race {
                game,
                quotient,
                is_stuck: false,
                on_quotient: Duration::ZERO,
                on_search: Duration::ZERO,
            });
            self.races.len() - 1
        });
        self.races[index].quotient.as_ref()?;
        let size = |(.., part): (_, _, _, &Part)| {
            game.heap_sizes(std::slice::from_ref(part)).filter(|sizes| sizes.len() == 1)?.pop()
        };
        Some((index, position.parts().map(size).collect::<Option<_>>()?))
    }

    pub(super) fn explain_quotient(
        &mut self,
        position: &Position,
        budget: &Budget,
        out: &mut Explanation,
    ) {
        let Some((index, heaps)) = self.enter(position, budget) else { return };
        let Some(quotient) = &self.races[index].quotient else { return };
        let (monoid, names) = (quotient.monoid(), quotient.monoid().names());
        let scope = match quotient.period() {
            Some(period) => format!(
                "; from heap {} on, the heaps' elements repeat with the proved period {}",
                period.start, period.length
            ),
            None => format!(" up to heap {}", quotient.len() - 1),
        };
        out.say(format!(
            "In misère play each heap has an element of a monoid, the game's quotient, in place of a value. A sum is \
             lost exactly when the product of its heaps' elements is in the P-set. This quotient has order {}{scope}.",
            monoid.order()
        ));
        let elements: Vec<Element> =
            heaps.iter().filter_map(|heap| quotient.element(heap)).collect();
        let name = |x: Element| names[usize::from(x)].clone();
        let product = elements.iter().fold(0, |product, &x| monoid.times(product, x));
        let mut rows = vec![vec!["heap".to_owned(), "element".to_owned()]];
        rows.extend(
            heaps
                .iter()
                .zip(&elements)
                .take(16)
                .map(|(heap, &x)| vec![abridge(&heap.to_string()), name(x)]),
        );
        rows.extend((heaps.len() > 16).then(|| vec![format!("{} more", heaps.len() - 16)]));
        rows.push(vec!["product".to_owned(), name(product)]);
        out.table(rows, Vec::new());
        let p_set = listing(
            &monoid.elements().filter(|&x| monoid.is_lost(x)).map(name).collect::<Vec<_>>(),
            ", ",
        );
        let verdict = if monoid.is_lost(product) {
            "is in it: the player to move loses"
        } else {
            "is not in it: the player to move wins"
        };
        out.say(format!("The P-set is {{{p_set}}}, and {} {verdict}.", name(product)));
    }
}

/// Whether the work could go on if it were given more time.
fn is_pause(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::OutOfTime | ErrorKind::Cancelled)
}

/// The quotient covers every heap.
fn solve(
    position: &Position,
    heaps: &[Nat],
    quotient: &Builder,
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
    Ok(Solution { outcome, value: None, winning, methods: vec![METHOD], route: Route::Quotient })
}

/// The options of a heap that are lost together with other heaps whose product is `rest`.
fn moves_to_loss(
    game: &Game,
    part: &Part,
    heap: &Nat,
    quotient: &Builder,
    rest: Element,
    limit: usize,
    budget: &Budget,
) -> Result<Options<Part>> {
    let monoid = quotient.monoid();
    let times =
        |product, heap: &Nat| monoid.times(product, quotient.element(heap).unwrap_or_default());
    let mut found = Found::new(limit);
    if let (Some(Form::Code(code)), Some(period)) = (game.rules.form(), quotient.period()) {
        let is_lost = |heaps: &[u64]| {
            monoid.is_lost(heaps.iter().fold(rest, |product, &heap| times(product, &heap.into())))
        };
        let options = Goal::Test(period, &is_lost).options(&code, heap, limit, budget)?;
        let moves =
            options.moves.iter().map(|heaps| game.heaps(heaps)).collect::<Result<Vec<_>>>()?;
        found.add_many(options.count, moves.into_iter());
        return Ok(found);
    }
    let mut moves = Moves::new(budget);
    game.rules.moves(part, &mut moves)?;
    for parts in moves.iter() {
        budget.check()?;
        let heaps = game.heap_sizes(parts).expect("the quotient has taken in this heap's moves");
        if monoid.is_lost(heaps.iter().fold(rest, times)) {
            found.add(|| parts.to_vec());
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use grundy_core::Convention;

    use super::*;
    use crate::testing::{HeapSums, next_positions, position};

    const QUERY: Query = Query { convention: Convention::Misere, moves: 1 << 20, value: false };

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
    fn moves_found_through_a_period_are_all_the_lost_options() {
        let (mut solver, budget) = (Solver::new(), Budget::unlimited());
        for line in ["kayles 500 9", "kayles 437 25 5", "0.15 450 14", "0.123 600 8", "0.75 433 2"]
        {
            let position = position(line);
            let found =
                solver.by_quotient(&position, QUERY, &budget.clone().with_memory(1 << 24)).unwrap();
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
