//! Published sequences and periods, and the certificates of those periods.

use grundy::{Budget, Certificate, Convention, PeriodStatus, Sequence};
use serde_json::Value;

fn published() -> Value {
    serde_json::from_str(include_str!("../vectors/published.json")).unwrap()
}

fn sequence(game: &str) -> Sequence {
    Sequence::new(&game.parse().unwrap()).unwrap()
}

#[test]
fn the_first_values_are_those_of_the_oeis() {
    let published = published();
    for (game, id) in
        [("kayles", "A002186"), ("grundy", "A002188"), ("subtract:squares", "A014586")]
    {
        let entry =
            published["oeis"].as_array().unwrap().iter().find(|entry| entry["id"] == id).unwrap();
        let terms: Vec<u64> = serde_json::from_value(entry["terms"].clone()).unwrap();
        let (mut sequence, mut values) = (sequence(game), vec![0; terms.len()]);
        sequence.extend_to(terms.len() as u64 - 1, &Budget::unlimited()).unwrap();
        assert_eq!((sequence.read(0, &mut values), values), (terms.len(), terms), "{game}");
    }
}

#[test]
fn the_quick_published_periods_are_proved_and_verified() {
    let (published, budget) = (published(), Budget::unlimited());
    let mut proved = 0;
    for game in published["octal"]["games"].as_array().unwrap() {
        let (code, period, preperiod) =
            (game["code"].as_str().unwrap(), game["period"].as_u64(), game["preperiod"].as_u64());
        if preperiod > Some(500_000) {
            continue;
        }
        let mut sequence = sequence(code);
        let found = sequence.period(None, &budget).unwrap();
        assert_eq!(
            (found.status, found.period, found.preperiod),
            (PeriodStatus::Proved, period, preperiod),
            "{code}"
        );
        if found.computed_to < 100_000 {
            let json = sequence.certificate(&budget).unwrap().to_json();
            Certificate::from_json(&json).unwrap().verify(&budget).unwrap();
        }
        proved += 1;
    }
    assert_eq!(proved, 32);
}

#[test]
fn arithmetic_periods_are_proved_only_with_a_saltus_that_is_a_power_of_two() {
    for game in published()["hexadecimal_observed"].as_array().unwrap() {
        let found = sequence(game["code"].as_str().unwrap())
            .period(Some(1500), &Budget::unlimited())
            .unwrap();
        assert_eq!(
            [found.period, found.saltus, found.preperiod],
            ["period", "saltus", "preperiod"].map(|field| game[field].as_u64())
        );
        assert_eq!(
            found.status,
            if game["saltus"] == 3 { PeriodStatus::Observed } else { PeriodStatus::Proved },
            "{game}"
        );
    }
    let found = sequence("all-but:2,3,4").period(None, &Budget::unlimited()).unwrap();
    assert_eq!(
        (found.status, found.period, found.saltus),
        (PeriodStatus::Proved, Some(6), Some(2))
    );
}

#[test]
fn every_proof_of_a_random_game_verifies() {
    let (mut rng, budget) = (fastrand::Rng::with_seed(1), Budget::unlimited());
    let mut proved = 0;
    for round in 0..200 {
        let list = format!("{},{},{}", rng.u32(1..9), rng.u32(1..20), rng.u32(1..20));
        let game = match round % 4 {
            0 => format!("{}.{:03o}", rng.u32(..2) * 4, rng.u32(..512)),
            1 => format!("0.{:02X}", rng.u32(..256)),
            2 => format!("subtract:{list}"),
            _ => format!("all-but:{list}"),
        };
        let mut sequence = sequence(&game);
        if sequence.period(Some(400), &budget).unwrap().status == PeriodStatus::Proved {
            sequence
                .certificate(&budget)
                .unwrap()
                .verify(&budget)
                .unwrap_or_else(|error| panic!("{game}: {error}"));
            proved += 1;
        }
    }
    assert!(proved > 140, "{proved}");
}

#[test]
fn a_proved_period_gives_the_generating_function_of_the_losing_heaps() {
    for (game, convention, series) in [
        ("subtract:1..3", Convention::Normal, Some("1/(1 - x^4)")),
        ("subtract:1..3", Convention::Misere, Some("x/(1 - x^4)")),
        ("subtract:2,4,7", Convention::Normal, Some("1 + x + x^6/(1 - x^3)")),
        ("subtract:1,3,4", Convention::Normal, Some("(1 + x^2)/(1 - x^7)")),
        ("subtract:1..10^12", Convention::Normal, Some("1/(1 - x^1000000000001)")),
        ("subtract:10^9..10^12", Convention::Misere, None),
        ("kayles", Convention::Normal, Some("1")),
        ("nim", Convention::Misere, Some("x")),
        ("kayles", Convention::Misere, None),
        ("officers", Convention::Normal, None),
    ] {
        let report = sequence(game).report(Some(500), convention, &Budget::unlimited());
        assert_eq!(
            report.ok().and_then(|report| report.generating_function).as_deref(),
            series,
            "{game}"
        );
    }
}

#[test]
#[ignore = "slow"]
fn values_that_climb_at_first_do_not_end_the_search_for_a_proof() {
    for (game, period, saltus) in
        [("subtract:1..20000,30000", 20001, 0), ("all-but:20000", 40000, 20000)]
    {
        let found = sequence(game).period(None, &Budget::unlimited()).unwrap();
        assert_eq!(
            (found.status, found.period, found.saltus),
            (PeriodStatus::Proved, Some(period), Some(saltus)),
            "{game}"
        );
    }
    let found = sequence("0.3F").period(None, &Budget::unlimited()).unwrap();
    assert_eq!((found.status, found.provable), (PeriodStatus::Observed, false));
}
