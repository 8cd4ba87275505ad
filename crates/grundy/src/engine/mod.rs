//! Algorithms that know no game by name.

pub(crate) mod all_but;
pub(crate) mod checkpoint;
pub(crate) mod code;
pub(crate) mod found;
pub(crate) mod genus;
pub(crate) mod kernel;
pub(crate) mod period;
pub(crate) mod quotient;
pub(crate) mod retrograde;
pub(crate) mod ruleset;
pub(crate) mod search;
pub(crate) mod splits;
pub(crate) mod store;
pub(crate) mod subtraction;
pub(crate) mod table;
pub(crate) mod wide;

/// The least number that is not among `values`. `seen` is scratch space.
pub(crate) fn mex(values: impl ExactSizeIterator<Item = u32>, seen: &mut Vec<bool>) -> u32 {
    seen.clear();
    seen.resize(values.len(), false);
    for value in values {
        if let Some(flag) = seen.get_mut(value as usize) {
            *flag = true;
        }
    }
    seen.iter().take_while(|&&flag| flag).count() as u32
}
