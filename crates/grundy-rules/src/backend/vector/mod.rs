//! Values the states of a [`Grid`] from the bottom up, a block of neighbours at a time.
//!
//! Which states a move leads to does not depend on any value. So each turn of each loop is
//! evaluated once for the whole block, one state a lane, and yields a *row*: one option for each
//! lane. In most rules a row reads a slice of the grid, and its values go into the lanes' sets
//! with vector instructions. A row that reads the block itself waits for [`Tally::settle`].
//!
//! A lane is spoilt, and its state left unknown, if it meets a fault or an unknown option.

mod lanes;
mod operations;
mod sets;
mod tally;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, Range};

use grundy_core::budget::Meter;
use grundy_core::expr::{Binary, Expr};
use grundy_core::{Budget, Convention, Result};
use grundy_engine::heaps::kernel::Instructions;
use pulp::Arch;
use smallvec::SmallVec;

use self::lanes::{Active, Lanes, Machine, WIDTH};
use self::tally::Tally;
use super::contract::Backend;
use super::grid::{self, Grid, UNKNOWN};
use crate::analysis::is_straight;
use crate::form::{Clause, Items, NamedSequence, Qualifier, Target};
use crate::program::Program;
use crate::walker::{Flow, GO_ON, STOP};

/// If the grid's rows are shorter than this, a block runs across several.
const NARROW: usize = 24;

/// The cell of each part that a move leaves.
type Indices = SmallVec<[Lanes; 4]>;

pub(super) struct Vector {
    convention: Convention,
    machine: Box<Machine>,
    tally: Box<Tally>,
    /// The lanes in a block. It is halved whenever too many rows have to wait.
    width: usize,
}

impl Vector {
    pub(super) fn new(program: &Program, convention: Convention, set: Instructions) -> Self {
        let arch = arch(set);
        let (machine, tally) = (Box::new(Machine::new(arch)), Box::new(Tally::new(arch)));
        // A wide block spreads the cost of evaluating conditions, but has more rows that wait.
        let is_filtered = |clause: &Clause| {
            matches!(clause.qualifiers[..], [Qualifier::For(_), .., Qualifier::If(_)])
        };
        let is_wide = program.arity() == 1 && program.clauses().iter().any(is_filtered);
        Self { convention, machine, tally, width: if is_wide { WIDTH } else { WIDTH / 2 } }
    }
}

impl Backend for Vector {
    fn sweep(
        &mut self,
        program: &Program,
        grid: &mut Grid,
        end: usize,
        budget: &Budget,
    ) -> Result<()> {
        let (mut meter, row) = (budget.meter(), grid.layout.row());
        while grid.swept < end && grid.bits < Tally::MAX_VALUE {
            let start = grid.swept;
            let room = if row < NARROW && grid.layout.is_natural() {
                end - start
            } else {
                (row - start % row).min(end - start)
            };
            let cells = start..start + room.div_ceil(room.div_ceil(self.width));
            meter.spend(cells.len())?;
            if grid.cells[cells.clone()].iter().any(|&cell| cell >= UNKNOWN) {
                self.tally.start(cells.clone(), grid, budget)?;
                let Self { convention, machine, tally, .. } = self;
                let (convention, meter, turns) = (*convention, &mut meter, 0);
                Block { program, grid, convention, machine, tally, meter, turns }.run(&cells)?;
                if self.tally.is_full() && self.width > 1 {
                    self.width /= 2;
                    continue;
                }
                self.tally.settle(grid, &self.machine.spoilt, self.convention);
            }
            grid.swept = cells.end;
            if start >> 12 != cells.end >> 12 && program.arity() > 1 {
                budget.report("positions", cells.end as u64, Some(grid.len() as u64));
            }
        }
        Ok(())
    }
}

struct Block<'a, 'b> {
    program: &'a Program,
    grid: &'a Grid,
    convention: Convention,
    machine: &'a mut Machine,
    tally: &'a mut Tally,
    meter: &'a mut Meter<'b>,
    turns: usize,
}

impl Block<'_, '_> {
    fn run(&mut self, cells: &Range<usize>) -> Result<()> {
        let all = Active { start: 0, end: cells.len(), mask: None };
        self.enter(cells.start, all);
        let base = self.machine.top;
        for clause in self.program.clauses() {
            self.machine.top = base;
            if self.from(clause, 0, all)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Sets the variables to the states from cell `start` on.
    fn enter(&mut self, start: usize, all: Active) {
        let (machine, sides) = (&mut *self.machine, &self.grid.layout.sides);
        (machine.top, machine.spoilt) = (0, [false; WIDTH]);
        machine.variables.clear();
        let (state, last) = (self.grid.layout.state(start), sides.len() - 1);
        if start % self.grid.layout.row() + all.end <= self.grid.layout.row() {
            let place = self.grid.layout.axes[last].place;
            machine.variables.extend(state.iter().map(|&number| Lanes::Same(number)));
            machine.variables[place] =
                Lanes::Line { first: state[place], step: self.grid.layout.strides[place] };
            return;
        }
        let mut rest = Lanes::Line { first: start as i64, step: 1 };
        for &side in sides[1..].iter().rev() {
            let number = machine.binary(Binary::Remainder, rest, Lanes::Same(side), all);
            machine.variables.push(number);
            rest = machine.binary(Binary::Divide, rest, Lanes::Same(side), all);
        }
        machine.variables.push(rest);
        machine.variables.reverse();
    }

    /// Runs `clause` from qualifier number `at` on. It stops if the block is not worth finishing.
    fn from(&mut self, clause: &Clause, at: usize, active: Active) -> Flow {
        match clause.qualifiers.get(at) {
            None => {
                match &clause.result {
                    Some(targets) => self.finish(targets, active),
                    None => self.tally.win(self.machine, active),
                }
                GO_ON
            }
            Some(Qualifier::If(condition)) => match self.machine.filter(condition, active) {
                Some(rest) => self.from(clause, at + 1, rest),
                None => GO_ON,
            },
            Some(Qualifier::For(Items::Range(ends))) => self.range(clause, at, ends, active),
            Some(Qualifier::For(Items::List(items))) => {
                let items: SmallVec<[Lanes; 8]> =
                    items.iter().map(|item| self.machine.evaluate(item, active)).collect();
                self.each(clause, at, |_, turn| Some((active, *items.get(turn)?)))
            }
            Some(Qualifier::For(Items::Of(NamedSequence::Primes, argument))) => {
                let bound = self.machine.evaluate(argument, active);
                let Some(sieve) = self.program.primes.up_to(bound.bounds(active).1) else {
                    self.machine.spoil(active);
                    return GO_ON;
                };
                let mut primes = sieve.primes_from(2).map(|prime| prime as i64);
                self.each(clause, at, |machine, _| {
                    let prime = primes.next()?;
                    Some((machine.at_least(active, bound, prime)?, Lanes::Same(prime)))
                })
            }
            Some(Qualifier::For(Items::Each(_))) => {
                unreachable!("rules with lists have another back end")
            }
            Some(Qualifier::For(Items::Of(source, argument))) => {
                let argument = self.machine.evaluate(argument, active);
                self.lists(clause, at, *source, argument, active)
            }
        }
    }

    fn range(&mut self, clause: &Clause, at: usize, ends: &[Expr; 3], active: Active) -> Flow {
        let [first, bound, step] = ends.each_ref().map(|end| self.machine.evaluate(end, active));
        let mut last_turn = self.machine.binary(Binary::Subtract, bound, first, active);
        if !matches!(step, Lanes::Same(1)) {
            last_turn = self.machine.binary(Binary::Divide, last_turn, step, active);
        }
        // Every lane has the turns up to this one.
        let shared = last_turn.bounds(active).0;
        let done = match self.straight(clause, at, [first, step], shared, active)? {
            Some(ControlFlow::Break(())) => return STOP,
            Some(ControlFlow::Continue(())) => shared.saturating_add(1),
            None => 0,
        };
        self.each(clause, at, |machine, turn| {
            let turn = done.saturating_add(turn as i64);
            let rest = machine.at_least(active, last_turn, turn)?;
            Some((rest, item(machine, [first, step], turn, rest)))
        })
    }

    /// Runs turns 0 to `last` of an innermost loop whose result is affine in its variable, if the
    /// first and the last are moves in every lane. Then so are those between, and their rows lie
    /// evenly between those two, so nothing need be evaluated for them.
    fn straight(
        &mut self,
        clause: &Clause,
        at: usize,
        range: [Lanes; 2],
        last: i64,
        active: Active,
    ) -> Result<Option<ControlFlow<()>>> {
        let Some(targets) = clause.result.as_deref().filter(|_| {
            last >= 4
                && at + 1 == clause.qualifiers.len()
                && is_straight(self.program.arity(), clause)
        }) else {
            return Ok(None);
        };
        let [Some(mut row), Some(end)] = [0, last].map(|turn| {
            let item = item(self.machine, range, turn, active);
            self.machine.variables.push(item);
            let mut indices = Indices::new();
            let rest = self.row(targets, active, &mut indices);
            self.machine.variables.pop();
            rest.filter(|rest| (rest.span(), rest.mask) == (active.span(), active.mask))
                .map(|_| indices)
        }) else {
            return Ok(None);
        };
        let stride = |(from, to): (&Lanes, &Lanes)| {
            let (from, to) = from.line().zip(to.line()).filter(|(from, to)| from.1 == to.1)?;
            to.0.checked_sub(from.0).filter(|change| change % last == 0).map(|change| change / last)
        };
        let Some(strides) =
            row.iter().zip(&end).map(stride).collect::<Option<SmallVec<[i64; 4]>>>()
        else {
            return Ok(None);
        };
        let (base, none) = (self.machine.top, self.base(targets));
        for _ in 0..=last {
            if self.is_hopeless()? {
                return Ok(Some(ControlFlow::Break(())));
            }
            self.machine.top = base;
            self.tally.add(self.grid, self.machine, none, &row, active);
            for (index, &stride) in row.iter_mut().zip(&strides) {
                if let Lanes::Same(first) | Lanes::Line { first, .. } = index {
                    *first = first.wrapping_add(stride);
                }
            }
        }
        Ok(Some(ControlFlow::Continue(())))
    }

    /// Counts a turn of a loop, and now and then asks whether the block is worth finishing.
    #[inline]
    fn is_hopeless(&mut self) -> Result<bool> {
        self.meter.spend(64)?;
        self.turns += 1;
        Ok(self.turns.is_multiple_of(64) && self.tally.is_hopeless(&self.machine.spoilt))
    }

    /// A loop over a list that differs from lane to lane.
    fn lists(
        &mut self,
        clause: &Clause,
        at: usize,
        of: NamedSequence,
        n: Lanes,
        active: Active,
    ) -> Flow {
        let (mut own, mut items) = (Vec::new(), Vec::new());
        if let Lanes::Same(n) = n {
            of.list(n, &mut own);
            return self.each(clause, at, |_, turn| Some((active, Lanes::Same(*own.get(turn)?))));
        }
        let mut starts = [0; WIDTH + 1];
        match n {
            Lanes::Line { first, step: 1 } if of.sieves(n.bounds(active)) => {
                let numbers = first + active.start as i64..first + active.end as i64;
                self.meter.spend(numbers.end.isqrt() as usize)?;
                of.sieve(numbers, &mut items, &mut starts[active.start..=active.end]);
            }
            _ => {
                for lane in active.span() {
                    if self.machine.is_active(active, lane) {
                        of.list(self.machine.get(n, lane), &mut own);
                        self.meter.spend(256 + own.len())?;
                        items.extend_from_slice(&own);
                    }
                    starts[lane + 1] = items.len();
                }
            }
        }
        let at_lengths = self.machine.fresh();
        for lane in active.span() {
            self.machine.columns[at_lengths].0[lane] = (starts[lane + 1] - starts[lane]) as i64;
        }
        let lengths = &self.machine.columns[at_lengths].0[active.span()];
        let high = lengths.iter().copied().max().unwrap_or(0);
        let lengths = Lanes::Column { at: at_lengths, low: 0, high };
        let low = items.iter().copied().min().unwrap_or(0);
        let high = items.iter().copied().max().unwrap_or(0);
        self.each(clause, at, |machine, turn| {
            let (rest, at) = (machine.at_least(active, lengths, turn as i64 + 1)?, machine.fresh());
            for (item, &start) in
                machine.columns[at].0[rest.span()].iter_mut().zip(&starts[rest.span()])
            {
                *item = items[(start + turn).min(items.len() - 1)];
            }
            Some((rest, Lanes::Column { at, low, high }))
        })
    }

    /// Runs the rest of `clause` for each item that `next` gives, in the lanes that have one.
    #[inline]
    fn each(
        &mut self,
        clause: &Clause,
        at: usize,
        mut next: impl FnMut(&mut Machine, usize) -> Option<(Active, Lanes)>,
    ) -> Flow {
        let base = self.machine.top;
        for turn in 0.. {
            self.machine.top = base;
            let Some((active, item)) = next(self.machine, turn) else { break };
            if self.is_hopeless()? {
                return STOP;
            }
            self.machine.variables.push(item);
            if let ControlFlow::Break(()) = self.from(clause, at + 1, active)? {
                return STOP;
            }
            self.machine.variables.pop();
        }
        GO_ON
    }

    /// Hands the row for `targets` to the tally, unless it is a move in no lane.
    fn finish(&mut self, targets: &[Target], active: Active) {
        let mut indices = Indices::new();
        if let Some(active) = self.row(targets, active, &mut indices) {
            self.tally.add(self.grid, self.machine, self.base(targets), &indices, active);
        }
    }

    /// What the cells of the parts are added to.
    fn base(&self, targets: &[Target]) -> u32 {
        if targets.is_empty() { grid::empty(self.convention) } else { 0 }
    }

    /// Lists the cells of the parts `targets`, and gives the lanes in which that is a move.
    #[inline]
    fn row(
        &mut self,
        targets: &[Target],
        mut active: Active,
        indices: &mut Indices,
    ) -> Option<Active> {
        let (machine, sides) = (&mut *self.machine, &self.grid.layout.sides[..]);
        // As in the plain walk, a result is evaluated in full before its signs are looked at.
        let mut numbers = SmallVec::<[Lanes; 8]>::new();
        for Target { state, copies, .. } in targets {
            for expr in state.iter().chain(copies) {
                numbers.push(machine.evaluate(expr, active));
            }
        }
        for &number in &numbers {
            active = machine.at_least(active, number, 0)?;
        }
        let mut rest = &numbers[..];
        let blank = Lanes::Same(self.grid.len() as i64);
        for Target { copies, .. } in targets {
            let (state, after) = rest.split_at(sides.len());
            let copies = copies.as_ref().map(|_| after[0]);
            rest = &after[usize::from(copies.is_some())..];
            let mut index = Lanes::Same(self.grid.layout.origin);
            for (place, (&number, &side)) in state.iter().zip(sides).enumerate() {
                if let Some(outside) = machine.at_least(active, number, side) {
                    machine.spoil(outside);
                }
                let share = match self.grid.layout.strides[place] {
                    1 => number,
                    stride => machine.binary(Binary::Multiply, number, Lanes::Same(stride), active),
                };
                index = if matches!(index, Lanes::Same(0)) {
                    share
                } else {
                    machine.binary(Binary::Add, index, share, active)
                };
            }
            let Some(copies) = copies else {
                indices.push(index);
                continue;
            };
            // An odd number of copies is as good as one, and an even number as two.
            let Some(some) = machine.at_least(active, copies, 1) else { continue };
            let odd = machine.binary(Binary::And, copies, Lanes::Same(1), some);
            for lanes in [Some(some), machine.narrow(some, odd, false)].into_iter().flatten() {
                indices.push(machine.merge(Some((lanes, index)), blank, active));
            }
        }
        Some(active)
    }
}

/// The variable of a loop over a range, from its first item and its step.
#[inline]
fn item(machine: &mut Machine, [first, step]: [Lanes; 2], turn: i64, active: Active) -> Lanes {
    let gone = machine.binary(Binary::Multiply, step, Lanes::Same(turn), active);
    machine.binary(Binary::Add, first, gone, active)
}

fn arch(instructions: Instructions) -> Arch {
    match instructions.resolve() {
        #[cfg(target_arch = "x86_64")]
        Instructions::Avx2 => pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
        Instructions::Portable => Arch::Scalar,
        _ => Arch::new(),
    }
}
