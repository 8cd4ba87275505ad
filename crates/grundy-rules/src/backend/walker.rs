//! The plain meaning of rules: the moves from one state, one at a time. It is the reference for
//! every other back end.

use std::ops::ControlFlow;

use grundy_core::expr::{Expr, Fault};
use grundy_core::{Error, Result};
use smallvec::SmallVec;

use crate::form::{Clause, Items, NamedSequence, Qualifier, Target, complaint};
use crate::program::Program;

/// What [`Program::walk`] meets.
pub enum Event<'a> {
    /// A turn of a loop, which may give no move. It is the time to poll the budget.
    Turn,
    Win,
    /// A move. Each part is its state followed by its number of copies, which is at least 1.
    Move(&'a [i64]),
}

pub type Flow = Result<ControlFlow<()>>;
pub const GO_ON: Flow = Ok(ControlFlow::Continue(()));
pub const STOP: Flow = Ok(ControlFlow::Break(()));

impl Program {
    /// Visits the moves from `state` in the order of the clauses. A move may come more than once.
    pub fn walk(&self, state: &[i64], visit: impl FnMut(Event<'_>) -> Flow) -> Result<()> {
        let (variables, parts) = (SmallVec::from_slice(state), SmallVec::new());
        let mut walk = Walk { program: self, variables, parts, visit };
        for clause in self.clauses() {
            if walk.from(clause, 0)?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

struct Walk<'a, V> {
    program: &'a Program,
    variables: SmallVec<[i64; 8]>,
    parts: SmallVec<[i64; 8]>,
    visit: V,
}

impl<V: FnMut(Event<'_>) -> Flow> Walk<'_, V> {
    /// Runs `clause` from qualifier number `at` on.
    fn from(&mut self, clause: &Clause, at: usize) -> Flow {
        match clause.qualifiers.get(at) {
            None => self.finish(clause),
            Some(Qualifier::If(condition)) => match self.evaluate(clause, condition)? {
                0 => GO_ON,
                _ => self.from(clause, at + 1),
            },
            Some(Qualifier::For(Items::Range(ends))) => {
                let first = self.evaluate(clause, &ends[0])?;
                let bound = self.evaluate(clause, &ends[1])?;
                let step = self.evaluate(clause, &ends[2])?;
                if step == 0 {
                    return Err(self.error(clause, Fault::Undefined("is a step of 0"), &ends[2]));
                }
                let items = std::iter::successors(Some(first), |item| item.checked_add(step));
                let within = |item: &i64| if step > 0 { *item <= bound } else { *item >= bound };
                self.each(clause, at, items.take_while(within))
            }
            Some(Qualifier::For(Items::List(items))) => {
                let items = items.iter().map(|item| self.evaluate(clause, item));
                let items: SmallVec<[i64; 8]> = items.collect::<Result<_>>()?;
                self.each(clause, at, items)
            }
            Some(Qualifier::For(Items::Of(NamedSequence::Primes, argument))) => {
                let bound = self.evaluate(clause, argument)?;
                let sieve = self.program.primes.up_to(bound);
                let sieve = sieve.map_err(|fault| self.error(clause, fault, argument))?;
                let primes = sieve.primes_from(2).map(|prime| prime as i64);
                self.each(clause, at, primes.take_while(|&prime| prime <= bound))
            }
            Some(Qualifier::For(Items::Of(source, argument))) => {
                let mut items = Vec::new();
                source.list(self.evaluate(clause, argument)?, &mut items);
                self.each(clause, at, items)
            }
        }
    }

    fn each(&mut self, clause: &Clause, at: usize, items: impl IntoIterator<Item = i64>) -> Flow {
        for item in items {
            self.variables.push(item);
            if (self.visit)(Event::Turn)?.is_break() || self.from(clause, at + 1)?.is_break() {
                return STOP;
            }
            self.variables.pop();
        }
        GO_ON
    }

    fn finish(&mut self, clause: &Clause) -> Flow {
        let Some(targets) = &clause.result else { return (self.visit)(Event::Win) };
        self.parts.clear();
        let mut signs = 0;
        for Target { state, copies } in targets {
            let start = self.parts.len();
            for expr in state {
                let number = self.evaluate(clause, expr)?;
                signs |= number;
                self.parts.push(number);
            }
            match copies.as_ref().map_or(Ok(1), |copies| self.evaluate(clause, copies))? {
                0 => self.parts.truncate(start),
                copies => {
                    signs |= copies;
                    self.parts.push(copies);
                }
            }
        }
        if signs < 0 { GO_ON } else { (self.visit)(Event::Move(&self.parts)) }
    }

    #[inline]
    fn evaluate(&self, clause: &Clause, expr: &Expr) -> Result<i64> {
        expr.evaluate(&self.variables).map_err(|(fault, part)| self.error(clause, fault, part))
    }

    #[cold]
    fn error(&self, clause: &Clause, fault: Fault, part: &Expr) -> Error {
        let names = self.program.names().iter().chain(&clause.names);
        let state: Vec<String> =
            names.zip(&self.variables).map(|(name, value)| format!("{name} = {value}")).collect();
        let culprit = self.program.text(&part.span);
        culprit.error(format!(
            "{} {} when {}",
            culprit.quoted(),
            complaint(fault),
            state.join(", ")
        ))
    }
}
