//! The options of a heap of an extended code: all of them, or those of one value.

use grundy_core::budget::Meter;
use grundy_core::number::Nat;
use grundy_core::{Budget, Error, Result};
use hashbrown::HashSet;

use super::{ExtendedCode, Knapsack, Modifier};
use crate::found::Found;
use crate::heaps::table::Table;

/// The most heaps in an option that is listed, which bounds the recursion.
const MAX_PARTS: usize = 1 << 12;
/// So many options of a value are counted even if they are not listed.
const COUNTED: u64 = 1000;

/// The values of the heaps, and any sets that say which splits are worth trying.
struct Guide {
    values: Vec<u32>,
    knapsack: Option<Knapsack>,
    /// The arguments with which the search has found nothing.
    dead_ends: HashSet<(usize, usize, usize, u32)>,
}

struct Splitter<'a> {
    modifier: Modifier,
    parts: Vec<usize>,
    guide: Option<Guide>,
    /// Says whether to go on.
    visit: &'a mut dyn FnMut(&[usize]) -> Result<bool>,
    visits: u64,
    meter: Meter<'a>,
}

impl Splitter<'_> {
    /// Adds `count` heaps of at least `least` with this `total`, and with a guide this `value`. Says whether to go on.
    fn split(&mut self, count: usize, total: usize, least: usize, value: u32) -> Result<bool> {
        self.meter.spend(8)?;
        if count == 0 {
            let fits = total == 0 && value == 0 && self.modifier.allows(&self.parts);
            self.visits += u64::from(fits);
            return if fits { (self.visit)(&self.parts) } else { Ok(true) };
        }
        let (key, before, is_distinct) =
            ((count, total, least, value), self.visits, self.modifier == Modifier::Distinct);
        // While the heaps so far are all equal, it matters to what may follow.
        let is_free =
            self.modifier != Modifier::NotAllEqual || self.parts.first() != self.parts.last();
        if let Some(Guide { knapsack: Some(knapsack), dead_ends, .. }) = &self.guide
            && (!knapsack.may_have(
                if is_distinct { Modifier::Distinct } else { Modifier::Any },
                count,
                total,
                value,
            ) || dead_ends.contains(&key))
        {
            return Ok(true);
        }
        for part in (if count == 1 { least.max(total) } else { least })..=total / count {
            let own = self
                .guide
                .as_ref()
                .map_or(0, |guide| guide.values.get(part).copied().unwrap_or_default());
            self.parts.push(part);
            let goes_on =
                self.split(count - 1, total - part, part + usize::from(is_distinct), value ^ own)?;
            self.parts.pop();
            if !goes_on {
                return Ok(false);
            }
        }
        if let Some(guide) = self.guide.as_mut().filter(|guide| {
            is_free && self.visits == before && count > 2 && guide.dead_ends.len() < 1 << 20
        }) {
            guide.dead_ends.insert(key);
        }
        Ok(true)
    }
}

impl ExtendedCode {
    /// Says whether it got to the end.
    fn walk(
        &self,
        heap: usize,
        guide: Option<Guide>,
        value: u32,
        budget: &Budget,
        visit: &mut dyn FnMut(&[usize]) -> Result<bool>,
    ) -> Result<bool> {
        let mut splitter = Splitter {
            modifier: Modifier::Any,
            parts: Vec::new(),
            guide,
            visit,
            visits: 0,
            meter: budget.meter(),
        };
        for (digit, rest) in self.digits_at(heap).filter(|_| heap > 0) {
            for (count, modifier) in digit.counts(rest) {
                splitter.meter.spend(4)?;
                let Some(largest) = modifier.largest(count, rest) else { continue };
                let is_direct = modifier == Modifier::AllEqual || count < 2;
                if count > if is_direct { MAX_PARTS << 8 } else { MAX_PARTS } {
                    return Err(Error::out_of_reach(
                        "a move from this heap leaves too many heaps to list",
                    ));
                }
                let goes_on = if is_direct {
                    let own = splitter
                        .guide
                        .as_ref()
                        .map_or(0, |guide| guide.values[largest] * (count as u32 % 2));
                    own != value || (splitter.visit)(&vec![largest; count])?
                } else {
                    splitter
                        .guide
                        .iter_mut()
                        .filter(|_| modifier != splitter.modifier)
                        .for_each(|guide| guide.dead_ends.clear());
                    splitter.modifier = modifier;
                    splitter.split(count, rest, 1, value)?
                };
                if !goes_on {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Visits every option of `heap`, as its parts in ascending order.
    pub fn each_option(
        &self,
        heap: &Nat,
        budget: &Budget,
        mut visit: impl FnMut(&[usize]) -> Result<()>,
    ) -> Result<()> {
        let heap = heap
            .to_usize()
            .filter(|heap| heap >> 30 == 0)
            .ok_or_else(|| Error::out_of_reach("this heap has too many moves to list"))?;
        self.walk(heap, None, 0, budget, &mut |parts| visit(parts).map(|()| true)).map(drop)
    }

    /// The options of `heap`, which `table` covers, that have the value `target`.
    pub fn moves_to(
        &self,
        table: &Table,
        heap: &Nat,
        target: &Nat,
        limit: usize,
        budget: &Budget,
    ) -> Result<Found<Vec<Nat>>> {
        // An option of a heap past the proof stays one when its largest part grows by whole periods.
        let far = table.period().filter(|period| *heap > period.last_read + period.length);
        let shift = far.map_or(Nat::ZERO, |period| {
            (heap - (period.last_read + 1)) / period.length * period.length
        });
        let (heap, mut found) = ((heap - &shift).at_most(usize::MAX), Found::new(limit));
        let _lease = grundy_core::budget::Lease::new(budget, 4 * heap)?;
        let values: Vec<u32> = (0..=heap)
            .map(|heap| table.get(&heap.into()).at_most(u32::MAX as usize) as u32)
            .collect();
        let mut knapsack = None;
        if self.all_digits().any(|digit| digit.tail.is_some() || digit.listed.len() > 3) {
            let knapsack = knapsack.insert(Knapsack::new(
                self,
                heap + self.adds,
                values.iter().copied().max().unwrap_or(0),
                budget,
            )?);
            values[1..heap.max(1)].iter().try_for_each(|&value| knapsack.add(value, budget))?;
        }
        let guide = Guide { values, knapsack, dead_ends: HashSet::new() };
        let is_whole = self.walk(
            heap,
            Some(guide),
            target.at_most(u32::MAX as usize) as u32,
            budget,
            &mut |parts| {
                let mut parts: Vec<Nat> = parts.iter().map(|&part| part.into()).collect();
                parts.resize(parts.len().max(1), Nat::ZERO);
                parts.last_mut().into_iter().for_each(|largest| *largest += &shift);
                found.add(|| parts);
                Ok(found.room() > 0 || found.count < Some(COUNTED.into()))
            },
        )?;
        found.count.take_if(|_| !is_whole || !shift.is_zero());
        Ok(found)
    }
}
