//! Positions in plain text.

use grundy_core::number::Nat;

use crate::game::rectangle::MAX_DRAWN;
use crate::game::{Look, Mark, Position, Surface, Term, rectangle};

impl Position {
    /// The position's heaps or boards as lines of plain text, with an empty line between two
    /// boards. It is `None` if there is no picture, or none small enough to draw.
    ///
    /// ```
    /// let position: grundy::Position = "cram ..#/...".parse()?;
    /// assert_eq!(position.draw().unwrap(), "  a b c\n1 . . #\n2 . . .\n");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn draw(&self) -> Option<String> {
        let draw = |(number, term): (usize, &Term)| {
            let drawing = draw(term)?;
            Some(match self.terms.len() {
                1 => drawing,
                _ => format!("game {number} ({})\n{drawing}", term.game),
            })
        };
        let drawings: Vec<String> = (1..).zip(&self.terms).filter_map(draw).collect();
        (!drawings.is_empty()).then(|| drawings.join("\n"))
    }
}

fn draw(Term { game, parts }: &Term) -> Option<String> {
    let looks: Vec<Look> = parts.iter().map(|part| game.look(part)).collect::<Option<_>>()?;
    let (mut heaps, mut chips, mut drawings) = (Vec::new(), Vec::new(), Vec::new());
    for look in &looks {
        match look {
            Look::Cells(Surface::Chips, rows) => chips.extend(rows),
            Look::Cells(surface, rows) => drawings.push(grid(rows, *surface == Surface::Hexagons)),
            _ => heaps.extend(look.heaps()),
        }
    }
    if (1..=MAX_DRAWN).contains(&heaps.len()) {
        drawings.push(numbered(heaps.into_iter().map(counters)));
    }
    if (1..=MAX_DRAWN).contains(&chips.len()) {
        let row = |row: &Vec<Mark>| row.iter().map(|mark| format!(" {}", mark.symbol())).collect();
        drawings.push(numbered(chips.into_iter().map(row)));
    }
    (!drawings.is_empty()).then(|| drawings.join("\n"))
}

/// A heap's counters in fives, and its size.
fn counters(heap: &Nat) -> String {
    let shown = heap.at_most(MAX_DRAWN);
    let fives: String = (0..shown).map(|at| if at % 5 == 0 { " o" } else { "o" }).collect();
    format!("{fives}{} ({})", if *heap > shown as u64 { " ..." } else { "" }, heap.brief())
}

fn numbered(rows: impl ExactSizeIterator<Item = String>) -> String {
    let margin = rows.len().to_string().len();
    (1..).zip(rows).map(|(number, row)| format!("{number:>margin$} |{row}\n")).collect()
}

/// Lays out the marks under their columns' letters, with each row's number.
fn grid(rows: &[Vec<Mark>], is_slanted: bool) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(1);
    let (margin, width) = (rows.len().to_string().len(), rectangle::letters(columns - 1).len());
    let letters: String =
        (0..columns).map(|at| format!(" {:>width$}", rectangle::letters(at))).collect();
    let mut text = format!("{:margin$}{letters}\n", "");
    for (index, row) in rows.iter().enumerate() {
        let marks: String = row.iter().map(|mark| format!(" {:>width$}", mark.symbol())).collect();
        let margin = margin + if is_slanted { index } else { 0 };
        text += &format!("{:>margin$}{marks}\n", index + 1);
    }
    text
}
