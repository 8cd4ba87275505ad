//! One line of an edge list, cut into fields.

use smallvec::SmallVec;

use crate::input::table::Fields;

/// The delimiters of a table, the most telling first.
const DELIMITERS: [u8; 4] = *b"\t;,|";
/// A bracket that is not closed within this many bytes is an ordinary character.
const REACH: usize = 200;

/// The arrows, each before any that it starts with, and whether it leads right and left.
const ARROWS: [(&str, [bool; 2]); 7] = [
    ("<->", [true, true]),
    ("-->", [true, false]),
    ("->", [true, false]),
    ("=>", [true, false]),
    ("→", [true, false]),
    ("<--", [false, true]),
    ("<-", [false, true]),
];
/// What else joins two vertices, if edges have no direction.
const LINKS: [&str; 3] = ["--", " - ", "~"];

/// What separates the fields of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Spaces,
    Delimiter(u8),
    Pair,
    Arrows,
}

pub(super) struct Line<'a> {
    /// Without any comment.
    pub(super) text: &'a str,
    pub(super) style: Style,
    /// Empty fields keep their places. A line of arrows has none.
    pub(super) fields: Fields<'a>,
}

impl<'a> Line<'a> {
    /// Nearly every line of a large file is two plain words with one character between them.
    #[inline]
    pub(super) fn simple(text: &'a str) -> Option<Self> {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
        let bytes = text.as_bytes();
        let at = bytes.iter().position(|byte| !is_plain(byte))?;
        let style = match bytes[at] {
            b' ' => Style::Spaces,
            delimiter @ (b',' | b'\t' | b';') => Style::Delimiter(delimiter),
            _ => return None,
        };
        let (first, second) = (&text[..at], &text[at + 1..]);
        (at > 0 && !second.is_empty() && second.as_bytes().iter().all(is_plain)).then(|| Self {
            text,
            style,
            fields: SmallVec::from_buf_and_len([first, second, "", ""], 2),
        })
    }

    /// `usual` is the style of the file's other lines. `None` is a line with nothing to read.
    pub(super) fn general(text: &'a str, usual: Style, directed: bool) -> Option<Self> {
        let start = text.trim_start_matches(is_blank);
        if start.starts_with('%') || start.starts_with("```") {
            return None;
        }
        let (mut end, mut found, mut has_arrow) = (text.len(), [false; 4], false);
        for at in outside(text) {
            let rest = &text.as_bytes()[at..];
            if rest[0].is_ascii_alphanumeric() {
                continue;
            }
            if (rest[0] == b'#' || rest.starts_with(b"//"))
                && text[..at].chars().next_back().is_none_or(is_blank)
            {
                end = at;
                break;
            }
            has_arrow = has_arrow || arrow(rest, directed).is_some();
            found = std::array::from_fn(|kind| found[kind] || rest[0] == DELIMITERS[kind]);
        }
        let text = &text[..end];
        if has_arrow {
            return Some(Self { text, style: Style::Arrows, fields: Fields::new() });
        }
        // A program prints an edge as `(1, 2)`.
        let pair = trim(text);
        if pair.starts_with(['(', '['])
            && pair.contains(',')
            && group_end(pair.as_bytes()) == Some(pair.len() - 1)
        {
            let fields = split(&pair[1..pair.len() - 1], |byte| byte == b',');
            return Some(Self { text, style: Style::Pair, fields });
        }
        let present = (0..4).filter(|&kind| found[kind]).map(|kind| DELIMITERS[kind]);
        let expected = present.clone().find(|&delimiter| usual == Style::Delimiter(delimiter));
        for delimiter in expected.into_iter().chain(present) {
            let style = Style::Delimiter(delimiter);
            let line = Self { text, style, fields: split(text, |byte| byte == delimiter) };
            match line.filled().len() {
                0 => return None,
                1 if style != usual => {}
                _ => return Some(line),
            }
        }
        let fields = words(trim(text));
        (!fields.is_empty()).then_some(Self { text, style: Style::Spaces, fields })
    }

    /// The fields that are not empty.
    #[inline]
    pub(super) fn filled(&self) -> Fields<'a> {
        self.fields.iter().copied().filter(|field| !is_empty(field)).collect()
    }
}

pub(super) fn is_empty(field: &str) -> bool {
    field.is_empty() || field == "\"\""
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

pub(super) fn trim(field: &str) -> &str {
    field.trim_matches(|c| is_blank(c) || matches!(c, ',' | ';'))
}

/// Whether `field` is a name with spaces that no quotes or brackets hold together.
pub(super) fn is_loose(field: &str) -> bool {
    field.contains(' ') && words(field).len() > 1
}

/// Whether `field` opens a double quote that it does not close.
pub(super) fn is_unclosed(field: &str) -> bool {
    field.starts_with('"') && quote_end(field.as_bytes()) != Some(field.len() - 1)
}

/// The place of the quote that closes the one at the start of `bytes`.
fn quote_end(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr(bytes[0], &bytes[at..])?;
        if bytes.get(at + 1) != Some(&bytes[0]) {
            return Some(at);
        }
        at += 2;
    }
}

/// The place of the bracket that closes the one at the start of `bytes`.
fn group_end(bytes: &[u8]) -> Option<usize> {
    let mut depth = 0;
    let closes = |byte: &u8| {
        depth += i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
        depth <= 0
    };
    bytes.iter().take(REACH).position(closes).filter(|&end| end > 0)
}

/// The places in `text` that are not within quotes or brackets.
fn outside(text: &str) -> impl Iterator<Item = usize> {
    let (bytes, mut next) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let at = next;
            let starts_field = || at == 0 || b" \t,;|<>-~{".contains(&bytes[at - 1]);
            let end = match bytes.get(at)? {
                b'"' if starts_field() => quote_end(&bytes[at..]),
                // An apostrophe that starts a name, as in 's-Hertogenbosch, opens nothing.
                b'\'' if starts_field() => quote_end(&bytes[at..])
                    .filter(|end| !bytes.get(at + end + 1).is_some_and(u8::is_ascii_alphanumeric)),
                b'(' | b'[' | b'{' => group_end(&bytes[at..]),
                _ => None,
            };
            next += end.unwrap_or(0) + 1;
            if end.is_none() {
                return Some(at);
            }
        }
    })
}

/// Cuts `text` at the ASCII characters that `separates` accepts.
pub(super) fn split(text: &str, separates: impl Fn(u8) -> bool) -> Fields<'_> {
    let (mut fields, mut start) = (Fields::new(), 0);
    for end in outside(text).filter(|&at| separates(text.as_bytes()[at])).chain([text.len()]) {
        fields.push(trim(&text[start..end]));
        start = end + 1;
    }
    fields
}

pub(super) fn words(text: &str) -> Fields<'_> {
    let (mut words, mut start) = (Fields::new(), 0);
    let blank = |at: usize| Some((at, text.get(at..)?.chars().next().filter(|&c| is_blank(c))?));
    for (end, blank) in outside(text).filter_map(blank).chain([(text.len(), ' ')]) {
        words.extend(Some(trim(&text[start..end])).filter(|word| !is_empty(word)));
        start = end + blank.len_utf8();
    }
    words
}

/// The length and the directions of the arrow at the start of `bytes`.
#[inline]
fn arrow(bytes: &[u8], directed: bool) -> Option<(usize, [bool; 2])> {
    if !matches!(bytes[0], b'<' | b'-' | b'=' | b' ' | b'~' | 0xe2) {
        return None;
    }
    let links = LINKS.into_iter().filter(|_| !directed).map(|link| (link, [true, false]));
    let mut all = ARROWS.into_iter().chain(links);
    let (arrow, ways) = all.find(|(arrow, _)| bytes.starts_with(arrow.as_bytes()))?;
    Some((arrow.len(), if directed { ways } else { [true, false] }))
}

/// The stretches between the arrows of `text`, each with the directions of the arrow before it.
pub(super) fn chain(text: &str, directed: bool) -> SmallVec<[(&str, [bool; 2]); 2]> {
    let (mut links, mut start, mut before) = (SmallVec::new(), 0, [false; 2]);
    for at in outside(text) {
        if at >= start
            && let Some((len, ways)) = arrow(&text.as_bytes()[at..], directed)
        {
            links.push((trim(&text[start..at]), before));
            (start, before) = (at + len, ways);
        }
    }
    links.push((trim(&text[start..]), before));
    links
}
