//! The sparse method on the first values and the latest ones alone.
//!
//! The store holds the *head*, which is the heaps below the width, and straight after it the latest
//! heaps. An even number of heaps between them is left out. Seen from the next heap, a split whose
//! smaller part lies in the head has the value that it has in the whole sequence, and no other
//! split is tried.

use grundy_core::{Budget, Result};

use super::sparse::{Forecast, Sparse, Stop};
use super::threads::LazyPool;
use super::tuning::Tuning;
use super::vector::Backend;
use super::{Instructions, Mask, Takes};
use crate::heaps::store::Store;

/// What a cursor needs to know of its game.
#[derive(Clone, Debug)]
pub(crate) struct SparseGame {
    /// With no digits that repeat. The option 0 that those give is rare, so a split must give it too.
    pub(crate) takes: Takes,
    pub(crate) mask: Mask,
    pub(crate) instructions: Instructions,
}

pub(crate) struct Cursor {
    game: SparseGame,
    values: Store,
    /// The length of the head.
    width: usize,
    /// How many of the latest values always stay.
    kept: usize,
    /// How many heaps are left out after the head.
    gap: u64,
    /// At least as large as any value.
    largest: u32,
    /// Set up on first use, since many cursors are only read.
    sparse: Option<Sparse>,
    pool: LazyPool,
}

impl Cursor {
    /// `values` has the head and then, in step with their parity, at least `kept` heaps up to `next`.
    /// All rare heaps lie in the head.
    pub(crate) fn new(
        game: &SparseGame,
        values: Store,
        width: usize,
        kept: usize,
        next: u64,
    ) -> Self {
        let (gap, largest) = (next - values.len() as u64, values.largest().unwrap_or(0));
        debug_assert!(gap.is_multiple_of(2) && values.len() >= width + kept);
        let (game, pool) = (game.clone(), LazyPool::default());
        Self { game, values, width, kept, gap, largest, sparse: None, pool }
    }

    /// The first heap that is not yet known.
    pub(crate) fn next(&self) -> u64 {
        self.values.len() as u64 + self.gap
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// The first of the latest heaps that may be read. The one before it may be a filler.
    pub(crate) fn oldest(&self) -> u64 {
        self.width as u64 + self.gap + 1
    }

    /// The head, and then the latest heaps.
    pub(crate) fn values(&self) -> &Store {
        &self.values
    }

    /// Where one of the latest heaps lies in [`Cursor::values`].
    pub(crate) fn place(&self, heap: u64) -> usize {
        (heap - self.gap) as usize
    }

    /// Forgets all of the latest heaps but those that must stay.
    fn slide(&mut self) {
        let dropped = (self.values.len() - self.width - self.kept) & !1;
        self.values.remove(self.width..self.width + dropped);
        self.gap += dropped as u64;
        self.sparse.iter_mut().for_each(|sparse| sparse.skip(dropped));
    }

    /// Gives back the memory that it needs only while it advances.
    pub(crate) fn rest(&mut self, budget: &Budget) -> Result<()> {
        self.sparse = None;
        self.values.shrink(budget)
    }

    /// Goes on towards heap `end`, for a moment's work or at most `most` heaps.
    ///
    /// It gives false if the window cannot settle the next heap: that is rare, or needs a split
    /// with a larger part. Whatever the result, every value is exact.
    pub(crate) fn advance(&mut self, end: u64, most: usize, budget: &Budget) -> Result<bool> {
        const CYCLES: usize = 1 << 29;
        self.slide();
        self.pool.forget_budget();
        let Self { game: SparseGame { takes, mask, instructions }, values, .. } = self;
        let sparse = match &mut self.sparse {
            Some(sparse) => sparse,
            none => {
                let (backend, tuning) = (Backend::new(*instructions), Tuning::default());
                let sparse = Sparse::new(backend, tuning, takes, values, *mask, budget)?;
                none.insert(sparse.within(self.width, self.gap))
            }
        };
        let mut len = None;
        while let Some(forecast) = Forecast::new(takes, values, self.largest, *mask, sparse.rare) {
            sparse.tune(values, self.largest, forecast);
            let heaps = (CYCLES / forecast.cost).max(self.kept / 8).min(most);
            let room = (budget.free_memory() / 8 / values.width() as u64).max(1 << 12);
            let heaps = room.min(heaps as u64) as usize;
            let len =
                *len.get_or_insert((end - self.gap).min((values.len() + heaps) as u64) as usize);
            values.reserve(len, self.largest, budget)?;
            match sparse.extend(values, len, &mut self.pool, budget)? {
                Stop::Done => return Ok(true),
                Stop::Unsettled => break,
                Stop::Surprised => {}
                Stop::TooLarge => self.largest = sparse.ceiling() + 1,
            }
        }
        Ok(false)
    }
}
