//! Misère forms, and comparisons.

use grundy::Solver;
use pyo3::prelude::*;

use crate::input::GameSpec;
use crate::json;
use crate::running::Limits;

#[pyfunction]
pub fn form(
    py: Python<'_>,
    game: GameSpec,
    words: Vec<String>,
    limits: Limits,
) -> PyResult<String> {
    limits.run(py, |budget| Ok(json(&Solver::new().form(&game.position(words, budget)?, budget)?)))
}

#[pyfunction]
pub fn compare(
    py: Python<'_>,
    first: GameSpec,
    second: GameSpec,
    to: u64,
    limits: Limits,
) -> PyResult<String> {
    limits.run(py, |budget| {
        Ok(json(&grundy::compare(&first.game(budget)?, &second.game(budget)?, to, budget)?))
    })
}

#[pyfunction]
pub fn compare_misere(
    py: Python<'_>,
    first: GameSpec,
    second: GameSpec,
    limits: Limits,
) -> PyResult<String> {
    limits.run(py, |budget| {
        Ok(json(&Solver::new().compare_misere(
            &first.line(budget)?,
            &second.line(budget)?,
            budget,
        )?))
    })
}
