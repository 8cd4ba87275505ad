//! The mex rule over the walker's moves.

use grundy_core::budget::Meter;
use grundy_core::{Budget, Error, Result};

use super::contract::{Backend, Goal};
use super::grid::{self, Grid, UNKNOWN, VALUE, WIN};
use super::native::Mover;
use crate::program::Program;
use crate::state::State;
use crate::walker::{Event, GO_ON, STOP};

/// The most unknown options that one visit to a state collects.
const BATCH: usize = 1 << 16;

pub(super) struct Plain(pub(super) Goal);

impl Backend for Plain {
    fn sweep(
        &mut self,
        program: &Program,
        grid: &mut Grid,
        end: usize,
        budget: &Budget,
    ) -> Result<()> {
        let (mut options, mut meter) = (Options::default(), budget.meter());
        while grid.swept < end {
            meter.spend(32)?;
            let state = grid.layout.state(grid.swept);
            let cell_of =
                |part: &[i64]| grid.layout.index(part).map_or(UNKNOWN, |at| grid.cells[at]);
            match options.visit(program, self.0, &state, cell_of, &mut meter) {
                Ok(Some(cell)) => grid.set(grid.swept, cell),
                Err(error) if error.is_limit() => return Err(error),
                _ => options.missing.clear(),
            }
            grid.swept += 1;
        }
        Ok(())
    }
}

/// The options of one state.
#[derive(Default)]
pub(crate) struct Options {
    /// Parts whose cells are unknown, in order. The caller takes them.
    pub(crate) missing: Vec<State>,
    /// The values of the other options, as bits.
    seen: Vec<u64>,
    pub(crate) mover: Mover,
}

impl Options {
    /// After a visit that lacked options: the values of the others, if they are all below 64 and `missing` has the rest.
    pub(crate) fn known_values(&self) -> Option<u64> {
        (self.seen.len() <= 1 && self.missing.len() < BATCH)
            .then(|| self.seen.first().copied().unwrap_or(0))
    }

    /// The cell of `state` if all its options are known. Otherwise it lists some that are not.
    pub(crate) fn visit(
        &mut self,
        program: &Program,
        Goal { convention, stops_early }: Goal,
        state: &[i64],
        cell_of: impl Fn(&[i64]) -> u32,
        meter: &mut Meter<'_>,
    ) -> Result<Option<u32>> {
        let Self { missing, seen, mover } = self;
        let tidy = |missing: &mut Vec<State>| {
            missing.sort_unstable();
            missing.dedup();
            missing.len()
        };
        let mut verdict = None;
        seen.clear();
        mover.walk(program, state, &mut |event| {
            let parts = match event {
                Event::Turn => return meter.spend(8).and(GO_ON),
                Event::Win => {
                    verdict = Some(WIN);
                    return STOP;
                }
                Event::Move(parts) => parts,
            };
            let mut sum = if parts.state().is_none() { grid::empty(convention) } else { 0 };
            for (part, copies) in parts {
                meter.spend(4 + part.len())?;
                let cell = cell_of(part);
                if cell >= UNKNOWN {
                    missing.push(State::from_slice(part));
                }
                sum = grid::plus(sum, if copies % 2 == 0 { cell & !VALUE } else { cell });
            }
            if sum == 0 && stops_early {
                verdict = Some(1);
                return STOP;
            }
            if sum < WIN {
                let word = sum as usize / 64;
                if word >= seen.len() {
                    seen.resize(word + 1, 0);
                }
                seen[word] |= 1 << (sum % 64);
            }
            if missing.len() >= 2 * BATCH && tidy(missing) >= BATCH { STOP } else { GO_ON }
        })?;
        if verdict.is_some() {
            missing.clear();
        }
        if verdict.is_some() || tidy(missing) > 0 {
            return Ok(verdict);
        }
        let full = seen.iter().take_while(|&&word| word == u64::MAX).count();
        let mex = 64 * full as u32 + seen.get(full).map_or(0, |word| word.trailing_ones());
        if mex > VALUE {
            return Err(Error::out_of_reach("these rules give a value of 2^30 or more"));
        }
        Ok(Some(grid::conclude(convention, mex, || seen.first().is_some_and(|w| w & 2 != 0))))
    }
}
