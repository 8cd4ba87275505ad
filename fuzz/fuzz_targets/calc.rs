//! An expression in nimbers.
#![no_main]

use grundy::calc;
use grundy_fuzz::{accept, budget};

libfuzzer_sys::fuzz_target!(|expression: &str| {
    let Some(value) = accept(calc(expression, &budget())) else { return };
    let again = accept(calc(&format!("sqrt({expression})**2"), &budget()));
    assert!(again.is_none_or(|again| again == value));
});
