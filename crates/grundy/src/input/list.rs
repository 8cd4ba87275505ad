//! Position words that hold several numbers, as in `3,4,5`.

use grundy_core::Result;
use grundy_core::text::{Text, is_punctuation};

/// Whether `word` reads as one number with thousands separators, such as `1,000` or `12,345,678`.
pub(crate) fn looks_like_thousands(word: &str) -> bool {
    let mut groups = word.trim_matches(is_punctuation).split(',');
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads = groups.next().is_some_and(|first| {
        digits(first) && matches!(first.len(), 1..=3) && !first.starts_with('0')
    });
    leads
        && groups.clone().next().is_some()
        && groups.all(|group| group.len() == 3 && digits(group))
}

pub(crate) fn refuse_thousands(word: Text<'_>) -> Result<()> {
    if !looks_like_thousands(&word) {
        return Ok(());
    }
    let bare = word.trim_matches(is_punctuation);
    Err(word
        .error(format!(
            "{} is ambiguous: its commas could separate numbers or thousands",
            word.quoted()
        ))
        .with_hint(format!(
            "write `{}` for one number, or `{}` for several",
            bare.replace(',', "_"),
            bare.replace(',', " ")
        )))
}

pub(crate) fn split_all<'a>(words: &[Text<'a>]) -> Result<Vec<Text<'a>>> {
    words.iter().try_for_each(|&word| refuse_thousands(word))?;
    Ok(words.iter().flat_map(|word| word.pieces(is_punctuation)).collect())
}
