//! What differs between the places where arithmetic is written.

use crate::Error;
use crate::text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// One word for a natural number, such as `10^18+7`.
    Natural,
    /// One word for an ordinal, such as `w^2+5`.
    Ordinal,
    /// Nimber arithmetic, in which `*3` is a nimber and literals may be hexadecimal or binary.
    Nimber,
    /// A move function, in which `2t` is `2*t`.
    Formula,
    /// The rule language, in which line ends outside brackets are tokens.
    Rules,
}

/// A longer symbol comes before any that it starts with.
const SYMBOLS: &[&str] = &[
    "->", "..", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "+", "-", "*", "/", "%", "^", "&",
    "|", "~", "<", ">", "=", "(", ")", "[", "]", ",", ";",
];
/// Characters that arrive by pasting from a book, and what they stand for.
const TYPESET: &[(&str, &str)] =
    &[("→", "->"), ("−", "-"), ("×", "*"), ("·", "*"), ("≤", "<="), ("≥", ">="), ("≠", "!=")];
/// The same for ordinals, which also come as LaTeX.
const PRINTED: &[(&str, &str)] = &[
    ("{", "("),
    ("}", ")"),
    ("\\left(", "("),
    ("\\right)", ")"),
    ("\\cdot", "*"),
    ("\\times", "*"),
    ("×", "*"),
    ("·", "*"),
    ("⋅", "*"),
];
pub(crate) const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";
pub(crate) const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const KEYWORDS: &[&str] =
    &["and", "else", "for", "if", "in", "let", "not", "or", "step", "win", "xor"];

impl Dialect {
    /// Whether this is a language of integers and variables, with all the operators and comments.
    pub(super) fn is_program(self) -> bool {
        matches!(self, Self::Formula | Self::Rules)
    }

    pub(super) fn allows_spaces(self) -> bool {
        self != Self::Natural
    }

    /// The most brackets, signs and powers that may be open at once.
    pub fn max_depth(self) -> usize {
        match self {
            Self::Natural => 32,
            Self::Ordinal => 128,
            Self::Nimber => 200,
            Self::Formula | Self::Rules => 100,
        }
    }

    pub(super) fn max_tokens(self) -> usize {
        match self {
            Self::Natural | Self::Formula | Self::Rules => 50_000,
            Self::Ordinal => 1_000_000,
            Self::Nimber => 10_000_000,
        }
    }

    /// The symbol that `rest` starts with, as it is typed and as the parser knows it.
    pub(super) fn symbol(self, rest: &str) -> Option<(&'static str, &'static str)> {
        let (plain, typeset): (&[&str], &[(&str, &str)]) = match self {
            Self::Natural => (&["**", "+", "-", "*", "^", "(", ")"], &[("−", "-")]),
            Self::Ordinal => (&["**", "+", "*", "^", "(", ")"], PRINTED),
            Self::Nimber => {
                (&["**", "+", "-", "*", "/", "^", "(", ")", "[", "]"], &[("⊕", "+"), ("⊗", "*")])
            }
            Self::Rules if rest.starts_with(':') => (&[":"], &[]),
            Self::Formula | Self::Rules => (SYMBOLS, TYPESET),
        };
        let mut spellings =
            plain.iter().map(|&symbol| (symbol, symbol)).chain(typeset.iter().copied());
        spellings.find(|(typed, _)| rest.starts_with(typed))
    }

    pub(super) fn keyword(self, word: &str) -> Option<&'static str> {
        KEYWORDS.iter().copied().find(|&keyword| self.is_program() && keyword == word)
    }

    /// The error for a `culprit` in `whole` that is not what was `wanted`, or has no meaning at all.
    /// An empty culprit is the end of the text or of a line.
    pub(crate) fn unexpected(
        self,
        whole: Text<'_>,
        culprit: Text<'_>,
        wanted: Option<&str>,
    ) -> Error {
        let (word, quoted, is_end) = (whole.quoted(), culprit.quoted(), culprit.trim().is_empty());
        let message = match (self, wanted) {
            (Self::Natural, _) if whole.is_empty() => "a number is missing here".to_owned(),
            (Self::Natural, _) if culprit.is_empty() => format!("{word} is not a complete number"),
            (Self::Natural, _) => {
                format!("{word} is not a number; write one like 17, 1_000, 1e18 or 10^18+7")
            }
            (Self::Ordinal, _) if culprit.is_empty() => format!("{word} is not a complete ordinal"),
            (Self::Ordinal, _) => format!("{word} is not an ordinal: {quoted} cannot stand here"),
            (_, None) => format!("{quoted} has no meaning here"),
            (_, Some(wanted)) if is_end => format!("{wanted} is missing here"),
            (_, Some(wanted)) => format!("expected {wanted}, not {quoted}"),
        };
        let error = culprit.error(message);
        match self {
            Self::Ordinal => error.with_hint(
                "add terms of the form `w^EXPONENT*NUMBER`, as in `w^(w+1)*2+w+5`; \
                 `e0`, `e1`, ... and `w1`, `w2`, ... are terms too",
            ),
            Self::Nimber if !is_end => {
                error.with_hint("use numbers, `+ * / **`, `sqrt(x)`, `inv(x)` and brackets")
            }
            Self::Formula | Self::Rules if culprit.as_str() == "=" => {
                error.with_hint("to compare two numbers, write `==`")
            }
            _ => error,
        }
    }
}
