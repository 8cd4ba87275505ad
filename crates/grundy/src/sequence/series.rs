//! The generating function of the losing heaps, which a proved period makes rational.

use super::Sequence;
use crate::Convention;

/// Past these sizes the formula would be of no use to a reader.
const MAX_TERMS: usize = 10_000;
const MAX_HEAPS: u64 = 1 << 30;

impl Sequence {
    /// The sum of x^h over the losing heaps h, such as `1 + x + x^6/(1 - x^3)`.
    ///
    /// It is `None` until a period is proved, if it has over 10,000 terms, and in misère play
    /// unless the game obeys the misère Nim rule.
    pub fn generating_function(&self, convention: Convention) -> Option<String> {
        let period = self.table.period()?;
        let losing = match convention {
            Convention::Normal => 0,
            Convention::Misere => self.game.rules.traits().misere_like_nim.then_some(1)?,
        };
        // With a saltus the values pass 1 within two periods, and no later heap loses.
        let mut start = period.start + if period.saltus > 0 { 2 * period.length } else { 0 };
        let end = Some(start + period.length).filter(|&end| end <= MAX_HEAPS)?;
        let is_lost = |heap: u64| self.get(heap) == Some(losing);
        let mut lost = Vec::new();
        for heap in (0..end).filter(|&heap| is_lost(heap)) {
            lost.push(heap);
            if lost.len() > MAX_TERMS {
                return None;
            }
        }
        // The losing heaps may repeat sooner, and from earlier, than the values do.
        let cycle = &lost[lost.partition_point(|&heap| heap < start)..];
        let Some(first) = cycle.first() else { return Some(polynomial(&lost)) };
        let repeats = |&shift: &u64| cycle.iter().all(|heap| is_lost(heap + shift));
        let length =
            cycle[1..].iter().map(|heap| heap - first).find(repeats).unwrap_or(period.length);
        while start > 0 && is_lost(start - 1) == is_lost(start - 1 + length) {
            start -= 1;
        }
        lost.retain(|&heap| heap < start + length);
        let (head, cycle) = lost.split_at(lost.partition_point(|&heap| heap < start));
        let numerator =
            if cycle.len() > 1 { format!("({})", polynomial(cycle)) } else { polynomial(cycle) };
        let tail = format!("{numerator}/(1 - {})", polynomial(&[length]));
        Some(if head.is_empty() { tail } else { format!("{} + {tail}", polynomial(head)) })
    }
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
