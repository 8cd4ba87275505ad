//! Standard output and standard error. A closed pipe is an error like any other here, not a panic.

use std::borrow::Cow;
use std::error::Error as _;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use grundy::{Convention, Error, Result};

use crate::progress;

pub const STRONG: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const UNSURE: Style = AnsiColor::Yellow.on_default().bold();

fn failed(cause: io::Error) -> Error {
    Error::io("standard output", cause)
}

/// Prints `text`, with its colours only where they are wanted.
pub fn print(text: impl Display) -> Result<()> {
    progress::hide();
    let mut out = anstream::stdout().lock();
    out.write_all(text.to_string().as_bytes()).and_then(|()| out.flush()).map_err(failed)
}

/// Prints `value` as one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let mut out = Stream::new();
    out.json(value)?;
    out.flush()
}

/// Lines of `label  text`, with the texts aligned.
pub fn fields(rows: &[(&str, String)]) -> String {
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0) + 1;
    rows.iter().map(|(label, text)| format!("{:width$} {text}\n", format!("{label}:"))).collect()
}

/// Keeps the control characters of a name away from the terminal.
pub fn printable(name: &str) -> Cow<'_, str> {
    if name.contains(char::is_control) {
        name.replace(char::is_control, "\u{fffd}").into()
    } else {
        name.into()
    }
}

/// The convention as the word before "play".
pub fn play(convention: Convention) -> &'static str {
    if convention == Convention::Misere { "misère" } else { "normal" }
}

pub fn complain(error: &Error) {
    say(BAD, "error", error);
}

pub fn warn(message: impl Display) {
    say(UNSURE, "warning", message);
}

/// Says so on standard error if an answer is a guess.
pub fn label_guess(is_proved: bool) {
    if !is_proved {
        warn("this is a guess: it comes from a law that is observed, and not proved");
    }
}

fn say(style: Style, label: &str, message: impl Display) {
    progress::hide();
    // With standard error gone, there is nowhere left to report to.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}");
}

pub fn is_closed_pipe(error: &Error) -> bool {
    let cause = error.source().and_then(|source| source.downcast_ref::<io::Error>());
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Buffered output in bulk, without colour. Call [`Stream::flush`] at the end.
pub struct Stream {
    buffer: Vec<u8>,
    pub is_terminal: bool,
}

impl Stream {
    pub fn new() -> Self {
        Self { buffer: Vec::new(), is_terminal: io::stdout().is_terminal() }
    }

    #[inline]
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.buffer.extend_from_slice(bytes.as_ref());
        if self.buffer.len() < 1 << 16 { Ok(()) } else { self.flush() }
    }

    pub fn json(&mut self, value: &impl serde::Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.buffer, value).map_err(|cause| failed(cause.into()))?;
        self.write("\n")
    }

    pub fn flush(&mut self) -> Result<()> {
        if self.is_terminal && !self.buffer.is_empty() {
            progress::hide();
        }
        let mut out = io::stdout().lock();
        let written = out.write_all(&self.buffer).and_then(|()| out.flush());
        self.buffer.clear();
        written.map_err(failed)
    }
}
