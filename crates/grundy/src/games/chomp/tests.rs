use grundy_core::{Budget, Outcome};
use grundy_engine::search::Search;

use super::lattice::{Lattice, Sieve, ValueTable};
use super::{Bar, Chomp};
use crate::testing::{CONVENTIONS, Checker, answer, position};
use crate::{Options, Position};

fn random_bar(rng: &mut fastrand::Rng, side: u16) -> Bar {
    let mut rows: Vec<u16> = (0..rng.u16(1..=side)).map(|_| rng.u16(1..=side)).collect();
    rows.sort_unstable_by(|a, b| b.cmp(a));
    Bar(rows.into())
}

fn line(Bar(rows): &Bar) -> String {
    rows.iter().fold("chomp".to_owned(), |line, length| format!("{line} {length}"))
}

#[test]
fn agrees_with_plain_search() {
    let (mut rng, mut checker) = (fastrand::Rng::with_seed(67), Checker::default());
    (0..60).for_each(|_| checker.check(&line(&random_bar(&mut rng, 5))));
    for line in ["1x1", "1x7", "7x1", "6 1 1 1", "2x3 + chomp 3 1", "3x3 + nim 2"] {
        checker.check(&format!("chomp {line}"));
    }
}

#[test]
fn tables_and_search_agree_with_plain_search() {
    let (mut rng, mut checker) = (fastrand::Rng::with_seed(68), Checker::default());
    let (mut search, budget) = (Search::default(), Budget::unlimited());
    for _ in 0..25 {
        let whole = random_bar(&mut rng, 6);
        let lattice = || Lattice::new(&whole.0, u64::MAX).unwrap();
        let values = ValueTable::new(lattice(), &budget).unwrap();
        let sieves = CONVENTIONS.map(|play| (play, Sieve::new(lattice(), play, &budget).unwrap()));
        for bar in whole.options().chain([whole.clone()]) {
            let plain = position(&line(&bar));
            assert_eq!(values.get(&bar.0).map(u64::from), Some(checker.value(&plain)), "{plain}");
            for (play, sieve) in &sieves {
                let is_lost = checker.is_lost(&plain, *play);
                assert_eq!(sieve.is_lost(&bar.0), Some(is_lost), "{plain}");
                let searched = search.outcome(&Chomp, std::slice::from_ref(&bar), *play, &budget);
                assert_eq!(searched.unwrap(), Outcome::lost_if(is_lost), "{plain}");
            }
            assert_eq!(
                u64::from(search.value(&Chomp, &bar, &budget).unwrap()),
                checker.value(&plain)
            );
        }
        assert_eq!(values.get(&[7]), None);
    }
}

#[test]
fn named_openings_win() {
    let mut checker = Checker::default();
    for (rows, columns) in (1..6).flat_map(|rows| (2..6).map(move |columns| (rows, columns))) {
        let bar = Bar(vec![columns; rows].into());
        for to in [bar.opening(), bar.transpose().opening()].into_iter().flatten() {
            assert!(checker.is_lost(&position(&line(&to)), CONVENTIONS[0]), "{}", line(&to));
        }
    }
    let square = answer("chomp 1000x1000", &Options::default().explain(true));
    assert_eq!(
        (square.method.as_str(), square.winning[0].text.as_str()),
        ("strategy-stealing", "bite at b2")
    );
    assert!(answer("chomp 30x40", &Options::default()).winning.is_empty());
}

/// Gale expected the winning move to be unique; 8x10 is the smallest rectangle with two.
#[test]
fn the_sieve_finds_both_moves_of_8x10() {
    assert_eq!(answer("chomp 8x10", &Options::default()).winning.len(), 2);
    let (sieved, valued) = (Options::default(), Options::default().value(true));
    let [sieved, valued] = [sieved, valued].map(|options| answer("chomp 10x11", &options));
    assert_eq!((sieved.method.as_str(), valued.method.as_str()), ("sieve", "table"));
    let texts =
        |answer: crate::Answer| Vec::from_iter(answer.winning.into_iter().map(|to| to.text));
    assert_eq!(texts(sieved), texts(valued));
}

#[test]
fn bad_bars_are_pointed_at() {
    for (bar, message, start) in [
        ("3 5", "longer than the one above", 8),
        ("0", "cannot be empty", 6),
        ("3x4 2", "must stand alone", 6),
        ("3x10^9", "at most 10000", 6),
        ("x4", "", 6),
    ] {
        let error = format!("chomp {bar}").parse::<Position>().unwrap_err();
        assert!(error.message().contains(message), "{error}");
        assert_eq!(error.span().unwrap().start, start, "{error}");
    }
}
