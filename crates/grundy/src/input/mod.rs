//! Users' files and lists as they save them: encodings, separators, tables and graphs.

pub(crate) mod decode;
pub(crate) mod edges;
pub(crate) mod files;
pub(crate) mod graphs;
pub(crate) mod list;
pub(crate) mod names;
pub(crate) mod table;
