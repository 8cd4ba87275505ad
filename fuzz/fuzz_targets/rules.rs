//! A line of position words, and then rules: as a file, and as a game's word.
#![no_main]

use grundy::{FormulaOptions, Notation, Sequence};
use grundy_fuzz::{accept, budget, check};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (words, rules) = text.split_once('\n').unwrap_or(("7", text));
    let notation = Notation::new().with_file("rules.game", rules);
    accept(notation.game(rules));
    let Some(game) = accept(notation.game("rules.game")) else { return };
    if let Some(mut sequence) = accept(Sequence::new(&game)) {
        accept(sequence.period(Some(100), &budget()));
    }
    accept(grundy::formula(&game, &FormulaOptions::default(), &budget()));
    if let Some(position) = accept(game.position([words])) {
        check(&notation, &position);
    }
});
