//! The generating function of the losing heaps, which a proved period makes rational.

use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Result};

use super::Sequence;

/// Past this the formula would be of no use to a reader.
const MAX_TERMS: usize = 10_000;

impl Sequence {
    /// The sum of x^h over the losing heaps h, such as `1 + x + x^6/(1 - x^3)`.
    ///
    /// It is `None` until a period is proved, if it has over 10,000 terms, and in misère play
    /// unless the game obeys the misère Nim rule.
    pub(super) fn generating_function(
        &self,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<String>> {
        let is_settled = convention == Convention::Normal || self.game.facts().misere_like_nim;
        if let (Some(run), None, Convention::Normal) =
            (self.long_run(), self.table.law(), convention)
        {
            let Some(period) = run.period() else { return Ok(None) };
            let lost: Vec<u64> = run
                .tally()
                .losing
                .iter()
                .copied()
                .take_while(|&heap| heap < period.start + period.length)
                .collect();
            return Ok((lost.len() <= MAX_TERMS).then(|| series(lost, period.start, period.length)));
        }
        let law = self.table.law().filter(|_| is_settled);
        let Some((law, period)) = law.zip(self.table.period()) else { return Ok(None) };
        let losing = u64::from(convention == Convention::Misere);
        // With a saltus the values pass 1 within two periods, and no later heap loses.
        let start = period.start + if period.saltus > 0 { 2 * period.length } else { 0 };
        let last = Nat::new(start + period.length - 1);
        let found =
            law.heaps_of_value(&losing.into(), &Nat::ZERO..=&last, MAX_TERMS + 1, budget)?;
        if found.moves.len() > MAX_TERMS {
            return Ok(None);
        }
        let lost = found.moves.iter().rev().filter_map(Nat::to_u64).collect();
        Ok(Some(series(lost, start, period.length)))
    }
}

/// `lost` has the losing heaps up to the end of the period that begins at `start`.
fn series(mut lost: Vec<u64>, start: u64, period: u64) -> String {
    let base = |heap: u64| heap.checked_sub(start).map_or(heap, |past| start + past % period);
    let is_lost = |heap: u64| lost.binary_search(&base(heap)).is_ok();
    // The losing heaps may repeat sooner, and from earlier, than the values do.
    let cycle = &lost[lost.partition_point(|&heap| heap < start)..];
    let Some(first) = cycle.first() else { return polynomial(&lost) };
    let repeats = |&shift: &u64| cycle.iter().all(|heap| is_lost(heap + shift));
    let length = cycle[1..].iter().map(|heap| heap - first).find(repeats).unwrap_or(period);
    // The law can only break where one of the two heaps loses.
    let suspects = lost.iter().flat_map(|&heap| [Some(heap), heap.checked_sub(length)]).flatten();
    let breaks = suspects.filter(|&heap| heap < start && is_lost(heap) != is_lost(heap + length));
    let start = breaks.max().map_or(0, |heap| heap + 1);
    lost.retain(|&heap| heap < start + length);
    let (head, cycle) = lost.split_at(lost.partition_point(|&heap| heap < start));
    let numerator =
        if cycle.len() > 1 { format!("({})", polynomial(cycle)) } else { polynomial(cycle) };
    let tail = format!("{numerator}/(1 - {})", polynomial(&[length]));
    if head.is_empty() { tail } else { format!("{} + {tail}", polynomial(head)) }
}

fn polynomial(exponents: &[u64]) -> String {
    let term = |exponent: &u64| match exponent {
        0 => "1".to_owned(),
        1 => "x".to_owned(),
        _ => format!("x^{exponent}"),
    };
    if exponents.is_empty() {
        "0".to_owned()
    } else {
        exponents.iter().map(term).collect::<Vec<_>>().join(" + ")
    }
}
