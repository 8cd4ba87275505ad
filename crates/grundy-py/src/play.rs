//! Games played out, and drills.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use grundy::play::{Level, Opponent, Question, Trainer};
use grundy::{Move, Position};
use pyo3::prelude::*;

use crate::input::{GameSpec, convention};
use crate::json;
use crate::running::Limits;

/// A position between two turns.
#[pyclass(frozen)]
pub struct Board(Position);

/// A move in words, and where it leads.
type Played = (String, Board);

fn played(step: Move) -> Played {
    (step.text, Board(step.to))
}

#[pymethods]
impl Board {
    #[new]
    fn new(py: Python<'_>, game: GameSpec, words: Vec<String>, limits: Limits) -> PyResult<Self> {
        limits.run(py, |budget| game.position(words, budget).map(Self))
    }

    fn words(&self) -> Vec<String> {
        self.0.words()
    }

    fn draw(&self) -> String {
        self.0.draw().unwrap_or_else(|| self.0.to_string())
    }

    fn is_over(&self, py: Python<'_>, limits: Limits) -> PyResult<bool> {
        limits.run(py, |budget| Ok(self.0.moves(1, budget)?.moves.is_empty()))
    }

    fn after(&self, py: Python<'_>, typed: &str, limits: Limits) -> PyResult<Played> {
        limits.run(py, |budget| self.0.read_move(typed, budget).map(played))
    }
}

#[pyclass(frozen)]
pub struct Player(Mutex<Opponent>);

#[pymethods]
impl Player {
    #[new]
    fn new(py: Python<'_>, level: &str, misere: bool, seed: u64) -> PyResult<Self> {
        let level: Level = level.parse().map_err(|error| crate::running::raise(py, error))?;
        Ok(Self(Mutex::new(Opponent::new(level, convention(misere), seed))))
    }

    fn reply(&self, py: Python<'_>, board: &Board, limits: Limits) -> PyResult<Option<Played>> {
        limits.run(py, |budget| {
            let mut opponent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            Ok(opponent.reply(&board.0, budget)?.map(|reply| played(reply.choice)))
        })
    }
}

#[pyclass(frozen)]
pub struct Drill(grundy::play::Drill);

#[pymethods]
impl Drill {
    #[new]
    fn new(
        py: Python<'_>,
        game: GameSpec,
        misere: bool,
        seed: u64,
        number: usize,
        limits: Limits,
    ) -> PyResult<Self> {
        limits.run(py, |budget| {
            Trainer::new(&game.game(budget)?, convention(misere), seed)
                .drill(number, budget)
                .map(Self)
        })
    }

    /// The position, whether the question is who should start, and the level.
    fn describe(&self) -> (Board, bool, usize) {
        (Board(self.0.position.clone()), self.0.question == Question::Turn, self.0.level)
    }

    /// Also gives any explanation as text.
    fn mark(
        &self,
        py: Python<'_>,
        answer: &str,
        limits: Limits,
    ) -> PyResult<(String, Option<String>)> {
        limits.run(py, |budget| {
            let marking = self.0.mark(answer, Duration::ZERO, budget)?;
            Ok((json(&marking), marking.explanation.map(|explanation| explanation.to_string())))
        })
    }
}
