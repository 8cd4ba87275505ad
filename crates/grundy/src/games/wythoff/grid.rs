//! The values of Wythoff's game. Each row, column and diagonal keeps the set of its values, and a
//! cell is the least value in none of its three sets.

use grundy_core::budget::Lease;
use grundy_core::number::Nat;
use grundy_core::{Budget, Result};

/// The values of heaps x and y, for x below `length` and y below `width`.
#[derive(Default)]
pub(super) struct ValueGrid {
    width: usize,
    length: usize,
    values: Vec<u32>,
    _lease: Lease,
}

#[derive(Clone)]
struct Set {
    words: Vec<u64>,
    /// The words before this one are full.
    open: usize,
}

impl Set {
    fn insert(&mut self, value: u32) {
        self.words[value as usize / 64] |= 1 << (value % 64);
        while self.words[self.open] == u64::MAX {
            self.open += 1;
        }
    }

    /// Empties the set, given all its members.
    fn clear(&mut self, members: impl Iterator<Item = u32>) {
        members.for_each(|value| self.words[value as usize / 64] = 0);
        self.open = 0;
    }
}

impl ValueGrid {
    pub(super) fn covers(&self, a: &Nat, b: &Nat) -> bool {
        *a.min(b) < self.width as u64 && *a.max(b) < self.length as u64
    }

    /// The heaps must be small enough for a table to be worth trying.
    pub(super) fn value(&mut self, a: &Nat, b: &Nat, budget: &Budget) -> Result<u32> {
        let [y, x] = [a.min(b), a.max(b)].map(|heap| heap.at_most(u32::MAX as usize));
        if !self.covers(a, b) {
            // A batch asks for ever larger heaps, so a second table goes well past the first.
            let grow = |old: usize, heap: usize| {
                if heap < old { old } else { (heap + 1).max(old * 3 / 2) }
            };
            let (width, length) = (grow(self.width, y), grow(self.length, x));
            let is_modest = width.saturating_mul(length) / 4 <= (x * y).max(self.values.len());
            *self = Self::default();
            *self = if is_modest {
                Self::new(width, length, budget)?
            } else {
                Self::new(y + 1, x + 1, budget)?
            };
        }
        Ok(self.values[x * self.width + y])
    }

    fn new(width: usize, length: usize, budget: &Budget) -> Result<Self> {
        // No value exceeds the number of counters.
        let empty = (width + length) / 64 + 2;
        let lease = Lease::new(budget, width.saturating_mul(length).saturating_mul(4))?;
        let _sets = Lease::new(budget, (2 * width + 1) * empty * 8)?;
        let mut column = Set { words: vec![0; empty], open: 0 };
        let (mut rows, mut diagonals) = (vec![column.clone(); width], vec![column.clone(); width]);
        let (mut values, mut meter) = (Vec::<u32>::with_capacity(width * length), budget.meter());
        for x in 0..length {
            meter.spend(width * 8)?;
            // The diagonal that has just left the last row makes way for the one that starts here.
            diagonals.rotate_right(1);
            diagonals[0]
                .clear((1..=width.min(x)).map(|back| values[(x - back) * width + width - back]));
            for (row, diagonal) in rows.iter_mut().zip(&mut diagonals) {
                let used =
                    |word: usize| row.words[word] | column.words[word] | diagonal.words[word];
                let mut word = row.open.max(column.open).max(diagonal.open);
                while used(word) == u64::MAX {
                    word += 1;
                }
                let value = word as u32 * 64 + used(word).trailing_ones();
                [row, diagonal, &mut column].into_iter().for_each(|set| set.insert(value));
                values.push(value);
            }
            column.clear(values[x * width..].iter().copied());
        }
        Ok(Self { width, length, values, _lease: lease })
    }
}
