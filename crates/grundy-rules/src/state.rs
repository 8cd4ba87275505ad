//! States as machine words, and the parts that a move leaves.

use grundy_core::expr::Integer;
use num_bigint::{BigInt, BigUint};
use smallvec::SmallVec;

/// The numbers of one part of a position. One below 2^63 is a word of its own. A larger one is minus the count of
/// its 64-bit digits, and then those.
pub type State = SmallVec<[i64; 2]>;

/// The most bits in a number of a state, which is a little over 10,000 digits.
pub const MAX_BITS: u64 = 33_300;

/// Whether each number is one word.
#[inline]
pub fn is_small(state: &[i64]) -> bool {
    state.iter().all(|&word| word >= 0)
}

fn push(words: &mut impl Extend<i64>, number: &BigUint) {
    match i64::try_from(number) {
        Ok(word) => words.extend([word]),
        Err(_) => {
            words.extend([-(number.iter_u64_digits().len() as i64)]);
            words.extend(number.iter_u64_digits().map(|digit| digit as i64));
        }
    }
}

pub fn of(numbers: &[BigUint]) -> State {
    let mut state = State::new();
    numbers.iter().for_each(|number| push(&mut state, number));
    state
}

pub fn numbers(mut state: &[i64]) -> Vec<BigUint> {
    let mut numbers = Vec::new();
    while let Some((&first, rest)) = state.split_first() {
        let (digits, rest) = rest.split_at(first.min(0).unsigned_abs() as usize);
        let halves = digits.iter().flat_map(|&digit| [digit as u32, (digit >> 32) as u32]);
        numbers.push(if first < 0 {
            BigUint::new(halves.collect())
        } else {
            first.unsigned_abs().into()
        });
        state = rest;
    }
    numbers
}

/// A state as one word, such as `5,7`.
pub fn spell(state: &[i64]) -> String {
    match state {
        [] => "()".to_owned(),
        [only] => only.to_string(),
        _ => numbers(state).iter().map(BigUint::to_string).collect::<Vec<_>>().join(","),
    }
}

/// What a move leaves: each state, and its number of copies, which is at least 1.
///
/// In the words, a part is the length of its state, its copies, and then the state.
#[derive(Clone, Copy)]
pub struct Parts<'a>(pub(crate) &'a [i64]);

impl<'a> Iterator for Parts<'a> {
    type Item = (&'a [i64], i64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (&[len, copies], rest) = self.0.split_first_chunk()?;
        let state;
        (state, self.0) = rest.split_at(len as usize);
        Some((state, copies))
    }
}

impl<'a> Parts<'a> {
    /// The first state, which is all that a move leaves in rules that never split.
    #[inline]
    pub fn state(mut self) -> Option<&'a [i64]> {
        self.next().map(|part| part.0)
    }
}

/// Appends to the words of [`Parts`], unless a number is too large. None may be negative.
#[inline]
pub(crate) fn push_part<I: Integer>(
    words: &mut SmallVec<[i64; 16]>,
    numbers: &[I],
    copies: i64,
) -> bool {
    let start = words.len();
    words.extend_from_slice(&[0, copies]);
    for number in numbers {
        match number.to_i64().ok_or_else(|| Into::<BigInt>::into(number.clone())) {
            Ok(word) => words.push(word),
            Err(large) if large.bits() <= MAX_BITS => push(words, large.magnitude()),
            Err(_) => return false,
        }
    }
    words[start] = (words.len() - start - 2) as i64;
    true
}
