//! Finds the least position at which a candidate breaks the rule that a position is lost exactly
//! when it has moves and all of them lead to won positions. With none, induction proves it right.
//!
//! Call z *winning* for a heap if some option of the heap, times z, is in P. A position in P fails
//! if the rest of it is winning for one of its heaps, which is one test for each heap. A position
//! outside P fails if that holds for none of its heaps. To find one, guess its product and pass its
//! heaps one at a time from a remainder z to a product x: heap h may take (x, hz') to (xh, z') if xz'
//! is not winning for h. A failure is a path to z = 1, so the search visits at most order² pairs.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};
use hashbrown::HashMap;

use super::{Element, Leaves, Monoid, Sum};

#[derive(Clone, PartialEq)]
struct Set(Vec<u64>);

impl Set {
    fn empty(size: usize) -> Self {
        Self(vec![0; size.div_ceil(64)])
    }

    #[inline]
    fn has(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    /// False if it was there already.
    #[inline]
    fn insert(&mut self, member: usize) -> bool {
        let is_new = !self.has(member);
        self.0[member / 64] |= 1 << (member % 64);
        is_new
    }

    fn least_shared(&self, other: &Self) -> Option<usize> {
        let shared = self.0.iter().zip(&other.0).map(|(a, b)| a & b);
        shared
            .enumerate()
            .find(|&(_, word)| word != 0)
            .map(|(index, word)| 64 * index + word.trailing_zeros() as usize)
    }

    fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a & !b == 0)
    }
}

/// A heap that has a move.
struct Heap {
    size: usize,
    element: Element,
    winning: Set,
}

pub struct Check {
    /// For each x, the z with xz in P.
    completions: Vec<Set>,
    /// The heaps that could be in a least failure outside P: no smaller heap has the same element
    /// and at most the same winning set.
    heaps: Vec<Heap>,
    /// For the element h of each of those and each z, the z' with hz' = z.
    quotients: HashMap<Element, Vec<Vec<Element>>>,
    /// The least position in P that has a move to P, or heap with no move whose element is not 1.
    direct_failure: Option<Sum>,
    _lease: Lease,
}

impl Check {
    pub fn new(monoid: &Monoid, options: &[Vec<Leaves>], budget: &Budget) -> Result<Self> {
        let order = monoid.order();
        let lease =
            Lease::new(budget, order * (order / 8 + 64) + options.len().min(order) * order * 64)?;
        let mut completions = Vec::new();
        for x in monoid.elements() {
            budget.spend(16 + order / 2)?;
            let word = |products: &[Element]| {
                products
                    .iter()
                    .rfold(0, |word, &product| word << 1 | u64::from(monoid.is_lost(product)))
            };
            completions.push(Set(monoid.row(x).chunks(64).map(word).collect()));
        }
        let direct_failure = monoid.is_lost(0).then(Sum::new);
        let mut check = Self {
            completions,
            heaps: Vec::new(),
            quotients: HashMap::new(),
            direct_failure,
            _lease: lease,
        };
        for (size, (options, &element)) in options.iter().zip(&monoid.heaps).enumerate() {
            budget.spend(64 + order + options.len() * (4 + order / 128))?;
            let heap = Heap { size, element, winning: check.winning(monoid, options) };
            let rest = if options.is_empty() {
                (element != 0).then_some(0)
            } else {
                heap.winning.least_shared(&check.completions[usize::from(element)])
            };
            let failure =
                rest.map(|rest| sum_of(monoid.least(rest as Element).into_iter().chain([size])));
            check.direct_failure = check.direct_failure.take().into_iter().chain(failure).min();
            if !options.is_empty() && !check.is_covered(&heap) {
                check.add(monoid, heap);
            }
        }
        Ok(check)
    }

    fn winning(&self, monoid: &Monoid, options: &[Leaves]) -> Set {
        let (mut winning, mut seen) = (Set::empty(monoid.order()), Set::empty(monoid.order()));
        for option in options
            .iter()
            .map(|leaves| usize::from(monoid.of(leaves)))
            .filter(|&option| seen.insert(option))
        {
            winning
                .0
                .iter_mut()
                .zip(&self.completions[option].0)
                .for_each(|(word, more)| *word |= more);
        }
        winning
    }

    fn is_covered(&self, heap: &Heap) -> bool {
        self.heaps
            .iter()
            .any(|known| known.element == heap.element && known.winning.is_within(&heap.winning))
    }

    fn add(&mut self, monoid: &Monoid, heap: Heap) {
        self.quotients.entry(heap.element).or_insert_with(|| {
            let mut quotients = vec![Vec::new(); monoid.order()];
            monoid
                .elements()
                .for_each(|z| quotients[usize::from(monoid.times(heap.element, z))].push(z));
            quotients
        });
        self.heaps.push(heap);
    }

    /// For a candidate with no failure: the element that the next heap can take, if there is one.
    pub(super) fn adopt(
        &mut self,
        monoid: &Monoid,
        options: &[Leaves],
        budget: &Budget,
    ) -> Result<Option<Element>> {
        if options.is_empty() {
            return Ok(Some(0));
        }
        let winning = self.winning(monoid, options);
        for element in monoid.elements() {
            if monoid.is_lost(element) == winning.has(0)
                || winning.least_shared(&self.completions[usize::from(element)]).is_some()
            {
                continue;
            }
            let heap = Heap { size: monoid.heaps.len(), element, winning: winning.clone() };
            if self.is_covered(&heap) {
                return Ok(Some(element));
            }
            // Any new failure holds the new heap, so let that heap pass first.
            let starts = monoid
                .elements()
                .filter(|&z| !monoid.is_lost(monoid.times(element, z)) && !winning.has(z.into()));
            self.add(monoid, heap);
            let failure = self.path(monoid, starts.map(|z| (element, z)), None, budget);
            if matches!(failure, Ok(None)) {
                return Ok(Some(element));
            }
            self.heaps.pop();
            if self.heaps.iter().all(|heap| heap.element != element) {
                self.quotients.remove(&element);
            }
            failure?;
        }
        Ok(None)
    }

    pub fn least_failure(&self, monoid: &Monoid, budget: &Budget) -> Result<Option<Sum>> {
        let starts = monoid.elements().filter(|&z| !monoid.is_lost(z)).map(|z| (0, z));
        let last =
            self.direct_failure.as_ref().map(|failure| failure.first().copied().unwrap_or(0));
        Ok(self
            .path(monoid, starts, last, budget)?
            .into_iter()
            .chain(self.direct_failure.clone())
            .min())
    }

    /// The least non-empty sum, of heaps up to `last`, that leads from one of `starts` to z = 1.
    fn path(
        &self,
        monoid: &Monoid,
        starts: impl Iterator<Item = (Element, Element)>,
        last: Option<usize>,
        budget: &Budget,
    ) -> Result<Option<Sum>> {
        let order = monoid.order();
        // A pair, the place of the pair before it, and the heap that passed. Taking the heaps in
        // ascending order keeps this list in the order of the least sum that reaches each pair.
        let mut pairs: Vec<(Element, Element, u32, u32)> =
            starts.map(|(x, z)| (x, z, u32::MAX, 0)).collect();
        let mut lease = Lease::new(budget, order * order / 8)?;
        let mut seen = Set::empty(order * order);
        for &(x, z, ..) in &pairs {
            seen.insert(usize::from(x) * order + usize::from(z));
        }
        for heap in self.heaps.iter().take_while(|heap| last.is_none_or(|last| heap.size <= last)) {
            let (quotients, times) = (&self.quotients[&heap.element], monoid.row(heap.element));
            let mut place = 0;
            while let Some(&(x, z, ..)) = pairs.get(place) {
                let (row, product) = (monoid.row(x), times[usize::from(x)]);
                for &rest in &quotients[usize::from(z)] {
                    if heap.winning.has(row[usize::from(rest)].into()) {
                        continue;
                    }
                    if rest == 0 {
                        let chain = std::iter::successors(Some(pairs[place]), |pair| {
                            pairs.get(pair.2 as usize).copied()
                        });
                        let passed =
                            chain.filter(|pair| pair.2 != u32::MAX).map(|pair| pair.3 as usize);
                        return Ok(Some(sum_of(passed.chain([heap.size]))));
                    }
                    if seen.insert(usize::from(product) * order + usize::from(rest)) {
                        pairs.push((product, rest, place as u32, heap.size as u32));
                    }
                }
                place += 1;
                if place.is_multiple_of(1 << 12) {
                    budget.spend(16 << 12)?;
                    lease.resize(budget, order * order / 8 + 24 * pairs.len())?;
                }
            }
        }
        Ok(None)
    }
}

fn sum_of(heaps: impl Iterator<Item = usize>) -> Sum {
    let mut sum: Sum = heaps.collect();
    sum.sort_unstable_by(|a, b| b.cmp(a));
    sum
}
