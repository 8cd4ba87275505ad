//! One row of coins: the values of lone heads, and the moves at a head.

use grundy_core::number::Nat;
use grundy_core::{Budget, Error, ErrorKind, Result};
use grundy_engine::heaps::table::Table;

use super::code::Code;
use super::mex::LoneHeads;
use super::theorems::{Formula, Runs};
use crate::game::Method;

/// The furthest place whose moves are gone through.
const MAX_PLACE: usize = 1 << 24;
/// The work that goes into looking for a move that need not exist.
const GLANCE: u64 = 1 << 20;

pub(super) struct Line {
    code: Code,
    pub(super) formula: Option<Formula>,
    table: Table,
}

/// Visits the lower coins of each move at `place`, until `visit` says to stop.
pub(super) fn each_move(
    code: &Code,
    place: &Nat,
    budget: &Budget,
    visit: &mut dyn FnMut(Runs) -> Result<bool>,
) -> Result<()> {
    // Within a span, all places past it have the same moves.
    let shift = code.span().map_or(Nat::ZERO, |span| place.saturating_sub(&(span + 1).into()));
    let near = (place - &shift).at_most(MAX_PLACE);
    if near == MAX_PLACE {
        return Err(Error::out_of_reach(format!(
            "a head at place {} has too many moves to go through",
            place.brief()
        )));
    }
    let runs = |coins: &[usize]| {
        coins
            .chunk_by(|a, b| a + 1 == *b)
            .map(|run| [run[0], run[run.len() - 1]].map(|coin| &shift + coin as u64))
            .collect()
    };
    code.each_set(near, &mut budget.meter(), &mut |coins| visit(runs(coins))).map(drop)
}

pub(super) fn coins(runs: &Runs) -> impl Iterator<Item = Nat> {
    runs.iter().flat_map(|[first, last]| first.clone().up_to(last.clone()))
}

/// A move of `code` at `place` whose lower coins have this `value`, and so xor to `target`. Unless that `is_sure` to exist, it
/// looks only for a while.
pub(super) fn search(
    code: &Code,
    place: &Nat,
    value: &dyn Fn(&Nat) -> Nat,
    target: &Nat,
    is_sure: bool,
    budget: &Budget,
) -> Result<Option<Runs>> {
    let mut found = None;
    let searched = each_move(
        code,
        place,
        &if is_sure { budget.clone() } else { budget.turn(GLANCE) },
        &mut |runs| {
            found = (coins(&runs).fold(Nat::ZERO, |sum, coin| sum ^ value(&coin)) == *target)
                .then_some(runs);
            Ok(found.is_none())
        },
    );
    match searched {
        Err(error) if !is_sure && error.kind() == ErrorKind::OutOfTime => {
            budget.check().map(|()| None)
        }
        searched => searched.map(|()| found),
    }
}

impl Line {
    pub(super) fn new(code: &Code) -> Self {
        Self {
            code: code.clone(),
            formula: Formula::of(code),
            table: Table::new(LoneHeads(code.clone())),
        }
    }

    pub(super) fn value(&mut self, place: &Nat, budget: &Budget) -> Result<Nat> {
        self.formula.map_or_else(|| self.table.value(place, budget), |formula| formula.value(place))
    }

    pub(super) fn method(&self, place: &Nat) -> Method {
        self.formula
            .map(|_| Method::FORMULA)
            .or(self.table.law_for(place).map(Method::Law))
            .unwrap_or(Method::Table)
    }

    /// A move at `place` whose lower coins' values xor to `target`. It finds one whenever that is below the value of `place`.
    pub(super) fn set_for(
        &mut self,
        place: &Nat,
        target: &Nat,
        budget: &Budget,
    ) -> Result<Option<Runs>> {
        let is_sure = *target < self.value(place, budget)?;
        match self.formula {
            Some(formula) => Ok(formula.set_for(place, target)),
            None => {
                search(&self.code, place, &|coin| self.table.get(coin), target, is_sure, budget)
            }
        }
    }
}
