//! The moves that lead to common values, and the loop that tries them on a block of heaps at once.
//!
//! Each is the same for every heap n: go back a fixed distance d, and add a fixed index x. A split
//! with the rare part i that takes k has d = i + k, and x the index of that part. It counts only if
//! heap n - d is common.

use std::ops::Range;

use super::space::Space;
use super::window::Window;
use super::{BAND, BLOCK, GROUP};
use crate::engine::kernel::Takes;
use crate::engine::kernel::vector::{Lanes, Line, repeat};

/// Moves that go back this far read the store instead of a window.
const DISTANT: usize = if cfg!(test) { 1 << 12 } else { 1 << 20 };

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Move {
    distance: u32,
    /// The index within its group, in each byte.
    symbol: u32,
}

impl Move {
    pub(super) fn new(distance: usize, index: u16) -> Self {
        Self { distance: distance as u32, symbol: repeat((usize::from(index) % GROUP) as u8) }
    }
}

#[derive(Default)]
pub(super) struct Moves {
    /// By the group of their index, each list in order of distance.
    groups: Vec<Vec<Move>>,
    /// The distances and indices of those that no window reaches.
    pub(super) distant: Vec<(usize, u16)>,
    /// Heaps to come with a common option that no such move gives, and its index.
    pub(super) extras: Vec<(usize, u16)>,
}

impl Moves {
    /// The moves that need no rare heap.
    pub(super) fn new(takes: &Takes, space: Space) -> Self {
        let mut moves = Self::default();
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
        for amount in &takes.split {
            self.add(heap + amount, index);
        }
        self.extras.retain(|&(target, _)| target > heap);
        let flipping = takes.shrink.iter().filter(|&&amount| space.flips(amount));
        self.extras.extend(flipping.map(|amount| (heap + amount, index)));
    }

    fn add(&mut self, distance: usize, index: u16) {
        if distance >= DISTANT {
            return self.distant.push((distance, index));
        }
        let group = usize::from(index) / GROUP;
        if group >= self.groups.len() {
            self.groups.resize(group + 1, Vec::new());
        }
        let new = Move::new(distance, index);
        if let Err(place) = self.groups[group].binary_search(&new) {
            self.groups[group].insert(place, new);
        }
    }

    /// The longest distance that a window must serve.
    pub(super) fn reach(&self) -> usize {
        let lasts = self.groups.iter().filter_map(|moves| moves.last());
        lasts.map(|last| last.distance as usize).max().unwrap_or(0)
    }

    /// For each group, the moves that a window serves and whose distance lies in `distances`.
    pub(super) fn within(&self, distances: Range<usize>) -> Vec<&[Move]> {
        let place = |moves: &[Move], end| moves.partition_point(|m| (m.distance as usize) < end);
        let range = |moves| place(moves, distances.start)..place(moves, distances.end);
        self.groups.iter().map(|moves| &moves[range(moves)]).collect()
    }

    /// The distances and indices of the moves that a window serves, up to `distance`.
    pub(super) fn below(&self, distance: usize) -> impl Iterator<Item = (usize, u16)> {
        self.groups.iter().enumerate().flat_map(move |(group, moves)| {
            let index = move |m: &Move| (group * GROUP) as u16 | (m.symbol & 0xff) as u16;
            let pairs = moves.iter().map(move |m| (m.distance as usize, index(m)));
            pairs.take_while(move |pair| pair.0 < distance)
        })
    }
}

/// Marks the options that `moves`, listed by group, give the block at `position` of the window.
///
/// Bit b of byte j of `marks[p]` says that heap j of the block has the option with index 8p + b.
#[inline(always)]
pub(super) fn mark<L: Lanes>(
    lanes: L,
    window: &Window,
    position: usize,
    moves: &[&[Move]],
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
    moves: &'a [Move],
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
            for next in self.moves.iter().rev() {
                let parts = lanes.load(stream, self.position + lane - next.distance as usize);
                let options = lanes.xor(parts, lanes.splat(next.symbol ^ repeat(self.first)));
                let bits = lanes.one_hot(options);
                for (band, seen) in seen.iter_mut().enumerate() {
                    let bits = if BANDS <= 2 {
                        let base = lanes.splat(repeat((band * BAND) as u8));
                        first_band(lanes, lanes.xor(options, base))
                    } else {
                        let inside = lanes.in_band(options, band as u8);
                        [lanes.and(bits[0], inside), lanes.and(bits[1], inside)]
                    };
                    *seen = [lanes.or(seen[0], bits[0]), lanes.or(seen[1], bits[1])];
                }
            }
            for (line, &seen) in marks.iter_mut().zip(seen.as_flattened()) {
                let all = lanes.or(lanes.load(&line.0, lane), seen);
                lanes.store(&mut line.0, lane, all);
            }
        }
    }
}

/// The two bytes of `1 << symbol`, or zeros where the symbol is 16 or more.
#[inline(always)]
pub(super) fn first_band<L: Lanes>(lanes: L, symbols: L::Vector) -> [L::Vector; 2] {
    lanes.one_hot(lanes.saturating_add(symbols, lanes.splat(repeat(0x70))))
}
