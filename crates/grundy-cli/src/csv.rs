//! Cells of CSV that a spreadsheet shows as the text that they are.

use std::borrow::Cow;

use crate::output::printable;

/// Quotes a cell that needs it. An apostrophe goes before what a spreadsheet would run as a formula.
pub fn cell(cell: &str) -> Cow<'_, str> {
    let is_formula =
        cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<i64>().is_err();
    if !is_formula && !cell.contains(|c: char| matches!(c, ',' | ';' | '"') || c.is_control()) {
        return cell.into();
    }
    format!("\"{}{}\"", if is_formula { "'" } else { "" }, printable(cell).replace('"', "\"\""))
        .into()
}
