//! Automata as plain tables: the form in which they enter formulas, files and other programs.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::fast::FixedState;
use grundy_core::{Error, Result};
use num_bigint::BigUint;

use crate::numeration::Numeration;

/// A set of tuples, by the table of its automaton. State 0 is the start, and a column of zeros
/// leaves it there. What it says of words that are not valid is ignored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relation(Arc<Inner>);

#[derive(Debug, PartialEq, Eq)]
struct Inner {
    hash: u64,
    name: &'static str,
    arity: usize,
    rows: Vec<Row>,
}

/// One state of a [`Relation`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Row {
    pub accepts: bool,
    /// Where each column of digits leads. Any other column rejects the word.
    pub next: BTreeMap<Vec<u8>, usize>,
}

impl Relation {
    pub(crate) fn trusted(name: &'static str, arity: usize, rows: Vec<Row>) -> Self {
        Self(Arc::new(Inner { hash: FixedState::default().hash_one(&rows), name, arity, rows }))
    }

    /// A relation with no table, which only the decider that gave it its `serial` number can read.
    pub(crate) fn opaque(arity: usize, serial: u64) -> Self {
        Self(Arc::new(Inner { hash: serial, name: "", arity, rows: Vec::new() }))
    }

    /// A table from outside, which is checked. The `name` is for other programs to call it by.
    pub fn new(
        name: &'static str,
        numeration: &Numeration,
        arity: usize,
        rows: Vec<Row>,
    ) -> Result<Self> {
        for (column, &next) in rows.iter().flat_map(|row| &row.next) {
            let is_digit = |&digit: &u8| usize::from(digit) < numeration.radix();
            if column.len() != arity || !column.iter().all(is_digit) {
                return Err(Error::input(
                    "the automaton reads a column that is not in its alphabet",
                ));
            }
            if next >= rows.len() {
                return Err(Error::input(format!("the automaton has no state {next}")));
            }
        }
        if rows.first().and_then(|start| start.next.get(&vec![0; arity])) != Some(&0) {
            return Err(Error::input("the automaton does not stay in state 0 on leading zeros"));
        }
        Ok(Self::trusted(name, arity, rows))
    }

    pub fn name(&self) -> &'static str {
        self.0.name
    }

    pub fn arity(&self) -> usize {
        self.0.arity
    }

    pub fn rows(&self) -> &[Row] {
        &self.0.rows
    }

    pub fn contains(&self, numeration: &Numeration, tuple: &[BigUint]) -> bool {
        let words = numeration.words(tuple, 1);
        let mut columns =
            (0..words[0].len()).map(|at| words.iter().map(|word| word[at]).collect::<Vec<_>>());
        let end =
            columns.try_fold(0, |state, column| self.rows()[state].next.get(&column).copied());
        end.is_some_and(|state: usize| self.rows()[state].accepts)
    }

    /// The states that `step` reaches from 0.
    fn tabulate(
        name: &'static str,
        radix: usize,
        arity: usize,
        step: impl Fn(usize, &[u8]) -> Option<usize>,
        accepts: impl Fn(usize) -> bool,
    ) -> Self {
        let (mut rows, mut states) = (Vec::new(), 1);
        while rows.len() < states {
            let arrow = |column: Vec<u8>| step(rows.len(), &column).map(|next| (column, next));
            let next: BTreeMap<_, _> = columns(radix, arity).filter_map(arrow).collect();
            states = next.values().fold(states, |states, &next| states.max(next + 1));
            rows.push(Row { accepts: accepts(rows.len()), next });
        }
        Self::trusted(name, arity, rows)
    }

    /// One number alone.
    pub fn number(numeration: &Numeration, number: &BigUint) -> Self {
        let digits = numeration.digits(number);
        let step = |read: usize, column: &[u8]| match (read, column[0]) {
            (0, 0) => Some(0),
            (_, digit) => (digits.get(read) == Some(&digit)).then_some(read + 1),
        };
        Self::tabulate("number", numeration.radix(), 1, step, |read| read == digits.len())
    }

    /// In base 2, `(a, b, c)` where each bit of `c` is `operation` of those of `a` and `b`. Two zeros
    /// must give a zero.
    pub fn bitwise(name: &'static str, operation: fn(u8, u8) -> u8) -> Self {
        let step = |_, bits: &[u8]| (operation(bits[0], bits[1]) == bits[2]).then_some(0);
        Self::tabulate(name, 2, 3, step, |_| true)
    }

    /// The worth of each place whose number, from 0, leaves `remainder` when divided by `modulus`.
    pub fn places(numeration: &Numeration, modulus: usize, remainder: usize) -> Self {
        let step = |state: usize, column: &[u8]| match (state, column[0]) {
            (0, digit @ (0 | 1)) => Some(digit.into()),
            (_, 0) => Some(state % modulus + 1),
            _ => None,
        };
        Self::tabulate("place", numeration.radix(), 1, step, |state| state == remainder + 1)
    }

    /// `(n, p)` where `p` is the worth of the last place of `n` that is not 0; and `(0, 0)`.
    pub fn last_place(numeration: &Numeration) -> Self {
        let step = |state, column: &[u8]| match (state, column) {
            (0 | 2, [0, 0]) => Some(state),
            (0 | 1, [_, 0]) => Some(1),
            (0 | 1, [1..=255, 1]) => Some(2),
            _ => None,
        };
        Self::tabulate("last_place", numeration.radix(), 2, step, |state| state != 1)
    }

    /// `(n, p)` where `p` is the worth of the first place of `n` that is not 0; and `(0, 0)`.
    pub fn first_place(numeration: &Numeration) -> Self {
        let step = |state, column: &[u8]| match (state, column) {
            (0, [0, 0]) => Some(0),
            (0, [1..=255, 1]) | (1, [_, 0]) => Some(1),
            _ => None,
        };
        Self::tabulate("first_place", numeration.radix(), 2, step, |_| true)
    }

    /// `(n, m)` where the word of `m` is that of `n` and then a 0.
    pub fn shift(numeration: &Numeration) -> Self {
        let step = |due, column: &[u8]| (usize::from(column[0]) == due).then_some(column[1].into());
        Self::tabulate("shift", numeration.radix(), 2, step, |due| due == 0)
    }

    /// In base 2, the numbers whose count of ones leaves `remainder` when divided by `modulus`.
    pub fn ones_modulo(modulus: usize, remainder: usize) -> Self {
        let step = |ones, bit: &[u8]| Some((ones + usize::from(bit[0])) % modulus);
        Self::tabulate("ones", 2, 1, step, |ones| ones == remainder)
    }

    /// In base 2, the numbers with at most `most` ones.
    pub fn ones_at_most(most: usize) -> Self {
        let step = |ones, bit: &[u8]| Some(ones + usize::from(bit[0])).filter(|&it| it <= most);
        Self::tabulate("few_ones", 2, 1, step, |_| true)
    }
}

impl Hash for Relation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

/// Every column of digits, in dictionary order.
pub(crate) fn columns(radix: usize, arity: usize) -> impl Iterator<Item = Vec<u8>> {
    let digit = move |code: usize, place: usize| (code / radix.pow(place as u32) % radix) as u8;
    let column = move |code| (0..arity).rev().map(|place| digit(code, place)).collect();
    (0..radix.pow(arity as u32)).map(column)
}
