//! The moves that lead to common values, and the loop that tries them on a block of heaps at once.
//!
//! Each is the same for every heap n: go back a fixed distance d, and add a fixed index x. A split
//! with the rare part i that takes k has d = i + k, and x the index of that part. It counts only if
//! heap n - d is common.

use std::ops::Range;

use super::space::Space;
use super::window::Window;
use super::{BAND, BLOCK, GROUP};
use crate::heaps::kernel::Takes;
use crate::heaps::kernel::vector::{Lanes, Line, repeat};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RareMove {
    distance: u32,
    /// The index within its group, in each byte.
    symbol: u32,
}

impl RareMove {
    pub(super) fn new(distance: usize, index: u16) -> Self {
        Self { distance: distance as u32, symbol: repeat((usize::from(index) % GROUP) as u8) }
    }
}

/// Splitting moves share their work if the rare part is so large that they leave the block.
const SHARED: usize = BLOCK;

/// Moves by the group of their index, each list in order of distance.
#[derive(Default)]
struct Lists(Vec<Vec<RareMove>>);

impl Lists {
    fn add(&mut self, distance: usize, index: u16) {
        let group = usize::from(index) / GROUP;
        if group >= self.0.len() {
            self.0.resize(group + 1, Vec::new());
        }
        let new = RareMove::new(distance, index);
        if let Err(place) = self.0[group].binary_search(&new) {
            self.0[group].insert(place, new);
        }
    }

    /// Empty if no move is left.
    fn within(&self, distances: &Range<usize>) -> Vec<&[RareMove]> {
        let place =
            |moves: &[RareMove], end| moves.partition_point(|m| (m.distance as usize) < end);
        let range = |moves| place(moves, distances.start)..place(moves, distances.end);
        let mut lists: Vec<_> = self.0.iter().map(|moves| &moves[range(moves)]).collect();
        while lists.pop_if(|moves| moves.is_empty()).is_some() {}
        lists
    }

    fn for_each_below(&self, distance: usize, mut visit: impl FnMut(usize, u16)) {
        for (group, moves) in self.0.iter().enumerate() {
            for next in moves.iter().take_while(|next| (next.distance as usize) < distance) {
                visit(next.distance as usize, (group * GROUP) as u16 | (next.symbol & 0xff) as u16);
            }
        }
    }
}

/// Some of the moves, by the group of their index.
#[derive(Default)]
pub(super) struct Selection<'a> {
    pub(super) single: Vec<&'a [RareMove]>,
    shared: Vec<&'a [RareMove]>,
    delays: &'a [usize],
}

impl Selection<'_> {
    pub(super) fn len(&self) -> usize {
        self.single.iter().chain(&self.shared).map(|moves| moves.len()).sum()
    }
}

#[derive(Default)]
pub(super) struct RareMoves {
    /// Moves that go back this far read the store instead of a window.
    distant_from: usize,
    single: Lists,
    /// Splits that take the least amount, and stand for those that take more: what they give one
    /// heap, the others give the heaps `delays` further on.
    shared: Lists,
    delays: Vec<usize>,
    /// The distances and indices of those that no window reaches.
    pub(super) distant: Vec<(usize, u16)>,
    /// Heaps to come with a common option that no such move gives, and its index.
    pub(super) extras: Vec<(usize, u16)>,
}

impl RareMoves {
    /// The moves that need no rare heap.
    pub(super) fn new(takes: &Takes, space: Space, distant_from: usize) -> Self {
        let mut moves = Self { delays: delays(takes), distant_from, ..Self::default() };
        for &amount in takes.shrink.iter().filter(|&&amount| !space.flips(amount)) {
            moves.add(amount, 0);
        }
        let whole = takes.whole.iter().filter(|&&heap| space.is_common(heap as u16, 0));
        moves.extras.extend(whole.map(|&heap| (heap, 0)));
        moves
    }

    /// Adds the moves that leave this rare heap.
    pub(super) fn add_rare(&mut self, takes: &Takes, space: Space, heap: usize, value: u16) {
        let index = space.index(value);
        if !self.delays.is_empty() && heap >= SHARED && heap + takes.most() < self.distant_from {
            self.shared.add(heap + takes.split[0], index);
        } else {
            takes.split.iter().for_each(|amount| self.add(heap + amount, index));
        }
        self.extras.retain(|&(target, _)| target > heap);
        let flipping = takes.shrink.iter().filter(|&&amount| space.flips(amount));
        self.extras.extend(flipping.map(|amount| (heap + amount, index)));
    }

    fn add(&mut self, distance: usize, index: u16) {
        if distance < self.distant_from {
            self.single.add(distance, index);
        } else {
            self.distant.push((distance, index));
        }
    }

    /// Roughly how many moves there are to mark in a game with `rare` rare heaps.
    pub(super) fn estimate(takes: &Takes, rare: usize) -> usize {
        let single = if delays(takes).is_empty() { rare } else { rare.min(SHARED / 3) };
        single * takes.split.len() + (rare - single) + takes.shrink.len()
    }

    /// The longest distance that a window must serve.
    pub(super) fn reach(&self) -> usize {
        let lasts = self.single.0.iter().chain(&self.shared.0).filter_map(|moves| moves.last());
        lasts.map(|last| last.distance as usize).max().unwrap_or(0) + BLOCK
    }

    /// The moves that a window serves, and whose distance lies in `distances`.
    pub(super) fn within(&self, distances: Range<usize>) -> Selection<'_> {
        let (single, shared) = (self.single.within(&distances), self.shared.within(&distances));
        Selection { single, shared, delays: &self.delays }
    }

    /// Visits the distance and index of each move shorter than `limit` that a window serves.
    pub(super) fn for_each_below(&self, limit: usize, mut visit: impl FnMut(usize, u16)) {
        self.single.for_each_below(limit, &mut visit);
        for &delay in &self.delays {
            let delayed = |distance, index| visit(distance + delay, index);
            self.shared.for_each_below(limit.saturating_sub(delay), delayed);
        }
    }
}

/// How much more each splitting move takes than the first. Empty if they cannot share their work.
fn delays(takes: &Takes) -> Vec<usize> {
    match takes.split[..] {
        [first, .., last] if last - first <= BLOCK => {
            takes.split.iter().map(|k| k - first).collect()
        }
        _ => Vec::new(),
    }
}

/// Marks the options of consecutive blocks.
#[derive(Default)]
pub(super) struct Marker {
    /// What the shared moves gave the previous block, and what they give this one.
    shared: [Vec<Line>; 2],
}

impl Marker {
    /// Marks what `moves` give the block at `position` of the window. Unless it is the `first`, the
    /// last call was for the block before it, with the same moves.
    #[inline(always)]
    pub(super) fn mark<L: Lanes>(
        &mut self,
        lanes: L,
        window: &Window,
        (position, first): (usize, bool),
        moves: &Selection,
        marks: &mut [Line],
    ) {
        // A loop over the three steps keeps the code to one copy of the inner loops.
        let skipped = if moves.shared.is_empty() { 2 } else { usize::from(!first) };
        for step in skipped..3 {
            let (position, lists, lines) = if step == 2 {
                (position, &moves.single, &mut *marks)
            } else {
                self.shared.swap(0, 1);
                self.shared[1].clear();
                self.shared[1].resize(marks.len(), Line::ZERO);
                (position + step * BLOCK - BLOCK, &moves.shared, &mut self.shared[1][..])
            };
            mark(lanes, window, position, lists, lines);
        }
        if moves.shared.is_empty() {
            return;
        }
        for ((line, previous), current) in
            marks.iter_mut().zip(&self.shared[0]).zip(&self.shared[1])
        {
            let both = [previous.0, current.0];
            for lane in (0..BLOCK).step_by(L::WIDTH) {
                let mut all = lanes.load(&line.0, lane);
                for delay in moves.delays {
                    all = lanes.or(all, lanes.load(both.as_flattened(), BLOCK + lane - delay));
                }
                lanes.store(&mut line.0, lane, all);
            }
        }
    }
}

/// Marks the options that `moves`, listed by group, give the block at `position` of the window.
///
/// Bit b of byte j of `marks[p]` says that heap j of the block has the option with index 8p + b.
#[inline(always)]
fn mark<L: Lanes>(
    lanes: L,
    window: &Window,
    position: usize,
    moves: &[&[RareMove]],
    marks: &mut [Line],
) {
    for (pass, marks) in marks.chunks_mut(L::ACCUMULATORS).enumerate() {
        let first = pass * L::ACCUMULATORS * 8;
        for (group, &moves) in moves.iter().enumerate() {
            let Some(stream) = window.streams.get(group ^ (first / GROUP)) else { continue };
            let source = Source { stream, position, moves, first: (first % GROUP) as u8 };
            match marks.len() / 2 {
                _ if moves.is_empty() => {}
                1 => source.mark::<L, 1>(lanes, marks),
                2 => source.mark::<L, 2>(lanes, marks),
                3 => source.mark::<L, 3>(lanes, marks),
                5 if L::ACCUMULATORS > 8 => source.mark::<L, 5>(lanes, marks),
                6 if L::ACCUMULATORS > 8 => source.mark::<L, 6>(lanes, marks),
                7 if L::ACCUMULATORS > 8 => source.mark::<L, 7>(lanes, marks),
                8 if L::ACCUMULATORS > 8 => source.mark::<L, 8>(lanes, marks),
                _ => source.mark::<L, 4>(lanes, marks),
            }
        }
    }
}

/// Moves that read one stream.
struct Source<'a> {
    stream: &'a [u8],
    position: usize,
    moves: &'a [RareMove],
    /// The symbol that the first mark stands for.
    first: u8,
}

impl Source<'_> {
    #[inline(always)]
    fn mark<L: Lanes, const BANDS: usize>(&self, lanes: L, marks: &mut [Line]) {
        let marks = &mut marks[..2 * BANDS];
        for lane in (0..BLOCK).step_by(L::WIDTH) {
            let stream = &self.stream[..self.position + lane + L::WIDTH];
            let mut seen = [[lanes.zero(); 2]; BANDS];
            // The nearest moves come last, when the stores that they read have had time to land.
            let mut moves = self.moves;
            // With few bands, one three-way OR can take in two moves.
            while BANDS <= 2
                && let Some((rest, [near, far])) = moves.split_last_chunk()
            {
                self.include(lanes, stream, far, &mut seen);
                self.include(lanes, stream, near, &mut seen);
                moves = rest;
            }
            for next in moves.iter().rev() {
                self.include(lanes, stream, next, &mut seen);
            }
            for (line, &seen) in marks.iter_mut().zip(seen.as_flattened()) {
                let all = lanes.or(lanes.load(&line.0, lane), seen);
                lanes.store(&mut line.0, lane, all);
            }
        }
    }

    /// Adds what one move gives the heaps of the last vector of `stream`.
    #[inline(always)]
    fn include<L: Lanes, const BANDS: usize>(
        &self,
        lanes: L,
        stream: &[u8],
        next: &RareMove,
        seen: &mut [[L::Vector; 2]; BANDS],
    ) {
        let parts = lanes.load(stream, stream.len() - L::WIDTH - next.distance as usize);
        let options = lanes.xor(parts, lanes.splat(next.symbol ^ repeat(self.first)));
        let bits = lanes.one_hot(options);
        for (band, seen) in seen.iter_mut().enumerate() {
            let bits = if BANDS <= 2 {
                let down = lanes.splat(repeat(((band * BAND) as u8).wrapping_neg()));
                first_band(lanes, lanes.wrapping_add(options, down))
            } else {
                let inside = lanes.in_band(options, band as u8);
                [lanes.and(bits[0], inside), lanes.and(bits[1], inside)]
            };
            *seen = [lanes.or(seen[0], bits[0]), lanes.or(seen[1], bits[1])];
        }
    }
}

/// The two bytes of `1 << symbol`, or zeros where the symbol is 16 or more.
#[inline(always)]
pub(super) fn first_band<L: Lanes>(lanes: L, symbols: L::Vector) -> [L::Vector; 2] {
    lanes.one_hot(lanes.saturating_add(symbols, lanes.splat(repeat(0x70))))
}
