//! The Walsh-Hadamard transform of how often each value occurs in a range of heaps.

use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::{Budget, Error, Result};
use grundy_engine::heaps::period::Period;
use grundy_engine::heaps::subtraction::Amounts;
use grundy_engine::heaps::table::Table;
use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use crate::Sequence;
use crate::games::family::Form;

/// Up to this heap, values that rise for ever are tallied one by one.
const TALLIED: u64 = 1 << 22;
/// The most bits in values that rise for ever.
const MAX_BITS: u64 = 1024;
/// The most rays in all the tallies of one level of folding.
const MAX_RAYS: usize = 1 << 22;

pub(super) struct Spectrum {
    /// The masks are the numbers of this many bits.
    pub(super) bits: u64,
    /// By how much the even heaps outnumber the odd ones, and for how many masks. The excesses
    /// nearest to 0 come first.
    pub(super) excesses: Vec<(BigInt, Nat)>,
    /// How many heaps have the value 0, and the value 1.
    pub(super) smallest: [BigInt; 2],
}

fn signed(number: &Nat) -> BigInt {
    BigUint::from(number).into()
}

impl Spectrum {
    pub(super) fn new(
        sequence: &mut Sequence,
        from: &Nat,
        to: &Nat,
        budget: &Budget,
    ) -> Result<Self> {
        if let Some(Form::Subtraction(Amounts::List(ranges))) = sequence.game.rules.form()
            && let [(least, most)] = &ranges[..]
        {
            return Rays::of_range(least, most, from, to).fold(&(most / least + 1), budget);
        }
        let table = &mut sequence.table;
        table.reach(to, budget)?;
        match table.period() {
            Some(period) if period.saltus == 0 => {
                let first = from.max(&period.start.into()).min(&(to + 1)).clone();
                let laps = (to + 1 - &first) / period.length;
                let rest = to + 1 - &laps * period.length;
                let lap = if laps.is_zero() { 0 } else { period.length };
                Self::tallied(table, [(from, &rest), (&first, &(&first + lap))], &laps, budget)
            }
            Some(period) if *to >= TALLIED => {
                let (rays, largest) = Rays::of_period(table, period, from, to, budget)?;
                rays.fold(&largest, budget)
            }
            _ => Self::tallied(table, [(from, &(to + 1)), (to, to)], &Nat::ZERO, budget),
        }
    }

    /// The heaps of the first range once and those of the second `laps` times, without their ends.
    fn tallied(
        table: &Table,
        ranges: [(&Nat, &Nat); 2],
        laps: &Nat,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut tally, mut lease, mut meter) =
            (vec![[0i64; 2]; 2], Lease::default(), budget.meter());
        for (column, (start, end)) in ranges.into_iter().enumerate() {
            let mut heap = start.clone();
            while heap < *end {
                meter.spend(4 + heap.heap_bytes())?;
                let value = table.get(&heap).at_most(usize::MAX >> 8);
                if value >= tally.len() {
                    lease.resize(budget, (value + 1).next_power_of_two() * 96)?;
                    tally.resize((value + 1).next_power_of_two(), [0; 2]);
                }
                tally[value][column] += 1;
                heap += 1;
            }
        }
        let laps = signed(laps);
        let total = |[once, each]: [i64; 2]| &laps * each + once;
        let (bits, smallest) = (tally.len().ilog2(), [tally[0], tally[1]].map(total));
        for half in (0..bits).map(|bit| 1 << bit) {
            meter.spend(tally.len())?;
            for block in tally.chunks_mut(2 * half) {
                let (low, high) = block.split_at_mut(half);
                for (a, b) in low.iter_mut().zip(high) {
                    (*a, *b) = ([a[0] + b[0], a[1] + b[1]], [a[0] - b[0], a[1] - b[1]]);
                }
            }
        }
        tally.sort_unstable();
        let runs = tally.chunk_by(|a, b| a == b);
        lease.resize(
            budget,
            16 * tally.len() + runs.clone().count() * (128 + laps.bits() as usize / 8),
        )?;
        Ok(Self::gather(bits.into(), runs.map(|run| (total(run[0]), run.len().into())), smallest))
    }

    fn gather(
        bits: u64,
        excesses: impl Iterator<Item = (BigInt, Nat)>,
        smallest: [BigInt; 2],
    ) -> Self {
        let mut masks: HashMap<BigInt, Nat> = HashMap::new();
        excesses.for_each(|(excess, count)| *masks.entry(excess).or_default() += count);
        let mut excesses: Vec<_> = masks.into_iter().collect();
        excesses.sort_unstable_by(|(a, _), (b, _)| a.magnitude().cmp(b.magnitude()));
        Self { bits, excesses, smallest }
    }
}

/// A tally of values that is too long to write out. A ray (v, w) adds w to the counts of v,
/// v + stride, v + 2 stride and so on, and a later ray of the opposite weight ends it.
struct Rays {
    stride: u64,
    rays: Vec<(Nat, BigInt)>,
}

/// Puts rays in the one form that their tally has: ascending, merged, and none of weight 0.
fn tidy(mut rays: Vec<(Nat, BigInt)>) -> Vec<(Nat, BigInt)> {
    rays.sort_by(|a, b| a.0.cmp(&b.0));
    rays.dedup_by(|later, kept| {
        let is_same = later.0 == kept.0;
        if is_same {
            kept.1 += &later.1;
        }
        is_same
    });
    rays.retain(|(_, weight)| *weight != BigInt::ZERO);
    rays
}

impl Rays {
    /// For taking `least` to `most`, where heap h has the value (h mod (least + most)) / least.
    fn of_range(least: &Nat, most: &Nat, from: &Nat, to: &Nat) -> Self {
        let (period, end, mut rays) = (least + most, to + 1, Vec::new());
        let laps = signed(&(&end / &period)) - signed(&(from / &period));
        for (below, times) in
            [(period.clone(), laps), (&end % &period, 1.into()), (from % &period, (-1).into())]
        {
            let (last, rest, full) =
                (&below / least, signed(&(&below % least)) * &times, signed(least) * &times);
            rays.extend([
                (Nat::ZERO, full.clone()),
                (last.clone(), &rest - full),
                (last + 1, -rest),
            ]);
        }
        Self { stride: 1, rays }
    }

    /// For values that rise by a saltus. Returns the largest value too.
    fn of_period(
        table: &Table,
        period: Period,
        from: &Nat,
        to: &Nat,
        budget: &Budget,
    ) -> Result<(Self, Nat)> {
        let last = (from.max(&period.start.into()) + (period.length - 1)).min(to.clone());
        let _lease =
            Lease::new(budget, (&last - from).at_most(1 << 40) * (256 + 2 * to.heap_bytes()))?;
        let (mut rays, mut largest, mut meter) = (Vec::new(), Nat::ZERO, budget.meter());
        for heap in from.clone().up_to(last) {
            meter.spend(64 + to.heap_bytes())?;
            let laps = if heap < period.start { Nat::ZERO } else { (to - &heap) / period.length };
            let first = table.get(&heap);
            let last = laps * period.saltus + &first;
            rays.extend([(first, BigInt::from(1)), (&last + period.saltus, BigInt::from(-1))]);
            largest = largest.max(last);
        }
        Ok((Self { stride: period.saltus, rays }, largest))
    }

    /// Transforms one bit at a time, from the lowest: each tally c becomes the two tallies
    /// c(2v) ± c(2v + 1). Long stretches cancel, so that most masks lead to the same few tallies.
    fn fold(self, largest: &Nat, budget: &Budget) -> Result<Spectrum> {
        let bits = largest.bits();
        if bits > MAX_BITS {
            return Err(Error::out_of_reach(format!(
                "values of 2^{MAX_BITS} or more cannot be counted"
            )));
        }
        let count = |rays: &[(Nat, BigInt)], value: u64, stride: u64| -> BigInt {
            let reaches = |start: &Nat| *start == value || (*start < value && stride == 1);
            rays.iter().filter(|(start, _)| reaches(start)).map(|(_, weight)| weight).sum()
        };
        let smallest = [0, 1].map(|value| count(&self.rays, value, self.stride));
        let (mut stride, mut tallies) = (self.stride, HashMap::from([(tidy(self.rays), Nat::ONE)]));
        let (mut lease, mut meter) = (Lease::default(), budget.meter());
        for bit in 0..bits {
            let (mut folded, mut held) = (HashMap::<_, Nat>::new(), 0);
            for (mut rays, masks) in tallies {
                meter.spend(256 * (1 + rays.len()))?;
                if stride % 2 == 1 {
                    // Each ray is two of twice the stride, one of even values and one of odd.
                    let twins: Vec<_> = rays
                        .iter()
                        .map(|(start, weight)| (start + stride, weight.clone()))
                        .collect();
                    rays.extend(twins);
                }
                for is_in_mask in [false, true] {
                    let halve = |(start, weight): &(Nat, BigInt)| {
                        (
                            start >> 1,
                            if is_in_mask && start.bit(0) { -weight } else { weight.clone() },
                        )
                    };
                    let mut rays = tidy(rays.iter().map(halve).collect());
                    rays.shrink_to_fit();
                    let len = rays.len();
                    *folded.entry(rays).or_insert_with(|| {
                        held += 1 + len;
                        Nat::ZERO
                    }) += &masks;
                }
                if held > MAX_RAYS {
                    return Err(Error::out_of_reach(
                        "the values are spread too unevenly to count so large a range",
                    )
                    .with_hint(format!("heaps below {TALLIED} can always be counted")));
                }
                lease.resize(budget, held * (192 + bits as usize / 2))?;
            }
            (tallies, stride) = (folded, if stride % 2 == 0 { stride / 2 } else { stride });
            budget.report("bits", bit + 1, Some(bits));
        }
        let excesses = tallies.into_iter().map(|(rays, masks)| (count(&rays, 0, stride), masks));
        Ok(Spectrum::gather(bits, excesses, smallest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_gives_the_plain_transform() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(3), Budget::unlimited());
        for game in [
            "nim",
            "lasker",
            "all-but:2,3,4",
            "all-but:1,4",
            "all-but:3",
            "all-but:2,3,7",
            "all-but:3,5,8",
        ] {
            let mut sequence = Sequence::new(&game.parse().unwrap()).unwrap();
            sequence.period(Some(20_000), &budget).unwrap();
            let (table, period) = (&sequence.table, sequence.table.period().expect(game));
            for _ in 0..12 {
                let from = Nat::new(rng.u64(..300) >> rng.u8(..9));
                let to = &from + rng.u64(9..400);
                let (rays, largest) = Rays::of_period(table, period, &from, &to, &budget).unwrap();
                let folded = rays.fold(&largest, &budget).unwrap();
                let plain = Spectrum::tallied(
                    table,
                    [(&from, &(&to + 1)), (&to, &to)],
                    &Nat::ZERO,
                    &budget,
                )
                .unwrap();
                let sorted = |mut spectrum: Spectrum| {
                    spectrum.excesses.sort();
                    (spectrum.bits, spectrum.excesses, spectrum.smallest)
                };
                assert_eq!(sorted(folded), sorted(plain), "{game} from {from} to {to}");
            }
        }
    }
}
