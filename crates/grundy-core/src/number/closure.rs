//! The nimbers below w^w^w, which are the algebraic closure of the field of two elements (Conway).
//!
//! Write the coefficient of w^k in an exponent in base p, the odd prime with k before it. Its digits are then powers of
//! generators x0, x1, ..., of which each is the pth power of the next. That of x0 is the least nimber with no pth root below
//! x0, and Lenstra's method finds it.

use std::collections::BTreeMap;
use std::rc::Rc;

use num_bigint::BigUint;

use super::field::Field;
use super::{Nat, Ordinal};
use crate::budget::{Meter, Tab};
use crate::{Budget, Error, Result};

/// How many odd primes have generators, and the greatest degree of a field that is worked through.
const MAX_PRIMES: usize = 1 << 12;
const MAX_DEGREE: u64 = 1 << 17;

/// A power of w: for each odd prime, by its index, the digits of its coefficient from the lowest up.
type Monomial = BTreeMap<usize, Vec<u32>>;
/// For each monomial, by its number, a finite nimber other than 0.
pub(crate) type Element = BTreeMap<u32, Nat>;

pub(crate) struct Closure<'a> {
    field: Field<'a>,
    primes: Vec<u32>,
    monomials: Vec<Monomial>,
    numbers: BTreeMap<Monomial, u32>,
    products: BTreeMap<[u32; 2], Rc<Element>>,
    /// The pth power of each first generator, by the index of p.
    powers: BTreeMap<usize, Rc<Element>>,
    meter: Meter<'a>,
    tab: Tab<'a>,
}

pub(crate) fn add(sum: &mut Element, monomial: u32, coefficient: &Nat) {
    let own = sum.entry(monomial).or_default();
    *own ^= coefficient;
    if own.is_zero() {
        sum.remove(&monomial);
    }
}

pub(crate) fn finite(number: Nat) -> Element {
    Element::from_iter((!number.is_zero()).then_some((0, number)))
}

impl<'a> Closure<'a> {
    pub(crate) fn new(budget: &'a Budget) -> Self {
        let primes = (3..)
            .filter(|&odd: &u32| primal_check::miller_rabin(odd.into()))
            .take(MAX_PRIMES)
            .collect();
        let (monomials, numbers, products, powers) = (
            vec![Monomial::new()],
            [(Monomial::new(), 0)].into(),
            BTreeMap::new(),
            BTreeMap::new(),
        );
        Self {
            field: Field::new(budget),
            primes,
            monomials,
            numbers,
            products,
            powers,
            meter: budget.meter(),
            tab: Tab::new(budget),
        }
    }

    fn number(&mut self, mut monomial: Monomial) -> u32 {
        monomial.values_mut().for_each(|digits| {
            digits.truncate(digits.iter().rposition(|&digit| digit > 0).map_or(0, |last| last + 1))
        });
        monomial.retain(|_, digits| !digits.is_empty());
        *self.numbers.entry(monomial).or_insert_with_key(|monomial| {
            self.monomials.push(monomial.clone());
            self.monomials.len() as u32 - 1
        })
    }

    pub(crate) fn element(&mut self, ordinal: &Ordinal) -> Result<Element> {
        let beyond = || {
            Error::out_of_reach(format!(
                "nim products are known only below w^w^w, and are computed here only below w^w^{MAX_PRIMES}"
            ))
        };
        let mut element = Element::new();
        for (exponent, coefficient) in ordinal.terms() {
            let mut monomial = Monomial::new();
            for (index, times) in exponent.ok_or_else(beyond)?.terms() {
                let index = index
                    .and_then(Ordinal::finite)
                    .and_then(|index| index.to_usize())
                    .filter(|&index| index < MAX_PRIMES)
                    .ok_or_else(beyond)?;
                let base = u64::from(self.primes[index]);
                let rests = std::iter::successors(Some(times.clone()), |rest| {
                    Some(rest / base).filter(|rest| !rest.is_zero())
                });
                self.meter.spend(times.heap_bytes().pow(2))?;
                monomial.insert(
                    index,
                    rests.map(|rest| (rest % base).at_most(usize::MAX) as u32).collect(),
                );
            }
            element.insert(self.number(monomial), coefficient.clone());
        }
        Ok(element)
    }

    pub(crate) fn ordinal(&self, element: &Element) -> Ordinal {
        let term = |(&monomial, coefficient): (&u32, &Nat)| {
            let piece = |(&index, digits): (&usize, &Vec<u32>)| {
                let times = digits.iter().rfold(Nat::ZERO, |times, &digit| {
                    times * u64::from(self.primes[index]) + u64::from(digit)
                });
                Ordinal::omega_to(Ordinal::natural(index.into())).times(&times)
            };
            Ordinal::omega_to(Ordinal::sum(
                &self.monomials[monomial as usize].iter().rev().map(piece).collect::<Vec<_>>(),
            ))
            .times(coefficient)
        };
        let mut terms: Vec<Ordinal> = element.iter().map(term).collect();
        terms.sort_by(|a, b| b.cmp(a));
        Ordinal::sum(&terms)
    }

    /// A carry runs down to the lowest digit, and from there gives a factor.
    fn monomial_product(&mut self, a: u32, b: u32) -> Result<Rc<Element>> {
        if let Some(known) = self.products.get(&[a.min(b), a.max(b)]) {
            return Ok(known.clone());
        }
        let (mut sum, mut overflows) = (self.monomials[a as usize].clone(), Vec::new());
        for (&index, more) in &self.monomials[b as usize] {
            let (digits, prime, mut carry) = (sum.entry(index).or_default(), self.primes[index], 0);
            digits.resize(digits.len().max(more.len()), 0);
            for (digit, more) in digits.iter_mut().zip(more).rev() {
                (*digit, carry) =
                    ((*digit + more + carry) % prime, (*digit + more + carry) / prime);
            }
            overflows.extend((carry > 0).then_some(index));
        }
        let mut product = Element::from([(self.number(sum), Nat::ONE)]);
        for index in overflows {
            let factor = self.first_power(index)?;
            product = self.product(&product, &factor)?;
        }
        self.tab.charge(1024 + 64 * product.len())?;
        Ok(self.products.entry([a.min(b), a.max(b)]).or_insert(product.into()).clone())
    }

    fn add_product(&mut self, sum: &mut Element, [a, b]: [(&u32, &Nat); 2]) -> Result<()> {
        let coefficient = self.field.product(a.1, b.1)?;
        for (&monomial, factor) in self.monomial_product(*a.0, *b.0)?.iter() {
            self.meter.spend(32)?;
            add(
                sum,
                monomial,
                &if *factor == 1 {
                    coefficient.clone()
                } else {
                    self.field.product(&coefficient, factor)?
                },
            );
        }
        Ok(())
    }

    pub(crate) fn product(&mut self, a: &Element, b: &Element) -> Result<Element> {
        let mut sum = Element::new();
        a.iter()
            .flat_map(|a| b.iter().map(move |b| [a, b]))
            .try_for_each(|pair| self.add_product(&mut sum, pair))
            .map(|()| sum)
    }

    fn square(&mut self, element: &Element) -> Result<Element> {
        let mut sum = Element::new();
        element.iter().try_for_each(|term| self.add_product(&mut sum, [term; 2])).map(|()| sum)
    }

    pub(crate) fn power(&mut self, base: &Element, exponent: &Nat) -> Result<Element> {
        (0..exponent.bits()).rev().try_fold(finite(Nat::ONE), |power, place| {
            let square = self.square(&power)?;
            if exponent.bit(place) { self.product(&square, base) } else { Ok(square) }
        })
    }

    /// The degree of the field that `element` generates, and its square root: the last square before it returns.
    pub(crate) fn degree(&mut self, element: &Element) -> Result<(u64, Element)> {
        let mut root = element.clone();
        for degree in 1..=MAX_DEGREE {
            let square = self.square(&root)?;
            if square == *element {
                return Ok((degree, root));
            }
            root = square;
        }
        Err(Error::out_of_reach(format!("this needs a field of degree over {MAX_DEGREE}")))
    }

    pub(crate) fn inverse(&mut self, element: &Element) -> Result<Element> {
        let degree = self.degree(element)?.0;
        self.power(element, &((&Nat::ONE << degree) - 2))
    }

    /// The least nimber whose degree is a multiple of `order`.
    fn least_of_order(&mut self, order: u32) -> Result<Element> {
        let Some(prime) = (2..=order).find(|&prime| order.is_multiple_of(prime)) else {
            return Ok(Element::new());
        };
        let times = (1..)
            .take_while(|&times| u64::from(order).is_multiple_of(u64::from(prime).pow(times)))
            .count();
        let mut least = self.least_of_order(order / prime.pow(times as u32))?;
        if !self.degree(&least)?.0.is_multiple_of(prime.pow(times as u32).into()) {
            match self.primes.binary_search(&prime) {
                Ok(index) => add(
                    &mut least,
                    self.number([(index, [vec![0; times - 1], vec![1]].concat())].into()),
                    &Nat::ONE,
                ),
                Err(_) => add(&mut least, 0, &(&Nat::ONE << (1 << (times - 1)))),
            }
        }
        Ok(least)
    }

    /// It is the first from the least nimber whose field has the pth roots of 1 on.
    fn first_power(&mut self, index: usize) -> Result<Rc<Element>> {
        if let Some(known) = self.powers.get(&index) {
            return Ok(known.clone());
        }
        let prime = self.primes[index];
        let order = 1 + std::iter::successors(Some(2), |power| Some(power * 2 % prime))
            .take_while(|&power| power != 1)
            .count();
        let unknown = |error: Error| {
            error.with_learnt(format!("the product needs the {prime}th power of w^w^{index}"))
        };
        let least = self.least_of_order(order as u32).map_err(unknown)?;
        let (mut excess, constant) = (0, least.get(&0).cloned().unwrap_or_default());
        loop {
            let mut candidate = least.clone();
            add(&mut candidate, 0, &(&constant ^ &(&constant + excess)));
            let degree = self.degree(&candidate).map_err(unknown)?.0;
            let exponent = (((BigUint::from(1u8) << degree) - 1u8) / prime).into();
            if degree.is_multiple_of(order as u64)
                && self.power(&candidate, &exponent).map_err(unknown)? != finite(Nat::ONE)
            {
                return Ok(self.powers.entry(index).or_insert(candidate.into()).clone());
            }
            excess += 1;
        }
    }
}
