//! The moves from one state, one at a time.
//!
//! A clause runs on machine words. If one overflows, it runs again on numbers of any size.

use std::ops::ControlFlow;

use grundy_core::expr::{Binary, Expr, Fault, Integer, Node};
use grundy_core::text::{abridge, listing};
use grundy_core::{Error, Result};
use num_bigint::BigInt;
use smallvec::SmallVec;

use crate::form::{Clause, Items, Qualifier, Shape, Target, complaint};
use crate::program::Program;
use crate::run::lists::Lists;
use crate::run::machine::{Faulty, Host, Machine};
use crate::state::{self, Parts};

/// What [`Program::walk`] meets.
pub enum Event<'a> {
    /// A turn of a loop, which may give no move. It is the time to poll the budget.
    Turn,
    Win,
    Move(Parts<'a>),
}

pub type Flow = Result<ControlFlow<()>>;
pub const GO_ON: Flow = Ok(ControlFlow::Continue(()));
pub const STOP: Flow = Ok(ControlFlow::Break(()));

impl Program {
    /// Visits the moves from `state` in the order of the clauses. A move may come more than once.
    pub fn walk(&self, state: &[i64], mut visit: impl FnMut(Event<'_>) -> Flow) -> Result<()> {
        self.walk_ends(state, None, &mut visit).map(drop)
    }

    /// As [`Program::walk`], but takes only so many items from each end of a long range. Says whether it left
    /// none out.
    pub(crate) fn walk_ends(
        &self,
        state: &[i64],
        ends: Option<i64>,
        visit: &mut dyn FnMut(Event<'_>) -> Flow,
    ) -> Result<bool> {
        let mut walk = Walk {
            program: self,
            visit,
            ends,
            is_whole: true,
            weight: 1,
            halt: None,
            met: 0,
            delivered: 0,
            parts: SmallVec::new(),
        };
        let mut clauses = self.clauses();
        if state::is_small(state) {
            let done = run(&mut walk, self.constants(), state, clauses);
            match done {
                Err((at, Fault::Overflow, _)) if walk.halt.is_none() => clauses = &clauses[at..],
                Err((.., error)) if walk.halt.is_none() => return Err(error),
                _ => clauses = &[],
            }
        }
        if !clauses.is_empty() {
            let numbers: Vec<BigInt> =
                state::numbers(state).into_iter().map(BigInt::from).collect();
            (walk.delivered, walk.weight) = (walk.met, 8 + state.len() / 4);
            if let Err((.., error)) = run(&mut walk, self.large_constants(), &numbers, clauses) {
                walk.halt.get_or_insert(Err(error));
            }
        }
        walk.halt.unwrap_or(GO_ON).map(|_| walk.is_whole)
    }
}

struct Walk<'a> {
    program: &'a Program,
    visit: &'a mut dyn FnMut(Event<'_>) -> Flow,
    ends: Option<i64>,
    is_whole: bool,
    /// As how many turns one counts.
    weight: usize,
    /// What the visitor said, once that is not to go on.
    halt: Option<Flow>,
    /// How many moves of this clause have been met, and how many of them were delivered on words.
    met: u64,
    delivered: u64,
    parts: SmallVec<[i64; 16]>,
}

impl Host for &mut Walk<'_> {
    #[inline]
    fn turn(&mut self) -> bool {
        (0..self.weight).all(|_| {
            let flow = (self.visit)(Event::Turn);
            self.heeds(flow)
        })
    }
}

impl Walk<'_> {
    #[inline]
    fn heeds(&mut self, flow: Flow) -> bool {
        let goes_on = matches!(flow, Ok(ControlFlow::Continue(())));
        if !goes_on {
            self.halt = Some(flow);
        }
        goes_on
    }

    fn deliver(&mut self, wins: bool) -> bool {
        self.met += 1;
        if self.met <= self.delivered {
            return true;
        }
        let flow = (self.visit)(if wins { Event::Win } else { Event::Move(Parts(&self.parts)) });
        self.heeds(flow)
    }
}

/// A fault comes with the number of its clause.
fn run<I: Integer>(
    walk: &mut Walk<'_>,
    constants: &[I],
    state: &[I],
    clauses: &[Clause],
) -> Result<(), (usize, Fault, Error)> {
    let program = walk.program;
    let mut machine = Machine::new(Lists::new(constants, Vec::new()), &program.primes, walk);
    let (named, rest) = state.split_at(program.arity() - usize::from(program.has_rest()));
    machine.variables.extend(named.iter().cloned());
    if program.has_rest() {
        machine.lists.room += rest.len();
        machine.variables.extend(machine.lists.make(rest));
    }
    let mark = machine.lists.made.len();
    for (number, clause) in clauses.iter().enumerate() {
        if !machine.host.turn() {
            break;
        }
        machine.host.met = 0;
        let mut at = 0;
        match machine.from(clause, 0, &mut at) {
            Ok(true) => machine.host.delivered = 0,
            Ok(false) => break,
            Err((fault, part)) => {
                return Err((number, fault, machine.error(clause, at, fault, part)));
            }
        }
        machine.lists.made.truncate(mark);
    }
    Ok(())
}

impl<I: Integer> Machine<'_, I, &mut Walk<'_>> {
    /// Runs `clause` from qualifier number `at` on. `last` is the number of the last that was begun.
    fn from<'e>(&mut self, clause: &'e Clause, at: usize, last: &mut usize) -> Faulty<'e, bool> {
        *last = at;
        let mut rest = |this: &mut Self| this.from(clause, at + 1, last);
        match (clause.qualifiers.get(at), self.host.ends) {
            (None, _) => self.finish(clause),
            (Some(Qualifier::If(condition)), _) => {
                Ok(condition.evaluate_in(self)?.is_zero() || rest(self)?)
            }
            (Some(Qualifier::For(Items::Range(ends))), Some(count)) => {
                let [first, bound, step] = self.range(&**ends)?;
                let apply = |operator, a: &I, b: &I| {
                    I::binary(operator, a.clone(), b.clone()).map_err(|it| (it, &ends[1]))
                };
                let turns =
                    apply(Binary::Divide, &apply(Binary::Subtract, &bound, &first)?, &step)?;
                if turns < I::from(2 * count) {
                    return self.count([first, bound, step], false, &mut rest);
                }
                self.host.is_whole = false;
                let item =
                    |turn: &I| apply(Binary::Add, &first, &apply(Binary::Multiply, turn, &step)?);
                let near = I::from(count - 1);
                let (near, far) = (item(&near)?, item(&apply(Binary::Subtract, &turns, &near)?)?);
                Ok(self.count([first, near, step.clone()], false, &mut rest)?
                    && self.count([far, bound, step], false, &mut rest)?)
            }
            (Some(Qualifier::For(items)), _) => self.each(items.source(), false, &mut rest),
        }
    }

    fn finish<'e>(&mut self, clause: &'e Clause) -> Faulty<'e, bool> {
        let Some(targets) = &clause.result else { return Ok(self.host.deliver(true)) };
        self.host.parts.clear();
        let mut is_move = Ok(true);
        for Target { shape, state, copies } in targets {
            let values = self.values(state)?;
            let copies = match copies {
                Some(copies) => {
                    let count = copies.evaluate_in(self)?;
                    let fault = Fault::Undefined("is 2^63 or more, which is too many copies,");
                    count.to_i64().or((count < I::zero()).then_some(-1)).ok_or((fault, copies))?
                }
                None => 1,
            };
            let (program, parts) = (self.host.program, &mut self.host.parts);
            let mut add = |numbers: &[I]| {
                if !program.fits(numbers.len()) {
                    return Err((Fault::Undefined("is not of the length of a state"), &state[0]));
                }
                if copies < 0 || numbers.iter().any(|number| *number < I::zero()) {
                    is_move = Ok(false);
                } else if copies > 0
                    && !state::push_part(parts, numbers, copies)
                    && matches!(is_move, Ok(true))
                {
                    is_move = Err((Fault::Undefined("has over 10,000 digits"), &state[0]));
                }
                Ok(())
            };
            match shape {
                Shape::Numbers => add(&values)?,
                Shape::List => add(self.lists.items(&values[0]))?,
                Shape::Parts if program.is_heap() => {
                    self.lists.items(&values[0]).chunks(1).try_for_each(add)?
                }
                Shape::Parts => self
                    .lists
                    .items(&values[0])
                    .iter()
                    .try_for_each(|part| add(self.lists.items(part)))?,
            }
        }
        Ok(!is_move? || self.host.deliver(false))
    }

    /// The error for a fault in qualifier number `at`.
    #[cold]
    fn error(&mut self, clause: &Clause, at: usize, fault: Fault, part: &Expr) -> Error {
        let program = self.host.program;
        if fault == Fault::Overflow && size_of::<I>() == 8 {
            return Error::input("");
        }
        let loops =
            clause.qualifiers[..at].iter().filter(|it| matches!(it, Qualifier::For(_))).count();
        self.variables.truncate(program.arity() + loops);
        let spell = |value: &I| abridge(&Into::<BigInt>::into(value.clone()).to_string());
        let setting = |(place, (name, value)): (usize, (&String, &I))| {
            if program.has_rest() && place + 1 == program.arity() {
                let items: Vec<String> = self.lists.items(value).iter().map(spell).collect();
                return Some(format!("{name} = [{}]", listing(&items, ", ")));
            }
            (!name.is_empty()).then(|| format!("{name} = {}", spell(value)))
        };
        let names = program.names().iter().chain(&clause.names);
        let state: Vec<String> =
            names.zip(&self.variables).enumerate().filter_map(setting).collect();
        let culprit = program.text(&part.span);
        let message =
            format!("{} {} when {}", culprit.quoted(), complaint(fault), state.join(", "));
        if fault == Fault::Overflow || complaint(fault).contains("digits") {
            let hint = "check that the rules do not let a number grow for ever";
            return Error::out_of_reach(message).with_span(culprit.span()).with_hint(hint);
        }
        match self.late_guard(clause, at) {
            Some(guard) => {
                let word =
                    if matches!(clause.qualifiers[at], Qualifier::For(_)) { "for" } else { "if" };
                let guard = abridge(&program.text(&guard.span));
                culprit.error(message).with_hint(format!(
                    "loops and conditions run from left to right, so put `if {guard}` before the `{word}`"
                ))
            }
            None => culprit.error(message),
        }
    }

    /// A later condition that fails here, and needs no later loop.
    fn late_guard<'e>(&mut self, clause: &'e Clause, at: usize) -> Option<&'e Expr> {
        let known = self.variables.len();
        let later = clause.qualifiers.iter().skip(at + 1);
        let mut open: Vec<&Expr> = later
            .filter_map(|it| if let Qualifier::If(test) = it { Some(test) } else { None })
            .collect();
        while let Some(test) = open.pop() {
            if let Node::And(pair) = &test.node {
                open.extend(pair.iter());
            } else if !test.has(&|node| matches!(node, Node::Variable(index) if *index >= known))
                && test.evaluate_in(self).is_ok_and(|holds| holds.is_zero())
            {
                return Some(test);
            }
            self.variables.truncate(known);
        }
        None
    }
}
