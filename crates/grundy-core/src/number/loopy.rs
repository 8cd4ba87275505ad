//! The infinite values of games with cycles.

use std::fmt;
use std::sync::Arc;

use super::Value;

/// Smith's value ∞(K), written `inf(0,2)`: the position plays like no Nim heap, since a player can
/// keep it going for ever, but it has moves to the values in K.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Loopy(Arc<[Value]>);

impl Loopy {
    pub(super) fn new(exits: impl Iterator<Item = Value>) -> Self {
        let mut exits: Vec<Value> = exits.collect();
        exits.sort_by(|a, b| match (a.finite(), b.finite()) {
            (Some(a), Some(b)) => a.cmp(b),
            _ => a.to_ordinal().cmp(&b.to_ordinal()),
        });
        exits.dedup();
        Self(exits.into())
    }

    /// The set K, ascending. None of these values is itself loopy.
    pub fn exits(&self) -> &[Value] {
        &self.0
    }
}

impl fmt::Display for Loopy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exits: Vec<String> = self.0.iter().map(Value::to_string).collect();
        f.pad(&format!("inf({})", exits.join(",")))
    }
}
