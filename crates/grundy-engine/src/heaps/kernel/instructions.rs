//! The choice of vector instructions.

use std::fmt;
use std::str::FromStr;

use grundy_core::{Error, Result};

/// The vector instructions that compute the values of octal games. All give the same values.
///
/// A set that the processor lacks gives way to the best one that it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Instructions {
    /// The best that the processor has.
    #[default]
    Auto,
    /// The 512-bit vectors of x86-64.
    Avx512,
    /// The 256-bit vectors of x86-64.
    Avx2,
    /// The 128-bit vectors that any processor has, such as NEON on ARM.
    Portable,
}

impl Instructions {
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Portable => "portable",
        }
    }
}

impl fmt::Display for Instructions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Instructions {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let all = [Self::Auto, Self::Avx512, Self::Avx2, Self::Portable];
        all.into_iter().find(|set| set.name().eq_ignore_ascii_case(text)).ok_or_else(|| {
            Error::input(format!("`{text}` is not an instruction set"))
                .with_hint("use auto, avx512, avx2 or portable")
        })
    }
}
