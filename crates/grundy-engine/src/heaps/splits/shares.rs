//! Shares a number of laps among periodic heaps.

use grundy_core::number::Nat;
use grundy_core::{Budget, Result};

/// The numbers x(i) >= floor(i) with a given sum and, if there is a saltus, a given xor.
///
/// They are built from the lowest bit up. The state between two bits is the carry, and for each
/// number whether its bits so far are below those of its floor.
pub(super) struct Shares {
    floors: Vec<Nat>,
    sum: Nat,
    xor: Option<Nat>,
    /// For each bit, the set of states from which a solution can be finished.
    viable: Vec<u32>,
}

impl Shares {
    const STATES: usize = 3 << 3;

    /// The ways to share `laps` among heaps of these values so that their nim sum is `wanted`.
    pub(super) fn with_xor(values: &[Nat], laps: Nat, wanted: &Nat, saltus: u64) -> Option<Self> {
        let difference = values.iter().fold(wanted.clone(), |all, value| all ^ value);
        let floors = values.iter().map(|value| value / saltus).collect();
        (difference % saltus).is_zero().then(|| Self::new(floors, laps, Some(wanted / saltus)))?
    }

    /// All the ways to share `laps` among some heaps.
    pub(super) fn free(heaps: usize, laps: Nat) -> Option<Self> {
        Self::new(vec![Nat::ZERO; heaps], laps, None)
    }

    fn new(floors: Vec<Nat>, laps: Nat, xor: Option<Nat>) -> Option<Self> {
        let sum = laps + floors.iter().sum::<Nat>();
        let bits = sum.bits().max(xor.as_ref().map_or(0, Nat::bits)) as usize;
        let mut shares = Self { floors, sum, xor, viable: vec![0; bits + 1] };
        shares.viable[bits] = 1;
        for bit in (0..bits).rev() {
            let live = (0..Self::STATES).filter(|&state| shares.steps(bit, state).next().is_some());
            shares.viable[bit] = live.fold(0, |all, state| all | 1 << state);
            if shares.viable[bit] == 0 {
                return None;
            }
        }
        (shares.viable[0] & 1 == 1).then_some(shares)
    }

    /// Each choice of this bit for all the numbers that leads to a solution, with the next state.
    fn steps(&self, bit: usize, state: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let place = bit as u64;
        let floors =
            self.floors.iter().rfold(0, |all, floor| all << 1 | usize::from(floor.bit(place)));
        (0..1usize << self.floors.len()).filter_map(move |choice| {
            let ones = choice.count_ones() as usize;
            let column = ones + (state >> 3);
            let below = floors & !choice | !(floors ^ choice) & state & 7;
            let next = (column / 2) << 3 | below;
            let fits = (column % 2 == 1) == self.sum.bit(place)
                && self.xor.as_ref().is_none_or(|xor| (ones % 2 == 1) == xor.bit(place));
            (fits && self.viable[bit + 1] >> next & 1 == 1).then_some((choice, next))
        })
    }

    pub(super) fn count(&self, budget: &Budget) -> Result<Nat> {
        let mut ways = vec![Nat::ZERO; Self::STATES];
        ways[0] = Nat::ONE;
        for bit in 0..self.viable.len() - 1 {
            budget.check()?;
            let mut after = vec![Nat::ZERO; Self::STATES];
            for (state, ways) in ways.iter().enumerate().filter(|(_, ways)| !ways.is_zero()) {
                self.steps(bit, state).for_each(|(_, next)| after[next] += ways);
            }
            ways = after;
        }
        Ok(ways.swap_remove(0))
    }

    /// Each solution, less the floors. No branch of the walk is a dead end.
    pub(super) fn solutions(&self) -> impl Iterator<Item = Vec<Nat>> + '_ {
        let mut choices = vec![0; self.viable.len()];
        // The bits settled, the choice for the last of them, and the state after it.
        let mut stack = vec![(0, 0, 0)];
        std::iter::from_fn(move || {
            loop {
                let (bit, choice, state) = stack.pop()?;
                choices[bit] = choice;
                if bit + 1 == self.viable.len() {
                    let number = |(index, floor): (usize, &Nat)| {
                        let mut number = num_bigint::BigUint::ZERO;
                        for (place, choice) in choices[1..].iter().enumerate().rev() {
                            number.set_bit(place as u64, choice >> index & 1 == 1);
                        }
                        Nat::from(number) - floor
                    };
                    return Some(self.floors.iter().enumerate().map(number).collect());
                }
                stack.extend(self.steps(bit, state).map(|(choice, next)| (bit + 1, choice, next)));
            }
        })
    }
}
