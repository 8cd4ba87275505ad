//! Each guise against plain search, and against its heaps written out.

use grundy_core::{Budget, Convention, Outcome};

use crate::testing::{
    CONVENTIONS, Checker, answer, check_moves_lead_to_losses, next_positions, position,
};
use crate::{Notation, Options, Position};

const GAMES: [&str; 7] = [
    "nim",
    "kayles",
    "subtract:1",
    "subtract:1,4",
    "all-but:2",
    "lasker",
    "'n -> n/2 if n > 0; n-3'",
];

/// Asserts that the outcome and all the winning moves are those of plain search.
fn check(checker: &mut Checker, position: &Position, convention: Convention) {
    let options = Options::default().convention(convention).all_moves().explain(true);
    let found = crate::solve(position, &options, &Budget::unlimited()).unwrap();
    let mut listed: Vec<String> = found.winning.iter().map(|step| step.to.to_string()).collect();
    let mut winning: Vec<String> = next_positions(position)
        .iter()
        .filter(|next| checker.is_lost(next, convention))
        .map(Position::to_string)
        .collect();
    listed.sort();
    winning.sort();
    assert_eq!(
        (found.outcome == Outcome::P, listed),
        (checker.is_lost(position, convention), winning),
        "{position} {convention:?}"
    );
}

#[test]
fn small_bundles_agree_with_search() {
    let mut checker = Checker::default();
    for game in GAMES {
        for words in ["2x3", "1..3", "3x2 1", "2..2 1x4", "1x2 + nim 2..3"] {
            checker.check(&format!("{game} {words}"));
        }
    }
}

#[test]
fn long_bundles_agree_with_their_heaps() {
    let mut rng = fastrand::Rng::with_seed(2);
    for (game, convention) in
        GAMES.into_iter().flat_map(|game| CONVENTIONS.map(|convention| (game, convention)))
    {
        if convention == Convention::Misere
            && !position(&format!("{game} 1")).game().facts().misere_like_nim
        {
            continue;
        }
        for _ in 0..4 {
            let (first, last, copies) = (rng.u32(..90), rng.u32(4200..4300), rng.usize(2..9));
            let heaps: Vec<u32> = (first..=last).chain(vec![7; copies]).collect();
            let plain = answer(
                &format!("{game} {heaps:?}"),
                &Options::default().convention(convention).moves(0),
            );
            let found = check_moves_lead_to_losses(
                &format!("{game} {first}..{last} 7x{copies}"),
                convention,
            );
            assert_eq!(
                (found.outcome, found.value),
                (plain.outcome, plain.value),
                "{game} {first}..{last}"
            );
        }
    }
}

#[test]
fn huge_bundles_are_never_written_out() {
    for game in ["nim", "kayles", "lasker", "all-but:2", "subtract:1,4"] {
        let value = |words: &str| {
            answer(&format!("{game} {words}"), &Options::default().moves(0)).value.unwrap()
        };
        assert_eq!(value("3..10^16+5"), value("3..10^16-7 10^16-6..10^16+5"), "{game}");
        assert_eq!(value("5x10^18+1"), value("5"));
        check_moves_lead_to_losses(&format!("{game} 3..10^16+5 5x10^12"), Convention::Normal);
    }
    let nim = answer("nim 1..2^50", &Options::default());
    assert_eq!((nim.value.unwrap().to_u64(), nim.winning_count), (Some(1 << 50), Some(1u8.into())));
    check_moves_lead_to_losses("nim 1x10^12 5", Convention::Misere);
}

#[test]
fn rows_agree_with_search() {
    let (mut rng, mut checker) = (fastrand::Rng::with_seed(3), Checker::default());
    for game in ["kayles", "dawson-chess", "subtract:1,3"] {
        for _ in 0..12 {
            let row: String =
                (0..rng.usize(1..9)).map(|_| if rng.u8(..5) > 0 { 'I' } else { 'X' }).collect();
            let position = Notation::new().row("I").position([game, &row, "II"]).unwrap();
            CONVENTIONS
                .into_iter()
                .for_each(|convention| check(&mut checker, &position, convention));
        }
    }
    assert!(Notation::new().row("I").game("lasker").is_err());
}

#[test]
fn boards_of_crosses_agree_with_search() {
    let mut checker = Checker::default();
    for (len, crosses) in
        (3..10).flat_map(|len| (0..1 << len).map(move |crosses: u32| (len, crosses)))
    {
        let board: String =
            (0..len).map(|cell| if crosses >> cell & 1 == 1 { 'X' } else { '.' }).collect();
        check(&mut checker, &position(&format!("treblecross {board}")), Convention::Normal);
    }
    check(&mut checker, &position("treblecross X...... ..... + nim 2"), Convention::Normal);
}
