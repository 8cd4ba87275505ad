//! The three jobs that a thread can do: guess values, mark far options ahead, and check guesses.

use std::ops::Range;

use super::moves::{Marker, RareMove, Selection};
use super::near::Free;
use super::window::Window;
use super::witness::{Miss, Witnesses};
use super::{BLOCK, GROUP, Rules};
use crate::heaps::kernel::vector::{Lanes, Line, vectorised};
use crate::heaps::store::Store;

/// What one thread keeps to itself.
#[derive(Default)]
pub(super) struct Worker {
    pub(super) window: Window,
    /// The heaps that one distant move reaches.
    distant: Window,
    marker: Marker,
    witnesses: Witnesses,
    free: Vec<Free<u64>>,
    /// How many guesses lay beyond the marks.
    pub(super) overflows: usize,
}

impl Worker {
    pub(super) fn new(groups: usize) -> Self {
        Self { window: Window::new(groups), distant: Window::new(groups), ..Self::default() }
    }

    /// Forgets the heaps that it has copied.
    pub(super) fn forget(&mut self) {
        self.window.truncate(0);
        self.distant.truncate(0);
    }

    /// Marks what `moves` give each block from heap `start` on, for as many as `marks` holds.
    pub(super) fn mark_ahead(
        &mut self,
        rules: &Rules,
        start: usize,
        moves: &Selection,
        marks: &mut [Line],
    ) {
        mark_blocks(rules, &mut self.marker, &mut self.window, start, moves, marks);
    }

    /// Marks the options of the blocks from heap `start` on that no move in a window gives.
    pub(super) fn mark_outliers(
        &mut self,
        rules: &Rules,
        values: &Store,
        start: usize,
        marks: &mut [Line],
    ) {
        let end = start + marks.len() / rules.lines() * BLOCK;
        for &(heap, index) in &rules.moves.extras {
            let line = usize::from(index) / 8;
            if (start..end).contains(&heap) && line < rules.lines() {
                let (block, lane) = ((heap - start) / BLOCK, (heap - start) % BLOCK);
                marks[block * rules.lines() + line].0[lane] |= 1 << (index % 8);
            }
        }
        for &(distance, index) in rules.moves.distant.iter().filter(|&&(far, _)| far < end) {
            // Seen from the heaps that it reaches, the move has no distance left to go.
            let behind = distance.saturating_sub(start);
            let from = start as isize - distance as isize;
            self.distant.fetch(values, from, end - distance);
            let only = [RareMove::new(behind, index)];
            let mut moves = Selection::default();
            moves.single.resize(usize::from(index) / GROUP, &[]);
            moves.single.push(&only);
            let start = start + behind - distance;
            mark_blocks(rules, &mut self.marker, &mut self.distant, start, &moves, marks);
        }
    }

    /// Appends to the window a guess for each block of `marks`: the least common value that is not
    /// an option. `marks` has the options of all but `moves`. `stored` gives the value of a heap
    /// before the window.
    pub(super) fn guess(
        &mut self,
        rules: &Rules,
        moves: &Selection,
        marks: &mut [Line],
        stored: &dyn Fn(usize) -> u16,
    ) {
        vectorised!(rules.backend, lanes => self.guess_with(lanes, rules, moves, marks, stored));
    }

    #[inline(always)]
    fn guess_with<L: Lanes>(
        &mut self,
        lanes: L,
        rules: &Rules,
        moves: &Selection,
        marks: &mut [Line],
        stored: &dyn Fn(usize) -> u16,
    ) {
        let Self { window, marker, free, overflows, .. } = self;
        window.derive(rules.space);
        for (block, marks) in marks.chunks_exact_mut(rules.lines()).enumerate() {
            window.blank_block();
            marker.mark(lanes, window, (window.position(window.end()), block == 0), moves, marks);
            let indices = rules.near.settle(lanes, marks, free, &mut |block| {
                *overflows += 1;
                least_common(rules, window, block, stored)
            });
            window.push_block(rules.space, &indices);
        }
    }

    /// See [`Witnesses::check`].
    pub(super) fn check(
        &mut self,
        rules: &Rules,
        heaps: Range<usize>,
        search: &dyn Fn(usize, u16) -> bool,
    ) -> Option<Miss> {
        let Self { window, witnesses, .. } = self;
        vectorised!(rules.backend, lanes => {
            window.derive(rules.space);
            witnesses.check(lanes, rules, window, heaps, search)
        })
    }
}

fn mark_blocks(
    rules: &Rules,
    marker: &mut Marker,
    window: &mut Window,
    start: usize,
    moves: &Selection,
    marks: &mut [Line],
) {
    vectorised!(rules.backend, lanes => {
        window.derive(rules.space);
        for (block, marks) in marks.chunks_exact_mut(rules.lines()).enumerate() {
            let position = window.position(start) + block * BLOCK;
            marker.mark(lanes, window, (position, block == 0), moves, marks);
        }
    });
}

/// The least common index that is not an option of the heap after the window and `block`.
#[cold]
fn least_common(
    rules: &Rules,
    window: &Window,
    block: &[u16],
    stored: &dyn Fn(usize) -> u16,
) -> u16 {
    const LIMIT: usize = Rules::MOST_GROUPS * GROUP;
    let (space, heap) = (rules.space, window.end() + block.len());
    let mut seen = [false; LIMIT];
    let mut see = |index: u16| seen[usize::from(index) % LIMIT] = true;
    let common =
        |part: usize, value| space.is_common(part as u16, value).then(|| space.index(value));
    rules.moves.for_each_below(heap, |distance, added| {
        let part = heap - distance;
        let index = match part.checked_sub(window.end()) {
            Some(lane) => Some(block[lane]),
            None => common(part, window.values[window.position(part)]),
        };
        index.into_iter().for_each(|index| see(index ^ added));
    });
    for &(distance, added) in rules.moves.distant.iter().filter(|&&(far, _)| far < heap) {
        let index = common(heap - distance, stored(heap - distance));
        index.into_iter().for_each(|index| see(index ^ added));
    }
    rules.moves.extras.iter().filter(|extra| extra.0 == heap).for_each(|extra| see(extra.1));
    seen.iter().position(|&seen| !seen).unwrap_or(LIMIT) as u16
}
