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

#[test]
fn a_proved_period_is_summed_up_without_writing_it_out() {
    for game in ["0.156", "kayles", "0.127", "0.3", "4.7", "subtract:2,5,7"] {
        let to = 400_003;
        let line = format!("values {game} --to {to}");
        let values: Vec<u64> = run(&format!("{line} --format plain"))
            .ok()
            .split_whitespace()
            .map(|value| value.parse().unwrap())
            .collect();
        let summary = run(&format!("{line} --format summary --json")).json();
        let losing: Vec<_> = (0..=to).filter(|&heap| values[heap] == 0).collect();
        assert_eq!(summary["losing_count"], losing.len(), "{game}");
        assert_eq!(summary["losing"], json!(losing[..losing.len().min(100)]), "{game}");
        assert_eq!(summary["last_losing"], json!(losing.last()), "{game}");
        let sparseness = &summary["sparseness"];
        let Some(mask) = sparseness["mask"].as_u64() else { continue };
        let listed = run(&format!("{line} --format rare")).ok();
        let rare: Vec<usize> =
            listed.lines().map(|row| row.split(' ').next().unwrap().parse().unwrap()).collect();
        assert_eq!(sparseness["rare_count"], rare.len(), "{game}");
        assert_eq!(sparseness["last_rare"], json!(rare.last()), "{game}");
        let is_even = |heap: usize, amount: usize| {
            let parity = if sparseness["parity"] == true { heap + amount } else { 0 };
            ((values[heap] & mask).count_ones() as usize + parity).is_multiple_of(2)
        };
        let fits = |amount| (1..=to).filter(|&heap| is_even(heap, amount)).eq(rare.iter().copied());
        assert!(fits(0) || fits(1), "{game}");
    }
    let far = run("values 0.156 --to 10^18 --format summary --json --memory 4M").json();
    assert_eq!(far["near_period"]["period"], 349);
}

#[test]
fn a_heap_that_no_window_settles_is_named_and_leaves_the_checkpoint_small() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    let line = format!("period 0.3372 --to 900000 --threads 1 --checkpoint '{}'", path.display());
    run(&format!("{line} --memory 3M")).fails(3, "heap 830991 is rare, or needs");
    assert!(fs::metadata(&path).unwrap().len() < 1 << 20);
    run(&line).ok();
}
