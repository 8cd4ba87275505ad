//! Cram: both players lay dominoes on a board. Mirror play settles a symmetric board, and search
//! settles the rest.

mod shape;
#[cfg(test)]
mod tests;

use grundy_core::text::Text;
use grundy_core::{Convention, Outcome, Result, Value};
use grundy_engine::found::Found;
use grundy_engine::ruleset::{Moves, Ruleset};

use self::shape::{Shape, places};
use crate::game::{
    Builder, Context, Definition, Description, Drills, Explanation, Facts, GameInfo, Look, Looks,
    Mark, Method, Query, Sample, Step, Surface, Theorem, Valued, Values, Verdict, rectangle,
};

pub(super) const ENTRY: GameInfo = GameInfo {
    name: "cram",
    usage: "cram BOARD...",
    summary: "lay a domino on two free cells of a board",
    rules: "A move covers two free cells that share a side. A board is `5x7`, for 5 rows of 7 free cells, or its \
            rows from the top with `/` between them, as in `..#./....`, where `.` is free and `#` (or `x`) is \
            covered. A board has at most 128 cells. Several boards are played side by side.",
    example: "cram 4x5",
    credit: "Mott-Smith and Gardner; values by Schneider, Lemoine and Viennot, and Beling",
    build: |request| request.plain(Cram.game()),
};

const MAX_CELLS: usize = 128;
const MIRROR: Method = Method::Theorem("mirror");

struct Cram;

/// A board as the user gave it, or a piece that search has cut from one, which has no rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Board {
    shape: Shape,
    rows: u8,
    columns: u8,
}

impl Board {
    fn new(rows: usize, columns: usize, cells: u128) -> Self {
        Self { shape: Shape::new(cells, rows, columns), rows: rows as u8, columns: columns as u8 }
    }

    fn free(rows: usize, columns: usize) -> Self {
        Self::new(rows, columns, u128::MAX >> (MAX_CELLS - rows * columns))
    }

    fn read(word: Text<'_>) -> Result<Self> {
        let too_large = |cells: String| {
            word.error(format!("a board may have at most {MAX_CELLS} cells, and this has {cells}"))
        };
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            let [rows, columns] = rectangle::read(word)?;
            let cells = &rows * &columns;
            if cells > MAX_CELLS as u64 {
                let error = too_large(cells.brief());
                return Err(if rows == 1 || columns == 1 {
                    error.with_hint(format!("one row is `dawson-kayles {}`", cells.brief()))
                } else {
                    error
                });
            }
            let [rows, columns] = [rows, columns].map(|side| side.at_most(MAX_CELLS));
            return Ok(Self::free(rows, columns));
        }
        if let Some(at) = word.find(|c| !matches!(c, '.' | '#' | 'x' | 'X' | '/')) {
            let error =
                word.char_at(at).error(format!("{} is not a cell", word.char_at(at).quoted()));
            return Err(error.with_hint(
                "write `.` for a free cell, `#` for a covered one and `/` between rows",
            ));
        }
        let rows: Vec<Text<'_>> = word.split('/').map(|row| word.locate(row)).collect();
        let columns = rows[0].len();
        if let Some(row) = rows.iter().find(|row| row.is_empty() || row.len() != columns) {
            return Err(match row.len() {
                0 => row.error("this row is empty"),
                len => row
                    .error(format!("this row has length {len}, but the first has length {columns}"))
                    .with_hint("fill out a short row with `#`"),
            });
        }
        if rows.len() * columns > MAX_CELLS {
            return Err(too_large((rows.len() * columns).to_string()));
        }
        let marks = rows.iter().flat_map(|row| row.as_str().bytes());
        let cells = marks.enumerate().map(|(at, mark)| u128::from(mark == b'.') << at).sum();
        Ok(Self::new(rows.len(), columns, cells))
    }

    /// The row and the column of a cell, from 0.
    fn place(&self, cell: usize) -> [usize; 2] {
        [cell / usize::from(self.columns), cell % usize::from(self.columns)]
    }

    fn marks(&self) -> impl Iterator<Item = Vec<Mark>> {
        let columns = usize::from(self.columns);
        let mark = |cell: usize| {
            if self.shape.cells >> cell & 1 == 1 { Mark::Empty } else { Mark::Covered }
        };
        (0..usize::from(self.rows))
            .map(move |row| (row * columns..(row + 1) * columns).map(mark).collect())
    }

    fn word(&self) -> String {
        if self.shape.cells.count_ones() == u32::from(self.rows) * u32::from(self.columns) {
            format!("{}x{}", self.rows, self.columns)
        } else {
            let spell = |row: Vec<Mark>| row.into_iter().map(Mark::symbol).collect::<String>();
            self.marks().map(spell).collect::<Vec<_>>().join("/")
        }
    }

    /// If a half turn leaves the free cells unchanged and fixes none of them: the domino that it
    /// lays on itself, or 0 if there is none. Every other move can be answered with its image.
    fn centre(&self) -> Option<u128> {
        let free: Vec<[usize; 2]> = places(self.shape.cells).map(|cell| self.place(cell)).collect();
        let mut pairs = free.iter().zip(free.iter().rev());
        let middle = |(a, b): (&[usize; 2], &[usize; 2])| [a[0] + b[0], a[1] + b[1]];
        let first = pairs.clone().next().map(middle);
        if free.len() % 2 == 1 || pairs.any(|pair| Some(middle(pair)) != first) {
            return None;
        }
        let cells = places(self.shape.cells).zip(free.iter().zip(free.iter().rev()));
        let touching = cells.filter(|(_, (a, b))| a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]) == 1);
        Some(touching.map(|(cell, _)| 1 << cell).sum())
    }

    fn cover(&self, cells: u128) -> Self {
        Self { shape: self.shape.cover(cells), ..*self }
    }
}

impl Cram {
    fn game(self) -> Builder<Self> {
        let facts = Facts { board: true, ..Facts::default() };
        Builder::new(self, facts).own_search().theorem().values().looks().drills()
    }
}

impl Ruleset for Cram {
    type Position = Board;

    #[inline]
    fn moves(&self, board: &Board, moves: &mut Moves<Board>) -> Result<()> {
        board.shape.try_moves(|shape| moves.push(Board { shape, ..*board }))
    }

    #[inline]
    fn reduce(&self, board: Board, _: Convention, parts: &mut Vec<Board>) {
        board.shape.reduce(|shape| parts.push(Board { shape, rows: 0, columns: 0 }));
    }

    #[inline]
    fn cost(&self, Board { shape, .. }: &Board) -> u32 {
        shape.weight().pow(2)
    }

    #[inline]
    fn key(&self, Board { shape, .. }: &Board) -> Option<u128> {
        let stride = u128::from(shape.stride);
        (shape.cells >> 60 == 0).then_some((shape.marked << 64 | shape.cells) << 4 | stride)
    }

    #[inline]
    fn known_value(&self, board: &Board) -> Option<u32> {
        board.shape.is_star().then_some(1)
    }

    #[inline]
    fn known_outcome(&self, board: &Board, convention: Convention) -> Option<Outcome> {
        board.shape.mirror.filter(|_| convention == Convention::Normal)
    }
}

impl Definition<Board> for Cram {
    fn read(&self, words: &[Text<'_>], end: Text<'_>) -> Result<Vec<Board>> {
        if words.is_empty() {
            return Err(end
                .error("the board is missing")
                .with_hint("write `5x7`, or rows such as `..#./....`"));
        }
        words.iter().map(|&word| Board::read(word)).collect()
    }

    fn write(&self, boards: &[Board]) -> Vec<String> {
        boards.iter().map(Board::word).collect()
    }

    fn describe(&self, boards: &[Board], step: &Step<Board>) -> Description {
        let board = &boards[step.index];
        let covered = places(board.shape.cells & !step.to[0].shape.cells);
        let names: Vec<String> = covered.map(|cell| rectangle::name(board.place(cell))).collect();
        let (text, short) = (format!("cover {}", names.join(" and ")), names.join("-"));
        match (boards.len(), step.index + 1) {
            (1, _) => Description { text, short: Some(short) },
            (_, number) => Description {
                text: format!("{text} on board {number}"),
                short: Some(format!("{number}:{short}")),
            },
        }
    }
}

impl Theorem<Board> for Cram {
    fn decide(
        &self,
        boards: &[Board],
        query: Query,
        _: &mut Context<'_>,
    ) -> Result<Option<Verdict<Board>>> {
        let ([board], Convention::Normal) = (boards, query.convention) else { return Ok(None) };
        Ok(board.centre().map(|centre| {
            let mut winning = Found::new(query.moves);
            if centre != 0 {
                let step = Step { index: 0, to: vec![board.cover(centre)] };
                winning.add_many(None, std::iter::once(step));
            }
            Verdict { outcome: Outcome::lost_if(centre == 0), value: None, winning, method: MIRROR }
        }))
    }

    fn explain(
        &self,
        boards: &[Board],
        _: Query,
        cx: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        if boards[0].centre() == Some(0) {
            return self.explain_value(&boards[0], cx, out);
        }
        out.say(
            "A half turn leaves the free cells unchanged, and only the domino at the centre overlaps its own image. \
             The player to move lays that one, and then answers each domino with its image, which is always free. \
             So the player to move has the last move.",
        );
        Ok(())
    }

    fn is_small(&self, board: &Board) -> bool {
        board.shape.cells.count_ones() <= 30
    }
}

impl Values<Board> for Cram {
    fn value(&self, board: &Board, _: &mut Context<'_>) -> Result<Option<Valued>> {
        Ok((board.centre() == Some(0)).then_some((Value::ZERO, MIRROR)))
    }

    fn explain_value(
        &self,
        board: &Board,
        _: &mut Context<'_>,
        out: &mut Explanation,
    ) -> Result<()> {
        out.say(match board.centre() {
            Some(0) => "A half turn leaves the free cells unchanged, and no domino overlaps its own image. So the second \
                        player can answer each domino with its image, and has the last move: the value is 0.",
            _ => "Dominoes cut a board into regions that no move joins, and the values of regions add like Nim heaps. \
                  The search solves each region once, however it is turned or reflected.",
        });
        Ok(())
    }
}

impl Looks<Board> for Cram {
    fn look(&self, board: &Board) -> Option<Look> {
        Some(Look::Cells(Surface::Squares, board.marks().collect()))
    }
}

impl Drills<Board> for Cram {
    fn sample(&self, level: usize, _: &mut fastrand::Rng) -> Sample<Board> {
        Sample {
            parts: vec![Board::free(3 + level / 3, 3 + level.div_ceil(3))],
            moves: 2 + level / 3,
        }
    }
}
