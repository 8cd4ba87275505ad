//! Ordinals between spaces, alone and as the heaps of Nim.
#![no_main]

use grundy::{Notation, Ordinal};
use grundy_fuzz::{accept, check};

libfuzzer_sys::fuzz_target!(|line: &str| {
    let read = |word: &str| accept(word.parse::<Ordinal>());
    let ordinals: Vec<Ordinal> = line.split(' ').filter_map(read).collect();
    let words: Vec<String> = ordinals.iter().map(Ordinal::to_string).collect();
    for (ordinal, word) in ordinals.iter().zip(&words) {
        assert_eq!(read(word).as_ref(), Some(ordinal), "{word}");
    }
    let notation = Notation::new();
    if let Some(position) = accept(notation.position(["nim", &words.join(" ")])) {
        check(&notation, &position);
    }
});
