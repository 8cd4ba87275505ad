//! Coin-turning games. A position has the xor of the values of its heads, each taken alone, since two heads in one place
//! would cancel just as a coin that is turned twice does.

mod code;
mod heads;
mod line;
mod mex;
mod product;
#[cfg(test)]
mod tests;
mod theorems;

use code::Code;
use grundy_core::number::Nat;
use grundy_core::text::{Text, listing};
use grundy_core::{Error, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::table::Table;
use grundy_engine::ruleset::{Moves, Ruleset};
use heads::Heads;
use product::{Product, Tables};
use theorems::{Formula, ruler_sum};

use crate::game::{
    Builder, Context, Definition, Description, Drills, Explanation, Facts, Game, GameInfo, Method,
    Numbers, PartOptions, Query, Request, Sample, SingleHeaps, Step, Valued, Values,
};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "coins",
    usage: "coins:CODE HEAD...",
    summary: "turn over a set of coins, of which the rightmost goes from heads to tails",
    rules: "The position is the places of the heads, from 1, or a row such as `htth`. The code lists how many coins a move turns, \
            as `k`, `a-b` or `a+`, each with any of `C` (adjacent), `C(n)` (within n places), `E` (evenly spaced), `S` (symmetric) \
            and `F` (with the first coin). The rightmost must go from heads to tails. In `A*B`, the tartan product, a move of A picks \
            rows and one of B columns, and all the coins in both are turned. In `A|B`, the acrostic product, a move is one of A in a \
            column or one of B in a row. Heads are then pairs `row,column`.",
    example: "coins:1-3 thhtth",
    credit: "Lenstra; Berlekamp, Conway and Guy",
    build,
};

/// With up to so many moves, each is tried.
const FEW_MOVES: usize = 1 << 12;
/// The most heads whose values are added one by one.
const MAX_HEADS: u64 = 1 << 24;

fn build(request: &Request<'_>) -> Result<Game> {
    let text = request.required("a code")?;
    let pair = |(a, b)| Ok::<_, Error>([Code::read(a)?, Code::read(b)?]);
    let (name, product) = match (text.split_once("*").map(pair).transpose()?, text.split_once("|"))
    {
        (Some(codes), _) => (format!("{}*{}", codes[0], codes[1]), Product::Tartan(codes)),
        (_, Some(halves)) => pair(halves)
            .map(|codes| (format!("{}|{}", codes[0], codes[1]), Product::Acrostic(codes)))?,
        _ => Code::read(text).map(|code| (code.to_string(), Product::Lone(code)))?,
    };
    let has_rows = !matches!(product, Product::Lone(_));
    let facts = Facts { grid: has_rows, width: has_rows.then_some(2), ..Facts::default() };
    let game = Builder::new(Coins { product, has_rows }, facts).values().numbers().drills();
    Ok(Game::new(format!("coins:{name}"), game.when(!has_rows, Builder::single_heaps)))
}

struct Coins {
    product: Product,
    has_rows: bool,
}

impl Coins {
    fn tables<'a>(&self, cx: &'a mut Context<'_>) -> &'a mut Tables {
        cx.cache.get_or(|| Tables::new(&self.product))
    }

    fn is_ruler(&self) -> bool {
        matches!(&self.product, Product::Lone(code) if Formula::of(code) == Some(Formula::Ruler))
    }

    fn sum(&self, heads: &Heads, cx: &mut Context<'_>) -> Result<Nat> {
        if self.is_ruler() {
            return Ok(heads.runs().fold(Nat::ZERO, |sum, [_, first, last]| {
                sum ^ ruler_sum(&(first - 1)) ^ ruler_sum(&last)
            }));
        }
        if heads.len() > MAX_HEADS {
            return Err(Error::out_of_reach(format!(
                "this game is solved for up to {MAX_HEADS} heads"
            )));
        }
        let (budget, mut meter, tables) = (cx.budget, cx.budget.meter(), self.tables(cx));
        heads.each().try_fold(Nat::ZERO, |sum, head| {
            Ok(sum ^ meter.spend(64).and_then(|()| tables.value(&head, budget))?)
        })
    }
}

impl Ruleset for Coins {
    type Position = Heads;

    fn moves(&self, heads: &Heads, moves: &mut Moves<Heads>) -> Result<()> {
        let budget = moves.budget().clone();
        heads.each().try_for_each(|head| {
            moves.poll().and_then(|()| {
                self.product.each_move(&head, &budget, &mut |turn| moves.push(heads.turned(turn)))
            })
        })
    }

    fn heap_bytes(&self, heads: &Heads) -> usize {
        heads.bytes()
    }
}

impl Definition<Heads> for Coins {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Heads>> {
        Ok(vec![Heads::read(words, end, self.has_rows)?])
    }

    fn write(&self, parts: &[Heads]) -> Vec<String> {
        parts[0].words(self.has_rows)
    }

    fn describe(&self, parts: &[Heads], step: &Step<Heads>) -> Description {
        let turned = parts[0].turned(step.to[0].runs()).words(self.has_rows);
        Description {
            text: format!("turn {}", listing(&turned, " ")),
            short: Some(turned.join("&")),
        }
    }
}

impl Values<Heads> for Coins {
    fn value(&self, heads: &Heads, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        let sum = self.sum(heads, cx)?;
        Ok(Some((
            sum.into(),
            heads.each().next().map_or(Method::NoMove, |[_, place]| self.tables(cx).method(&place)),
        )))
    }

    fn moves_to(
        &self,
        heads: &Heads,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<Heads>>> {
        let (Some(target), budget) = (target.finite(), cx.budget) else {
            return Ok(Some(Found::new(limit)));
        };
        let few = if limit < Query::MAX_MOVES { FEW_MOVES.max(limit) } else { 1 << 22 };
        if self.moves(heads, &mut Moves::with_limit(&budget.turn(256 * few as u64), few)).is_ok() {
            return Ok(None);
        }
        let (change, mut found) = (self.sum(heads, cx)? ^ target, Found::partial(limit, []));
        let Some(top) = change.bits().checked_sub(1) else { return Ok(Some(Found::new(limit))) };
        // In a run of the ruler, the heads that matter are the odd multiples of the highest digit of the change.
        let last_odd = |[row, first, last]: [Nat; 3]| {
            let multiple = (&last >> top).checked_sub(&u64::from(!last.bit(top)).into())?;
            Some([row, &multiple << top]).filter(|head| head[1] >= first)
        };
        let candidates: Box<dyn Iterator<Item = [Nat; 2]>> = if self.is_ruler() {
            Box::new(heads.runs().rev().filter_map(last_odd))
        } else {
            Box::new(heads.each())
        };
        let tables = self.tables(cx);
        for head in candidates {
            budget.check()?;
            if found.room() > 0 && tables.value(&head, budget)?.bit(top) {
                tables
                    .turn_for(&head, &change, budget)?
                    .into_iter()
                    .for_each(|turn| found.add(|| vec![heads.turned(turn)]));
            }
        }
        Ok(Some(found))
    }

    fn explain_value(
        &self,
        heads: &Heads,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        const ROWS: usize = 16;
        let (budget, sum, tables) = (cx.budget, self.sum(heads, cx)?, self.tables(cx));
        out.say("Turning a head back is as good as adding a second head in its place, since two equal games cancel. So each head has the value that it would have alone.");
        if let Product::Tartan(_) = self.product {
            out.say("By the tartan theorem, that is the nim product of the values of its row and of its column, each in its own game.");
        }
        let formulas = tables
            .lines
            .iter()
            .filter_map(|line| line.formula)
            .filter(|_| !matches!(self.product, Product::Acrostic(_)));
        formulas.for_each(|formula| out.say(formula.explanation()));
        let mut rows = vec![vec!["head".to_owned(), "value".to_owned()]];
        for head in heads.each().take(ROWS) {
            let place = head[usize::from(!self.has_rows)..]
                .iter()
                .map(Nat::brief)
                .collect::<Vec<_>>()
                .join(",");
            rows.push(vec![place, tables.value(&head, budget)?.brief()]);
        }
        rows.extend(
            (heads.len() > ROWS as u64)
                .then(|| vec![format!("and {} more", (heads.len() - ROWS as u64).brief())]),
        );
        rows.push(vec!["xor".to_owned(), sum.brief()]);
        out.table(rows, Vec::new());
        Ok(())
    }
}

impl Numbers<Heads> for Coins {
    fn with_numbers(&self, numbers: &[Nat]) -> Option<Vec<Heads>> {
        let run = |head: &[Nat]| match head {
            [row, place] => Some([row.clone(), place.clone(), place.clone()]),
            _ => head
                .first()
                .filter(|place| !place.is_zero())
                .map(|place| [Nat::ZERO, place.clone(), place.clone()]),
        };
        let width = 1 + usize::from(self.has_rows);
        numbers
            .len()
            .is_multiple_of(width)
            .then(|| vec![Heads::default().turned(numbers.chunks(width).filter_map(run))])
    }

    fn numbers(&self, heads: &Heads) -> Option<Vec<Nat>> {
        let heads = (heads.len() <= 1000).then(|| heads.each().collect::<Vec<_>>())?;
        Some(
            heads
                .into_iter()
                .rev()
                .flat_map(|head| head.into_iter().skip(usize::from(!self.has_rows)))
                .collect(),
        )
    }
}

impl SingleHeaps for Coins {
    fn table(&self, _: Instructions) -> Table {
        let (Product::Lone(code) | Product::Tartan([code, _]) | Product::Acrostic([code, _])) =
            &self.product;
        Table::new(mex::LoneHeads(code.clone()))
    }
}

impl Drills<Heads> for Coins {
    fn sample(&self, level: usize, rng: &mut fastrand::Rng) -> Sample<Heads> {
        let numbers: Vec<Nat> =
            (0..2 * (2 + level / 3)).map(|_| rng.u64(1..=5 + level as u64).into()).collect();
        Sample { parts: self.with_numbers(&numbers).unwrap_or_default(), moves: 0 }
    }
}
