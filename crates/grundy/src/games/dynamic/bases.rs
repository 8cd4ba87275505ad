//! The generalised bases of a move function F(n,t) that is rising in t and has period p in n.
//!
//! Each of the p bases starts with 1. If base i ends in b, its next member is b + r for the least r
//! in base j = i + b with F(j + r, r) ≥ b. A pile is expanded greedily from base 0, each term b
//! moving on b bases, and its last term is its least winning move.

use grundy_core::budget::{Lease, Meter};
use grundy_core::expr::Formula;
use grundy_core::number::Nat;
use grundy_core::{Budget, Error, Result};

use crate::theory::reach::first_passing;

/// Members in arithmetic progression. A generous F makes very long ones.
struct Run {
    first: Nat,
    step: Nat,
    last: Nat,
}

/// A place in a base: the index of a run, and a member of it.
type Cursor = (usize, Nat);

pub(super) struct Bases {
    /// What is added to n before F is applied: 1 in misère play.
    shift: u64,
    runs: Vec<Vec<Run>>,
    /// For each pair of bases i and j, the least member of j that i might still add.
    cursors: Vec<Cursor>,
    reached: Nat,
    bytes: usize,
    lease: Lease,
}

/// A greedy expansion, or only its start and its end if a long cycle of terms was skipped.
#[derive(Default)]
pub(super) struct Expansion {
    /// Each member, and how many times in a row it is taken.
    pub(super) terms: Vec<(Nat, Nat)>,
    pub(super) is_cut: bool,
}

impl Bases {
    pub(super) const MAX_PERIOD: u32 = 256;
    const MAX_BYTES: usize = 400 << 20;

    pub(super) fn new(period: usize, shift: u64) -> Self {
        let start = |_| vec![Run { first: Nat::ONE, step: Nat::ONE, last: Nat::ONE }];
        Self {
            shift,
            runs: (0..period).map(start).collect(),
            cursors: vec![(0, Nat::ONE); period * period],
            reached: Nat::ONE,
            bytes: 0,
            lease: Lease::default(),
        }
    }

    pub(super) fn period(&self) -> usize {
        self.runs.len()
    }

    fn last(&self, base: usize) -> &Nat {
        &self.runs[base][self.runs[base].len() - 1].last
    }

    fn after(&self, base: usize, member: &Nat) -> usize {
        match self.period() {
            1 => 0,
            period => (base + (member % period as u64).at_most(period)) % period,
        }
    }

    pub(super) fn members(&self, base: usize) -> impl Iterator<Item = Nat> {
        self.runs[base].iter().flat_map(|run| {
            let all =
                std::iter::successors(Some(run.first.clone()), |member| Some(member + &run.step));
            all.take_while(|member| *member <= run.last)
        })
    }

    /// Extends the bases in turn until none can grow within `pile`.
    pub(super) fn reach(&mut self, f: &Formula, pile: &Nat, budget: &Budget) -> Result<()> {
        let (mut meter, mut grew) = (budget.meter(), *pile > self.reached);
        let (mut steps, mut bits_before) = (0u64, 0);
        while std::mem::take(&mut grew) {
            for base in 0..self.period() {
                if self.last(base) >= pile || !self.grow(f, base, &mut meter)? {
                    continue;
                }
                (grew, steps) = (true, steps + 1);
                if steps % 1024 == 0 {
                    self.lease.resize(budget, self.bytes)?;
                }
                // Give up early if the latest doubling of the work came nowhere near the pile.
                let bits = self.last(base).bits();
                let is_slow = steps >> 16 > 0
                    && steps.is_power_of_two()
                    && (bits - bits_before.min(bits) + 1) * ((1 << 24) / steps)
                        < pile.bits() - bits.min(pile.bits());
                if is_slow || steps >> 26 > 0 || self.bytes > Self::MAX_BYTES {
                    return Err(Error::out_of_reach(format!(
                        "the base of `{f}` grows too slowly to reach a pile of {}",
                        pile.brief()
                    ))
                    .with_learnt(format!("the base was followed as far as {}", self.last(base).brief()))
                    .with_hint("use a smaller pile; a move function near a small multiple of t reaches thousands of digits"));
                }
                bits_before = if steps.is_power_of_two() { bits } else { bits_before };
            }
        }
        self.reached = pile.max(&self.reached).clone();
        Ok(())
    }

    /// Adds to `base`, unless no member at hand can be added to its last.
    fn grow(&mut self, f: &Formula, base: usize, meter: &mut Meter<'_>) -> Result<bool> {
        let (last, period) = (self.last(base).clone(), self.period());
        let other = self.after(base, &last);
        let mut limit = |r: &Nat| {
            meter.spend(32 + r.heap_bytes())?;
            f.at(&[r, &(r + (other as u64 + self.shift))])
        };
        let (index, step) = &mut self.cursors[base * period + other];
        let allowed = loop {
            let (allowed, run) = (limit(step)?, &self.runs[other][*index]);
            if allowed >= last {
                break allowed;
            } else if *step < run.last {
                // With one base F is rising along a run, which can then be bisected.
                let more =
                    if period == 1 { (&run.last - &*step) / &run.step - 1 } else { Nat::ZERO };
                let skip = first_passing(Nat::ONE, &more, |k| {
                    Ok(limit(&(k * &run.step + &*step))? >= last)
                })?;
                *step += skip * &run.step;
            } else if let Some(next) = self.runs[other].get(*index + 1) {
                (*index, *step) = (*index + 1, next.first.clone());
            } else {
                return Ok(false);
            }
        };
        let (first, step) = (&last + &*step, step.clone());
        let last =
            if period == 1 { (allowed - last) / &step * &step + &first } else { first.clone() };
        match self.runs[base].last_mut().filter(|run| run.step == step) {
            Some(run) => run.last = last,
            None => {
                self.bytes += 2 * (size_of::<Run>() + last.heap_bytes());
                self.runs[base].push(Run { first, step, last });
            }
        }
        Ok(true)
    }

    /// The largest member of `base` that is at most `number`, which must not be 0.
    fn floor(&self, base: usize, number: &Nat) -> Nat {
        let runs = &self.runs[base];
        let run = &runs[runs.partition_point(|run| run.first <= *number) - 1];
        if run.last <= *number {
            run.last.clone()
        } else {
            number - (number - &run.first) % &run.step
        }
    }

    /// The greedy expansion of a pile that has been reached.
    pub(super) fn expand(&self, pile: &Nat, meter: &mut Meter<'_>) -> Result<Expansion> {
        let (mut expansion, mut rest, mut base) = (Expansion::default(), pile.clone(), 0);
        let mut rest_at: Vec<Option<Nat>> =
            vec![None; if self.period() > 1 { self.period() } else { 0 }];
        while !rest.is_zero() {
            meter.spend(32 + rest.heap_bytes())?;
            // Terms that lead back to the same base repeat for as long as they fit.
            if let Some(before) = rest_at.get_mut(base).and_then(|seen| seen.replace(rest.clone()))
            {
                let lap = before - &rest;
                if rest > &lap * 2 {
                    (rest, expansion.is_cut) = (&rest % &lap + lap, true);
                    rest_at.fill(None);
                }
            }
            let member = self.floor(base, &rest);
            let repeats = self.period() == 1 && member == *self.last(0);
            let times = if repeats { &rest / &member } else { Nat::ONE };
            (rest, base) = (rest - &member * &times, self.after(base, &member));
            expansion.terms.push((member, times));
        }
        Ok(expansion)
    }
}
