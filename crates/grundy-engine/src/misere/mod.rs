//! Misère theory: the genus and quotients.

pub mod genus;
pub mod quotient;
