//! The values of a range of heaps that may be far too long to walk through.

use grundy_core::number::Nat;
use grundy_core::{Budget, Error, Result};
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::table::Table;

use crate::game::{Context, Game, Method};

/// A range this short is looked at heap by heap.
const SHORT: u64 = 64;

pub(super) struct Ranges(Table);

impl Ranges {
    /// The values of `game`, as far as heap `last`.
    pub(super) fn up_to<'a>(game: &Game, last: &Nat, cx: &'a mut Context<'_>) -> Result<&'a Self> {
        let heaps = game
            .can
            .single_heaps
            .as_ref()
            .ok_or_else(|| Error::input(format!("`{game}` has no sequence of heaps")))?;
        let budget = cx.budget;
        if !cx.cache.get_or(|| Self(heaps.table(Instructions::Auto))).0.covers(last) {
            let far = heaps.far_table(last, &mut super::session(game, cx).open(budget).1)?;
            let own = cx.cache.get_or(|| Self(heaps.table(Instructions::Auto)));
            far.into_iter().for_each(|far| own.0 = far);
            own.0.reach(last, budget)?;
        }
        Ok(cx.cache.get_or(|| Self(heaps.table(Instructions::Auto))))
    }

    pub(super) fn value(&self, heap: &Nat) -> Nat {
        self.0.get(heap)
    }

    pub(super) fn method(&self, last: &Nat) -> Method {
        match self.0.law() {
            Some(law) if !law.is_proved() => Method::Guess,
            _ => self.0.law_for(last).map_or(Method::Table, Method::Law),
        }
    }

    pub(super) fn nim_sum(&self, first: &Nat, last: &Nat, budget: &Budget) -> Result<Nat> {
        if last - first < SHORT {
            return Ok(first
                .clone()
                .up_to(last.clone())
                .fold(Nat::ZERO, |sum, heap| sum ^ self.value(&heap)));
        }
        self.0.histogram(first..=last, budget)?.nim_sum(budget)
    }

    /// How many of the heaps have a value above 1, if the law can tell.
    pub(super) fn large(&self, first: &Nat, last: &Nat, budget: &Budget) -> Result<Option<Nat>> {
        let count = |value: u64| {
            Ok::<_, Error>(self.0.heaps_of_value(&value.into(), first..=last, 0, budget)?.count)
        };
        Ok(count(0)?.zip(count(1)?).map(|(zeros, ones)| last + 1 - first - zeros - ones))
    }

    /// How many of the heaps have a value with a one at this binary `place`.
    pub(super) fn count(
        &self,
        first: &Nat,
        last: &Nat,
        place: u64,
        budget: &Budget,
    ) -> Result<Nat> {
        self.0.histogram(first..=last, budget)?.with_bit(place, budget)
    }

    /// Up to `limit` of those heaps, from the largest down.
    pub(super) fn find(
        &self,
        first: &Nat,
        last: &Nat,
        place: u64,
        limit: usize,
        budget: &Budget,
    ) -> Result<Vec<Nat>> {
        let (mut found, mut ranges) = (Vec::new(), vec![(first.clone(), last.clone())]);
        while let Some((first, last)) = ranges.pop().filter(|_| found.len() < limit) {
            budget.check()?;
            let had = found.len();
            let top =
                (0..=(&last - &first).at_most(SHORT as usize - 1) as u64).map(|back| &last - back);
            found.extend(top.filter(|heap| self.value(heap).bit(place)));
            let Some(last) = last.checked_sub(&SHORT.into()).filter(|last| *last >= first) else {
                continue;
            };
            if found.len() > had {
                ranges.push((first, last));
            } else if !self.count(&first, &last, place, budget)?.is_zero() {
                let middle = (&first + &last) / 2;
                ranges.push((first, middle.clone()));
                ranges.extend((middle < last).then(|| (middle + 1, last)));
            }
        }
        found.truncate(limit);
        Ok(found)
    }
}
