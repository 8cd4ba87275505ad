//! Comparisons of terms, each with the points where it holds.

use grundy_core::expr::Comparison;
use grundy_core::{Budget, Result};
use hashbrown::HashSet;

use super::bits::Bits;
use super::terms::{Term, UNDEFINED, Vocabulary};

/// How many of the cheapest terms are ordered against each other.
const ORDERED: usize = 70;
/// How many points an equation is first tried on.
const GLANCE: usize = 24;

#[derive(Clone)]
pub(super) enum Test {
    Number(Comparison, i64),
    /// With a term and a number added to it.
    Term(Comparison, usize, i64),
    Among(Vec<i64>),
}

/// It is false where a term is undefined.
#[derive(Clone)]
pub(super) struct Atom {
    pub(super) term: usize,
    pub(super) test: Test,
    pub(super) cost: u32,
    pub(super) holds: Bits,
}

pub(super) struct Atoms<'a> {
    pub(super) terms: &'a [Term],
    pub(super) all: Vec<Atom>,
    /// For each term with few small values, the points that have each.
    pub(super) groups: Vec<(usize, Vec<Bits>)>,
    pub(super) everywhere: Bits,
}

impl<'a> Atoms<'a> {
    /// Equations are kept only if they hold at many of the `chosen` points.
    pub(super) fn new(
        terms: &'a [Term],
        vocabulary: &Vocabulary,
        chosen: Bits,
        budget: &Budget,
    ) -> Result<Self> {
        let (constants, is_proved) = (&vocabulary.constants, vocabulary.numeration.is_some());
        let points = terms.first().map_or(0, |term| term.values.len());
        let everywhere = Bits::of((0..points).map(|_| true));
        let mut this = Self { terms, all: Vec::new(), groups: Vec::new(), everywhere };
        let chosen: Vec<usize> = (0..points).filter(|&at| chosen.has(at)).collect();
        let glance: Vec<usize> =
            chosen.iter().copied().rev().step_by(chosen.len().div_ceil(GLANCE).max(1)).collect();
        let glimpses: Vec<Vec<i64>> =
            terms.iter().map(|it| glance.iter().map(|&at| it.values[at]).collect()).collect();
        for (at, term) in terms.iter().enumerate() {
            let before = this.all.len();
            let most = if term.cost <= 3 { 12 } else { 3 };
            let known = constants.iter().copied().filter(|&it| it > most && term.cost <= 3).take(8);
            for number in (0..=term.modulus.map_or(most, |m| m - 1)).chain(known) {
                let opposite =
                    term.guard.as_ref().map(|_| [Comparison::Unequal, Comparison::Greater]);
                for how in [Comparison::Equal, Comparison::AtMost]
                    .into_iter()
                    .chain(opposite.into_iter().flatten())
                {
                    this.add(at, Test::Number(how, number), 2 + u32::from(number > 2));
                }
            }
            if term.guard.is_none() && term.cost <= 5 && (term.modulus.is_some() || term.cost == 1)
            {
                let group = |value| Bits::of(term.values.iter().map(|&it| it == value));
                this.groups.push((at, (0..term.modulus.unwrap_or(32)).map(group).collect()));
            }
            for (earlier, other) in terms[..at].iter().enumerate() {
                if other.is_count != term.is_count
                    || is_proved && (term.is_ones() || other.is_ones())
                    || term.guard.is_some() && other.guard.is_some() && earlier > 200
                {
                    continue;
                }
                let is_plain = |term: &Term| term.guard.is_none() && term.modulus.is_none();
                let is_ordered = is_plain(term)
                    && is_plain(other)
                    && (at < ORDERED || other.cost == 1 && term.cost <= 4);
                if (term.is_bitwise() || other.is_bitwise()) && term.cost + other.cost > 12 {
                    continue;
                }
                let is_ordered = is_ordered && !term.is_bitwise() && !other.is_bitwise();
                let is_alike = term.modulus.is_none() == other.modulus.is_none();
                let offsets: &[i64] =
                    if is_ordered && at < ORDERED / 2 { &[0, 1, -1, 2, -2] } else { &[0] };
                for &offset in offsets {
                    let pairs = glimpses[at].iter().zip(&glimpses[earlier]);
                    let agreeing = pairs
                        .filter(|&(&a, &b)| a == b.wrapping_add(offset) && a != UNDEFINED)
                        .count();
                    let is_small = term.modulus.is_some() || term.is_count || !is_alike;
                    let needed = if is_small { glance.len() * 3 / 4 } else { glance.len() / 5 };
                    let cost =
                        1 + term.cost + 2 * u32::from(offset != 0) + 5 * u32::from(!is_alike);
                    if agreeing > needed
                        || term.cost + other.cost <= 4 + 2 * u32::from(is_small && is_alike)
                    {
                        this.add(earlier, Test::Term(Comparison::Equal, at, -offset), cost);
                    }
                    for how in
                        [Comparison::Less, Comparison::AtMost].into_iter().filter(|_| is_ordered)
                    {
                        this.add(earlier, Test::Term(how, at, -offset), cost);
                    }
                }
            }
            budget.spend((this.all.len() - before) * points / 3 + at * GLANCE / 4)?;
        }
        this.all.sort_by_key(|atom| atom.cost);
        let mut seen: HashSet<Bits> = [Bits::default()].into();
        let one_side = |holds: Bits| if holds.has(0) { everywhere - holds } else { holds };
        this.all.retain(|atom| seen.insert(one_side(atom.holds)));
        Ok(this)
    }

    fn add(&mut self, term: usize, test: Test, cost: u32) {
        let own = &self.terms[term];
        let (holds, other) = match test {
            Test::Number(how, number) => (
                Bits::of(own.values.iter().map(|a| *a != UNDEFINED && how.holds(a, &number))),
                None,
            ),
            Test::Term(how, other, offset) => {
                let pairs = own.values.iter().zip(self.terms[other].values.iter());
                let holds = |(a, &b): (&i64, &i64)| {
                    *a.min(&b) != UNDEFINED && how.holds(a, &b.wrapping_add(offset))
                };
                (Bits::of(pairs.map(holds)), self.terms[other].guard.as_ref())
            }
            Test::Among(_) => return,
        };
        let guards = own.guard.iter().chain(other).count() as u32;
        self.all.push(Atom { term, test, cost: own.cost + cost + guards, holds });
    }

    pub(super) fn members(&self, atom: &Atom, is_true: bool) -> Bits {
        if is_true { atom.holds } else { self.everywhere - atom.holds }
    }

    /// The tests that together say `atom`, if `is_true`, or any of which says the opposite. They are
    /// only ever evaluated `at` some points.
    pub(super) fn texts(&self, atom: &Atom, is_true: bool, at: Bits) -> Vec<String> {
        let symbol = |how: Comparison| match how {
            Comparison::Equal => ["!=", "=="],
            Comparison::Unequal => ["==", "!="],
            Comparison::Less => [">=", "<"],
            Comparison::AtMost => [">", "<="],
            Comparison::Greater => ["<=", ">"],
            Comparison::AtLeast => ["<", ">="],
        }[usize::from(is_true)];
        let (own, mut used) = (&self.terms[atom.term], vec![atom.term]);
        let rest = match &atom.test {
            // Of two remainders, it is plainer to name the one that is wanted.
            Test::Number(how @ (Comparison::Equal | Comparison::Unequal), number)
                if own.modulus == Some(2) =>
            {
                format!(
                    "== {}",
                    if is_true == (*how == Comparison::Equal) { *number } else { 1 - number }
                )
            }
            Test::Number(how, number) => format!("{} {number}", symbol(*how)),
            Test::Term(how, other, offset) => {
                used.push(*other);
                let other = &self.terms[*other].text;
                match offset {
                    0 => format!("{} {other}", symbol(*how)),
                    ..0 => format!("{} {other} - {}", symbol(*how), -offset),
                    _ => format!("{} {other} + {offset}", symbol(*how)),
                }
            }
            Test::Among(numbers) => super::membership(numbers, own.modulus, is_true),
        };
        let guard = |term: &Term| {
            let is_needed =
                !(Bits::of(term.values.iter().map(|&it| it == UNDEFINED)) & at).is_empty();
            Some(format!(
                "{} {} 0",
                term.guard.as_ref().filter(|_| is_needed)?,
                if is_true { ">" } else { "==" }
            ))
        };
        let mut texts: Vec<String> =
            used.iter().filter_map(|&term| guard(&self.terms[term])).collect();
        texts.dedup();
        texts.push(format!("{} {rest}", own.text));
        texts
    }
}
