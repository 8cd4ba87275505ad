//! A lone game's own theorem about a whole position.

use grundy_core::{Budget, Result};

use super::Attempt;
use crate::game::{Position, Query, Verdict};
use crate::solve::knowledge::Knowledge;
use crate::solve::solution::{Grounds, Solution};

pub(super) fn attempt(
    knowledge: &mut Knowledge,
    position: &Position,
    query: Query,
    budget: &Budget,
) -> Result<Attempt> {
    let [term] = &position.terms[..] else {
        return Ok(Attempt::Declined("no theorem covers a sum of games"));
    };
    let (can, mut cx) = knowledge.session(&term.game).open(budget);
    let Some(theorem) = &can.theorem else {
        return Ok(Attempt::Declined("this game has none for whole positions"));
    };
    let Some(Verdict { outcome, value, winning, method }) =
        theorem.decide(&term.parts, query, &mut cx)?
    else {
        return Ok(Attempt::Declined("this game's theorem does not cover the position"));
    };
    let winning = winning.map(|step| (0, step));
    Ok(Attempt::Solved(Solution {
        outcome,
        value,
        winning,
        methods: method.into(),
        grounds: Grounds::Theorem,
    }))
}
