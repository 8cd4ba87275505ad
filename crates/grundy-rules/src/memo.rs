//! The values of states, by a search from the state that was asked about.
//!
//! The search keeps its own stack, and its states in a hash table. Once those fill enough of the
//! box around them they move to a [`Grid`], and a [`Backend`] sweeps the box from the bottom up.
//! The sweep leaves out whatever it cannot settle. So only this search reports faults and cycles,
//! and only those that play can reach.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Convention, Result};
use grundy_engine::heaps::store::Store;
use hashbrown::HashMap;

use crate::backend::grid::{Grid, UNKNOWN};
use crate::backend::{Backend, BackendKind, Options};
use crate::program::{Program, State};

/// A state on the path from the root, waiting for its options.
const OPEN: u32 = UNKNOWN + 1;
/// A box is worth sweeping if one of this many of its states is needed.
const SPARSENESS: usize = 128;
/// If each state that was met leads to the one just below it, the box is likely to be needed whole.
const CHAINED_SPARSENESS: usize = 4096;

/// States that each have a move to the next. The last has a move to the first.
pub(crate) struct Cycle(pub(crate) Vec<State>);

pub(crate) struct Memo {
    convention: Convention,
    pub(crate) grid: Grid,
    /// The states outside the grid.
    scattered: HashMap<State, u32>,
    /// How many states the sweep has left to the search since the grid last grew.
    met: usize,
    /// How many more moves to unknown states went down than up, in the order of the grid.
    descent: i64,
    /// Whether every single number that has had unknown options had the next below among them,
    /// or known already.
    is_chained: bool,
    backend: Box<dyn Backend>,
    lease: Lease,
}

/// The states that are wanted. One that is entered stays until those above it are known.
#[derive(Default)]
struct Stack {
    numbers: Vec<i64>,
    entered: Vec<bool>,
    /// The greatest of each number so far.
    corner: State,
    options: Options,
    lease: Lease,
}

impl Stack {
    fn path(&self) -> impl Iterator<Item = &[i64]> {
        let frames = self.numbers.chunks(self.corner.len()).zip(&self.entered);
        frames.filter_map(|(state, &entered)| entered.then_some(state))
    }
}

impl Memo {
    pub(crate) fn new(program: &Program, convention: Convention, backend: BackendKind) -> Self {
        Self {
            convention,
            grid: Grid::new(program.arity()),
            scattered: HashMap::new(),
            met: 0,
            descent: 0,
            is_chained: program.arity() == 1,
            backend: backend.start(program, convention),
            lease: Lease::default(),
        }
    }

    #[inline]
    pub(crate) fn get(&self, state: &[i64]) -> u32 {
        match self.grid.index(state) {
            Some(index) => self.grid.cells[index],
            None => self.scattered.get(state).copied().unwrap_or(UNKNOWN),
        }
    }

    fn set(&mut self, state: &[i64], cell: u32) {
        match self.grid.index(state) {
            Some(index) => self.grid.set(index, cell),
            None => drop(self.scattered.insert(State::from_slice(state), cell)),
        }
    }

    /// The cell of `root`, unless play from it can go round in a circle.
    pub(crate) fn value(
        &mut self,
        program: &Program,
        root: &[i64],
        budget: &Budget,
    ) -> Result<Result<u32, Cycle>> {
        if let known @ ..UNKNOWN = self.get(root) {
            return Ok(Ok(known));
        }
        let mut stack = Stack { corner: State::from_slice(root), ..Stack::default() };
        self.want(root, &mut stack);
        let cycle = self.search(program, &mut stack, budget);
        for state in stack.path() {
            if self.get(state) == OPEN {
                self.set(state, UNKNOWN);
            }
        }
        Ok(cycle?.map_or_else(|| Ok(self.get(root)), Err))
    }

    fn want(&mut self, state: &[i64], stack: &mut Stack) {
        stack.numbers.extend_from_slice(state);
        stack.entered.push(false);
        if self.grid.index(state).is_none() {
            stack.corner.iter_mut().zip(state).for_each(|(most, &n)| *most = n.max(*most));
            self.scattered.entry(State::from_slice(state)).or_insert_with(|| {
                self.met += 1;
                UNKNOWN
            });
        }
    }

    fn search(
        &mut self,
        program: &Program,
        stack: &mut Stack,
        budget: &Budget,
    ) -> Result<Option<Cycle>> {
        let (mut meter, mut visits) = (budget.meter(), 0u64);
        // An earlier sweep may have run out of time.
        self.resume(program, budget)?;
        while let Some(top) = stack.entered.len().checked_sub(1) {
            let state = State::from_slice(&stack.numbers[top * program.arity()..]);
            meter.spend(16)?;
            if self.get(&state) >= UNKNOWN {
                visits += 1;
                if visits % (1 << 14) == 0 {
                    budget.report("positions", visits, None);
                }
                let cell_of = |part: &[i64]| self.get(part);
                let Some(cell) =
                    stack.options.visit(program, self.convention, &state, cell_of, &mut meter)?
                else {
                    self.set(&state, OPEN);
                    stack.entered[top] = true;
                    self.is_chained = self.is_chained
                        && (stack
                            .options
                            .missing
                            .last()
                            .is_some_and(|next| next[0] == state[0] - 1)
                            || state[0] > 0 && self.get(&[state[0] - 1]) < UNKNOWN);
                    // The least comes off the stack first, since the others may depend on it.
                    while let Some(part) = stack.options.missing.pop() {
                        if self.get(&part) == OPEN {
                            let cycle = stack.path().skip_while(|&state| *state != *part);
                            return Ok(Some(Cycle(cycle.map(State::from_slice).collect())));
                        }
                        self.descent += if part < state { 1 } else { -1 };
                        self.want(&part, stack);
                    }
                    self.make_room(program, stack, budget)?;
                    continue;
                };
                self.met += usize::from(self.grid.index(&state).is_some());
                self.set(&state, cell);
            }
            stack.entered.pop();
            stack.numbers.truncate(top * program.arity());
        }
        self.make_room(program, stack, budget)?;
        Ok(None)
    }

    /// Accounts for the memory in use, and widens the grid if the scattered states are dense enough.
    fn make_room(&mut self, program: &Program, stack: &mut Stack, budget: &Budget) -> Result<()> {
        // Growing by an eighth at least keeps the copying cheap.
        let side = |(&side, &most): (&i64, &i64)| {
            if most < side { side } else { most.saturating_add(1).max(side + side / 8) }
        };
        let sides = self.grid.sides.iter().zip(&stack.corner).map(side);
        let len = sides.clone().fold(1usize, |len, side| len.saturating_mul(side as usize));
        let sparseness =
            if self.is_chained && self.met > 64 { CHAINED_SPARSENESS } else { SPARSENESS };
        if (1..=self.met.saturating_mul(sparseness)).contains(&(len - self.grid.len()))
            && Self::fits(len, budget)
        {
            self.widen(sides.collect(), budget)?;
            self.resume(program, budget)?;
        }
        let spilled = if stack.corner.spilled() { 16 + 8 * program.arity() } else { 0 };
        // Each of these doubles as it grows, and holds both copies for a moment.
        let table = self.scattered.capacity() * (size_of::<(State, u32)>() + 1) * 7 / 2;
        self.lease.resize(budget, table + self.scattered.len() * spilled)?;
        stack.lease.resize(budget, 2 * (8 * stack.numbers.capacity() + stack.entered.capacity()))
    }

    fn fits(len: usize, budget: &Budget) -> bool {
        len <= Grid::LIMIT && 5 * len as u64 <= budget.free_memory()
    }

    fn widen(&mut self, sides: State, budget: &Budget) -> Result<()> {
        self.grid.widen(sides, budget)?;
        self.scattered.retain(|state, &mut cell| {
            self.grid.index(state).map(|index| self.grid.set(index, cell)).is_none()
        });
        self.scattered.shrink_to_fit();
        self.met = 0;
        Ok(())
    }

    /// Sweeps the rest of the grid, unless most moves lead up and so to states that come later.
    fn resume(&mut self, program: &Program, budget: &Budget) -> Result<()> {
        if self.descent < 0 && !program.descent().leads_down {
            Ok(())
        } else {
            self.backend.sweep(program, &mut self.grid, budget)
        }
    }

    /// Takes over the `values` of single heaps, which go further than the grid.
    pub(crate) fn recall(&mut self, values: &Store, budget: &Budget) -> Result<()> {
        let len = values.len().min(Grid::LIMIT);
        self.widen(State::from_elem(len as i64, 1), budget)?;
        (0..len).for_each(|heap| self.grid.set(heap, values.get(heap)));
        Ok(())
    }

    /// Sweeps the box with the given `sides`, which are no less than the grid's.
    pub(crate) fn cover(&mut self, program: &Program, sides: State, budget: &Budget) -> Result<()> {
        let len = sides.iter().fold(1u64, |len, &side| len.saturating_mul(side as u64));
        if sides != self.grid.sides && len <= Grid::LIMIT as u64 {
            self.widen(sides, budget)?;
        }
        self.resume(program, budget)
    }
}
