//! The outcome of one state, by a search that stops at the first winning move.
//!
//! The smallest options come first, since they are the soonest settled. A long range is opened from both ends, a few
//! items at a time, so that it need never be gone through if a move near an end wins.

use grundy_core::budget::{Lease, Meter};
use grundy_core::number::Nat;
use grundy_core::{Budget, Convention, Result};

use crate::program::Program;
use crate::scattered::Scattered;
use crate::state::{self, State};
use crate::walker::{Event, GO_ON, STOP};

#[derive(Default)]
pub(crate) struct Probe {
    /// 0 for a state that loses, and 1 for one that wins.
    known: Scattered,
}

struct Frame {
    state: State,
    /// How many items have been taken from each end of a range, and whether that was all of them.
    ends: i64,
    is_whole: bool,
    has_move: bool,
    /// The options that are still to be tried, the next one last.
    waiting: Vec<(Nat, State)>,
    bytes: usize,
}

impl Frame {
    fn new(state: State) -> Self {
        Self { ends: 0, is_whole: false, has_move: false, waiting: Vec::new(), bytes: 0, state }
    }
}

fn weight(state: &[i64]) -> Nat {
    if state::is_small(state) {
        state.iter().map(|&word| Nat::new(word as u64)).fold(Nat::ZERO, |sum, number| sum + number)
    } else {
        state::numbers(state).into_iter().map(Nat::from).fold(Nat::ZERO, |sum, number| sum + number)
    }
}

enum Opened {
    Wins,
    Waits,
    /// A move may lead round in a circle.
    Rises,
}

impl Probe {
    #[inline]
    pub(crate) fn get(&self, state: &[i64]) -> Option<u32> {
        self.known.get(state)
    }

    /// False if it meets a move that is not sure to make progress.
    pub(crate) fn solve(
        &mut self,
        program: &Program,
        root: &[i64],
        convention: Convention,
        budget: &Budget,
    ) -> Result<bool> {
        let (mut stack, mut meter) = (vec![Frame::new(State::from_slice(root))], budget.meter());
        let (mut lease, mut bytes) = (Lease::default(), 0);
        while self.get(root).is_none() {
            meter.spend(48)?;
            let depth = stack.capacity();
            let Some(top) = stack.last_mut() else { break };
            let wins = match top.waiting.last().map(|next| self.get(&next.1)) {
                Some(Some(0)) => true,
                Some(Some(_)) => {
                    top.waiting.pop();
                    continue;
                }
                Some(None) => {
                    let next = top.waiting[top.waiting.len() - 1].1.clone();
                    stack.push(Frame::new(next));
                    continue;
                }
                None if top.is_whole => convention == Convention::Misere && !top.has_move,
                None => {
                    bytes -= top.bytes;
                    let mut charge = |more: usize| {
                        lease.resize(budget, 2 * (bytes + more + depth * size_of::<Frame>()))
                    };
                    let opened = self.open(program, top, convention, &mut meter, &mut charge)?;
                    bytes += top.bytes;
                    match opened {
                        Opened::Wins => true,
                        Opened::Waits => continue,
                        Opened::Rises => return Ok(false),
                    }
                }
            };
            self.known.set(&top.state, wins.into());
            self.known.account(budget)?;
            bytes -= top.bytes;
            stack.pop();
        }
        Ok(true)
    }

    /// An option of `state` that is known to lose.
    pub(crate) fn win(
        &self,
        program: &Program,
        state: &[i64],
        budget: &Budget,
    ) -> Result<Option<State>> {
        let (mut found, mut is_over, mut meter) = (None, false, budget.meter());
        for ends in std::iter::successors(Some(2i64), |ends| ends.checked_mul(8)) {
            let is_whole = program.walk_ends(state, Some(ends), &mut |event| {
                meter.spend(16)?;
                let next = match event {
                    Event::Turn => return GO_ON,
                    Event::Win => None,
                    Event::Move(parts) => parts.state(),
                };
                found = next.filter(|next| self.get(next) == Some(0)).map(State::from_slice);
                is_over |= next.is_none();
                if found.is_some() { STOP } else { GO_ON }
            })?;
            if is_whole || is_over || found.is_some() {
                break;
            }
        }
        Ok(found)
    }

    /// Lists more of the options of a state.
    fn open(
        &self,
        program: &Program,
        Frame { state, ends, is_whole, has_move, waiting, bytes }: &mut Frame,
        convention: Convention,
        meter: &mut Meter<'_>,
        charge: &mut dyn FnMut(usize) -> Result<()>,
    ) -> Result<Opened> {
        let (own, mut opened) = (weight(state), Opened::Waits);
        (*ends, *bytes) = ((8 * *ends).clamp(2, 1 << 56), 16 * state.len());
        *is_whole = program.walk_ends(state, Some(*ends), &mut |event| {
            meter.spend(16)?;
            let next = match event {
                Event::Turn => return GO_ON,
                Event::Win => None,
                Event::Move(parts) => parts.state(),
            };
            *has_move = true;
            let Some(next) = next else {
                opened =
                    if convention == Convention::Normal { Opened::Wins } else { Opened::Waits };
                return if convention == Convention::Normal { STOP } else { GO_ON };
            };
            let weight = weight(next);
            if !program.descent().ends && (&weight, next) >= (&own, &state[..]) {
                opened = Opened::Rises;
                return STOP;
            }
            match self.get(next) {
                Some(0) => opened = Opened::Wins,
                Some(_) => {}
                None => {
                    waiting.push((weight, State::from_slice(next)));
                    *bytes += size_of::<(Nat, State)>() + 16 * next.len();
                    meter.spend(32).and_then(|()| charge(*bytes))?;
                }
            }
            if matches!(opened, Opened::Wins) { STOP } else { GO_ON }
        })?;
        waiting.sort_unstable_by(|a, b| b.cmp(a));
        Ok(opened)
    }
}
