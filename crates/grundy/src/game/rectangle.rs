//! What the games on a grid share: the word `5x7` and the names of cells.

use grundy_core::number::Nat;
use grundy_core::text::Text;
use grundy_core::{Result, parse};

/// The most rows and columns that are drawn.
pub(crate) const MAX_DRAWN: usize = 40;

const TIMES: [char; 3] = ['x', 'X', '×'];

pub(crate) fn is_size(word: &str) -> bool {
    word.contains(TIMES)
}

/// The rows and the columns of a word such as `5x7`.
pub(crate) fn read(word: Text<'_>) -> Result<[Nat; 2]> {
    let advise =
        |error: grundy_core::Error| error.with_hint("write the rows and the columns as in `5x7`");
    let (rows, columns) = (word.as_str().split_once(TIMES))
        .ok_or_else(|| advise(word.error(format!("{} is not a board", word.quoted()))))?;
    let side = |text, what| parse::positive(word.locate(text), what).map_err(advise);
    Ok([side(rows, "the number of rows")?, side(columns, "the number of columns")?])
}

/// The name of the cell in a row and a column that are counted from 0: `a1` is at the top left.
pub(crate) fn name([row, column]: [usize; 2]) -> String {
    format!("{}{}", letters(column), row + 1)
}

/// `a` to `z`, and then `aa` and so on, as in a spreadsheet.
pub(crate) fn letters(column: usize) -> String {
    let mut letters = (column / 26).checked_sub(1).map_or(String::new(), letters);
    letters.push(char::from(b'a' + (column % 26) as u8));
    letters
}
