//! Games as Python names them.

use std::io::Read;

use grundy::batch::Batch;
use grundy::{Budget, Convention, Game, Notation, Position, Result};
use pyo3::prelude::*;

use crate::running::call;

/// A game's word or a function's name; its `let` settings; and the function, if it is one.
#[derive(FromPyObject)]
pub struct GameSpec(String, Vec<(String, String)>, Option<Py<PyAny>>);

pub fn convention(misere: bool) -> Convention {
    if misere { Convention::Misere } else { Convention::Normal }
}

/// A setting whose name starts with `--` is that option of the command.
pub fn notation(settings: &[(String, String)], budget: &Budget) -> Result<Notation> {
    let define = |notation: Notation, (name, value): &(String, String)| match name.as_str() {
        "--row" => Ok(notation.row(value)),
        "--graph-format" => Ok(notation.graph_format(value.parse()?)),
        _ => notation.define_text(name, value),
    };
    settings.iter().try_fold(Notation::new().allow_files().with_budget(budget), define)
}

impl GameSpec {
    pub fn game(self, budget: &Budget) -> Result<Game> {
        match self.2 {
            Some(moves) => Ok(Game::from_fn(&self.0, move |heap| call(&moves, heap))),
            None => notation(&self.1, budget)?.game(&self.0),
        }
    }

    /// The position, if the word is all of one.
    pub fn line(self, budget: &Budget) -> Result<Position> {
        notation(&self.1, budget)?.line(&self.0)
    }

    /// As [`Batch::described`].
    pub fn described<'a>(
        self,
        read: &str,
        position: Option<&str>,
        input: impl Read + 'a,
        name: &str,
        budget: &Budget,
    ) -> Result<Batch<'a>> {
        Batch::described(&notation(&self.1, budget)?, &self.0, read, position, input, name)
    }

    pub fn position(self, words: Vec<String>, budget: &Budget) -> Result<Position> {
        notation(&self.1, budget)?.position([self.0].into_iter().chain(words))
    }
}
