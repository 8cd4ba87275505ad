//! The explanation of a nim sum with infinite terms.

use std::collections::BTreeSet;

use grundy_core::Ordinal;
use grundy_core::text::abridge;

use crate::game::{Explanation, Valued};

const COLUMNS: usize = 14;

/// `names` has the first few parts, and `values` all of them.
pub(super) fn explain(names: &[String], values: &[Valued], out: &mut Explanation) {
    let sizes: Option<Vec<Ordinal>> = values.iter().map(|(value, _)| value.to_ordinal()).collect();
    let Some(sizes) = sizes else { return };
    let sum = sizes.iter().fold(Ordinal::default(), |sum, size| sum.nim_sum(size));
    let top = sum.powers_of_two().next();
    let mut powers: BTreeSet<Ordinal> =
        sizes.iter().flat_map(|size| size.powers_of_two().take(COLUMNS + 1)).collect();
    let is_cut = powers.len() > COLUMNS;
    // Of a wide table, show the columns from the largest unbalanced one down.
    if let Some(top) = top.as_ref().filter(|_| is_cut) {
        powers.retain(|power| power < top);
        powers.extend(sum.powers_of_two().take(COLUMNS));
    }
    let shown: Vec<&Ordinal> = powers.iter().rev().take(COLUMNS).collect();
    let brief = |ordinal: &Ordinal| abridge(&ordinal.to_string());
    let row = |label: &str, cell: &dyn Fn(&Ordinal) -> String| -> Vec<String> {
        std::iter::once(label.to_owned()).chain(shown.iter().map(|power| cell(power))).collect()
    };
    let bits = |label, size: &Ordinal| row(label, &|power| u8::from(size.holds(power)).to_string());
    let mut rows = vec![row("heap", &brief)];
    rows.extend(names.iter().zip(&sizes).map(|(name, size)| bits(name.as_str(), size)));
    if sizes.len() > names.len() {
        rows.push(vec![format!("and {} more", sizes.len() - names.len())]);
    }
    rows.push(bits("xor", &sum));
    out.say(format!(
        "Every ordinal is a sum of distinct powers of two, since w^x*2^k is 2^(w*x+k). So write each coefficient in \
         binary{}. A column is balanced when it holds an even number of ones.",
        if is_cut { " (only some of the columns are shown)" } else { "" }
    ));
    out.table(rows, (0..shown.len()).filter(|&at| sum.holds(shown[at])).map(|at| at + 1).collect());
    let holder = top.and_then(|top| Some((sizes.iter().find(|size| size.holds(&top))?, top)));
    out.say(match holder {
        None => "Every column is balanced. Any move unbalances one, the opponent can always balance them all again, and \
                 ordinals cannot fall for ever: the player to move loses.".to_owned(),
        Some((size, top)) => format!(
            "The nim sum is {}, not 0, so the player to move wins. The heap {} holds the largest unbalanced power, {}, \
             and lowering it to {} balances every column.",
            brief(&sum), brief(size), brief(&top), brief(&size.nim_sum(&sum))
        ),
    });
}
