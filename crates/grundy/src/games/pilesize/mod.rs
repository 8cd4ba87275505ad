//! Pile-size dynamic Nim, after Holshouser, Reiter and Rudzinski: a heap's size limits the take.

mod jumps;
mod values;

use grundy_core::expr::{Formula, Linear};
use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Budget, Result};
use grundy_engine::found::Found;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::table::Table;
use grundy_engine::ruleset::Moves;
use jumps::{Jumps, ceiling, limit};

use crate::game::heaps::HeapRules;
use crate::game::{Explanation, Game, GameInfo, Method, PartOptions, Request};
use crate::theory::reach::{afford, size, within_digits};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "pilesize",
    usage: "pilesize:F HEAP...",
    summary: "the size of a heap limits what may be taken from it",
    rules: "A move takes from 1 up to F counters from one heap, where F is an expression in n, the size of that heap, \
            such as `n/2` or `isqrt(n)`. Division rounds down, and a heap at which F is 0 or less has no move.",
    example: "pilesize:n/2 10 13",
    credit: "Holshouser, Reiter and Rudzinski",
    build,
};

fn build(request: &Request<'_>) -> Result<Game> {
    Ok(PileSize::new(Formula::new(request.required("a move function")?, &["n"])?).named())
}

/// The game of the move function `text`, if a theorem gives its values.
pub(super) fn with_theorem(text: &str) -> Option<Game> {
    let game = PileSize::new(Formula::new(Text::new(text), &["n"]).ok()?);
    (!matches!(game.shape, Shape::Other) && game.f.at(&[&Nat::ZERO]).is_ok()).then(|| game.named())
}

struct PileSize {
    f: Formula,
    shape: Shape,
}

/// What the form of F proves.
enum Shape {
    /// A line of slope 1 or more. Heaps up to `dead` have no move, and the counters above are Nim.
    Steep {
        dead: Nat,
    },
    UnitJumps(Option<Linear>),
    Other,
}

impl PileSize {
    fn new(f: Formula) -> Self {
        let shape = match f.expr().linear(0) {
            Some(Linear { slope, offset, divisor }) if slope >= divisor => {
                Shape::Steep { dead: ceiling(divisor - offset, &slope).saturating_sub(&Nat::ONE) }
            }
            line if f.expr().has_unit_jumps(0) => Shape::UnitJumps(line),
            _ => Shape::Other,
        };
        Self { f, shape }
    }

    fn named(self) -> Game {
        Game::new(format!("pilesize:{}", self.f), self.game())
    }

    fn jumps<'a>(&'a self, budget: &'a Budget) -> Option<Jumps<'a>> {
        let Shape::UnitJumps(line) = &self.shape else { return None };
        Some(Jumps { f: &self.f, line: line.as_ref(), budget })
    }
}

impl HeapRules for PileSize {
    fn rules(&self) -> Option<String> {
        Some(format!(
            "n -> n-k for k in 1..min(n, {})",
            grundy_laws::heaps::write(self.f.expr(), &["n"])
        ))
    }

    fn moves(&self, heap: &Nat, moves: &mut Moves<Nat>) -> Result<()> {
        let most = limit(&self.f, heap)?;
        moves.foresee(&most)?;
        Nat::ONE.up_to(most).try_for_each(|take| moves.push(heap - take))
    }

    fn allows(&self, heap: &Nat, taken: &Nat, pieces: &[Nat]) -> Result<bool> {
        Ok(pieces.len() < 2 && *taken > 0 && *taken <= limit(&self.f, heap)?)
    }

    fn table(&self, _: Instructions) -> Table {
        Table::new(values::Latest::new(self.f.clone()))
    }

    fn value(&self, heap: &Nat, table: &mut Table, budget: &Budget) -> Result<(Nat, Method)> {
        if let Shape::Steep { dead } = &self.shape {
            return Ok((heap.saturating_sub(dead), Method::FORMULA));
        }
        if let Some(jumps) = self.jumps(budget) {
            within_digits(heap, 20_000)?;
            return Ok((jumps.value(heap, |_, _| {})?, Method::Theorem("unit-jumps")));
        }
        afford(size(heap) * 30.0, || {
            format!("the form of `{}` does not show that it grows by 0 or 1 at each size", self.f)
        })?;
        Ok((table.value(heap, budget)?, Method::Table))
    }

    fn moves_to(
        &self,
        heap: &Nat,
        target: &Nat,
        most: usize,
        table: &Table,
        budget: &Budget,
    ) -> Result<Option<PartOptions<Nat>>> {
        let (mut found, reach) = (Found::new(most), limit(&self.f, heap)?);
        if let Shape::Steep { dead } = &self.shape {
            let highest = dead + target;
            if highest < *heap {
                let count = if target.is_zero() { &highest + 1 + reach - heap } else { Nat::ONE };
                found.add_many(
                    Some(count.clone()),
                    Nat::ONE.up_to(count).map(|back| vec![&highest + 1 - back]),
                );
            }
        } else if let Some(jumps) = self.jumps(budget) {
            jumps.option(heap, target)?.into_iter().for_each(|left| found.add(|| vec![left]));
        } else {
            let mut meter = budget.meter();
            for left in Nat::ONE.up_to(reach).map(|take| heap - take) {
                meter.spend(4)?;
                if table.get(&left) == *target {
                    found.add(|| vec![left]);
                }
            }
        }
        Ok(Some(found))
    }

    fn misere_like_nim(&self) -> bool {
        self.f.expr().is_rising(0) || !matches!(self.shape, Shape::Other)
    }

    fn explain_value(
        &self,
        heap: &Nat,
        _: &Table,
        budget: &Budget,
        out: &mut Explanation,
    ) -> Result<()> {
        const ROWS: usize = 8;
        if let Shape::Steep { dead } = &self.shape {
            let dead = dead.brief();
            out.say(format!("No heap up to {dead} has a move, and any larger one can go down to {dead}. So its value is its excess over {dead}."));
        }
        let Some(jumps) = self.jumps(budget) else { return Ok(()) };
        let (mut path, mut is_cut) = (Vec::new(), false);
        let value = jumps.value(heap, |heap, limit| {
            is_cut |= path.len() == ROWS;
            path.truncate(ROWS - 1);
            path.push([heap.clone(), limit.clone()]);
        })?;
        let mut rows = vec![vec!["heap".to_owned(), "limit".to_owned()]];
        rows.extend(path.iter().map(|row| row.iter().map(Nat::brief).collect()));
        if is_cut {
            rows.insert(ROWS, vec!["...".to_owned()]);
        }
        out.say(
            "The limit grows by 0 or 1 from each size to the next. Where it grows, the value is the limit. Elsewhere the value \
             is that of the first size out of reach, the heap less its limit less 1. For a limit that is an irrational \
             multiple of the heap, the two kinds of size are complementary Beatty sequences.",
        );
        out.table(rows, Vec::new());
        out.say(format!(
            "The steps end where the limit grows or is 0, so heap {} has value {}.",
            heap.brief(),
            value.brief()
        ));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::Options;
    use crate::testing::{CONVENTIONS, Checker, answer, check_moves_lead_to_losses};

    fn random_function(rng: &mut fastrand::Rng) -> String {
        let (a, b, c) = (rng.u8(..6), rng.u8(1..12), rng.i8(-9..9));
        match rng.u8(..8) {
            0 => format!("isqrt(n/{b})+{a}"),
            1 => format!("min((n+{c})/{b},{a}+2)"),
            2 => format!("n%{b}+{a}/3"),
            3 => format!("n*n/{b}0+{c}"),
            4 => format!("max(ilog(n),n/{b}-20)"),
            _ => format!("({a}*n+{c})/{b}"),
        }
    }

    #[test]
    fn agrees_with_search() {
        let mut rng = fastrand::Rng::with_seed(49);
        for _ in 0..60 {
            let (f, mut checker) = (random_function(&mut rng), Checker::default());
            for _ in 0..4 {
                checker.check(&format!("pilesize:{f} {}", rng.u8(..70)));
                checker.check(&format!("pilesize:{f} {} {}", rng.u8(..16), rng.u8(..9)));
            }
        }
    }

    /// Adding `n%1` changes no value of F, but hides its form.
    #[test]
    fn the_theorems_agree_with_the_table() {
        let mut rng = fastrand::Rng::with_seed(50);
        for _ in 0..500 {
            let (f, heaps) = (random_function(&mut rng), [rng.u16(..3000), rng.u16(..300)]);
            let [by_theorem, by_table] = ["", "+n%1"].map(|mask| {
                let found = answer(&format!("pilesize:{f}{mask} {heaps:?}"), &Options::default());
                (
                    found.value,
                    found.winning_count,
                    found.winning.into_iter().map(|step| step.text).collect::<Vec<_>>(),
                )
            });
            assert_eq!(by_theorem, by_table, "{f} at {heaps:?}");
        }
    }

    #[test]
    fn huge_heaps_have_sound_moves() {
        for convention in CONVENTIONS {
            for f in ["7", "10^20", "n/2", "2*n-10", "ilog(n)", "min(n/3,10^9)"] {
                check_moves_lead_to_losses(&format!("pilesize:{f} 7^25 10^18"), convention);
            }
        }
    }
}
