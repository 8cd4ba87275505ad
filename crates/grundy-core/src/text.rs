//! Pieces of the user's input that remember where they stand, so that errors can point at them.

use std::ops::{Bound, Deref, RangeBounds};

use crate::budget::Tab;
use crate::{Budget, Error, Result, Span};

/// A slice of a command line or a file. It dereferences to its own characters.
#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    source: &'a str,
    file: Option<&'a str>,
    tab: Option<&'a Tab<'a>>,
    start: usize,
    end: usize,
}

/// The name and the text of a file.
#[derive(Debug)]
pub struct TextFile {
    pub name: String,
    pub text: String,
}

impl TextFile {
    /// The whole file. Errors about any piece of it name the file and the line.
    pub fn text(&self) -> Text<'_> {
        Text { file: Some(&self.name), ..Text::new(&self.text) }
    }
}

impl<'a> Text<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, file: None, tab: None, start: 0, end: source.len() }
    }

    /// As [`Text::new`], for a text that may be the whole of a `file`.
    pub fn in_file(source: &'a str, file: Option<&'a str>) -> Self {
        Self { file, ..Self::new(source) }
    }

    /// This text, with the cost of what is read from it put on `tab`.
    pub fn on(self, tab: &'a Tab<'a>) -> Self {
        Self { tab: Some(tab), ..self }
    }

    /// The budget of its tab, or else one without limits.
    pub fn budget(self) -> Budget {
        self.tab.map_or_else(Budget::unlimited, |tab| tab.budget().clone())
    }

    /// Pays for `bytes` that were made of this text, if there is a tab.
    pub fn charge(self, bytes: usize) -> Result<()> {
        self.tab.map_or(Ok(()), |tab| tab.charge(bytes))
    }

    pub fn as_str(self) -> &'a str {
        &self.source[self.start..self.end]
    }

    /// The bytes `range` of this text.
    pub fn slice(self, range: impl RangeBounds<usize>) -> Self {
        let start = match range.start_bound() {
            Bound::Included(&start) => self.start + start,
            Bound::Excluded(&start) => self.start + start + 1,
            Bound::Unbounded => self.start,
        };
        let end = match range.end_bound() {
            Bound::Included(&end) => self.start + end + 1,
            Bound::Excluded(&end) => self.start + end,
            Bound::Unbounded => self.end,
        };
        Self { start, end, ..self }
    }

    /// The character that starts at byte `at`, or the empty text at the end.
    pub fn char_at(self, at: usize) -> Self {
        self.slice(at..at + self.as_str()[at..].chars().next().map_or(0, char::len_utf8))
    }

    /// From the start of this text to the end of `last`, which lies in the same source.
    pub fn through(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    /// The empty text just after this one: the place of something that is missing.
    pub fn end(self) -> Self {
        Self { start: self.end, ..self }
    }

    /// `part` must be a subslice of this text.
    pub fn locate(self, part: &str) -> Self {
        let start = part.as_ptr() as usize - self.as_str().as_ptr() as usize;
        self.slice(start..start + part.len())
    }

    pub fn trim(self) -> Self {
        self.locate(self.as_str().trim())
    }

    pub fn split_once(self, separator: &str) -> Option<(Self, Self)> {
        let (before, after) = self.as_str().split_once(separator)?;
        Some((self.locate(before), self.locate(after)))
    }

    /// The non-empty pieces between the characters that `separates` accepts.
    pub fn pieces(self, separates: fn(char) -> bool) -> impl Iterator<Item = Self> {
        let pieces = self.as_str().split(separates).filter(|piece| !piece.is_empty());
        pieces.map(move |piece| self.locate(piece))
    }

    /// This text in backquotes for a message, with a long middle left out.
    pub fn quoted(self) -> String {
        format!("`{}`", abridge(&self))
    }

    /// Bad input, with carets under this text.
    pub fn error(self, message: impl Into<String>) -> Error {
        Error::input(message).with_span(self.span())
    }

    pub fn span(self) -> Span {
        let line_start = self.source[..self.start].rfind('\n').map_or(0, |at| at + 1);
        let line_end =
            self.source[self.start..].find('\n').map_or(self.source.len(), |at| self.start + at);
        let column = |at: usize| self.source[line_start..at.min(line_end)].chars().count();
        let has_lines = self.file.is_some() || self.source.contains('\n');
        Span {
            file: self.file.map(str::to_owned),
            line: has_lines.then(|| self.source[..line_start].matches('\n').count() as u64 + 1),
            text: self.source[line_start..line_end].trim_end_matches('\r').to_owned(),
            start: column(self.start),
            end: column(self.end),
        }
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

/// Whether `c` separates or encloses the items of a list, as typed or as a spreadsheet saves it.
pub fn is_punctuation(c: char) -> bool {
    matches!(c, ',' | ';' | '[' | ']' | '"')
}

/// Shortens a long word, such as a number of a thousand digits, for use in a sentence.
pub fn abridge(word: &str) -> String {
    let length = word.chars().count();
    if length <= 44 {
        return word.to_owned();
    }
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        return format!("{}...{} ({length} digits)", &word[..8], &word[length - 6..]);
    }
    // Cut as a whole, a state such as `a,b` would look like one number.
    let numbers: Vec<&str> = word.splitn(9, ',').collect();
    if numbers.iter().all(|number| number.bytes().all(|byte| byte.is_ascii_digit())) {
        return numbers.into_iter().map(abridge).collect::<Vec<_>>().join(",");
    }
    let head: String = word.chars().take(16).collect();
    let tail: String = word.chars().skip(length - 12).collect();
    format!("{head}...{tail}")
}

/// A count with its noun, as in `1 heap` and `3 heaps`.
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    match count.to_string().as_str() {
        "1" => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// Joins `items` for a sentence, leaving out the middle of a long list.
pub fn listing<T: std::fmt::Display>(items: &[T], separator: &str) -> String {
    let join = |items: &[T]| {
        items.iter().map(|item| abridge(&item.to_string())).collect::<Vec<_>>().join(separator)
    };
    match items.len() {
        0..=24 => join(items),
        len => {
            format!("{}{separator}...{separator}{}", join(&items[..18]), join(&items[len - 3..]))
        }
    }
}

/// The candidate that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(40).collect();
    candidates
        .map(|name| (strsim::damerau_levenshtein(&typed, name), name))
        .filter(|&(distance, name)| {
            let shares_start =
                typed.len() > 2 && (name.starts_with(&typed) || typed.starts_with(name));
            distance <= name.len().div_ceil(3) || shares_start
        })
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}
