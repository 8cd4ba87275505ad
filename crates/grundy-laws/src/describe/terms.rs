//! The expressions that people write in formulas, each with its values at some points.

use std::rc::Rc;

use grundy_automata::Numeration;
use grundy_core::expr::{Binary, Function, Integer};
use grundy_core::syntax::Level;
use hashbrown::HashSet;

use crate::statements::Reading;

/// In place of a value where an expression is undefined.
pub(super) const UNDEFINED: i64 = i64::MIN;

/// What a formula may use.
#[derive(Clone)]
pub(crate) struct Vocabulary {
    pub(crate) names: Vec<String>,
    /// The numbers in the rules.
    pub(crate) constants: Vec<i64>,
    /// The numeration in which the formula must have an automaton, if it must.
    pub(crate) numeration: Option<Numeration>,
    /// What that automaton reads.
    pub(crate) reading: Option<Reading>,
    /// Whether primes and squares may come in.
    pub(crate) has_primes: bool,
}

#[derive(Clone)]
pub(super) struct Term {
    pub(super) text: String,
    level: Level,
    /// About the number of its symbols.
    pub(super) cost: u32,
    pub(super) values: Rc<[i64]>,
    /// The expression that must be positive for this one to be defined.
    pub(super) guard: Option<String>,
    /// Whether automata can compare it only with numbers and its like.
    pub(super) is_count: bool,
    /// Its values are the remainders of this.
    pub(super) modulus: Option<i64>,
}

impl Term {
    pub(super) fn is_bitwise(&self) -> bool {
        self.level < Level::Sum
    }

    /// Whether it is a count of ones, which automata can compare only with numbers.
    pub(super) fn is_ones(&self) -> bool {
        self.is_count && self.text.starts_with("popcount")
    }

    fn within(&self, level: Level) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }

    fn combine(
        text: String,
        level: Level,
        cost: u32,
        parts: &[&Self],
        f: impl Fn(i64, i64) -> Option<i64>,
    ) -> Self {
        let value = |at: usize| {
            let mut values =
                parts.iter().map(|part| Some(part.values[at]).filter(|&it| it != UNDEFINED));
            let first = values.next()??;
            if parts.len() == 1 { f(first, 0) } else { values.try_fold(first, |a, b| f(a, b?)) }
        };
        let values = (0..parts[0].values.len()).map(|at| value(at).unwrap_or(UNDEFINED)).collect();
        let guard = parts.iter().find_map(|part| part.guard.clone());
        let cost = cost + parts.iter().map(|part| part.cost).sum::<u32>();
        Self { text, level, cost, values, guard, is_count: false, modulus: None }
    }

    pub(super) fn number(&self, number: i64) -> Self {
        let (text, values) = (number.to_string(), self.values.iter().map(|_| number).collect());
        let cost = 1 + u32::from(number > 16);
        Self {
            text,
            level: Level::Power,
            cost,
            values,
            guard: None,
            is_count: false,
            modulus: None,
        }
    }

    fn join(operator: Binary, parts: &[&Self]) -> Self {
        let (symbol, level) = match operator {
            Binary::Add => (" + ", Level::Sum),
            Binary::Subtract => (" - ", Level::Sum),
            Binary::Multiply => ("*", Level::Product),
            Binary::Divide => ("/", Level::Product),
            Binary::Remainder => (" % ", Level::Product),
            Binary::And => (" & ", Level::BitAnd),
            Binary::Or => (" | ", Level::BitOr),
            _ => (" xor ", Level::Xor),
        };
        // A sum inside an operation on bits gets brackets that it does not need.
        let tight = if level == Level::Product { Level::Sign } else { Level::Product };
        let first = parts[0].within(if level < Level::Sum { tight } else { level });
        let texts: Vec<String> =
            [first].into_iter().chain(parts[1..].iter().map(|it| it.within(tight))).collect();
        Self::combine(texts.join(symbol), level, 1, parts, |a, b| i64::binary(operator, a, b).ok())
    }

    fn with(&self, operator: Binary, number: i64) -> Self {
        let other = self.number(number);
        let parts = if operator == Binary::Multiply { [&other, self] } else { [self, &other] };
        let is_count = self.is_count && operator != Binary::Remainder;
        Self {
            is_count,
            modulus: (operator == Binary::Remainder).then_some(number),
            ..Self::join(operator, &parts)
        }
    }

    fn call(name: &str, function: Function, parts: &[&Self]) -> Self {
        let texts: Vec<&str> = parts.iter().map(|part| part.text.as_str()).collect();
        let text = format!("{name}({})", texts.join(", "));
        Self::combine(text, Level::Power, 1, parts, |a, b| i64::call(function, a, b).ok())
    }

    /// A function that needs a positive argument, and perhaps a number.
    fn partial(&self, name: &str, function: Function, number: Option<i64>) -> Self {
        let other = number.map(|number| self.number(number));
        let term =
            Self::call(name, function, &[self].into_iter().chain(&other).collect::<Vec<_>>());
        Self {
            guard: term.values.contains(&UNDEFINED).then(|| self.text.clone()),
            is_count: true,
            ..term
        }
    }

    fn distance(&self, other: &Self) -> Self {
        let term =
            Self::call("abs", Function::Abs, &[&Self::join(Binary::Subtract, &[self, other])]);
        Self { cost: term.cost - 1, ..term }
    }

    fn beatty(&self, m: i64) -> Self {
        let term = Self::call("beatty", Function::Beatty, &[self, &self.number(m)]);
        if m > 1 {
            term
        } else {
            Self { text: format!("beatty({})", self.text), cost: self.cost + 1, ..term }
        }
    }

    /// The numbers in rising order.
    fn sorted(numbers: &[&Self]) -> Vec<Self> {
        let names: Vec<&str> = numbers.iter().map(|number| number.text.as_str()).collect();
        let item = |place: usize| {
            let value = |at: usize| {
                let mut values: Vec<i64> = numbers.iter().map(|number| number.values[at]).collect();
                *values.select_nth_unstable(place).1
            };
            let text = match place {
                0 => format!("min({})", names.join(", ")),
                _ if place + 1 == numbers.len() => format!("max({})", names.join(", ")),
                _ => format!("sorted([{}])[{place}]", names.join(", ")),
            };
            let cost = 1 + numbers[0].cost + u32::from(text.starts_with('s'));
            Self {
                text,
                cost,
                values: (0..numbers[0].values.len()).map(value).collect(),
                ..numbers[0].number(0)
            }
        };
        (0..numbers.len()).map(item).collect()
    }
}

impl Vocabulary {
    fn allows_base(&self, base: i64) -> bool {
        self.numeration.as_ref().is_none_or(|it| it.as_base() == Some(base as u64))
    }

    /// Whether `term` may be a value.
    pub(super) fn allows_value(&self, term: &Term) -> bool {
        self.reading
            .is_none_or(|reading| !term.is_ones() && term.is_count == (reading == Reading::Power))
    }

    fn moduli(&self) -> Vec<i64> {
        let near = self
            .constants
            .iter()
            .filter(|&&it| it < 32)
            .flat_map(|&it| [it, it + 1, 2 * it, 2 * it + 2]);
        let mut moduli: Vec<i64> = (2..=8).chain(near.filter(|&it| it > 8).take(8)).collect();
        moduli.sort_unstable();
        moduli.dedup();
        moduli
    }

    /// Sums, differences, extremes and operations on bits of the `numbers`.
    fn blends(&self, numbers: &[&Term]) -> Vec<Term> {
        let mut terms: Vec<Term> = numbers.iter().map(|&number| number.clone()).collect();
        if numbers.len() < 2 {
            return terms;
        }
        // What treats all the numbers alike is no harder to read for there being many.
        let whole = |operator| Term { cost: 2 + numbers[0].cost, ..Term::join(operator, numbers) };
        terms.push(whole(Binary::Add));
        let sorted = Term::sorted(numbers);
        terms.extend_from_slice(&sorted);
        if self.allows_base(2) {
            terms.extend([Binary::Xor, Binary::Or, Binary::And].map(whole));
        }
        for (at, &a) in numbers.iter().enumerate() {
            for &b in &numbers[at + 1..] {
                terms.extend([Term::join(Binary::Add, &[a, b]), a.distance(b)]);
                if numbers.len() > 2 {
                    terms.extend(self.allows_base(2).then(|| Term::join(Binary::Xor, &[a, b])));
                }
                if matches!(numbers.len(), 3 | 4) {
                    terms
                        .extend(Term::sorted(&[a, b]).into_iter().map(|it| Term { cost: 3, ..it }));
                }
            }
        }
        for (at, low) in sorted.iter().enumerate().filter(|_| numbers.len() > 2) {
            for high in &sorted[at + 1..] {
                terms
                    .extend([Binary::Subtract, Binary::Add].map(|it| Term::join(it, &[high, low])));
            }
        }
        terms
    }

    /// Functions of one natural `term`.
    fn images(&self, term: &Term) -> Vec<Term> {
        let mut terms: Vec<Term> =
            self.moduli().iter().map(|&m| term.with(Binary::Remainder, m)).collect();
        let next = term.with(Binary::Add, 1);
        let factors = (2..=3)
            .chain(self.constants.iter().copied().filter(|it| (4..=16).contains(it)).take(3));
        for factor in factors {
            terms.extend(
                [Binary::Multiply, Binary::Divide].map(|operator| term.with(operator, factor)),
            );
            terms.push(term.with(Binary::Divide, factor).with(Binary::Remainder, 2));
        }
        for base in [2, 3, 5, 7, 10].into_iter().filter(|&it| self.allows_base(it)) {
            if base > 3 && !self.constants.contains(&base) {
                continue;
            }
            for term in [term, &next] {
                for (name, function) in
                    [("valuation", Function::Valuation), ("ilog", Function::Ilog)]
                {
                    let count = term.partial(name, function, Some(base));
                    terms.extend([
                        count.with(Binary::Remainder, 2),
                        count.with(Binary::Add, 1),
                        count,
                    ]);
                }
            }
        }
        if self.allows_base(2) {
            for term in [term, &next] {
                let [ones, length] =
                    [("popcount", Function::Popcount), ("bit_length", Function::BitLength)]
                        .map(|(name, function)| term.partial(name, function, None));
                let lowbit = Term::call("lowbit", Function::Lowbit, &[term]);
                let odd_part = Term::join(Binary::Divide, &[term, &lowbit]);
                terms.extend([
                    ones.with(Binary::Remainder, 2),
                    length.with(Binary::Remainder, 2),
                    ones,
                    length,
                ]);
                if self.numeration.is_none() {
                    let guard = odd_part.values.contains(&UNDEFINED).then(|| term.text.clone());
                    terms.push(Term { guard, ..odd_part }.with(Binary::Divide, 2));
                }
                terms.extend([Term::join(Binary::Subtract, &[term, &lowbit]), lowbit]);
            }
        }
        for m in self.metallic() {
            let beatty = term.beatty(m);
            if m == 1 {
                terms.push(Term::call("lowfib", Function::Lowfib, &[term]));
                terms.extend([Term::join(Binary::Add, &[&beatty, term]), next.beatty(1), beatty]);
            } else {
                let step = term.with(Binary::Divide, m);
                terms.push(Term::join(Binary::Add, &[&step.beatty(m), &step]));
            }
        }
        if self.has_primes {
            let least = term.partial("least_prime", Function::LeastPrime, None);
            let index = Term::call("prime_index", Function::PrimeIndex, &[&least]);
            let count = term.partial("prime_count", Function::PrimeCount, None);
            terms.extend([
                count.with(Binary::Remainder, 2),
                count.with(Binary::Subtract, 1),
                count,
                least,
            ]);
            terms.extend([index.with(Binary::Add, 1), index]);
            let others = [
                ("isqrt", Function::Isqrt),
                ("is_prime", Function::IsPrime),
                ("is_square", Function::IsSquare),
            ];
            terms.extend(others.map(|(name, function)| Term::call(name, function, &[term])));
        }
        terms.push(next);
        terms
    }

    fn metallic(&self) -> Vec<i64> {
        match &self.numeration {
            Some(numeration) => numeration.as_metallic().map(|m| m as i64).into_iter().collect(),
            None => vec![1, 2],
        }
    }

    /// The terms at `points`, cheapest first, and no two with the same values. `depth` is from 0 to 2.
    pub(super) fn terms(&self, points: &[Vec<i64>], depth: usize) -> Vec<Term> {
        let number = |(place, name): (usize, &String)| Term {
            text: name.clone(),
            level: Level::Power,
            cost: 1,
            values: points.iter().map(|point| point[place]).collect(),
            guard: None,
            is_count: false,
            modulus: None,
        };
        let mut numbers: Vec<Term> = self.names.iter().enumerate().map(number).collect();
        numbers.retain(|number| number.values.iter().any(|&value| value != number.values[0]));
        let numbers: Vec<&Term> = numbers.iter().collect();
        let blends = self.blends(&numbers);
        let mut terms = blends.clone();
        let simple =
            blends.iter().filter(|term| term.cost <= [1, 3, 5][depth] || numbers.len() <= 2);
        terms.extend(simple.take(48).flat_map(|term| self.images(term)));
        // The same function of each number, blended.
        let mut maps: Vec<(Binary, i64)> =
            self.moduli().iter().map(|&m| (Binary::Remainder, m)).collect();
        maps.extend([
            (Binary::Add, 1),
            (Binary::Subtract, 1),
            (Binary::Divide, 2),
            (Binary::Divide, 3),
        ]);
        for (operator, operand) in maps.into_iter().filter(|_| numbers.len() > 1) {
            let mapped: Vec<Term> =
                numbers.iter().map(|number| number.with(operator, operand)).collect();
            let mapped: Vec<&Term> = mapped.iter().collect();
            let is_natural = mapped.iter().all(|term| term.values.iter().all(|&value| value >= 0));
            if is_natural && (operator == Binary::Remainder || self.allows_base(2)) {
                terms.push(Term { cost: 5, ..Term::join(Binary::Xor, &mapped) });
            }
            if depth > 0 && is_natural && numbers.len() <= 3 {
                let blends = self.blends(&mapped);
                let images = blends
                    .iter()
                    .filter(|_| depth > 1 && operator == Binary::Divide && numbers.len() == 2);
                terms.extend(images.flat_map(|term| self.images(term)));
                terms.extend(blends);
            }
        }
        for (&a, &b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
            if depth == 0 || a.text == b.text || numbers.len() > 4 {
                continue;
            }
            let multiples = [2, 3]
                .map(|factor| Term::join(Binary::Add, &[a, &b.with(Binary::Multiply, factor)]));
            for sum in multiples.into_iter().chain([Term::join(Binary::Subtract, &[a, b])]) {
                terms.extend(self.moduli().iter().map(|&m| sum.with(Binary::Remainder, m)));
                terms.push(sum);
            }
        }
        if numbers.len() == 3 && self.allows_base(2) {
            let sorted = Term::sorted(&numbers);
            let spread = Term::join(Binary::Subtract, &[&sorted[2], &sorted[0]]);
            terms.extend(self.images(&Term { cost: 4, ..spread }));
        }
        if depth > 0 && numbers.len() <= 2 {
            let is_open =
                |term: &&Term| term.modulus.is_none() && term.cost <= 5 && term.guard.is_none();
            let open: Vec<Term> = terms.iter().filter(is_open).cloned().collect();
            terms.extend(
                open.iter().flat_map(|it| [it.with(Binary::Add, 1), it.with(Binary::Subtract, 1)]),
            );
        }
        terms.sort_by_key(|term| term.cost);
        let mut seen = HashSet::new();
        terms.retain(|term| {
            term.values.iter().any(|&it| it != term.values[0]) && seen.insert(term.values.clone())
        });
        terms
    }
}
