//! Where a game's word ends, in text that has more words after it.

use grundy_core::Result;
use grundy_core::text::Text;

use super::catalogue::is_rules;

/// The first word of `text`, without any quotes around it, and what follows.
pub(super) fn first_word(text: Text<'_>) -> Result<(Text<'_>, Text<'_>)> {
    let first = text.char_at(0);
    let (word, after) = match first.as_str() {
        quote @ ("'" | "\"") => text
            .slice(1..)
            .split_once(quote)
            .ok_or_else(|| first.error("this quote is never closed"))?,
        _ => {
            let end = text.find(char::is_whitespace).unwrap_or(text.len());
            (text.slice(..end), text.slice(end..))
        }
    };
    Ok((word, after.trim()))
}

/// Whether a game's word has its position words in it too, as in `"nim 3 4 5"`.
pub(super) fn holds_position(word: &str) -> bool {
    word.split_once(char::is_whitespace).is_some_and(|(name, _)| !name.contains(':'))
        && !is_rules(word)
}

/// Divides what follows a `+` within one word into a game's word and anything after that.
///
/// Rules need no quotes, since they never have a number straight after a whole expression.
pub(super) fn split_game(text: Text<'_>) -> Result<[Option<Text<'_>>; 2]> {
    const KEYWORDS: [&str; 8] = ["and", "else", "for", "if", "in", "not", "or", "xor"];
    let pieces = || text.pieces(char::is_whitespace);
    let is_quoted = text.starts_with(['\'', '"']);
    let own = pieces()
        .take_while(|piece| piece.as_str() != "+")
        .last()
        .map_or(text, |last| text.through(last));
    let has_rules = is_rules(&own) && own.contains(['>', '→']) || text.starts_with("let ");
    let is_last = |(piece, next): &(Text<'_>, Text<'_>)| {
        let ends_expression = piece.ends_with(|c: char| c.is_alphanumeric() || ")]".contains(c))
            && !KEYWORDS.contains(&piece.as_str());
        if has_rules {
            ends_expression && next.starts_with(|c: char| c.is_ascii_digit())
        } else {
            !piece.ends_with([',', ':'])
        }
    };
    let (game, rest) = match pieces().zip(pieces().skip(1)).find(is_last) {
        _ if is_quoted => first_word(text)?,
        Some((last, next)) => (text.through(last), next.through(text)),
        None => (text, text.end()),
    };
    Ok([Some(game), (!rest.is_empty()).then_some(rest)])
}
