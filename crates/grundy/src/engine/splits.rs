//! The ways to break a total into heaps whose values have a given nim sum.
//!
//! Small totals are tried split by split. A huge total has a period, so each part is a *base* heap
//! below the end of the first period plus some laps of the period, and only the bases and the
//! total of the laps matter. With a saltus s (a power of two) each lap also adds 1 to the bits of
//! the value from s up, which makes the laps the solutions of a sum and an xor.

use std::collections::BTreeSet;

use super::found::Found;
use super::period::Period;
use super::table::Table;
use crate::number::Nat;
use crate::{Budget, Error, Result};

/// The splits of `total` into `parts` non-empty heaps (two or three), each in ascending order.
/// The table must cover `total`.
pub(crate) fn with_value(
    table: &Table,
    total: &Nat,
    parts: usize,
    target: &Nat,
    limit: usize,
    budget: &Budget,
) -> Result<Found<Vec<Nat>>> {
    let search = Splits { table, total, target, limit, budget };
    let is_huge = |period: &Period| *total > (3 * (period.start + period.length + 1)).max(400);
    match table.period().filter(is_huge) {
        Some(period) if parts == 2 && period.saltus == 0 => search.periodic_pairs(period),
        Some(period) if period.saltus == 0 || period.saltus.is_power_of_two() => {
            search.by_bases(period, parts)
        }
        _ => search.one_by_one(parts),
    }
}

struct Splits<'a> {
    table: &'a Table,
    total: &'a Nat,
    target: &'a Nat,
    limit: usize,
    budget: &'a Budget,
}

impl Splits<'_> {
    fn value(&self, heap: u64) -> Nat {
        self.table.get(&heap.into())
    }

    fn one_by_one(&self, parts: usize) -> Result<Found<Vec<Nat>>> {
        let total = self
            .total
            .to_u64()
            .ok_or_else(|| Error::out_of_reach("there are too many splits to try"))?;
        let (mut found, mut meter) = (Found::new(self.limit), self.budget.meter());
        // A first part of 0 stands for a split in two.
        for a in if parts == 2 { 0..=0 } else { 1..=total / 3 } {
            let wanted = self.target ^ self.value(a);
            for b in a.max(1)..=(total - a) / 2 {
                meter.spend(4)?;
                if self.value(b) ^ self.value(total - a - b) == wanted {
                    found.add(|| {
                        [a, b, total - a - b][3 - parts..].iter().map(|&part| part.into()).collect()
                    });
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
            if self.value(a) ^ self.value(stand_in - a) != *self.target {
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
            let wanted =
                fixed.iter().fold(self.target.clone(), |wanted, &base| wanted ^ self.value(base));
            let values: Vec<Nat> = growing.iter().map(|&base| self.value(base)).collect();
            let Some(shares) = Shares::new(&values, laps, &wanted, period.saltus) else { continue };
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

/// The numbers x(i) >= floor(i) with a given sum and, if there is a saltus, a given xor.
///
/// They are built from the lowest bit up. The state between two bits is the carry, and for each
/// number whether its bits so far are below those of its floor.
struct Shares {
    floors: Vec<Nat>,
    sum: Nat,
    xor: Option<Nat>,
    /// For each bit, the set of states from which a solution can be finished.
    viable: Vec<u32>,
}

impl Shares {
    const STATES: usize = 3 << 3;

    /// The ways to share `laps` among heaps of these values so that their nim sum is `wanted`.
    fn new(values: &[Nat], laps: Nat, wanted: &Nat, saltus: u64) -> Option<Self> {
        let difference = values.iter().fold(wanted.clone(), |all, value| all ^ value);
        let (floors, xor) = match saltus {
            0 if difference.is_zero() => (vec![Nat::ZERO; values.len()], None),
            1.. if (difference % saltus).is_zero() => {
                (values.iter().map(|value| value / saltus).collect(), Some(wanted / saltus))
            }
            _ => return None,
        };
        let sum = laps + floors.iter().sum::<Nat>();
        let bits = sum.bits().max(xor.as_ref().map_or(0, Nat::bits)) as usize;
        let mut shares = Self { floors, sum, xor, viable: vec![0; bits + 1] };
        shares.viable[bits] = 1;
        for bit in (0..bits).rev() {
            let live = (0..Self::STATES).filter(|&state| shares.steps(bit, state).next().is_some());
            shares.viable[bit] = live.fold(0, |all, state| all | 1 << state);
            if shares.viable[bit] == 0 {
                return None;
            }
        }
        (shares.viable[0] & 1 == 1).then_some(shares)
    }

    /// Each choice of this bit for all the numbers that leads to a solution, with the next state.
    fn steps(&self, bit: usize, state: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let place = bit as u64;
        let floors =
            self.floors.iter().rfold(0, |all, floor| all << 1 | usize::from(floor.bit(place)));
        (0..1usize << self.floors.len()).filter_map(move |choice| {
            let ones = choice.count_ones() as usize;
            let column = ones + (state >> 3);
            let below = floors & !choice | !(floors ^ choice) & state & 7;
            let next = (column / 2) << 3 | below;
            let fits = (column % 2 == 1) == self.sum.bit(place)
                && self.xor.as_ref().is_none_or(|xor| (ones % 2 == 1) == xor.bit(place));
            (fits && self.viable[bit + 1] >> next & 1 == 1).then_some((choice, next))
        })
    }

    fn count(&self, budget: &Budget) -> Result<Nat> {
        let mut ways = vec![Nat::ZERO; Self::STATES];
        ways[0] = Nat::ONE;
        for bit in 0..self.viable.len() - 1 {
            budget.check()?;
            let mut after = vec![Nat::ZERO; Self::STATES];
            for (state, ways) in ways.iter().enumerate().filter(|(_, ways)| !ways.is_zero()) {
                self.steps(bit, state).for_each(|(_, next)| after[next] += ways);
            }
            ways = after;
        }
        Ok(ways.swap_remove(0))
    }

    /// Each solution, less the floors. No branch of the walk is a dead end.
    fn solutions(&self) -> impl Iterator<Item = Vec<Nat>> + '_ {
        let mut choices = vec![0; self.viable.len()];
        // The bits settled, the choice for the last of them, and the state after it.
        let mut stack = vec![(0, 0, 0)];
        std::iter::from_fn(move || {
            loop {
                let (bit, choice, state) = stack.pop()?;
                choices[bit] = choice;
                if bit + 1 == self.viable.len() {
                    let number = |(index, floor): (usize, &Nat)| {
                        let mut number = num_bigint::BigUint::ZERO;
                        for (place, choice) in choices[1..].iter().enumerate().rev() {
                            number.set_bit(place as u64, choice >> index & 1 == 1);
                        }
                        Nat::from(number) - floor
                    };
                    return Some(self.floors.iter().enumerate().map(number).collect());
                }
                stack.extend(self.steps(bit, state).map(|(choice, next)| (bit + 1, choice, next)));
            }
        })
    }
}
