//! Values of codes that the vector kernel does not run: three-way splits and repeating digits.
//!
//! For each total m keep, as bit sets, the values of its splits into 0, 1 and 2 heaps. The options
//! of n are unions of those sets over the amounts that may be taken, and the repeating digits' share
//! of a union is that of one cycle earlier plus one cycle's worth. A three-way split is a small
//! heap plus a two-way split; that union is built 64 values at a time, and only as far as the mex.

use std::collections::VecDeque;

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};

use super::code::Code;
use super::period::{self, Period};
use super::store::Store;
use super::table::Generator;

type Bits = Vec<u64>;

pub(crate) struct Wide {
    code: Code,
    /// Entry i has, latest first, the values of the splits of recent totals into i heaps.
    splits: [VecDeque<Bits>; 3],
    /// Entry i has, for each residue, the repeating digits' union for bit i of the code.
    repeated: [Vec<Bits>; 4],
    /// Entry m: the values of the pairs that a three-way move leaves beside a heap of n - m.
    pairs: Vec<Bits>,
    pair_bytes: usize,
    done: usize,
    /// Whether the values have long followed a law with a saltus that the test cannot prove.
    is_beyond_proof: bool,
    lease: Lease,
}

impl Wide {
    pub fn new(code: Code) -> Self {
        Self {
            repeated: std::array::from_fn(|_| vec![Bits::new(); code.cycle_len()]),
            code,
            splits: Default::default(),
            pairs: Vec::new(),
            pair_bytes: 0,
            done: 0,
            is_beyond_proof: false,
            lease: Lease::default(),
        }
    }

    /// Adds to `all` the splits of what is left by each amount whose digit has `bit`.
    fn gather(&mut self, bit: usize, all: &mut Bits) {
        let (fixed, cycle) = (self.code.longest_take() + 1, self.code.cycle_len());
        for (take, set) in self.splits[bit.min(2)].iter().enumerate() {
            if self.code.digit(take) >> bit & 1 == 1 {
                unite(
                    if take < fixed { all } else { &mut self.repeated[bit][self.done % cycle] },
                    set,
                );
            }
        }
        if cycle > 0 {
            unite(all, &self.repeated[bit][self.done % cycle]);
        }
    }

    /// Takes in heap `self.done`, computing its value unless `values` has it.
    fn step(&mut self, values: &mut Store, budget: &Budget) -> Result<()> {
        let n = self.done;
        // Whatever can fail comes first, so that a spent budget leaves the sets in step.
        let kept = self.code.longest_take() + self.code.cycle_len() + 1;
        let words =
            self.splits[2].front().map_or(0, Vec::len) + self.splits[1].get(1).map_or(0, Vec::len);
        self.lease.resize(budget, self.pair_bytes + 64 * kept * (words + 1))?;
        values.reserve(n + 1, 1 << 16, budget)?;

        let mut two = Bits::new();
        if self.code.parts() >= 2 {
            (1..=n / 2).for_each(|a| insert(&mut two, values.get(a) ^ values.get(n - a)));
        }
        for (sets, latest) in
            self.splits.iter_mut().zip([vec![u64::from(n == 0)], Bits::new(), two])
        {
            sets.push_front(latest);
            sets.truncate(kept);
        }
        let mut options = Bits::new();
        (0..3).for_each(|bit| self.gather(bit, &mut options));
        if self.code.parts() == 3 {
            let mut pairs = Bits::new();
            self.gather(3, &mut pairs);
            self.pair_bytes += 32 + 8 * pairs.capacity();
            self.pairs.push(pairs);
        }
        if n == values.len() {
            values.push(self.mex(&options, values), budget)?;
        }
        if n > 0 {
            insert(&mut self.splits[1][0], values.get(n));
        }
        self.done += 1;
        Ok(())
    }

    fn mex(&self, options: &Bits, values: &Store) -> u32 {
        let n = self.done;
        let smallest = if self.pairs.is_empty() { 0 } else { n / 3 };
        let mut index = 0;
        loop {
            let mut word = options.get(index).copied().unwrap_or(0);
            for part in 1..=smallest {
                if word == u64::MAX {
                    break;
                }
                let value = values.get(part);
                if let Some(&pairs) = self.pairs[n - part].get(index ^ (value as usize >> 6)) {
                    word |= xor_places(pairs, value);
                }
            }
            if word != u64::MAX {
                return 64 * index as u32 + word.trailing_ones();
            }
            index += 1;
        }
    }
}

impl Generator for Wide {
    fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        while self.done < len {
            budget.check()?;
            self.step(values, budget)?;
        }
        Ok(())
    }

    fn has_period_test(&self) -> bool {
        self.code.is_finite() && !self.is_beyond_proof
    }

    fn prove(&mut self, values: &Store, budget: &Budget) -> Result<Option<Period>> {
        let Some(bounds) = self.code.bounds() else { return Ok(None) };
        let proved = match period::prove(values, bounds) {
            None => period::prove_with_saltus(values, &self.code, budget)?,
            proved => proved,
        };
        let resists = |law: Period| {
            law.saltus > 0 && values.len() as u64 >= (16 * (law.start + law.length)).max(4096)
        };
        self.is_beyond_proof = proved.is_none() && period::observe(values).is_some_and(resists);
        Ok(proved)
    }
}

fn insert(set: &mut Bits, value: u32) {
    let index = value as usize / 64;
    if index >= set.len() {
        set.resize(index + 1, 0);
    }
    set[index] |= 1 << (value % 64);
}

fn unite(set: &mut Bits, other: &Bits) {
    set.resize(set.len().max(other.len()), 0);
    set.iter_mut().zip(other).for_each(|(word, more)| *word |= more);
}

/// Moves bit i of `word` to place i xor the low six bits of `by`.
pub fn xor_places(mut word: u64, by: u32) -> u64 {
    for level in 0..6 {
        let (shift, mask) = (1 << level, u64::MAX / ((1 << (1 << level)) + 1));
        let swapped = (word & mask) << shift | (word >> shift) & mask;
        word = if by & shift != 0 { swapped } else { word };
    }
    word
}
