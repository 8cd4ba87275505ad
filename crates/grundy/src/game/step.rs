//! A move, as a type and in words.

use grundy_core::number::Nat;
use grundy_engine::found::Found;

/// Options of one part, each the list of parts that replace it.
pub(crate) type PartOptions<P> = Found<Vec<P>>;

/// A move: part `index` is replaced by the parts `to`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Step<P> {
    pub(crate) index: usize,
    pub(crate) to: Vec<P>,
}

impl<P: Clone> Step<P> {
    pub(crate) fn apply(&self, parts: &[P]) -> Vec<P> {
        [&parts[..self.index], &self.to, &parts[self.index + 1..]].concat()
    }
}

/// A move in words.
pub(crate) struct Description {
    /// For people: "take 2 from heap 1".
    pub(crate) text: String,
    /// For scripts and quick typing, without spaces: `1:2`.
    pub(crate) short: Option<String>,
}

impl Description {
    pub(crate) fn new(text: String) -> Self {
        Self { text, short: None }
    }

    /// Taking `amount` from the heap at `index`, which is counted from 0.
    pub(crate) fn take(index: usize, amount: &Nat) -> Self {
        let (heap, amount) = (index + 1, amount.to_string());
        Self {
            text: format!("take {amount} from heap {heap}"),
            short: Some(format!("{heap}:{amount}")),
        }
    }
}
