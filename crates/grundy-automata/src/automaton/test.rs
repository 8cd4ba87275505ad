//! The automaton of a linear test, with no adder.
//!
//! Let `N(p, r)` count the valid words of length `r` from phase `p`, so that place `r` is worth
//! `N(0, r)`. While `r` columns remain, the digits so far add up to a sum of multiples of the
//! `N(p, r)`. Those multiples are the state.

use grundy_core::{Budget, Result};

use super::Automaton;
use crate::formula::Test;
use crate::linear::Track;
use crate::numeration::Numeration;

/// How many columns ahead to look for a sign that can no longer change.
const FORESIGHT: usize = 24;

/// Restates `multiples` for one column fewer.
fn descend<T>(numeration: &Numeration, multiples: &mut [T])
where
    T: Copy + From<u8> + std::ops::Mul<Output = T> + std::ops::AddAssign,
{
    let mut next = [T::from(0); 8];
    for (phase, &multiple) in multiples.iter().enumerate() {
        next[0] += multiple * T::from(numeration.most(phase));
        next[numeration.after(phase)] += multiple;
    }
    multiples.copy_from_slice(&next[..multiples.len()]);
}

/// Whether `sign` times the form is sure to end above 0, if the digits to come take away at most
/// `pull` times a number that they can write.
fn stays_positive(
    numeration: &Numeration,
    multiples: &[i64],
    sign: i64,
    pull: i64,
    constant: i64,
) -> bool {
    let mut worst = [0i128; 8];
    let worst = &mut worst[..multiples.len()];
    worst.iter_mut().zip(multiples).for_each(|(worst, &m)| *worst = (sign * m).into());
    worst[0] -= i128::from(pull);
    for _ in 0..FORESIGHT {
        if worst.iter().sum::<i128>() + i128::from(pull + sign * constant) <= 0 {
            return false;
        }
        // No `N(p, r)` falls as `r` rises.
        if worst.iter().all(|&multiple| multiple >= 0) {
            return true;
        }
        if worst.iter().any(|multiple| multiple.abs() > 1 << 100) {
            return false;
        }
        descend(numeration, worst);
    }
    false
}

impl Automaton {
    /// The tuples on tracks 0, 1, 2... whose weighted sum, with `constant`, passes `test`.
    pub(crate) fn test(
        numeration: &Numeration,
        test: Test,
        weights: &[i64],
        constant: i64,
        budget: &Budget,
    ) -> Result<Self> {
        let tracks = (0..weights.len() as Track).collect();
        let up: i64 = weights.iter().filter(|&&weight| weight > 0).sum();
        let down = up - weights.iter().sum::<i64>();
        let mut has_overflowed = false;
        // The key is a flag that the test is passed for good, and then the multiples.
        let step = |layer: usize, key: &mut [i64], digit: u8| {
            let [passed @ 0, multiples @ ..] = key else { return true };
            if layer == 0 {
                descend(numeration, multiples);
            }
            multiples[0] += weights[layer] * i64::from(digit);
            if let Test::MultipleOf(modulus) = test {
                multiples.iter_mut().for_each(|multiple| *multiple %= modulus);
            } else if layer + 1 == weights.len() {
                if stays_positive(numeration, multiples, 1, down, constant) {
                    return false;
                }
                if stays_positive(numeration, multiples, -1, up, constant) {
                    *passed = 1;
                    multiples.fill(0);
                    return test == Test::NotPositive;
                }
            }
            has_overflowed |= multiples.iter().any(|multiple| multiple.abs() > 1 << 48);
            !has_overflowed
        };
        let accepts = |key: &[i64]| {
            let sum = key[1..].iter().sum::<i64>() + constant;
            match test {
                Test::Zero => sum == 0,
                Test::NotPositive => key[0] == 1 || sum <= 0,
                Test::MultipleOf(modulus) => sum % modulus == 0,
            }
        };
        let start = vec![0; 1 + numeration.phases()];
        let automaton = Self::explore_valid(numeration, tracks, &start, step, accepts, budget)?;
        if has_overflowed {
            let message = format!("sums are not automata in {}", numeration.describe());
            return Err(grundy_core::Error::out_of_reach(message));
        }
        Ok(automaton)
    }
}
