//! Lasker's Nim: take from a heap as in Nim, or split it in two.
//!
//! Sprague found the values: a heap's size, except that 4k + 3 and 4k + 4 change places.

use grundy_core::number::Nat;
use grundy_core::text::abridge;
use grundy_core::{Budget, Result};
use grundy_engine::found::Found;
use grundy_engine::heaps::code::Code;
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::law::ClosedForm;
use grundy_engine::heaps::pattern::MovePattern;
use grundy_engine::heaps::period::Period;
use grundy_engine::heaps::splits;
use grundy_engine::heaps::table::Table;
use grundy_engine::ruleset::Moves;

use super::octal::TakeAndBreak;
use crate::game::heaps::HeapRules;
use crate::game::{Explanation, GameInfo, PartOptions};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "lasker",
    usage: "lasker HEAP...",
    summary: "Nim in which a heap may instead be split in two",
    rules: "A move takes any positive number of counters from one heap, or splits one heap into two \
            non-empty heaps and takes nothing.",
    example: "lasker 2 5 7",
    credit: "Lasker; solved by Sprague",
    build: |request| request.plain(Lasker(TakeAndBreak::new(Code::new(vec![4], vec![3]))).game()),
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
    fn moves(&self, heap: &Nat, moves: &mut Moves<Nat>) -> Result<()> {
        self.0.moves(heap, moves)
    }

    fn allows(&self, heap: &Nat, taken: &Nat, pieces: &[Nat]) -> Result<bool> {
        self.0.allows(heap, taken, pieces)
    }

    fn table(&self, _: Instructions) -> Table {
        let period = Period { length: 4, start: 1, saltus: 4, last_read: 0 };
        Table::of_law(ClosedForm { value: exchange, period })
    }

    fn moves_to(
        &self,
        heap: &Nat,
        target: &Nat,
        limit: usize,
        table: &Table,
        budget: &Budget,
    ) -> Result<Option<PartOptions<Nat>>> {
        let mut found = Found::new(limit);
        if exchange(target) < *heap {
            found.add(|| vec![exchange(target)]);
        }
        found.absorb(splits::with_value(table, heap, 2, target, found.room(), budget)?, |split| {
            split
        });
        Ok(Some(found))
    }

    fn explain_value(
        &self,
        heap: &Nat,
        _: &Table,
        _: &Budget,
        out: &mut Explanation,
    ) -> Result<()> {
        let [heap, value] = [heap, &exchange(heap)].map(|n| abridge(&n.to_string()));
        out.say(format!(
            "A heap's value is its size, except that 4k + 3 and 4k + 4 change places. Heap {heap} has value {value}."
        ));
        Ok(())
    }

    fn pattern(&self) -> Option<&MovePattern> {
        self.0.pattern()
    }
}
