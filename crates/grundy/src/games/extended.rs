//! Take-and-break games by an extended code, as CGSuite writes them.

use grundy_core::number::Nat;
use grundy_core::{Budget, Result};
use grundy_engine::heaps::extended::ExtendedCode;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::table::Table;
use grundy_engine::ruleset::Moves;

use crate::game::PartOptions;
use crate::game::heaps::HeapRules;

pub(super) struct Extended(pub(super) ExtendedCode);

impl HeapRules for Extended {
    fn moves(&self, heap: &Nat, moves: &mut Moves<Nat>) -> Result<()> {
        self.0.each_option(heap, &moves.budget().clone(), |parts| match parts {
            [] => moves.push(Nat::ZERO),
            _ => moves.push_sum(parts.iter().map(|&part| part.into())),
        })
    }

    fn allows(&self, heap: &Nat, _: &Nat, pieces: &[Nat]) -> Result<bool> {
        Ok(self.0.allows(heap, pieces))
    }

    fn may_add(&self) -> bool {
        true
    }

    fn table(&self, instructions: Instructions) -> Table {
        self.0.table(instructions)
    }

    fn moves_to(
        &self,
        heap: &Nat,
        target: &Nat,
        limit: usize,
        table: &Table,
        budget: &Budget,
    ) -> Result<Option<PartOptions<Nat>>> {
        self.0.moves_to(table, heap, target, limit, budget).map(Some)
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::{Budget, Convention};

    use crate::testing::{Checker, HeapSums, check_moves_lead_to_losses};
    use crate::{Game, Sequence};

    fn random_code(rng: &mut fastrand::Rng, is_bounded: bool) -> String {
        let mut digit = || {
            let counts = ["0", "3", "6", "8", "F", "G", "L", "&40;", "*", "{1,3+}", "{0,2+}"]
                [rng.usize(..if is_bounded { 7 } else { 11 })];
            format!(
                "{counts}{}",
                ["", "", "!", "?", "="][rng.usize(..if is_bounded { 4 } else { 5 })]
            )
        };
        let (a, b, c) = (digit(), digit(), digit());
        let first = ["0", "0", "4!", "C?", "80", "G!00"][rng.usize(..6)];
        if !is_bounded && rng.bool() {
            format!("{first}.{a}[{b}{c}]")
        } else {
            format!("{first}.{a}{b}")
        }
    }

    /// The values by the mex rule over the listed options.
    fn plain_values(game: &Game, len: usize) -> Vec<u64> {
        let mut values = Vec::new();
        for options in HeapSums::new(game, len).options {
            let reached: Vec<u64> = options
                .iter()
                .map(|parts| parts.iter().fold(0, |sum, &part| sum ^ values[part as usize]))
                .collect();
            values.push((0..).find(|value| !reached.contains(value)).unwrap());
        }
        values
    }

    #[test]
    fn values_and_moves_agree_with_the_listed_partitions() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..80 {
            let game: Game = random_code(&mut rng, false).parse().unwrap();
            let (mut sequence, mut values) = (Sequence::new(&game).unwrap(), vec![0; 22]);
            sequence.extend_to(21, &Budget::unlimited()).unwrap();
            sequence.read(0, &mut values);
            assert_eq!(values, plain_values(&game, 22), "{game}");
            assert_eq!(game.name().parse::<Game>().unwrap().name(), game.name());
            Checker::default().check(&format!("{game} {} + nim {}", rng.u8(..8), rng.u8(..3)));
            check_moves_lead_to_losses(&format!("{game} 70 9"), Convention::Normal);
        }
    }

    #[test]
    fn proved_periods_hold_far_on() {
        let (mut rng, budget, mut proved) = (fastrand::Rng::with_seed(2), Budget::unlimited(), 0);
        for _ in 0..200 {
            let game: Game = random_code(&mut rng, true).parse().unwrap();
            let mut sequence = Sequence::new(&game).unwrap();
            let found = sequence.period(Some(45), &budget).unwrap();
            if found.status == crate::PeriodStatus::Proved {
                assert!(
                    (0..)
                        .zip(plain_values(&game, 64))
                        .all(|(heap, value)| sequence.get(heap) == Some(value)),
                    "{game}"
                );
                sequence.certificate(&budget).unwrap().verify(&budget).unwrap();
                check_moves_lead_to_losses(&format!("{game} 10^30 7"), Convention::Normal);
                proved += 1;
            }
        }
        assert!(proved > 10, "{proved}");
    }
}
