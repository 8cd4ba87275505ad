//! How often each value occurs in a range of heaps, which may be far too long to walk through.

use std::ops::RangeInclusive;

use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::{Budget, Result};
use num_bigint::{BigInt, BigUint};

use crate::heaps::period::Period;

pub enum Histogram {
    /// Value v occurs `counts[v][0] + laps * counts[v][1]` times. The length is a power of two
    /// from 2 up.
    Counts { counts: Vec<[i64; 2]>, laps: Nat, lease: Lease },
    /// Too many values to write out, none above `largest`.
    Rays { stride: u64, rays: Vec<Ray>, largest: Nat },
}

/// Adds `weight` to the counts of the values `start`, `start + stride`, `start + 2 stride` and so
/// on. A later ray of the opposite weight ends it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ray {
    pub start: Nat,
    pub weight: BigInt,
}

impl Histogram {
    /// Up to this heap, values that rise for ever are counted one by one.
    pub const COUNTED: u64 = 1 << 22;

    /// From how often each value occurs, from 0 up.
    pub fn of_counts(counts: Vec<BigUint>) -> Self {
        let largest = Nat::from(counts.len().saturating_sub(1));
        let counts = counts.into_iter().map(BigInt::from).chain([BigInt::ZERO]);
        let change = |last: &mut BigInt, (start, count): (usize, BigInt)| {
            Some(Ray {
                start: start.into(),
                weight: &count - std::mem::replace(last, count.clone()),
            })
        };
        Self::Rays {
            stride: 1,
            rays: counts.enumerate().scan(BigInt::ZERO, change).collect(),
            largest,
        }
    }

    /// From a list of values.
    pub fn of_values(values: &[Nat], budget: &Budget) -> Result<Self> {
        let (largest, all) =
            (values.iter().max().cloned().unwrap_or_default(), values.len().into());
        if largest < Self::COUNTED {
            let value = |at: &Nat| values[at.at_most(usize::MAX)].clone();
            return Self::counted(&value, [(&Nat::ZERO, &all), (&all, &all)], Nat::ZERO, budget);
        }
        let rays = |value: &Nat| {
            [(value.clone(), 1), (value + 1, -1)]
                .map(|(start, weight)| Ray { start, weight: weight.into() })
        };
        Ok(Self::Rays { stride: 1, rays: values.iter().flat_map(rays).collect(), largest })
    }

    /// How many of the values have a one at this binary `place`.
    pub fn with_bit(&self, place: u64, budget: &Budget) -> Result<Nat> {
        let (stride, rays, largest) = match self {
            Self::Rays { stride, rays, largest } => (*stride, rays, largest),
            Self::Counts { counts, laps, .. } => {
                budget.spend(counts.len())?;
                let with =
                    counts.iter().enumerate().filter(|(value, _)| Nat::from(*value).bit(place));
                let [once, each] = with
                    .fold([0, 0], |[a, b], (_, &[once, each])| [a + once as u64, b + each as u64]);
                return Ok(laps * each + once);
            }
        };
        let (half, mut total, mut meter) = (&Nat::ONE << place, BigInt::ZERO, budget.meter());
        for Ray { start, weight } in rays.iter().filter(|ray| ray.start <= *largest) {
            meter.spend(256 + 8 * largest.heap_bytes())?;
            let quotients = |from: Nat| {
                floor_sum((largest - start) / stride + 1, &half * 2, stride.into(), from)
            };
            total += weight
                * BigInt::from(BigUint::from(
                    &(quotients(start + &half) - quotients(start.clone())),
                ));
        }
        Ok(total.into_parts().1.into())
    }

    /// The xor of all the values.
    pub fn nim_sum(&self, budget: &Budget) -> Result<Nat> {
        let places = match self {
            Self::Counts { counts, .. } => counts.len().ilog2().into(),
            Self::Rays { largest, .. } => largest.bits(),
        };
        let odd =
            (0..places).map(|place| Ok(self.with_bit(place, budget)?.bit(0).then_some(place)));
        Ok(Nat::from_bits(odd.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?))
    }

    /// The histogram of `value` on `heaps`, which must be few unless it has a `period`.
    pub(crate) fn of(
        value: &dyn Fn(&Nat) -> Nat,
        period: Option<Period>,
        heaps: RangeInclusive<&Nat>,
        budget: &Budget,
    ) -> Result<Self> {
        let (from, to) = heaps.into_inner();
        match period {
            Some(period) if period.saltus == 0 => {
                let first = from.max(&period.start.into()).min(&(to + 1)).clone();
                let laps = (to + 1 - &first) / period.length;
                let rest = to + 1 - &laps * period.length;
                let lap = if laps.is_zero() { 0 } else { period.length };
                Self::counted(value, [(from, &rest), (&first, &(&first + lap))], laps, budget)
            }
            Some(period) if *to >= Self::COUNTED => Self::rising(value, period, from, to, budget),
            _ => Self::counted(value, [(from, &(to + 1)), (to, to)], Nat::ZERO, budget),
        }
    }

    /// The heaps of the first range once and those of the second `laps` times, without their ends.
    fn counted(
        value: &dyn Fn(&Nat) -> Nat,
        ranges: [(&Nat, &Nat); 2],
        laps: Nat,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut counts, mut lease, mut meter) =
            (vec![[0; 2]; 2], Lease::default(), budget.meter());
        for (column, (start, end)) in ranges.into_iter().enumerate() {
            let mut heap = start.clone();
            while heap < *end {
                meter.spend(4 + heap.heap_bytes())?;
                let value = value(&heap).at_most(usize::MAX >> 8);
                if value >= counts.len() {
                    lease.resize(budget, (value + 1).next_power_of_two() * 96)?;
                    counts.resize((value + 1).next_power_of_two(), [0; 2]);
                }
                counts[value][column] += 1;
                heap += 1;
            }
        }
        Ok(Self::Counts { counts, laps, lease })
    }

    /// For values that rise by a saltus.
    pub fn rising(
        value: &dyn Fn(&Nat) -> Nat,
        period: Period,
        from: &Nat,
        to: &Nat,
        budget: &Budget,
    ) -> Result<Self> {
        let last = (from.max(&period.start.into()) + (period.length - 1)).min(to.clone());
        let bytes = (&last - from).at_most(usize::MAX).saturating_mul(256 + 2 * to.heap_bytes());
        let _lease = Lease::new(budget, bytes)?;
        let (mut rays, mut largest, mut meter) = (Vec::new(), Nat::ZERO, budget.meter());
        for heap in from.clone().up_to(last) {
            meter.spend(64 + to.heap_bytes())?;
            let laps = if heap < period.start { Nat::ZERO } else { (to - &heap) / period.length };
            let first = value(&heap);
            let last = laps * period.saltus + &first;
            rays.push(Ray { start: first, weight: 1.into() });
            rays.push(Ray { start: &last + period.saltus, weight: (-1).into() });
            largest = largest.max(last);
        }
        Ok(Self::Rays { stride: period.saltus, rays, largest })
    }
}

/// The sum of (step * i + start) / divisor, rounded down, over i below `count`. It takes the steps of Euclid's algorithm.
fn floor_sum(mut count: Nat, mut divisor: Nat, mut step: Nat, mut start: Nat) -> Nat {
    let mut sum = Nat::ZERO;
    while !count.is_zero() {
        sum += &count * (&count - 1) / 2 * (&step / &divisor) + &count * (&start / &divisor);
        (step, start) = (step % &divisor, start % &divisor);
        let top = &step * &count + &start;
        (count, start) = (&top / &divisor, top % &divisor);
        std::mem::swap(&mut divisor, &mut step);
    }
    sum
}
