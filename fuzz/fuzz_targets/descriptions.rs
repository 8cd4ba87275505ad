//! Four parts between line ends: a game, a description for `--read`, a position, and then a judge's file.
#![no_main]

use grundy::batch::Batch;
use grundy::{Notation, Options};
use grundy_fuzz::{accept, budget};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [game, read, position, file] = text.splitn(4, '\n').collect::<Vec<_>>()[..] else { return };
    let (position, budget) = (Some(position).filter(|it| !it.is_empty()), budget());
    let notation = Notation::new().with_budget(&budget);
    let batch = Batch::described(&notation, game, read, position, file.as_bytes(), "input");
    let Some(mut batch) = accept(batch) else { return };
    while let Some(Some(answer)) = accept(batch.next_answer(&Options::default(), &budget)) {
        assert!(answer.proved);
    }
});
