//! What a summary needs of values that are not kept.

use grundy_core::{Budget, Result};
use serde::{Deserialize, Serialize};

use super::LongRun;
use crate::heaps::store::{Cell, widen};

/// Facts about the values of the heaps from 0 on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// How many heaps were counted.
    pub len: u64,
    largest: u32,
    /// The first heap with the largest value.
    pub largest_at: u64,
    pub losing_count: u64,
    /// The first heaps of value 0, up to [`Tally::MOST_LOSING`] of them.
    pub losing: Vec<u64>,
    pub last_losing: Option<u64>,
}

impl Tally {
    pub const MOST_LOSING: usize = 10_001;

    pub fn largest(&self) -> u64 {
        self.largest.into()
    }

    /// Counts the next heaps.
    pub fn add<C: Cell>(&mut self, cells: &[C]) {
        let (len, zero) = (self.len, C::truncate(0));
        let heap = |place: usize| len + place as u64;
        let bounds = (C::truncate(u32::MAX), zero);
        let (least, largest) =
            cells.iter().fold(bounds, |(least, most), &cell| (least.min(cell), most.max(cell)));
        if widen(largest) > self.largest {
            self.largest_at = cells.iter().position(|&cell| cell == largest).map_or(0, heap);
            self.largest = widen(largest);
        }
        if least == zero {
            let is_zero = |&place: &usize| cells[place] == zero;
            let room = Self::MOST_LOSING - self.losing.len();
            self.losing.extend((0..cells.len()).filter(is_zero).take(room).map(heap));
            // Counts that fit in a byte are added up in vectors.
            let zeros =
                |cells: &[C]| cells.iter().fold(0u8, |zeros, &cell| zeros + u8::from(cell == zero));
            self.losing_count +=
                cells.chunks(128).map(|cells| u64::from(zeros(cells))).sum::<u64>();
            self.last_losing = (0..cells.len()).rfind(is_zero).map(heap);
        }
        self.len += cells.len() as u64;
    }
}

/// How many heaps have each value.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Counts(Vec<u64>);

impl Counts {
    /// Counts heaps whose values are at most `largest`.
    pub(super) fn add<C: Cell>(&mut self, cells: &[C], largest: u64) {
        self.0.resize(self.0.len().max(largest as usize + 1), 0);
        // With one count for each value, each increment would wait for the one before.
        let mut lanes = vec![[0u32; 8]; self.0.len().next_power_of_two()];
        let last = lanes.len() - 1;
        for cells in cells.chunks(1 << 30) {
            let (rows, rest) = cells.as_chunks::<8>();
            for &row in rows {
                (0..8).for_each(|lane| lanes[widen(row[lane]) as usize & last][lane] += 1);
            }
            rest.iter().for_each(|&cell| lanes[widen(cell) as usize][0] += 1);
            for (count, lanes) in self.0.iter_mut().zip(&mut lanes) {
                *count += u64::from(std::mem::take(lanes).iter().sum::<u32>());
            }
        }
    }
}

impl LongRun {
    /// The tally of the first `len` heaps, which the run covers.
    pub fn tally_of(&self, len: u64, budget: &Budget) -> Result<Tally> {
        let mut tally = if len >= self.len() { self.tally().clone() } else { Tally::default() };
        self.each_chunk(tally.len..len, budget, |chunk| {
            tally.add(chunk);
            Ok(())
        })?;
        Ok(tally)
    }

    /// How many of the first `len` heaps, which the run covers, have each value.
    pub fn counts_of(&self, len: u64, budget: &Budget) -> Result<Vec<u64>> {
        let count = |heaps, mut counts: Counts| {
            self.each_chunk(heaps, budget, |chunk| {
                counts.add(chunk, self.tally().largest());
                Ok(())
            })?;
            Ok(counts)
        };
        let Some(later) = len.checked_sub(self.len()) else {
            return Ok(count(0..len, Counts::default())?.0);
        };
        let Some(period) = self.period() else { return Ok(self.record.counts.0.clone()) };
        let (laps, rest) = (later / period.length, later % period.length);
        let mut counts = count(self.len()..self.len() + rest, self.record.counts.clone())?.0;
        if laps > 0 {
            let lap: Counts = count(period.start..period.start + period.length, Counts::default())?;
            counts.iter_mut().zip(lap.0).for_each(|(count, each)| *count += laps * each);
        }
        Ok(counts)
    }
}
