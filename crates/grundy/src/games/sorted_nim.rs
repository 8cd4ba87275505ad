//! Nim on heaps that must stay in rising order. The gaps between the heaps play staircase Nim.

use grundy_core::number::Nat;
use grundy_core::text::listing;
use grundy_core::{Budget, Convention, Result};
use grundy_engine::found::Found;
use grundy_engine::ruleset::Moves;

use crate::game::row::{Row, RowRules, changed, with};
use crate::game::{Explanation, GameInfo, Method, heaps, tuple};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "sorted-nim",
    usage: "sorted-nim HEAP...",
    summary: "Nim in which no heap may fall below the one before it",
    rules: "The heaps stand in a row, each at least as large as the one before. A move takes any positive number of \
            counters from one heap, and must keep that order.",
    example: "sorted-nim 2 5 7 7",
    credit: "Sprague, as staircase Nim",
    build: |request| request.plain(SortedNim.game()),
};

struct SortedNim;

/// How much a move may take from the heap at `place`.
fn gap(heaps: &[Nat], place: usize) -> Nat {
    place.checked_sub(1).map_or_else(|| heaps[0].clone(), |before| &heaps[place] - &heaps[before])
}

/// The last heap, and every second one before it.
fn counted(heaps: &[Nat]) -> impl Iterator<Item = usize> {
    (0..heaps.len()).rev().step_by(2)
}

impl RowRules for SortedNim {
    const METHOD: Method = Method::Theorem("alternate-gaps");

    fn fault(&self, heaps: &[Nat]) -> Option<(usize, &'static str)> {
        let place = (1..heaps.len()).find(|&place| heaps[place] < heaps[place - 1])?;
        Some((place, "this heap is smaller than the one before it; give them in rising order"))
    }

    fn moves(&self, row: &[Nat], moves: &mut Moves<Row>) -> Result<()> {
        (0..row.len()).try_for_each(|place| {
            let gap = gap(row, place);
            heaps::lower(&gap, moves, |left| with(row, place, &row[place] - &gap + left))
        })
    }

    fn allows(&self, from: &[Nat], to: &[Nat]) -> bool {
        tuple::takes(from, to).is_some_and(|takes| takes.len() == 1)
    }

    fn value(&self, heaps: &[Nat], _: &Budget) -> Result<Nat> {
        Ok(counted(heaps).fold(Nat::ZERO, |sum, place| sum ^ gap(heaps, place)))
    }

    /// A gap narrows when its own heap is lowered, and widens when the one before is.
    fn options(
        &self,
        heaps: &[Nat],
        target: &Nat,
        limit: usize,
        budget: &Budget,
    ) -> Result<Found<Row>> {
        let (change, mut found, mut meter) =
            (self.value(heaps, budget)? ^ target, Found::new(limit), budget.meter());
        for place in counted(heaps).filter(|_| !change.is_zero()) {
            meter.spend(if found.room() > 0 { heaps.len() } else { 1 })?;
            let own = gap(heaps, place);
            let (amount, widens) = ((&own ^ &change).abs_diff(&own), &own ^ &change > own);
            if let Some(from) =
                place.checked_sub(widens.into()).filter(|&from| amount <= gap(heaps, from))
            {
                found.add(|| with(heaps, from, &heaps[from] - &amount));
            }
        }
        Ok(found)
    }

    fn explain(
        &self,
        heaps: &[Nat],
        _: Convention,
        budget: &Budget,
        out: &mut Explanation,
    ) -> Result<()> {
        let gaps: Vec<Nat> = counted(heaps).map(|place| gap(heaps, place)).collect();
        out.say(format!(
            "Pair the heaps from the last one back, with 0 for the partner of a first heap that is left over. Whoever lowers \
             the smaller heap of a pair can be copied in the larger, so only the gaps count, and they are Nim heaps: {}. \
             Their xor is the value, {}.",
            listing(&gaps, ", "),
            self.value(heaps, budget)?.brief()
        ));
        Ok(())
    }

    fn clauses(&self, names: &[String]) -> Vec<String> {
        let floor = |place: usize| {
            place.checked_sub(1).map_or(String::new(), |before| format!("-{}", names[before]))
        };
        (0..names.len())
            .map(|place| {
                format!(
                    "{} for k in 1..{}{}",
                    changed(names, place, "-k"),
                    names[place],
                    floor(place)
                )
            })
            .collect()
    }

    fn arrange(&self, heaps: &mut Row) {
        heaps.sort();
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Checker, check_moves_lead_to_losses};

    #[test]
    fn agrees_with_search() {
        let (mut rng, mut checker) = (fastrand::Rng::with_seed(1), Checker::default());
        for _ in 0..60 {
            let mut row: Vec<u8> = (0..rng.u8(1..6)).map(|_| rng.u8(..7)).collect();
            row.sort_unstable();
            checker.check(&format!("sorted-nim {row:?}"));
            checker.check(&format!("sorted-nim {row:?} + nim {}", rng.u8(..5)));
        }
        check_moves_lead_to_losses(
            "sorted-nim 1 7^100 3^200 10^99 10^100",
            grundy_core::Convention::Normal,
        );
    }
}
