//! The explanation of a misère sum by its quotient.

use grundy_core::Budget;
use grundy_core::text::{abridge, listing};
use grundy_engine::misere::quotient::Element;

use crate::game::{Explanation, Position};
use crate::solve::knowledge::Knowledge;

pub(super) fn explain(
    knowledge: &mut Knowledge,
    position: &Position,
    budget: &Budget,
    out: &mut Explanation,
) {
    let Some((index, heaps)) = knowledge.quotient(position, budget) else { return };
    let quotient = &knowledge.quotients[index].quotient;
    let (monoid, names) = (quotient.monoid(), quotient.monoid().names());
    let scope = match quotient.period() {
        Some(period) => format!(
            "; from heap {} on, the heaps' elements repeat with the proved period {}",
            period.start, period.length
        ),
        None => format!(" up to heap {}", quotient.len() - 1),
    };
    out.say(format!(
            "In misère play values do not add up. Each heap has a label instead, its element, and the labels multiply \
             by a table of the game's own. A sum is lost exactly when the product of its labels is on a short list, the \
             P-set. The table is the game's quotient, a monoid. This quotient has order {}{scope}.",
            monoid.order()
        ));
    let elements: Vec<Element> = heaps.iter().filter_map(|heap| quotient.element(heap)).collect();
    let name = |x: Element| names[usize::from(x)].clone();
    let product = elements.iter().fold(0, |product, &x| monoid.times(product, x));
    let mut rows = vec![vec!["heap".to_owned(), "element".to_owned()]];
    rows.extend(
        heaps
            .iter()
            .zip(&elements)
            .take(16)
            .map(|(heap, &x)| vec![abridge(&heap.to_string()), name(x)]),
    );
    rows.extend((heaps.len() > 16).then(|| vec![format!("{} more", heaps.len() - 16)]));
    rows.push(vec!["product".to_owned(), name(product)]);
    out.table(rows, Vec::new());
    let p_set = listing(
        &monoid.elements().filter(|&x| monoid.is_lost(x)).map(name).collect::<Vec<_>>(),
        ", ",
    );
    let verdict = if monoid.is_lost(product) {
        "is in it: the player to move loses"
    } else {
        "is not in it: the player to move wins"
    };
    out.say(format!("The P-set is {{{p_set}}}, and {} {verdict}.", name(product)));
}
