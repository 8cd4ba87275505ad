//! Take-and-break codes.

use std::fmt;

use grundy_core::Result;
use grundy_core::number::Nat;

use super::kernel::Takes;

/// Digit k says what taking k counters may leave: bit i allows exactly i non-empty heaps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    /// Digits 0, 1, ...; never empty.
    digits: Vec<u8>,
    /// The digits that then repeat for ever; empty for a finite code.
    cycle: Vec<u8>,
}

impl Code {
    /// `digits` starts with the digit for taking nothing, which must leave at least two heaps.
    pub fn new(mut digits: Vec<u8>, mut cycle: Vec<u8>) -> Self {
        if cycle.iter().all(|&digit| digit == 0) {
            cycle.clear();
            while digits.len() > 1 && digits.last() == Some(&0) {
                digits.pop();
            }
        }
        Self { digits, cycle }
    }

    pub fn digit(&self, take: usize) -> u8 {
        match take.checked_sub(self.digits.len()) {
            None => self.digits[take],
            Some(_) if self.cycle.is_empty() => 0,
            Some(past) => self.cycle[past % self.cycle.len()],
        }
    }

    /// The digit for an amount of any size.
    pub fn digit_at(&self, take: &Nat) -> u8 {
        match (take.checked_sub(&self.digits.len().into()), self.cycle.len()) {
            (None, _) => self.digit(take.at_most(usize::MAX)),
            (Some(_), 0) => 0,
            (Some(past), length) => self.cycle[(past % length as u64).at_most(length)],
        }
    }

    pub fn is_finite(&self) -> bool {
        self.cycle.is_empty()
    }

    /// The place of the last digit before any that repeat.
    pub fn longest_take(&self) -> usize {
        self.digits.len() - 1
    }

    pub fn cycle_len(&self) -> usize {
        self.cycle.len()
    }

    /// The most that can be taken from `heap` counters.
    pub fn most_from(&self, heap: usize) -> usize {
        if self.is_finite() { heap.min(self.longest_take()) } else { heap }
    }

    /// Each digit that applies to `heap`, with the counters that its move leaves.
    pub fn digits_at<'a>(&'a self, heap: &'a Nat) -> impl Iterator<Item = (u8, Nat)> + 'a {
        let takes = 0..=self.most_from(heap.at_most(usize::MAX));
        takes
            .map(move |take| (self.digit(take), heap - take as u64))
            .filter(|&(digit, _)| digit != 0)
    }

    /// The most heaps that one move leaves, but at least 1.
    pub fn parts(&self) -> usize {
        self.digits.iter().chain(&self.cycle).fold(2, |all, digit| all | digit).ilog2() as usize
    }

    /// Whether every move takes counters from a heap, whatever that leaves of it.
    pub fn is_subtraction(&self) -> bool {
        self.digits.iter().chain(&self.cycle).all(|digit| matches!(digit, 0 | 3))
    }

    /// The amounts that may not be taken, if they are finitely many and nothing else is special.
    pub fn exceptions(&self) -> Option<Vec<usize>> {
        let endless = self.is_subtraction() && !self.is_finite() && !self.cycle.contains(&0);
        endless.then(|| (1..self.digits.len()).filter(|&take| self.digits[take] == 0).collect())
    }

    /// The rules in the vector kernel's form, if it can run them.
    pub fn takes(&self) -> Option<Takes> {
        let with =
            |bit: u8| (0..self.digits.len()).filter(|&take| self.digits[take] & bit != 0).collect();
        let takes = Takes {
            whole: with(1),
            shrink: with(2),
            split: with(4),
            unequal: false,
            cycle: self.cycle.iter().map(|&digit| digit == 1).collect(),
            cycle_start: self.digits.len(),
        };
        let only_empties = self.cycle.iter().all(|&digit| digit <= 1) && !takes.split.is_empty();
        (self.parts() <= 2 && (self.is_finite() || only_empties)).then_some(takes)
    }

    /// Visits every option of `heap`, as its parts in ascending order.
    pub fn each_option(
        &self,
        heap: usize,
        mut visit: impl FnMut(&[usize]) -> Result<()>,
    ) -> Result<()> {
        for take in 0..=self.most_from(heap) {
            let (digit, rest) = (self.digit(take), heap - take);
            if digit & 1 != 0 && rest == 0 {
                visit(&[])?;
            }
            if digit & 2 != 0 && rest > 0 {
                visit(&[rest])?;
            }
            if digit & 4 != 0 {
                (1..=rest / 2).try_for_each(|a| visit(&[a, rest - a]))?;
            }
            if digit & 8 != 0 {
                for a in 1..=rest / 3 {
                    (a..=(rest - a) / 2).try_for_each(|b| visit(&[a, b, rest - a - b]))?;
                }
            }
        }
        Ok(())
    }
}

/// Whether `digit` allows leaving `rest` counters unsplit.
pub fn leaves_whole(digit: u8, rest: &Nat) -> bool {
    digit & if rest.is_zero() { 1 } else { 2 } != 0
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hex =
            |digits: &[u8]| digits.iter().map(|digit| format!("{digit:X}")).collect::<String>();
        write!(f, "{:X}.{}", self.digits[0], hex(&self.digits[1..]))?;
        match (self.is_finite(), self.digits.len()) {
            (false, _) => write!(f, "[{}]", hex(&self.cycle)),
            (true, 1) => f.write_str("0"),
            (true, _) => Ok(()),
        }
    }
}
