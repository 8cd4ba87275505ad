//! One byte that picks the game and the layout, and then a judge's file.
#![no_main]

use std::num::NonZeroU32;

use grundy::batch::{Batch, Ending, Layout};
use grundy::{Convention, Game, Options};
use grundy_fuzz::{accept, budget};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, file)) = bytes.split_first() else { return };
    let choice = usize::from(choice);
    let game: Game = ["nim", "subtract:1..3", "kayles", "wythoff"][choice % 4].parse().unwrap();
    let layouts =
        [Layout::Lines, Layout::Cases(None), Layout::Cases(NonZeroU32::new(3)), Layout::Counted];
    let ending = [Ending::Total, Ending::EndOfFile, Ending::Zeros][choice / 16 % 3];
    let open = || accept(Batch::new(&game, file, "input", layouts[choice / 4 % 4], ending));
    let Some((mut quick, mut full)) = open().zip(open()) else { return };
    let (options, budget) = (Options::default().moves(0), budget());
    // The quick path and the full one must agree for as long as both answer.
    while let Some((outcome, answer)) = accept(quick.next_outcome(Convention::Normal, &budget))
        .zip(accept(full.next_answer(&options, &budget)))
    {
        assert_eq!(outcome, answer.map(|answer| answer.outcome));
        if outcome.is_none() {
            assert_eq!(quick.likely_layout(), full.likely_layout());
            break;
        }
    }
});
