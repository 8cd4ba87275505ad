//! Rules in which a move takes amounts from a fixed set, whenever the state holds that much.
//!
//! Each result must be the state less amounts that depend only on the loops. A bound or a condition may depend on the
//! state, but only so that a larger state allows more. So a move is allowed everywhere if it is at the least state
//! that holds its amounts, which is checked for each.

use grundy_core::budget::{Lease, Meter};
use grundy_core::expr::{Comparison, Expr, Node};
use grundy_core::{Budget, Result};

use crate::analysis::slope;
use crate::form::{Clause, Items, NamedSequence, Qualifier};
use crate::program::Program;
use crate::state::State;
use crate::walker::GO_ON;

/// The most turns of loops.
const MAX_TURNS: usize = 1 << 22;

/// Whether the syntax has that shape.
pub(super) fn may_apply(program: &Program) -> bool {
    let arity = program.arity();
    let is_free = |expr: &Expr| (0..arity).all(|place| !expr.mentions(place));
    let rises = |expr: &Expr| (0..arity).all(|place| expr.is_rising(place));
    let qualifies = |qualifier: &Qualifier| match qualifier {
        Qualifier::If(condition) => stays_true(condition, &is_free, &rises),
        Qualifier::For(Items::Range(ends)) => {
            is_free(&ends[0]) && rises(&ends[1]) && ends[2].word() > Some(0)
        }
        Qualifier::For(Items::List(items)) => items.iter().all(is_free),
        Qualifier::For(Items::Of(NamedSequence::Primes, bound)) => rises(bound),
        Qualifier::For(_) => false,
    };
    let is_shifted = |(place, number): (usize, &Expr)| {
        slope(number, place) == Some(1)
            && (0..arity).all(|other| other == place || !number.mentions(other))
    };
    let suits = |clause: &Clause| {
        matches!(clause.targets(), [target] if target.state.iter().enumerate().all(is_shifted))
            && clause.qualifiers.iter().all(qualifies)
    };
    !program.has_lists() && !program.splits() && program.clauses().iter().all(suits)
}

/// Whether `condition`, once it holds, holds for every larger state.
fn stays_true(
    condition: &Expr,
    is_free: &dyn Fn(&Expr) -> bool,
    rises: &dyn Fn(&Expr) -> bool,
) -> bool {
    match &condition.node {
        _ if is_free(condition) => true,
        Node::And(pair) | Node::Or(pair) => {
            pair.iter().all(|part| stays_true(part, is_free, rises))
        }
        Node::Compare(left, links) => match &links[..] {
            [(Comparison::Greater | Comparison::AtLeast, right)] => rises(left) && is_free(right),
            [(Comparison::Less | Comparison::AtMost, right)] => is_free(left) && rises(right),
            _ => false,
        },
        _ => false,
    }
}

/// For each clause, the amounts that states up to `corner` can give, in order. `None` if a bound or a condition ever
/// forbids a move, or if a move takes nothing or adds.
pub(super) fn amounts(
    program: &Program,
    corner: &[i64],
    budget: &Budget,
) -> Result<Option<Vec<Vec<State>>>> {
    let mut meter = budget.meter();
    match program.walk(&vec![0; corner.len()], |_| meter.spend(16).and(GO_ON)) {
        Err(error) if error.is_limit() => return Err(error),
        Err(_) => return Ok(None),
        Ok(()) => {}
    }
    let mut lister = Lister {
        program,
        variables: corner.to_vec(),
        amounts: Vec::new(),
        turns: 0,
        meter,
        stop: Ok(()),
    };
    let (mut all, mut lease) = (Vec::new(), Lease::default());
    for clause in program.clauses() {
        if lister.from(clause, 0).is_none() {
            return lister.stop.map(|()| None);
        }
        lease.resize(budget, lister.turns * (32 + 16 * corner.len()))?;
        lister.amounts.sort_unstable();
        lister.amounts.dedup();
        all.push(std::mem::take(&mut lister.amounts));
    }
    Ok(Some(all))
}

struct Lister<'a> {
    program: &'a Program,
    /// The corner, and then the items of the loops.
    variables: Vec<i64>,
    amounts: Vec<State>,
    turns: usize,
    meter: Meter<'a>,
    stop: Result<()>,
}

impl Lister<'_> {
    fn from(&mut self, clause: &Clause, at: usize) -> Option<()> {
        let value = |expr: &Expr| expr.evaluate(&self.variables).ok();
        match clause.qualifiers.get(at) {
            None => self.finish(clause),
            Some(Qualifier::If(condition)) if value(condition)? == 0 => Some(()),
            Some(Qualifier::If(_)) => self.from(clause, at + 1),
            Some(Qualifier::For(Items::Range(ends))) => {
                let items = (value(&ends[0])?..=value(&ends[1])?)
                    .step_by(value(&ends[2])?.try_into().ok()?);
                self.each(clause, at, items)
            }
            Some(Qualifier::For(Items::List(items))) => {
                self.each(clause, at, items.iter().map(value).collect::<Option<Vec<_>>>()?)
            }
            Some(Qualifier::For(Items::Of(_, bound) | Items::Each(bound))) => {
                let bound = value(bound)?;
                let sieve = self.program.primes.up_to(bound)?;
                self.each(
                    clause,
                    at,
                    sieve
                        .primes_from(2)
                        .map(|prime| prime as i64)
                        .take_while(|&prime| prime <= bound),
                )
            }
        }
    }

    /// What rises with the state is only known to do so while no variable is negative.
    fn each(
        &mut self,
        clause: &Clause,
        at: usize,
        items: impl IntoIterator<Item = i64>,
    ) -> Option<()> {
        for item in items {
            (self.turns, self.stop) = (self.turns + 1, self.meter.spend(64));
            self.variables.push(item);
            (item >= 0 && self.turns <= MAX_TURNS && self.stop.is_ok())
                .then(|| self.from(clause, at + 1))??;
            self.variables.pop();
        }
        Some(())
    }

    fn finish(&mut self, clause: &Clause) -> Option<()> {
        let numbers =
            clause.targets()[0].state.iter().map(|number| number.evaluate(&self.variables).ok());
        let left: State = numbers.collect::<Option<_>>()?;
        if left.iter().any(|&number| number < 0) {
            return Some(());
        }
        let amounts: State =
            self.variables.iter().zip(&left).map(|(whole, left)| whole - left).collect();
        (amounts.iter().all(|&amount| amount >= 0) && amounts.iter().any(|&amount| amount > 0))
            .then_some(())?;
        let least = [&amounts[..], &self.variables[amounts.len()..]].concat();
        let (value, mut items) =
            (|expr: &Expr| expr.evaluate(&least).ok(), least[amounts.len()..].iter());
        for qualifier in &clause.qualifiers {
            let allows = match qualifier {
                Qualifier::If(condition) => value(condition)? != 0,
                Qualifier::For(Items::List(_)) => items.next().is_some(),
                Qualifier::For(Items::Range(ends)) => *items.next()? <= value(&ends[1])?,
                Qualifier::For(Items::Of(_, bound) | Items::Each(bound)) => {
                    *items.next()? <= value(bound)?
                }
            };
            allows.then_some(())?;
        }
        self.amounts.push(amounts);
        Some(())
    }
}
