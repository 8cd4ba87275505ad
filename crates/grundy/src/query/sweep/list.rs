//! A list of games: one on each line, or a column of a table.

use grundy_core::Result;
use grundy_core::text::Text;

use crate::input::table::{Cutter, unquote};

const DELIMITERS: [u8; 3] = *b",;\t";
const HEADINGS: [&str; 8] =
    ["game", "games", "code", "codes", "octal", "octal code", "rules", "pattern"];
/// How many lines may stand above a header.
const TITLE_LINES: usize = 8;

/// Visits the cell of each game, with any quotes.
pub(super) fn each_cell<'a>(
    file: Text<'a>,
    mut visit: impl FnMut(Text<'a>) -> Result<()>,
) -> Result<()> {
    let Some((mut cutter, column, width, mut rest)) = header(file.as_str()) else {
        let cells = file.pieces(|c| c == '\n').map(|line| line.locate(lone_cell(line.as_str())));
        return cells
            .filter(|cell| !cell.is_empty() && !cell.starts_with("sep="))
            .try_for_each(visit);
    };
    while let Some((line, after)) =
        (!rest.is_empty()).then(|| rest.split_once('\n').unwrap_or((rest, "")))
    {
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            rest = after;
            continue;
        }
        let (row, cells, after) = cutter.cut(rest);
        rest = after;
        if width > 1 && cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            let error = file.locate(row).error("this row has more cells than the header");
            return Err(error.with_hint("put a game that has commas in double quotes"));
        }
        let cell = if width == 1 { row } else { cells.get(column).copied().unwrap_or_default() };
        let cell = if cell.starts_with('"') && width > 1 { cell } else { lone_cell(cell) };
        if !unquote(cell).is_empty() && cell != "\"\"" {
            visit(file.locate(cell))?;
        }
    }
    Ok(())
}

/// How the rows are cut, the column of the games, how many columns there are, and the text below the header.
fn header(text: &str) -> Option<(Cutter, usize, usize, &str)> {
    let heading = |cell: &str| {
        HEADINGS.iter().position(|heading| heading.eq_ignore_ascii_case(unquote(cell).trim()))
    };
    text.split_inclusive('\n')
        .filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
        .take(TITLE_LINES)
        .find_map(|line| {
            let from_here = &text[line.as_ptr() as usize - text.as_ptr() as usize..];
            DELIMITERS.into_iter().find_map(|delimiter| {
                let mut cutter = Cutter::new(delimiter);
                let (_, cells, rest) = cutter.cut(from_here);
                let column = (0..cells.len())
                    .filter(|&at| heading(cells[at]).is_some())
                    .min_by_key(|&at| heading(cells[at]))?;
                Some((cutter, column, cells.len(), rest))
            })
        })
}

/// The game in a line of its own, without any remark or empty cells.
fn lone_cell(line: &str) -> &str {
    let row = line.split('#').next().unwrap_or_default().trim();
    let quoted = |quote: char| Some(&row[..row.strip_prefix(quote)?.find(quote)? + 2]);
    quoted('"').or(quoted('\'')).unwrap_or(row).trim_end_matches(DELIMITERS.map(char::from)).trim()
}
