//! The list of games. A new game is one file and one line here.

use grundy_core::text::{Source, Text, nearest};
use grundy_core::{Error, Result};
use serde::Serialize;

use super::edges::FirstLine;
use super::{
    Game, all_but, chomp, cram, dynamic, graph, grundy, hackenbush, hex, imitation, lasker, moore,
    nim, octal, pilesize, plainim, rules, staircase, subtract, wythoff,
};

static CATALOGUE: &[GameInfo] = &[
    nim::ENTRY,
    subtract::ENTRY,
    all_but::ENTRY,
    octal::CODE,
    octal::KAYLES,
    octal::DAWSON_KAYLES,
    octal::DAWSON_CHESS,
    octal::OFFICERS,
    octal::TREBLECROSS,
    grundy::ENTRY,
    lasker::ENTRY,
    plainim::ENTRY,
    moore::ENTRY,
    staircase::ENTRY,
    wythoff::ENTRY,
    dynamic::ONE_PILE,
    dynamic::FIBONACCI,
    pilesize::ENTRY,
    dynamic::TWO_PILE,
    dynamic::TWO_PILE_GAP,
    imitation::ENTRY,
    cram::ENTRY,
    chomp::ENTRY,
    hex::ENTRY,
    graph::ENTRY,
    hackenbush::ENTRY,
    rules::ENTRY,
];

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

impl GameInfo {
    /// Every family that can be solved.
    pub fn all() -> &'static [Self] {
        CATALOGUE
    }

    /// The family that a name or a game's word refers to. The error suggests the nearest name.
    pub fn find(word: &str) -> Result<&'static Self> {
        if rules::is_rules(word) {
            return Self::named(Text::new(rules::ENTRY.name));
        }
        let word = Text::new(if octal::is_code(word) { octal::CODE.name } else { word });
        Self::named(word.split_once(":").map_or(word, |(name, _)| name))
    }

    pub(crate) fn named(name: Text<'_>) -> Result<&'static Self> {
        let wanted = name.to_lowercase().replace('_', "-");
        CATALOGUE.iter().find(|entry| entry.name == wanted).ok_or_else(|| {
            let hint = match nearest(&wanted, CATALOGUE.iter().map(|entry| entry.name)) {
                Some(near) => format!("did you mean `{near}`? `grundy games` lists them all"),
                None => "`grundy games` lists the games".to_owned(),
            };
            name.error(format!("there is no game called {}", name.quoted())).with_hint(hint)
        })
    }
}

/// A game's word, on its way to the family that it names.
pub(crate) struct Request<'a> {
    pub(crate) entry: &'static GameInfo,
    pub(crate) word: Text<'a>,
    /// What follows the first colon.
    pub(crate) parameter: Option<Text<'a>>,
    pub(crate) files: &'a dyn Files,
    pub(crate) first_line: FirstLine,
    /// Whether [`Request::file`] was called.
    pub(crate) has_read: std::cell::Cell<bool>,
}

/// The only way by which a game reads a file.
pub(crate) trait Files {
    /// The file called `name`, if files are allowed and it has at most `limit` bytes.
    fn read(&self, name: Text<'_>, limit: u64) -> Result<Source>;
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

    /// The file that the parameter names, of at most `limit` bytes.
    pub(crate) fn file(&self, limit: u64) -> Result<Source> {
        self.has_read.set(true);
        self.files.read(self.required("a file's name")?, limit)
    }

    /// A game that has no parameter.
    pub(crate) fn plain(&self, family: impl super::Family) -> Result<Game> {
        match self.parameter {
            Some(extra) => {
                Err(self.advise(extra.error(format!("`{}` takes no parameter", self.entry.name))))
            }
            None => Ok(Game::new(self.entry.name, family)),
        }
    }
}
