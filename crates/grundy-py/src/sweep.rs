//! A sweep, step by step, so that Python can hand its games to a cluster.

use std::path::PathBuf;

use grundy::{Error, Result};
use pyo3::prelude::*;

use crate::input::notation;
use crate::running::{Limits, raise};

#[pyclass]
pub struct Sweep(Option<grundy::Sweep>);

impl Sweep {
    fn open(&mut self) -> Result<&mut grundy::Sweep> {
        self.0.as_mut().ok_or_else(closed)
    }
}

fn closed() -> Error {
    Error::input("this sweep is closed")
}

#[pymethods]
impl Sweep {
    /// The time and the memory of `each` are for one game.
    #[new]
    fn new(
        py: Python<'_>,
        patterns: Vec<String>,
        settings: Vec<(String, String)>,
        to: u64,
        out: Option<PathBuf>,
        each: Limits,
    ) -> PyResult<Self> {
        Limits::NONE.run(py, |budget| {
            let mut sweep = grundy::Sweep::new([], to)?.with_time(each.time()).with_memory(each.1);
            let notation = notation(&settings, budget)?;
            for pattern in &patterns {
                notation.each_game(pattern, |game| sweep.include(game))?;
            }
            out.map_or(Ok(()), |path| sweep.resume(path))?;
            Ok(Self(Some(sweep)))
        })
    }

    fn pending(&self) -> Vec<&str> {
        self.0.as_ref().map(grundy::Sweep::pending).unwrap_or_default()
    }

    fn add(&mut self, py: Python<'_>, record: &str) -> PyResult<()> {
        let malformed = |cause| Error::input(format!("a worker sent a malformed record: {cause}"));
        let added =
            py.detach(|| self.open()?.add(serde_json::from_str(record).map_err(malformed)?));
        added.map_err(|error| raise(py, error))
    }

    fn run(&mut self, py: Python<'_>, threads: usize) -> PyResult<()> {
        Limits(f64::INFINITY, u64::MAX, threads).run(py, |budget| self.open()?.run(budget))
    }

    fn finish(&mut self, py: Python<'_>) -> PyResult<Vec<String>> {
        Limits::NONE.run(py, |_| {
            Ok(self.0.take().ok_or_else(closed)?.finish()?.iter().map(crate::json).collect())
        })
    }

    /// Lets go of the file.
    fn close(&mut self) {
        self.0 = None;
    }
}
