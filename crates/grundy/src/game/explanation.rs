//! Explanations as data, so that each shell can draw them in its own way.

use std::fmt;

use serde::Serialize;

/// Why an answer is what it is. `Display` lays it out for a terminal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Explanation {
    blocks: Vec<Block>,
}

/// One piece of an [`Explanation`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Block {
    /// A paragraph.
    #[non_exhaustive]
    Text {
        /// Plain text.
        text: String,
    },
    /// A table whose first row is its heading.
    #[non_exhaustive]
    Table {
        /// The cells, row by row.
        rows: Vec<Vec<String>>,
        /// The columns, counted from 0, that the reader should look at.
        marked: Vec<usize>,
    },
}

impl Explanation {
    /// The pieces, in reading order.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Adds a paragraph, unless it has been said already.
    pub(crate) fn say(&mut self, text: impl Into<String>) {
        let block = Block::Text { text: text.into() };
        if !self.blocks.contains(&block) {
            self.blocks.push(block);
        }
    }

    pub(crate) fn table(&mut self, rows: Vec<Vec<String>>, marked: Vec<usize>) {
        self.blocks.push(Block::Table { rows, marked });
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, block) in self.blocks.iter().enumerate() {
            if index > 0 {
                writeln!(f)?;
            }
            match block {
                Block::Text { text } => writeln!(
                    f,
                    "{}",
                    textwrap::fill(text, textwrap::Options::new(88).break_words(false))
                )?,
                Block::Table { rows, marked } => write_table(f, rows, marked)?,
            }
        }
        Ok(())
    }
}

/// Aligns the first column left and the others right, with a caret under each marked one.
fn write_table(f: &mut fmt::Formatter<'_>, rows: &[Vec<String>], marked: &[usize]) -> fmt::Result {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..columns).map(|column| width(column).unwrap_or(0)).collect();
    let carets: Vec<String> = (0..columns)
        .map(|column| if marked.contains(&column) { "^" } else { "" }.to_owned())
        .collect();
    for row in rows.iter().chain((!marked.is_empty()).then_some(&carets)) {
        let cells =
            row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| match column {
                0 => format!("  {cell:<width$}"),
                _ => format!("  {cell:>width$}"),
            });
        writeln!(f, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}
