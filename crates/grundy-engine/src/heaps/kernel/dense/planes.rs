//! The search for a split with a given value, 512 splits at a step.
//!
//! Plane b holds bit b of every value. One set of planes runs forwards, for the smaller part, and
//! one backwards, for the larger. A heap is searched for many values in turn, so the nim sums of
//! the two are kept from one search to the next.

use crate::heaps::kernel::Takes;
use crate::heaps::kernel::vector::{Backend, LINE, Lanes, Line, vectorised};

/// The splits in one step.
pub(super) const STEP: usize = 8 * LINE;

/// The bytes of nim sums that are kept: most of a first-level cache.
const KEPT: usize = 24 << 10;

pub(super) struct Planes {
    bits: usize,
    /// The heaps that there is room for.
    capacity: usize,
    /// The heaps pushed so far.
    known: usize,
    /// By step, then plane.
    forward: Vec<Line>,
    /// By the remainder of h modulo 8, then plane: bytes for h, h - 8 and so on, each with the bits
    /// of that heap and of the seven before it. So no search has to shift anything.
    backward: Vec<u8>,
    /// The bytes in a row of `backward`.
    row: usize,
    /// For each plane, the last byte written.
    latest: [u8; 16],
}

/// A split that leaves `part` and `other`.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub(super) amount: usize,
    pub(super) part: usize,
    pub(super) other: usize,
}

/// The nim sums of the first steps for one heap.
#[derive(Default)]
pub(super) struct Sums {
    lines: Vec<Line>,
    /// How many steps are there. Zero it for another heap.
    pub(super) steps: usize,
}

impl Planes {
    /// The number of planes that holds values of `bits` bits, at most 16.
    pub(super) fn bits_for(bits: u32) -> usize {
        match bits {
            ..=6 => 6,
            7..=12 => bits as usize,
            _ => 16,
        }
    }

    pub(super) fn bytes(bits: usize, capacity: usize) -> usize {
        bits * (capacity + capacity / 8 + 32 * LINE)
    }

    pub(super) fn new(bits: usize, capacity: usize) -> Self {
        // An odd number of lines keeps the rows out of each other's cache sets.
        let row = ((capacity / STEP + 2) | 1) * LINE;
        let forward = vec![Line::ZERO; (capacity / STEP + 1) * bits];
        Self {
            bits,
            capacity,
            known: 0,
            forward,
            backward: vec![0; 8 * bits * row],
            row,
            latest: [0; 16],
        }
    }

    /// Where the byte of `heap` lies in the first plane of `backward`.
    #[inline(always)]
    fn byte_of(&self, heap: usize) -> usize {
        heap % 8 * self.bits * self.row + self.capacity / 8 - heap / 8
    }

    pub(super) fn push(&mut self, value: u32) {
        let heap = self.known;
        self.known += 1;
        let byte = self.byte_of(heap);
        let forward = &mut self.forward[heap / STEP * self.bits..][..self.bits];
        for (plane, (line, latest)) in forward.iter_mut().zip(&mut self.latest).enumerate() {
            let bit = (value >> plane & 1) as u8;
            line.0[heap % STEP / 8] |= bit << (heap % 8);
            *latest = *latest << 1 | bit;
            self.backward[byte + plane * self.row] = *latest;
        }
    }
}

/// The splits of one heap. It may miss those with a part that is not yet in the planes, or among
/// the last seven that are.
pub(super) struct PlaneSearch<'a> {
    pub(super) backend: Backend,
    pub(super) takes: &'a Takes,
    pub(super) planes: &'a Planes,

    pub(super) heap: usize,
}

impl PlaneSearch<'_> {
    pub(super) fn find(&self, sums: &mut Sums, value: u32) -> Option<Split> {
        vectorised!(self.backend, lanes => match self.planes.bits {
            6 => self.find_in::<_, 6>(lanes, sums, value),
            7 => self.find_in::<_, 7>(lanes, sums, value),
            8 => self.find_in::<_, 8>(lanes, sums, value),
            9 => self.find_in::<_, 9>(lanes, sums, value),
            10 => self.find_in::<_, 10>(lanes, sums, value),
            11 => self.find_in::<_, 11>(lanes, sums, value),
            12 => self.find_in::<_, 12>(lanes, sums, value),
            _ => self.find_in::<_, 16>(lanes, sums, value),
        })
    }

    /// The splitting amounts take turns, a step each.
    #[inline(always)]
    fn find_in<L: Lanes, const BITS: usize>(
        &self,
        lanes: L,
        sums: &mut Sums,
        value: u32,
    ) -> Option<Split> {
        let Self { takes, planes, heap, .. } = *self;
        if sums.lines.is_empty() {
            sums.lines.resize(KEPT / LINE, Line::ZERO);
        }
        let kept = sums.lines.as_chunks_mut::<BITS>().0;
        // A sum is `value` where it differs from each of these.
        let mut unwanted = [lanes.zero(); BITS];
        for (plane, unwanted) in unwanted.iter_mut().enumerate() {
            *unwanted = lanes.splat((value >> plane & 1).wrapping_sub(1));
        }
        for (turn, lines) in kept[..sums.steps].iter().enumerate() {
            for at in (0..LINE).step_by(L::WIDTH) {
                let mut equal = lanes.splat(!0);
                for (line, &unwanted) in lines.iter().zip(&unwanted) {
                    equal = lanes.and(equal, lanes.xor(lanes.load(&line.0, at), unwanted));
                }
                if !lanes.is_zero(equal)
                    && let Some(split) = self.confirm(turn, at, equal)
                {
                    return Some(split);
                }
            }
        }
        let forward = planes.forward.as_chunks::<BITS>().0;
        let amounts = takes.split.len();
        let steps = (heap - takes.split[0]) / 2 / STEP + 1;
        let (mut step, mut amount) = (sums.steps / amounts, sums.steps % amounts);
        for turn in sums.steps..steps * amounts {
            let byte = planes.byte_of(heap - takes.split[amount]) + step * LINE;
            let backward = &planes.backward[byte..byte + (BITS - 1) * planes.row + LINE];
            let mut found = None;
            for at in (0..LINE).step_by(L::WIDTH) {
                let mut equal = lanes.splat(!0);
                let mut all = [lanes.zero(); BITS];
                for plane in 0..BITS {
                    let small = lanes.load(&forward[step][plane].0, at);
                    let sum = lanes.xor(small, lanes.load(backward, plane * planes.row + at));
                    all[plane] = sum;
                    equal = lanes.and(equal, lanes.xor(sum, unwanted[plane]));
                }
                if let Some(lines) = kept.get_mut(turn) {
                    for (line, &sum) in lines.iter_mut().zip(&all) {
                        lanes.store(&mut line.0, at, sum);
                    }
                }
                if !lanes.is_zero(equal) && found.is_none() {
                    found = self.confirm(turn, at, equal);
                }
            }
            sums.steps = kept.len().min(turn + 1);
            if found.is_some() {
                return found;
            }
            amount += 1;
            if amount == amounts {
                (step, amount) = (step + 1, 0);
            }
        }
        None
    }

    /// The first of the splits flagged in `equal` that is legal, and whose planes are complete.
    #[inline(always)]
    fn confirm<V: bytemuck::Pod>(&self, turn: usize, at: usize, equal: V) -> Option<Split> {
        let Self { takes, planes: &Planes { known, .. }, heap, .. } = *self;
        let amounts = takes.split.len();
        let (step, amount) = (turn / amounts, takes.split[turn % amounts]);
        let words = bytemuck::bytes_of(&equal).as_chunks::<8>().0;
        let mut occupied = 0u32;
        for (word, &bytes) in words.iter().enumerate() {
            occupied |= u32::from(bytes != [0; 8]) << word;
        }
        while occupied != 0 {
            let word = occupied.trailing_zeros() as usize;
            occupied &= occupied - 1;
            let mut bits = u64::from_le_bytes(words[word]);
            while bits != 0 {
                let part = step * STEP + 8 * at + 64 * word + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let other = heap - amount - part;
                if part > 0 && other + 8 <= known && !(takes.unequal && part == other) {
                    return Some(Split { amount, part, other });
                }
            }
        }
        None
    }
}
