//! The shift under which a sequence most nearly repeats.

use grundy_core::{Budget, Result};

use crate::heaps::store::{Cell, Store, with_cells};

/// A shift p, and the share of the heaps n in the later half that have g(n) = g(n - p).
///
/// It tries every short shift and the shifts at which some late windows recur, so a better long
/// shift may exist.
pub fn nearest(values: &Store, budget: &Budget) -> Result<Option<(usize, f64)>> {
    with_cells!(values.cells(), cells => search(cells, budget))
}

fn search<T: Cell>(cells: &[T], budget: &Budget) -> Result<Option<(usize, f64)>> {
    const SHORT: usize = 4096;
    const SAMPLES: usize = 2048;
    let (len, half) = (cells.len(), cells.len() / 2);
    let mut shifts: Vec<usize> = (1..=half.min(SHORT)).collect();
    if half > SHORT {
        for (index, window) in [8, 16, 32, 64, 256, 1024].into_iter().enumerate() {
            budget.check()?;
            let at = len - window - index * (half / 16);
            let needle: &[u8] = bytemuck::cast_slice(&cells[at..at + window]);
            let haystack: &[u8] = bytemuck::cast_slice(&cells[at - half..at - 1]);
            let found = memchr::memmem::rfind_iter(haystack, needle).take(SHORT);
            shifts.extend(found.map(|byte| half - byte / size_of::<T>()));
        }
    }
    shifts.sort_unstable();
    shifts.dedup();
    // A multiplicative scatter keeps the samples from falling in step with a period.
    let samples: Vec<usize> = match len - half {
        span @ ..=SAMPLES => (len - span..len).collect(),
        span => (0..SAMPLES as u64)
            .map(|i| half + (i.wrapping_mul(0x9e37_79b9_7f4a_7c15) % span as u64) as usize)
            .collect(),
    };
    shifts.sort_by_cached_key(|shift| {
        samples.iter().filter(|&&n| cells[n] != cells[n - shift]).count()
    });
    let mut best = Vec::new();
    for &shift in shifts.iter().take(8) {
        budget.check()?;
        let misses =
            cells[half..].iter().zip(&cells[half - shift..]).filter(|(a, b)| a != b).count();
        best.push((misses, shift));
    }
    Ok(best
        .into_iter()
        .min()
        .map(|(misses, shift)| (shift, 1.0 - misses as f64 / (len - half) as f64)))
}
