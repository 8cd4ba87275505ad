//! Finite commutative monoids with a losing subset.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Error, Result};
use hashbrown::HashMap;

use super::{Leaves, Sum};

pub type Element = u16;

/// A monoid given by what its generators do to its elements. Element 0 is the identity.
pub struct Action {
    /// For each generator, its product with every element.
    pub maps: Vec<Vec<u32>>,
    pub lost: Vec<bool>,
}

impl Action {
    /// Numbers the classes of elements that no product tells apart, by Moore's refinement. The
    /// identity's class is 0.
    pub fn classes(&self, budget: &Budget) -> Result<(Vec<u32>, usize)> {
        let mut classes: Vec<u32> =
            self.lost.iter().map(|&lost| u32::from(lost != self.lost[0])).collect();
        let mut count = 1 + usize::from(classes.contains(&1));
        let (mut numbers, mut stable) = (HashMap::new(), 0);
        for map in self.maps.iter().cycle() {
            if stable == self.maps.len() {
                break;
            }
            budget.spend(64 + 4 * map.len())?;
            numbers.clear();
            let split = classes.iter().zip(map).map(|(&class, &product)| {
                let next = numbers.len() as u32;
                *numbers
                    .entry(u64::from(class) << 32 | u64::from(classes[product as usize]))
                    .or_insert(next)
            });
            classes = split.collect();
            stable = if numbers.len() == count { stable + 1 } else { 0 };
            count = numbers.len();
        }
        Ok((classes, count))
    }
}

/// The elements that sums of heaps reach, in the order of the least sum that reaches each.
pub(super) struct Traversal<T> {
    /// Each element, the place of the element whose least sum has one heap less, and that heap.
    pub(super) entries: Vec<(T, usize, usize)>,
}

impl<T: Copy> Traversal<T> {
    /// `step` multiplies by a heap, and gives `None` for a product that it has given before.
    pub(super) fn new(
        identity: T,
        heaps: impl Iterator<Item = usize>,
        mut step: impl FnMut(T, usize) -> Option<T>,
    ) -> Self {
        let mut entries = vec![(identity, 0, 0)];
        for heap in heaps {
            let mut place = 0;
            while let Some(&(element, ..)) = entries.get(place) {
                match step(element, heap) {
                    Some(product) => entries.push((product, place, heap)),
                    // The heap's own element is old, so its products are too.
                    None if place == 0 => break,
                    None => {}
                }
                place += 1;
            }
        }
        Self { entries }
    }

    /// The heaps of the least sum of the entry at `place`, largest first.
    pub(super) fn least(&self, mut place: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::from_fn(move || {
            let (_, parent, heap) = *self.entries.get(place).filter(|_| place > 0)?;
            place = parent;
            Some(heap)
        })
    }
}

/// A candidate. Its elements are numbered in the order of their least sums.
pub struct Monoid {
    table: Vec<Element>,
    pub lost: Vec<bool>,
    /// The element of each heap.
    pub heaps: Vec<Element>,
    traversal: Traversal<u32>,
    _lease: Lease,
}

impl Monoid {
    /// The most elements that a candidate may have.
    pub const MAX_ORDER: usize = 1 << 15;

    /// The monoid that the heaps generate. Each heap comes as its element of `action` and, unless
    /// smaller heaps generate that element, the number of its map.
    pub fn new(action: &Action, heaps: &[(u32, Option<usize>)], budget: &Budget) -> Result<Self> {
        let mut numbers = vec![None; action.lost.len()];
        numbers[0] = Some(0);
        let mut order = 1;
        let map = |heap: usize| heaps[heap].1.map(|number| &action.maps[number]);
        let traversal = Traversal::new(0u32, 0..heaps.len(), |element, heap| {
            let product = map(heap)?[element as usize];
            numbers[product as usize].is_none().then(|| {
                numbers[product as usize] = Some(order as Element);
                order += 1;
                product
            })
        });
        if order > Self::MAX_ORDER {
            return Err(Error::out_of_reach(format!(
                "the quotient may be infinite: a trial monoid passed {} elements",
                Self::MAX_ORDER
            )));
        }
        let lease = Lease::new(budget, order * order * size_of::<Element>())?;
        let number = |element: u32| numbers[element as usize].unwrap_or_default();
        let mut table: Vec<Element> = Vec::with_capacity(order * order);
        table.extend(0..order as Element);
        let mut times = (usize::MAX, Vec::new());
        for &(_, parent, heap) in &traversal.entries[1..] {
            budget.spend(16 + order / 2)?;
            if let Some(map) = map(heap).filter(|_| times.0 != heap) {
                times = (
                    heap,
                    traversal
                        .entries
                        .iter()
                        .map(|&(element, ..)| number(map[element as usize]))
                        .collect(),
                );
            }
            let row = table.len();
            table.extend_from_within(parent * order..(parent + 1) * order);
            table[row..].iter_mut().for_each(|product| *product = times.1[usize::from(*product)]);
        }
        let lost =
            traversal.entries.iter().map(|&(element, ..)| action.lost[element as usize]).collect();
        Ok(Self {
            table,
            lost,
            heaps: heaps.iter().map(|&(element, _)| number(element)).collect(),
            traversal,
            _lease: lease,
        })
    }

    pub fn order(&self) -> usize {
        self.lost.len()
    }

    pub fn elements(&self) -> impl Iterator<Item = Element> + use<> {
        0..self.order() as Element
    }

    /// The products of `x` with every element.
    #[inline]
    pub fn row(&self, x: Element) -> &[Element] {
        &self.table[usize::from(x) * self.order()..][..self.order()]
    }

    #[inline]
    pub fn times(&self, x: Element, y: Element) -> Element {
        self.row(x)[usize::from(y)]
    }

    pub fn is_lost(&self, x: Element) -> bool {
        self.lost[usize::from(x)]
    }

    pub(super) fn of(&self, leaves: &Leaves) -> Element {
        leaves.iter().fold(0, |product, &heap| self.times(product, self.heaps[heap as usize]))
    }

    /// The least sum whose product is `x`.
    pub fn least(&self, x: Element) -> Sum {
        self.traversal.least(x.into()).collect()
    }

    /// The heaps whose elements are not products of smaller heaps.
    pub fn generators(&self) -> Vec<usize> {
        self.traversal.entries[1..]
            .iter()
            .filter(|&&(_, parent, _)| parent == 0)
            .map(|&(.., heap)| heap)
            .collect()
    }

    /// The least i and r with x^(i + r) = x^i.
    pub(super) fn cycle(&self, x: Element) -> (usize, usize) {
        let (mut powers, mut power) = (Vec::new(), 0);
        loop {
            if let Some(index) = powers.iter().position(|&earlier| earlier == power) {
                return (index, powers.len() - index);
            }
            powers.push(power);
            power = self.times(power, x);
        }
    }
}
