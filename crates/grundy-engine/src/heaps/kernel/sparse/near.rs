//! The serial step: the moves that stay within a block, and the mex of each heap in turn.

use std::ops::{BitAndAssign, Not, Shl};

use bytemuck::Pod;

use super::moves::RareMoves;
use super::{BAND, BLOCK};
use crate::heaps::kernel::vector::{Lanes, Line};

/// Heaps are settled in scalar registers in runs of this many.
const RUN: usize = 8;

/// The entries before distance 0 in a row of a [`Table`].
const MARGIN: usize = RUN;

/// A set of small indices.
trait Set: Pod + From<u8> + Not<Output = Self> + BitAndAssign + Shl<usize, Output = Self> {
    const BITS: usize = 8 * size_of::<Self>();

    /// The least member, or `BITS` if there is none.
    fn least(self) -> usize;
}

impl Set for u32 {
    #[inline(always)]
    fn least(self) -> usize {
        self.trailing_zeros() as usize
    }
}

impl Set for u64 {
    #[inline(always)]
    fn least(self) -> usize {
        self.trailing_zeros() as usize
    }
}

/// For each heap of a block, the indices that are not known to be options.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Free<S>([S; BLOCK]);

#[inline(always)]
fn unmarked<S: Set>(marks: &[Line]) -> Free<S> {
    let mut free = Free([!S::from(0); BLOCK]);
    for (byte, line) in marks.iter().take(size_of::<S>()).enumerate() {
        for lane in 0..BLOCK {
            free.0[lane] &= !(S::from(line.0[lane]) << (8 * byte));
        }
    }
    free
}

/// What a heap with index v leaves free for the heap d further on.
struct Table<S> {
    /// By d, then v, so that a lookup needs no arithmetic on v.
    close: [[S; 65]; RUN],
    /// By v, then `MARGIN + d`.
    rows: [[S; MARGIN + BLOCK]; 65],
}

impl<S: Set> Table<S> {
    fn new(moves: &[(usize, u16)]) -> Box<Self> {
        let all = !S::from(0);
        let mut table = Box::new(Self { close: [[all; 65]; RUN], rows: [[all; _]; 65] });
        for &(distance, index) in moves.iter().filter(|(_, index)| usize::from(*index) < S::BITS) {
            for part in 0..S::BITS {
                let left = !(S::from(1) << (part ^ usize::from(index)));
                table.rows[part][MARGIN + distance] &= left;
                if distance < RUN {
                    table.close[distance][part] &= left;
                }
            }
        }
        table
    }

    #[inline(always)]
    fn settle<L: Lanes>(&self, lanes: L, gap: usize, marks: &[Line], indices: &mut [u16; BLOCK]) {
        match gap {
            4.. => self.settle_apart::<L, 4>(lanes, marks, indices),
            2.. => self.settle_apart::<L, 2>(lanes, marks, indices),
            _ => self.settle_apart::<L, 1>(lanes, marks, indices),
        }
    }

    /// No move is shorter than `GAP`, so that many heaps can be in flight at once.
    #[inline(always)]
    fn settle_apart<L: Lanes, const GAP: usize>(
        &self,
        lanes: L,
        marks: &[Line],
        indices: &mut [u16; BLOCK],
    ) {
        let mut free = unmarked::<S>(marks);
        self.settle_run::<L, GAP, 0>(lanes, &mut free, indices);
        self.settle_run::<L, GAP, 8>(lanes, &mut free, indices);
        self.settle_run::<L, GAP, 16>(lanes, &mut free, indices);
        self.settle_run::<L, GAP, 24>(lanes, &mut free, indices);
        self.settle_run::<L, GAP, 32>(lanes, &mut free, indices);
        self.settle_run::<L, GAP, 40>(lanes, &mut free, indices);
        self.settle_run::<L, GAP, 48>(lanes, &mut free, indices);
        self.settle_run::<L, GAP, 56>(lanes, &mut free, indices);
    }

    /// Settles the heaps from `START` on, and applies their moves to the later runs. With `START`
    /// a constant, no offset is left to compute or to check.
    #[inline(always)]
    fn settle_run<L: Lanes, const GAP: usize, const START: usize>(
        &self,
        lanes: L,
        free: &mut Free<S>,
        indices: &mut [u16; BLOCK],
    ) {
        let width = L::WIDTH / size_of::<S>();
        let mut found = [0; RUN];
        // Separate stores would tempt the compiler into a vector form with far more latency.
        let mut packed = 0;
        for heap in 0..RUN {
            let mut set = free.0[START + heap];
            for (earlier, &index) in found.iter().enumerate() {
                if earlier + GAP <= heap {
                    set &= self.close[heap - earlier][index];
                }
            }
            found[heap] = set.least();
            packed = (packed | found[heap] as u64).rotate_right(8);
        }
        indices[START..][..RUN].copy_from_slice(&packed.to_le_bytes().map(u16::from));
        for vector in (START + RUN) / width..BLOCK / width {
            let mut sets = lanes.load(&free.0, vector * width);
            for (heap, &index) in found.iter().enumerate() {
                let offset = MARGIN + vector * width - START - heap;
                sets = lanes.and(sets, lanes.load(&self.rows[index], offset));
            }
            lanes.store(&mut free.0, vector * width, sets);
        }
    }
}

enum Tables {
    Narrow(Box<Table<u32>>),
    Wide(Box<Table<u64>>),
    None,
}

/// The moves that are shorter than a block.
pub(super) struct Near {
    /// Distances, ascending, and indices.
    moves: Vec<(usize, u16)>,
    tables: Tables,
}

impl Near {
    pub(super) fn new(all: &RareMoves, bands: usize) -> Self {
        let mut moves = Vec::new();
        all.for_each_below(BLOCK, |distance, index| moves.push((distance, index)));
        moves.sort_unstable();
        let tables = match bands * BAND {
            ..=32 => Tables::Narrow(Table::new(&moves)),
            33..=64 => Tables::Wide(Table::new(&moves)),
            _ => Tables::None,
        };
        Self { moves, tables }
    }

    /// Finds the least common index that is not an option, for each heap of a block. `marks` has
    /// the options outside the block. If a heap has every option that the marks can show, its
    /// index is what `overflow` makes of the indices before it.
    #[inline(always)]
    pub(super) fn settle<L: Lanes>(
        &self,
        lanes: L,
        marks: &[Line],
        scratch: &mut Vec<Free<u64>>,
        overflow: &mut dyn FnMut(&[u16]) -> u16,
    ) -> [u16; BLOCK] {
        let limit = 8 * marks.len();
        let gap = self.moves.first().map_or(BLOCK, |&(distance, _)| distance);
        let mut indices = [!0; BLOCK];
        match &self.tables {
            Tables::Narrow(table) => table.settle(lanes, gap, marks, &mut indices),
            Tables::Wide(table) => table.settle(lanes, gap, marks, &mut indices),
            Tables::None => {}
        }
        if usize::from(indices.iter().fold(0, |most, &index| index.max(most))) < limit {
            return indices;
        }
        scratch.clear();
        for marks in marks.chunks(8) {
            scratch.push(unmarked(marks));
        }
        // Options beyond the marks go to one more word, which nothing reads.
        let words = scratch.len();
        scratch.push(Free([0; BLOCK]));
        let mut moves = &self.moves[..];
        for heap in 0..BLOCK {
            let mut index = limit;
            for (word, free) in scratch[..words].iter().enumerate().rev() {
                let set = free.0[heap];
                index = std::hint::select_unpredictable(set != 0, 64 * word + set.least(), index);
            }
            if index >= limit {
                index = overflow(&indices[..heap]).into();
            }
            indices[heap] = index as u16;
            while moves.last().is_some_and(|&(distance, _)| heap + distance >= BLOCK) {
                moves = &moves[..moves.len() - 1];
            }
            for &(distance, added) in moves {
                let option = index ^ usize::from(added);
                scratch[words.min(option / 64)].0[(heap + distance) % BLOCK] &=
                    !(1 << (option % 64));
            }
        }
        indices
    }
}
