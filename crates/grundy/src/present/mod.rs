//! Games and answers as people meet them: in play, in pictures and on the web.

pub mod play;
#[cfg(feature = "plots")]
pub(crate) mod plot;
pub mod web;
