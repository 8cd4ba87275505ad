//! All-but games: a move takes any amount from one heap, except a few.

use grundy_core::Result;
use grundy_core::number::Nat;
use grundy_engine::heaps::all_but;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::pattern::MovePattern;
use grundy_engine::heaps::table::Table;
use grundy_engine::ruleset::Moves;

use super::subtract::read_list;
use crate::game::heaps::HeapRules;
use crate::game::{Game, GameInfo, Request};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "all-but",
    usage: "all-but:SET HEAP...",
    summary: "take any amount from one heap, except those in a set",
    rules: "A move takes any positive number of counters from one heap, except a number in SET, which \
            is a list of numbers and ranges. The values always end up periodic with a saltus.",
    example: "all-but:2,3,4 100 10^30",
    credit: "Angela Siegel",
    build,
};

const LARGEST_EXCEPTION: usize = 1_000_000;

fn build(request: &Request<'_>) -> Result<Game> {
    let set = request.required("the amounts that may not be taken")?;
    let (name, amounts) = read_list(set)?;
    if amounts.largest().is_none_or(|largest| largest > LARGEST_EXCEPTION) {
        return Err(set.error(format!("an excepted amount may be at most {LARGEST_EXCEPTION}")));
    }
    let exceptions = amounts.iter().map(|take| take.at_most(LARGEST_EXCEPTION)).collect();
    Ok(Game::new(format!("all-but:{name}"), AllBut::new(exceptions).game()))
}

pub(super) struct AllBut {
    /// In ascending order.
    exceptions: Vec<usize>,
    pattern: MovePattern,
}

impl AllBut {
    pub(super) fn new(exceptions: Vec<usize>) -> Self {
        Self { pattern: MovePattern::AllBut(exceptions.clone()), exceptions }
    }

    fn may_take(&self, take: &Nat) -> bool {
        !take.is_zero()
            && take.to_usize().is_none_or(|take| self.exceptions.binary_search(&take).is_err())
    }
}

impl HeapRules for AllBut {
    fn moves(&self, heap: &Nat, moves: &mut Moves<Nat>) -> Result<()> {
        Nat::ONE
            .up_to(heap.clone())
            .filter(|take| self.may_take(take))
            .try_for_each(|take| moves.push(heap - take))
    }

    fn allows(&self, _: &Nat, taken: &Nat, pieces: &[Nat]) -> Result<bool> {
        Ok(pieces.len() < 2 && self.may_take(taken))
    }

    fn table(&self, _: Instructions) -> Table {
        Table::new(all_but::AllBut::new(self.exceptions.clone()))
    }

    fn misere_like_nim(&self) -> bool {
        true
    }

    fn pattern(&self) -> Option<&MovePattern> {
        Some(&self.pattern)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{CONVENTIONS, Checker, check_moves_lead_to_losses};

    #[test]
    fn agrees_with_search_past_the_proof_of_the_period() {
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..15 {
            let game = format!("all-but:{},{},{}", rng.u32(1..6), rng.u32(1..6), rng.u32(1..9));
            let mut checker = Checker::default();
            checker.check(&format!("{game} {}", rng.u32(60..130)));
            checker.check(&format!("{game} {} {}", rng.u32(..20), rng.u32(..12)));
            for convention in CONVENTIONS {
                check_moves_lead_to_losses(
                    &format!("{game} 10^40+{} 10^40", rng.u32(..99)),
                    convention,
                );
            }
        }
    }
}
