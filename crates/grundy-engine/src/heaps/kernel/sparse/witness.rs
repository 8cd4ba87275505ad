//! The check that guessed values are right: each rare value below a guess must be an option.
//!
//! One move, a *witness*, is enough for each. Moves that were witnesses before are tried first, on
//! many heaps and a whole band of indices at once. The few holes that they leave are searched one
//! by one, and what is found joins the list. So the lists adapt to the game, and since a witness is
//! always a legal move, they affect only the speed.

use std::ops::Range;

use super::moves::first_band;
use super::window::Window;
use super::{BAND, GROUP, Rules};
use crate::heaps::kernel::vector::{LINE, Lanes, repeat};

/// The vectors of heaps that one pass over a list serves.
const VECTORS: usize = 4;
/// A pass looks for holes after this many witnesses.
const STRIDE: usize = 8;
/// A list is sorted and pruned after this many passes have counted the holes that each witness fills.
const COUNTED: u32 = 32;
/// Counting is slow, so it becomes rarer with each review, down to one pass in this many.
const RAREST: u32 = 32;
/// The holes that a witness must fill between reviews, in the counted passes, to stay.
const KEEP: u32 = 3;
/// A list that is full still takes witnesses once a pass has needed this many searches.
const MANY_SEARCHES: usize = 6;
const MOST_WITNESSES: usize = 2048;

/// A heap whose guess is wrong, and its true value provided that all guesses before it are right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Miss {
    pub(super) heap: usize,
    pub(super) value: u16,
}

/// The move that goes back `distance` and adds a fixed index.
#[derive(Clone, Copy)]
struct Witness {
    distance: u32,
    /// The group in which the heap that it reaches must lie.
    group: u32,
    /// In each byte, what turns that heap's symbol into the option's place in the band.
    symbol: u32,
    filled: u32,
}

#[derive(Clone)]
struct List {
    witnesses: Vec<Witness>,
    passes: u32,
    /// One pass in this many counts, a power of two.
    count_every: u32,
    /// The length at which it is full.
    room: usize,
}

/// For each heap of a pass, the indices in a band that still need a witness.
type Holes<L> = [[<L as Lanes>::Vector; 2]; VECTORS];

/// A list of witnesses for each band.
#[derive(Default)]
pub(super) struct Witnesses {
    lists: Vec<List>,
}

impl Witnesses {
    /// Finds the first of `heaps` that lacks a rare option below its guess. `search` says whether
    /// a heap has an option through a move that the window does not reach.
    #[inline(always)]
    pub(super) fn check<L: Lanes>(
        &mut self,
        lanes: L,
        rules: &Rules,
        window: &Window,
        heaps: Range<usize>,
        search: &dyn Fn(usize, u16) -> bool,
    ) -> Option<Miss> {
        let span = VECTORS * L::WIDTH;
        for start in heaps.clone().step_by(span) {
            let position = window.position(start);
            let mut needs = [0; VECTORS * LINE];
            let values = &window.values[position..][..span.min(heaps.end - start)];
            let mut most = 0;
            for (need, &value) in needs.iter_mut().zip(values) {
                *need = rules.space.rare_below(value);
                most = most.max(*need);
            }
            let bands = usize::from(most).div_ceil(BAND);
            if bands > self.lists.len() {
                self.lists.resize(
                    bands,
                    List { witnesses: Vec::new(), passes: 0, count_every: 2, room: 8 * STRIDE },
                );
            }
            let mut miss = None;
            for (band, list) in self.lists[..bands].iter_mut().enumerate() {
                let mut holes = wanted(lanes, &needs, band);
                if !list.fill(lanes, window, position, &mut holes) {
                    let pass = Pass { rules, window, start, band, search };
                    pass.search_holes(lanes, list, holes, &mut miss);
                }
            }
            if miss.is_some() {
                return miss;
            }
        }
        None
    }
}

/// The indices in `band` that lie below each heap's entry in `needs`.
#[inline(always)]
fn wanted<L: Lanes>(lanes: L, needs: &[u16; VECTORS * LINE], band: usize) -> Holes<L> {
    let mut bytes = [[0; VECTORS * LINE]; 2];
    for heap in 0..VECTORS * L::WIDTH {
        let count = needs[heap].saturating_sub((band * BAND) as u16);
        let bits = if count < 16 { !(u16::MAX << count) } else { u16::MAX };
        [bytes[0][heap], bytes[1][heap]] = [bits as u8, (bits >> 8) as u8];
    }
    let mut holes = [[lanes.zero(); 2]; VECTORS];
    for (vector, holes) in holes.iter_mut().enumerate() {
        let at = vector * L::WIDTH;
        *holes = [lanes.load(&bytes[0], at), lanes.load(&bytes[1], at)];
    }
    holes
}

impl Witness {
    /// The options that this move gives the heaps of a pass.
    #[inline(always)]
    fn options<L: Lanes>(self, lanes: L, window: &Window, position: usize) -> Holes<L> {
        let from = position - self.distance as usize;
        let parts = &window.streams[self.group as usize][from..from + VECTORS * L::WIDTH];
        let mut options = [[lanes.zero(); 2]; VECTORS];
        for (vector, options) in options.iter_mut().enumerate() {
            let parts = lanes.load(parts, vector * L::WIDTH);
            *options = first_band(lanes, lanes.xor(parts, lanes.splat(self.symbol)));
        }
        options
    }
}

#[inline(always)]
fn remove<L: Lanes>(lanes: L, holes: &mut Holes<L>, options: Holes<L>) {
    for (holes, &options) in holes.as_flattened_mut().iter_mut().zip(options.as_flattened()) {
        *holes = lanes.without(*holes, options);
    }
}

#[inline(always)]
fn is_empty<L: Lanes>(lanes: L, holes: &Holes<L>) -> bool {
    let mut any = lanes.zero();
    for &holes in holes.as_flattened() {
        any = lanes.or(any, holes);
    }
    lanes.is_zero(any)
}

impl List {
    /// Tries the witnesses in order, and says whether they filled every hole.
    #[inline(always)]
    fn fill<L: Lanes>(
        &mut self,
        lanes: L,
        window: &Window,
        position: usize,
        holes: &mut Holes<L>,
    ) -> bool {
        self.passes += 1;
        if self.passes == COUNTED * self.count_every {
            self.review();
        }
        let counts = self.passes & (self.count_every - 1) == 0;
        let mut left = *holes;
        let (strides, rest) = self.witnesses.as_chunks_mut::<STRIDE>();
        for stride in strides {
            if counts {
                for witness in stride {
                    witness.fill_and_count(lanes, window, position, &mut left);
                }
            } else {
                for pair in stride.as_chunks::<2>().0 {
                    remove(lanes, &mut left, pair[0].options(lanes, window, position));
                    remove(lanes, &mut left, pair[1].options(lanes, window, position));
                }
            }
            if is_empty(lanes, &left) {
                return true;
            }
        }
        for witness in rest {
            remove(lanes, &mut left, witness.options(lanes, window, position));
        }
        *holes = left;
        is_empty(lanes, &left)
    }

    /// Puts the most useful witnesses first, and drops those that cost more than they save.
    #[cold]
    fn review(&mut self) {
        self.witnesses.sort_by_key(|witness| std::cmp::Reverse(witness.filled));
        let useful = self.witnesses.partition_point(|witness| witness.filled >= KEEP);
        self.witnesses.truncate(useful.next_multiple_of(STRIDE));
        self.witnesses.iter_mut().for_each(|witness| witness.filled = 0);
        (self.passes, self.count_every) = (0, RAREST.min(2 * self.count_every));
        self.room = (useful + useful / 8 + STRIDE).next_multiple_of(STRIDE);
    }
}

impl Witness {
    #[inline(always)]
    fn fill_and_count<L: Lanes>(
        &mut self,
        lanes: L,
        window: &Window,
        position: usize,
        holes: &mut Holes<L>,
    ) {
        let options = self.options(lanes, window, position);
        for (holes, options) in holes.iter().zip(&options) {
            let filled = lanes.or(lanes.and(holes[0], options[0]), lanes.and(holes[1], options[1]));
            self.filled += lanes.nonzero(filled).count_ones();
        }
        remove(lanes, holes, options);
    }
}

/// One band of the heaps from `start` on.
struct Pass<'a> {
    rules: &'a Rules,
    window: &'a Window,
    start: usize,
    band: usize,
    search: &'a dyn Fn(usize, u16) -> bool,
}

impl Pass<'_> {
    /// Finds a witness for each hole before `miss`, or else a new and earlier `miss`.
    #[inline(always)]
    fn search_holes<L: Lanes>(
        &self,
        lanes: L,
        list: &mut List,
        mut holes: Holes<L>,
        miss: &mut Option<Miss>,
    ) {
        let Self { rules, window, start, band, search } = *self;
        let mut searches = 0;
        for vector in 0..VECTORS {
            loop {
                let open = lanes.nonzero(lanes.or(holes[vector][0], holes[vector][1]));
                if open == 0 {
                    break;
                }
                let lane = open.trailing_zeros() as usize;
                let heap = start + vector * L::WIDTH + lane;
                if miss.is_some_and(|miss| miss.heap <= heap) {
                    return;
                }
                let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut holes[vector]);
                let half = usize::from(bytes[lane] == 0);
                let byte = &mut bytes[half * L::WIDTH + lane];
                let index = band * BAND + 8 * half + byte.trailing_zeros() as usize;
                *byte &= *byte - 1;
                let value = rules.space.value(heap as u16, index as u16, false);
                if let Some(distance) = self.find(lanes, heap, value) {
                    searches += 1;
                    if let Some(witness) = self.witness(heap, distance, index) {
                        let room =
                            if searches < MANY_SEARCHES { list.room } else { MOST_WITNESSES };
                        if list.witnesses.len() < room {
                            list.witnesses.push(witness);
                        }
                        let options = witness.options(lanes, window, window.position(start));
                        remove(lanes, &mut holes, options);
                    }
                } else if !search(heap, value) {
                    *miss = Some(Miss { heap, value });
                    return;
                }
            }
        }
    }

    /// The move from `heap` back by `distance` to the option `index`, if its heap has a symbol.
    #[inline(always)]
    fn witness(&self, heap: usize, distance: usize, index: usize) -> Option<Witness> {
        let space = self.rules.space;
        let part = self.window.values[self.window.position(heap) - distance];
        let reached = usize::from(space.index(part));
        space.is_common((heap - distance) as u16, part).then_some(Witness {
            distance: distance as u32,
            group: (reached / GROUP) as u32,
            symbol: repeat(((reached % GROUP) ^ (index % BAND)) as u8),
            filled: 0,
        })
    }

    /// How far back the larger part lies, in a move from `heap` to `value` that the window reaches.
    #[inline(always)]
    fn find<L: Lanes>(&self, lanes: L, heap: usize, value: u16) -> Option<usize> {
        let Rules { takes, early, .. } = self.rules;
        let before = &self.window.values[..self.window.position(heap)];
        for &amount in takes.shrink.iter().take_while(|&&amount| amount < heap) {
            if before[before.len() - amount] == value {
                return Some(amount);
            }
        }
        if early.is_empty() {
            return None;
        }
        let wanted = lanes.splat(u32::from(value) * 0x1_0001);
        let width = L::WIDTH / 2;
        let mut done = 0;
        // The splitting moves take turns, on ever longer stretches of small parts.
        while done < early.len() {
            let next = early.len().min(4 * done + 1024);
            let small = &early[early.len() - next..early.len() - done];
            for &amount in &takes.split {
                let large = &before[before.len() - amount - next..][..small.len()];
                let pairs = small.rchunks_exact(width).zip(large.rchunks_exact(width));
                for (step, (small, large)) in pairs.enumerate() {
                    let sums = lanes.xor(lanes.load(small, 0), lanes.load(large, 0));
                    if let Some(lane) = lanes.last_equal(sums, wanted) {
                        return Some(amount + done + (step + 1) * width - lane);
                    }
                }
            }
            done = next;
        }
        None
    }
}
