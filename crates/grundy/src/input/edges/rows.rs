//! The rows of an edge list that hold something, each cut into fields.

use grundy_core::Result;
use grundy_core::text::Text;

use super::heading::named_columns;
use super::line::{Line, Style};
use crate::input::table::Cutter;

/// How many lines are looked at for a heading and for the file's style.
pub(super) const SAMPLE: usize = 64;

pub(super) struct Rows<'a> {
    file: Text<'a>,
    rest: &'a str,
    directed: bool,
    pub(super) usual: Style,
    /// If the file is CSV.
    cutter: Option<Cutter>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(file: Text<'a>, is_csv: bool, directed: bool) -> Self {
        // A spreadsheet may name its delimiter in a line of its own.
        let named = file
            .as_str()
            .strip_prefix("sep=")
            .map(|rest| rest.split_once('\n').unwrap_or((rest, "")));
        let rest = named.map_or(file.as_str(), |(_, rest)| rest);
        let usual = match named.map(|(delimiter, _)| delimiter.as_bytes()) {
            Some(&[delimiter @ (b',' | b';' | b'\t' | b'|')]) => Style::Delimiter(delimiter),
            _ => usual_style(rest, directed),
        };
        let cutter = match usual {
            Style::Delimiter(delimiter) if is_csv => Some(Cutter::new(delimiter)),
            _ => None,
        };
        Self { file, rest, directed, usual, cutter }
    }

    #[inline]
    pub(super) fn next(&mut self) -> Result<Option<Line<'a>>> {
        while !self.rest.is_empty() {
            let whole = self.rest;
            let end = memchr::memchr(b'\n', whole.as_bytes()).unwrap_or(whole.len());
            let row = &whole[..end];
            self.rest = whole.get(end + 1..).unwrap_or_default();
            if let Some(line) = Line::simple(row) {
                return Ok(Some(line));
            }
            let mut line = Line::general(row, self.usual, self.directed);
            let remark = &row[line.as_ref().map_or(0, |line| line.text.len())..];
            if let Style::Delimiter(delimiter) = self.usual {
                self.refuse_false_remark(line.as_ref(), remark, delimiter)?;
            }
            // Only what a spreadsheet could have written is CSV. A row by hand may have brackets and remarks.
            let is_by_hand =
                || !remark.is_empty() || row.contains(['(', '[', '{', '\'']) || row.contains(" \"");
            let is_row = line.as_ref().is_some_and(|line| {
                line.style == self.usual || line.style == Style::Arrows && row.contains('"')
            });
            if let Some(cutter) = self.cutter.as_mut().filter(|_| {
                is_row && (!is_by_hand() || row.matches('"').count() % 2 == 1 && remark.is_empty())
            }) {
                let (text, fields, rest) = cutter.cut(whole);
                (line, self.rest) = (Some(Line { text, style: self.usual, fields }), rest);
            }
            if line.is_some() {
                return Ok(line);
            }
        }
        Ok(None)
    }

    /// In a table, `#1,end` and `Room #1,Room #2` may well be edges.
    fn refuse_false_remark(
        &self,
        before: Option<&Line<'_>>,
        remark: &'a str,
        delimiter: u8,
    ) -> Result<()> {
        let remark = remark.trim();
        let Some(words) = ["#", "%", "//"].iter().find_map(|mark| remark.strip_prefix(mark)) else {
            return Ok(());
        };
        let cells: Vec<&str> = words.split(char::from(delimiter)).collect();
        let is_row = cells.iter().skip(1).any(|cell| !cell.trim().is_empty());
        let is_doubtful = match before {
            _ if words.starts_with([' ', '\t', '#', '!']) || words.is_empty() => false,
            None => is_row && named_columns(&cells).is_none(),
            Some(line) => {
                is_row || line.filled().len() < 2 || words.starts_with(|c: char| c.is_ascii_digit())
            }
        };
        if !is_doubtful {
            return Ok(());
        }
        let error = self
            .file
            .locate(remark)
            .error("this is ambiguous: it could be a remark, or belong to a name");
        Err(error.with_hint(
            "put a space after the mark that starts a remark, or put the name in double quotes",
        ))
    }
}

/// How the first edges are written. Spaces count only if nothing else does, as titles have them.
fn usual_style(text: &str, directed: bool) -> Style {
    let read = |row| Line::simple(row).or_else(|| Line::general(row, Style::Spaces, directed));
    let edges = text
        .split('\n')
        .filter_map(read)
        .take(SAMPLE)
        .filter(|line| line.style != Style::Spaces || line.fields.len() > 1);
    let doubt = |line: &Line<'_>| match line.style {
        Style::Spaces if line.fields[0].starts_with(['(', '[']) => 1,
        Style::Pair => 2,
        Style::Spaces => 3,
        _ => 0,
    };
    edges.min_by_key(doubt).map_or(Style::Spaces, |line| line.style)
}
