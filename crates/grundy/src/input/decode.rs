//! Text files as people save them: UTF-8 with or without a byte-order mark, or UTF-16.

use std::io::{self, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The bytes of `reader` as UTF-8, without a byte-order mark.
pub(crate) fn utf8<'a>(mut reader: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    // Someone typing a short first line must not be kept waiting for more bytes.
    let mut head = Vec::new();
    reader.by_ref().take(2).read_to_end(&mut head)?;
    let encoding = match head[..] {
        [0xff, 0xfe] | [1..0x80, 0] => Some(encoding_rs::UTF_16LE),
        [0xfe, 0xff] | [0, 1..0x80] => Some(encoding_rs::UTF_16BE),
        [0xef, 0xbb] => {
            reader.by_ref().take(1).read_to_end(&mut head)?;
            head.drain(..if head.ends_with(&[0xbf]) { 3 } else { 0 });
            None
        }
        _ => None,
    };
    let whole = Cursor::new(head).chain(reader);
    Ok(match encoding {
        None => Box::new(whole),
        _ => Box::new(
            DecodeReaderBytesBuilder::new().encoding(encoding).strip_bom(true).build(whole),
        ),
    })
}

/// Reads a whole text file of at most `limit` bytes: UTF-8 with or without a byte-order mark, or
/// UTF-16, or failing those Windows-1252. Every kind of line end becomes `\n`. `name` is for error
/// messages.
pub(crate) fn read_text(reader: impl Read, name: &str, limit: u64) -> grundy_core::Result<String> {
    let mut bytes = Vec::new();
    let read = utf8(reader)
        .and_then(|reader| reader.take(limit.saturating_add(1)).read_to_end(&mut bytes));
    if read.map_err(|cause| grundy_core::Error::io(name, cause))? as u64 > limit {
        return Err(grundy_core::Error::input(format!(
            "{name} is too large; the limit is {limit} bytes"
        )));
    }
    // Windows-1252 gives each byte its own character, so different names stay different.
    let text = String::from_utf8(bytes).unwrap_or_else(|odd| {
        encoding_rs::WINDOWS_1252.decode_without_bom_handling(odd.as_bytes()).0.into_owned()
    });
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}
