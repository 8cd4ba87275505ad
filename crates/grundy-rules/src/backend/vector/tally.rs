//! The values that each state of a block can move to, and then their mex.

use std::ops::Range;

use grundy_core::budget::Lease;
use grundy_core::{Budget, Convention, Result};
use pulp::Arch;

use super::lanes::{Active, Lanes, Machine, WIDTH, vectorised};
use super::sets::{Row, mark, mark_inline, passes};
use crate::backend::grid::{self, Grid, UNKNOWN, WIN, plus};

/// The lanes of a block are settled in stages of this many.
const STAGE: usize = 32;

/// A waiting row that reads a slice of the grid, a whole stage or more below each lane's own cell.
struct Slide {
    lanes: Range<usize>,
    distance: usize,
    /// Where the sums of its other parts start in [`Tally::held`], if it has any.
    sums: Option<usize>,
}

impl Slide {
    /// What some of its `lanes` read, in the block that starts at cell `start`.
    fn cells<'a>(&self, grid: &'a Grid, start: usize, lanes: &Range<usize>) -> &'a [u32] {
        &grid.cells[start + lanes.start - self.distance..][..lanes.len()]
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
    slides: Vec<Slide>,
    held: Vec<u32>,
    /// Waiting rows in which each lane, from the first given, moves the given distance down.
    steps: Vec<(usize, usize)>,
    /// Other waiting rows: the sums of the parts outside the block, then each other part's indices.
    /// Each takes as many words as the block has lanes, and a few more to keep them apart in the cache.
    waiting: Vec<u32>,
    entries: usize,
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

    pub(super) fn new(arch: Arch) -> Self {
        Self {
            arch,
            block: 0..0,
            seen: Vec::new(),
            flags: Row::of(0),
            wins: [false; WIDTH],
            sums: Row::of(0),
            slides: Vec::new(),
            held: Vec::new(),
            steps: Vec::new(),
            waiting: Vec::new(),
            entries: 0,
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
        let words = grid.bound().div_ceil(32).max(2);
        self.lease.resize(
            budget,
            2 * words * size_of::<Row>() + 4 * (self.waiting.capacity() + self.held.capacity()),
        )?;
        // A block may be swept twice, and must not find its own stamps.
        if block.start < self.block.end {
            self.stamps.clear();
        }
        (self.block, self.flags, self.wins) = (block, Row::of(0), [false; WIDTH]);
        self.seen.clear();
        self.seen.resize(words, Row::of(0));
        self.slides.clear();
        self.held.clear();
        self.steps.clear();
        self.waiting.clear();
        self.entries = 0;
        self.lengths.clear();
        Ok(())
    }

    /// Whether too many rows are waiting. If so, some have been dropped.
    pub(super) fn is_full(&self) -> bool {
        self.entries + self.slides.len() + self.steps.len() > Self::MAX_WAITING
    }

    /// The length of an entry of [`Tally::waiting`].
    fn stride(&self) -> usize {
        self.block.len() | 16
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
        let (block, stride) = (self.block.start as i64..self.block.end as i64, self.stride());
        let is_near = |index: &Lanes| {
            let (low, high) = index.bounds(active);
            low < block.end && high >= block.start
        };
        // How far down each lane moves, if the cells at `index` are a slice below the lanes' own.
        let distance = |index: &Lanes| match *index {
            Lanes::Line { first, step: 1 }
                if first < block.start && index.bounds(active).0 >= 0 =>
            {
                Some((block.start - first) as usize)
            }
            _ => None,
        };
        if let ([index], None) = (indices, active.mask)
            && let Some(distance) = distance(index)
        {
            let slide = Slide { lanes: active.span(), distance, sums: None };
            if !is_near(index) {
                let cells = slide.cells(grid, self.block.start, &slide.lanes);
                return mark(self.arch, cells, active.start, &mut self.seen, &mut self.flags);
            } else if distance >= STAGE {
                return self.slides.push(slide);
            } else if active.end == self.block.len() {
                return self.steps.push((active.start, distance));
            }
        }
        let sums = &mut self.sums.0[active.span()];
        let fixed = indices.iter().fold(base, |sum, index| match *index {
            Lanes::Same(at) if !is_near(index) => plus(sum, grid.at(at)),
            _ => sum,
        });
        // A choice would become a masked store, which is slow on some processors.
        let masked = |sum: u32, mask: i64| {
            let kept = (mask as u32).wrapping_neg();
            sum & kept | WIN & !kept
        };
        if let (Some(mask), [Lanes::Same(_), index] | [index]) = (active.mask, indices)
            && let Some(distance) = distance(index).filter(|_| !indices.iter().any(is_near))
        {
            let slide = Slide { lanes: active.span(), distance, sums: None };
            let cells = slide.cells(grid, self.block.start, &slide.lanes);
            let lanes = sums.iter_mut().zip(cells).zip(&machine.columns[mask].0[active.span()]);
            vectorised(
                self.arch,
                #[inline(always)]
                move || {
                    for ((sum, &cell), &mask) in lanes {
                        *sum = masked(plus(fixed, cell), mask);
                    }
                },
            );
            return mark(self.arch, sums, active.start, &mut self.seen, &mut self.flags);
        }
        sums.fill(fixed);
        for &index in indices.iter().filter(|index| !is_near(index)) {
            gather(self.arch, grid, machine, index, active, sums);
        }
        if let Some(mask) = active.mask {
            let mask = &machine.columns[mask].0[active.span()];
            vectorised(
                self.arch,
                #[inline(always)]
                || {
                    for (sum, &mask) in sums.iter_mut().zip(mask) {
                        *sum = masked(*sum, mask);
                    }
                },
            );
        }
        let mut near = indices.iter().filter(|index| is_near(index));
        let Some(index) = near.next() else {
            return mark(self.arch, sums, active.start, &mut self.seen, &mut self.flags);
        };
        let first = self.entries;
        if first + self.slides.len() > Self::MAX_WAITING {
            return;
        }
        if let (Some(distance @ STAGE..), None) = (distance(index), near.next()) {
            self.slides.push(Slide { lanes: active.span(), distance, sums: Some(self.held.len()) });
            return self.held.extend_from_slice(sums);
        }
        self.entries += 1;
        self.waiting.resize(self.entries * stride, WIN);
        self.waiting[first * stride..][active.span()].copy_from_slice(sums);
        let blank = grid.len() as u32;
        for &index in indices.iter().filter(|index| is_near(index)) {
            let (column, at) = (machine.column(index, active), self.waiting.len());
            self.entries += 1;
            self.waiting.resize(at + stride, blank);
            let out = &mut self.waiting[at..][active.span()];
            let indices = &machine.columns[column].0[active.span()];
            vectorised(
                self.arch,
                #[inline(always)]
                || {
                    for ((out, &index), &sum) in out.iter_mut().zip(indices).zip(&*sums) {
                        let index = (index as u64).min(blank.into()) as u32;
                        *out = if sum == WIN { blank } else { index };
                    }
                },
            );
        }
        self.lengths.push(self.entries - first);
    }

    /// Gives each lane its value in turn, since the waiting rows read the lanes before it.
    pub(super) fn settle(&mut self, grid: &mut Grid, spoilt: &[bool; WIDTH], play: Convention) {
        if self.is_full() {
            return;
        }
        for start in (0..self.block.len()).step_by(STAGE) {
            let stage = start..self.block.len().min(start + STAGE);
            self.add_slides(grid, &stage);
            if self.waiting.is_empty() && grid.bits < 32 {
                self.settle_steps(grid, stage, spoilt, play);
                continue;
            }
            for lane in stage {
                let cell = if self.wins[lane] {
                    Some(WIN)
                } else if spoilt[lane] || self.flags.0[lane] >= UNKNOWN {
                    None
                } else if grid.bits < 64 {
                    self.small_value(&grid.cells, lane, play)
                } else {
                    self.large_value(grid, lane)
                };
                if let Some(cell) = cell {
                    grid.set(self.block.start + lane, cell);
                }
            }
        }
    }

    /// Settles a stage in which only steps wait. Each value is then at most one more than the
    /// largest before it, so from below 32 they stay within one word.
    fn settle_steps(
        &self,
        grid: &mut Grid,
        stage: Range<usize>,
        spoilt: &[bool; WIDTH],
        play: Convention,
    ) {
        let (cells, mut bits) = (&mut grid.cells[..], 0);
        let (seen, steps) = (&self.seen[0].0, &self.steps[..]);
        for lane in stage.start..stage.end.min(WIDTH) {
            let (here, mut set, mut union) =
                (self.block.start + lane, u64::from(seen[lane]), self.flags.0[lane]);
            for &(first, distance) in steps {
                if lane >= first {
                    let cell = cells[here - distance];
                    union |= cell;
                    set |= u64::from(cell < WIN).wrapping_shl(cell);
                }
            }
            if self.wins[lane] {
                cells[here] = WIN;
            } else if union < UNKNOWN && !spoilt[lane] {
                cells[here] = grid::conclude(play, set.trailing_ones(), || set & 2 != 0);
                bits |= cells[here];
            }
        }
        grid.bits |= bits;
    }

    fn add_slides(&mut self, grid: &Grid, stage: &Range<usize>) {
        let Self { seen, flags, sums, slides, held, block, .. } = self;
        if slides.is_empty() {
            return;
        }
        seen.resize(grid.bound().div_ceil(32).max(2), Row::of(0));
        let passes = passes(self.arch);
        vectorised(
            self.arch,
            #[inline(always)]
            || {
                for slide in slides.iter() {
                    let lanes = slide.lanes.start.max(stage.start)..slide.lanes.end.min(stage.end);
                    if lanes.is_empty() {
                        continue;
                    }
                    let mut cells = slide.cells(grid, block.start, &lanes);
                    if let Some(at) = slide.sums {
                        let others = &held[at + lanes.start - slide.lanes.start..];
                        for ((sum, &cell), &other) in sums.0.iter_mut().zip(cells).zip(others) {
                            *sum = if other == WIN { WIN } else { plus(cell, other) };
                        }
                        cells = &sums.0[..lanes.len()];
                    }
                    // With a fixed length, the loops become a few vector instructions each.
                    match <&[u32; STAGE]>::try_from(cells) {
                        Ok(cells) => mark_inline(passes, cells, lanes.start, seen, flags),
                        Err(_) => mark_inline(passes, cells, lanes.start, seen, flags),
                    }
                }
            },
        );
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
        let (stride, mut at) = (self.stride(), lane);
        if self.entries == 2 * self.lengths.len() {
            for pair in self.waiting.chunks_exact(2 * stride) {
                visit(plus(pair[lane], cells[pair[stride + lane] as usize]));
            }
        } else {
            for &length in &self.lengths {
                let add = |sum, part| plus(sum, cells[self.waiting[at + part * stride] as usize]);
                visit((1..length).fold(self.waiting[at], add));
                at += length * stride;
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
        let (bound, stamp) = (grid.bound(), (self.block.start + lane + 1) as u32);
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

/// Adds the cell at each lane's `index` to its sum, unless that is the same in all lanes.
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
    match index {
        Lanes::Same(_) => {}
        Lanes::Line { step: 1, .. } if low >= 0 && high < cells.len() as i64 => vectorised(
            arch,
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
                *sum = plus(*sum, grid.at(index));
            }
        }
    }
}
