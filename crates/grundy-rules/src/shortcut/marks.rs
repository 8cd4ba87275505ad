//! Outcomes as bits, for rules that take fixed amounts.
//!
//! A box is rows of bits, one for each state that wins. Each losing state marks all that can move to it. Along a ray of
//! moves, such as "the same amount from two heaps", one more row of bits says where a losing state lies behind, and
//! that is passed on a word at a time.

use std::collections::BTreeMap;

use grundy_core::budget::{Lease, Meter};
use grundy_core::{Budget, Convention, Result};

use super::translations;
use crate::program::Program;
use crate::state::State;

/// The most states in a box, and the most moves that no other is below.
const MAX_STATES: u64 = 1 << 37;
const MAX_LEAST: usize = 1 << 10;

#[derive(Default)]
pub(crate) struct Marks {
    sheet: Option<Sheet>,
    is_unsuited: bool,
}

struct Sheet {
    sides: State,
    /// The words in a row.
    words: usize,
    wins: Vec<u64>,
    /// The moves within a row, and those that reach an earlier one.
    along: Mask,
    across: Vec<(State, Mask)>,
    rays: Vec<Ray>,
    /// In misère play, the moves that no other is below. A state that has none of them wins.
    least: Option<Vec<State>>,
    /// The row, and the place in it, that come next.
    next: (usize, usize),
    _lease: Lease,
}

/// Amounts of the last number.
#[derive(Default)]
struct Mask {
    amounts: Vec<usize>,
    /// The same as bits, if that is the quicker to apply.
    bits: Vec<u64>,
}

/// The moves `first`, `first + step`, and so on to the edge.
struct Ray {
    first: State,
    step: State,
    /// For the latest rows, the states from which one of them leads to a loss.
    behind: Vec<u64>,
}

/// Adds to `into` the `bits` of `from`, moved up by `by` places.
#[inline]
fn add_shifted(into: &mut [u64], from: &[u64], by: usize, bits: impl Fn(u64) -> u64) {
    let (Some(into), shift) = (into.get_mut(by / 64..), by % 64) else { return };
    into.iter_mut().zip(from).for_each(|(into, &from)| *into |= bits(from) << shift);
    if shift > 0 {
        into.iter_mut()
            .skip(1)
            .zip(from)
            .for_each(|(into, &from)| *into |= bits(from) >> (64 - shift));
    }
}

/// The first place from `start` on whose bit is clear.
#[inline]
fn next_clear(row: &[u64], start: usize) -> usize {
    let mut clear = !row.get(start / 64).unwrap_or(&0) & !0 << (start % 64);
    let mut word = start / 64;
    while clear == 0 {
        word += 1;
        clear = !row.get(word).unwrap_or(&0);
    }
    64 * word + clear.trailing_zeros() as usize
}

impl Mask {
    fn new(mut amounts: Vec<usize>) -> Self {
        amounts.sort_unstable();
        amounts.dedup();
        let mut bits = Vec::new();
        if let Some(words) =
            amounts.last().map(|most| most / 64 + 1).filter(|&words| words <= 2 * amounts.len())
        {
            bits.resize(words, 0);
            amounts.iter().for_each(|amount| bits[amount / 64] |= 1 << (amount % 64));
        }
        Self { amounts, bits }
    }

    fn cost(&self) -> usize {
        1 + if self.bits.is_empty() { self.amounts.len() } else { self.bits.len() / 2 }
    }

    /// Marks each place that is an amount above `place`.
    #[inline]
    fn mark(&self, row: &mut [u64], place: usize) {
        if !self.bits.is_empty() {
            return add_shifted(row, &self.bits, place, |bits| bits);
        }
        for target in self.amounts.iter().map(|amount| place + amount) {
            let Some(word) = row.get_mut(target / 64) else { break };
            *word |= 1 << (target % 64);
        }
    }
}

impl Marks {
    pub(crate) fn may_apply(program: &Program) -> bool {
        translations::may_apply(program)
    }

    /// 0 if `state` loses, and 1 if it wins.
    #[inline]
    pub(crate) fn get(&self, state: &[i64]) -> Option<u32> {
        let sheet = self.sheet.as_ref().filter(|sheet| sheet.holds(state))?;
        let (row, place) = (sheet.row(state), state[state.len() - 1] as usize);
        ((row, place) < sheet.next)
            .then(|| (sheet.wins[row * sheet.words + place / 64] >> (place % 64) & 1) as u32)
    }

    /// False if the rules are of another kind, or the box is too large.
    pub(crate) fn cover(
        &mut self,
        program: &Program,
        sides: &[i64],
        convention: Convention,
        budget: &Budget,
    ) -> Result<bool> {
        self.is_unsuited = self.is_unsuited || self.sheet.is_none() && !Self::may_apply(program);
        let corner: State = sides.iter().map(|side| side - 1).collect();
        if !self.is_unsuited && !self.sheet.as_ref().is_some_and(|sheet| sheet.holds(&corner)) {
            // A batch asks for ever larger states, so a second box goes well past the first.
            let old = self.sheet.as_ref().map_or(sides, |sheet| &sheet.sides);
            let wider = sides
                .iter()
                .zip(old)
                .map(|(&new, &old)| if new > old { new.max(old + old / 2) } else { old });
            let fits = |sides: &State| {
                Sheet::bytes(sides).is_some_and(|bytes| 3 * bytes / 2 <= budget.free_memory())
            };
            let Some(sides) = [wider.collect(), State::from_slice(sides)].into_iter().find(fits)
            else {
                return Ok(false);
            };
            self.sheet = None;
            self.sheet = Sheet::new(program, sides, convention, budget)?;
            self.is_unsuited = self.sheet.is_none();
        }
        self.sheet.as_mut().map_or(Ok(false), |sheet| sheet.fill(budget).map(|()| true))
    }

    pub(crate) fn each(
        &self,
        low: i64,
        high: i64,
        visit: &mut dyn FnMut(&[i64]) -> Result<bool>,
    ) -> Result<()> {
        let Some(sheet) = &self.sheet else { return Ok(()) };
        let last = sheet.sides.len() - 1;
        for (row, bits) in sheet.wins.chunks(sheet.words).enumerate() {
            let mut state = sheet.start(row);
            if state[..last].iter().all(|number| (low..=high).contains(number)) {
                state[last] = next_clear(bits, low as usize) as i64;
                while state[last] <= high {
                    if !visit(&state)? {
                        return Ok(());
                    }
                    state[last] = next_clear(bits, state[last] as usize + 1) as i64;
                }
            }
        }
        Ok(())
    }
}

impl Sheet {
    fn bytes(sides: &[i64]) -> Option<u64> {
        let (&width, others) = sides.split_last()?;
        let states =
            others.iter().try_fold((width as u64).next_multiple_of(64), |all, &side| {
                all.checked_mul(side as u64)
            })?;
        (states <= MAX_STATES && usize::try_from(states).is_ok()).then_some(states / 8)
    }

    fn new(
        program: &Program,
        sides: State,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let (corner, last): (State, _) =
            (sides.iter().map(|side| side - 1).collect(), sides.len() - 1);
        let Some(clauses) = translations::amounts(program, &corner, budget)? else {
            return Ok(None);
        };
        let mut least: Vec<State> = Vec::new();
        for amounts in clauses.iter().flatten().filter(|_| convention == Convention::Misere) {
            if !least.iter().any(|other| other.iter().zip(amounts).all(|(other, own)| other <= own))
            {
                least.push(amounts.clone());
            }
            if least.len() > MAX_LEAST {
                return Ok(None);
            }
        }
        let mut this = Self {
            words: (sides[last] as usize).div_ceil(64),
            sides,
            wins: Vec::new(),
            along: Mask::default(),
            across: Vec::new(),
            rays: Vec::new(),
            least: (convention == Convention::Misere).then_some(least),
            next: (0, 0),
            _lease: Lease::default(),
        };
        let mut groups: BTreeMap<State, Vec<usize>> = BTreeMap::new();
        for amounts in clauses {
            match this.ray(&amounts) {
                Some(ray) => this.rays.push(ray),
                None => amounts.iter().for_each(|it| {
                    groups
                        .entry(State::from_slice(&it[..last]))
                        .or_default()
                        .push(it[last] as usize)
                }),
            }
        }
        let (rows, moves) =
            (this.row(&corner) + 1, groups.values().map(|it| 12 + 3 * it.len()).sum::<usize>());
        let kept: Vec<usize> =
            this.rays.iter().map(|ray| (this.row(&ray.step) + 1) * this.words).collect();
        this._lease =
            Lease::new(budget, 8 * (rows * this.words + kept.iter().sum::<usize>() + moves))?;
        this.rays.iter_mut().zip(kept).for_each(|(ray, words)| ray.behind = vec![0; words]);
        this.wins = vec![0; rows * this.words];
        this.along = Mask::new(groups.remove(&State::from_elem(0, last)).unwrap_or_default());
        this.across =
            groups.into_iter().map(|(offset, amounts)| (offset, Mask::new(amounts))).collect();
        Ok(Some(this))
    }

    /// These moves as a ray, if they are one that leaves its row.
    fn ray(&self, moves: &[State]) -> Option<Ray> {
        let [first, second, _, _, .., last] = moves else { return None };
        let gap = |a: &State, b: &State| b.iter().zip(a).map(|(b, a)| b - a).collect::<State>();
        let step = gap(first, second);
        let beyond: State = last.iter().zip(&step).map(|(last, step)| last + step).collect();
        let is_ray = self.holds(&step)
            && !self.holds(&beyond)
            && moves.windows(2).all(|pair| gap(&pair[0], &pair[1]) == step);
        (is_ray && self.row(first) > 0 && self.row(&step) > 0).then(|| Ray {
            first: first.clone(),
            step,
            behind: Vec::new(),
        })
    }

    #[inline]
    fn holds(&self, state: &[i64]) -> bool {
        state.len() == self.sides.len()
            && state.iter().zip(&self.sides).all(|(number, &side)| (0..side).contains(number))
    }

    /// The row of a state, which may lack its last number.
    #[inline]
    fn row(&self, state: &[i64]) -> usize {
        self.sides[..self.sides.len() - 1]
            .iter()
            .zip(state)
            .fold(0, |row, (&side, &number)| row * side as usize + number as usize)
    }

    /// The first state of a row.
    fn start(&self, mut row: usize) -> State {
        let mut state = State::from_elem(0, self.sides.len());
        for (number, &side) in state.iter_mut().zip(&self.sides).rev().skip(1) {
            (*number, row) = ((row % side as usize) as i64, row / side as usize);
        }
        state
    }

    fn fill(&mut self, budget: &Budget) -> Result<()> {
        let (rows, mut meter, mut losses) =
            (self.wins.len() / self.words, budget.meter(), Vec::new());
        while self.next.0 < rows {
            let state = self.start(self.next.0);
            meter.spend(8 + self.rays.len() * (4 + self.words / 4))?;
            self.look_back(&state);
            self.settle(&mut meter)?;
            self.mark_ahead(&state, &mut losses, &mut meter)?;
            self.next = (self.next.0 + 1, 0);
            if self.next.0.is_multiple_of(1 << 14) {
                budget.report("rows", self.next.0 as u64, Some(rows as u64));
            }
        }
        Ok(())
    }

    /// Marks the states of the next row, which starts at `state`, that win along a ray or for want of a move.
    fn look_back(&mut self, state: &[i64]) {
        let (row, words, last) = (self.next.0, self.words, state.len() - 1);
        let is_below = |amounts: &[i64]| {
            amounts[..last].iter().zip(state).all(|(amount, number)| amount <= number)
        };
        for at in 0..self.rays.len() {
            let (back, step) = (self.row(&self.rays[at].first), self.row(&self.rays[at].step));
            let (Ray { first, step: stride, behind }, slot) =
                (&mut self.rays[at], row % (step + 1));
            let earlier = (slot + 1) % (step + 1);
            let Ok([own, earlier]) = behind
                .get_disjoint_mut([slot, earlier].map(|slot| slot * words..(slot + 1) * words))
            else {
                continue;
            };
            own.fill(0);
            if is_below(first) {
                add_shifted(
                    own,
                    &self.wins[(row - back) * words..][..words],
                    first[last] as usize,
                    |wins| !wins,
                );
                if is_below(stride) {
                    add_shifted(own, earlier, stride[last] as usize, |bits| bits);
                }
                add_shifted(&mut self.wins[row * words..][..words], own, 0, |bits| bits);
            }
        }
        if let Some(least) = &self.least {
            let stuck = least
                .iter()
                .filter(|it| is_below(it))
                .map(|it| it[last])
                .min()
                .unwrap_or(self.sides[last]) as usize;
            let bits = &mut self.wins[row * words..][..words];
            bits[..stuck / 64].fill(!0);
            bits.iter_mut()
                .skip(stuck / 64)
                .take(1)
                .for_each(|word| *word |= (1 << (stuck % 64)) - 1);
        }
    }

    /// Goes along the next row. What is unmarked by then loses.
    fn settle(&mut self, meter: &mut Meter<'_>) -> Result<()> {
        let (width, cost) = (self.sides[self.sides.len() - 1] as usize, self.along.cost() / 3 + 2);
        let bits = &mut self.wins[self.next.0 * self.words..][..self.words];
        loop {
            self.next.1 = next_clear(bits, self.next.1).min(width);
            if self.next.1 == width {
                return Ok(());
            }
            meter.spend(cost)?;
            self.along.mark(bits, self.next.1);
            self.next.1 += 1;
        }
    }

    /// Marks the states of later rows that can move to a loss in this one.
    fn mark_ahead(
        &mut self,
        state: &[i64],
        losses: &mut Vec<usize>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (row, words, width) = (self.next.0, self.words, self.next.1);
        let own = &self.wins[row * words..][..words];
        let places = std::iter::successors(Some(next_clear(own, 0)), |place| {
            Some(next_clear(own, place + 1))
        });
        losses.clear();
        // With more losses than words, the whole row is quicker to shift.
        losses.extend(places.take_while(|&place| place < width).take(if self.across.is_empty() {
            0
        } else {
            words + 1
        }));
        for (offset, mask) in self.across.iter().filter(|_| !losses.is_empty()) {
            let (one_by_one, whole) = (losses.len() * mask.cost(), words * mask.amounts.len());
            meter.spend(2 + one_by_one.min(whole) / 3)?;
            if offset
                .iter()
                .zip(state)
                .zip(&self.sides)
                .any(|((offset, number), side)| offset + number >= *side)
            {
                continue;
            }
            let at = (row + self.row(offset)) * words;
            let (before, later) = self.wins.split_at_mut(at);
            if losses.len() <= words && one_by_one < whole {
                losses.iter().for_each(|&place| mask.mark(&mut later[..words], place));
            } else {
                mask.amounts.iter().for_each(|&by| {
                    add_shifted(&mut later[..words], &before[row * words..][..words], by, |wins| {
                        !wins
                    })
                });
            }
        }
        Ok(())
    }
}
