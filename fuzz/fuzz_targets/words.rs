//! A line of words: a game and its position, or a sum.
#![no_main]

use grundy::{Notation, Position};
use grundy_fuzz::{accept, check};

libfuzzer_sys::fuzz_target!(|line: &str| {
    let notation = Notation::new();
    accept(notation.number(line));
    accept(notation.position(line.split('\n')));
    if let Some(position) = accept(line.parse::<Position>()) {
        check(&notation, &position);
    }
});
