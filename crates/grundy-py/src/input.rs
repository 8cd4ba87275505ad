//! Games as Python names them.

use grundy::{Convention, Game, Notation, Position, Result};
use pyo3::prelude::*;

use crate::running::call;

/// A game's word or a function's name; its `let` settings; and the function, if it is one.
#[derive(FromPyObject)]
pub struct GameSpec(String, Vec<(String, String)>, Option<Py<PyAny>>);

pub fn convention(misere: bool) -> Convention {
    if misere { Convention::Misere } else { Convention::Normal }
}

pub fn notation(settings: &[(String, String)]) -> Result<Notation> {
    let define =
        |notation: Notation, (name, value): &(String, String)| notation.define_text(name, value);
    settings.iter().try_fold(Notation::new().allow_files(), define)
}

impl GameSpec {
    pub fn game(self) -> Result<Game> {
        match self.2 {
            Some(moves) => Ok(Game::from_fn(&self.0, move |heap| call(&moves, heap))),
            None => notation(&self.1)?.game(&self.0),
        }
    }

    pub fn position(self, words: Vec<String>) -> Result<Position> {
        notation(&self.1)?.position([self.0].into_iter().chain(words))
    }
}
