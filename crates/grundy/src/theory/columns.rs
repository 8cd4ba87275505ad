//! The binary columns of several heaps, which settle Nim and several of its variants.

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Outcome, Result};
use grundy_engine::found::Found;

use super::verdict::conclusion;
use crate::game::{Explanation, Method, Query};

pub(crate) const NIM_SUM: Method = Method::Theorem("nim-sum");
pub(crate) const COLUMN_SUMS: Method = Method::Theorem("column-sums");

/// How many heaps have a 1 in each column, from the units up.
pub(crate) fn sums(heaps: &[Nat], budget: &Budget) -> Result<Vec<usize>> {
    let mut sums = vec![0; heaps.iter().map(Nat::bits).max().unwrap_or(0) as usize];
    let mut meter = budget.meter();
    for heap in heaps {
        meter.spend(1 + heap.bits() as usize)?;
        (0..heap.bits()).for_each(|place| sums[place as usize] += usize::from(heap.bit(place)));
    }
    Ok(sums)
}

/// How many heaps are above 1, and how many are 1.
pub(crate) fn census(heaps: &[Nat]) -> (usize, usize) {
    let count = |test: fn(&&Nat) -> bool| heaps.iter().filter(test).count();
    (count(|heap| **heap > 1), count(|heap| **heap == 1))
}

/// Nim on `heaps`: the outcome, the value in normal play, and each winning heap with its new size.
pub(crate) fn bouton(heaps: &[Nat], query: Query) -> (Outcome, Option<Nat>, Found<(usize, Nat)>) {
    let (sum, large) = (heaps.iter().fold(Nat::ZERO, |sum, heap| sum ^ heap), census(heaps).0);
    let (misere, mut winning) = (query.convention == Convention::Misere, Found::new(query.moves));
    for (index, heap) in heaps.iter().enumerate() {
        let target = heap ^ &sum ^ u64::from(misere && large == usize::from(*heap > 1));
        if target < *heap {
            winning.add(|| (index, target));
        }
    }
    (Outcome::of_nim(sum.to_u64(), large > 0, query.convention), (!misere).then_some(sum), winning)
}

/// Explains Moore's rule, which for a `modulus` of 2 is Bouton's.
pub(crate) fn explain_balance(
    heaps: &[Nat],
    modulus: usize,
    convention: Convention,
    lost: bool,
    budget: &Budget,
    out: &mut Explanation,
) -> Result<()> {
    let ((large, ones), ending) = (census(heaps), conclusion(lost));
    if convention == Convention::Misere {
        out.say(format!(
            "Misère play differs only when no heap is above 1. Then the player to move loses exactly when the number \
             of ones is 1 mod {modulus}."
        ));
        if large == 0 {
            out.say(format!("Here the number of ones is {ones}, so {ending}."));
            return Ok(());
        }
        if large < modulus {
            out.say(format!("One move can bring every larger heap down to 0 or 1 and leave such a number, so {ending}."));
            return Ok(());
        }
    }
    out.say(format!(
        "Write the heaps in binary. A column is balanced when its sum is a multiple of {modulus}. No move keeps every \
         column balanced, and from any other position some move balances them all."
    ));
    explain(heaps, &sums(heaps, budget)?, modulus, out);
    let finding =
        if lost { "Every column is balanced" } else { "The marked columns are unbalanced" };
    out.say(format!("{finding}, so {ending}."));
    Ok(())
}

/// Shows the heaps in binary, and marks the columns whose sum is not a multiple of `modulus`.
pub(crate) fn explain(heaps: &[Nat], sums: &[usize], modulus: usize, out: &mut Explanation) {
    const ROWS: usize = 16;
    let shown = if sums.len() <= 12 { sums.len() } else { 8 };
    // Of a wide table, show the columns from the largest unbalanced one down.
    let top = sums.iter().rposition(|sum| sum % modulus != 0).map_or(sums.len(), |at| at + 1);
    let places: Vec<usize> = (0..top.max(shown)).rev().take(shown).collect();
    let row = |label: String, cell: &dyn Fn(usize) -> String| {
        std::iter::once(label).chain(places.iter().map(|&place| cell(place))).collect()
    };
    let heading =
        |place| if place < 16 { format!("{}s", 1u32 << place) } else { format!("2^{place}") };
    let mut rows: Vec<Vec<String>> = vec![row("heap".to_owned(), &heading)];
    for heap in heaps.iter().take(ROWS) {
        rows.push(row(heap.brief(), &|place| u8::from(heap.bit(place as u64)).to_string()));
    }
    if heaps.len() > ROWS {
        rows.push(vec![format!("and {} more", heaps.len() - ROWS)]);
    }
    rows.push(row("sum".to_owned(), &|place| sums[place].to_string()));
    rows.push(row(format!("mod {modulus}"), &|place| (sums[place] % modulus).to_string()));
    if shown < sums.len() {
        out.say(format!("Only {shown} of the {} columns are shown.", sums.len()));
    }
    let marked = (0..shown).filter(|&column| !sums[places[column]].is_multiple_of(modulus));
    out.table(rows, marked.map(|column| column + 1).collect());
}
