//! Lasker's Nim: take from a heap as in Nim, or split it in two.
//!
//! Sprague found the values: a heap's size, except that 4k + 3 and 4k + 4 change places.

use grundy_core::Result;
use grundy_core::number::Nat;
use grundy_core::text::abridge;
use grundy_engine::found::Found;
use grundy_engine::heaps::code::Code;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::period::Period;
use grundy_engine::heaps::splits;
use grundy_engine::heaps::table::Table;
use grundy_engine::ruleset::Moves;

use super::catalogue::GameInfo;
use super::family::{Form, Options};
use super::heaps::{HeapContext, HeapRules, Heaps};
use super::octal::TakeAndBreak;
use crate::explanation::Explanation;

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "lasker",
    usage: "lasker HEAP...",
    summary: "Nim in which a heap may instead be split in two",
    rules: "A move takes any positive number of counters from one heap, or splits one heap into two \
            non-empty heaps and takes nothing.",
    example: "lasker 2 5 7",
    credit: "Lasker; solved by Sprague",
    build: |request| request.plain(Heaps(Lasker(TakeAndBreak(Code::new(vec![4], vec![3]))))),
};

struct Lasker(TakeAndBreak);

/// The value of a heap, which is also the heap of a value.
fn exchange(n: &Nat) -> Nat {
    match (n % 4).to_u64() {
        Some(3) => n + 1,
        Some(0) if !n.is_zero() => n - 1,
        _ => n.clone(),
    }
}

impl HeapRules for Lasker {
    type Extra = ();

    fn moves(&self, heap: &Nat, moves: &mut Moves<Nat>) -> Result<()> {
        self.0.moves(heap, moves)
    }

    fn allows(&self, heap: &Nat, taken: &Nat, pieces: &[Nat]) -> Result<bool> {
        self.0.allows(heap, taken, pieces)
    }

    fn table(&self, _: Instructions) -> Table {
        Table::formula(exchange, Some(Period { length: 4, start: 1, saltus: 4, last_read: 0 }))
    }

    fn moves_to(
        &self,
        heap: &Nat,
        target: &Nat,
        limit: usize,
        cx: &mut HeapContext<'_, Self>,
    ) -> Result<Options<Nat>> {
        let mut found = Found::new(limit);
        if exchange(target) < *heap {
            found.add(|| vec![exchange(target)]);
        }
        found.absorb(
            splits::with_value(cx.table, heap, 2, target, found.room(), cx.budget)?,
            |split| split,
        );
        Ok(found)
    }

    fn explain_value(
        &self,
        heap: &Nat,
        _: &mut HeapContext<'_, Self>,
        out: &mut Explanation,
    ) -> Result<()> {
        let [heap, value] = [heap, &exchange(heap)].map(|n| abridge(&n.to_string()));
        out.say(format!(
            "A heap's value is its size, except that 4k + 3 and 4k + 4 change places. Heap {heap} has value {value}."
        ));
        Ok(())
    }

    fn form(&self) -> Option<Form> {
        self.0.form()
    }
}
