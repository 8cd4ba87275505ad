//! The ways to break a total into heaps that reach a goal, such as a given nim sum.
//!
//! Small totals are tried split by split. A huge total has a period, so each part is a *base* heap
//! below the end of the first period plus some laps of the period, and only the bases and the
//! total of the laps matter. With a saltus s (a power of two) each lap also adds 1 to the bits of
//! the value from s up, which makes the laps the solutions of a sum and an xor.

mod shares;

use std::collections::BTreeSet;

use grundy_core::number::Nat;
use grundy_core::{Budget, Error, Result};
use shares::Shares;

use super::code::{Code, leaves_whole};
use super::period::Period;
use super::table::Table;
use crate::found::Found;

/// What the heaps that a move leaves must satisfy. An empty heap makes no difference.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// Their values have this nim sum. The table must cover them.
    Value(&'a Table, &'a Nat),
    /// They pass a test that cannot tell heaps a whole period apart.
    Test(Period, &'a dyn Fn(&[u64]) -> bool),
}

impl Wanted<'_> {
    /// The options of `heap` under `code` that reach the goal.
    pub fn options(
        self,
        code: &Code,
        heap: &Nat,
        limit: usize,
        budget: &Budget,
    ) -> Result<Found<Vec<Nat>>> {
        let mut found = Found::new(limit);
        for (digit, rest) in code.digits_at(heap) {
            budget.check()?;
            let reaches = || match self {
                Self::Value(table, target) => table.get(&rest) == *target,
                Self::Test(period, test) => test(&[period.base(&rest)]),
            };
            if leaves_whole(digit, &rest) && reaches() {
                found.add(|| vec![rest.clone()]);
            }
            for parts in (2..=3).filter(|parts| digit >> parts & 1 == 1) {
                found.absorb(self.splits(&rest, parts, found.room(), budget)?, |split| split);
            }
        }
        Ok(found)
    }

    /// The splits of `total` into two or three non-empty heaps, each in ascending order.
    fn splits(
        self,
        total: &Nat,
        parts: usize,
        limit: usize,
        budget: &Budget,
    ) -> Result<Found<Vec<Nat>>> {
        let search = Splits { goal: self, total, limit, budget };
        let period = match self {
            Self::Value(table, _) => table.period(),
            Self::Test(period, _) => Some(period),
        };
        match period.filter(|period| *total > (3 * (period.start + period.length + 1)).max(400)) {
            Some(period) if parts == 2 && period.saltus == 0 => search.periodic_pairs(period),
            Some(period) if period.saltus == 0 || period.saltus.is_power_of_two() => {
                search.by_bases(period, parts)
            }
            _ => search.one_by_one(parts),
        }
    }

    #[inline]
    fn is_reached_by(self, heaps: &[u64]) -> bool {
        match self {
            Self::Value(table, target) => {
                heaps.iter().fold(Nat::ZERO, |sum, &heap| sum ^ table.get(&heap.into())) == *target
            }
            Self::Test(_, test) => test(heaps),
        }
    }

    /// The ways to add `laps` of the period to the `bases` from number `fixed` on, and reach the goal.
    fn shares(self, bases: &[u64], fixed: usize, laps: Nat, saltus: u64) -> Option<Shares> {
        match self {
            Self::Value(table, target) if saltus > 0 => {
                let values: Vec<Nat> = bases.iter().map(|&base| table.get(&base.into())).collect();
                let wanted =
                    values[..fixed].iter().fold(target.clone(), |wanted, value| wanted ^ value);
                Shares::with_xor(&values[fixed..], laps, &wanted, saltus)
            }
            _ => self.is_reached_by(bases).then(|| Shares::free(bases.len() - fixed, laps))?,
        }
    }
}

/// The splits of `total` into `parts` heaps whose values have the nim sum `target`.
pub fn with_value(
    table: &Table,
    total: &Nat,
    parts: usize,
    target: &Nat,
    limit: usize,
    budget: &Budget,
) -> Result<Found<Vec<Nat>>> {
    Wanted::Value(table, target).splits(total, parts, limit, budget)
}

struct Splits<'a> {
    goal: Wanted<'a>,
    total: &'a Nat,
    limit: usize,
    budget: &'a Budget,
}

impl Splits<'_> {
    fn one_by_one(&self, parts: usize) -> Result<Found<Vec<Nat>>> {
        let total = self
            .total
            .to_u64()
            .ok_or_else(|| Error::out_of_reach("there are too many splits to try"))?;
        let (mut found, mut meter) = (Found::new(self.limit), self.budget.meter());
        // A first part of 0 stands for a split in two.
        for a in if parts == 2 { 0..=0 } else { 1..=total / 3 } {
            for b in a.max(1)..=(total - a) / 2 {
                meter.spend(4)?;
                let split = &[a, b, total - a - b][3 - parts..];
                if self.goal.is_reached_by(split) {
                    found.add(|| split.iter().map(|&part| part.into()).collect());
                }
            }
        }
        Ok(found)
    }

    /// A smaller part in the first period stands for all those a whole number of periods larger.
    fn periodic_pairs(&self, period: Period) -> Result<Found<Vec<Nat>>> {
        let start = period.start.max(1);
        let end = start + period.length;
        // The larger part is periodic too, so a small total with the same residue serves.
        let stand_in = period.reduce(self.total).0 + period.length * (end / period.length + 1);
        let (half, mut meter) = (self.total / 2, self.budget.meter());
        let (last_base, laps) = Period { start, ..period }.reduce(&half);
        let pair = |a: Nat| vec![a.clone(), self.total - a];
        let mut found = Found::new(self.limit);
        let (mut bases, mut repeating, mut in_last_lap) = (Vec::new(), 0u64, 0u64);
        for a in 1..end {
            meter.spend(4)?;
            if !self.goal.is_reached_by(&[a, stand_in - a]) {
                continue;
            }
            if a < start {
                found.add(|| pair(a.into()));
            } else {
                repeating += 1;
                in_last_lap += u64::from(a <= last_base);
                bases.extend((bases.len() < self.limit).then_some(a));
            }
        }
        if repeating > 0 {
            let smaller = (0u64..)
                .flat_map(|lap| bases.iter().map(move |&a| Nat::new(lap) * period.length + a));
            found.add_many(
                Some(laps * repeating + in_last_lap),
                smaller.take_while(|a| *a <= half).map(pair),
            );
        }
        Ok(found)
    }

    fn by_bases(&self, period: Period, parts: usize) -> Result<Found<Vec<Nat>>> {
        let period = Period { start: period.start.max(1), ..period };
        let end = period.start + period.length;
        let mut listed = BTreeSet::new();
        // Splits in two are counted as they go; splits in three only if all get listed.
        let mut count = (parts == 2).then_some(Nat::ZERO);
        let firsts = if parts == 2 { 0..1 } else { 1..end };
        for (a, b) in firsts.flat_map(|a| (a.max(1)..end).map(move |b| (a, b))) {
            self.budget.check()?;
            if count.is_none() && listed.len() > self.limit {
                break;
            }
            let (c, laps) = period.reduce(&(self.total - (a + b)));
            if c < b {
                continue;
            }
            let bases = &[a, b, c][3 - parts..];
            let (fixed, growing) =
                bases.split_at(bases.partition_point(|&base| base < period.start));
            let Some(shares) = self.goal.shares(bases, fixed.len(), laps, period.saltus) else {
                continue;
            };
            if let Some(count) = &mut count {
                let ordered = shares.count(self.budget)?;
                *count += if b == c { (ordered + 1) / 2 } else { ordered };
            }
            let mut solutions = shares.solutions();
            while listed.len() <= self.limit
                && let Some(laps) = solutions.next()
            {
                self.budget.check()?;
                let grown =
                    growing.iter().zip(laps).map(|(&base, laps)| laps * period.length + base);
                let mut split: Vec<Nat> =
                    fixed.iter().map(|&base| base.into()).chain(grown).collect();
                split.sort();
                listed.insert(split);
            }
        }
        let mut found = Found::new(self.limit);
        found.add_many(
            count.or((listed.len() <= self.limit).then(|| listed.len().into())),
            listed.into_iter(),
        );
        Ok(found)
    }
}
