//! The classical variants of Nim: their errors, their limits and a published table.

use grundy::{Answer, Budget, Convention, Error, ErrorKind, Game, Options, Solver};

use crate::notation::refused;

fn solve(line: &str, options: &Options) -> Result<Answer, Error> {
    grundy::solve(&line.parse()?, options, &Budget::unlimited())
}

#[test]
fn errors_point_at_the_cause() {
    refused("wythoff 3", "", "second heap is missing");
    refused("wythoff:2 3 4 5 6", "5 6", "2 numbers, not 4");
    refused("dynamic:2t 100", "", "limit is missing");
    refused("fibonacci 1 2 3", "3", "2 numbers");
    refused("two-pile:t 1 2", "", "limit is missing");
    refused("two-pile:t+d 1 2 3", "d", "not a variable");
    refused("imitation:2 3 4", "", "M is missing");
    refused("imitation:2,1 3 4 1", "", "run of imitations is missing");
    refused("imitation:2,1 3 4 1 2", "2", "below P");
    refused("moore:0 3", "0", "at least 1");
    refused("plainim 01 02", "2", "not 0 or 1");
    refused("plainim 01 011", "011", "width");
    refused("hex:3 d1", "d1", "a1 to c3");
    refused("hex:3 a1 A1", "A1", "already");
    refused("hex:2 a1 b1 a2 b2", "b2", "ended");
    refused("hex:2 + nim 1", "hex:2", "not impartial");
    refused("nim w^", "", "not a complete ordinal");
    refused("nim 2*w", "w", "not an ordinal");
    refused("nim w^(w+1", "", "not a complete ordinal");
    refused("nim e0^2", "^", "not an ordinal");
    refused(&format!("nim {}w", "w^(".repeat(5000)), "(", "nested");
    refused(&format!("dynamic:{}t 1 1", "(".repeat(5000)), "(", "nested");
}

#[test]
fn faults_found_in_play_are_bad_input() {
    for (line, options, words) in [
        ("dynamic:6/(t-1) 10 5", Options::default(), "divides by zero when t = 1"),
        ("pilesize:n/0 10", Options::default(), "divides by zero"),
        ("two-pile-gap:t/d 3 3 2", Options::default(), "d = 0"),
        ("kayles 5", Options::default().players(3), "only Nim"),
        ("nim w", Options::default().players(3), "finite heaps"),
        ("nim 5", Options::default().players(1), "at least 2"),
    ] {
        let error = solve(line, &options).expect_err(line);
        assert!(error.kind() == ErrorKind::Input && error.message().contains(words), "{error}");
    }
}

#[test]
fn hopeless_positions_are_refused_without_a_time_limit() {
    let (normal, misere) = (Options::default(), Options::default().convention(Convention::Misere));
    for (line, options, reason) in [
        ("dynamic:t*t 10^100 10^50", &normal, "too slowly"),
        ("dynamic:t%3+1 10^100 5", &normal, "rising"),
        ("dynamic:t/2 10^100 5", &misere, "can be 0"),
        ("fibonacci 10^100 + nim 1", &normal, "values"),
        ("fibonacci 10^100000", &normal, "digits"),
        ("pilesize:isqrt(n) 10^100+10^49", &normal, "recursion"),
        ("pilesize:n%4+1 10^100", &normal, "0 or 1"),
        ("two-pile:4*t 10^9 10^10 7", &normal, "no theorem"),
        ("wythoff 10^9 10^9 10^9", &normal, "three or more"),
        ("wythoff 10^9 10^9 + nim 1", &normal, "values"),
        ("moore:2 10^9 10^9 7 + nim 1", &normal, "values"),
        ("staircase 0 10^9 10^9", &misere, "misère"),
        ("imitation:1,1 10^9 10^9", &misere, "misère"),
        ("hex:11 f6", &normal, "too large"),
        ("nim w + kayles 5", &misere, "infinitely many"),
    ] {
        let error = solve(line, options).expect_err(line);
        assert_eq!(error.kind(), ErrorKind::OutOfReach, "{line}: {error}");
        assert!(error.message().contains(reason), "{line}: {error}");
    }
}

#[test]
fn wythoff_values_match_the_published_table() {
    let published: serde_json::Value =
        serde_json::from_str(include_str!("../vectors/published.json")).unwrap();
    let table = published["oeis"].as_array().unwrap().iter().find(|row| row["id"] == "A004481");
    let (game, mut solver): (Game, _) = ("wythoff".parse().unwrap(), Solver::new());
    let antidiagonals = (0u32..).flat_map(|sum| (0..=sum).map(move |a| [a, sum - a]));
    for (expected, heaps) in table.unwrap()["terms"].as_array().unwrap().iter().zip(antidiagonals) {
        let position = game.position(heaps.map(|heap| heap.to_string())).unwrap();
        let value = solver.value(&position, &Budget::unlimited()).unwrap();
        assert_eq!(value.to_string(), expected.to_string(), "{position}");
    }
}
