//! The graph that a game of tokens is played on.

use grundy_engine::retrograde::{Components, Digraph};

use crate::input::edges::Names;

/// A graph with its vertices' names.
pub(crate) struct NamedGraph {
    pub(crate) names: Names,
    pub(crate) graph: Digraph,
    pub(crate) components: Components,
}
