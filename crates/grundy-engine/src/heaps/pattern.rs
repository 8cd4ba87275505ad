//! The moves of a game of heaps as plain data, which theorems and certificates can read.

use grundy_core::number::Nat;
use grundy_core::{Budget, Result};

use super::code::Code;
use super::law::Law;
use super::period::Bounds;
use super::splits::Wanted;
use super::subtraction::Amounts;
use super::table::Table;
use crate::found::Found;

/// What may be taken from a heap, and what that may leave, whatever the heap's size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MovePattern {
    Code(Code),
    Subtraction(Amounts),
    /// Any amount but these, which ascend.
    AllBut(Vec<usize>),
}

impl MovePattern {
    /// The bounds of the periodicity theorem, if it covers this game.
    pub fn bounds(&self) -> Option<Bounds> {
        match self {
            Self::Code(code) => code.bounds(),
            Self::Subtraction(amounts) => amounts.bounds(),
            Self::AllBut(_) => None,
        }
    }

    /// The options of `heap`, which `table` covers, that have the value `target`.
    pub fn moves_to(
        &self,
        table: &Table,
        heap: &Nat,
        target: &Nat,
        limit: usize,
        budget: &Budget,
    ) -> Result<Found<Vec<Nat>>> {
        let mut found = Found::new(limit);
        let mut meter = budget.meter();
        let mut take = |least: &Nat, most: &Nat| {
            meter.spend(4 + heap.heap_bytes())?;
            let Some(highest) = heap.checked_sub(least).filter(|_| least <= most) else {
                return Ok(());
            };
            let lowest = heap.saturating_sub(most);
            let lefts = table.heaps_of_value(target, &lowest..=&highest, found.room(), budget)?;
            found.absorb(lefts, |left| vec![left]);
            Ok(())
        };
        match self {
            Self::Code(code) => {
                return Wanted::Value(table, target).options(code, heap, limit, budget);
            }
            Self::Subtraction(Amounts::List(ranges)) => {
                ranges.iter().try_for_each(|(least, most)| take(least, most))
            }
            Self::Subtraction(amounts) => {
                amounts.iter().take_while(|amount| amount <= heap).try_for_each(|it| take(&it, &it))
            }
            Self::AllBut(exceptions) => {
                let mut barred =
                    exceptions.iter().map(|&amount| Nat::from(amount)).chain([heap + 1]);
                barred
                    .try_fold(Nat::ONE, |least, barred| {
                        take(&least, &(&barred - 1)).map(|()| barred + 1)
                    })
                    .map(drop)
            }
        }
        .map(|()| found)
    }

    /// The options of `heap` whose heaps' entries in `law` pass `test`, if the law finds them
    /// faster than a list of all the options would.
    pub fn moves_passing(
        &self,
        law: &dyn Law,
        heap: &Nat,
        test: &dyn Fn(&mut dyn Iterator<Item = Nat>) -> bool,
        limit: usize,
        budget: &Budget,
    ) -> Result<Option<Found<Vec<Nat>>>> {
        let (Self::Code(code), Some(period)) = (self, law.period()) else { return Ok(None) };
        let passes = |heaps: &[u64]| test(&mut heaps.iter().map(|&heap| law.value(&heap.into())));
        Wanted::Test(period, &passes).options(code, heap, limit, budget).map(Some)
    }
}
