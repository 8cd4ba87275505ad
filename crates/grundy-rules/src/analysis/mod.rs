//! What the loop form proves about all states: affine forms, ranges, and that play ends.
//!
//! Each test may miss a property, which costs speed. None invents one.

mod affine;
mod descent;
mod ranges;
mod recognise;

pub(crate) use affine::is_straight;
pub use descent::Descent;
pub use recognise::Known;
pub(crate) use recognise::recognise;
