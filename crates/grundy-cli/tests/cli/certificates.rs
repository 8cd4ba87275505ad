//! `period --certificate` and `verify`.

use serde_json::{Value, json};

use crate::{pipe, run};

fn certificate(game: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.json");
    run(&format!("period {game} --certificate '{}'", path.display())).ok();
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// The fields in `free` only say how to check the claim, so another value may serve as well.
pub fn fails_when_any_field_changes(honest: &Value, free: &[&str]) {
    assert!(pipe("verify -", honest.to_string()).ok().starts_with("Verified"));
    for (field, value) in
        honest.as_object().unwrap().iter().filter(|(field, _)| !free.contains(&field.as_str()))
    {
        let forgeries = match (field.as_str(), value.as_u64()) {
            (_, Some(number)) => vec![
                json!(number + 1),
                json!(number as i64 - 1),
                json!(2 * number + 2),
                json!(u64::MAX),
            ],
            ("game", _) => {
                vec![json!("0.07"), json!("subtract:1,5"), json!("all-but:1"), json!("graph:x")]
            }
            ("theorem", _) => vec![json!(if value == "window" { "guy-smith" } else { "window" })],
            _ if value.is_boolean() => vec![json!(value == false)],
            _ => vec![json!("00000000"), json!(null), json!([])],
        };
        for forgery in forgeries.into_iter().filter(|forgery| forgery != value) {
            let mut forged = honest.clone();
            forged[field] = forgery.clone();
            let verdict = pipe("verify -", forged.to_string());
            assert!(
                verdict.status == 1 && verdict.err.contains("fails"),
                "{}: {field} = {forgery}: {}",
                honest["game"],
                verdict.err
            );
        }
    }
}

#[test]
fn a_certificate_verifies_until_any_claim_is_altered() {
    for game in [
        "kayles",
        "0.156",
        "0.28",
        "0.B",
        "subtract:2,4,7",
        "subtract:2..5",
        "all-but:2,3,4",
        "nim",
        "'0.7!'",
        "examples/diamonds.game",
    ] {
        fails_when_any_field_changes(&certificate(game), &[]);
    }
    let quotient =
        std::fs::read(crate::root().join("crates/grundy-cli/tests/cli/samples/v1-quotient.json"))
            .unwrap();
    fails_when_any_field_changes(&serde_json::from_slice(&quotient).unwrap(), &[]);
}

#[test]
fn published_periods_of_rows_with_kinds_are_proved() {
    // OEIS A316781 counts edges, and A317367 gives the last exception.
    for (name, period, preperiod) in [("diamonds", 12, 69 + 1), ("one-or-three", 62, 115 + 1)] {
        let found = run(&format!("period examples/{name}.game --json")).json();
        assert_eq!(
            [&found["status"], &found["period"], &found["preperiod"]],
            [&json!("proved"), &json!(period), &json!(preperiod)]
        );
    }
}

#[test]
fn version_1_certificates_still_verify() {
    for name in ["guy-smith", "saltus", "window", "all-but", "quotient", "rerun"] {
        assert_eq!(
            run(&format!("verify crates/grundy-cli/tests/cli/samples/v1-{name}.json --json"))
                .json()["verified"],
            true
        );
    }
}

#[test]
fn what_is_not_proved_gets_no_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.json");
    run(&format!("period 0.3F --to 300 --certificate '{}'", path.display()))
        .fails(3, "no certificate");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    run("period officers --certificate no-such-folder/proof.json").fails(1, "no-such-folder");
    pipe("verify -", "[1, 2").fails(1, "not a well-formed certificate");
}
