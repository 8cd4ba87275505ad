//! The search for a wider window, when a heap is not settled.

use grundy_core::budget::Lease;
use grundy_core::{Budget, ErrorKind, Result};

use super::{LongRun, Reader, Snapshot};
use crate::heaps::store::Store;

impl LongRun {
    /// Settles the next heap with a longer head and window, and keeps them. It gives false, and
    /// changes nothing, if none does that the memory holds and that is smaller than a table.
    pub(super) fn widen(&mut self, budget: &Budget) -> Result<bool> {
        /// Roughly, the bytes that a run takes for each heap of its width.
        const BYTES: u64 = 16;
        let (next, mut width) = (self.len(), self.cursor.width());
        self.cursor.rest(budget)?;
        let table = next * self.cursor.values().width() as u64;
        let has_room = table < budget.free_memory() / 2;
        loop {
            budget.log(|| format!("table: heap {next} needs a window of more than {width} heaps"));
            width *= if width < self.sizes.chunk { 4 } else { 2 };
            let would_meet = (width + Snapshot::len(&self.takes, width) + 1) as u64 >= next;
            let is_too_wide = would_meet || has_room && BYTES * width as u64 > table;
            if is_too_wide || self.tally().largest() >= 1 << 12 {
                return Ok(false);
            }
            match self.try_width(width, budget) {
                Ok(false) => {}
                Err(error) if error.kind() == ErrorKind::OutOfMemory => return Ok(false),
                settled => return settled,
            }
        }
    }

    /// Goes on with this width if it settles the next heap.
    fn try_width(&mut self, width: usize, budget: &Budget) -> Result<bool> {
        let (next, len) = (self.len(), Snapshot::len(&self.takes, width));
        let lease = Lease::new(budget, 2 * len)?;
        let head = self.replay(0..width as u64, Store::default(), budget)?;
        let mut snapshot = Snapshot { next, width, latest: vec![0; len] };
        Reader::default().read(self, snapshot.first(), &mut snapshot.latest, budget)?;
        let mut cursor = snapshot.cursor(&self.game, head, budget)?;
        if !cursor.advance(next + 1, 1, budget)? {
            return Ok(false);
        }
        drop(lease);
        self.keep(snapshot, budget)?;
        (self.cursor, self.record.spacing) = (cursor, self.record.spacing.max(len as u64));
        self.index(budget)?;
        self.take_in(next);
        Ok(true)
    }
}
