//! The words of one position of a batch, with their places in the file.

use grundy_core::{Error, Span, parse};

use super::words::{Place, Words};

#[derive(Default)]
pub(super) struct Case {
    /// The words, each followed by one space.
    text: Vec<u8>,
    places: Vec<Place>,
    /// The words that are plain numbers.
    numbers: Vec<u64>,
}

impl Case {
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.places.clear();
        self.numbers.clear();
    }

    #[inline]
    pub(super) fn push(&mut self, word: &[u8], place: Place) {
        self.text.extend_from_slice(word);
        self.text.push(b' ');
        self.places.push(place);
        self.numbers.extend(parse::plain(word));
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len()
    }

    /// The heaps, if every word is a plain number.
    pub(super) fn heaps(&self) -> Option<&[u64]> {
        (self.numbers.len() == self.len()).then_some(&self.numbers)
    }

    pub(super) fn line(&self) -> Option<u64> {
        self.places.first().map(|place| place.line)
    }

    pub(super) fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.text[..self.text.len().saturating_sub(1)])
    }

    /// Moves an error about [`Case::text`] to the line and column of the file.
    pub(super) fn locate(&self, error: Error, file: &Words<'_>) -> Error {
        let (Some(span), text) = (error.span(), self.text()) else { return error };
        let mut offset = 0;
        let mut words = Vec::new();
        for (word, &place) in text.split(' ').zip(&self.places) {
            words.push((word, place, offset));
            offset += word.chars().count() + 1;
        }
        let Some(&(_, place, offset)) = words.iter().rfind(|&&(.., offset)| offset <= span.start)
        else {
            return error;
        };
        let (mut line, mut columns) = (String::new(), 0);
        for &(word, at, _) in words.iter().filter(|(_, at, _)| at.line == place.line) {
            line += &" ".repeat(at.column.saturating_sub(columns));
            line += word;
            columns = at.column + word.chars().count();
        }
        let (start, end) = (span.start - offset + place.column, span.end - offset + place.column);
        error.with_span(Span::new(line, start..end)).in_file(&file.name, place.line)
    }
}
