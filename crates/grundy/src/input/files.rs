//! The files that a game's word may name.

use std::sync::Arc;

use grundy_core::Result;
use grundy_core::budget::Tab;
use grundy_core::text::{Text, TextFile};

use super::decode;

/// The only way by which a game reads a file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Files {
    #[cfg(feature = "files")]
    pub(crate) may_open: bool,
    pub(crate) given: Vec<(String, Arc<[u8]>)>,
}

impl Files {
    /// The file called `name`, if it may be read and has at most `limit` bytes.
    pub(crate) fn read(&self, name: Text<'_>, limit: u64, tab: &Tab<'_>) -> Result<TextFile> {
        let text =
            match self.given.iter().rfind(|(given, _)| given == name.as_str()) {
                Some((_, contents)) => decode::read_text(&contents[..], &name, limit, tab),
                #[cfg(feature = "files")]
                None if self.may_open => std::fs::File::open(name.as_str())
                    .map_err(|cause| grundy_core::Error::io(name.as_str(), cause))
                    .and_then(|file| decode::read_text(file, &name, limit, tab)),
                None => Err(name
                    .error(format!("{} is a file, and files cannot be read here", name.quoted()))),
            };
        Ok(TextFile { name: name.to_string(), text: text? })
    }
}
