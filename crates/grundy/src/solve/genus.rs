//! The genus of a position, as an answer and in explanations.

use std::time::Duration;

use grundy_core::text::abridge;
use grundy_core::{Budget, Convention, Error, Result};

use super::Solver;
use crate::{Explanation, Genus, Position};

impl Solver {
    /// The genus of `position`. Unless its parts are tame, this searches all that can follow it.
    pub fn genus(&mut self, position: &Position, budget: &Budget) -> Result<Genus> {
        for term in &position.terms {
            let traits = term.game.rules.traits();
            if traits.partisan || traits.can_win {
                let reason =
                    if traits.partisan { "is not impartial" } else { "has no misère play" };
                return Err(Error::input(format!("`{}` {reason}, so it has no genus", term.game)));
            }
        }
        self.sums.genus(position, budget)
    }

    /// Adds the genus of the position and of its first parts, if they take only a moment.
    pub(super) fn explain_genus(
        &mut self,
        position: &Position,
        convention: Convention,
        budget: &Budget,
        out: &mut Explanation,
    ) {
        let is_small = |words: Vec<String>| {
            words
                .iter()
                .all(|word| word.len() <= 3 || !word.bytes().all(|byte| byte.is_ascii_digit()))
        };
        if convention == Convention::Normal || !is_small(position.words()) {
            return;
        }
        let moment = budget.at_most(Duration::from_secs(1));
        let mut rows = vec![["position", "genus", "kind"].map(String::from).to_vec()];
        let alone = position.parts().take(8).map(|(term, _, _, part)| {
            let mut term = position.terms[term].clone();
            term.parts = vec![part.clone()];
            Position { terms: vec![term] }
        });
        for shown in alone.chain([position.clone()]) {
            let Ok(genus) = self.genus(&shown, &moment) else { break };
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
}

#[cfg(test)]
mod tests {
    use super::*;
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
            assert_eq!((genus.value, genus.tame), (plain.normal, plain.tame), "{position}");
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
