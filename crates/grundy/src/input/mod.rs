//! Users' files and lists as they save them: encodings, separators and edge lists.

pub(crate) mod decode;
pub(crate) mod edges;
pub(crate) mod files;
pub(crate) mod list;
