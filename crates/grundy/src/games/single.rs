//! Any game of single heaps, seen as numbers: what misère quotients work on.

use grundy_core::number::{Nat, parse};
use grundy_core::text::Text;
use grundy_core::{Budget, Error, Result};
use grundy_engine::heaps::kernel::Instructions;
use grundy_engine::heaps::period::Bounds;
use grundy_engine::misere::quotient::{Builder, Leaves};
use grundy_engine::ruleset::Moves;

use super::Game;
use super::erased::Part;
use super::family::Form;

const MAX_COPIES: usize = 1000;

impl Game {
    /// What a stored file calls this game. It names no other rules, whatever files or options change.
    pub(crate) fn stored_name(&self) -> String {
        match self.rules.form() {
            Some(Form::Code(code)) => code.to_string(),
            _ => self.identity.to_string(),
        }
    }

    /// The heaps that `parts` are written as: each a number, or a few copies of one, as in `5x3`.
    pub(crate) fn heap_sizes(&self, parts: &[Part]) -> Option<Vec<Nat>> {
        let mut sizes = Vec::new();
        for part in parts {
            let [word] = &self.rules.words(std::slice::from_ref(part))[..] else { return None };
            let (size, copies) = word.split_once('x').unwrap_or((word, "1"));
            let size = Some(size).filter(|size| size.bytes().all(|byte| byte.is_ascii_digit()))?;
            let copies = copies.parse().ok().filter(|&copies| copies <= MAX_COPIES)?;
            sizes.extend(std::iter::repeat_n(parse::natural(Text::new(size)).ok()?, copies));
        }
        Some(sizes)
    }

    pub(crate) fn heaps(&self, sizes: &[Nat]) -> Result<Vec<Part>> {
        let words: Vec<String> = sizes.iter().map(Nat::to_string).collect();
        self.rules
            .parse(&words.iter().map(|word| Text::new(word)).collect::<Vec<_>>(), Text::new(""))
    }

    /// The bounds of the periodicity theorem, if it covers this game.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        match self.rules.form()? {
            Form::Code(code) => code.bounds(),
            Form::Subtraction(amounts) => amounts.bounds(),
            Form::AllBut(_) => None,
        }
    }

    fn without_quotient(&self, reason: &str) -> Error {
        Error::input(format!("`{self}` has no quotient of heaps: {reason}"))
    }

    /// The quotient of no heaps yet.
    pub(crate) fn quotient(&self, budget: &Budget) -> Result<Builder> {
        match self.rules.table(Instructions::Portable) {
            Some(_) if self.rules.traits().can_win => {
                Err(self.without_quotient("`win` is for normal play only"))
            }
            Some(_) => Builder::new(self.bounds(), budget),
            None => Err(self.without_quotient("its positions are not sums of heaps")),
        }
    }

    /// What each move from `heap` leaves, which must be smaller heaps.
    pub(crate) fn heap_options(&self, heap: usize, budget: &Budget) -> Result<Vec<Leaves>> {
        let mut moves = Moves::new(budget);
        self.heaps(&[heap.into()])?
            .iter()
            .try_for_each(|part| self.rules.moves(part, &mut moves))?;
        let smaller = |parts| {
            let sizes =
                self.heap_sizes(parts).filter(|sizes| sizes.iter().all(|size| *size < heap as u64));
            let reason =
                || format!("a move from {heap} leaves something other than a few smaller heaps");
            Ok(sizes
                .ok_or_else(|| self.without_quotient(&reason()))?
                .iter()
                .map(|size| size.at_most(heap) as u32)
                .collect())
        };
        moves.iter().map(smaller).collect()
    }

    /// Adds heaps to `quotient` until it covers `heap`, or with `None` until its period is proved.
    pub(crate) fn extend_quotient(
        &self,
        quotient: &mut Builder,
        heap: Option<&Nat>,
        budget: &Budget,
    ) -> Result<()> {
        while quotient.period().is_none() && heap.is_none_or(|heap| *heap >= quotient.len() as u64)
        {
            quotient.push(self.heap_options(quotient.len(), budget)?, budget)?;
            budget.report(
                "heaps",
                quotient.len() as u64,
                heap.and_then(|heap| (heap + 1).to_u64()),
            );
        }
        Ok(())
    }
}
