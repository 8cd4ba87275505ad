//! The values of states, by a search from the state that was asked about.
//!
//! The search keeps its own stack, and its states in a hash table. Once those fill enough of the
//! box around them they move to a [`Grid`], and a [`Backend`] sweeps the box from the bottom up.
//! The sweep leaves out whatever it cannot settle. So only this search reports faults and cycles,
//! and only those that play can reach.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};
use grundy_engine::heaps::store::Store;

use crate::analysis::Axis;
use crate::backend::grid::{self, Grid, TRIED, UNKNOWN, WIN};
use crate::backend::{Backend, BackendKind, Goal, Options};
use crate::program::Program;
use crate::scattered::Scattered;
use crate::state::{self, State};

/// A state on the path from the root, waiting for its options.
const OPEN: u32 = UNKNOWN + 1;
/// A box is worth sweeping if one of this many of its states is needed.
const SPARSENESS: usize = 128;
/// If the states that were met lie side by side, the box is likely to be needed whole.
const CROWDED_SPARSENESS: usize = 1 << 13;

/// States that each have a move to the next. The last has a move to the first.
pub(crate) struct Cycle(pub(crate) Vec<State>);

pub(crate) struct Memo {
    goal: Goal,
    pub(crate) grid: Grid,
    /// The states outside the grid.
    scattered: Scattered,
    /// How many states the sweep has left to the search since the grid last grew.
    met: usize,
    /// How many more moves to unknown states went down than up, in the order of the grid.
    descent: i64,
    /// Whether every single number that has had unknown options had the next below among them,
    /// or known already.
    is_chained: bool,
    /// Of a sample of the states: how many more had a neighbour along every axis than had not.
    crowding: i64,
    backend: Box<dyn Backend>,
    options: Options,
}

/// The states that are wanted. One that is entered stays until those above it are known.
#[derive(Default)]
struct Stack {
    numbers: Vec<i64>,
    frames: Vec<Frame>,
    /// The greatest of each number so far.
    corner: State,
    lease: Lease,
}

struct Frame {
    /// Where its numbers start, and the frame that wants it.
    start: u32,
    parent: u32,
    is_entered: bool,
    /// Whether `values` will hold those of all its options once the frames above are gone, which saves a second visit.
    is_tallied: bool,
    values: u64,
}

impl Stack {
    fn state(&self, at: usize) -> &[i64] {
        let end = self.frames.get(at + 1).map_or(self.numbers.len(), |next| next.start as usize);
        &self.numbers[self.frames[at].start as usize..end]
    }

    fn path(&self) -> impl Iterator<Item = &[i64]> {
        (0..self.frames.len()).filter(|&at| self.frames[at].is_entered).map(|at| self.state(at))
    }
}

#[inline]
fn cell(grid: &Grid, scattered: &Scattered, state: &[i64]) -> u32 {
    match grid.layout.index(state) {
        Some(index) => grid.cells[index],
        None => scattered.get(state).unwrap_or(UNKNOWN),
    }
}

impl Memo {
    pub(crate) fn new(program: &Program, goal: Goal, backend: BackendKind) -> Self {
        let width = if program.has_rest() { 0 } else { program.arity() };
        let natural = || (0..width).map(|place| Axis { place, ceiling: None }).collect();
        let grid = Grid::new(program.descent().order.clone().unwrap_or_else(natural));
        let mut options = Options::default();
        options.mover = backend.mover();
        Self {
            goal,
            scattered: Scattered::default(),
            met: 0,
            descent: 0,
            crowding: 0,
            is_chained: program.is_heap(),
            backend: backend.start(program, goal),
            grid,
            options,
        }
    }

    #[inline]
    pub(crate) fn get(&self, state: &[i64]) -> u32 {
        cell(&self.grid, &self.scattered, state)
    }

    fn is_open(&self, state: &[i64]) -> bool {
        self.get(state) & !TRIED == OPEN
    }

    fn set(&mut self, state: &[i64], cell: u32) {
        match self.grid.layout.index(state) {
            Some(index) => self.grid.set(index, cell),
            None => self.met += usize::from(self.scattered.set(state, cell)),
        }
    }

    /// The cell of `root`, unless play from it can go round in a circle. `circles` knows some states from which it can.
    pub(crate) fn value(
        &mut self,
        program: &Program,
        root: &[i64],
        circles: &dyn Fn(&[i64]) -> bool,
        budget: &Budget,
    ) -> Result<Result<u32, Cycle>> {
        if let known @ ..UNKNOWN = self.get(root) {
            return Ok(Ok(known));
        }
        let mut stack =
            Stack { corner: State::from_elem(0, self.grid.layout.sides.len()), ..Stack::default() };
        for &Axis { place, ceiling } in &self.grid.layout.axes {
            stack.corner[place] = ceiling.unwrap_or(0);
        }
        // Counters that pass from one number to another may all end up there.
        let (total, is_large) = (
            root.iter().fold(0i64, |sum, &number| sum.saturating_add(number)),
            root.iter().any(|&number| number > 64),
        );
        for place in (0..stack.corner.len())
            .filter(|&place| is_large && state::is_small(root) && program.descent().gathers(place))
        {
            stack.corner[place] = total;
        }
        self.options.missing.clear();
        self.want(root, 0, &mut stack);
        let cycle = self.search(program, &mut stack, circles, budget);
        for state in stack.path() {
            if self.is_open(state) {
                self.set(state, UNKNOWN);
            }
        }
        Ok(cycle?.map_or_else(|| Ok(self.get(root)), Err))
    }

    fn want(&mut self, state: &[i64], parent: usize, stack: &mut Stack) {
        let (start, parent) = (stack.numbers.len() as u32, parent as u32);
        stack.frames.push(Frame { start, parent, is_entered: false, is_tallied: false, values: 0 });
        stack.numbers.extend_from_slice(state);
        if self.grid.layout.index(state).is_none() {
            if state::is_small(state) {
                stack.corner.iter_mut().zip(state).for_each(|(most, &n)| *most = n.max(*most));
            }
            self.set(state, UNKNOWN);
        }
    }

    fn search(
        &mut self,
        program: &Program,
        stack: &mut Stack,
        circles: &dyn Fn(&[i64]) -> bool,
        budget: &Budget,
    ) -> Result<Option<Cycle>> {
        let (mut meter, mut visits) = (budget.meter(), 0u64);
        // An earlier sweep may have run out of time.
        self.resume(program, budget)?;
        while let Some(top) = stack.frames.len().checked_sub(1) {
            let state = stack.state(top);
            meter.spend(16)?;
            if let Some(index) =
                self.grid.layout.index(state).filter(|&index| self.grid.cells[index] == UNKNOWN)
            {
                self.backend.settle(program, &mut self.grid, index, budget)?;
            }
            let (mut own, Frame { start, parent, is_tallied, values, .. }) =
                (self.get(state), &stack.frames[top]);
            if own >= UNKNOWN {
                if circles(state) {
                    return Ok(Some(Cycle(vec![State::from_slice(state)])));
                }
                visits += 1;
                if visits % (1 << 14) == 0 {
                    budget.report("positions", visits, None);
                }
                let cell_of = |part: &[i64]| cell(&self.grid, &self.scattered, part);
                let found = if *is_tallied {
                    Some(grid::conclude(self.goal.convention, values.trailing_ones(), || {
                        values & 2 != 0
                    }))
                } else {
                    self.options.visit(program, self.goal, state, cell_of, &mut meter)?
                };
                if visits < 1 << 12 || visits % 61 == 0 {
                    self.note_crowding(state);
                }
                let Some(found) = found else {
                    if let Some(cycle) = self.enter(program, stack) {
                        return Ok(Some(cycle));
                    }
                    self.make_room(program, stack, budget)?;
                    continue;
                };
                self.met += usize::from(self.grid.layout.index(state).is_some());
                self.set(state, found);
                own = found;
            }
            stack.numbers.truncate(*start as usize);
            let parent = *parent as usize;
            stack.frames[parent].values |= 1u64.checked_shl(own).unwrap_or(0);
            stack.frames[parent].is_tallied &= own < 64 || own == WIN;
            stack.frames.pop();
        }
        self.make_room(program, stack, budget)?;
        Ok(None)
    }

    fn note_crowding(&mut self, state: &[i64]) {
        let mut near = State::from_slice(state);
        let is_crowded = (0..self.grid.layout.sides.len().min(state.len())).all(|place| {
            let has_neighbour = [-1, 1, -2, 2].into_iter().any(|step| {
                near[place] = state[place].saturating_add(step);
                state::is_small(&near)
                    && (self.grid.layout.index(&near).is_some()
                        || self.scattered.get(&near).is_some())
            });
            near[place] = state[place];
            has_neighbour
        });
        self.crowding = (self.crowding + if is_crowded { 1 } else { -1 }).clamp(-128, 128);
    }

    /// Puts the options that the top state lacks above it, unless one of them is on the path to it.
    fn enter(&mut self, program: &Program, stack: &mut Stack) -> Option<Cycle> {
        let top = stack.frames.len() - 1;
        let state = stack.state(top);
        self.set(state, OPEN);
        self.is_chained = self.is_chained
            && (self.options.missing.last().is_some_and(|next| next[0] == state[0] - 1)
                || state[0] > 0 && self.get(&[state[0] - 1]) < UNKNOWN);
        let (frame, known) =
            (&mut stack.frames[top], self.options.known_values().filter(|_| !program.splits()));
        (frame.is_entered, frame.is_tallied, frame.values) =
            (true, known.is_some(), known.unwrap_or(0));
        // The least comes off the stack first, since the others may depend on it.
        while let Some(part) = self.options.missing.pop() {
            if self.is_open(&part) {
                let cycle = stack.path().skip_while(|&state| *state != *part);
                return Some(Cycle(cycle.map(State::from_slice).collect()));
            }
            self.descent += if *part < *stack.state(top) { 1 } else { -1 };
            self.want(&part, top, stack);
        }
        None
    }

    /// Accounts for the memory in use, and widens the grid if the scattered states are dense enough.
    fn make_room(&mut self, program: &Program, stack: &mut Stack, budget: &Budget) -> Result<()> {
        // Growing by a share at least keeps the copying cheap. Without an order, the corner is found late.
        let share = if program.descent().order.is_some() || program.is_heap() { 8 } else { 3 };
        let side = |(&side, &most): (&i64, &i64)| {
            if most < side { side } else { most.saturating_add(1).max(side + side / share) }
        };
        let sides = self.grid.layout.sides.iter().zip(&stack.corner).map(side);
        let len = sides.clone().fold(usize::from(!program.has_rest()), |len, side| {
            len.saturating_mul(side.try_into().unwrap_or(usize::MAX))
        });
        let sparseness = if self.is_chained && self.met > 64 || self.crowding > 64 {
            CROWDED_SPARSENESS
        } else {
            SPARSENESS
        };
        if (1..=self.met.saturating_mul(sparseness)).contains(&(len - self.grid.len()))
            && Self::fits(len, budget)
        {
            self.widen(sides.collect(), budget)?;
            self.resume(program, budget)?;
            // What the search is after may now be settled without it.
            if let Some(index) = stack.path().next().and_then(|root| self.grid.layout.index(root)) {
                self.backend.settle(program, &mut self.grid, index, budget)?;
            }
        }
        self.scattered.account(budget)?;
        if stack.numbers.len() > 1 << 31 {
            return Err(grundy_core::Error::out_of_reach(
                "play from this state goes on too long to follow",
            ));
        }
        // Each of these doubles as it grows, and holds both copies for a moment.
        stack.lease.resize(budget, 2 * 8 * (stack.numbers.capacity() + 3 * stack.frames.capacity()))
    }

    fn fits(len: usize, budget: &Budget) -> bool {
        len <= Grid::LIMIT && 5 * len as u64 <= budget.free_memory()
    }

    fn widen(&mut self, sides: State, budget: &Budget) -> Result<()> {
        self.grid.widen(sides, budget)?;
        self.scattered.retain(|state, cell| {
            self.grid.layout.index(state).map(|index| self.grid.set(index, cell)).is_none()
        });
        self.met = 0;
        Ok(())
    }

    /// Sweeps the rest of the grid, unless that is likely to meet states before their options.
    fn resume(&mut self, program: &Program, budget: &Budget) -> Result<()> {
        let is_likely =
            self.descent >= 0 && (self.is_chained || !self.backend.follows_moves(&self.grid));
        if self.grid.swept < self.grid.len() && (is_likely || program.descent().order.is_some()) {
            self.sweep(program, budget)?;
        }
        Ok(())
    }

    fn sweep(&mut self, program: &Program, budget: &Budget) -> Result<()> {
        let end = self.grid.len();
        self.backend.sweep(program, &mut self.grid, end, budget)
    }

    /// Takes over the `values` of single heaps, which go further than the grid.
    pub(crate) fn recall(&mut self, values: &Store, budget: &Budget) -> Result<()> {
        let len = values.len().min(Grid::LIMIT);
        self.widen(State::from_elem(len as i64, 1), budget)?;
        (0..len).for_each(|heap| self.set(&[heap as i64], values.get(heap)));
        Ok(())
    }

    /// Sweeps the box with the given `sides`, which are no less than the grid's.
    pub(crate) fn cover(&mut self, program: &Program, sides: State, budget: &Budget) -> Result<()> {
        let len = sides.iter().fold(1u64, |len, &side| len.saturating_mul(side as u64));
        if sides != self.grid.layout.sides && len <= Grid::LIMIT as u64 {
            self.widen(sides, budget)?;
        }
        if self.backend.follows_moves(&self.grid) {
            self.sweep(program, budget)
        } else {
            self.resume(program, budget)
        }
    }
}
