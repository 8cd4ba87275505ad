//! The rows and cells of a table, as a spreadsheet saves it.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use smallvec::SmallVec;

/// Slices of a row, with their quotes but without the space around them.
pub(crate) type Fields<'a> = SmallVec<[&'a str; 4]>;

pub(crate) struct Cutter(Box<Reader>);

impl Cutter {
    pub(crate) fn new(delimiter: u8) -> Self {
        Self(Box::new(ReaderBuilder::new().delimiter(delimiter).build()))
    }

    /// The first row of `text`, which may run over several lines, its cells, and the text after it.
    pub(crate) fn cut<'a>(&mut self, text: &'a str) -> (&'a str, Fields<'a>, &'a str) {
        let (mut cells, mut start, mut at, mut unquoted) = (Fields::new(), 0, 0, [0; 64]);
        loop {
            let is_last = at == text.len();
            let (found, read, _) = self.0.read_field(&text.as_bytes()[at..], &mut unquoted);
            at += read;
            let ends_row = match found {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::End => true,
            };
            let end = at - usize::from(!is_last);
            cells.push(text[start..end].trim());
            if ends_row {
                return (&text[..end], cells, &text[at..]);
            }
            start = at;
        }
    }
}

/// The text of a cell: without its quotes, and with doubled quotes made single.
#[inline]
pub(crate) fn unquote(field: &str) -> Cow<'_, str> {
    match field.as_bytes() {
        [b'"', .., b'"'] if field[1..field.len() - 1].contains('"') => {
            field[1..field.len() - 1].replace("\"\"", "\"").into()
        }
        [b'"', _, .., b'"'] | [b'\'', _, .., b'\''] => field[1..field.len() - 1].into(),
        _ => field.into(),
    }
}
