//! The files that a game's word may name.

use std::io::Read;
use std::sync::Arc;

use grundy_core::budget::Tab;
use grundy_core::text::{Text, TextFile};
use grundy_core::{Budget, Error, Result};

use super::decode;
use super::edges::EdgeList;
use super::graphs::{self, GraphOptions};

/// The only way by which a game reads a file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Files {
    #[cfg(feature = "files")]
    may_open: bool,
    given: Vec<(String, Arc<[u8]>)>,
    readers: Option<Readers>,
}

/// They are set only when a file may be read, so a program that reads none is linked without their large tables.
#[derive(Clone, Copy, Debug)]
struct Readers {
    text: fn(&mut dyn Read, &str, u64, &Tab<'_>) -> Result<String>,
    graph: fn(GraphOptions, &TextFile, bool, &Budget) -> Result<EdgeList>,
}

const READERS: Readers = Readers {
    text: |reader, name, limit, tab| decode::read_text(reader, name, limit, tab),
    graph: GraphOptions::read,
};

fn refusal(name: Text<'_>) -> Error {
    name.error(format!("{} is a file, and files cannot be read here", name.quoted()))
}

impl Files {
    #[cfg(feature = "files")]
    pub(crate) fn allow_all(&mut self) {
        (self.may_open, self.readers) = (true, Some(READERS));
    }

    pub(crate) fn give(&mut self, name: &str, contents: &[u8]) {
        self.given.push((name.to_owned(), contents.into()));
        self.readers = Some(READERS);
    }

    /// The file called `name`, if it may be read and has at most `limit` bytes.
    pub(crate) fn read(&self, name: Text<'_>, limit: u64, tab: &Tab<'_>) -> Result<TextFile> {
        let read = self.readers.ok_or_else(|| refusal(name))?.text;
        let text = match self.given.iter().rfind(|(given, _)| given == name.as_str()) {
            Some((_, contents)) => read(&mut &contents[..], &name, limit, tab),
            #[cfg(feature = "files")]
            None if self.may_open => std::fs::File::open(name.as_str())
                .map_err(|cause| Error::io(name.as_str(), cause))
                .and_then(|mut file| read(&mut file, &name, limit, tab)),
            None => Err(refusal(name)),
        };
        Ok(TextFile { name: name.to_string(), text: text? })
    }

    /// As [`GraphOptions::read`], from the file called `name`.
    pub(crate) fn read_graph(
        &self,
        name: Text<'_>,
        options: GraphOptions,
        directed: bool,
        budget: &Budget,
    ) -> Result<EdgeList> {
        let (read, tab) = (self.readers.ok_or_else(|| refusal(name))?.graph, Tab::new(budget));
        read(options, &self.read(name, graphs::MAX_BYTES, &tab)?, directed, budget)
    }
}
