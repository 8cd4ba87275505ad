//! The generator that suits each code, and the one that runs on the vector kernel.

use grundy_core::{Budget, Result};

use super::all_but::AllBut;
use super::code::Code;
use super::kernel::{Instructions, Kernel, Takes};
use super::period::{self, Bounds, Period};
use super::store::Store;
use super::table::{Generator, Table};
use super::wide::Wide;

impl Code {
    pub fn table(&self, instructions: Instructions) -> Table {
        match (self.takes(), self.exceptions()) {
            (Some(takes), _) => Table::new(Octal::new(takes, self.bounds(), instructions)),
            (_, Some(exceptions)) => Table::new(AllBut::new(exceptions)),
            _ => Table::new(Wide::new(self.clone())),
        }
    }
}

/// The vector kernel, with the periodicity theorem where it applies.
pub struct Octal {
    kernel: Kernel,
    takes: Takes,
    bounds: Option<Bounds>,
}

impl Octal {
    pub fn new(takes: Takes, bounds: Option<Bounds>, instructions: Instructions) -> Self {
        Self { kernel: Kernel::with_instructions(takes.clone(), instructions), takes, bounds }
    }
}

impl Generator for Octal {
    fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        self.kernel.extend(values, len, budget)
    }

    fn has_period_test(&self) -> bool {
        self.bounds.is_some()
    }

    fn prove(&mut self, values: &Store, _: &Budget) -> Result<Option<Period>> {
        Ok(self.bounds.and_then(|bounds| period::prove(values, bounds)))
    }

    fn kernel(&self) -> Option<(&Takes, &'static str)> {
        Some((&self.takes, self.kernel.instruction_set()))
    }
}
