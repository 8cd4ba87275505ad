//! What the threads of a search know, by position.

use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use grundy_core::{Budget, Result};

use super::fact::Fact;
use super::slots::Slots;
use crate::ruleset::Ruleset;

/// A position, with all that is needed to look it up.
#[derive(Clone)]
pub(super) struct Node<P> {
    pub(super) position: P,
    key: Option<[u64; 2]>,
    pub(super) hash: u64,
    pub(super) cost: u32,
    pub(super) fact: Fact,
}

impl<P: Eq + Hash> Node<P> {
    #[inline]
    pub(super) fn new<R: Ruleset<Position = P>>(rules: &R, position: P, fact: Fact) -> Self {
        let key = rules.key(&position).map(|key| [key as u64, (key >> 64) as u64]);
        let hash = key.map_or_else(|| hash_of(&position), mix);
        Self { position, key, hash, cost: 0, fact }
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        self.hash == other.hash && self.position == other.position
    }
}

pub(super) fn hash_of(position: &impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(position)
}

#[inline]
fn mix([low, high]: [u64; 2]) -> u64 {
    let fold = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    fold(fold(low ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15) ^ high, 0xd6e8_feb8_6659_fd93)
}

/// Positions that have a [`Ruleset::key`] are stored by it, and the others whole.
pub(super) struct Transpositions<P> {
    packed: Slots<[AtomicU64; 2]>,
    whole: Slots<OnceLock<P>>,
    /// Which of the two needs room.
    full: [AtomicBool; 2],
}

impl<P: Clone + Eq + Hash> Transpositions<P> {
    pub(super) fn new() -> Self {
        Self { packed: Slots::default(), whole: Slots::default(), full: Default::default() }
    }

    #[inline]
    pub(super) fn prefetch(&self, node: &Node<P>) {
        match node.key {
            Some(_) => self.packed.prefetch(node.hash),
            None => self.whole.prefetch(node.hash),
        }
    }

    /// Adds to `node` what the table knows of it.
    #[inline]
    pub(super) fn recall(&self, node: &mut Node<P>) {
        let stored = match &node.key {
            Some(key) => self.packed.get(node.hash, key),
            None => self.whole.get(node.hash, &node.position),
        };
        node.fact = node.fact.and(stored.unwrap_or_default());
    }

    /// Stores the fact of `node`, which took `work` positions to find.
    pub(super) fn record<R: Ruleset<Position = P>>(&self, rules: &R, node: &Node<P>, work: u64) {
        let (Node { position, hash, fact, .. }, effort) = (node, work.max(1).ilog2());
        let is_full = match &node.key {
            Some(key) => self.packed.put(*hash, key, 0, effort, *fact),
            None => self.whole.put(*hash, position, rules.heap_bytes(position), effort, *fact),
        };
        if is_full {
            self.full[usize::from(node.key.is_none())].store(true, Relaxed);
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.full.iter().any(|full| full.load(Relaxed))
    }

    pub(super) fn bytes(&self) -> usize {
        self.packed.held() + self.whole.held()
    }

    /// Counts the table against `budget`, which may not be the one that it grew under.
    pub(super) fn enter(&mut self, budget: &Budget) {
        self.packed.enter(budget);
        self.whole.enter(budget);
    }

    /// Makes sure that an entry for `node` will not be turned away by a table with no slots.
    pub(super) fn expect(&mut self, node: &Node<P>) {
        *self.full[usize::from(node.key.is_none())].get_mut() = true;
    }

    pub(super) fn make_room<R>(&mut self, rules: &R, budget: &Budget, cap: usize) -> Result<()>
    where
        R: Ruleset<Position = P>,
    {
        let [packed, whole] = std::mem::take(&mut self.full).map(AtomicBool::into_inner);
        if packed {
            let measure = |key: &[AtomicU64; 2]| (mix(key.each_ref().map(|w| w.load(Relaxed))), 0);
            self.packed.make_room(budget, cap, measure)?;
        }
        if whole {
            self.whole.make_room(budget, cap, |cell| {
                cell.get().map_or((0, 0), |key| (hash_of(key), rules.heap_bytes(key)))
            })?;
        }
        Ok(())
    }
}
