//! The value of a lone head by the mex rule, without listing the sets that a move may turn.

use grundy_core::budget::{Lease, Meter};
use grundy_core::{Budget, Error, Result};
use grundy_engine::heaps::period::{self, Bounds, Period};
use grundy_engine::heaps::store::Store;
use grundy_engine::heaps::table::Generator;
use grundy_engine::heaps::xor_places;

use super::code::{Choice, Code, weight};
use super::theorems::Formula;

/// The values that the options of one head have.
pub(super) struct Reached<'a> {
    seen: Vec<u64>,
    /// For each number of coins, the values of the sets so far.
    layers: Vec<u64>,
    budget: &'a Budget,
    lease: Lease,
}

impl<'a> Reached<'a> {
    /// For coins whose values are at most `largest`.
    pub(super) fn new(largest: u32, budget: &'a Budget) -> Result<Self> {
        if largest >> 30 > 0 {
            return Err(Error::out_of_reach(
                "the values of these coins pass 2^30, and no theorem here gives them",
            ));
        }
        let words = (largest as usize / 64 + 1).next_power_of_two();
        Ok(Self {
            lease: Lease::new(budget, 8 * words)?,
            seen: vec![0; words],
            layers: Vec::new(),
            budget,
        })
    }

    /// Adds the moves of `code` at `place`, where a lower coin has this `value`.
    pub(super) fn add(
        &mut self,
        code: &Code,
        place: usize,
        value: &dyn Fn(usize) -> u32,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        for clause in code.0.iter().filter(|_| place > 0) {
            // A run comes with one more coin each time.
            let mut run = (0, 0);
            clause.each(place, meter, &mut |choice, meter| {
                let start = if choice.fixed.len() == run.0 + 1 && run.0 > 0 { run } else { (0, 0) };
                run = (
                    choice.fixed.len(),
                    choice.fixed[start.0..].iter().fold(start.1, |sum, &coin| sum ^ value(coin)),
                );
                self.choose(&choice, run.1, value, meter).map(|()| true)
            })?;
        }
        Ok(())
    }

    fn choose(
        &mut self,
        choice: &Choice<'_>,
        fixed: u32,
        value: &dyn Fn(usize) -> u32,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let of = |[a, b]: [usize; 2]| value(a) ^ if a == b { 0 } else { value(b) };
        let lone = choice.groups.iter().filter(|&&group| weight(group) == 1).count();
        if choice.groups.is_empty() || choice.most <= 1 || choice.most == 2 && lone < 2 {
            let options =
                choice.groups.iter().map(|&group| (weight(group), of(group))).chain([(0, 0)]);
            for sum in options
                .filter(|it| (choice.least..=choice.most).contains(&it.0))
                .map(|it| (it.1 ^ fixed) as usize)
            {
                self.seen[sum / 64] |= 1 << (sum % 64);
            }
            return Ok(());
        }
        // With no real limit, the last layer also holds all larger sets.
        let (words, is_open) = (self.seen.len(), choice.most >= 2 * choice.groups.len());
        let top = if is_open { choice.least } else { choice.most };
        self.lease.resize(self.budget, (top + 3).saturating_mul(8 * words))?;
        self.layers.clear();
        self.layers.resize((top + 2) * words, 0);
        self.layers[fixed as usize / 64] = 1 << (fixed % 64);
        for &group in choice.groups {
            meter.spend(2 * self.layers.len())?;
            let own = of(group);
            for count in (0..=top).rev().filter(|count| is_open || count + weight(group) <= top) {
                self.layers.copy_within(count * words..(count + 1) * words, (top + 1) * words);
                let (layers, source) = self.layers.split_at_mut((top + 1) * words);
                let target = &mut layers[(count + weight(group)).min(top) * words..][..words];
                source.iter().enumerate().filter(|it| *it.1 != 0).for_each(|(at, &word)| {
                    target[at ^ (own as usize / 64)] |= xor_places(word, own)
                });
            }
        }
        let wanted = self.layers.chunks(words).take(top + 1).skip(choice.least);
        wanted.for_each(|layer| {
            self.seen.iter_mut().zip(layer).for_each(|(seen, more)| *seen |= more)
        });
        Ok(())
    }

    pub(super) fn mex(&self) -> u32 {
        let full = self.seen.iter().take_while(|&&word| word == u64::MAX).count();
        64 * full as u32 + self.seen.get(full).map_or(0, |word| word.trailing_ones())
    }
}

/// The values of lone heads, from place 0, which has no coin.
pub(super) struct LoneHeads(pub(super) Code);

impl Generator for LoneHeads {
    fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        let (formula, mut meter, mut largest) =
            (Formula::of(&self.0), budget.meter(), values.largest().unwrap_or(0));
        for place in values.len()..len {
            meter.spend(16)?;
            let value = if let Some(formula) = formula {
                let value = formula
                    .value(&place.into())?
                    .to_u64()
                    .and_then(|value| u32::try_from(value).ok());
                value.ok_or_else(|| {
                    Error::input(format!("the value at place {place} is too large for a sequence"))
                })?
            } else {
                let mut reached = Reached::new(largest, budget)?;
                reached
                    .add(&self.0, place, &|coin| values.get(coin), &mut meter)
                    .map(|()| reached.mex())?
            };
            largest = largest.max(value);
            values.push(value, budget)?;
        }
        Ok(())
    }

    fn has_period_test(&self) -> bool {
        self.0.span().is_some()
    }

    /// Each value follows from those within its span, so they repeat once such a stretch does.
    fn prove(&mut self, values: &Store, _: &Budget) -> Result<Option<Period>> {
        Ok(self
            .0
            .span()
            .and_then(|take| period::prove(values, Bounds { take, parts: 1, first: 1 })))
    }
}
