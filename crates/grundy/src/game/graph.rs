//! The graph that a game of tokens is played on.

use grundy_core::budget::Lease;
use grundy_engine::retrograde::{Components, Digraph};

use crate::input::names::Names;

/// A graph with its vertices' names.
pub(crate) struct NamedGraph {
    pub(crate) names: Names,
    pub(crate) graph: Digraph,
    pub(crate) components: Components,
    pub(crate) _lease: Lease,
}
