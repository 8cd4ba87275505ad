//! What the loop form proves about all states: affine forms, ranges, and that play ends.
//!
//! Each test may miss a property, which costs speed. None invents one.

mod affine;
mod descent;
mod interval;
mod kinds;
mod ranges;
mod recognise;
mod takes;

pub(crate) use affine::{is_straight, slope};
pub(crate) use descent::Axis;
pub use descent::Descent;
pub(crate) use interval::Interval;
pub use kinds::Kinds;
pub use recognise::Known;
pub(crate) use recognise::recognise;
pub(crate) use takes::greatest_take;
