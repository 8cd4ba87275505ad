//! Finds a family of games by its word.

use grundy_core::Result;
use grundy_core::text::{Text, nearest};

use crate::game::GameInfo;
use crate::games::{CATALOGUE, octal, rules};

impl GameInfo {
    /// Every family that can be solved.
    pub fn all() -> &'static [Self] {
        CATALOGUE
    }

    /// The family that a name or a game's word refers to. The error suggests the nearest name.
    pub fn find(word: &str) -> Result<&'static Self> {
        if is_rules(word) {
            return Self::named(Text::new(rules::ENTRY.name));
        }
        let word = Text::new(if octal::is_code(word) { octal::CODE.name } else { word });
        Self::named(word.split_once(":").map_or(word, |(name, _)| name))
    }

    pub(crate) fn named(name: Text<'_>) -> Result<&'static Self> {
        let wanted = name.to_lowercase().replace('_', "-");
        CATALOGUE.iter().find(|entry| entry.name == wanted).ok_or_else(|| {
            let hint = match nearest(&wanted, CATALOGUE.iter().map(|entry| entry.name)) {
                Some(near) => format!("did you mean `{near}`? `grundy games` lists them all"),
                None => "`grundy games` lists the games".to_owned(),
            };
            name.error(format!("there is no game called {}", name.quoted())).with_hint(hint)
        })
    }
}

/// Whether `word` is meant as rules, or as the name of a file of them.
pub(super) fn is_rules(word: &str) -> bool {
    let names_family = word
        .split_once(':')
        .is_some_and(|(name, _)| GameInfo::named(Text::new(name.trim())).is_ok());
    rules::looks_like_rules(word) && !names_family
}
