//! Makes a candidate finer by *freeing* heaps: each gets a cyclic monoid of its own, beside the
//! submonoid that the other heaps generate.
//!
//! Each element of that product takes the outcome that the rules give its least sum. If the cycles
//! are long enough to keep apart whatever was apart before, everything below the least failure
//! stays right, and the failure is mended exactly when it is the least sum of its new element.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Error, Result};
use num_integer::Integer;

use super::monoid::Traversal;
use super::{Action, Element, Leaves, Monoid, Sum};

/// A freed heap c, with c^(index + period) = c^index.
#[derive(Clone, Copy)]
struct Freed {
    heap: usize,
    index: usize,
    period: usize,
}

/// The candidate for one more heap than `monoid` has.
pub(super) fn for_new_heap(
    monoid: &Monoid,
    options: &[Vec<Leaves>],
    budget: &Budget,
) -> Result<Monoid> {
    Product::new(monoid, vec![Freed { heap: monoid.heaps.len(), index: 2, period: 2 }])
        .reduce(options, budget)
}

/// Frees as few of the failure's heaps as will mend it, and of such choices the smallest product.
pub(super) fn to_mend(
    monoid: &Monoid,
    options: &[Vec<Leaves>],
    failure: &Sum,
    budget: &Budget,
) -> Result<Monoid> {
    let free = |run: &[usize]| {
        let (index, period) = monoid.cycle(monoid.heaps[run[0]]);
        let index = index.max(run.len() - 1);
        Freed { heap: run[0], index, period: period.lcm(&(index.saturating_sub(4) / 2 * 2).max(2)) }
    };
    let heaps: Vec<Freed> = failure.chunk_by(|a, b| a == b).map(free).collect();
    // Freeing them all always mends it, so the choices run out only if it has very many heaps.
    let mut choices: Vec<u32> = (1..1 << heaps.len().min(16)).collect();
    choices.sort_by_key(|choice| choice.count_ones());
    for equals in choices.chunk_by(|a, b| a.count_ones() == b.count_ones()) {
        let mut best: Option<Product<'_>> = None;
        for choice in equals {
            budget.check()?;
            let freed = heaps
                .iter()
                .enumerate()
                .filter(|(place, _)| *place < 16 && choice >> place & 1 == 1);
            let product = Product::new(monoid, freed.map(|(_, &freed)| freed).collect());
            if product.is_least(failure)
                && best.as_ref().is_none_or(|best| product.size() < best.size())
            {
                best = Some(product);
            }
        }
        if let Some(product) = best {
            return product.reduce(options, budget);
        }
    }
    Err(Error::out_of_reach("the quotient may be infinite: no expansion mends its least failure"))
}

struct Product<'a> {
    monoid: &'a Monoid,
    freed: Vec<Freed>,
    /// The submonoid of the other heaps, and the place of each element in it.
    kept: Traversal<Element>,
    places: Vec<Option<u32>>,
}

/// An element of the submonoid, and the exponents of the freed heaps as digits of one number.
type Pair = (Element, u32);

impl<'a> Product<'a> {
    fn new(monoid: &'a Monoid, freed: Vec<Freed>) -> Self {
        let mut places = vec![None; monoid.order()];
        places[0] = Some(0);
        let mut count = 0;
        let others =
            (0..monoid.heaps.len()).filter(|&heap| freed.iter().all(|freed| freed.heap != heap));
        let kept = Traversal::new(0, others, |x, heap| {
            let product = monoid.times(x, monoid.heaps[heap]);
            places[usize::from(product)].is_none().then(|| {
                count += 1;
                places[usize::from(product)] = Some(count);
                product
            })
        });
        Self { monoid, freed, kept, places }
    }

    fn size(&self) -> usize {
        self.freed.iter().fold(self.kept.entries.len(), |size, freed| {
            size.saturating_mul(freed.index + freed.period)
        })
    }

    /// The cycles are longer than the counts in `sum`, so only its other heaps matter.
    fn is_least(&self, sum: &Sum) -> bool {
        let others = || {
            sum.iter().copied().filter(|&heap| self.freed.iter().all(|freed| freed.heap != heap))
        };
        let product = others().fold(0, |x, heap| self.monoid.times(x, self.monoid.heaps[heap]));
        self.places[usize::from(product)]
            .is_some_and(|place| self.kept.least(place as usize).eq(others()))
    }

    fn heap(&self, heap: usize) -> Pair {
        let mut weight = 1;
        for freed in &self.freed {
            if freed.heap == heap {
                return (0, weight);
            }
            weight *= (freed.index + freed.period) as u32;
        }
        (self.monoid.heaps[heap], 0)
    }

    #[inline]
    fn times(&self, (x, mut a): Pair, (y, mut b): Pair) -> Pair {
        let product = self.monoid.times(y, x);
        if a == 0 || b == 0 {
            return (product, a + b);
        }
        let (mut exponents, mut weight) = (0, 1);
        for freed in &self.freed {
            let base = (freed.index + freed.period) as u32;
            let mut exponent = a % base + b % base;
            while exponent >= base {
                exponent -= freed.period as u32;
            }
            (exponents, weight, a, b) =
                (exponents + exponent * weight, weight * base, a / base, b / base);
        }
        (product, exponents)
    }

    #[inline]
    fn number(&self, (x, exponents): Pair) -> usize {
        exponents as usize * self.kept.entries.len()
            + self.places[usize::from(x)].unwrap_or_default() as usize
    }

    /// Gives each element its outcome, and merges those that no product tells apart.
    fn reduce(&self, options: &[Vec<Leaves>], budget: &Budget) -> Result<Monoid> {
        let size = self.size();
        if size > 1 << 26 {
            return Err(Error::out_of_reach(
                "the quotient may be infinite: a trial product passed 2^26 elements",
            ));
        }
        let _lease = Lease::new(
            budget,
            size * (96 + 4 * (self.monoid.generators().len() + 2 * self.freed.len())),
        )?;
        let heaps: Vec<Pair> = (0..options.len()).map(|heap| self.heap(heap)).collect();
        let mut seen = vec![false; size];
        seen[0] = true;
        let traversal = Traversal::new((0, 0), 0..heaps.len(), |x, heap| {
            Some(self.times(x, heaps[heap]))
                .filter(|&product| !std::mem::replace(&mut seen[self.number(product)], true))
        });
        let generators: Vec<usize> = traversal.entries[1..]
            .iter()
            .filter(|entry| entry.1 == 0)
            .map(|entry| entry.2)
            .collect();
        let mut action =
            Action { maps: Vec::new(), lost: self.outcomes(&traversal, &heaps, options, budget)? };
        for &heap in &generators {
            budget.spend(64 + 8 * size)?;
            let mut map = vec![0; size];
            traversal.entries.iter().for_each(|&(x, ..)| {
                map[self.number(x)] = self.number(self.times(x, heaps[heap])) as u32
            });
            action.maps.push(map);
        }
        let (classes, count) = action.classes(budget)?;
        let mut reduced =
            Action { maps: vec![vec![0; count]; generators.len()], lost: vec![false; count] };
        for (element, &class) in classes.iter().enumerate() {
            reduced.lost[class as usize] = action.lost[element];
            for (reduced, map) in reduced.maps.iter_mut().zip(&action.maps) {
                reduced[class as usize] = classes[map[element] as usize];
            }
        }
        let place = |(heap, &x): (usize, &Pair)| {
            (classes[self.number(x)], generators.binary_search(&heap).ok())
        };
        Monoid::new(&reduced, &heaps.iter().enumerate().map(place).collect::<Vec<_>>(), budget)
    }

    /// Whether the least sum of each element is lost, if its options are as the candidate says.
    fn outcomes(
        &self,
        traversal: &Traversal<Pair>,
        heaps: &[Pair],
        options: &[Vec<Leaves>],
        budget: &Budget,
    ) -> Result<Vec<bool>> {
        let product = |leaves: &Leaves| {
            leaves.iter().fold((0, 0), |x, &heap| self.times(x, heaps[heap as usize]))
        };
        let distinct = |options: &Vec<Leaves>| {
            let mut products: Vec<Pair> = options.iter().map(product).collect();
            products.sort_unstable();
            products.dedup();
            products
        };
        let options: Vec<Vec<Pair>> = options.iter().map(distinct).collect();
        let (mut lost, mut meter) = (vec![false; self.size()], budget.meter());
        for (place, &(x, ..)) in traversal.entries.iter().enumerate().skip(1) {
            meter.spend(64)?;
            // Take out each heap in turn: `larger` is the product of those before it in the sum.
            let (mut larger, mut at, mut previous, mut wins) = ((0, 0), place, usize::MAX, false);
            while at > 0 && !wins {
                let (_, parent, heap) = traversal.entries[at];
                if heap != previous {
                    let rest = self.times(larger, traversal.entries[parent].0);
                    wins = options[heap]
                        .iter()
                        .any(|&option| lost[self.number(self.times(rest, option))]);
                }
                (larger, at, previous) = (self.times(larger, heaps[heap]), parent, heap);
            }
            lost[self.number(x)] = !wins;
        }
        Ok(lost)
    }
}
