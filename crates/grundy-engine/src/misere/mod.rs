//! Misère theory: the genus and quotients.

pub mod forms;
pub mod genus;
pub mod quotient;
