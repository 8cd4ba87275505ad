//! Naturals of any size, nimbers, and the values of positions.

pub(crate) mod closure;
pub mod field;
mod nat;
mod nimber;
mod ordinal;
pub mod primes;
pub mod sequences;
mod value;

pub use nat::Nat;
pub use nimber::Nimber;
pub use ordinal::Ordinal;
pub use value::{Convention, Loopy, Outcome, Value};

/// The least number that is not among `values`. `seen` is scratch space.
pub fn mex(values: impl ExactSizeIterator<Item = u32>, seen: &mut Vec<bool>) -> u32 {
    seen.clear();
    seen.resize(values.len(), false);
    for value in values {
        if let Some(flag) = seen.get_mut(value as usize) {
            *flag = true;
        }
    }
    seen.iter().take_while(|&&flag| flag).count() as u32
}
