//! What all games of independent heaps share: their words, and a table of values.

use grundy_core::number::Nat;
use grundy_core::text::{Text, abridge};
use grundy_core::{Budget, Result, Value, parse};
use grundy_engine::found::Found;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::law::LawKind;
use grundy_engine::heaps::pattern::MovePattern;
use grundy_engine::heaps::table::Table;
use grundy_engine::ruleset::{Moves, Ruleset};

use super::builder::Builder;
use super::capability::{Legality, Looks, NimSum, Numbers, SingleHeaps, Values};
use super::context::{Cache, Context};
use super::definition::{Definition, Facts};
use super::explanation::Explanation;
use super::look::Look;
use super::method::{Method, Valued};
use super::step::{Description, PartOptions, Step};

/// The rules of a game whose parts are heaps. [`HeapRules::game`] gives it every capability that
/// follows from them.
pub(crate) trait HeapRules: Send + Sync + Sized + 'static {
    /// A heap that a move empties stays, as a heap of 0.
    fn moves(&self, heap: &Nat, moves: &mut Moves<Nat>) -> Result<()>;

    /// Whether a move may take `taken` from `heap` and leave the rest as `pieces`, none empty.
    fn allows(&self, heap: &Nat, taken: &Nat, pieces: &[Nat]) -> Result<bool>;

    fn table(&self, instructions: Instructions) -> Table;

    /// See [`SingleHeaps::pattern`].
    fn pattern(&self) -> Option<&MovePattern> {
        None
    }

    /// The rules in the rule language, if there is no pattern.
    fn rules(&self) -> Option<String> {
        None
    }

    /// Whether a move may add counters. [`HeapRules::allows`] is then told that it takes none.
    fn may_add(&self) -> bool {
        false
    }

    /// See [`Facts::misere_like_nim`].
    fn misere_like_nim(&self) -> bool {
        false
    }

    fn value(&self, heap: &Nat, table: &mut Table, budget: &Budget) -> Result<(Nat, Method)> {
        Ok((table.value(heap, budget)?, table.law_for(heap).map_or(Method::Table, Method::Law)))
    }

    /// The options of value `target`, if anything beats valuing each one. [`HeapRules::value`] has
    /// been called for `heap`.
    fn moves_to(
        &self,
        heap: &Nat,
        target: &Nat,
        limit: usize,
        table: &Table,
        budget: &Budget,
    ) -> Result<Option<PartOptions<Nat>>> {
        self.pattern()
            .map(|pattern| pattern.moves_to(table, heap, target, limit, budget))
            .transpose()
    }

    /// See [`Values::explain_value`].
    fn explain_value(
        &self,
        heap: &Nat,
        table: &Table,
        _budget: &Budget,
        out: &mut Explanation,
    ) -> Result<()> {
        explain_period(heap, table, out);
        Ok(())
    }

    /// Adds any capabilities that not every game of heaps has.
    fn more(game: Builder<HeapGame<Self>>) -> Builder<HeapGame<Self>> {
        game
    }

    fn game(self) -> Builder<HeapGame<Self>> {
        let facts =
            Facts { misere_like_nim: self.misere_like_nim(), heaps_add: true, ..Facts::default() };
        Self::more(
            Builder::new(HeapGame(self), facts)
                .typed_search()
                .values()
                .numbers()
                .single_heaps()
                .statement()
                .looks()
                .legality(),
        )
    }
}

pub(crate) struct HeapGame<R>(pub(crate) R);

impl<R: HeapRules> super::Statement for HeapGame<R> {
    fn rules(&self, _: Option<usize>) -> Option<String> {
        self.0.rules()
    }
}

impl<R: HeapRules> HeapGame<R> {
    fn kept_table<'a>(&self, cache: &'a mut Cache) -> &'a mut Table {
        cache.get_or(|| self.0.table(Instructions::Auto))
    }
}

impl<R: HeapRules> Ruleset for HeapGame<R> {
    type Position = Nat;

    fn moves(&self, heap: &Nat, moves: &mut Moves<Nat>) -> Result<()> {
        self.0.moves(heap, moves)
    }

    fn heap_bytes(&self, heap: &Nat) -> usize {
        heap.heap_bytes()
    }

    fn key(&self, heap: &Nat) -> Option<u128> {
        heap.to_u64().map(u128::from)
    }
}

impl<R: HeapRules> Definition<Nat> for HeapGame<R> {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Nat>> {
        read(words, end)
    }

    fn write(&self, heaps: &[Nat]) -> Vec<String> {
        write(heaps)
    }

    fn describe(&self, heaps: &[Nat], step: &Step<Nat>) -> Description {
        let left: Nat = step.to.iter().sum();
        let Some(amount) = heaps[step.index].checked_sub(&left) else {
            let (added, pieces) = (left - &heaps[step.index], write(&step.to));
            return Description::new(format!(
                "add {added} to heap {}, leaving {}",
                step.index + 1,
                pieces.join(" and ")
            ));
        };
        let take = Description::take(step.index, &amount);
        let pieces = write(&step.to);
        let Some((last, others @ [_, ..])) = pieces.split_last() else { return take };
        let list = format!("{} and {last}", others.join(", "));
        let text = if amount.is_zero() {
            format!("split heap {} into {list}", step.index + 1)
        } else {
            format!("{}, leaving {list}", take.text)
        };
        Description {
            text,
            short: take.short.map(|short| format!("{short}({})", pieces.join(","))),
        }
    }
}

impl<R: HeapRules> Values<Nat> for HeapGame<R> {
    fn value(&self, heap: &Nat, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        let (value, method) = self.0.value(heap, self.kept_table(cx.cache), cx.budget)?;
        Ok(Some((value.into(), method)))
    }

    fn moves_to(
        &self,
        heap: &Nat,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<Nat>>> {
        let Some(target) = target.finite() else { return Ok(Some(Found::new(limit))) };
        let table = self.kept_table(cx.cache);
        self.0.value(heap, table, cx.budget)?;
        self.0.moves_to(heap, target, limit, table, cx.budget)
    }

    fn explain_value(&self, heap: &Nat, cx: &mut Context<'_>, out: &mut Explanation) -> Result<()> {
        self.0.explain_value(heap, self.kept_table(cx.cache), cx.budget, out)
    }
}

impl<R: HeapRules> Numbers<Nat> for HeapGame<R> {
    fn with_numbers(&self, heaps: &[Nat]) -> Option<Vec<Nat>> {
        Some(heaps.to_vec())
    }

    fn numbers(&self, heap: &Nat) -> Option<Vec<Nat>> {
        Some(vec![heap.clone()])
    }
}

impl<R: HeapRules> SingleHeaps for HeapGame<R> {
    fn table(&self, instructions: Instructions) -> Table {
        self.0.table(instructions)
    }

    fn pattern(&self) -> Option<&MovePattern> {
        self.0.pattern()
    }

    fn quick_sum(&self, heaps: &[u64], cache: &Cache) -> Option<NimSum> {
        let table: &Table = cache.peek()?;
        let value = |heap: Nat| table.covers(&heap).then(|| table.get(&heap).to_u64())?;
        NimSum::of(heaps.iter().map(|&heap| value(heap.into())))
    }
}

impl<R: HeapRules> Looks<Nat> for HeapGame<R> {
    fn look(&self, heap: &Nat) -> Option<Look> {
        Some(Look::heap(heap))
    }
}

impl<R: HeapRules> Legality<Nat> for HeapGame<R> {
    fn reach(&self, heap: &Nat, wanted: &[Nat]) -> Result<Option<Vec<Nat>>> {
        let mut pieces: Vec<Nat> = wanted.iter().filter(|piece| **piece > 0).cloned().collect();
        pieces.sort();
        let Some(taken) =
            heap.checked_sub(&pieces.iter().sum()).or(self.0.may_add().then_some(Nat::ZERO))
        else {
            return Ok(None);
        };
        let is_legal = self.0.allows(heap, &taken, &pieces)?;
        Ok(is_legal.then(|| if pieces.is_empty() { vec![Nat::ZERO] } else { pieces }))
    }
}

/// Reads one or more heap sizes.
pub(crate) fn read(words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Nat>> {
    if words.is_empty() {
        return Err(missing(end));
    }
    words.iter().copied().map(parse::natural).collect()
}

pub(crate) fn missing(end: Text<'_>) -> grundy_core::Error {
    end.error("the heaps are missing").with_hint("give the size of each heap, such as `3 4 5`")
}

pub(crate) fn write(heaps: &[Nat]) -> Vec<String> {
    heaps.iter().map(Nat::to_string).collect()
}

/// Says how a proved period gives the value of a heap beyond the table.
pub(crate) fn explain_period(heap: &Nat, table: &Table, out: &mut Explanation) {
    let Some(period) = table.period().filter(|_| table.law_for(heap) == Some(LawKind::Period))
    else {
        return;
    };
    let (base, laps) = period.reduce(heap);
    let (shown, laps) = (abridge(&heap.to_string()), abridge(&laps.to_string()));
    let (length, base_value) = (period.length, table.get(&base.into()));
    let (gain, result) = match period.saltus {
        0 => (String::new(), format!("it has the value of heap {base}, which is {base_value}")),
        saltus => (
            format!(", rising by {saltus} each time"),
            format!(
                "its value is that of heap {base}, which is {base_value}, plus {saltus} × {laps}"
            ),
        ),
    };
    out.say(format!(
        "From heap {} on the values repeat with period {length}{gain}; the values up to heap {} prove it. \
         Heap {shown} is {base} + {length} × {laps}, so {result}.",
        period.start, period.last_read
    ));
}

/// The moves from a finite heap to each `option` of a smaller size.
pub(crate) fn lower<P>(heap: &Nat, moves: &mut Moves<P>, option: impl Fn(Nat) -> P) -> Result<()> {
    moves.foresee(heap)?;
    Nat::ONE.up_to(heap.clone()).try_for_each(|take| moves.push(option(heap - take)))
}
