//! The Walsh-Hadamard transform of how often each value occurs in a range of heaps.

use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::{Budget, Error, Result};
use grundy_engine::heaps::law::Histogram;
use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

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
    pub(super) fn new(histogram: Histogram, budget: &Budget) -> Result<Self> {
        match histogram {
            Histogram::Counts { counts, laps, lease } => {
                Self::of_counts(counts, &laps, lease, budget)
            }
            Histogram::Rays { stride, rays, largest } => {
                let rays = rays.into_iter().map(|ray| (ray.start, ray.weight)).collect();
                Rays { stride, rays }.fold(&largest, budget)
            }
        }
    }

    fn of_counts(
        mut tally: Vec<[i64; 2]>,
        laps: &Nat,
        mut lease: Lease,
        budget: &Budget,
    ) -> Result<Self> {
        let mut meter = budget.meter();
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

/// [`Histogram::Rays`], with each ray as its start and its weight.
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
                    .with_hint(format!(
                        "heaps below {} can always be counted",
                        Histogram::COUNTED
                    )));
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
    use crate::Sequence;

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
                let value = |heap: &Nat| table.get(heap);
                let rays = Histogram::rising(&value, period, &from, &to, &budget).unwrap();
                let counts = table.histogram(&from..=&to, &budget).unwrap();
                assert!(matches!(counts, Histogram::Counts { .. }));
                let [folded, plain] = [rays, counts].map(|it| Spectrum::new(it, &budget).unwrap());
                let sorted = |mut spectrum: Spectrum| {
                    spectrum.excesses.sort();
                    (spectrum.bits, spectrum.excesses, spectrum.smallest)
                };
                assert_eq!(sorted(folded), sorted(plain), "{game} from {from} to {to}");
            }
        }
    }
}
