//! The values of take-and-break games in which a move leaves at most two heaps.

mod instructions;
mod mask;

pub use instructions::Instructions;
pub(crate) use mask::sparse_space;

use crate::engine::store::Store;
use crate::{Budget, Result};

/// The amounts that a move may take from a heap, by what it leaves. Each list ascends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Takes {
    /// Amounts that may be the whole heap.
    pub(crate) whole: Vec<usize>,
    /// Amounts, all positive, that may leave one non-empty heap.
    pub(crate) shrink: Vec<usize>,
    /// Amounts, 0 allowed, that may leave two non-empty heaps.
    pub(crate) split: Vec<usize>,
    /// Whether those two heaps must differ in size.
    pub(crate) unequal: bool,
}

pub(crate) struct Kernel {
    takes: Takes,
    instructions: Instructions,
}

impl Kernel {
    pub(crate) fn new(takes: Takes) -> Self {
        Self::with_instructions(takes, Instructions::Auto)
    }

    pub(crate) fn with_instructions(takes: Takes, instructions: Instructions) -> Self {
        Self { takes, instructions: instructions.resolve() }
    }

    /// The name of the instruction set in use.
    pub(crate) fn instruction_set(&self) -> &'static str {
        self.instructions.name()
    }

    /// Appends values until `values` holds `len` of them. It may already hold a prefix that this
    /// kernel did not compute. Whatever the result, every value in it is exact.
    pub(crate) fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        let Takes { whole, shrink, split, unequal } = &self.takes;
        for n in values.len()..len {
            budget.check()?;
            let mut options: Vec<u32> = Vec::new();
            options.extend(whole.contains(&n).then_some(0));
            options.extend(shrink.iter().filter(|&&k| k < n).map(|k| values.get(n - k)));
            for rest in split.iter().filter_map(|&k| n.checked_sub(k)) {
                let parts = (1..=rest / 2).filter(|a| !(*unequal && 2 * a == rest));
                options.extend(parts.map(|a| values.get(a) ^ values.get(rest - a)));
            }
            let mut seen = vec![false; options.len() + 1];
            for option in options {
                if let Some(flag) = seen.get_mut(option as usize) {
                    *flag = true;
                }
            }
            values.push(seen.iter().take_while(|&&flag| flag).count() as u32, budget)?;
        }
        Ok(())
    }
}
