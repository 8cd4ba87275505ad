//! One thread's copy of the latest heaps, in the form that the vector loops read.

use super::space::Space;
use super::{BLOCK, GROUP};
use crate::heaps::store::{Store, widen, with_cells};

/// The symbol of a heap that is rare, in another group, not yet known, or not a heap at all.
const NONE: u8 = 0x80;

/// Vector loops may read this far past the last heap.
const SLACK: usize = 8 * BLOCK;

#[derive(Default)]
pub(super) struct Window {
    /// The heap at position 0. It is negative where moves reach back before heap 0.
    first: isize,
    /// The positions that have a value.
    fetched: usize,
    /// The positions that have their symbols too.
    derived: usize,
    pub(super) values: Vec<u16>,
    /// For each group of indices, the *symbol* of each heap: its index within the group, if it is
    /// common and belongs there.
    pub(super) streams: Vec<Vec<u8>>,
}

impl Window {
    pub(super) fn new(groups: usize) -> Self {
        Self { streams: vec![Vec::new(); groups], ..Self::default() }
    }

    /// The most bytes that a window takes if it never has to hold more than `span` heaps.
    pub(super) fn bytes(groups: usize, span: usize) -> usize {
        (2 + groups) * (4 * span + 2 * SLACK)
    }

    #[inline(always)]
    pub(super) fn position(&self, heap: usize) -> usize {
        (heap as isize - self.first) as usize
    }

    /// The heap after the last one.
    pub(super) fn end(&self) -> usize {
        (self.first + self.fetched as isize) as usize
    }

    /// Forgets heaps `len` and up.
    pub(super) fn truncate(&mut self, len: usize) {
        self.fetched = self.fetched.min((len as isize - self.first).max(0) as usize);
        self.derived = self.derived.min(self.fetched);
    }

    /// Makes room for the heaps `from..to`, and may forget earlier ones.
    pub(super) fn make_room(&mut self, from: isize, to: usize) {
        let stale = from - self.first;
        if stale < 0 || stale > self.fetched as isize {
            // While rare heaps keep coming, each reaches back to just before heap 0.
            self.first = if from <= 0 { from - SLACK as isize } else { from };
            (self.fetched, self.derived) = (0, 0);
        } else if from > 0 && stale > 3 * (to as isize - from) {
            let kept = stale as usize..self.fetched;
            self.values.copy_within(kept.clone(), 0);
            self.streams.iter_mut().for_each(|stream| stream.copy_within(kept.clone(), 0));
            self.first = from;
            (self.fetched, self.derived) = (kept.len(), self.derived.saturating_sub(kept.start));
        }
        let len = self.position(to) + SLACK;
        if len > self.values.len() {
            self.values.resize(len, 0);
            self.streams.iter_mut().for_each(|stream| stream.resize(len, NONE));
        }
    }

    /// Copies the missing values of heaps `from..to`. [`Window::derive`] must follow.
    pub(super) fn fetch(&mut self, values: &Store, from: isize, to: usize) {
        self.make_room(from, to);
        let end = self.position(to);
        let start = self.fetched.max((-self.first).max(0) as usize);
        if start < end {
            with_cells!(values.cells(), cells => {
                let cells = &cells[to - (end - start)..to];
                for (value, &cell) in self.values[start..end].iter_mut().zip(cells) {
                    *value = widen(cell) as u16;
                }
            });
        }
        self.fetched = self.fetched.max(end);
    }

    /// Gives the fetched heaps their symbols.
    #[inline(always)]
    pub(super) fn derive(&mut self, space: Space) {
        let start = self.derived.max((1 - self.first).max(0) as usize).min(self.fetched);
        let values = &self.values[start..self.fetched];
        for (group, stream) in self.streams.iter_mut().enumerate() {
            stream[self.derived..start].fill(NONE);
            let mut heap = (self.first + start as isize) as u16;
            for (symbol, &value) in stream[start..].iter_mut().zip(values) {
                let index = if space.is_common(heap, value) { space.index(value) } else { !0 };
                *symbol = symbol_in(group, index);
                heap = heap.wrapping_add(1);
            }
        }
        self.derived = self.fetched;
    }

    /// Hides the next block from the moves that reach into it.
    #[inline(always)]
    pub(super) fn blank_block(&mut self) {
        for stream in &mut self.streams {
            stream[self.fetched..][..BLOCK].fill(NONE);
        }
    }

    /// Appends a block of common heaps.
    #[inline(always)]
    pub(super) fn push_block(&mut self, space: Space, indices: &[u16; BLOCK]) {
        for (group, stream) in self.streams.iter_mut().enumerate() {
            let mut symbols = [0; BLOCK];
            for lane in 0..BLOCK {
                symbols[lane] = symbol_in(group, indices[lane]);
            }
            stream[self.fetched..][..BLOCK].copy_from_slice(&symbols);
        }
        let heap = self.end() as u16;
        let mut values = [0; BLOCK];
        for lane in 0..BLOCK {
            values[lane] = space.value(heap.wrapping_add(lane as u16), indices[lane], true);
        }
        self.values[self.fetched..][..BLOCK].copy_from_slice(&values);
        self.fetched += BLOCK;
        self.derived = self.fetched;
    }
}

#[inline(always)]
fn symbol_in(group: usize, index: u16) -> u8 {
    (index ^ (group * GROUP) as u16).min(NONE.into()) as u8
}
