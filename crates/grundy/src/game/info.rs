//! An entry of the catalogue, and the request by which it builds a game.

use grundy_core::text::Text;
use grundy_core::{Budget, Error, Result};
use serde::Serialize;

use super::builder::Capabilities;
use super::handle::Game;
use crate::input::edges::EdgeList;
use crate::input::files::Files;
use crate::input::graphs::GraphOptions;

/// A family of games, described for people.
#[derive(Debug, Serialize)]
pub struct GameInfo {
    /// What the family is called; for most, the start of the game's word.
    pub name: &'static str,
    /// The game's word and the position words, in outline.
    pub usage: &'static str,
    /// The game in one line.
    pub summary: &'static str,
    /// The rules in plain words.
    pub rules: &'static str,
    /// A position to paste after `grundy solve`.
    pub example: &'static str,
    /// Who first studied or solved the game.
    pub credit: &'static str,
    #[serde(skip)]
    pub(crate) build: fn(&Request<'_>) -> Result<Game>,
}

/// A game's word, on its way to the family that it names.
pub(crate) struct Request<'a> {
    pub(crate) entry: &'static GameInfo,
    pub(crate) word: Text<'a>,
    /// What follows the first colon.
    pub(crate) parameter: Option<Text<'a>>,
    pub(crate) files: &'a Files,
    pub(crate) graphs: GraphOptions,
    pub(crate) budget: &'a Budget,
    /// Whether a file was read.
    pub(crate) has_read: std::cell::Cell<bool>,
}

impl<'a> Request<'a> {
    /// Adds the family's usage and example to an error.
    pub(crate) fn advise(&self, error: Error) -> Error {
        error.with_hint(format!("write `{}`, as in `{}`", self.entry.usage, self.entry.example))
    }

    /// The parameter, which must be there; `what` names it in the error.
    pub(crate) fn required(&self, what: &str) -> Result<Text<'a>> {
        self.parameter.filter(|parameter| !parameter.is_empty()).ok_or_else(|| {
            self.advise(
                self.word.end().error(format!("`{}` needs {what} after a colon", self.entry.name)),
            )
        })
    }

    /// The edges in the file that the parameter names, and the game's name.
    pub(crate) fn edges(&self, directed: bool) -> Result<(String, EdgeList)> {
        self.has_read.set(true);
        let name = self.required("a file's name")?;
        let list = self.files.read_graph(name, self.graphs, directed, self.budget)?;
        Ok((format!("{}:{}", self.entry.name, name.as_str()), list))
    }

    /// A game that has no parameter.
    pub(crate) fn plain(&self, can: impl Into<Capabilities>) -> Result<Game> {
        match self.parameter {
            Some(extra) => {
                Err(self.advise(extra.error(format!("`{}` takes no parameter", self.entry.name))))
            }
            None => Ok(Game::new(self.entry.name, can)),
        }
    }
}
