//! Grundy's game: split a heap into two of different sizes.
//!
//! The periodicity theorem does not cover unequal splits, so no period is ever claimed for it.

use grundy_core::number::Nat;
use grundy_core::{Budget, Result};
use grundy_engine::heaps::kernel::{Instructions, Takes};
use grundy_engine::heaps::octal::Octal;
use grundy_engine::heaps::splits;
use grundy_engine::heaps::table::Table;
use grundy_engine::ruleset::Moves;

use super::octal::push_pairs;
use crate::game::heaps::HeapRules;
use crate::game::{GameInfo, PartOptions};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "grundy",
    usage: "grundy HEAP...",
    summary: "split a heap into two unequal heaps",
    rules: "A move splits one heap into two non-empty heaps of different sizes. No period is known.",
    example: "grundy 100",
    credit: "Grundy",
    build: |request| request.plain(Grundy.game()),
};

pub(super) struct Grundy;

impl HeapRules for Grundy {
    fn rules(&self) -> Option<String> {
        Some("n -> [k, n-k] for k in 1..(n-1)/2".to_owned())
    }

    fn moves(&self, heap: &Nat, moves: &mut Moves<Nat>) -> Result<()> {
        push_pairs(heap, heap.checked_sub(&Nat::ONE).unwrap_or_default() / 2, moves)
    }

    fn allows(&self, _: &Nat, taken: &Nat, pieces: &[Nat]) -> Result<bool> {
        Ok(taken.is_zero() && matches!(pieces, [a, b] if a != b))
    }

    fn table(&self, instructions: Instructions) -> Table {
        let takes = Takes { split: vec![0], unequal: true, ..Takes::default() };
        Table::new(Octal::new(takes, None, instructions))
    }

    fn moves_to(
        &self,
        heap: &Nat,
        target: &Nat,
        limit: usize,
        table: &Table,
        budget: &Budget,
    ) -> Result<Option<PartOptions<Nat>>> {
        let mut found = splits::with_value(table, heap, 2, target, limit, budget)?;
        // The equal split has value 0, and comes last.
        if target.is_zero() && *heap >= 2 && !heap.bit(0) {
            found.moves.retain(|split| split[0] != split[1]);
            found.count = found.count.map(|count| count - 1);
        }
        Ok(Some(found))
    }
}
