//! Epstein's put-or-take-a-square game. Heaps have no bound and play can circle, so an outcome is proved from a finite part
//! of the game, or else stays open.

use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Budget, Convention, Error, Outcome, Result};
use grundy_engine::found::Found;
use grundy_engine::retrograde::Headway;
use grundy_engine::ruleset::{Moves, Ruleset};

use crate::game::{
    Builder, Context, Cycles, Definition, Description, Explanation, Facts, GameInfo, Look, Looks,
    Method, Numbers, Query, Step, Theorem, Valued, Values, Verdict, heaps, tuple,
};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "epstein",
    usage: "epstein HEAP",
    summary: "add or take the largest square that is not above the heap",
    rules: "A move adds to the heap, or takes from it, the largest square that is not above it. Whoever empties the heap wins. \
            Play can go on for ever, and the outcome of many heaps is open.",
    example: "epstein 92",
    credit: "Epstein",
    build: |request| request.plain(Epstein.game()),
};

/// The heaps that are worked through together.
const BOUND: usize = 1 << 20;
/// How many times in a row a larger heap is followed up.
const REACH: u32 = 24;

struct Epstein;

/// What is proved of a heap. A win or a loss comes with the moves that it takes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Lost(u16),
    Won(u16),
    Drawn,
    Open,
}

impl Fate {
    fn before(options: [Self; 2]) -> Self {
        match (options[0].min(options[1]), options[0].max(options[1])) {
            (Self::Lost(moves), _) => Self::Won(moves + 1),
            (_, Self::Won(moves)) => Self::Lost(moves + 1),
            (_, undecided) => undecided,
        }
    }
}

fn options(heap: &Nat) -> [Nat; 2] {
    let square = heap.isqrt() * heap.isqrt();
    [heap - &square, heap + square]
}

/// The fates of the heaps below the bound.
struct Table {
    fates: Vec<Fate>,
    _lease: Lease,
}

impl Table {
    fn new(bound: usize, convention: Convention, budget: &Budget) -> Result<Self> {
        let lease = Lease::new(budget, 16 * bound)?;
        let next = |heap: usize| [heap - heap.isqrt().pow(2), heap + heap.isqrt().pow(2)];
        let (mut fates, mut left) =
            (vec![Fate::Open; bound], (1..bound as u32).collect::<Vec<_>>());
        fates[0] = if convention == Convention::Normal { Fate::Lost(0) } else { Fate::Won(0) };
        // Each round settles the heaps that are one move further from the end.
        for moves in 1.. {
            budget.spend(4 * left.len())?;
            let before = left.len();
            left.retain(|&heap| {
                match Fate::before(
                    next(heap as usize)
                        .map(|option| fates.get(option).copied().unwrap_or(Fate::Open)),
                ) {
                    fate @ (Fate::Lost(own) | Fate::Won(own)) if own == moves => {
                        fates[heap as usize] = fate;
                        false
                    }
                    _ => true,
                }
            });
            if left.len() == before {
                break;
            }
        }
        // A heap is drawn if it would be neither won nor lost, whatever those past the bound are.
        let mut may: Vec<[bool; 2]> = fates
            .iter()
            .map(|fate| [matches!(fate, Fate::Lost(_)), matches!(fate, Fate::Won(_))])
            .collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            budget.spend(4 * left.len())?;
            for heap in left.iter().rev().map(|&heap| heap as usize) {
                let [a, b] = next(heap).map(|option| may.get(option).copied().unwrap_or([true; 2]));
                let own = [a[1] && b[1], a[0] || b[0]];
                has_changed |= std::mem::replace(&mut may[heap], own) != own;
            }
        }
        left.iter()
            .filter(|&&heap| may[heap as usize] == [false; 2])
            .for_each(|&heap| fates[heap as usize] = Fate::Drawn);
        Ok(Self { fates, _lease: lease })
    }

    /// Past the bound, a heap is followed up `reach` times.
    fn fate(&self, heap: &Nat, reach: u32, budget: &Budget) -> Result<Fate> {
        match heap.to_usize().and_then(|heap| self.fates.get(heap)) {
            Some(&fate) => Ok(fate),
            None if reach == 0 => Ok(Fate::Open),
            None => self.fates_after(heap, reach - 1, budget).map(Fate::before),
        }
    }

    fn fates_after(&self, heap: &Nat, reach: u32, budget: &Budget) -> Result<[Fate; 2]> {
        budget.spend(64 + 16 * heap.heap_bytes())?;
        let [down, up] = options(heap);
        let down = self.fate(&down, reach, budget)?;
        // After a move to an open heap, the only question left is a win, which few lines give.
        Ok([
            down,
            self.fate(&up, if matches!(down, Fate::Won(_)) { reach } else { reach / 2 }, budget)?,
        ])
    }
}

impl Epstein {
    fn game(self) -> Builder<Self> {
        let facts = Facts { width: Some(1), has_open: true, ..Facts::default() };
        Builder::new(self, facts).theorem().values().cycles().numbers().looks()
    }

    fn fates(
        &self,
        heap: &Nat,
        convention: Convention,
        cx: &mut Context<'_>,
    ) -> Result<(Fate, [Fate; 2])> {
        let table = match &mut cx.cache.get::<[Option<Table>; 2]>()[convention as usize] {
            Some(known) => known,
            empty => empty.insert(Table::new(BOUND, convention, cx.budget)?),
        };
        let next = table.fates_after(heap, REACH, cx.budget)?;
        Ok((if heap.is_zero() { table.fates[0] } else { Fate::before(next) }, next))
    }
}

impl Ruleset for Epstein {
    type Position = Nat;

    fn moves(&self, heap: &Nat, moves: &mut Moves<Nat>) -> Result<()> {
        options(heap)
            .into_iter()
            .filter(|_| !heap.is_zero())
            .try_for_each(|option| moves.push(option))
    }
}

impl Definition<Nat> for Epstein {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Nat>> {
        tuple::read(words, end, ["the heap"], "92").map(Vec::from)
    }

    fn write(&self, parts: &[Nat]) -> Vec<String> {
        heaps::write(parts)
    }

    fn describe(&self, parts: &[Nat], step: &Step<Nat>) -> Description {
        match parts[0].checked_sub(&step.to[0]) {
            Some(amount) => Description::take(0, &amount),
            None => Description::new(format!("add {} to the heap", &step.to[0] - &parts[0])),
        }
    }
}

impl Theorem<Nat> for Epstein {
    fn decide(
        &self,
        parts: &[Nat],
        query: Query,
        cx: &mut Context<'_>,
    ) -> Result<Option<Verdict<Nat>>> {
        let ((fate, next), mut winning) =
            (self.fates(&parts[0], query.convention, cx)?, Found::new(query.moves));
        let outcome = match fate {
            Fate::Lost(_) => Outcome::P,
            Fate::Won(_) => Outcome::N,
            Fate::Drawn => Outcome::D,
            Fate::Open => {
                let error = Error::out_of_reach(format!(
                    "the outcome of heap {} is open: it depends on heaps that nothing here settles",
                    parts[0].brief()
                ));
                return Err(
                    error.with_hint("`values epstein --to N` shows which heaps are settled")
                );
            }
        };
        // Only the quickest wins are sure to end the game.
        let quickest = options(&parts[0])
            .into_iter()
            .zip(next)
            .filter(|it| matches!(it.1, Fate::Lost(moves) if fate == Fate::Won(moves + 1)));
        quickest.for_each(|(to, _)| winning.add(|| Step { index: 0, to: vec![to] }));
        Ok(Some(Verdict { outcome, value: None, winning, method: Method::Retrograde }))
    }

    fn explain(
        &self,
        parts: &[Nat],
        query: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        if parts[0].is_zero() {
            out.say("The heap is empty, so there is no move.");
            return Ok(());
        }
        out.say("Working back from the empty heap, a heap is won if some move leads to a lost one, and lost if both lead to won ones.");
        let row = |(option, fate): (Nat, Fate)| {
            let fate = match fate {
                Fate::Lost(moves) => format!("loses, with {moves} left to play"),
                Fate::Won(moves) => format!("wins, with {moves} left to play"),
                Fate::Drawn => "draws".to_owned(),
                Fate::Open => "is not known to win or lose".to_owned(),
            };
            vec![option.brief(), fate]
        };
        let rows = options(&parts[0])
            .into_iter()
            .zip(self.fates(&parts[0], query.convention, cx)?.1)
            .map(row);
        out.table(
            [vec!["move to".to_owned(), "the opponent".to_owned()]]
                .into_iter()
                .chain(rows)
                .collect(),
            Vec::new(),
        );
        Ok(())
    }
}

impl Cycles<Nat> for Epstein {
    fn circles(&self, _: &Nat, _: Convention, _: &mut Context<'_>) -> Result<bool> {
        Err(no_values())
    }

    fn headway(&self, _: &Nat, _: &[Nat], _: &mut Context<'_>) -> Result<Headway> {
        Err(no_values())
    }
}

impl Values<Nat> for Epstein {
    fn value(&self, _: &Nat, _: &mut Context<'_>) -> Result<Option<Valued>> {
        Err(no_values())
    }
}

fn no_values() -> Error {
    Error::out_of_reach(
        "the values of Epstein's game depend on heaps without bound, so only the outcome of a lone heap is found",
    )
}

impl Numbers<Nat> for Epstein {
    fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<Nat>> {
        (numbers.len() == 1).then(|| numbers.to_vec())
    }

    fn numbers(&self, heap: &Nat) -> Option<Vec<Nat>> {
        Some(vec![heap.clone()])
    }
}

impl Looks<Nat> for Epstein {
    fn look(&self, heap: &Nat) -> Option<Look> {
        Some(Look::heap(heap))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A larger bound may settle more heaps, but changes no outcome.
    #[test]
    fn what_a_small_bound_proves_stays_true() {
        let budget = Budget::unlimited();
        for convention in crate::testing::CONVENTIONS {
            let [small, large] =
                [300, 1 << 16].map(|bound| Table::new(bound, convention, &budget).unwrap());
            for heap in 0..3000 {
                let fate = small.fate(&heap.into(), 4, &budget).unwrap();
                assert!(
                    fate == Fate::Open
                        || std::mem::discriminant(&fate)
                            == std::mem::discriminant(&large.fates[heap]),
                    "{heap}"
                );
            }
            assert!(
                convention == Convention::Misere
                    || small.fates[2] == Fate::Drawn && small.fates[5] == Fate::Lost(2)
            );
        }
    }
}
