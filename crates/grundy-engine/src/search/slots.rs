//! A hash table that threads read and fill without locks.
//!
//! While it is shared, entries are only added or made more precise, and each holds its whole key,
//! so a hit is never false. It grows and forgets only when one thread has it alone.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use grundy_core::budget::Lease;
use grundy_core::pages::prefer_huge;
use grundy_core::{Budget, Result};

use super::fact::Fact;

/// The place of a key, which is written once.
pub(super) trait Cell: Default {
    type Key;

    fn set(&self, key: &Self::Key);
    fn holds(&self, key: &Self::Key) -> bool;
}

impl Cell for [AtomicU64; 2] {
    type Key = [u64; 2];

    fn set(&self, key: &[u64; 2]) {
        self[0].store(key[0], Relaxed);
        self[1].store(key[1], Relaxed);
    }

    #[inline]
    fn holds(&self, key: &[u64; 2]) -> bool {
        [self[0].load(Relaxed), self[1].load(Relaxed)] == *key
    }
}

impl<P: Clone + Eq> Cell for OnceLock<P> {
    type Key = P;

    fn set(&self, key: &P) {
        self.get_or_init(|| key.clone());
    }

    fn holds(&self, key: &P) -> bool {
        self.get() == Some(key)
    }
}

/// From the top: 26 bits of the hash, never all zero, 6 bits of effort, and the fact.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Head(u64);

impl Head {
    const EMPTY: Self = Self(0);
    /// A thread is writing the key.
    const TAKEN: Self = Self(1);
    const EFFORTS: usize = 64;

    fn new(hash: u64, effort: u32, fact: Fact) -> Self {
        Self((hash | 1) << 38 | u64::from(effort) << 32 | u64::from(fact.0))
    }

    fn matches(self, hash: u64) -> bool {
        (self.0 ^ (hash | 1) << 38) >> 38 == 0
    }

    fn effort(self) -> u32 {
        (self.0 >> 32) as u32 % Self::EFFORTS as u32
    }

    fn fact(self) -> Fact {
        Fact(self.0 as u32)
    }
}

#[derive(Default)]
struct Slot<C> {
    head: AtomicU64,
    key: C,
}

impl<C> Slot<C> {
    #[inline]
    fn head(&self) -> Head {
        Head(self.head.load(Acquire))
    }
}

/// Counters on a cache line of their own, since every thread writes them.
#[derive(Default)]
#[repr(align(64))]
struct Load {
    entries: AtomicUsize,
    /// What the keys hold outside their slots.
    heap_bytes: AtomicUsize,
}

#[derive(Default)]
pub(super) struct Slots<C> {
    slots: Vec<Slot<C>>,
    /// How many entries, and how many bytes outside the slots, make the table full.
    most_entries: usize,
    most_heap_bytes: usize,
    lease: Lease,
    load: Box<Load>,
}

impl<C: Cell> Slots<C> {
    const FIRST_LEN: usize = 64;
    /// A table of this many slots counts only a sample of its entries, which spares the threads
    /// from queueing at the counter.
    const SAMPLED_LEN: usize = 1 << 17;
    const SAMPLE: usize = 32;

    #[inline]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.slots.len() { 0 } else { at + 1 }
    }

    /// Starts to fetch the memory that [`Slots::get`] will read.
    #[inline]
    pub(super) fn prefetch(&self, hash: u64) {
        let home = self.slots.as_ptr().wrapping_add(self.home(hash)).cast::<i8>();
        prefetch(home);
        prefetch(home.wrapping_add(63));
    }

    #[inline]
    pub(super) fn get(&self, hash: u64, key: &C::Key) -> Option<Fact> {
        let mut at = self.home(hash);
        for _ in 0..self.slots.len() {
            match self.slots[at].head() {
                Head::EMPTY => break,
                head if head.matches(hash) && self.slots[at].key.holds(key) => {
                    return Some(head.fact());
                }
                _ => at = self.after(at),
            }
        }
        None
    }

    /// Adds `fact` to what is known of `key`; `effort` is the logarithm of the work that it took.
    /// Returns whether the table now needs [`Slots::make_room`].
    pub(super) fn put(
        &self,
        hash: u64,
        key: &C::Key,
        heap_bytes: usize,
        effort: u32,
        fact: Fact,
    ) -> bool {
        let (before, after) = self.slots.split_at(self.home(hash));
        for slot in after.iter().chain(before) {
            let head = slot.head();
            if head.matches(hash) && slot.key.holds(key) {
                let merge = |old| {
                    let old = Head(old);
                    Some(Head::new(hash, old.effort().max(effort), old.fact().and(fact)).0)
                };
                let _ = slot.head.fetch_update(Release, Relaxed, merge);
                return false;
            }
            // Two threads may enter one key twice, which wastes a slot and does no other harm.
            let take = || slot.head.compare_exchange(head.0, Head::TAKEN.0, Acquire, Relaxed);
            if head == Head::EMPTY && take().is_ok() {
                slot.key.set(key);
                slot.head.store(Head::new(hash, effort, fact).0, Release);
                return self.count(hash, heap_bytes);
            }
        }
        true
    }

    fn count(&self, hash: u64, heap_bytes: usize) -> bool {
        let Load { entries, heap_bytes: bytes } = &*self.load;
        let step = if self.slots.len() < Self::SAMPLED_LEN { 1 } else { Self::SAMPLE };
        let is_counted = (hash >> 1) as usize & (step - 1) == 0;
        let crowded = is_counted && entries.fetch_add(step, Relaxed) + step >= self.most_entries;
        let heavy = heap_bytes > 0
            && bytes.fetch_add(heap_bytes, Relaxed) + heap_bytes > self.most_heap_bytes;
        crowded || heavy
    }

    fn bytes(len: usize) -> usize {
        len * size_of::<Slot<C>>()
    }

    pub(super) fn held(&self) -> usize {
        Self::bytes(self.slots.len()) + self.most_heap_bytes
    }

    /// Moves the table to `budget`, or empties it if it does not fit there.
    pub(super) fn enter(&mut self, budget: &Budget) {
        if self.held() > 0 && self.lease.resize(budget, self.held()).is_err() {
            *self = Self::default();
        }
    }

    /// Grows a full table if the budget and `cap` allow, and otherwise forgets its cheaper half.
    /// `measure` gives the hash of a key and the bytes that it holds outside its slot.
    pub(super) fn make_room(
        &mut self,
        budget: &Budget,
        cap: usize,
        measure: impl Fn(&C) -> (u64, usize),
    ) -> Result<()> {
        // An eighth of what is free stays so, for the stacks and for other tables.
        let room = cap.saturating_sub(self.held()) as u64;
        let spare = || room.min(budget.free_memory() / 8 * 7) as usize;
        let (len, heap_bytes) = (self.slots.len(), *self.load.heap_bytes.get_mut());
        if heap_bytes > self.most_heap_bytes {
            let allowed = self.most_heap_bytes.saturating_add(spare()).min(2 * heap_bytes);
            if allowed < heap_bytes + heap_bytes / 4 {
                return self.forget(budget, measure);
            }
            self.lease.resize(budget, Self::bytes(len) + allowed)?;
            self.most_heap_bytes = allowed;
        }
        let entries = *self.load.entries.get_mut();
        if entries < self.most_entries {
            return Ok(());
        }
        let slot_bytes = Self::bytes(1) + heap_bytes / entries.max(1) / 2;
        let factor = if Self::bytes(len) < 4 << 20 { 4 } else { 2 };
        let (wanted, possible) = ((factor * len).max(Self::FIRST_LEN), spare() / slot_bytes);
        // The old slots and the new must fit side by side, so the last step takes all there is.
        let is_last = possible < wanted || possible < 3 * wanted && len > 0;
        let larger = if is_last { possible } else { wanted };
        let mut slots = Vec::new();
        if larger > len + len / 4 && slots.try_reserve_exact(larger).is_ok() {
            self.lease.resize(budget, Self::bytes(len + larger) + self.most_heap_bytes)?;
            prefer_huge(&mut slots);
            slots.resize_with(larger, Slot::default);
            self.most_entries = if is_last { larger / 4 * 3 } else { larger / 2 };
            for slot in std::mem::replace(&mut self.slots, slots) {
                self.place(slot, &measure);
            }
            return self.lease.resize(budget, Self::bytes(larger) + self.most_heap_bytes);
        }
        self.most_entries = len / 4 * 3;
        if entries < self.most_entries { Ok(()) } else { self.forget(budget, measure) }
    }

    /// Moves an entry to the first empty slot from its home.
    fn place(&mut self, slot: Slot<C>, measure: impl Fn(&C) -> (u64, usize)) {
        if slot.head() != Head::EMPTY {
            let mut at = self.home(measure(&slot.key).0);
            while self.slots[at].head() != Head::EMPTY {
                at = self.after(at);
            }
            self.slots[at] = slot;
        }
    }

    /// Drops the half of the entries that took the least work.
    fn forget(&mut self, budget: &Budget, measure: impl Fn(&C) -> (u64, usize)) -> Result<()> {
        let mut counts = [0usize; Head::EFFORTS];
        for head in self.slots.iter().map(Slot::head).filter(|&head| head != Head::EMPTY) {
            counts[head.effort() as usize] += 1;
        }
        let mut room = counts.iter().sum::<usize>() / 2;
        let mut quotas = counts;
        for quota in quotas.iter_mut().rev() {
            *quota = room.min(*quota);
            room -= *quota;
        }
        // Starting at a gap, each entry is placed again after all that its probe passes over.
        let gap = self.slots.iter().position(|slot| slot.head() == Head::EMPTY).unwrap_or(0);
        let (mut credits, mut entries, mut heap_bytes) = ([0; Head::EFFORTS], 0, 0);
        for at in (gap..self.slots.len()).chain(0..gap) {
            let slot = std::mem::take(&mut self.slots[at]);
            if slot.head() == Head::EMPTY {
                continue;
            }
            // The survivors of each effort are spread evenly, so that no stretch stays crowded.
            let effort = slot.head().effort() as usize;
            credits[effort] += quotas[effort];
            if credits[effort] >= counts[effort] {
                credits[effort] -= counts[effort];
                (entries, heap_bytes) = (entries + 1, heap_bytes + measure(&slot.key).1);
                self.place(slot, &measure);
            }
        }
        *self.load = Load { entries: entries.into(), heap_bytes: heap_bytes.into() };
        budget.check()
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn prefetch(address: *const i8) {
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch(_: *const i8) {}
