//! The least that a game must supply: a [`Ruleset`](crate::Ruleset) for its moves, and a
//! [`Definition`] for its words. Search stands in for whatever else it leaves out.

use grundy_core::Result;
use grundy_core::text::{Text, listing};

use super::step::{Description, Step};

/// How the positions of one game are read and written. A position is a list of independent *parts*
/// of type `P`: the heaps of Kayles are parts, while both heaps of Wythoff's game are one.
pub(crate) trait Definition<P: Clone>: Send + Sync + 'static {
    /// Reads the position words. `end` is the place to point at when one is missing.
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<P>>;

    /// The words that [`Definition::read`] reads back as `parts`.
    fn write(&self, parts: &[P]) -> Vec<String>;

    /// How many equal parts this one stands for. Its moves are those of one of them.
    fn copies(&self, _part: &P) -> u64 {
        1
    }

    /// Puts a move into words.
    fn describe(&self, parts: &[P], step: &Step<P>) -> Description {
        Description::new(format!("move to {}", listing(&self.write(&step.apply(parts)), " ")))
    }

    /// Puts many moves from one position into words.
    fn describe_each(&self, parts: &[P], steps: &[&Step<P>]) -> Vec<Description> {
        steps.iter().map(|step| self.describe(parts, step)).collect()
    }
}

/// Facts about a game that the solver and the readers need.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facts {
    /// How many words a position has, if that is fixed.
    pub(crate) width: Option<usize>,
    /// Whether two heap sizes make a position, so that the values form a grid.
    pub(crate) grid: bool,
    /// Whether the game is played on a board of cells.
    pub(crate) board: bool,
    /// Whether a comma belongs to a word, rather than separating two.
    pub(crate) keeps_commas: bool,
    /// What the last move does, as in "joins their two sides", if there is more to say than that it is the last.
    pub(crate) last_move: Option<&'static str>,
    /// Whether the players have different moves. Such a game has no value and joins no sum.
    pub(crate) partisan: bool,
    /// Whether the misère Nim rule holds for the values: no move splits a part, and every part of
    /// value 0 that has a move has an option of value 1.
    pub(crate) misere_like_nim: bool,
    /// Whether every part is a Nim heap, whatever it looks like.
    pub(crate) is_nim: bool,
    /// Whether each number of a position is a part of its own.
    pub(crate) heaps_add: bool,
    /// Whether any number of numbers make one part, so that those of a judge's case do.
    pub(crate) row_is_state: bool,
    /// Whether some numbers of a position are not heaps, but say what the next move may take.
    pub(crate) has_limit: bool,
    /// Whether a heap also stands for empty cells in a game of making three crosses in a row.
    pub(crate) has_crosses: bool,
    /// Whether the outcomes of some heaps are open, and no values are known.
    pub(crate) has_open: bool,
    /// Whether a word of digits is a picture, and not a number.
    pub(crate) digits_draw: bool,
    /// Whether a word is a row of cells, which may be any characters.
    pub(crate) is_row: bool,
}
