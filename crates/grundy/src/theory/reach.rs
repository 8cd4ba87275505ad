//! How far a theorem reaches: estimates of work, and refusals of what cannot finish.

use grundy_core::number::Nat;
use grundy_core::{Error, Result};

/// Work of more steps than this, each a few nanoseconds at best, is refused before it starts.
pub(crate) const HOPELESS: f64 = 3e10;

/// A number for estimates of work. Whatever passes a machine word is too large for any.
pub(crate) fn size(number: &Nat) -> f64 {
    number.to_u64().map_or(1e30, |word| word as f64)
}

/// Refuses hopeless work. `why` says why no theorem stands in for it.
pub(crate) fn afford(steps: f64, why: impl FnOnce() -> String) -> Result<()> {
    if steps < HOPELESS {
        return Ok(());
    }
    Err(Error::out_of_reach(format!("{}, and this position is too large to work through", why()))
        .with_hint("use smaller numbers"))
}

/// Refuses a number past the length at which a theorem's own arithmetic takes too long.
pub(crate) fn within_digits(number: &Nat, digits: u64) -> Result<()> {
    if (number.bits() as f64 - 1.0) * std::f64::consts::LOG10_2 <= digits as f64 {
        return Ok(());
    }
    Err(Error::out_of_reach(format!("this game is solved for numbers of up to {digits} digits"))
        .with_hint("use smaller numbers"))
}

/// The least number from `low` to `high` that passes `test`, or `high + 1`. Once a number passes,
/// all larger ones must. It is quickest when the answer is near `low`.
pub(crate) fn first_passing(
    mut low: Nat,
    high: &Nat,
    mut test: impl FnMut(&Nat) -> Result<bool>,
) -> Result<Nat> {
    let (mut passing, mut stride) = (high + 1, Nat::ZERO);
    while low < passing {
        let probe = &low + stride.clone().min((&passing - &low) / 2);
        if test(&probe)? {
            passing = probe;
        } else {
            low = probe + 1;
            stride = (stride * 2 + 1).min(passing.clone());
        }
    }
    Ok(passing)
}
