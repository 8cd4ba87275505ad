//! Questions and answers on a terminal, or on piped input.

use std::io::{self, BufRead, IsTerminal, Read};

use grundy::{Error, Position, Result};

use crate::output::{self, BAD, STRONG};

/// No move is longer than this many bytes.
const MAX_LINE: u64 = 1 << 22;

/// Shows `prompt` and reads a line, or `None` at the end of the input. Piped answers are echoed, so
/// that the output reads as a transcript.
pub fn ask(prompt: &str) -> Result<Option<String>> {
    output::print(format!("{STRONG}{prompt}{STRONG:#} "))?;
    let mut line = Vec::new();
    let read = io::stdin().lock().take(MAX_LINE).read_until(b'\n', &mut line);
    match read.map_err(|cause| Error::io("standard input", cause))? as u64 {
        0 => return output::print("\n").map(|()| None),
        MAX_LINE => return Err(Error::input(format!("a line may have at most {MAX_LINE} bytes"))),
        _ => {}
    }
    let line = String::from_utf8_lossy(&line);
    let line = line.trim_start_matches('\u{feff}').trim();
    if !io::stdin().is_terminal() {
        output::print(format!("{}\n", output::printable(line)))?;
    }
    Ok(Some(line.to_owned()))
}

/// The position's picture, if it has one, and its words.
pub fn show(position: &Position) -> Result<()> {
    let picture = position.draw().unwrap_or_default();
    output::print(format!("\n{picture}Position: {}\n", output::printable(&position.to_string())))
}

/// Says why an answer cannot be taken, as part of the dialogue.
pub fn object(error: &Error) -> Result<()> {
    output::print(format!("{BAD}No:{BAD:#} {error}\n"))
}

/// A paragraph, wrapped to a terminal's width.
pub fn say(text: &str) -> Result<()> {
    output::print(format!("{}\n", textwrap::fill(text, 88)))
}
