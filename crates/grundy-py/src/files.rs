//! Judges' files and certificates, which Python has opened.

use std::io::{self, Read};
use std::num::NonZeroU32;

use grundy::batch::{Batch, Ending, Layout};
use grundy::{Certificate, Error, ErrorKind, Options};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::input::{GameSpec, convention};
use crate::json;
use crate::running::{Limits, warn};

/// A binary file of Python's, and its name.
#[derive(FromPyObject)]
pub struct File(Py<PyAny>, String);

impl Read for &File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes: PyBackedBytes = Python::attach(|py| {
            PyResult::Ok(self.0.bind(py).call_method1("read", (buffer.len(),))?.extract()?)
        })?;
        bytes.as_ref().read(buffer)
    }
}

/// The layout, the width of its cases and how it ends; or else a description and its position.
#[derive(FromPyObject)]
pub struct Shape(String, Option<NonZeroU32>, String, Option<String>, Option<String>);

/// About what Python takes for an answer, for each byte of its JSON.
const BYTES_PER_BYTE: u64 = 6;

#[pyfunction]
pub fn batch(
    py: Python<'_>,
    game: GameSpec,
    file: File,
    shape: Shape,
    options: (bool, Option<usize>, bool, Option<usize>, bool),
    limits: Limits,
) -> PyResult<Vec<String>> {
    let (misere, moves, value, players, guess) = options;
    let options = Options::default()
        .convention(convention(misere))
        .value(value)
        .moves(moves.unwrap_or(usize::MAX));
    let options = players.into_iter().fold(options, Options::players);
    let Shape(layout, width, ending, read, position) = shape;
    let layout = match (layout.as_str(), width) {
        ("cases", width) => Ok(Layout::Cases(width)),
        ("lines", None) => Ok(Layout::Lines),
        ("counted", None) => Ok(Layout::Counted),
        _ => Err(Error::input(
            "`layout` is \"lines\", \"counted\" or \"cases\", and only the last has a `width`",
        )),
    };
    let ending = match ending.as_str() {
        "total" => Ok(Ending::Total),
        "end" => Ok(Ending::EndOfFile),
        "zeros" => Ok(Ending::Zeros),
        _ => Err(Error::input("`until` is \"total\", \"end\" or \"zeros\"")),
    };
    let (file, name) = (&file, &file.1);
    limits.run(py, |budget| {
        let batch = match &read {
            Some(read) => game.described(read, position.as_deref(), file, name, budget),
            None => Batch::new(&game.game(budget)?, file, name, layout?, ending?),
        };
        let (mut batch, mut answers, mut bytes) = (batch?.guess(guess), Vec::new(), 0);
        while let Some(answer) = batch.next_answer(&options, budget)? {
            let text = json(&answer);
            bytes += BYTES_PER_BYTE * text.len() as u64;
            if bytes > budget.free_memory() {
                return Err(Error::new(ErrorKind::OutOfMemory, "the answers do not fit in the memory limit"));
            }
            answers.push(text);
        }
        if batch.likely_layout().is_some() {
            warn("the first line looks like a total of the rest, but was solved as a position; if it is a total, give `layout`");
        }
        Ok(answers)
    })
}

/// The claim if it holds, or else why it fails.
#[pyfunction]
pub fn verify(py: Python<'_>, file: File, limits: Limits) -> PyResult<(bool, String)> {
    limits.run(py, |budget| {
        let checked = Certificate::read(&file, &file.1)
            .and_then(|claim| claim.verify(budget).map(|()| claim));
        match checked {
            Err(error) if error.kind() == ErrorKind::Refuted => {
                Ok((false, error.message().to_owned()))
            }
            checked => Ok((true, checked?.to_string())),
        }
    })
}
