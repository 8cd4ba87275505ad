//! Judges' files that only look like one edge list: those with several graphs, or with counts on lines of their own.

use grundy_core::Result;
use grundy_core::text::Text;

use super::rows::Rows;
use crate::input::names::number;

const ADVICE: &str = "keep one graph in the file; if every line is meant as an edge or a vertex, say `--first-line edge`";

/// The rows as numbers, for as long as they are one or two numbers.
struct Numbers<'a> {
    rows: Rows<'a>,
    /// The last row that was read.
    text: &'a str,
    is_spent: bool,
}

impl Numbers<'_> {
    fn next(&mut self) -> Option<(u64, Option<u64>)> {
        let line = self.rows.next().ok()?;
        self.is_spent = line.is_none();
        let line = line?;
        self.text = line.text;
        match line.filled()[..] {
            [n] => Some((number(n)?, None)),
            [n, m] => Some((number(n)?, Some(number(m)?))),
            _ => None,
        }
    }

    /// Whether the next rows are so many `edges` among so many `vertices`.
    fn has_graph(&mut self, vertices: u64, edges: u64) -> bool {
        (0..edges).all(|_| matches!(self.next(), Some((a, Some(b))) if a.max(b) <= vertices))
    }
}

/// Each reading is given up at the first row that does not fit it, so an ordinary file costs next to nothing.
pub(super) fn refuse(file: Text<'_>, directed: bool) -> Result<()> {
    let start = || Numbers { rows: Rows::new(file, false, directed), text: "", is_spent: false };
    let mut rows = start();
    if let (Some((n, None)), top, Some((m, None))) = (rows.next(), rows.text, rows.next())
        && m > 0
        && rows.has_graph(n, m)
        && rows.next().is_none_or(|row| row.1.is_none())
    {
        let message = format!(
            "this is ambiguous: the first two lines could be vertices, or the counts, {n} vertices and {m} edges"
        );
        return Err(file.locate(top).trim().error(message).with_hint(format!(
            "for counts, write `{n} {m}` on one line and say `--first-line counts`; for vertices, say `--first-line edge`"
        )));
    }
    for has_total in [false, true] {
        let (mut rows, mut heads, mut edges) = (start(), Vec::new(), 0);
        if has_total && !matches!(rows.next(), Some((_, None))) {
            break;
        }
        // A lone count is that of a tree.
        while let Some((n, m)) = rows.next() {
            let (head, count) = (rows.text, m.unwrap_or(n.saturating_sub(1)));
            if !rows.has_graph(n, count) {
                rows.is_spent = false;
                break;
            }
            heads.extend((count > 0 && heads.len() < 2).then_some(head));
            edges += count;
        }
        if let ([_, second], true) = (&heads[..], rows.is_spent && edges > 2) {
            let error = file
                .locate(second)
                .trim()
                .error("this is ambiguous: a second graph seems to start here, with its counts");
            return Err(error.with_hint(ADVICE));
        }
    }
    Ok(())
}
