//! Games given by a Python function. Python numbers the states, so here they are numbers.

use grundy::{Convention, Moves, Outcome, Result, Ruleset, Searcher};
use pyo3::prelude::*;

use crate::input::convention;
use crate::running::{Limits, call};

struct Function(Py<PyAny>);

impl Ruleset for Function {
    type Position = u64;

    fn moves(&self, &state: &u64, moves: &mut Moves<u64>) -> Result<()> {
        call(&self.0, state)?.into_iter().try_for_each(|parts| moves.push_sum(parts))
    }

    fn key(&self, &state: &u64) -> Option<u128> {
        Some(state.into())
    }
}

/// The value in normal play; in misère play 0 for a loss and 1 for a win.
fn worth(
    searcher: &mut Searcher<Function>,
    parts: &[u64],
    misere: bool,
    budget: &grundy::Budget,
) -> Result<u64> {
    Ok(if misere {
        u64::from(searcher.outcome(parts, Convention::Misere, budget)? == Outcome::N)
    } else {
        searcher.value(parts, budget)?.to_u64().unwrap_or(u64::MAX)
    })
}

/// The worth of a sum, and if they are wanted the sums that its winning moves lead to.
#[pyfunction]
pub fn search(
    py: Python<'_>,
    moves: Py<PyAny>,
    parts: Vec<u64>,
    misere: bool,
    wants_moves: bool,
    limits: Limits,
) -> PyResult<(u64, Vec<Vec<u64>>)> {
    let mut searcher = Searcher::new(Function(moves));
    limits.run(py, |budget| {
        let worth = worth(&mut searcher, &parts, misere, budget)?;
        let winning =
            wants_moves.then(|| searcher.winning_moves(&parts, convention(misere), budget));
        Ok((worth, winning.transpose()?.unwrap_or_default()))
    })
}

/// The worth of each state alone.
#[pyfunction]
pub fn search_heaps(
    py: Python<'_>,
    moves: Py<PyAny>,
    states: Vec<u64>,
    misere: bool,
    limits: Limits,
) -> PyResult<Vec<u64>> {
    let mut searcher = Searcher::new(Function(moves));
    limits.run(py, |budget| {
        let each =
            |&state| budget.check().and_then(|()| worth(&mut searcher, &[state], misere, budget));
        states.iter().map(each).collect()
    })
}
