//! Everything that is known about the states of one set of rules.

use std::ops::RangeInclusive;
use std::sync::Arc;

use grundy_core::number::Nat;
use grundy_core::text::listing;
use grundy_core::{Budget, Convention, Error, Outcome, Result, Value};
use grundy_engine::heaps::store::Store;
use grundy_engine::heaps::table::Generator;
use grundy_engine::retrograde::Headway;

use crate::backend::grid::{UNKNOWN, WIN};
use crate::backend::{BackendKind, Goal};
use crate::graph::Graph;
use crate::memo::{Cycle, Memo};
use crate::program::Program;
use crate::shortcut::{Marks, Probe, Runs};
use crate::state::State;

/// How a value was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    Table,
    Retrograde,
    /// Run by run.
    Runs,
    /// Outcomes as bits, marked from each losing state.
    Marks,
    /// A search that stops at the first winning move.
    Probe,
}

pub struct Tables {
    program: Arc<Program>,
    normal: Memo,
    /// Used only if the rules never split.
    misere: Memo,
    /// In normal play, where the values cost too much. A cell that is not 0 is a win.
    outcomes: Memo,
    graph: Graph,
    runs: Runs,
    /// These are for each convention.
    marks: [Marks; 2],
    probes: [Probe; 2],
}

impl Tables {
    pub fn new(program: &Arc<Program>, backend: BackendKind) -> Self {
        // A cell also shows that play ends, unless that is known of all states.
        let memo = |convention, is_outcome: bool| {
            Memo::new(
                program,
                Goal { convention, stops_early: is_outcome && program.descent().ends },
                backend,
            )
        };
        Self {
            program: program.clone(),
            normal: memo(Convention::Normal, false),
            misere: memo(Convention::Misere, true),
            outcomes: memo(Convention::Normal, true),
            runs: Runs::default(),
            marks: Default::default(),
            probes: Default::default(),
            graph: Graph::default(),
        }
    }

    /// The value of `state`, if it is known to be a nimber and play from it ends.
    #[inline]
    pub fn known(&self, state: &[i64]) -> Option<u32> {
        Some(self.normal.get(state))
            .filter(|&cell| cell < UNKNOWN)
            .or_else(|| self.runs.get(state))
            .filter(|&cell| cell < WIN)
    }

    /// Whether `state` is known to lose or to win, and how.
    #[inline]
    pub fn known_outcome(&self, state: &[i64], convention: Convention) -> Option<(Outcome, Means)> {
        let of = |memo: &Memo| Some((memo.get(state), Means::Table)).filter(|it| it.0 < UNKNOWN);
        let cell = match convention {
            Convention::Normal => of(&self.normal)
                .or_else(|| of(&self.outcomes))
                .or_else(|| Some((self.runs.get(state)?, Means::Runs))),
            Convention::Misere => of(&self.misere),
        };
        let cell =
            cell.or_else(|| Some((self.marks[convention as usize].get(state)?, Means::Marks)));
        let (cell, means) =
            cell.or_else(|| Some((self.probes[convention as usize].get(state)?, Means::Probe)))?;
        Some((Outcome::lost_if(cell == 0), means))
    }

    /// Marks the outcomes in a box with at least these `sides`, if the rules allow it. They must never split.
    pub fn mark(&mut self, sides: &[i64], convention: Convention, budget: &Budget) -> Result<bool> {
        self.marks[convention as usize].cover(&self.program, sides, convention, budget)
    }

    /// Whether [`Tables::mark`] may well succeed.
    pub fn may_mark(program: &Program) -> bool {
        Marks::may_apply(program)
    }

    /// Visits the losing states from `low` to `high` in each number, in dictionary order, until `visit` returns false.
    /// The box must have been marked.
    pub fn each_marked(
        &self,
        low: i64,
        high: i64,
        convention: Convention,
        visit: &mut dyn FnMut(&[i64]) -> Result<bool>,
    ) -> Result<()> {
        self.marks[convention as usize].each(low, high, visit)
    }

    /// Tabulates outcomes until that of `state` is known. It is false if play from it can go round in a circle. The rules
    /// must never split.
    pub fn sweep_outcome(
        &mut self,
        state: &[i64],
        convention: Convention,
        budget: &Budget,
    ) -> Result<bool> {
        let sides: State = state.iter().map(|number| number.saturating_add(1)).collect();
        if crate::state::is_small(state) && self.mark(&sides, convention, budget)? {
            return Ok(true);
        }
        if convention == Convention::Misere || !self.program.descent().ends {
            return Ok(self.cell(state, convention, budget)?.is_some());
        }
        Ok(self.outcomes.value(&self.program, state, &|_| false, budget).map_err(advise)?.is_ok())
    }

    /// Searches until the outcome of `state` is known. It is false if that method does not suit the rules, which must
    /// never split.
    pub fn probe(
        &mut self,
        state: &[i64],
        convention: Convention,
        budget: &Budget,
    ) -> Result<bool> {
        self.probes[convention as usize].solve(&self.program, state, convention, budget)
    }

    /// The option by which [`Tables::probe`] found that `state` wins, if it is one state.
    pub fn probed_win(
        &self,
        state: &[i64],
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<State>> {
        self.probes[convention as usize].win(&self.program, state, budget)
    }

    /// Goes run by run until the value of `state` is known. It is false if that method does not suit the rules.
    pub fn run_to(&mut self, state: &[i64], budget: &Budget) -> Result<bool> {
        match state {
            &[heap] => self.runs.reach(&self.program, heap, budget),
            _ => Ok(false),
        }
    }

    /// If `state` was valued by runs, and each move from it leaves one heap: those of this `value`, as ranges.
    pub fn runs_to(
        &self,
        state: &[i64],
        value: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<RangeInclusive<i64>>>> {
        match self.runs.get(state) {
            Some(..WIN) => self.runs.options(&self.program, state[0], value, budget),
            _ => Ok(None),
        }
    }

    /// The cell of `state`, or `None` if play from it can go round in a circle.
    #[inline]
    pub fn cell(
        &mut self,
        state: &[i64],
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        let memo = match convention {
            Convention::Normal => &mut self.normal,
            Convention::Misere => &mut self.misere,
        };
        if let cell @ ..UNKNOWN = memo.get(state) {
            return Ok(Some(cell));
        }
        if let Some(cell) = self.runs.get(state).filter(|_| convention == Convention::Normal) {
            return Ok(Some(cell));
        }
        if self.graph.circles(state) {
            return Ok(None);
        }
        match memo
            .value(&self.program, state, &|state| self.graph.circles(state), budget)
            .map_err(advise)?
        {
            Ok(cell) => Ok(Some(cell)),
            Err(cycle) if self.program.splits() => Err(refuse(&cycle)),
            Err(_) => Ok(None),
        }
    }

    #[inline]
    pub fn is_known(&self, state: &[i64], convention: Convention) -> bool {
        (if convention == Convention::Normal { &self.normal } else { &self.misere }).get(state)
            < UNKNOWN
            || convention == Convention::Normal && self.runs.get(state).is_some()
    }

    /// Sweeps the box with these `sides`, so that most of its cells are then known.
    pub fn cover(&mut self, sides: &[i64], convention: Convention, budget: &Budget) -> Result<()> {
        let memo = match convention {
            Convention::Normal => &mut self.normal,
            Convention::Misere => &mut self.misere,
        };
        let sides =
            sides.iter().zip(&memo.grid.layout.sides).map(|(&new, &old)| new.max(old)).collect();
        memo.cover(&self.program, sides, budget)
    }

    /// Whether play from `state` can go round in a circle.
    pub fn circles(&mut self, state: &[i64], play: Convention, budget: &Budget) -> Result<bool> {
        let play = if self.program.splits() { Convention::Normal } else { play };
        Ok(!self.program.descent().ends && self.cell(state, play, budget)?.is_none())
    }

    /// The value of `state` in normal play.
    pub fn value(&mut self, state: &[i64], budget: &Budget) -> Result<(Value, Means)> {
        let means = if self.runs.get(state).is_some() { Means::Runs } else { Means::Table };
        Ok(match self.cell(state, Convention::Normal, budget)? {
            Some(WIN) => (Value::Win, means),
            Some(value) => (Nat::from(value).into(), means),
            None => {
                let place = self.graph.reach(&self.program, state, budget).map_err(advise)?;
                (self.graph.value(place), Means::Retrograde)
            }
        })
    }

    /// Measures the move from `state`, which circles, to `next` or to nothing.
    pub fn headway(
        &mut self,
        state: &[i64],
        next: Option<&[i64]>,
        budget: &Budget,
    ) -> Result<Headway> {
        let place = self.graph.reach(&self.program, state, budget).map_err(advise)?;
        Ok(self.graph.headway(place, next))
    }
}

/// The values of single heaps.
impl Generator for Tables {
    fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()> {
        let known = self.normal.grid.len();
        if known < len {
            // Heaps from a checkpoint are not computed again.
            if known < values.len() {
                self.normal.recall(values, budget)?;
            }
            self.normal.cover(&self.program, State::from_elem(len as i64, 1), budget)?;
        }
        // With cycles, the graph of the last heap often holds all the others.
        if !self.graph.is_empty() {
            self.value(&[len as i64 - 1], budget)?;
        }
        for heap in values.len()..len {
            let value = match self.known(&[heap as i64]) {
                Some(value) => value,
                None => {
                    let (value, _) = self.value(&[heap as i64], budget)?;
                    value.to_u64().ok_or_else(|| {
                        Error::input(format!(
                            "heap {heap} has the value `{value}`, so the values are not a sequence of numbers"
                        ))
                    })? as u32
                }
            };
            values.push(value, budget)?;
        }
        Ok(())
    }
}

fn advise(error: Error) -> Error {
    if error.is_limit() && error.hint().is_none() {
        error.with_hint(
            "every state that play can reach must be listed; try a smaller one, and check that \
             the rules do not let a number grow for ever",
        )
    } else {
        error
    }
}

fn refuse(Cycle(states): &Cycle) -> Error {
    let round: Vec<String> =
        states.iter().chain(&states[..1]).map(|s| crate::state::spell(s)).collect();
    Error::input(format!(
        "play can return to a state, which rules that split must not allow: {}",
        listing(&round, " -> ")
    ))
    .with_hint(
        "make sure that no part of a result can lead back, with a condition such as `if n > 0`",
    )
}
