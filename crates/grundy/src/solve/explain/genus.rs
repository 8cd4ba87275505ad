//! The genus, in the explanation of a misère position.

use grundy_core::text::abridge;
use grundy_core::{Budget, Convention};

use crate::game::{Explanation, Position};
use crate::solve::knowledge::Knowledge;

/// Adds the genus of the position and of its first parts, if they take little work.
pub(super) fn explain(
    knowledge: &mut Knowledge,
    position: &Position,
    convention: Convention,
    budget: &Budget,
    out: &mut Explanation,
) {
    let mut numbers = position.parts().filter_map(|(.., game, part)| game.numbers(part)).flatten();
    if convention == Convention::Normal || numbers.any(|number| number >= 1000) {
        return;
    }
    let turn = budget.turn(Budget::STEPS_A_SECOND);
    let mut rows = vec![["position", "genus", "kind"].map(String::from).to_vec()];
    let alone =
        position.parts().take(8).map(|(.., game, part)| Position::of(game, vec![part.clone()]));
    for shown in alone.chain([position.clone()]) {
        let Ok(genus) = knowledge.genus(&shown, &turn) else { break };
        let row = vec![
            abridge(&shown.to_string()),
            genus.to_string(),
            if genus.tame { "tame" } else { "wild" }.to_owned(),
        ];
        rows.extend((!rows.contains(&row)).then_some(row));
    }
    if rows.len() > 1 {
        out.say(
            "The genus is the normal value with, as exponents, the misère values beside 0, 1, 2, ... Nim heaps of \
             size 2; the last two repeat. A position is lost when its first exponent is 0. Tame positions add up as \
             in misère Nim, and wild ones need not.",
        );
        out.table(rows, Vec::new());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Solver;
    use crate::testing::{HeapSums, position};

    #[test]
    fn agrees_with_the_definition() {
        let (mut rng, mut wild) = (fastrand::Rng::with_seed(13), 0);
        for _ in 0..60 {
            let (a, b) = (rng.u32(..14), rng.u32(..5));
            let position =
                position(&format!("{}.{:o} {a} {b}", rng.u32(..5) / 4 * 4, rng.u32(..512)));
            let genus = Solver::new().genus(&position, &Budget::unlimited()).unwrap();
            let mut sums = HeapSums::new(position.game(), 14);
            // Heaps 14 and 15 stand for Nim heaps of 1 and 2.
            sums.options.extend([vec![vec![]], vec![vec![], vec![14]]]);
            let plain = sums.solve(vec![a, b]);
            assert_eq!(genus.value, plain.normal, "{position}");
            let form = Solver::new().form(&position, &Budget::unlimited()).unwrap();
            assert!(genus.tame == form.tame && (genus.tame || !plain.tame), "{position}");
            for (twos, &exponent) in genus.exponents.iter().enumerate() {
                assert_eq!(
                    exponent,
                    sums.solve([vec![a, b], vec![15; twos]].concat()).misere,
                    "{position}"
                );
            }
            wild += u32::from(!genus.tame);
        }
        assert!(wild >= 5, "{wild}");
    }
}
