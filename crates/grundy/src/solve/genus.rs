//! The genus of a position, as an answer and in explanations.

use std::time::Duration;

use super::Solver;
use crate::text::abridge;
use crate::{Budget, Convention, Error, Explanation, Genus, Position, Result};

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
    use std::collections::HashMap;

    use super::*;
    use crate::testing::{Checker, next_positions, position};

    /// The misère value, by the mex rule with 1 for no moves, and whether the position is tame.
    fn plain(
        position: &Position,
        checker: &mut Checker,
        known: &mut HashMap<String, (u64, bool)>,
    ) -> (u64, bool) {
        if let Some(&found) = known.get(&position.to_string()) {
            return found;
        }
        let options: Vec<_> =
            next_positions(position).iter().map(|next| plain(next, checker, known)).collect();
        let misere = if options.is_empty() {
            1
        } else {
            (0..).find(|&value| options.iter().all(|option| option.0 != value)).unwrap()
        };
        let normal = checker.value(position);
        let found = (
            misere,
            (normal == misere || normal + misere == 1) && options.iter().all(|option| option.1),
        );
        known.insert(position.to_string(), found);
        found
    }

    #[test]
    fn agrees_with_the_definition() {
        let mut rng = fastrand::Rng::with_seed(13);
        for _ in 0..40 {
            let line = format!(
                "{}.{:o} {} {}",
                rng.u32(..5) / 4 * 4,
                rng.u32(..512),
                rng.u32(..10),
                rng.u32(..4)
            );
            let genus = Solver::new().genus(&position(&line), &Budget::unlimited()).unwrap();
            let (checker, known) = (&mut Checker::default(), &mut HashMap::new());
            assert_eq!(
                (u64::from(genus.value), genus.tame),
                (checker.value(&position(&line)), plain(&position(&line), checker, known).1),
                "{line}"
            );
            for (twos, &exponent) in genus.exponents.iter().enumerate().take(3) {
                let sum = position(&format!("{line} + nim 0{}", " 2".repeat(twos)));
                assert_eq!(u64::from(exponent), plain(&sum, checker, known).0, "{line}");
            }
        }
    }
}
