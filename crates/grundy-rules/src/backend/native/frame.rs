//! What compiled code and the program share: an array of words, and the requests that the code can make.

use grundy_core::expr::{Binary, Function, ListOp};

use crate::form::{NamedSequence, Shape};
use crate::syntax::MAX_ARITY;

/// The most functions whose results are remembered.
pub(super) const MAX_MEMOS: usize = 16;

/// The places of the words.
pub(super) mod slot {
    use super::{MAX_ARITY, MAX_MEMOS};

    /// Addresses: of the grid's cells, of a stamp for each value, of the lists, and of the primes.
    pub(crate) const CELLS: usize = 0;
    pub(crate) const SEEN: usize = 1;
    pub(crate) const LISTS: usize = 2;
    pub(crate) const PRIMES: usize = 3;
    /// A power of 2 above every value that the code can deal with, and the union of those that it has met.
    pub(crate) const BOUND: usize = 4;
    pub(crate) const BITS: usize = 5;
    /// The number of the last state whose options were marked.
    pub(crate) const STAMP: usize = 6;
    /// The cell at hand, how many are left with it, and how far apart they are.
    pub(crate) const INDEX: usize = 7;
    pub(crate) const LEFT: usize = 8;
    pub(crate) const STEP: usize = 9;
    /// About how many nanoseconds of work the last call did.
    pub(crate) const WORK: usize = 10;
    /// Whether a state was left unknown.
    pub(crate) const FAILED: usize = 11;
    /// The address of the states that wait for an option, and the bytes that are used and that there are.
    pub(crate) const STACK: usize = 12;
    pub(crate) const DEPTH: usize = 13;
    pub(crate) const ROOM: usize = 14;
    /// How many words of the lists are in use, and of the items of open comprehensions.
    pub(crate) const TOP: usize = 15;
    pub(crate) const PENDING: usize = 16;
    pub(crate) const ORIGIN: usize = 17;
    /// These are the first of one for each number of a state.
    pub(crate) const SIDES: usize = 18;
    pub(crate) const STRIDES: usize = SIDES + MAX_ARITY;
    pub(crate) const STATE: usize = STRIDES + MAX_ARITY;
    /// An unknown part that [`super::Request::Cells`] met, and then its index.
    pub(crate) const WANTED: usize = STATE + MAX_ARITY;
    /// For each remembered function, the address and the length of its table.
    pub(crate) const MEMOS: usize = WANTED + MAX_ARITY + 1;
    pub(crate) const COUNT: usize = MEMOS + 2 * MAX_MEMOS;
}

/// Why the code returned.
pub(super) mod status {
    pub(crate) const DONE: i64 = 0;
    /// It can go on, once the budget is polled and any large value allowed for.
    pub(crate) const PAUSED: i64 = 1;
    pub(crate) const STACK_FULL: i64 = 2;
    /// Another thread has not yet valued an option.
    pub(crate) const WAITING: i64 = 3;
    pub(crate) const FAILED: i64 = 4;
}

/// The answer to a request that has none. The state is then left to the walker.
pub(super) const FAULT: i64 = i64::MIN;

/// The work after which the code pauses, and the most for one state.
pub(super) const QUANTUM: i64 = 1 << 20;
pub(super) const MAX_WORK: i64 = 1 << 28;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Request {
    Binary(Binary),
    Call(Function),
    List(ListOp),
    /// A list, in any order.
    Unordered(NamedSequence),
    /// How many primes are at most a number. They are then at [`slot::PRIMES`].
    Primes,
    /// Adds an item to the open comprehension.
    Push,
    /// Makes a list of the items from a place on.
    Collect,
    /// The request of this number, whose result is put in a table at this argument.
    Remember {
        request: usize,
        memo: usize,
        argument: usize,
    },
    /// Whether a window now holds the options of this clause: a count, a stamp, and then the first two.
    Slide(usize),
    /// The cell of the state with a stamp, some of whose options are in windows.
    Conclude,
    /// The cell of the sum of a list and its copies; -1 if that is not a move, and -2 if it has no part.
    Cells(Shape),
    /// Adds the numbers or the list of a part to a move; its copies come last.
    Part(Shape),
    Move,
    Win,
}
