//! The values of lone heads and the moves at them, in one row or in a product of two games.

use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::number::field::Field;
use grundy_core::{Budget, Error, Result};

use super::code::Code;
use super::heads::block;
use super::line::{self, Line};
use super::mex::Reached;
use super::theorems::Runs;
use crate::game::Method;

/// The most rows that a listed move turns, and how many values of one factor are tried for a move of a tartan.
const MAX_ROWS: u64 = 1 << 16;
const TRIES: u64 = 1 << 16;

/// The coins that a move turns, as runs of a row.
pub(super) type Turn = Vec<[Nat; 3]>;

#[derive(Clone)]
pub(super) enum Product {
    Lone(Code),
    /// A move of each game, and all the coins that lie in both.
    Tartan([Code; 2]),
    /// A move of the first game in one column, or of the second in one row.
    Acrostic([Code; 2]),
}

fn only(coin: &Nat) -> Runs {
    vec![[coin.clone(), coin.clone()]]
}

fn with(head: &Nat, lower: Runs) -> Runs {
    [lower, only(head)].concat()
}

impl Product {
    /// Visits each move at a head.
    pub(super) fn each_move(
        &self,
        [row, place]: &[Nat; 2],
        budget: &Budget,
        visit: &mut dyn FnMut(Turn) -> Result<()>,
    ) -> Result<()> {
        let mut along = |code: &Code, rows: &Runs| {
            line::each_move(code, place, budget, &mut |lower| {
                visit(block(rows, &with(place, lower))).map(|()| true)
            })
        };
        match self {
            Self::Lone(code) => along(code, &only(row)),
            Self::Tartan([down, across]) => line::each_move(down, row, budget, &mut |lower| {
                along(across, &with(row, lower)).map(|()| true)
            }),
            Self::Acrostic([down, across]) => {
                let mut has_lone = false;
                line::each_move(across, place, budget, &mut |lower| {
                    has_lone |= lower.is_empty();
                    visit(block(&only(row), &with(place, lower))).map(|()| true)
                })?;
                line::each_move(down, row, budget, &mut |lower| {
                    if has_lone && lower.is_empty() {
                        Ok(true)
                    } else {
                        visit(block(&with(row, lower), &only(place))).map(|()| true)
                    }
                })
            }
        }
    }
}

/// What is known of a [`Product`].
pub(super) struct Tables {
    product: Product,
    pub(super) lines: [Line; 2],
    /// The values of an acrostic, row by row.
    grid: Vec<Vec<u32>>,
    largest: u32,
    lease: Lease,
}

impl Tables {
    pub(super) fn new(product: &Product) -> Self {
        let lines = match product {
            Product::Lone(code) => [code, code].map(Line::new),
            Product::Tartan(codes) | Product::Acrostic(codes) => codes.each_ref().map(Line::new),
        };
        Self {
            product: product.clone(),
            lines,
            grid: Vec::new(),
            largest: 0,
            lease: Lease::default(),
        }
    }

    pub(super) fn method(&self, place: &Nat) -> Method {
        match self.product {
            Product::Lone(_) => self.lines[1].method(place),
            Product::Tartan(_) => Method::Theorem("tartan"),
            Product::Acrostic(_) => Method::Table,
        }
    }

    pub(super) fn value(&mut self, [row, place]: &[Nat; 2], budget: &Budget) -> Result<Nat> {
        let codes = match &self.product {
            Product::Lone(_) => return self.lines[1].value(place, budget),
            Product::Tartan(_) => {
                return Field::new(budget).product(
                    &self.lines[0].value(row, budget)?,
                    &self.lines[1].value(place, budget)?,
                );
            }
            Product::Acrostic(codes) => codes,
        };
        let ([row, place], mut meter) =
            ([row, place].map(|number| number.at_most(usize::MAX >> 8)), budget.meter());
        if let Some(&known) = self.grid.get(row).and_then(|values| values.get(place)) {
            return Ok(known.into());
        }
        let (rows, width) =
            (self.grid.len().max(row + 1), self.grid.first().map_or(0, Vec::len).max(place + 1));
        let too_large = |_| {
            Error::out_of_reach(
                "no theorem here gives the values of an acrostic, and this head is too far for a table",
            )
        };
        self.lease.resize(budget, rows.saturating_mul(32 + 8 * width)).map_err(too_large)?;
        self.grid.resize(rows, Vec::new());
        for row in 0..=row {
            for place in self.grid[row].len()..=place {
                let mut reached = Reached::new(self.largest, budget)?;
                reached.add(&codes[0], row, &|lower| self.grid[lower][place], &mut meter)?;
                reached.add(&codes[1], place, &|lower| self.grid[row][lower], &mut meter)?;
                self.largest = self.largest.max(reached.mex());
                self.grid[row].push(reached.mex());
            }
        }
        Ok(self.grid[row][place].into())
    }

    /// A move at a head that changes the value of the whole by `change`, if one is soon found.
    pub(super) fn turn_for(
        &mut self,
        head @ [row, place]: &[Nat; 2],
        change: &Nat,
        budget: &Budget,
    ) -> Result<Option<Turn>> {
        let own = self.value(head, budget)?;
        let (target, across) = (&own ^ change, |lower| block(&only(row), &with(place, lower)));
        match &self.product {
            Product::Lone(_) => Ok(self.lines[1].set_for(place, &target, budget)?.map(across)),
            Product::Tartan(_) if target < own => self.tartan_turn(head, change, budget),
            Product::Tartan(_) => Ok(None),
            Product::Acrostic(codes) => {
                let at = |row: &Nat, place: &Nat| {
                    Nat::from(self.grid[row.at_most(usize::MAX)][place.at_most(usize::MAX)])
                };
                for is_sure in [false, true].into_iter().take(1 + usize::from(target < own)) {
                    if let Some(lower) = line::search(
                        &codes[1],
                        place,
                        &|lower| at(row, lower),
                        &target,
                        is_sure,
                        budget,
                    )? {
                        return Ok(Some(across(lower)));
                    }
                    if let Some(lower) = line::search(
                        &codes[0],
                        row,
                        &|lower| at(lower, place),
                        &target,
                        is_sure,
                        budget,
                    )? {
                        return Ok(Some(block(&with(row, lower), &only(place))));
                    }
                }
                Ok(None)
            }
        }
    }

    /// Moves of the two games that change their values by x and y change that of the tartan by the nim product of x and y.
    fn tartan_turn(
        &mut self,
        head: &[Nat; 2],
        change: &Nat,
        budget: &Budget,
    ) -> Result<Option<Turn>> {
        let (values, mut field) = (
            [self.lines[0].value(&head[0], budget)?, self.lines[1].value(&head[1], budget)?],
            Field::new(budget),
        );
        let small = usize::from(values[1] < values[0]);
        let tries = (0..TRIES).map(Nat::new).take_while(|tried| *tried < values[small]);
        for own in tries.flat_map(|tried| [&values[small] - 1 - &tried, tried]) {
            let inverse = field.inverse(&(&values[small] ^ &own))?;
            let mut targets = [own, field.product(change, &inverse)? ^ &values[1 - small]];
            targets.rotate_left(small);
            if targets[1 - small] < values[1 - small]
                && let Some(rows) = self.lines[0].set_for(&head[0], &targets[0], budget)?
                && rows.iter().all(|[first, last]| last - first < MAX_ROWS)
                && let Some(places) = self.lines[1].set_for(&head[1], &targets[1], budget)?
            {
                return Ok(Some(block(&with(&head[0], rows), &with(&head[1], places))));
            }
        }
        Ok(None)
    }
}
