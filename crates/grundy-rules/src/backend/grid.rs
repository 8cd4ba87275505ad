//! The values of all the states in a box, in one array.

use grundy_core::budget::{Lease, out_of_memory};
use grundy_core::{Budget, Convention, Result};

use crate::analysis::Axis;
use crate::state::State;

/// A state from which the mover wins at once. No one moves to it, so it adds nothing to a mex.
pub const WIN: u32 = 1 << 30;
/// A state that has no value yet. Every cell from this one up is unknown.
pub(crate) const UNKNOWN: u32 = 1 << 31;
/// With [`UNKNOWN`]: compiled code is at work on it, or could not settle it in this box.
pub(crate) const TRIED: u32 = 2;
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

/// Where each state of a box has its cell. The cells are in the order in which they are swept.
#[derive(Clone, PartialEq)]
pub(crate) struct Layout {
    pub(crate) axes: Vec<Axis>,
    /// Each number of a state in the box is below its side.
    pub(crate) sides: State,
    /// The cell of the state 0, and how far a step in each number leads.
    pub(crate) origin: i64,
    pub(crate) strides: State,
}

impl Layout {
    fn new(axes: Vec<Axis>, sides: State) -> Self {
        let (mut origin, mut strides, mut stride) = (0, sides.clone(), 1);
        for &Axis { place, ceiling } in axes.iter().rev() {
            origin += if ceiling.is_some() { stride * (sides[place] - 1) } else { 0 };
            strides[place] = if ceiling.is_some() { -stride } else { stride };
            stride *= sides[place];
        }
        Self { axes, sides, origin, strides }
    }

    /// Whether the order is that of the dictionary.
    pub(crate) fn is_natural(&self) -> bool {
        self.axes.iter().enumerate().all(|(at, axis)| axis.place == at && axis.ceiling.is_none())
    }

    /// How many cells lie along the last axis.
    pub(crate) fn row(&self) -> usize {
        self.axes.last().map_or(0, |axis| self.sides[axis.place] as usize)
    }

    #[inline]
    pub(crate) fn index(&self, state: &[i64]) -> Option<usize> {
        let mut index =
            (state.len() == self.sides.len() && !state.is_empty()).then_some(self.origin)?;
        for ((&number, &side), &stride) in state.iter().zip(&self.sides).zip(&self.strides) {
            index += ((number as u64) < side as u64).then(|| number * stride)?;
        }
        Some(index as usize)
    }

    pub(crate) fn state(&self, mut index: usize) -> State {
        let mut state = self.sides.clone();
        for &Axis { place, ceiling } in self.axes.iter().rev() {
            let (side, steps) = (self.sides[place], (index % self.sides[place] as usize) as i64);
            (state[place], index) =
                (if ceiling.is_some() { side - 1 - steps } else { steps }, index / side as usize);
        }
        state
    }
}

pub(crate) struct Grid {
    pub(crate) layout: Layout,
    /// One for each state, and then one more, which is 0.
    pub(crate) cells: Vec<u32>,
    /// The union of the bits of all values.
    pub(crate) bits: u32,
    /// How many cells the sweep has passed.
    pub(crate) swept: usize,
    /// Whether some cell may be marked as [`TRIED`].
    pub(crate) has_failures: bool,
    lease: Lease,
}

impl Grid {
    /// The most cells, so that an index fits in 32 bits.
    pub(crate) const LIMIT: usize = u32::MAX as usize - 1;

    pub(crate) fn new(axes: Vec<Axis>) -> Self {
        let sides = State::from_elem(0, axes.len());
        let layout = Layout::new(axes, sides);
        Self {
            layout,
            cells: vec![0],
            bits: 1,
            swept: 0,
            has_failures: false,
            lease: Lease::default(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.cells.len() - 1
    }

    /// A power of 2 that is above every value, and so above every sum of values.
    #[inline]
    pub(crate) fn bound(&self) -> usize {
        2 << self.bits.ilog2()
    }

    /// The cell at `index`, or 0 if there is none.
    #[inline]
    pub(crate) fn at(&self, index: i64) -> u32 {
        self.cells[(index as u64).min(self.len() as u64) as usize]
    }

    #[inline]
    pub(crate) fn set(&mut self, index: usize, cell: u32) {
        self.cells[index] = cell;
        self.bits |= if cell < WIN { cell } else { 0 };
    }

    /// Widens the box to `sides`, which hold at most [`Grid::LIMIT`] cells.
    pub(crate) fn widen(&mut self, sides: State, budget: &Budget) -> Result<()> {
        let (old, len) = (self.len(), sides.iter().product::<i64>() as usize);
        let layout = Layout::new(self.layout.axes.clone(), sides);
        let keeps_places = old == 0
            || layout.origin == self.layout.origin && layout.strides == self.layout.strides;
        self.lease.resize(budget, 4 * (len + if keeps_places { 0 } else { old }))?;
        let mut fresh = Vec::new();
        let cells = if keeps_places { &mut self.cells } else { &mut fresh };
        cells.try_reserve_exact(len + 1 - cells.len()).map_err(|_| out_of_memory(u64::MAX))?;
        grundy_core::pages::prefer_huge(cells);
        cells.pop();
        cells.resize(len, UNKNOWN);
        cells.push(0);
        if std::mem::take(&mut self.has_failures) {
            self.cells[..old]
                .iter_mut()
                .for_each(|cell| *cell &= if *cell < UNKNOWN { !0 } else { !TRIED });
            self.swept = 0;
        }
        if !keeps_places {
            let width = self.layout.row();
            for (row, cells) in self.cells[..old].chunks(width).enumerate() {
                let start = layout.index(&self.layout.state(row * width)).unwrap_or_default();
                fresh[start..start + width].copy_from_slice(cells);
            }
            (self.cells, self.swept) = (fresh, 0);
        }
        self.layout = layout;
        self.lease.resize(budget, 4 * len)
    }
}
