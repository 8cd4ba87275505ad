//! Boards such as `X..X...`, on which a move adds a cross, and three in a row win.
//!
//! A cross within two cells of another lets the opponent win. So each stretch of safe cells, with one more at either end, is
//! a heap of the plain game, in which a move takes three counters.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use grundy_core::text::Text;
use grundy_core::{Error, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::ruleset::{Moves, Ruleset};

use super::rows::explain_heaps;
use super::{heap, session};
use crate::game::{
    Builder, Context, Definition, Description, Explanation, Facts, Game, Guise, Method, Part,
    PartOptions, Step, Valued, Values,
};

pub(super) fn is_board(word: &str) -> bool {
    word.bytes().all(|cell| b"Xx.".contains(&cell))
}

pub(super) fn game(plain: &Game) -> Game {
    let facts = Facts { digits_draw: true, ..Facts::default() };
    plain.in_guise(
        "on boards",
        Builder::new(Crosses(plain.clone()), facts).values().guise().won(Board([true; 3].into())),
    )
}

struct Crosses(Game);

/// Whether each cell has a cross. All boards with three in a row are equal: the game is over.
#[derive(Clone)]
struct Board(Arc<[bool]>);

impl Board {
    fn key(&self) -> Option<&[bool]> {
        (!self.0.windows(3).any(|three| three == [true; 3])).then_some(&self.0)
    }

    fn with(&self, cell: usize) -> Self {
        Self(self.0.iter().enumerate().map(|(at, &is_marked)| is_marked || at == cell).collect())
    }

    fn empty_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&cell| !self.0[cell])
    }

    /// The cells within two of `cell`.
    fn around(&self, cell: usize) -> &[bool] {
        &self.0[cell.saturating_sub(2)..self.0.len().min(cell + 3)]
    }

    /// The empty cells that make three in a row.
    fn wins(&self) -> impl Iterator<Item = usize> {
        self.empty_cells().filter(|&cell| {
            self.around(cell).windows(3).any(|three| three.iter().filter(|&&it| it).count() == 2)
        })
    }

    fn safe_stretches(&self) -> Vec<Range<usize>> {
        let safe: Vec<usize> =
            self.empty_cells().filter(|&cell| !self.around(cell).contains(&true)).collect();
        safe.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect()
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}

impl Crosses {
    fn heap_value(&self, size: usize, cx: &mut Context<'_>) -> Result<Valued> {
        let budget = cx.budget;
        session(&self.0, cx).value(&heap(&self.0, size.into())?, budget)
    }

    fn values(&self, board: &Board, cx: &mut Context<'_>) -> Result<Vec<Valued>> {
        board
            .safe_stretches()
            .iter()
            .map(|stretch| self.heap_value(stretch.len() + 2, cx))
            .collect()
    }
}

impl Ruleset for Crosses {
    type Position = Board;

    fn moves(&self, board: &Board, moves: &mut Moves<Board>) -> Result<()> {
        board.key().map_or(Ok(()), |_| {
            board.empty_cells().try_for_each(|cell| moves.push(board.with(cell)))
        })
    }

    fn heap_bytes(&self, board: &Board) -> usize {
        16 + board.0.len()
    }
}

impl Definition<Board> for Crosses {
    fn read(&self, words: &[Text<'_>], _: Text<'_>) -> Result<Vec<Board>> {
        let read = |word: &Text<'_>| {
            if !is_board(word) || word.len() < 3 {
                return Err(word
                    .error("a board has three cells or more, each `X` or `.`")
                    .with_hint("join a board and a heap with `+`, and name the game again"));
            }
            Ok(Board(word.bytes().map(|cell| cell != b'.').collect()))
        };
        words.iter().map(read).collect()
    }

    fn write(&self, boards: &[Board]) -> Vec<String> {
        boards
            .iter()
            .map(|board| {
                board.0.iter().map(|&is_marked| if is_marked { 'X' } else { '.' }).collect()
            })
            .collect()
    }

    fn describe(&self, boards: &[Board], Step { index, to }: &Step<Board>) -> Description {
        let cell = 1 + boards[*index].empty_cells().find(|&cell| to[0].0[cell]).unwrap_or_default();
        match boards.len() {
            1 => Description { text: format!("mark cell {cell}"), short: Some(cell.to_string()) },
            _ => Description {
                text: format!("mark cell {cell} of board {}", index + 1),
                short: Some(format!("{}:{cell}", index + 1)),
            },
        }
    }
}

impl Values<Board> for Crosses {
    fn value(&self, board: &Board, cx: &mut Context<'_>) -> Result<Option<Valued>> {
        if board.wins().next().is_some() {
            return Ok(Some((Value::Win, Method::ImmediateWin)));
        }
        let add = |(sum, _): Valued, (value, method): Valued| (sum.plus(&value), method);
        Ok(Some(self.values(board, cx)?.into_iter().fold((Value::ZERO, Method::Table), add)))
    }

    fn moves_to(
        &self,
        board: &Board,
        target: &Value,
        limit: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<PartOptions<Board>>> {
        let (mut found, mut meter) = (Found::new(limit), cx.budget.meter());
        board.wins().for_each(|cell| found.add(|| vec![board.with(cell)]));
        if board.wins().next().is_some() {
            return Ok(Some(found));
        }
        let values = self.values(board, cx)?;
        let change = values.iter().fold(target.clone(), |sum, (value, _)| sum.plus(value));
        for (stretch, (value, _)) in board.safe_stretches().into_iter().zip(values) {
            for cell in stretch.clone() {
                meter.spend(64)?;
                let left = self
                    .heap_value(cell - stretch.start, cx)?
                    .0
                    .plus(&self.heap_value(stretch.end - 1 - cell, cx)?.0);
                if left == value.plus(&change) {
                    found.add(|| vec![board.with(cell)]);
                }
            }
        }
        Ok(Some(found))
    }

    fn explain_value(
        &self,
        board: &Board,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        if let Some(cell) = board.wins().next() {
            out.say(format!("A cross in cell {} makes three in a row.", cell + 1));
            return Ok(());
        }
        let sizes =
            board.safe_stretches().iter().map(|stretch| (stretch.len() + 2).into()).collect();
        let reason = "A cross within two cells of another lets the opponent make three. A stretch of n safe cells plays as a heap of n + 2.";
        explain_heaps(reason, sizes, self.values(board, cx)?, out);
        Ok(())
    }
}

impl Guise<Board> for Crosses {
    fn unmask(&self, _: &Board) -> Result<Vec<Part>> {
        Err(Error::input(
            "a board of crosses is for normal play only, since three in a row win at once",
        ))
    }

    fn lift(&self, _: &Board, _: usize, _: &[Part]) -> Result<Vec<Vec<Board>>> {
        Ok(Vec::new())
    }
}
