//! Nim, by Bouton's theorem: the value of a heap is its size.

use super::catalogue::Entry;
use super::family::{Form, Options};
use super::heaps::{HeapContext, HeapRules, Heaps};
use crate::Result;
use crate::engine::found::Found;
use crate::engine::kernel::Instructions;
use crate::engine::period::Period;
use crate::engine::ruleset::Moves;
use crate::engine::table::Table;
use crate::number::Nat;

pub(super) const ENTRY: Entry = Entry {
    name: "nim",
    usage: "nim HEAP...",
    summary: "take any number of counters from one heap",
    rules: "A move takes any positive number of counters from one heap.",
    example: "nim 3 4 5",
    credit: "Bouton",
    build: |request| request.plain(Heaps(Nim)),
};

/// The name of the method by which a heap is its own value.
pub(crate) const METHOD: &str = "nim-sum";

struct Nim;

impl HeapRules for Nim {
    type Extra = ();

    fn moves(&self, heap: &Nat, moves: &mut Moves<Nat>) -> Result<()> {
        Nat::ONE.up_to(heap.clone()).try_for_each(|take| moves.push(heap - take))
    }

    fn table(&self, _: Instructions) -> Table {
        Table::formula(Nat::clone, Some(Period { length: 1, start: 0, saltus: 1, last_read: 0 }))
    }

    fn value(&self, heap: &Nat, _: &mut HeapContext<'_, Self>) -> Result<(Nat, &'static str)> {
        Ok((heap.clone(), METHOD))
    }

    fn moves_to(
        &self,
        heap: &Nat,
        target: &Nat,
        limit: usize,
        _: &mut HeapContext<'_, Self>,
    ) -> Result<Options<Nat>> {
        let mut found = Found::new(limit);
        if target < heap {
            found.add(|| vec![target.clone()]);
        }
        Ok(found)
    }

    fn misere_like_nim(&self) -> bool {
        true
    }

    fn form(&self) -> Option<Form> {
        Some(Form::AllBut(Vec::new()))
    }
}
