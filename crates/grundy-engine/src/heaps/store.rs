//! The values of consecutive heaps, kept in the narrowest integer type that holds them all.

use std::ops::{BitXor, Range};

use grundy_core::budget::{Lease, out_of_memory};
use grundy_core::{Budget, Result};

/// An integer type that a [`Store`] can keep its values in.
pub trait Cell: bytemuck::Pod + Ord + Into<u32> + BitXor<Output = Self> + Send + Sync {
    /// The low bits of `value`.
    fn truncate(value: u32) -> Self;
}

macro_rules! cell {
    ($($type:ty)*) => {$(
        impl Cell for $type {
            #[inline(always)]
            fn truncate(value: u32) -> Self {
                value as $type
            }
        }
    )*};
}
cell!(u8 u16 u32);

#[derive(Debug)]
pub enum Cells {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

/// Runs `$body` with `$cells` bound to the vector inside a `&Cells` or `&mut Cells`.
#[macro_export]
macro_rules! with_cells {
    ($source:expr, $cells:ident => $body:expr) => {
        match $source {
            $crate::heaps::store::Cells::U8($cells) => $body,
            $crate::heaps::store::Cells::U16($cells) => $body,
            $crate::heaps::store::Cells::U32($cells) => $body,
        }
    };
}
pub use with_cells;

/// Entry n is the value of heap n.
#[derive(Debug)]
pub struct Store {
    cells: Cells,
    lease: Lease,
}

impl Default for Store {
    fn default() -> Self {
        Self { cells: Cells::U8(Vec::new()), lease: Lease::default() }
    }
}

impl Store {
    #[inline]
    pub fn len(&self) -> usize {
        with_cells!(&self.cells, cells => cells.len())
    }

    #[inline]
    pub fn get(&self, heap: usize) -> u32 {
        with_cells!(&self.cells, cells => widen(cells[heap]))
    }

    pub fn largest(&self) -> Option<u32> {
        with_cells!(self.cells(), cells => cells.iter().copied().max().map(widen))
    }

    #[inline]
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// For writing in bulk, within the room that [`Store::reserve`] made.
    pub(crate) fn cells_mut(&mut self) -> &mut Cells {
        &mut self.cells
    }

    /// The bytes that one value takes.
    pub fn width(&self) -> usize {
        match self.cells {
            Cells::U8(_) => 1,
            Cells::U16(_) => 2,
            Cells::U32(_) => 4,
        }
    }

    #[inline]
    fn capacity(&self) -> usize {
        with_cells!(&self.cells, cells => cells.capacity())
    }

    /// Makes room for `len` values in all, each at most `largest`.
    pub fn reserve(&mut self, len: usize, largest: u32, budget: &Budget) -> Result<()> {
        let width = match largest {
            0..=0xff => 1,
            0x100..=0xffff => 2,
            _ => 4,
        };
        if width > self.width() {
            let capacity = self.capacity();
            self.lease.resize(budget, capacity * (width + self.width()))?;
            self.cells = with_cells!(&self.cells, cells => match width {
                2 => Cells::U16(convert(cells, capacity)?),
                _ => Cells::U32(convert(cells, capacity)?),
            });
            self.lease.resize(budget, capacity * width)?;
        }
        if len > self.capacity() {
            // Growing by an eighth keeps both the copying and the spare room small.
            let capacity = len.max(self.capacity() + self.capacity() / 8).max(64);
            self.lease.resize(budget, capacity.saturating_mul(self.width()))?;
            with_cells!(&mut self.cells, cells => cells.try_reserve_exact(capacity - cells.len()))
                .map_err(|_| out_of_memory(u64::MAX))?;
        }
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, value: u32, budget: &Budget) -> Result<()> {
        if self.len() == self.capacity() || u64::from(value) >> (8 * self.width()) != 0 {
            self.reserve(self.len() + 1, value, budget)?;
        }
        with_cells!(&mut self.cells, cells => cells.push(Cell::truncate(value)));
        Ok(())
    }

    /// A store of the values at `places`.
    pub fn copy(&self, places: Range<usize>, budget: &Budget) -> Result<Self> {
        let lease = Lease::new(budget, places.len() * self.width())?;
        let cells = match &self.cells {
            Cells::U8(cells) => Cells::U8(cells[places].to_vec()),
            Cells::U16(cells) => Cells::U16(cells[places].to_vec()),
            Cells::U32(cells) => Cells::U32(cells[places].to_vec()),
        };
        Ok(Self { cells, lease })
    }

    /// Takes out the values at `places`, and closes the gap.
    pub(crate) fn remove(&mut self, places: Range<usize>) {
        with_cells!(&mut self.cells, cells => drop(cells.drain(places)));
    }

    /// Gives back the spare room.
    pub(crate) fn shrink(&mut self, budget: &Budget) -> Result<()> {
        with_cells!(&mut self.cells, cells => cells.shrink_to_fit());
        self.lease.resize(budget, self.capacity() * self.width())
    }

    /// Forgets the values of heaps `len` and up.
    pub fn truncate(&mut self, len: usize) {
        with_cells!(&mut self.cells, cells => cells.truncate(len));
    }
}

#[inline(always)]
pub fn widen(cell: impl Cell) -> u32 {
    cell.into()
}

fn convert<A: Cell, B: Cell>(cells: &[A], capacity: usize) -> Result<Vec<B>> {
    let mut wider = Vec::new();
    wider.try_reserve_exact(capacity).map_err(|_| out_of_memory(u64::MAX))?;
    wider.extend(cells.iter().map(|&cell| B::truncate(cell.into())));
    Ok(wider)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_outgrow_their_type_widen_it() {
        let (mut store, budget) = (Store::default(), Budget::unlimited());
        let values = [(0, 1), (255, 1), (256, 2), (65535, 2), (65536, 4), (7, 4)];
        for (value, width) in values {
            store.push(value, &budget).unwrap();
            assert_eq!(store.width(), width);
        }
        assert!(values.iter().enumerate().all(|(heap, &(value, _))| store.get(heap) == value));
    }
}
