//! Finds a window of values that has been seen before, by baby steps and giant steps.
//!
//! Each snapshot gives the hashes of [`STEP`] consecutive windows, so of the later windows only one
//! in that many is looked up. A match of hashes is then compared in full.

use hashbrown::HashMap;

use super::Snapshot;
use crate::heaps::store::{Cell, widen};

pub(super) const STEP: usize = 512;

/// The values that are hashed as one.
const WORD: usize = 8;

#[derive(Default)]
pub(super) struct Anchors {
    /// By its hash, a window's snapshot and where it starts there.
    windows: HashMap<u64, (usize, usize)>,
}

impl Anchors {
    /// Notes the windows of the snapshot at `index`. They are [`STEP`] shorter than it is.
    pub(super) fn add(&mut self, snapshots: &[Snapshot], index: usize) {
        let snapshot = &snapshots[index];
        // The heaps before the first snapshot may not have been settled by a window.
        if snapshot.next < snapshots[0].next + STEP as u64 {
            return;
        }
        let len = snapshot.latest.len() - STEP;
        for first in 1..=WORD {
            each_hash(&snapshot.latest[first..], len, WORD, |start, hash| {
                self.windows.entry(hash).or_insert((index, first + start));
            });
        }
    }

    /// The heaps at which two equal windows of `len` values end. The later one lies in `cells`,
    /// which begin at heap `first`, and starts at a multiple of [`STEP`] there.
    pub(super) fn find<C: Cell>(
        &self,
        snapshots: &[Snapshot],
        (first, cells): (u64, &[C]),
        len: usize,
    ) -> Option<(u64, u64)> {
        let mut found = None;
        each_hash(cells, len, STEP, |start, hash| {
            let (Some(&(index, from)), None) = (self.windows.get(&hash), found) else { return };
            let snapshot = &snapshots[index];
            let ends = (snapshot.first() + (from + len) as u64, first + (start + len) as u64);
            let mut pairs = snapshot.latest[from..][..len].iter().zip(&cells[start..]);
            if ends.0 < ends.1 && pairs.all(|(&old, &new)| widen(old) == widen(new)) {
                found = Some(ends);
            }
        });
        found
    }
}

/// Visits the start and the hash of each window of `len` cells that starts at a multiple of `step`.
fn each_hash<C: Cell>(cells: &[C], len: usize, step: usize, mut visit: impl FnMut(usize, u64)) {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    let words = cells.as_chunks::<WORD>().0;
    let Some((window, later)) = words.split_at_checked(len / WORD) else { return };
    let mut hash =
        window.iter().fold(0, |hash: u64, word| hash.wrapping_mul(BASE).wrapping_add(mix(word)));
    let oldest = BASE.wrapping_pow(window.len() as u32);
    visit(0, hash);
    let steps = words.chunks_exact(step / WORD).zip(later.chunks_exact(step / WORD));
    for (done, (leaving, entering)) in steps.enumerate() {
        for (leaving, entering) in leaving.iter().zip(entering) {
            let change = mix(entering).wrapping_sub(mix(leaving).wrapping_mul(oldest));
            hash = hash.wrapping_mul(BASE).wrapping_add(change);
        }
        visit((done + 1) * step, hash);
    }
}

/// The low bytes of a word's values, whatever type holds them.
#[inline(always)]
fn mix<C: Cell>(word: &[C; WORD]) -> u64 {
    let bytes = u64::from_le_bytes(word.map(|cell| widen(cell) as u8));
    bytes ^ bytes >> 29
}
