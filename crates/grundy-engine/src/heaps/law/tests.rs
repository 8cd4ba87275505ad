//! Each kind of law against its own values, taken one at a time.

use num_bigint::BigInt;

use super::*;
use crate::heaps::store::Store;

fn laws(rng: &mut fastrand::Rng) -> Vec<Box<dyn Law>> {
    let (start, length, saltus) = (rng.u64(..9), rng.u64(1..8), rng.u64(..3));
    let mut values = Store::default();
    (0..start + length).for_each(|_| values.push(rng.u32(..4), &Budget::unlimited()).unwrap());
    let period = Period { length, start, saltus, last_read: start + length - 1 };
    let least = rng.u64(1..6);
    let steps = Period { length: 2, start: 0, saltus: 1, last_read: 0 };
    vec![
        Box::new(Periodic::proved(period, values)),
        Box::new(Blocks::new(&least.into(), &rng.u64(least..12).into())),
        Box::new(ClosedForm { value: |heap| heap / 2, period: steps }),
    ]
}

fn occurrences(histogram: &Histogram, value: u64) -> BigInt {
    match histogram {
        Histogram::Counts { counts, laps, .. } => {
            let [once, each] = counts.get(value as usize).copied().unwrap_or_default();
            (once + each * laps.to_u64().unwrap() as i64).into()
        }
        Histogram::Rays { stride, rays, .. } => {
            let gap = |ray: &Ray| value.checked_sub(ray.start.to_u64().unwrap());
            let reaches = |ray: &&Ray| gap(ray).is_some_and(|gap| gap % stride == 0);
            rays.iter().filter(reaches).map(|ray| &ray.weight).sum()
        }
    }
}

#[test]
fn heaps_of_a_value_and_histograms_are_the_plain_ones() {
    let (mut rng, budget) = (fastrand::Rng::with_seed(3), Budget::unlimited());
    for round in 0..600 {
        for law in laws(&mut rng) {
            let from = rng.u64(..20) + if round % 3 == 0 { Histogram::COUNTED } else { 0 };
            let to = from + rng.u64(..60);
            let target = law.value(&rng.u64(from..=to).into()) + rng.u64(..2);
            let heaps = (from..=to).rev().map(Nat::new);
            let plain: Vec<_> = heaps.filter(|heap| law.value(heap) == target).collect();
            let [from, to] = [from, to].map(Nat::new);
            let (range, limit) = (&from..=&to, rng.usize(..30));
            let found = law.heaps_of_value(&target, range.clone(), limit, &budget).unwrap();
            assert_eq!(found.count, Some(plain.len().into()));
            assert_eq!(found.moves, plain[..limit.min(plain.len())]);
            let histogram = law.histogram(range, &budget).unwrap();
            assert_eq!(occurrences(&histogram, target.to_u64().unwrap()), plain.len().into());
            let seen = (0..60u64).map(|heap| law.value(&heap.into())).max();
            assert!(law.largest().is_none_or(|largest| Some(largest) == seen));
        }
    }
}

#[test]
fn an_observed_law_has_no_certificate() {
    let (mut values, budget) = (Store::default(), Budget::unlimited());
    values.push(0, &budget).unwrap();
    let period = Period { length: 1, start: 0, saltus: 0, last_read: 0 };
    assert!(Periodic::observed(period, &values).evidence(&budget).is_err());
    assert_eq!(Periodic::proved(period, &values).evidence(&budget).unwrap().period, period);
}
