//! The values of all the states in a box, in one array.

use grundy_core::budget::{Lease, out_of_memory};
use grundy_core::{Budget, Convention, Result};

use crate::program::State;

/// A state from which the mover wins at once. No one moves to it, so it adds nothing to a mex.
pub const WIN: u32 = 1 << 30;
/// A state that has no value yet. Every cell from this one up is unknown.
pub(crate) const UNKNOWN: u32 = 1 << 31;
/// The bits of a cell that hold a value.
pub(crate) const VALUE: u32 = WIN - 1;

/// The cell for the sum of two parts.
#[inline(always)]
pub(crate) fn plus(a: u32, b: u32) -> u32 {
    (a ^ b) | (a & b & !VALUE)
}

/// The cell of a state, from the mex of its options and whether one of them has the value 1.
///
/// Misère cells are for rules that never split, and hold 0 for a loss and 1 for a win.
#[inline]
pub(crate) fn conclude(convention: Convention, mex: u32, has_one: impl FnOnce() -> bool) -> u32 {
    match convention {
        Convention::Normal => mex,
        Convention::Misere => u32::from(mex > 0 || !has_one()),
    }
}

/// The cell of a position with no parts.
pub(crate) fn empty(convention: Convention) -> u32 {
    conclude(convention, 0, || false)
}

pub(crate) struct Grid {
    /// Each number of a state in the box is below its side.
    pub(crate) sides: State,
    /// In the lexicographic order of the states, and then one more, which is 0.
    pub(crate) cells: Vec<u32>,
    /// The union of the bits of all values.
    pub(crate) bits: u32,
    /// How many cells the sweep has passed.
    pub(crate) swept: usize,
    lease: Lease,
}

impl Grid {
    /// The most cells, so that an index fits in 32 bits.
    pub(crate) const LIMIT: usize = u32::MAX as usize - 1;

    pub(crate) fn new(arity: usize) -> Self {
        let sides = State::from_elem(0, arity);
        Self { sides, cells: vec![0], bits: 1, swept: 0, lease: Lease::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.cells.len() - 1
    }

    /// A power of 2 that is above every value, and so above every sum of values.
    #[inline]
    pub(crate) fn bound(&self) -> usize {
        2 << self.bits.ilog2()
    }

    #[inline]
    pub(crate) fn index(&self, state: &[i64]) -> Option<usize> {
        index(&self.sides, state)
    }

    /// The cell at `index`, or 0 if there is none.
    #[inline]
    pub(crate) fn at(&self, index: i64) -> u32 {
        self.cells[(index as u64).min(self.len() as u64) as usize]
    }

    pub(crate) fn state(&self, mut index: usize) -> State {
        let mut state = self.sides.clone();
        for number in state.iter_mut().rev() {
            (*number, index) = ((index % *number as usize) as i64, index / *number as usize);
        }
        state
    }

    #[inline]
    pub(crate) fn set(&mut self, index: usize, cell: u32) {
        self.cells[index] = cell;
        self.bits |= if cell < WIN { cell } else { 0 };
    }

    /// Widens the box to `sides`, which hold at most [`Grid::LIMIT`] cells.
    pub(crate) fn widen(&mut self, sides: State, budget: &Budget) -> Result<()> {
        let (old, len) = (self.len(), sides.iter().product::<i64>() as usize);
        let keeps_rows = old == 0 || sides[1..] == self.sides[1..];
        self.lease.resize(budget, 4 * (len + if keeps_rows { 0 } else { old }))?;
        let mut fresh = Vec::new();
        let cells = if keeps_rows { &mut self.cells } else { &mut fresh };
        cells.try_reserve_exact(len + 1 - cells.len()).map_err(|_| out_of_memory(u64::MAX))?;
        cells.pop();
        cells.resize(len, UNKNOWN);
        cells.push(0);
        if !keeps_rows {
            let width = self.sides[sides.len() - 1] as usize;
            for (row, cells) in self.cells[..old].chunks(width).enumerate() {
                let start = index(&sides, &self.state(row * width)).unwrap_or_default();
                fresh[start..start + width].copy_from_slice(cells);
            }
            (self.cells, self.swept) = (fresh, 0);
        }
        self.sides = sides;
        self.lease.resize(budget, 4 * len)
    }
}

#[inline]
fn index(sides: &[i64], state: &[i64]) -> Option<usize> {
    let place = |index: usize, (&side, &number): (&i64, &i64)| {
        (number < side).then(|| index * side as usize + number as usize)
    };
    sides.iter().zip(state).try_fold(0, place)
}
