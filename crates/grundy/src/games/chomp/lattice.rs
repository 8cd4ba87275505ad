//! Every position that play can reach from one bar of Chomp, numbered without gaps.
//!
//! Chomp never splits and has few positions for its number of moves, so an array beats a hash
//! table. Positions are numbered in dictionary order of their row lengths, which every move goes
//! down. A position's number is a sum with one term for each row.

use grundy_core::budget::{Lease, out_of_memory};
use grundy_core::{Budget, Convention, Result};

pub(super) struct Lattice {
    /// The bar's own row lengths.
    bounds: Vec<usize>,
    /// `terms[row][n]` counts the ways to fill this row and those below, with fewer than n cells
    /// in this row.
    terms: Vec<Vec<usize>>,
}

impl Lattice {
    /// The lattice below `rows`, if it has at most `limit` positions.
    pub(super) fn new(rows: &[u16], limit: u64) -> Option<Self> {
        let limit = usize::try_from(limit).unwrap_or(usize::MAX);
        let bounds: Vec<usize> = rows.iter().map(|&length| length.into()).collect();
        let mut terms: Vec<Vec<usize>> = Vec::new();
        for &bound in bounds.iter().rev() {
            let mut row = vec![0usize];
            for length in 0..=bound {
                let ways = terms.last().map_or(1, |below| below[(length + 1).min(below.len() - 1)]);
                row.push(row[length].checked_add(ways).filter(|&count| count <= limit)?);
            }
            terms.push(row);
        }
        terms.reverse();
        Some(Self { bounds, terms })
    }

    /// The number of positions. Number 0 is the empty bar, which play never reaches.
    pub(super) fn len(&self) -> usize {
        self.terms[0][self.bounds[0] + 1]
    }

    pub(super) fn number(&self, rows: &[u16]) -> Option<usize> {
        let term = |(row, &length): (usize, &u16)| {
            (usize::from(length) <= *self.bounds.get(row)?)
                .then(|| self.terms[row][usize::from(length)])
        };
        rows.iter().enumerate().map(term).sum()
    }

    fn rows_of(&self, mut number: usize, rows: &mut [usize]) {
        for (length, terms) in rows.iter_mut().zip(&self.terms) {
            *length = terms.partition_point(|&term| term <= number) - 1;
            number -= terms[*length];
        }
    }

    /// Steps `rows[first..end]` on in dictionary order, with no row shorter than `floor`, and keeps
    /// their `number` up to date. Returns false if they were the last.
    #[inline]
    fn step(
        &self,
        rows: &mut [usize],
        first: usize,
        end: usize,
        floor: usize,
        number: &mut usize,
    ) -> bool {
        for row in (first..end).rev() {
            let (length, terms) = (rows[row], &self.terms[row]);
            let grows = length < self.bounds[row] && (row == 0 || length < rows[row - 1]);
            rows[row] = if grows { length + 1 } else { floor };
            *number = *number - terms[length] + terms[rows[row]];
            if grows {
                return true;
            }
        }
        false
    }
}

/// The value of each position of a lattice.
pub(super) struct ValueTable {
    lattice: Lattice,
    values: Vec<u16>,
    _lease: Lease,
}

impl ValueTable {
    /// The bar may have at most `u16::MAX` cells, as a value is below the number of cells.
    pub(super) fn new(lattice: Lattice, budget: &Budget) -> Result<Self> {
        let _lease = Lease::new(budget, 2 * lattice.len())?;
        let mut values: Vec<u16> = reserve(lattice.len())?;
        values.push(0);
        let (height, mut meter) = (lattice.bounds.len(), budget.meter());
        let (mut rows, mut number) = (vec![0; height], 0);
        // For each column, how far a bite there in the present row lowers the number.
        let mut drops = vec![0; lattice.bounds[0]];
        // For each value, the last position that had an option of that value.
        let mut seen = vec![0; lattice.bounds.iter().sum::<usize>() + 1];
        while lattice.step(&mut rows, 0, height, 0, &mut number) {
            drops[..rows[0]].fill(0);
            let mut cells = 0;
            for (row, (&length, terms)) in rows.iter().zip(&lattice.terms).enumerate().rev() {
                let (first, whole) = (usize::from(row == 0), terms[length]);
                for (drop, cut) in drops[first..length].iter_mut().zip(&terms[first..length]) {
                    *drop += whole - cut;
                    seen[usize::from(values[number - *drop])] = number;
                }
                cells += length + 1;
            }
            values.push(seen.iter().take_while(|&&last| last == number).count() as u16);
            meter.spend(cells)?;
            report(number, &lattice, budget);
        }
        Ok(Self { lattice, values, _lease })
    }

    pub(super) fn get(&self, rows: &[u16]) -> Option<u16> {
        self.lattice.number(rows).map(|number| self.values[number])
    }
}

/// Who wins each position of a lattice. Lost positions are rare, so it is quickest to go upwards
/// and have each of them mark the positions that can move to it.
pub(super) struct Sieve {
    lattice: Lattice,
    won: Vec<u64>,
    _lease: Lease,
}

impl Sieve {
    pub(super) fn new(lattice: Lattice, convention: Convention, budget: &Budget) -> Result<Self> {
        let words = lattice.len().div_ceil(64);
        let _lease = Lease::new(budget, 8 * words)?;
        let mut won = reserve(words)?;
        won.resize(words, 0u64);
        // Number 1 is the corner alone, the one position with no move.
        won[0] = if convention == Convention::Misere { 0b11 } else { 0b01 };
        let (height, mut meter) = (lattice.bounds.len(), budget.meter());
        let mut rows = vec![0; height];
        for word in 0..words {
            meter.spend(1)?;
            report(64 * word, &lattice, budget);
            let mut unread = u64::MAX;
            while !won[word] & unread != 0 {
                let bit = (!won[word] & unread).trailing_zeros();
                unread = u64::MAX << bit << 1;
                let mut number = 64 * word + bit as usize;
                if number >= lattice.len() {
                    break;
                }
                lattice.rows_of(number, &mut rows);
                // A bite leaves a run of equal rows, which may have been longer in any way. Going
                // through those ways brings the run and the number back to where they began.
                let mut first = 0;
                while let Some(&length) = rows.get(first) {
                    let end =
                        first + rows[first..].iter().take_while(|&&own| own == length).count();
                    let roomy =
                        first + lattice.bounds[first..end].partition_point(|&bound| bound > length);
                    while lattice.step(&mut rows, first, roomy, length, &mut number) {
                        won[number / 64] |= 1 << (number % 64);
                        meter.spend(4 + (roomy - first) / 4)?;
                    }
                    first = end;
                }
                meter.spend(4 * height)?;
            }
        }
        Ok(Self { lattice, won, _lease })
    }

    pub(super) fn is_lost(&self, rows: &[u16]) -> Option<bool> {
        self.lattice.number(rows).map(|number| self.won[number / 64] >> (number % 64) & 1 == 0)
    }
}

/// An empty list with room for `len` items. An unlimited budget leaves it to the machine to refuse.
fn reserve<T>(len: usize) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(len).map_err(|_| out_of_memory(u64::MAX))?;
    Ok(list)
}

#[inline]
fn report(done: usize, lattice: &Lattice, budget: &Budget) {
    if done.is_multiple_of(1 << 18) {
        budget.report("positions", done as u64, Some(lattice.len() as u64));
    }
}
