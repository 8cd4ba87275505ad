//! Cuts a stream into words and line ends, in constant memory.

use std::io::{ErrorKind, Read};
use std::ops::Range;

use grundy_core::text::{Text, is_punctuation};
use grundy_core::{Error, Result, Span};

use crate::input::decode::not_text;
use crate::input::list::{looks_like_thousands, refuse_thousands};

/// The longest run of bytes without white space.
const MAX_RUN: usize = 1 << 26;

pub(super) enum Token {
    /// A word; [`Words::bytes`] has it until the next token is read.
    Word(Place),
    LineEnd,
    End,
}

/// Where a word starts: its line, from 1, and how many characters come before it in that line.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) line: u64,
    pub(super) column: usize,
}

pub(super) struct Words<'a> {
    reader: Box<dyn Read + 'a>,
    pub(super) name: String,
    buffer: Vec<u8>,
    /// The next byte to look at, the end of the last complete run, and the end of the data.
    at: usize,
    ready: usize,
    filled: usize,
    word: Range<usize>,
    place: Place,
    after_return: bool,
    in_comment: bool,
    splits_lists: bool,
    /// Whether the words are rows of cells, of which `#` may be one. A remark then needs a space after its `#`.
    pub(super) are_rows: bool,
    /// The end of the last run whose commas were checked.
    checked: usize,
    /// Whether the file has shown that its commas separate numbers.
    commas_separate: bool,
}

impl<'a> Words<'a> {
    pub(super) fn new(reader: Box<dyn Read + 'a>, name: &str, splits_lists: bool) -> Self {
        Self {
            reader,
            name: name.to_owned(),
            buffer: vec![0; 1 << 16],
            at: 0,
            ready: 0,
            filled: 0,
            word: 0..0,
            place: Place { line: 1, column: 0 },
            after_return: false,
            in_comment: false,
            splits_lists,
            are_rows: false,
            checked: 0,
            commas_separate: false,
        }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.buffer[self.word.clone()]
    }

    /// The next word, whatever the line breaks.
    #[inline]
    pub(super) fn word(&mut self) -> Result<Option<Place>> {
        loop {
            match self.next()? {
                Token::Word(place) => return Ok(Some(place)),
                Token::LineEnd => {}
                Token::End => return Ok(None),
            }
        }
    }

    /// Makes the word that was just read, at `place`, the next one again.
    #[inline]
    pub(super) fn unread(&mut self, place: Place) {
        (self.at, self.place) = (self.word.start, place);
    }

    #[inline]
    pub(super) fn next(&mut self) -> Result<Token> {
        loop {
            if self.at == self.ready && !self.refill()? {
                return Ok(Token::End);
            }
            let byte = self.buffer[self.at];
            let after_return = std::mem::replace(&mut self.after_return, byte == b'\r');
            if matches!(byte, b'\n' | b'\r') {
                self.at += 1;
                if !(after_return && byte == b'\n') {
                    self.place = Place { line: self.place.line + 1, column: 0 };
                    self.in_comment = false;
                    return Ok(Token::LineEnd);
                }
            } else if is_blank(byte) || self.in_comment {
                self.at += 1;
                self.place.column += 1;
            } else {
                let rest = &self.buffer[self.at..self.ready];
                let digits = leading_digits(rest);
                if rest.get(digits).is_none_or(|&next| is_blank(next)) {
                    return Ok(self.take(digits, digits));
                }
                if let Some(word) = self.other_word()? {
                    return Ok(word);
                }
            }
        }
    }

    fn take(&mut self, bytes: usize, characters: usize) -> Token {
        let start = self.place;
        self.word = self.at..self.at + bytes;
        self.at += bytes;
        self.place.column += characters;
        Token::Word(start)
    }

    /// Reads a word that is not plain digits, or passes over one separator.
    fn other_word(&mut self) -> Result<Option<Token>> {
        let rest = &self.buffer[self.at..self.ready];
        let run_len = || rest.iter().position(|&byte| is_blank(byte)).unwrap_or(rest.len());
        if self.at >= self.checked {
            let run = String::from_utf8_lossy(&rest[..run_len()]);
            self.checked = self.at + run_len();
            if run.contains('\0') {
                return Err(self.locate(not_text(Text::new(&run)), self.place));
            }
            self.commas_separate |= run.contains(',') && !looks_like_thousands(&run);
            if self.splits_lists
                && (!self.commas_separate || run.contains(",0") || run.starts_with('"'))
            {
                refuse_thousands(Text::new(&run))
                    .map_err(|error| self.locate(error, self.place))?;
            }
        }
        // A row of a board may start with `#` too.
        let is_board = |run: &[u8]| {
            run.iter().all(|byte| b".#/".contains(byte)) && run.iter().any(|&byte| byte != b'#')
        };
        if rest[0] == b'#'
            && if self.are_rows {
                rest.get(1) == Some(&b' ')
            } else {
                !is_board(&rest[..run_len()])
            }
        {
            self.in_comment = true;
            return Ok(None);
        }
        let separates = |c: char| {
            c.is_whitespace()
                || matches!(c, '\u{1a}' | '\u{feff}' | '\u{200b}')
                || self.splits_lists && is_punctuation(c)
        };
        let (mut bytes, mut characters) = (0, 0);
        while bytes < rest.len() {
            let window = &rest[bytes..rest.len().min(bytes + 4)];
            let next = window.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
            let width = next.map_or(1, char::len_utf8);
            // A narrow or unbreakable space before three digits may group thousands, so it stays
            // in the word, where it is refused.
            let groups = bytes > 0
                && matches!(next, Some('\u{a0}' | '\u{202f}' | '\u{2009}'))
                && leading_digits(&rest[bytes + width..]) == 3;
            if next.is_some_and(separates) && !groups {
                if bytes > 0 {
                    break;
                }
                self.take(width, 1);
                return Ok(None);
            }
            (bytes, characters) = (bytes + width, characters + 1);
        }
        Ok(Some(self.take(bytes, characters)))
    }

    /// Moves an error about a text that starts at `place` to that place in the file.
    pub(super) fn locate(&self, error: Error, place: Place) -> Error {
        let Some(span) = error.span() else { return error };
        let (start, end) = (span.start + place.column, span.end + place.column);
        let text = " ".repeat(place.column) + &span.text;
        error.with_span(Span::new(text, start..end)).in_file(&self.name, place.line)
    }

    /// Reads until a complete run is ready. False at the end of the stream.
    #[cold]
    fn refill(&mut self) -> Result<bool> {
        self.buffer.copy_within(self.at..self.filled, 0);
        (self.filled, self.at, self.ready, self.checked) = (self.filled - self.at, 0, 0, 0);
        while self.ready == 0 {
            if self.filled == MAX_RUN {
                let message = format!(
                    "{}, line {}: a word may have at most {MAX_RUN} bytes",
                    self.name, self.place.line
                );
                return Err(Error::input(message));
            }
            if self.filled == self.buffer.len() {
                self.buffer.resize(2 * self.filled, 0);
            }
            let read = match self.reader.read(&mut self.buffer[self.filled..]) {
                Ok(0) => {
                    self.reader = Box::new(std::io::empty());
                    self.ready = self.filled;
                    break;
                }
                Ok(read) => read,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => continue,
                Err(cause) => return Err(Error::io(&self.name, cause)),
            };
            let last_blank = self.buffer[self.filled..self.filled + read]
                .iter()
                .rposition(|&byte| is_blank(byte));
            self.ready = last_blank.map_or(0, |last| self.filled + last + 1);
            self.filled += read;
        }
        Ok(self.ready > 0)
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Counts eight bytes at a time.
#[inline]
fn leading_digits(bytes: &[u8]) -> usize {
    let (eights, rest) = bytes.as_chunks::<8>();
    for (index, &eight) in eights.iter().enumerate() {
        let others = grundy_core::parse::non_digits(u64::from_le_bytes(eight));
        if others != 0 {
            return 8 * index + others.trailing_zeros() as usize / 8;
        }
    }
    8 * eights.len() + rest.iter().take_while(|byte| byte.is_ascii_digit()).count()
}
