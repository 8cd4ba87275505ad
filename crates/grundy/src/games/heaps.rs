//! What all games of independent heaps share: their words, and a table of values.

use grundy_core::number::{Nat, parse};
use grundy_core::text::{Text, abridge};
use grundy_core::{Budget, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::table::Table;
use grundy_engine::ruleset::{Moves, Ruleset};

use super::family::{Context, Description, Family, Form, Options, Query, Step, Traits, Verdict};
use super::look::Look;
use crate::explanation::Explanation;

/// A game whose parts are heaps. [`Heaps`] makes a [`Family`] of it.
pub(crate) trait HeapRules: Send + Sync + Sized + 'static {
    /// Tables to keep besides the values.
    type Extra: Default + Send;

    /// A heap that a move empties stays, as a heap of 0.
    fn moves(&self, heap: &Nat, moves: &mut Moves<Nat>) -> Result<()>;

    /// Whether a move may take `taken` from `heap` and leave the rest as `pieces`, none empty.
    fn allows(&self, heap: &Nat, taken: &Nat, pieces: &[Nat]) -> Result<bool>;

    fn table(&self, instructions: Instructions) -> Table;

    /// The value of `heap` and the name of the method.
    fn value(&self, heap: &Nat, cx: &mut HeapContext<'_, Self>) -> Result<(Nat, &'static str)> {
        Ok((cx.table.value(heap, cx.budget)?, cx.table.method(heap)))
    }

    /// The options of value `target`. [`HeapRules::value`] has been called for `heap`.
    fn moves_to(
        &self,
        heap: &Nat,
        target: &Nat,
        limit: usize,
        cx: &mut HeapContext<'_, Self>,
    ) -> Result<Options<Nat>>;

    /// See [`Traits::misere_like_nim`].
    fn misere_like_nim(&self) -> bool {
        false
    }

    /// See [`Family::decide`].
    fn decide(
        &self,
        _heaps: &[Nat],
        _query: Query,
        _cx: &mut HeapContext<'_, Self>,
    ) -> Result<Option<Verdict<Nat>>> {
        Ok(None)
    }

    /// See [`Family::explain`].
    fn explain(&self, _heaps: &[Nat], _query: Query, _out: &mut Explanation) {}

    /// See [`Family::explain_value`].
    fn explain_value(
        &self,
        heap: &Nat,
        cx: &mut HeapContext<'_, Self>,
        out: &mut Explanation,
    ) -> Result<()> {
        explain_period(heap, cx.table, out);
        Ok(())
    }

    /// See [`Family::form`].
    fn form(&self) -> Option<Form> {
        None
    }
}

pub(crate) struct HeapContext<'a, R: HeapRules> {
    pub(crate) table: &'a mut Table,
    pub(crate) extra: &'a mut R::Extra,
    pub(crate) budget: &'a Budget,
}

pub(crate) struct Heaps<R>(pub(crate) R);

impl<R: HeapRules> Heaps<R> {
    fn open<'a>(&self, cx: &'a mut Context<'_, Self>) -> HeapContext<'a, R> {
        let (table, extra) = &mut *cx.cache;
        let table = table.get_or_insert_with(|| self.0.table(Instructions::Auto));
        HeapContext { table, extra, budget: cx.budget }
    }
}

impl<R: HeapRules> Ruleset for Heaps<R> {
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

impl<R: HeapRules> Family for Heaps<R> {
    type Cache = (Option<Table>, R::Extra);

    fn parse(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Nat>> {
        read(words, end)
    }

    fn words(&self, heaps: &[Nat]) -> Vec<String> {
        write(heaps)
    }

    fn traits(&self) -> Traits {
        Traits { misere_like_nim: self.0.misere_like_nim(), ..Traits::default() }
    }

    fn look(&self, heap: &Nat) -> Option<Look> {
        Some(Look::heap(heap))
    }

    fn reach(&self, heap: &Nat, wanted: &[Nat]) -> Result<Option<Vec<Nat>>> {
        let mut pieces: Vec<Nat> = wanted.iter().filter(|piece| **piece > 0).cloned().collect();
        pieces.sort();
        let Some(taken) = heap.checked_sub(&pieces.iter().sum()) else { return Ok(None) };
        let is_legal = self.0.allows(heap, &taken, &pieces)?;
        Ok(is_legal.then(|| if pieces.is_empty() { vec![Nat::ZERO] } else { pieces }))
    }

    fn describe(&self, heaps: &[Nat], step: &Step<Nat>) -> Description {
        let amount = &heaps[step.index] - step.to.iter().sum::<Nat>();
        let take = Description::take(step.index, &amount);
        let pieces = write(&step.to);
        let Some((last, others @ [_, ..])) = pieces.split_last() else { return take };
        let list = format!("{} and {last}", others.join(", "));
        let text = match amount.is_zero() {
            true => format!("split heap {} into {list}", step.index + 1),
            false => format!("{}, leaving {list}", take.text),
        };
        Description {
            text,
            short: take.short.map(|short| format!("{short}({})", pieces.join(","))),
        }
    }

    fn decide(
        &self,
        heaps: &[Nat],
        query: Query,
        cx: &mut Context<'_, Self>,
    ) -> Result<Option<Verdict<Nat>>> {
        self.0.decide(heaps, query, &mut self.open(cx))
    }

    fn value(
        &self,
        heap: &Nat,
        cx: &mut Context<'_, Self>,
    ) -> Result<Option<(Value, &'static str)>> {
        let (value, method) = self.0.value(heap, &mut self.open(cx))?;
        Ok(Some((value.into(), method)))
    }

    fn moves_to(
        &self,
        heap: &Nat,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_, Self>,
    ) -> Result<Option<Options<Nat>>> {
        let Some(target) = target.finite() else { return Ok(Some(Found::new(limit))) };
        let cx = &mut self.open(cx);
        self.0.value(heap, cx)?;
        self.0.moves_to(heap, target, limit, cx).map(Some)
    }

    fn explain(
        &self,
        heaps: &[Nat],
        query: Query,
        _: &mut Context<'_, Self>,
        out: &mut Explanation,
    ) -> Result<()> {
        self.0.explain(heaps, query, out);
        Ok(())
    }

    fn explain_value(
        &self,
        heap: &Nat,
        cx: &mut Context<'_, Self>,
        out: &mut Explanation,
    ) -> Result<()> {
        self.0.explain_value(heap, &mut self.open(cx), out)
    }

    fn table(&self, instructions: Instructions) -> Option<Table> {
        Some(self.0.table(instructions))
    }

    fn word_value(&self, heap: u64, (table, _): &Self::Cache) -> Option<u64> {
        let heap = Nat::new(heap);
        table.as_ref().filter(|table| table.covers(&heap))?.get(&heap).to_u64()
    }

    fn form(&self) -> Option<Form> {
        self.0.form()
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
    let Some(period) = table.period().filter(|_| table.method(heap) == "period") else { return };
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
