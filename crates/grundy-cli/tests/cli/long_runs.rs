//! Sparse games in a window, against the same games in a table.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::certificates::fails_when_any_field_changes;
use crate::{command, pipe, root, run};

const SAMPLES: &str = "crates/grundy-cli/tests/cli/samples";

#[test]
fn every_format_is_the_same_in_a_window() {
    for game in ["0.106", "0.56", "'0.6[1]'"] {
        for format in ["plain --from 590000", "frequencies --from 7", "rare", "summary --json"] {
            let line = format!("values {game} --to 600000 --format {format}");
            let small = run(&format!("{line} --memory 4M --threads 1 --verbose"));
            assert!(small.err.contains("a window of"), "{line}: {}", small.err);
            let [small, large] = [small.ok(), run(&line).ok()].map(|text| {
                let Ok(Value::Object(mut summary)) = serde_json::from_str(&text) else {
                    return json!(text);
                };
                summary
                    .retain(|field, _| !["near_period", "periodicity"].contains(&field.as_str()));
                summary.into()
            });
            assert!(small == large, "{line}");
        }
    }
}

#[test]
fn a_window_proves_the_least_period_and_its_certificate_is_checked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.json");
    let found = run(&format!(
        "period 0.56 --to 500000 --memory 4M --json --certificate '{}'",
        path.display()
    ))
    .json();
    let known = run("period 0.56 --json").json();
    for field in ["status", "period", "preperiod", "generating_function"] {
        assert_eq!(found[field], known[field]);
    }
    let far = "values 0.56 --from 10^12 --to 10^12+10^5 --format frequencies";
    assert_eq!(run(&format!("{far} --memory 4M")).ok(), run(far).ok());

    let honest: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert_eq!(honest["kind"], "snapshots");
    fails_when_any_field_changes(&honest, &["mask"]);
    let (period, last) =
        (honest["period"].as_u64().unwrap(), honest["computed_to"].as_u64().unwrap());
    let mut doubled = honest.clone();
    (doubled["period"], doubled["computed_to"]) = (json!(2 * period), json!(last + period));
    pipe("verify -", doubled.to_string()).fails(1, "shorter period");
    for field in ["/head", "/snapshots/0/latest"] {
        let mut forged = honest.clone();
        let text = forged.pointer_mut(field).unwrap();
        let mut letters = text.as_str().unwrap().to_owned();
        let other = if &letters[400..401] == "B" { "C" } else { "B" };
        letters.replace_range(400..401, other);
        *text = json!(letters);
        pipe("verify -", forged.to_string()).fails(1, "fails");
    }
}

#[test]
fn a_run_that_is_killed_resumes_from_a_small_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    let options = format!("--memory 4M --json --checkpoint '{}'", path.display());
    let mut child = command(&format!("period 0.106 --time 100s {options}"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while fs::read(&path).unwrap_or_default().get(18) != Some(&2) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(fs::metadata(&path).unwrap().len() < 1 << 20);
    let last =
        run(&format!("period 0.106 --to 0 {options}")).json()["computed_to"].as_u64().unwrap();
    assert!(last > 500_000);
    let line = format!("values 0.106 --from {} --to {}", last - 100_000, last + 1000);
    assert_eq!(run(&format!("{line} {options}")).ok(), run(&format!("{line} --json")).ok());
}

#[test]
fn the_samples_of_snapshots_still_open() {
    run(&format!("verify {SAMPLES}/v1-snapshots.json")).ok();
    let folder = tempfile::tempdir().unwrap();
    let (path, sample) = (
        folder.path().join("run"),
        fs::read(root().join(SAMPLES).join("v2-0.106.checkpoint")).unwrap(),
    );
    let period = format!("period 0.106 --to 0 --json --checkpoint '{}'", path.display());
    fs::write(&path, &sample).unwrap();
    assert_eq!(run(&period).json()["computed_to"], 2_000_000);
    let summary = |options: &str| {
        let mut found =
            run(&format!("values 0.106 --to 2100000 --format summary --json {options}")).json();
        found["near_period"].take();
        found
    };
    assert_eq!(summary(&format!("--checkpoint '{}'", path.display())), summary(""));
    fs::write(&path, &sample[..sample.len() - 1]).unwrap();
    run(&period).fails(1, "damaged");
}
