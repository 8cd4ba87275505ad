//! The values that each state of a block can move to, and then their mex.

use std::ops::Range;

use pulp::Arch;

use super::grid::{self, Grid, UNKNOWN, WIN, plus};
use super::lanes::{Active, Lanes, Machine, WIDTH};
use crate::budget::Lease;
use crate::{Budget, Convention, Result};

/// One word for each lane. Its size keeps the same lane of many rows apart in the cache.
#[derive(Clone)]
#[repr(align(64))]
struct Row([u32; WIDTH + 16]);

impl Row {
    const fn of(word: u32) -> Self {
        Self([word; WIDTH + 16])
    }
}

pub(super) struct Tally {
    arch: Arch,
    /// The cells of the block.
    block: Range<usize>,
    /// Bit b of row w says that the lane has an option of value 32 w + b.
    seen: Vec<Row>,
    /// The union of the cells of each lane's options, which shows whether any is unknown.
    flags: Row,
    wins: [bool; WIDTH],
    sums: Row,
    /// Waiting rows in which each lane, from the first given, moves the given distance down.
    steps: Vec<(usize, usize)>,
    /// Other waiting rows: the sums of the parts outside the block, then each other part's indices.
    waiting: Vec<Row>,
    /// How many entries of `waiting` each has.
    lengths: Vec<usize>,
    /// The last cell that had an option of each value.
    stamps: Vec<u32>,
    lease: Lease,
}

impl Tally {
    /// With larger values the sets would be too large to clear for each block.
    pub(super) const MAX_VALUE: u32 = 1 << 22;
    const MAX_WAITING: usize = 1 << 12;
    /// The most rows of `seen` that it pays to update with vectors.
    const PASSES: u32 = 8;

    pub(super) fn new(arch: Arch) -> Self {
        Self {
            arch,
            block: 0..0,
            seen: Vec::new(),
            flags: Row::of(0),
            wins: [false; WIDTH],
            sums: Row::of(0),
            steps: Vec::new(),
            waiting: Vec::new(),
            lengths: Vec::new(),
            stamps: Vec::new(),
            lease: Lease::default(),
        }
    }

    pub(super) fn start(
        &mut self,
        block: Range<usize>,
        grid: &Grid,
        budget: &Budget,
    ) -> Result<()> {
        let words = (grid.bits as usize + 1).next_power_of_two().div_ceil(32);
        self.lease.resize(budget, (2 * words + self.waiting.capacity()) * size_of::<Row>())?;
        // A block may be swept twice, and must not find its own stamps.
        if block.start < self.block.end {
            self.stamps.clear();
        }
        (self.block, self.flags, self.wins) = (block, Row::of(0), [false; WIDTH]);
        self.seen.clear();
        self.seen.resize(words, Row::of(0));
        self.steps.clear();
        self.waiting.clear();
        self.lengths.clear();
        Ok(())
    }

    /// Whether too many rows are waiting. If so, some have been dropped.
    pub(super) fn is_full(&self) -> bool {
        self.waiting.len() + self.steps.len() > Self::MAX_WAITING
    }

    /// Whether further rows would change nothing.
    pub(super) fn is_hopeless(&self, spoilt: &[bool; WIDTH]) -> bool {
        let is_over =
            |lane: usize| spoilt[lane] || self.wins[lane] || self.flags.0[lane] >= UNKNOWN;
        self.is_full() || (0..self.block.len()).all(is_over)
    }

    pub(super) fn win(&mut self, machine: &Machine, active: Active) {
        for lane in active.span() {
            self.wins[lane] |= machine.is_active(active, lane) && !machine.spoilt[lane];
        }
    }

    /// Adds a move in each active lane, to the sum of `base` and the cells at `indices`.
    pub(super) fn add(
        &mut self,
        grid: &Grid,
        machine: &mut Machine,
        base: u32,
        indices: &[Lanes],
        active: Active,
    ) {
        let block = self.block.start as i64..self.block.end as i64;
        let is_near = |index: &Lanes| {
            let (low, high) = index.bounds(active);
            low < block.end && high >= block.start
        };
        if let (&[index @ Lanes::Line { first, step: 1 }], None) = (indices, active.mask)
            && let (0.., high) = index.bounds(active)
            && high < grid.len() as i64
        {
            if !is_near(&index) {
                let cells = &grid.cells[(first + active.start as i64) as usize..=high as usize];
                return mark(self.arch, cells, active.start, &mut self.seen, &mut self.flags);
            }
            if first < block.start && active.end == self.block.len() {
                return self.steps.push((active.start, (block.start - first) as usize));
            }
        }
        let sums = &mut self.sums.0[active.span()];
        sums.fill(base);
        for &index in indices.iter().filter(|index| !is_near(index)) {
            gather(self.arch, grid, machine, index, active, sums);
        }
        if let Some(mask) = active.mask {
            let mask = &machine.columns[mask].0[active.span()];
            self.arch.dispatch(
                #[inline(always)]
                || {
                    for (sum, &mask) in sums.iter_mut().zip(mask) {
                        *sum = if mask == 0 { WIN } else { *sum };
                    }
                },
            );
        }
        if !indices.iter().any(is_near) {
            return mark(self.arch, sums, active.start, &mut self.seen, &mut self.flags);
        }
        let first = self.waiting.len();
        if first > Self::MAX_WAITING {
            return;
        }
        self.waiting.push(Row::of(WIN));
        self.waiting[first].0[active.span()].copy_from_slice(sums);
        let blank = grid.len() as u32;
        for &index in indices.iter().filter(|index| is_near(index)) {
            let (column, at) = (machine.column(index, active), self.waiting.len());
            self.waiting.push(Row::of(blank));
            let out = &mut self.waiting[at].0[active.span()];
            let indices = &machine.columns[column].0[active.span()];
            self.arch.dispatch(
                #[inline(always)]
                || {
                    for ((out, &index), &sum) in out.iter_mut().zip(indices).zip(&*sums) {
                        let index = (index as u64).min(blank.into()) as u32;
                        *out = if sum == WIN { blank } else { index };
                    }
                },
            );
        }
        self.lengths.push(self.waiting.len() - first);
    }

    /// Gives each lane its value in turn, since the waiting rows read the lanes before it.
    pub(super) fn settle(&mut self, grid: &mut Grid, spoilt: &[bool; WIDTH], play: Convention) {
        let is_full = self.is_full();
        for (lane, here) in self.block.clone().enumerate() {
            if self.wins[lane] {
                grid.set(here, WIN);
            } else if !spoilt[lane] && !is_full && self.flags.0[lane] < UNKNOWN {
                let cell = match grid.bits < 64 {
                    true => self.small_value(&grid.cells, lane, play),
                    false => self.large_value(grid, lane),
                };
                if let Some(cell) = cell {
                    grid.set(here, cell);
                }
            }
        }
    }

    /// Visits the cells of the waiting options of `lane`. Returns whether all were known.
    #[inline(always)]
    fn each_waiting(&self, cells: &[u32], lane: usize, mut visit: impl FnMut(u32)) -> bool {
        let (here, mut union) = (self.block.start + lane, 0);
        let mut visit = |cell: u32| {
            union |= cell;
            visit(cell);
        };
        for &(first, distance) in &self.steps {
            if lane >= first {
                visit(cells[here - distance]);
            }
        }
        if self.waiting.len() == 2 * self.lengths.len() {
            for [sums, indices] in self.waiting.as_chunks().0 {
                visit(plus(sums.0[lane], cells[indices.0[lane] as usize]));
            }
        } else {
            let mut rest = &self.waiting[..];
            for &length in &self.lengths {
                let add = |sum, indices: &Row| plus(sum, cells[indices.0[lane] as usize]);
                visit(rest[1..length].iter().fold(rest[0].0[lane], add));
                rest = &rest[length..];
            }
        }
        union < UNKNOWN
    }

    /// While all values are below 64, a set of them is one word.
    #[inline]
    fn small_value(&self, cells: &[u32], lane: usize, play: Convention) -> Option<u32> {
        let word = |at: usize| self.seen.get(at).map_or(0, |row| u64::from(row.0[lane]));
        let mut set = word(0) | word(1) << 32;
        self.each_waiting(cells, lane, |cell| set |= 1u64.checked_shl(cell).unwrap_or(0))
            .then(|| grid::conclude(play, set.trailing_ones(), || set & 2 != 0))
    }

    fn large_value(&mut self, grid: &Grid, lane: usize) -> Option<u32> {
        let mut stamps = std::mem::take(&mut self.stamps);
        // The last stamp takes whatever is not a value.
        let (bound, stamp) = (2 << grid.bits.ilog2(), (self.block.start + lane + 1) as u32);
        stamps.resize(stamps.len().max(bound + 2), 0);
        let slots = &mut stamps[..=bound + 1];
        let is_known = self
            .each_waiting(&grid.cells, lane, |cell| slots[(cell as usize).min(bound + 1)] = stamp);
        let mut mex = 0;
        loop {
            let word = self.seen.get(mex / 32).map_or(0, |row| row.0[lane]);
            match (word >> (mex % 32)).trailing_ones() {
                0 if stamps[mex] == stamp => mex += 1,
                0 => break,
                run => mex += run as usize,
            }
        }
        self.stamps = stamps;
        is_known.then_some(mex as u32)
    }
}

/// Adds the cell at each lane's `index` to its sum. An index outside the grid adds 0.
#[inline]
fn gather(
    arch: Arch,
    grid: &Grid,
    machine: &mut Machine,
    index: Lanes,
    active: Active,
    sums: &mut [u32],
) {
    let (cells, (low, high)) = (&grid.cells[..], index.bounds(active));
    let cell = |index: i64| cells[(index as u64).min(cells.len() as u64 - 1) as usize];
    match index {
        Lanes::Same(index) => arch.dispatch(
            #[inline(always)]
            || {
                let cell = cell(index);
                for sum in sums {
                    *sum = plus(*sum, cell);
                }
            },
        ),
        Lanes::Line { step: 1, .. } if low >= 0 && high < cells.len() as i64 => arch.dispatch(
            #[inline(always)]
            || {
                for (sum, &cell) in sums.iter_mut().zip(&cells[low as usize..=high as usize]) {
                    *sum = plus(*sum, cell);
                }
            },
        ),
        _ => {
            let column = machine.column(index, active);
            for (sum, &index) in sums.iter_mut().zip(&machine.columns[column].0[active.span()]) {
                *sum = plus(*sum, cell(index));
            }
        }
    }
}

/// Puts `cells` into the sets of the lanes from `start` on.
fn mark(arch: Arch, cells: &[u32], start: usize, seen: &mut [Row], flags: &mut Row) {
    let span = start..start + cells.len();
    arch.dispatch(
        #[inline(always)]
        move || {
            let (mut least, mut most) = (u32::MAX, 0);
            for (flags, &cell) in flags.0[span.clone()].iter_mut().zip(cells) {
                *flags |= cell;
                (least, most) = (least.min(cell), most.max(cell & grid::VALUE));
            }
            if (most / 32).saturating_sub(least / 32) < Tally::PASSES {
                let rows = seen.iter_mut().enumerate().take(most as usize / 32 + 1);
                for (word, row) in rows.skip(least as usize / 32) {
                    for (set, &cell) in row.0[span.clone()].iter_mut().zip(cells) {
                        *set |= 1u32.checked_shl(cell.wrapping_sub(32 * word as u32)).unwrap_or(0);
                    }
                }
            } else {
                for (lane, &cell) in span.zip(cells) {
                    if let Some(row) = seen.get_mut(cell as usize / 32) {
                        row.0[lane % WIDTH] |= 1 << (cell % 32);
                    }
                }
            }
        },
    );
}
