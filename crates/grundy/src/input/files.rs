//! The files that a game's word may name.

use std::fs::File;
use std::sync::Arc;

use grundy_core::text::{Source, Text};
use grundy_core::{Error, Result};

use super::decode;

/// The only way by which a game reads a file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Files {
    pub(crate) may_open: bool,
    pub(crate) given: Vec<(String, Arc<[u8]>)>,
}

impl Files {
    /// The file called `name`, if it may be read and has at most `limit` bytes.
    pub(crate) fn read(&self, name: Text<'_>, limit: u64) -> Result<Source> {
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
