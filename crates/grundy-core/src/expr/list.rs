//! The operations on lists, which only rules have.
//!
//! A list is a word like any other, which says where its items are kept. How deeply each word nests is
//! settled when rules are read, so an operation that must know carries the depth of the *items*.

use crate::number::sequences::NamedSequence;

/// Each comment gives the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListOp {
    /// The items.
    Make,
    /// Lists, to be put end to end.
    Join,
    /// A list, and how many times.
    Repeat,
    /// A list, and a place in it.
    Index,
    /// A list, a start, a stop and a step. An end that is left out has any number in its place.
    Slice { has_start: bool, has_stop: bool },
    /// A list.
    Len,
    /// A list, which is given back if it has this many items.
    Unpack(usize),
    /// A list, and an item to look for.
    Contains(u8),
    /// The same, for numbers in rising order.
    Search,
    /// Two lists. It gives -1, 0 or 1, as they stand in dictionary order.
    Compare(u8),
    /// A list.
    Sorted(u8),
    /// A list.
    Reversed,
    /// The first item, the bound, which is included, and the step.
    Range,
    /// A number.
    Sequence(NamedSequence),
    /// A number, and perhaps how many parts.
    Partitions { are_distinct: bool },
    /// A value, and an expression that has it as the next variable.
    Let,
    /// A [`ListOp::For`].
    Fold(Fold, u8),
    /// A list, and a body that has each item as the next variable: a `For`, a `Filter`, or what is folded.
    For,
    /// A condition, and such a body.
    Filter,
}

/// What is made of the items of a comprehension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Collect,
    Sum,
    Any,
    All,
    Min,
    Max,
}

impl ListOp {
    /// Whether its second operand has one variable more.
    pub fn binds(self) -> bool {
        matches!(self, Self::Let | Self::For)
    }
}
