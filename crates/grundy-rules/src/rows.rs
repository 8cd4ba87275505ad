//! The values of states of a kind and a size, as a row for each kind, and the period that they share.

use std::sync::Arc;

use grundy_core::{Budget, Convention, Error, Result};
use grundy_engine::heaps::period::{self, Bounds, Period};
use grundy_engine::heaps::store::Store;
use grundy_engine::heaps::table::Generator;
use hashbrown::HashMap;

use crate::analysis::Kinds;
use crate::backend::BackendKind;
use crate::program::Program;
use crate::tables::Tables;

pub struct Rows {
    pub kinds: Kinds,
    /// Whether the theorem covers these kinds. If not, there is only the one that was asked about.
    is_covered: bool,
    tables: Tables,
    /// For each size, the number of its values among the different `columns`.
    sizes: Store,
    columns: Vec<Box<[u32]>>,
    numbers: HashMap<Box<[u32]>, u32>,
    lease: grundy_core::budget::Lease,
}

/// A proved period of all the rows.
pub struct RowsLaw {
    pub rows: Rows,
    pub period: Period,
}

impl Rows {
    /// For the kind of `state`, whose size is at the place `size`.
    pub fn new(program: &Arc<Program>, state: &[i64], size: usize, backend: BackendKind) -> Self {
        let found = program.kinds(state, size);
        let (is_covered, kinds) = (
            found.is_some(),
            found.unwrap_or_else(|| Kinds { size, kinds: vec![state.into()], margin: 0 }),
        );
        let (sizes, columns, numbers, lease) = Default::default();
        Self {
            kinds,
            is_covered,
            tables: Tables::new(program, backend),
            sizes,
            columns,
            numbers,
            lease,
        }
    }

    pub fn len(&self) -> usize {
        self.sizes.len()
    }

    pub fn grow(&mut self, len: usize, budget: &Budget) -> Result<()> {
        // The last size comes first, so that the table is swept at once.
        for size in (self.len()..len).next_back().into_iter().chain(self.len()..len) {
            let mut column = Vec::new();
            for mut state in self.kinds.kinds.clone() {
                state[self.kinds.size] = size as i64;
                let circles = || {
                    Error::input(format!(
                        "play from {} can go on for ever, so its value is not a number",
                        crate::spell(&state)
                    ))
                };
                column.push(
                    self.tables
                        .cell(&state, Convention::Normal, budget)?
                        .filter(|&cell| cell < crate::WIN)
                        .ok_or_else(circles)?,
                );
            }
            if size == self.len() {
                let number = *self.numbers.entry(column.into()).or_insert_with_key(|column| {
                    self.columns.push(column.clone());
                    self.columns.len() as u32 - 1
                });
                self.lease
                    .resize(budget, self.columns.len() * (96 + 8 * self.kinds.kinds.len()))?;
                self.sizes.push(number, budget)?;
            }
        }
        Ok(())
    }

    /// The value at a `size` that is known, in the row with this number.
    pub fn get(&self, row: usize, size: usize) -> u32 {
        self.columns[self.sizes.get(size) as usize][row]
    }

    /// The period of all the rows, if the sizes so far prove one.
    pub fn period(&self) -> Option<Period> {
        let found = period::prove(&self.sizes, Bounds { take: 1, parts: 2, first: 1 })
            .filter(|_| self.is_covered)?;
        Some(Period { last_read: self.kinds.needed(found.start, found.length), ..found })
            .filter(|period| period.last_read < self.len() as u64)
    }
}

/// The values of the first row.
impl Generator for Rows {
    fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        self.grow(len, budget)?;
        (values.len()..len).try_for_each(|size| values.push(self.get(0, size), budget))
    }

    fn has_period_test(&self) -> bool {
        self.is_covered
    }

    /// One row may repeat sooner than all do, and from earlier.
    fn prove(&mut self, values: &Store, budget: &Budget) -> Result<Option<Period>> {
        self.grow(values.len(), budget)?;
        Ok(self.period().filter(|all| all.last_read < values.len() as u64).map(|all| {
            let obeys = |size: u64, length: u64| {
                values.get(size as usize) == values.get((size + length) as usize)
            };
            let repeats = |length: &u64| {
                all.length.is_multiple_of(*length)
                    && (all.start..all.start + all.length).all(|size| obeys(size, *length))
            };
            let length = (1..all.length).find(repeats).unwrap_or(all.length);
            Period {
                length,
                start: (0..all.start)
                    .rfind(|&size| !obeys(size, length))
                    .map_or(0, |size| size + 1),
                ..all
            }
        }))
    }
}
