//! What the threads of one search share, beyond the transposition table.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use grundy_core::Budget;

pub(super) const CLAIMS: usize = 1 << 14;
const REPORT: u64 = 1 << 14;

/// The thresholds of a search. They change its speed, and never its answers.
#[derive(Clone, Copy)]
pub(super) struct Tuning {
    /// How many positions one thread searches before others are started.
    pub(super) threads_from: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { threads_from: 2048 }
    }
}

/// What the threads tell each other, beyond the table.
#[derive(Default)]
pub(super) struct Team {
    pub(super) tuning: Tuning,
    /// Bits of the hashes of positions that are being searched. They are only hints, so they may
    /// collide or be lost. There are none while one thread works alone.
    pub(super) claims: Vec<AtomicU32>,
    /// Whether the number of threads has been settled.
    pub(super) is_complete: bool,
    pub(super) has_ended: AtomicBool,
    pub(super) opened: Box<AtomicU64>,
}

impl Team {
    pub(super) fn is_alone(&self) -> bool {
        self.claims.is_empty()
    }

    fn place(&self, hash: u64) -> Option<(&AtomicU32, u32)> {
        Some((self.claims.get(hash as usize % CLAIMS)?, (hash >> 32) as u32 | 1))
    }

    pub(super) fn claim(&self, hash: u64) {
        if let Some((place, mark)) = self.place(hash) {
            place.store(mark, Relaxed);
        }
    }

    pub(super) fn release(&self, hash: u64) {
        if let Some((place, _)) = self.place(hash).filter(|_| self.is_claimed(hash)) {
            place.store(0, Relaxed);
        }
    }

    pub(super) fn is_claimed(&self, hash: u64) -> bool {
        self.place(hash).is_some_and(|(place, mark)| place.load(Relaxed) == mark)
    }

    /// Counts `count` more positions, and says whether the round is over.
    pub(super) fn calls_pause(&self, count: u64, budget: &Budget) -> bool {
        let opened = self.opened.fetch_add(count, Relaxed) + count;
        if opened.is_multiple_of(REPORT) {
            budget.report("positions", opened, None);
        }
        self.has_ended.load(Relaxed) || self.wants_threads(opened)
    }

    pub(super) fn wants_threads(&self, opened: u64) -> bool {
        !self.is_complete && opened >= self.tuning.threads_from
    }
}
