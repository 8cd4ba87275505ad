use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use crate::{command, pipe, root, run};

fn records(path: &Path) -> Vec<Value> {
    fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Runs a sweep, and says how many games it had to compute.
fn sweep(line: &str, out: &Path) -> u64 {
    run(&format!("sweep {line} --out {out:?} --json")).json()["computed"].as_u64().unwrap()
}

#[test]
fn each_line_has_the_fields_of_period_and_the_largest_value() {
    let folder = tempfile::tempdir().unwrap();
    let (out, csv) = (folder.path().join("out.jsonl"), folder.path().join("out.csv"));
    let list = "\u{feff}# games\r\n0.77\r\n\r\n\"subtract:2,4,7\"\r\nn -> n-1; n/2 if n > 0\r\nnim\r\nsubtract:3..10";
    let said = pipe(
        &format!("sweep 0.?7 subtract:subsets:1..3 --games - --to 500 --out {out:?} --csv {csv:?}"),
        list,
    )
    .ok();
    let found = records(&out);
    assert_eq!(found.len(), 8 + 7 + 4, "{said}");
    for record in &found {
        let game = record["game"].as_str().unwrap();
        let period = run(&format!("period '{game}' --to 500 --json")).json();
        assert!(
            period.as_object().unwrap().iter().all(|(field, value)| record[field] == *value),
            "{record}"
        );
        let largest =
            run(&format!("values '{game}' --to 500 --format summary --json")).json()["largest"]
                .clone();
        assert_eq!(record["largest"], if game == "nim" { Value::Null } else { largest }, "{game}");
    }
    assert_eq!(sweep(&format!("--games {csv:?} --to 500"), &out), 0);
    assert_eq!(records(&out), found);
    run(&format!("sweep --games {csv:?} --csv {csv:?} --to 9 --out {out:?}"))
        .fails(2, "would be lost");
    pipe(&format!("sweep --games - --to 9 --out {out:?}"), "0.7,\nwythoff").fails(2, "line 2");
    let table = fs::read_to_string(csv).unwrap();
    assert!(
        table.contains("\n0.77,proved,12,71,0,167,8,\n")
            && table.contains("\n\"subtract:1,3\",proved,2,"),
        "{table}"
    );
}

#[test]
fn a_rerun_does_only_what_is_missing() {
    let folder = tempfile::tempdir().unwrap();
    let (out, fresh) = (folder.path().join("out"), folder.path().join("fresh"));
    assert_eq!(
        (sweep("0.?? --to 100", &out), sweep("0.?? --to 100", &out), sweep("0.?? --to 50", &out)),
        (64, 0, 0)
    );
    let whole = fs::read(&out).unwrap();
    let last = whole[..whole.len() - 1].iter().rposition(|&byte| byte == b'\n').unwrap() + 1;
    for (length, redone) in
        [(whole.len() - 1, 0), (whole.len() - 2, 1), (last + 1, 1), (last, 1), (5, 64)]
    {
        fs::write(&out, &whole[..length]).unwrap();
        assert_eq!(sweep("0.?? --to 100", &out), redone);
        assert_eq!(fs::read(&out).unwrap(), whole);
    }
    fs::write(&out, String::from_utf8(whole).unwrap().replace("}\n", ",\"note\":1}\n")).unwrap();
    let unsolved =
        records(&out).iter().filter(|record| record["status"] != "proved").count() as u64;
    assert_eq!(sweep("0.?? --to 2000", &out), unsolved);
    sweep("0.?? --to 2000 --threads 1", &fresh);
    let laws = |path| -> Vec<_> {
        records(path)
            .iter()
            .map(|it| ["game", "status", "period", "largest"].map(|field| it[field].clone()))
            .collect()
    };
    assert_eq!(laws(&out), laws(&fresh));
    assert!(records(&out).iter().all(|record| record["note"] == 1));
    sweep("4.7 --to 100", &out);
    assert_eq!(records(&out).len(), 65);
}

#[test]
fn a_killed_sweep_keeps_its_games_and_frees_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    // Officers holds up one thread for ever, while the other does the rest.
    let line = format!("sweep 0.6 subtract:subsets:1..5 --to 10^15 --threads 2 --out {out:?}");
    let mut child = command(&line).stdout(Stdio::null()).spawn().unwrap();
    while fs::read_to_string(&out).unwrap_or_default().matches('\n').count() < 31 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    run(&line).fails(2, "in use by another sweep");
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(sweep("0.6 subtract:subsets:1..5 --to 1000", &out), 1);
    assert_eq!(records(&out).len(), 32);
}

#[test]
fn a_game_that_runs_out_is_recorded_and_redone_only_with_more() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    let games = "0.007 'n -> n - 9/(7-n)' subtract:1..3 --to 10^9";
    assert_eq!(sweep(&format!("{games} --time 50ms"), &out), 3);
    let kinds: Vec<_> =
        records(&out).iter().map(|record| record["stopped"]["kind"].clone()).collect();
    assert_eq!(kinds[0], "out-of-time");
    assert!(!kinds[1].is_null() && kinds[2].is_null());
    assert_eq!(sweep(&format!("{games} --time 50ms"), &out), 0);
    assert!(sweep(&format!("{games} --time 60ms"), &out) >= 1);
}

#[test]
fn other_files_are_refused_and_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    sweep("0.7? --to 100", &out);
    let sound = fs::read_to_string(&out).unwrap();
    run(&format!("sweep 0.7 --to 9 --out {out:?} --csv {out:?}")).fails(2, "would be lost");
    for (text, words) in [
        ("my notes".to_owned(), "not a sweep's file"),
        ("{\"other\": ".to_owned(), "not a sweep's file"),
        (sound.replacen("status", "state", 1), "line 1"),
        (sound.replace("\"version\":1", "\"version\":2"), "version 2"),
    ] {
        fs::write(&out, &text).unwrap();
        run(&format!("sweep 0.7? --to 100 --out {out:?}")).fails(2, words);
        assert_eq!(fs::read_to_string(&out).unwrap(), text);
    }
    for (pattern, words) in [
        ("0.????????", "at most 1048576 games"),
        ("subtract:subsets:1..99", "at most 1048576 games"),
        ("subtract:subsets:5..1", "no such set"),
        ("0.?x", "not a code digit"),
        ("kayle?", "only for a digit"),
        ("wythoff", "not a single heap"),
    ] {
        run(&format!("sweep {pattern} --to 9 --out {out:?}")).fails(2, words);
    }
}

#[test]
fn a_version_1_file_is_still_resumed_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (sample, out) = (
        root().join("crates/grundy-cli/tests/cli/samples/v1-sweep.jsonl"),
        folder.path().join("out"),
    );
    fs::copy(&sample, &out).unwrap();
    assert_eq!(sweep("0.77 0.6 0.3F subtract:squares nim 0.007 --to 1000 --time 10ms", &out), 0);
    assert_eq!(records(&out), records(&sample));
}

#[test]
fn the_table_of_four_digit_codes_agrees_with_the_program() {
    let table = std::fs::read_to_string(crate::root().join("data/four-digit-codes.csv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split(',').collect()).collect();
    assert_eq!(rows.len(), 4096);
    let is_quick = |row: &&Vec<&str>| row[1] == "proved" && row[5].len() < 6;
    for row in rows.iter().filter(is_quick).step_by(41) {
        let found = run(&format!("period {} --json", row[0])).json();
        let fields = ["period", "preperiod", "saltus", "computed_to"];
        assert_eq!(fields.map(|field| found[field].to_string()), row[2..6], "{}", row[0]);
    }
}
