//! How a part of a position looks, in terms that any shell can draw.

use grundy_core::number::Nat;
use serde::Serialize;

/// The picture of one part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    /// Heaps of counters, whose sizes are the part's first words.
    Heaps(Vec<Nat>),
    /// Two heaps that can also be seen as the column and the row of a chess queen.
    Queen([Nat; 2]),
    /// A board, row by row from the top.
    Cells(Surface, Vec<Vec<Mark>>),
}

/// What a board is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Surface {
    Counters,
    Queen,
    Squares,
    /// A move names the first cell that it takes.
    Bar,
    /// Each row lies half a cell to the right of the one above.
    Hexagons,
    /// One row of chips; the parts are stacked.
    Chips,
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mark {
    Empty,
    Covered,
    /// A counter, a chip, a queen or a piece of a bar.
    Piece,
    Poison,
    /// A stone of the player who moved first.
    First,
    Second,
    /// A place between two counters at which a heap can be split.
    Gap,
}

impl Mark {
    pub(crate) fn symbol(self) -> char {
        match self {
            Self::Empty => '.',
            Self::Covered => '#',
            Self::Piece => 'o',
            Self::Poison => 'x',
            Self::First => 'X',
            Self::Second => 'O',
            Self::Gap => ' ',
        }
    }
}

impl Look {
    pub(crate) fn heap(size: &Nat) -> Self {
        Self::Heaps(vec![size.clone()])
    }

    /// The sizes of the heaps; a board has none.
    pub(crate) fn heaps(&self) -> &[Nat] {
        match self {
            Self::Heaps(heaps) => heaps,
            Self::Queen(heaps) => heaps,
            Self::Cells(..) => &[],
        }
    }
}
