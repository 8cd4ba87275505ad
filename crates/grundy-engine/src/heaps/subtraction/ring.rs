//! Bit-parallel values for a dense set: one AND tests 64 moves.
//!
//! Each value has a ring of bits that marks the recent heaps with that value. The set is a mask
//! that turns by one place for each heap, and a value is an option if its ring meets the mask.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};

use super::Run;
use crate::heaps::store::Store;

pub(super) fn extend(runs: &[Run], values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
    let words = runs.last().map_or(1, |run| run.1 / 64 + 1);
    let places = 64 * words;
    let mut lease = Lease::new(budget, 130 * 8 * words)?;
    let masks = turned_masks(runs, words);
    // The ring of value v is words v * words .. (v + 1) * words. The last ring is always empty.
    let mut rings = vec![0u64; words];
    let mut meter = budget.meter();
    let first = values.len().saturating_sub(places);
    let mut place = first % places;
    for heap in first..len {
        let (word, bit) = (place / 64, place % 64);
        if heap == values.len() {
            let mask = &masks[(2 * bit + 1) * words - word..][..words];
            let value = match mask {
                &[mask] => rings.iter().take_while(|&ring| ring & mask != 0).count(),
                _ => rings.chunks_exact(words).take_while(|ring| meets(ring, mask)).count(),
            };
            values.push(value as u32, budget)?;
            meter.spend(words + value)?;
        }
        if heap >= first + places {
            rings[values.get(heap - places) as usize * words + word] &= !(1 << bit);
        }
        let ring = values.get(heap) as usize * words;
        if ring + 2 * words > rings.len() {
            lease.resize(budget, 8 * (130 * words + 2 * (ring + 2 * words)))?;
            rings.resize(ring + 2 * words, 0);
        }
        rings[ring + word] |= 1 << bit;
        place = if place + 1 == places { 0 } else { place + 1 };
    }
    Ok(())
}

/// The mask for each heap below 64, written twice so that any turn by whole words is a slice.
fn turned_masks(runs: &[Run], words: usize) -> Vec<u64> {
    let mut mask = vec![0u64; words];
    for take in runs.iter().flat_map(|&(first, last)| first..=last) {
        let place = 64 * words - take;
        mask[place / 64] |= 1 << (place % 64);
    }
    let mut masks = Vec::with_capacity(128 * words);
    for _ in 0..64 {
        masks.extend_from_slice(&mask);
        masks.extend_from_slice(&mask);
        let mut carry = mask[words - 1] >> 63;
        for word in &mut mask {
            (*word, carry) = (*word << 1 | carry, *word >> 63);
        }
    }
    masks
}

fn meets(ring: &[u64], mask: &[u64]) -> bool {
    let overlap =
        |(a, b): (&[u64], &[u64])| a.iter().zip(b).fold(0, |all, (a, b)| all | a & b) != 0;
    ring.chunks(32).zip(mask.chunks(32)).any(overlap)
}
