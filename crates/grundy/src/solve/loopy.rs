//! Sums in which play can go on for ever. They never reach the search, which assumes that it ends.
//!
//! Only moves that make progress count as winning: those that cannot be undone, and of the others
//! the ones that come nearest to the end. The first kind run out, so a player who makes only such
//! moves ends the game.

use grundy_core::budget::Lease;
use grundy_core::text::{abridge, listing};
use grundy_core::{Budget, Convention, Outcome, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::retrograde::Product;
use grundy_engine::ruleset::Moves;
use hashbrown::HashMap;

use super::searching::Mixture;
use super::{Route, Solution, Solver, Winning, note, valued, with_outcome};
use crate::Explanation;
use crate::games::Position;
use crate::games::erased::Part;
use crate::games::family::{Headway, Options, Query, Step};

/// How many parts an explanation shows.
const ROWS: usize = 16;

/// What settled a sum with cycles.
pub(super) enum Working {
    Values(Vec<(Value, &'static str)>),
    Product { positions: usize, distance: Option<u32> },
}

/// A part's moves to the value that it must take.
enum Replies {
    Ending(Options<Part>),
    Circling(Vec<(Headway, Vec<Part>)>),
}

impl Solver {
    /// Whether play can go on for ever. Every part is asked, since each may refuse the question.
    pub(crate) fn circles(
        &mut self,
        position: &Position,
        convention: Convention,
        budget: &Budget,
    ) -> Result<bool> {
        position.parts().try_fold(false, |any, (.., game, part)| {
            Ok(any | self.session(game).circles(part, convention, budget)?)
        })
    }

    pub(super) fn with_cycles(
        &mut self,
        position: &Position,
        query: Query,
        budget: &Budget,
    ) -> Result<Solution> {
        if query.convention == Convention::Misere {
            return by_product(position, query, budget);
        }
        let values = self.values(position, budget)?;
        let sum = valued::total(&values);
        if sum == Value::Win {
            return self.by_values(position, query, budget);
        }
        let (outcome, mut methods) = (sum.outcome(), Vec::new());
        values.iter().for_each(|(_, method)| note(&mut methods, method));
        let winning = match outcome == Outcome::N && query.moves > 0 {
            true => self
                .advancing_moves(position, &values, query.moves, budget)
                .map_err(|error| with_outcome(error, outcome))?,
            false => Found::new(0),
        };
        let route = Route::Cycles(Working::Values(values));
        Ok(Solution { outcome, value: Some(sum), winning, methods, route })
    }

    /// Of the moves to value 0, those with the least sum of ranks and then those that are final.
    fn advancing_moves(
        &mut self,
        position: &Position,
        values: &[(Value, &'static str)],
        limit: usize,
        budget: &Budget,
    ) -> Result<Winning> {
        let (mut replies, mut least) = (HashMap::new(), i64::MAX);
        let (mut lease, mut held) = (Lease::default(), 0);
        let targets = valued::targets(values, Convention::Normal);
        for ((term, _, game, part), target) in position.parts().zip(targets) {
            if matches!(target, Value::Loopy(_)) || replies.contains_key(&(term, part)) {
                continue;
            }
            budget.check()?;
            let session = self.session(game);
            let circles = session.circles(part, Convention::Normal, budget)?;
            let found = session.moves_to(
                part,
                &target,
                if circles { usize::MAX } else { limit },
                budget,
            )?;
            held += 128 * (1 + found.moves.len());
            lease.resize(budget, held)?;
            if !circles {
                least = if found.moves.is_empty() { least } else { least.min(0) };
                replies.insert((term, part), Replies::Ending(found));
                continue;
            }
            let mut measured = Vec::new();
            for to in found.moves {
                let headway = session.headway(part, &to, budget)?;
                least = least.min(headway.change);
                measured.push((headway, to));
            }
            measured.sort_by_key(|(headway, _)| headway.change);
            replies.insert((term, part), Replies::Circling(measured));
        }
        let (mut best, mut rest, mut meter) =
            (Found::new(limit), Found::new(limit), budget.meter());
        for (term, index, _, part) in position.parts() {
            let step = |to: &Vec<Part>| (term, Step { index, to: to.clone() });
            match replies.get(&(term, part)) {
                None => {}
                Some(Replies::Ending(found)) => {
                    rest.add_many(found.count.clone(), found.moves.iter().map(step));
                }
                Some(Replies::Circling(measured)) => {
                    meter.spend(8 * measured.len())?;
                    for (headway, to) in measured {
                        if headway.change == least {
                            best.add(|| step(to));
                        } else if !headway.may_return {
                            rest.add(|| step(to));
                        }
                    }
                }
            }
        }
        best.absorb(rest, |step| step);
        Ok(best)
    }
}

fn by_product(position: &Position, query: Query, budget: &Budget) -> Result<Solution> {
    let games: Vec<_> = position.terms.iter().map(|term| term.game.clone()).collect();
    let numbers: Vec<usize> =
        games.iter().map(|game| games.iter().take_while(|known| !known.is(game)).count()).collect();
    let root: Vec<_> =
        position.parts().map(|(term, .., part)| (numbers[term], part.clone())).collect();
    let product = Product::new(&Mixture(games), &root, query.convention, budget).map_err(
        |error| match error.is_limit() && error.hint().is_none() {
            true => error.with_hint(
                "misère values do not add, so with cycles every position that play can reach \
                     must be listed; try fewer tokens or smaller games",
            ),
            false => error,
        },
    )?;
    let (outcome, mut timed) = (product.outcome(), Vec::new());
    if outcome == Outcome::N && query.moves > 0 {
        for ((term, index, game, part), key) in position.parts().zip(&root) {
            let mut moves = Moves::new(budget);
            game.rules.moves(part, &mut moves)?;
            for to in moves.iter() {
                budget.check()?;
                let keys: Vec<_> = to.iter().map(|part| (key.0, part.clone())).collect();
                let step = |distance| (distance, (term, Step { index, to: to.to_vec() }));
                timed.extend(product.after(key, &keys).map(step));
            }
        }
    }
    timed.sort_by_key(|&(distance, _)| distance);
    let mut winning = Found::new(query.moves);
    winning.add_many(Some(timed.len().into()), timed.into_iter().map(|(_, step)| step));
    let working = Working::Product { positions: product.len(), distance: product.distance() };
    let (methods, route) = (vec!["retrograde"], Route::Cycles(working));
    Ok(Solution { outcome, value: None, winning, methods, route })
}

impl Working {
    pub(super) fn explain(&self, position: &Position, outcome: Outcome, out: &mut Explanation) {
        match self {
            Self::Values(values) => explain_values(position, values, out),
            Self::Product { positions, distance } => {
                out.say(format!(
                    "In misère play the values of the parts do not settle their sum, so all {positions} positions \
                     that play can reach were listed. A player with no move wins. Working back from there, a position \
                     is won if some move leads to a lost one, and lost if every move leads to a won one."
                ));
                out.say(match distance {
                    None => "This position is never settled in that way, so neither player can force a win.".to_owned(),
                    Some(distance) => format!(
                        "The player to move {}. If the winner hurries and the loser delays, the number of moves left is {distance}.",
                        if outcome == Outcome::N { "wins" } else { "loses" }
                    ),
                });
            }
        }
        if outcome == Outcome::N {
            out.say("A move can keep the win and yet lead round in a circle. Only moves that make progress are listed.");
        }
    }
}

fn explain_values(position: &Position, values: &[(Value, &'static str)], out: &mut Explanation) {
    out.say(
        "With cycles, a part has the value n if it has moves to each smaller value and none to n, and any other move \
         can be answered by one back to n that is nearer the end. It then plays like a Nim heap of n. Any other part \
         has the value inf(K), where K lists the finite values that it can move to.",
    );
    let mut rows = vec![vec!["part".to_owned(), "value".to_owned()]];
    rows.extend(position.parts().zip(values).take(ROWS).map(|((.., game, part), (value, _))| {
        let words = listing(&game.rules.words(std::slice::from_ref(part)), " ");
        let is_sum = position.terms.len() > 1;
        let name = if is_sum { format!("{} {words}", abridge(game.name())) } else { words };
        vec![name, abridge(&value.to_string())]
    }));
    if values.len() > ROWS {
        rows.push(vec![format!("and {} more", values.len() - ROWS)]);
    }
    out.table(rows, Vec::new());
    let (loopy, finite): (Vec<_>, Vec<_>) =
        values.iter().cloned().partition(|(value, _)| matches!(value, Value::Loopy(_)));
    let rest = abridge(&valued::total(&finite).to_string());
    out.say(match (loopy.len(), valued::total(values).outcome()) {
        (0, Outcome::P) => "The nim sum (xor) of the values is 0, so the player to move loses.".to_owned(),
        (0, _) => format!("The nim sum (xor) of the values is {rest}, not 0, so the player to move wins by making it 0."),
        (1, Outcome::N) => format!(
            "The finite values have the nim sum (xor) {rest}, and the infinite part can move to that value, which makes \
             the total 0: the player to move wins."
        ),
        (1, _) => format!(
            "The finite values have the nim sum (xor) {rest}, and the infinite part cannot move to that value. No move \
             makes the total 0, and no player is ever forced to allow one: the game is drawn."
        ),
        _ => "More than one part is infinite, and no move makes them all finite: the game is drawn.".to_owned(),
    });
}
