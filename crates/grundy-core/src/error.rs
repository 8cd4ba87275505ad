//! The library's error: what kind of fault it is, where it lies, and what to try.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The game, the position or an option is malformed.
    Input,
    /// Reading or writing failed.
    Io,
    /// A certificate does not prove what it claims.
    Refuted,
    /// No sound method reaches this position, whatever the budget.
    OutOfReach,
    /// The time limit passed.
    OutOfTime,
    /// The work needs more memory than the limit allows.
    OutOfMemory,
    /// The caller asked to stop.
    Cancelled,
}

/// The piece of input that an [`Error`] is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Span {
    /// The file's name, if the input came from a file.
    pub file: Option<String>,
    /// The line's number, from 1, if the input has lines.
    pub line: Option<u64>,
    /// The text of that line.
    pub text: String,
    /// How many characters of `text` come before the fault.
    pub start: usize,
    /// How many characters of `text` come before the end of the fault.
    pub end: usize,
}

impl Span {
    /// The characters `range` of a `text` that has no file and no lines.
    #[doc(hidden)]
    pub fn new(text: String, range: std::ops::Range<usize>) -> Self {
        Self { file: None, line: None, text, start: range.start, end: range.end }
    }
}

/// Why there is no answer.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct Error(Box<Details>);

#[derive(Debug, Serialize)]
struct Details {
    kind: ErrorKind,
    message: String,
    span: Option<Span>,
    learnt: Option<String>,
    hint: Option<String>,
    #[serde(skip)]
    source: Option<Box<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    /// An error of the given kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            span: None,
            learnt: None,
            hint: None,
            source: None,
        }))
    }

    /// An error of the kind [`ErrorKind::Input`].
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// An error of the kind [`ErrorKind::Io`], about the file or stream `name`.
    pub fn io(name: impl fmt::Display, cause: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, format!("{name}: {cause}")).with_source(cause)
    }

    #[doc(hidden)]
    pub fn out_of_reach(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::OutOfReach, message)
    }

    /// Adds advice on what to try.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Adds the underlying error, which [`std::error::Error::source`] then returns.
    #[must_use]
    pub fn with_source(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Box::new(source));
        self
    }

    #[doc(hidden)]
    pub fn with_span(mut self, span: Span) -> Self {
        self.0.span = Some(span);
        self
    }

    /// Records what was established before a limit stopped the work. Other errors pass unchanged.
    #[doc(hidden)]
    pub fn with_learnt(mut self, learnt: impl Into<String>) -> Self {
        if self.is_limit() {
            self.0.learnt = Some(match self.0.learnt.take() {
                Some(earlier) => format!("{}; {earlier}", learnt.into()),
                None => learnt.into(),
            });
        }
        self
    }

    /// Places a span found within one line of input in the file that holds the line.
    #[doc(hidden)]
    pub fn in_file(mut self, file: &str, line: u64) -> Self {
        if let Some(span) = &mut self.0.span {
            span.file = Some(file.to_owned());
            span.line = Some(line);
        }
        self
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Whether the input was sound, but a budget or the reach of the methods ran out.
    pub fn is_limit(&self) -> bool {
        use ErrorKind::{Cancelled, OutOfMemory, OutOfReach, OutOfTime};
        matches!(self.0.kind, OutOfReach | OutOfTime | OutOfMemory | Cancelled)
    }

    /// What went wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The piece of input at fault.
    pub fn span(&self) -> Option<&Span> {
        self.0.span.as_ref()
    }

    /// What was established before the work stopped.
    pub fn learnt(&self) -> Option<&str> {
        self.0.learnt.as_deref()
    }

    /// What to try.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }
}

/// The message, then the input with carets under the fault, what was learnt and the hint.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(span) = self.span() {
            if let Some(file) = &span.file {
                write!(f, "{file}, ")?;
            }
            if let Some(line) = span.line {
                write!(f, "line {line}, column {}: ", span.start + 1)?;
            }
        }
        f.write_str(&printable(self.message().chars()))?;
        if let Some(span) = self.span() {
            write_carets(f, span)?;
        }
        if let Some(learnt) = self.learnt() {
            write!(f, "\nlearnt: {learnt}")?;
        }
        if let Some(hint) = self.hint() {
            write!(f, "\nhint: {}", printable(hint.chars()))?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}

/// Keeps control characters in the input away from the terminal, one character for each.
fn printable(text: impl Iterator<Item = char>) -> String {
    text.map(|c| match c {
        '\t' => ' ',
        c if c.is_control() => char::REPLACEMENT_CHARACTER,
        c => c,
    })
    .collect()
}

/// Shows the fault with its surroundings, cutting a long line down to a terminal's width.
fn write_carets(f: &mut fmt::Formatter<'_>, span: &Span) -> fmt::Result {
    const WIDTH: usize = 96;
    let length = span.text.chars().count();
    let first = if length <= WIDTH { 0 } else { span.start.saturating_sub(WIDTH / 3) };
    let last = length.min(first + WIDTH);
    let before = if first > 0 { "..." } else { "" };
    let after = if last < length { "..." } else { "" };
    let shown = printable(span.text.chars().take(last).skip(first));
    let indent = " ".repeat(before.len() + span.start - first);
    let carets = "^".repeat(span.end.min(last).saturating_sub(span.start).max(1));
    write!(f, "\n  {before}{shown}{after}\n  {indent}{carets}")
}
