//! Values for the verifier: one heap at a time, in scalar code that shares nothing with the kernel.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};
use grundy_engine::heaps::code::Code;
use grundy_engine::heaps::pattern::MovePattern;

/// The values of the heaps below `len`.
pub(super) fn values(
    pattern: &MovePattern,
    len: usize,
    budget: &Budget,
) -> Result<(Vec<u32>, Lease)> {
    let lease = Lease::new(budget, len * size_of::<u32>())?;
    let mut g: Vec<u32> = Vec::new();
    let mut seen = Seen { heap: 0, marks: vec![usize::MAX; 2] };
    let mut rare = Rare::default();
    for n in 0..len {
        seen.heap = n;
        let value = match pattern {
            MovePattern::Code(code) if code.parts() <= 2 => rare.value(code, &g, &mut seen),
            MovePattern::Code(code) => {
                code.each_option(n, |parts| {
                    seen.mark(parts.iter().fold(0, |sum, &part| sum ^ g[part]));
                    Ok(())
                })?;
                seen.least_missing(0)
            }
            MovePattern::Subtraction(amounts) => {
                let takes =
                    amounts.iter().map_while(|take| take.to_usize().filter(|&take| take <= n));
                takes.for_each(|take| seen.mark(g[n - take]));
                seen.least_missing(0)
            }
            MovePattern::AllBut(exceptions) => {
                (1..=n)
                    .filter(|take| exceptions.binary_search(take).is_err())
                    .for_each(|take| seen.mark(g[n - take]));
                seen.least_missing(0)
            }
        };
        g.push(value);
        // Any xor of values is below the next power of two, and the mex is at most that.
        seen.marks
            .resize(seen.marks.len().max((value as usize + 1).next_power_of_two() + 1), usize::MAX);
        if n % 16 == 0 {
            budget.check()?;
        }
        if n % 4096 == 0 {
            budget.report("heaps", n as u64, Some(len as u64));
        }
    }
    Ok((g, lease))
}

/// The values of the options of `heap` that have been met so far.
struct Seen {
    heap: usize,
    marks: Vec<usize>,
}

impl Seen {
    fn mark(&mut self, value: u32) {
        self.marks[value as usize] = self.heap;
    }

    fn has(&self, value: u32) -> bool {
        self.marks[value as usize] == self.heap
    }

    fn least_missing(&self, mut value: u32) -> u32 {
        while self.has(value) {
            value += 1;
        }
        value
    }
}

/// The one shortcut, without which long proofs could not be rechecked at all.
///
/// Colour each heap by the parity of its value's ones under a mask, plus perhaps the parity of its
/// size. The value and total of a split tell whether its parts differ in colour; if they do, one
/// part has the rarer colour, so listing the heaps of that colour finds every such split. Any mask
/// gives the same values, and a good one only makes the list short.
#[derive(Default)]
struct Rare {
    mask: u32,
    by_size: bool,
    colour: bool,
    heaps: Vec<usize>,
}

impl Rare {
    fn colour_of(&self, size: usize, value: u32) -> bool {
        ((value & self.mask).count_ones() % 2 == 1) ^ (self.by_size && size % 2 == 1)
    }

    /// The value of the heap that follows those in `g`.
    fn value(&mut self, code: &Code, g: &[u32], seen: &mut Seen) -> u32 {
        let n = g.len();
        if n.is_power_of_two() {
            self.choose(code, g);
        } else if n > 1 && self.colour_of(n - 1, g[n - 1]) == self.colour {
            self.heaps.push(n - 1);
        }
        // What each splitting move leaves, with the next smaller part to try.
        let mut totals = Vec::new();
        for take in 0..=code.most_from(n) {
            let (digit, rest) = (code.digit(take), n - take);
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                seen.mark(if rest == 0 { 0 } else { g[rest] });
            }
            if digit & 4 != 0 {
                self.heaps
                    .iter()
                    .take_while(|&&a| a < rest)
                    .for_each(|&a| seen.mark(g[a] ^ g[rest - a]));
                totals.push((rest, 1));
            }
        }
        let mut value = seen.least_missing(0);
        loop {
            let mut tried = false;
            for (total, next) in
                totals.iter_mut().filter(|(total, _)| !self.colour_of(*total, value))
            {
                let end = (*next + 16).min(*total / 2 + 1);
                (*next..end).for_each(|a| seen.mark(g[a] ^ g[*total - a]));
                tried |= *next < end;
                *next = end;
            }
            if !tried {
                return value;
            }
            value = seen.least_missing(value);
        }
    }

    /// Tries every colouring, and keeps the one with the fewest heaps of one colour.
    fn choose(&mut self, code: &Code, g: &[u32]) {
        let masks =
            (g.iter().max().map_or(0, |&largest| largest) + 1).next_power_of_two().min(2048);
        let mut counts = vec![[0usize; 2]; masks as usize];
        (1..g.len()).for_each(|n| counts[(g[n] % masks) as usize][n % 2] += 1);
        let splits = |parity: usize| {
            (parity..=code.longest_take()).step_by(2).any(|take| code.digit(take) & 4 != 0)
        };
        let mut best = (usize::MAX, Self::default());
        for (mask, by_size) in
            (1..masks).flat_map(|mask| [(mask, false), (mask, !(splits(0) && splits(1)))])
        {
            // A listed heap must be of the colour that a new heap seldom has.
            for colour in [false, true].into_iter().take(1 + usize::from(by_size)) {
                let choice = Self { mask, by_size, colour, heaps: Vec::new() };
                let kinds = (0..masks).flat_map(|value| [(0, value), (1, value)]);
                let listed = kinds.filter(|&(size, value)| choice.colour_of(size, value) == colour);
                let count = listed.map(|(size, value)| counts[value as usize][size]).sum();
                if count < best.0 {
                    best = (count, choice);
                }
            }
        }
        *self = best.1;
        self.heaps = (1..g.len()).filter(|&n| self.colour_of(n, g[n]) == self.colour).collect();
    }
}
