//! Bytes into text, for every reader.

use std::io::{Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use grundy_core::budget::Tab;
use grundy_core::text::Text;
use grundy_core::{Error, Result};

/// How much is read between looks at the budget, and how much text shows its encoding.
const CHUNK: usize = 1 << 20;

/// The bytes of `reader`, turned into UTF-8 if they start with the mark of UTF-16. `name` is for error messages.
pub(crate) fn stream<'a>(mut reader: impl Read + 'a, name: &str) -> Result<Box<dyn Read + 'a>> {
    // The decoder would wait for a third byte, and so for more than a first line of one digit.
    let mut head = Vec::new();
    reader.by_ref().take(2).read_to_end(&mut head).map_err(|cause| Error::io(name, cause))?;
    let is_marked = Encoding::for_bom(&head).is_some();
    let whole = Cursor::new(head).chain(reader);
    Ok(if is_marked {
        Box::new(DecodeReaderBytesBuilder::new().build(whole))
    } else {
        Box::new(whole)
    })
}

/// Reads a whole text file of at most `limit` bytes. Every kind of line end becomes `\n`.
pub(crate) fn read_text(
    reader: impl Read,
    name: &str,
    limit: u64,
    tab: &Tab<'_>,
) -> Result<String> {
    let (mut reader, mut bytes) = (stream(reader, name)?, Vec::new());
    loop {
        let read = reader
            .by_ref()
            .take(CHUNK as u64)
            .read_to_end(&mut bytes)
            .map_err(|cause| Error::io(name, cause))?;
        if bytes.len() as u64 > limit {
            return Err(Error::input(format!("{name} is too large; the limit is {limit} bytes")));
        }
        tab.charge(read)?;
        if read < CHUNK {
            break;
        }
    }
    let ascii = Encoding::ascii_valid_up_to(&bytes);
    let text = if ascii == bytes.len() {
        String::from_utf8(bytes).unwrap_or_default()
    } else {
        tab.charge(2 * bytes.len())?;
        let (mut detector, end) =
            (EncodingDetector::new(Iso2022JpDetection::Deny), bytes.len().min(ascii + CHUNK));
        detector.feed(&bytes[..end], end == bytes.len());
        // The country says that a legacy file is most likely from Western Europe.
        let (text, encoding, is_damaged) =
            detector.guess(Some(b"fr"), Utf8Detection::Allow).decode(&bytes);
        if let Some(at) = text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_damaged) {
            let error = Text::in_file(&text, Some(name))
                .char_at(at)
                .error(format!("this is not {}, as the rest is", encoding.name()));
            return Err(error.with_hint("save the file as UTF-8"));
        }
        text.into_owned()
    };
    if let Some(at) = memchr::memchr(0, text.as_bytes()) {
        return Err(not_text(Text::in_file(&text, Some(name)).char_at(at)));
    }
    if !text.contains('\r') {
        return Ok(text);
    }
    tab.charge(text.len())?;
    let mut plain = String::with_capacity(text.len());
    for (number, piece) in text.split('\r').enumerate() {
        plain.extend((number > 0 && !piece.starts_with('\n')).then_some('\n'));
        plain += piece;
    }
    Ok(plain)
}

/// The error for a byte of 0.
pub(crate) fn not_text(culprit: Text<'_>) -> Error {
    culprit
        .error("this is not a text file, or it is UTF-16 without a byte-order mark")
        .with_hint("save it as UTF-8 text or CSV")
}
