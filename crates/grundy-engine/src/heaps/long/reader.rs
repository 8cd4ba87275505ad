//! Gives the values of a run again, by replaying it from its snapshots.

use grundy_core::{Budget, Error, ErrorKind, Result};

use super::LongRun;
use crate::heaps::kernel::{Cursor, Kernel};
use crate::heaps::store::{Cell, Store, widen, with_cells};

/// Reading on from where it stopped costs no more than the run did. A jump replays one stretch at most.
#[derive(Default)]
pub struct Reader {
    /// The heaps before the first snapshot.
    early: Option<(Kernel, Store)>,
    cursor: Option<Cursor>,
    /// The heaps that were asked for lie this many whole periods past the cursor's.
    shift: u64,
}

impl Reader {
    /// Fills `out` with the values from heap `from` on, which `run` covers.
    pub fn read(
        &mut self,
        run: &LongRun,
        mut from: u64,
        mut out: &mut [u16],
        budget: &Budget,
    ) -> Result<()> {
        while !out.is_empty() {
            let (values, places) = self.seek(run, from, out.len(), budget)?;
            let count = places.len().min(out.len());
            with_cells!(values.cells(), cells => narrow(&cells[places], &mut out[..count]));
            (from, out) = (from + count as u64, &mut out[count..]);
        }
        Ok(())
    }

    /// Values and the places in them of some heaps from `heap` on, of which `wanted` will be read.
    fn seek<'a>(
        &'a mut self,
        run: &'a LongRun,
        heap: u64,
        wanted: usize,
        budget: &Budget,
    ) -> Result<(&'a Store, std::ops::Range<usize>)> {
        let live = &run.cursor;
        if heap < live.width() as u64 {
            return Ok((live.values(), heap as usize..live.width()));
        } else if (live.oldest()..live.next()).contains(&heap) {
            return Ok((live.values(), live.place(heap)..live.values().len()));
        }
        let reduced = run.period().map_or(heap, |period| period.base(&heap.into()));
        let Some(snapshot) =
            run.record.snapshots.iter().rfind(|snapshot| snapshot.first() <= reduced)
        else {
            let (kernel, values) = match &mut self.early {
                Some(early) => early,
                none => {
                    let kernel =
                        Kernel::with_instructions(run.takes.clone(), run.game.instructions);
                    none.insert((kernel, run.head(live.width(), budget)?))
                }
            };
            let end = run.record.snapshots[0].first().min(reduced + wanted.max(1 << 16) as u64);
            kernel.extend(values, end as usize, budget)?;
            return Ok((values, reduced as usize..values.len()));
        };
        self.early = None;
        let is_near = |cursor: &Cursor| {
            let Some(own) = heap.checked_sub(self.shift).filter(|&own| own >= reduced) else {
                return false;
            };
            let is_wide = cursor.width() >= run.width_at(own);
            is_wide
                && cursor.oldest() <= own
                && own.saturating_sub(cursor.next()) <= reduced.saturating_sub(snapshot.next)
        };
        self.cursor.take_if(|cursor| !is_near(cursor));
        let cursor = match &mut self.cursor {
            Some(cursor) => cursor,
            none => {
                self.shift = heap - reduced;
                let head = run.head(snapshot.width, budget)?;
                none.insert(snapshot.cursor(&run.game, head, budget)?)
            }
        };
        let heap = heap - self.shift;
        // The next wider snapshot is where this window failed.
        let wider = run.record.snapshots.iter().find(|later| later.width > cursor.width());
        let last = if run.period().is_some() { u64::MAX } else { run.len() };
        let end = wider.map_or(last, |later| later.next).min(heap + wanted.max(1 << 18) as u64);
        while cursor.next() <= heap {
            if !cursor.advance(end, run.sizes.chunk, budget)? {
                return Err(Error::new(
                    ErrorKind::Io,
                    "a snapshot of this run is wrong: the values do not follow from it",
                ));
            }
        }
        Ok((cursor.values(), cursor.place(heap)..cursor.values().len()))
    }
}

/// The values of a sparse game have 12 bits at most.
pub(super) fn narrow<C: Cell>(cells: &[C], out: &mut [u16]) {
    out.iter_mut().zip(cells).for_each(|(slot, &cell)| *slot = widen(cell) as u16);
}
