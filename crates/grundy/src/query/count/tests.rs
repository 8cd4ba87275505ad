//! Counts against enumeration, and against what is known.

use grundy_core::{ErrorKind, Outcome};

use super::*;
use crate::Solver;
use crate::testing::CONVENTIONS;

fn counted(game: &str, options: &CountOptions) -> [BigUint; 2] {
    let found = count(&game.parse().unwrap(), options, &Budget::unlimited()).unwrap();
    [found.winning, found.losing]
}

fn power(base: u32, exponent: u32) -> BigUint {
    BigUint::from(base).pow(exponent)
}

#[test]
fn known_counts() {
    assert_eq!(
        counted("subtract:squares", &CountOptions::new(3u8, 0..=29u8).unordered(true))[1],
        1160u32.into()
    );
    assert_eq!(counted("0.07", &CountOptions::new(1u8, 1..=50u8))[0], 40u8.into());
    // Of full ranges of Nim, the last heap is fixed by the others.
    let full = CountOptions::new(5u8, BigUint::ZERO..=power(2, 70) - 1u8);
    assert_eq!(counted("nim", &full)[1], power(2, 280));
    // Two heaps lose when they are equal.
    let pairs = CountOptions::new(2u8, power(3, 20)..=power(10, 30));
    for unordered in [false, true] {
        assert_eq!(
            counted("lasker", &pairs.clone().unordered(unordered))[1],
            power(10, 30) - power(3, 20) + 1u8
        );
    }
}

#[test]
fn counts_agree_with_solving_every_position() {
    let (mut rng, budget) = (fastrand::Rng::with_seed(4), Budget::unlimited());
    let games = [
        "nim",
        "kayles",
        "lasker",
        "subtract:2..4",
        "subtract:1,3,4",
        "subtract:squares",
        "all-but:2,3",
        "0.6",
    ];
    for name in games {
        let (game, mut solver): (Game, _) = (name.parse().unwrap(), Solver::new());
        for _ in 0..14 {
            let heaps = rng.u32(1..5);
            let is_periodic = !matches!(name, "subtract:squares" | "0.6");
            let from = [0, 1, rng.u64(..90), if is_periodic { rng.u64(..1 << 40) } else { 2 }]
                [rng.usize(..4)];
            let sizes = rng.u64(1..=[200, 30, 9, 5][heaps as usize - 1]);
            for convention in CONVENTIONS {
                if convention == Convention::Misere && !game.facts().misere_like_nim {
                    continue;
                }
                // Winning and losing, of the ordered and the unordered.
                let mut plain = [[0u64; 2]; 2];
                for code in 0..sizes.pow(heaps) {
                    let sizes: Vec<u64> =
                        (0..heaps).map(|at| from + code / sizes.pow(at) % sizes).collect();
                    let position = game.position(sizes.iter().map(u64::to_string)).unwrap();
                    let lost = usize::from(
                        solver.outcome(&position, convention, &budget).unwrap() == Outcome::P,
                    );
                    plain[0][lost] += 1;
                    plain[1][lost] += u64::from(sizes.is_sorted());
                }
                for (unordered, plain) in [false, true].into_iter().zip(plain) {
                    let options = CountOptions::new(heaps, from..=from + sizes - 1)
                        .unordered(unordered)
                        .convention(convention);
                    assert_eq!(
                        counted(name, &options),
                        plain.map(BigUint::from),
                        "{name} {options:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn remainders_are_those_of_the_exact_counts() {
    let mut rng = fastrand::Rng::with_seed(5);
    for round in 0..120 {
        let name = ["nim", "subtract:1,3,4", "subtract:2..9", "kayles"][round % 4];
        let unordered = rng.bool();
        let (heaps, to) = if rng.bool() && unordered {
            (rng.u64(..1 << 40), rng.u64(1..60))
        } else {
            (rng.u64(..40), 1 + (rng.u64(..) >> rng.u8(if name == "nim" { 40..64 } else { 1..64 })))
        };
        let convention = CONVENTIONS[usize::from(name != "kayles" && rng.bool())];
        let options =
            CountOptions::new(heaps, rng.u64(..2)..=to).unordered(unordered).convention(convention);
        let exact = counted(name, &options);
        for modulus in [1u8.into(), 2u8.into(), 360u32.into(), rng.u64(1..).into(), power(6, 50)] {
            let found = counted(name, &options.clone().modulus(BigUint::clone(&modulus)));
            assert_eq!(
                found,
                exact.clone().map(|count| count % &modulus),
                "{name} {options:?} mod {modulus}"
            );
        }
    }
}

#[test]
fn many_unordered_heaps_agree_with_a_table() {
    let values = [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6];
    let mut table = vec![[0u64; 8]; 61];
    table[0][0] = 1;
    for value in values {
        for (heaps, sum) in (1..=60).flat_map(|heaps| (0..8).map(move |sum| (heaps, sum))) {
            table[heaps][sum] += table[heaps - 1][sum ^ value];
        }
    }
    for (heaps, row) in table.iter().enumerate() {
        let found = counted("kayles", &CountOptions::new(heaps, 0..=11u8).unordered(true));
        assert_eq!(found, [row[1..].iter().sum(), row[0]].map(BigUint::from));
    }
}

#[test]
fn what_cannot_be_counted_is_refused_at_once() {
    let huge = CountOptions::new(10u64.pow(12), 1..=10u64.pow(12));
    for (game, options, kind, words) in [
        ("nim", huge.clone(), ErrorKind::OutOfReach, "digits"),
        ("nim", huge.clone().unordered(true).modulus(7u8), ErrorKind::OutOfReach, "unordered"),
        ("nim", huge.clone().modulus(0u8), ErrorKind::Input, "at least 1"),
        (
            "kayles",
            huge.modulus(7u8).convention(Convention::Misere),
            ErrorKind::OutOfReach,
            "misère",
        ),
        ("wythoff", CountOptions::new(2u8, 0..=5u8), ErrorKind::Input, "single heaps"),
        ("moore:2", CountOptions::new(2u8, 0..=5u8), ErrorKind::Input, "single heaps"),
    ] {
        let error = count(&game.parse().unwrap(), &options, &Budget::unlimited()).unwrap_err();
        assert!(error.kind() == kind && error.message().contains(words), "{error}");
    }
}

#[test]
fn lists_of_sizes_ranges_of_heaps_and_distinct_heaps_agree_with_enumeration() {
    let (mut rng, budget, mut solver) =
        (fastrand::Rng::with_seed(6), Budget::unlimited(), Solver::new());
    for round in 0..160 {
        let name = ["nim", "kayles", "subtract:1,3,4", "n -> n/2 if n > 0; n-3"][round % 4];
        let (game, convention): (Game, _) =
            (name.parse().unwrap(), CONVENTIONS[usize::from(round % 8 == 0)]);
        let (fewest, unordered, distinct, from) =
            (rng.u32(..3), rng.bool(), rng.bool(), rng.u64(..4));
        let (most, mut sizes) = (fewest + rng.u32(..3), Vec::from_iter(from..=from + rng.u64(..5)));
        let options = if rng.bool() {
            sizes.iter_mut().for_each(|size| *size = *size * *size + 1);
            CountOptions::of_sizes(fewest, sizes.clone())
        } else {
            CountOptions::new(fewest, from..=sizes[sizes.len() - 1])
        };
        let mut plain = [0u64; 2];
        for (heaps, code) in (fewest..=most)
            .flat_map(|heaps| (0..sizes.len().pow(heaps)).map(move |code| (heaps, code)))
        {
            let row: Vec<u64> =
                (0..heaps).map(|at| sizes[code / sizes.len().pow(at) % sizes.len()]).collect();
            let is_repeated = (1..row.len()).any(|at| row[..at].contains(&row[at]));
            if (row.is_sorted() || !unordered) && !(distinct && is_repeated) {
                let position = game.position(row.iter().chain(&[0]).map(u64::to_string)).unwrap();
                plain[usize::from(
                    solver.outcome(&position, convention, &budget).unwrap() == Outcome::P,
                )] += 1;
            }
        }
        let options =
            options.up_to(most).unordered(unordered).distinct(distinct).convention(convention);
        assert_eq!(counted(name, &options), plain.map(BigUint::from), "{name} {options:?}");
        assert_eq!(
            counted(name, &options.clone().modulus(6u8)),
            plain.map(|it| BigUint::from(it % 6)),
            "{name} {options:?}"
        );
    }
}
