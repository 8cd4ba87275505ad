//! Misère play of rules whose parts are plain heaps of a built-in game, or all become so after one move. The quotient
//! of that game then settles them.

use grundy_core::{Budget, Convention, Outcome, Result};
use grundy_engine::found::Found;

use super::{Attempt, plan, try_each_move};
use crate::game::{Method, Position, Query, Step};
use crate::games::rules::PlainHeaps;
use crate::solve::knowledge::Knowledge;
use crate::solve::solution::{Grounds, Solution};

/// Search is quick up to the first of these many counters. Up to the second, the moves of the rules can all be tried.
const SIZES: [u64; 2] = [24, 1 << 12];

pub(super) fn attempt(
    knowledge: &mut Knowledge,
    position: &Position,
    query: Query,
    budget: &Budget,
) -> Result<Attempt> {
    const DECLINED: Attempt =
        Attempt::Declined("the parts are not heaps of a built-in game in disguise");
    let ([term], Convention::Misere) = (&position.terms[..], query.convention) else {
        return Ok(DECLINED);
    };
    let Some(mut heaps) =
        PlainHeaps::new(&term.game).filter(|_| PlainHeaps::size(&term.parts) > SIZES[0])
    else {
        return Ok(DECLINED);
    };
    let is_large = PlainHeaps::size(&term.parts) > SIZES[1];
    if let Some(plain) = heaps.position(&term.parts) {
        let Solution { outcome, winning, methods, .. } = plan(
            knowledge,
            &plain,
            Query { moves: if is_large { query.moves } else { 0 }, ..query },
            budget,
        )?;
        let winning = if is_large || outcome == Outcome::P || query.moves == 0 {
            winning.map(|(term_number, Step { index, to })| {
                (term_number, Step { index, to: heaps.lift(&term.parts[index], &to) })
            })
        } else {
            try_each_move(knowledge, position, query, budget)?
        };
        return Ok(Attempt::Solved(Solution {
            outcome,
            value: None,
            winning,
            methods,
            grounds: Grounds::PlainHeaps,
        }));
    }
    let [part] = &term.parts[..] else { return Ok(DECLINED) };
    let moves = term.game.moves(part, budget)?;
    if moves.len() == 0
        || !moves.iter().all(|parts| parts.is_empty() || heaps.position(parts).is_some())
    {
        return Ok(DECLINED);
    }
    let all =
        try_each_move(knowledge, position, Query { moves: query.moves.max(1), ..query }, budget)?;
    let (outcome, mut winning) = (Outcome::lost_if(all.moves.is_empty()), Found::new(query.moves));
    winning.absorb(all, |step| step);
    Ok(Attempt::Solved(Solution {
        outcome,
        value: None,
        winning,
        methods: Method::Quotient.into(),
        grounds: Grounds::PlainHeaps,
    }))
}
