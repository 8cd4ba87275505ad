//! From a window that recurs to the least period and preperiod.

use grundy_core::number::primes::factorise;
use grundy_core::{Budget, Result};

use super::{LongRun, Reader};
use crate::heaps::period::Period;

impl LongRun {
    /// The windows that end at the heaps `anchor` and `again` are equal.
    pub(super) fn least_period(&self, anchor: u64, again: u64, budget: &Budget) -> Result<Period> {
        let (mut length, mut factors) = (again - anchor, Vec::new());
        let window = self.window_len() as u64;
        factorise(length, &mut factors);
        let mut failed = 1;
        for factor in factors.into_iter().map(|factor| factor as u64) {
            if factor != failed
                && self.last_break(anchor - window..anchor, length / factor, budget)?.is_none()
            {
                length /= factor;
            } else {
                failed = factor;
            }
        }
        // The law holds from `anchor`, and mostly breaks in the stretch just before.
        let (mut start, mut end) = (0, anchor);
        let firsts = self.record.snapshots.iter().rev().map(|snapshot| snapshot.first());
        for first in firsts.filter(|&first| first < anchor).chain([0]) {
            if let Some(heap) = self.last_break(first.min(end)..end, length, budget)? {
                start = heap + 1;
                break;
            }
            end = end.min(first);
        }
        // The argument needs a whole window inside the law, and only heaps that a window settled.
        let settled = (start + window).max(self.began()).max(self.cursor.width() as u64 + window);
        Ok(Period { length, start, saltus: 0, last_read: settled + length - 1 })
    }

    /// The last of `heaps` whose value differs from that `shift` heaps later.
    fn last_break(
        &self,
        heaps: std::ops::Range<u64>,
        shift: u64,
        budget: &Budget,
    ) -> Result<Option<u64>> {
        const CHUNK: usize = 1 << 16;
        let mut sides = [0, shift].map(|shift| (shift, Reader::default(), Vec::new()));
        let mut last = None;
        for first in heaps.clone().step_by(CHUNK) {
            for (shift, reader, values) in &mut sides {
                values.resize((heaps.end - first).min(CHUNK as u64) as usize, 0);
                reader.read(self, first + *shift, values, budget)?;
            }
            let [(.., earlier), (.., later)] = &sides;
            let place =
                (earlier != later).then(|| earlier.iter().zip(later).rposition(|(a, b)| a != b));
            last = place.flatten().map(|place| first + place as u64).or(last);
            budget.report("heaps rechecked", first - heaps.start, Some(heaps.end - heaps.start));
        }
        Ok(last)
    }
}
