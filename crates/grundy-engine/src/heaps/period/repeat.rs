//! Finds where the end of a sequence occurs earlier in it, without a table as long as the sequence.

use std::iter::successors;

use hashbrown::HashMap;

use crate::heaps::store::Cell;

const WINDOW: usize = 128;

/// The least shift p in `1..=farthest` at which `cells[tail..]` occurs again, p places earlier.
pub(super) fn least_shift<T: Cell>(cells: &[T], tail: usize, farthest: usize) -> Option<usize> {
    if farthest == 0 {
        return None;
    }
    if cells.len() - tail >= 16 * WINDOW
        && let Ok(shift) = by_windows(cells, tail, farthest)
    {
        return shift;
    }
    by_substring(cells, tail, farthest)
}

/// Linear time whatever the sequence.
fn by_substring<T: Cell>(cells: &[T], tail: usize, farthest: usize) -> Option<usize> {
    let needle: &[u8] = bytemuck::cast_slice(&cells[tail..]);
    let mut haystack: &[u8] = bytemuck::cast_slice(&cells[tail - farthest..cells.len() - 1]);
    let finder = memchr::memmem::FinderRev::new(needle);
    loop {
        let at = finder.rfind(haystack)?;
        if at.is_multiple_of(size_of::<T>()) {
            return Some(farthest - at / size_of::<T>());
        }
        haystack = &haystack[..at + needle.len() - 1];
    }
}

/// The sequence repeats itself in so many places that windows do not narrow the search.
struct TooManyCandidates;

/// Baby steps and giant steps: index the last B windows and look up every Bth window before them.
/// A shift that matches the whole tail matches one such pair, so this usually reads about the
/// square root of the sequence.
fn by_windows<T: Cell>(
    cells: &[T],
    tail: usize,
    farthest: usize,
) -> Result<Option<usize>, TooManyCandidates> {
    let last = cells.len() - WINDOW;
    let stride = farthest.isqrt().min(last - tail);
    let window = |at: usize| bytemuck::cast_slice::<T, u8>(&cells[at..at + WINDOW]);
    // Equal windows form a chain, from the one furthest back.
    let mut recent: HashMap<&[u8], usize> = HashMap::with_capacity(stride);
    let nearer: Vec<_> = (0..stride).map(|back| recent.insert(window(last - back), back)).collect();
    // In chunks compared; the substring search would cost about as much as this.
    let mut allowance = cells.len() / 16;
    for giant in (stride..farthest + stride).step_by(stride) {
        let backs = successors(recent.get(window(last - giant)).copied(), |&back| nearer[back]);
        for shift in backs.map(|back| giant - back).filter(|&shift| shift <= farthest) {
            let earlier = cells[tail - shift..cells.len() - shift].chunks(WINDOW);
            let mut pairs = cells[tail..].chunks(WINDOW).zip(earlier);
            match pairs.position(|(a, b)| a != b) {
                None => return Ok(Some(shift)),
                Some(matched) => {
                    allowance = allowance.checked_sub(matched + 1).ok_or(TooManyCandidates)?
                }
            }
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_finds_the_least_shift() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut found = 0;
        for _ in 0..300 {
            let (len, period) = (rng.usize(20..9000), 1 + (rng.usize(..3000) >> rng.usize(..10)));
            let mut cells: Vec<u16> =
                (0..period).map(|_| [0, 1, 256, 257][rng.usize(..4)]).collect();
            while cells.len() < len + period {
                cells.push(cells[cells.len() - period]);
            }
            for _ in 0..rng.usize(..3) {
                let at = rng.usize(..cells.len()) >> rng.usize(..3);
                cells[at] ^= 1;
            }
            let tail = rng.usize(2..cells.len());
            let farthest = tail - rng.usize(..2);
            let plain = (1..=farthest).find(|p| cells[tail..] == cells[tail - p..cells.len() - p]);
            assert_eq!(least_shift(&cells, tail, farthest), plain);
            assert_eq!(by_substring(&cells, tail, farthest), plain);
            found += usize::from(plain.is_some());
        }
        assert!((50..250).contains(&found), "{found}");
    }
}
