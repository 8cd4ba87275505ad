//! The files that a game's word may name.

use std::fs::File;
use std::sync::Arc;

use grundy_core::text::{Source, Text};
use grundy_core::{Error, Result};

use super::{Notation, decode};
use crate::games::catalogue::Files;

#[derive(Clone, Debug, Default)]
pub(super) struct Shelf {
    may_open: bool,
    given: Vec<(String, Arc<[u8]>)>,
}

impl Notation {
    /// Lets a game's word name any file that the process can read, as `graph:edges.csv` does.
    ///
    /// Without this such a word is refused, so words from strangers cannot reach the file system.
    #[must_use]
    pub fn allow_files(mut self) -> Self {
        self.files.may_open = true;
        self
    }

    /// Supplies the `contents` of a file called `name`, which a game's word may then name even if
    /// files are not allowed. Nothing is opened.
    #[must_use]
    pub fn with_file(mut self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.files.given.push((name.to_owned(), contents.as_ref().into()));
        self
    }
}

impl Files for Shelf {
    fn read(&self, name: Text<'_>, limit: u64) -> Result<Source> {
        let text =
            match self.given.iter().rfind(|(given, _)| given == name.as_str()) {
                Some((_, contents)) => decode::read_text(&contents[..], &name, limit),
                None if self.may_open => File::open(name.as_str())
                    .map_err(|cause| Error::io(name.as_str(), cause))
                    .and_then(|file| decode::read_text(file, &name, limit)),
                None => Err(name
                    .error(format!("{} is a file, and files cannot be read here", name.quoted()))),
            };
        Ok(Source { name: name.to_string(), text: text? })
    }
}
