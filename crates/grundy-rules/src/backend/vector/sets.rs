//! A set of values for each lane, as rows of bits, and the ways to put a row of cells into them.

use pulp::Arch;

use super::lanes::{WIDTH, vectorised};
use crate::backend::grid::{self, WIN};

/// How many lanes have their bits placed at once, where they are then stored one by one.
const CHUNK: usize = 32;

/// One word for each lane. Its size keeps the same lane of many rows apart in the cache.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row(pub(super) [u32; WIDTH + 16]);

impl Row {
    pub(super) const fn of(word: u32) -> Self {
        Self([word; WIDTH + 16])
    }
}

/// The most rows of the sets that it pays to update with vectors, rather than lane by lane.
pub(super) fn passes(arch: Arch) -> u32 {
    match arch {
        #[cfg(target_arch = "x86_64")]
        Arch::V4(_) => 16,
        Arch::Scalar => 2,
        _ => 8,
    }
}

/// Puts `cells` into the sets of the lanes from `start` on.
pub(super) fn mark(arch: Arch, cells: &[u32], start: usize, seen: &mut [Row], flags: &mut Row) {
    let passes = passes(arch);
    vectorised(
        arch,
        #[inline(always)]
        move || mark_inline(passes, cells, start, seen, flags),
    );
}

#[inline(always)]
pub(super) fn mark_inline(
    passes: u32,
    cells: &[u32],
    start: usize,
    seen: &mut [Row],
    flags: &mut Row,
) {
    if let [low, high] = seen {
        let sets = low.0[start..].iter_mut().zip(&mut high.0[start..]);
        for ((flags, (low, high)), &cell) in flags.0[start..].iter_mut().zip(sets).zip(cells) {
            *flags |= cell;
            *low |= 1u32.checked_shl(cell).unwrap_or(0);
            *high |= 1u32.checked_shl(cell ^ 32).unwrap_or(0);
        }
        return;
    }
    let (mut least, mut most) = (u32::MAX, 0);
    for (flags, &cell) in flags.0[start..][..cells.len()].iter_mut().zip(cells) {
        *flags |= cell;
        (least, most) = (least.min(cell), most.max(cell & grid::VALUE));
    }
    if (most / 32).saturating_sub(least / 32) < passes {
        for word in least / 32..most / 32 + 1 {
            for (set, &cell) in seen[word as usize].0[start..][..cells.len()].iter_mut().zip(cells)
            {
                *set |= 1u32.checked_shl(cell.wrapping_sub(32 * word)).unwrap_or(0);
            }
        }
    } else {
        // The number of rows is a power of 2. A branch on the kind of cell would be hard to predict.
        let (last, words) = (seen.len() as u32 - 1, bytemuck::cast_slice_mut::<Row, u32>(seen));
        let spot = |lane: usize, cell: u32| {
            let place =
                ((cell / 32) & last).wrapping_mul(WIDTH as u32 + 16).wrapping_add(lane as u32);
            (place, u32::from(cell < WIN) << (cell % 32))
        };
        let (chunks, rest) = cells.as_chunks::<CHUNK>();
        for (first, cells) in (start..).step_by(CHUNK).zip(chunks) {
            // Where each bit goes is worked out with vectors; only the stores go one by one.
            let (mut places, mut bits) = ([0; CHUNK], [0; CHUNK]);
            for at in 0..CHUNK {
                (places[at], bits[at]) = spot(first + at, cells[at]);
            }
            for (&place, &bit) in
                std::hint::black_box(&places).iter().zip(std::hint::black_box(&bits))
            {
                words[place as usize] |= bit;
            }
        }
        for (lane, &cell) in (start + CHUNK * chunks.len()..).zip(rest) {
            let (place, bit) = spot(lane, cell);
            words[place as usize] |= bit;
        }
    }
}
