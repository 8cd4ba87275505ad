//! Misère quotients against the figures of Siegel's MisereSolver, and their certificates.

use grundy::{Budget, Certificate, Convention, ErrorKind, Options, Outcome, Quotient, Solver};
use serde_json::{Value, json};

fn quotient(game: &str, to: Option<u64>) -> Quotient {
    grundy::quotient(&game.parse().unwrap(), to, &Budget::unlimited()).unwrap()
}

fn growth(quotient: &Quotient) -> String {
    quotient
        .growth
        .iter()
        .map(|step| format!("{}:{}", step.heap, step.order))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn complete_quotients_have_the_published_orders_and_periods() {
    for (game, orders, p_size, preperiod, period) in [
        ("0.75", "1:2 2:6 5:8", 2, 8, 2),
        ("0.34", "1:2 4:6 10:12", 3, 7, 8),
        ("0.123", "1:2 3:6 8:12 9:20", 5, 5, 5),
        ("0.77", "1:2 2:6 5:12 9:18 12:24 25:32 27:40", 9, 71, 12),
        ("0.15", "1:2 6:6 14:8 18:16 20:20 23:30 27:36 29:40 30:42", 12, 66, 10),
    ] {
        let found = quotient(game, None);
        assert_eq!((growth(&found).as_str(), found.p_size), (orders, p_size), "{game}");
        assert_eq!(
            (found.complete, found.preperiod, found.period),
            (true, Some(preperiod), Some(period)),
            "{game}"
        );
        found.certificate().verify(&Budget::unlimited()).unwrap();
    }
}

#[test]
fn dawsons_kayles_has_the_published_partial_quotients() {
    let found = quotient("0.07", Some(33));
    assert_eq!(growth(&found), "2:2 4:6 10:12 14:24 25:144 27:176 30:360 31:520 32:552 33:638");
    assert_eq!((found.complete, found.p_size, found.computed_to), (false, 109, 33));
}

#[test]
fn the_presentation_of_two_nim_heaps_is_the_known_one() {
    let found = quotient("nim", Some(3));
    assert_eq!(found.relations, ["a^2 = 1", "b^3 = b"]);
    assert_eq!(found.p_set, ["a", "b^2"]);
    assert_eq!(found.heaps, ["1", "a", "b", "ab"]);
}

#[test]
fn a_spent_budget_returns_the_last_verified_quotient() {
    let budget = Budget::unlimited().with_memory(200_000);
    let found = grundy::quotient(&"0.07".parse().unwrap(), None, &budget).unwrap();
    assert_eq!(found.stopped.as_ref().unwrap().kind(), ErrorKind::OutOfMemory);
    assert_eq!((found.complete, found.order, found.computed_to), (false, 24, 24));
    found.certificate().verify(&Budget::unlimited()).unwrap();
}

#[test]
fn fifty_huge_heaps_of_misere_kayles_have_sound_moves() {
    let (mut rng, mut solver, budget) =
        (fastrand::Rng::with_seed(1), Solver::new(), Budget::unlimited());
    let (kayles, options) = (
        "kayles".parse::<grundy::Game>().unwrap(),
        Options::default().convention(Convention::Misere),
    );
    for _ in 0..10 {
        let position = kayles.position((0..50).map(|_| format!("10^18+{}", rng.u32(..)))).unwrap();
        let answer = solver.solve(&position, &options, &budget).unwrap();
        assert_eq!(
            (answer.method.as_str(), answer.winning.is_empty()),
            ("quotient", answer.outcome == Outcome::P)
        );
        for step in &answer.winning {
            assert_eq!(solver.outcome(&step.to, Convention::Misere, &budget).unwrap(), Outcome::P);
        }
    }
}

/// The paths of all the numbers in `value`.
fn numbers(value: &Value, path: &str) -> Vec<String> {
    match value {
        Value::Number(_) => vec![path.to_owned()],
        Value::Array(items) => items
            .iter()
            .enumerate()
            .flat_map(|(at, item)| numbers(item, &format!("{path}/{at}")))
            .collect(),
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, item)| numbers(item, &format!("{path}/{key}"))).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn a_certificate_fails_with_any_number_altered() {
    let verifies = |claim: &Value| {
        Certificate::from_json(&claim.to_string())
            .and_then(|claim| claim.verify(&Budget::unlimited()))
            .is_ok()
    };
    for (game, to) in [("0.123", None), ("grundy", Some(14))] {
        let honest: Value =
            serde_json::from_str(&quotient(game, to).certificate().to_json()).unwrap();
        assert!(verifies(&honest));
        let mut forgeries = vec![
            ("/game".to_owned(), json!("0.75")),
            ("/complete".to_owned(), json!(to.is_some())),
        ];
        for path in numbers(&honest, "") {
            let number = honest.pointer(&path).unwrap().as_u64().unwrap();
            forgeries.extend(
                [number ^ 1, number + 2, 1 << 31].map(|other| (path.clone(), json!(other))),
            );
        }
        for (path, forgery) in forgeries {
            let mut forged = honest.clone();
            *forged.pointer_mut(&path).unwrap() = forgery;
            assert!(!verifies(&forged), "{game} {path}");
        }
    }
}

#[test]
fn the_genus_of_kayles_and_nim() {
    let genus = |line: &str| {
        let genus = Solver::new().genus(&line.parse().unwrap(), &Budget::unlimited()).unwrap();
        (genus.to_string(), genus.tame)
    };
    for (line, expected, tame) in [
        ("nim 0", "0^120", true),
        ("nim 1", "1^031", true),
        ("nim 2", "2^20", true),
        ("nim 2 2", "0^02", true),
        ("kayles 5", "4^146", false),
    ] {
        assert_eq!(genus(line), (expected.to_owned(), tame));
    }
}
