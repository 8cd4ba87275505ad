//! `values` and `period`.

use serde_json::json;

use crate::run;

#[test]
fn every_format() {
    let kayles = |options: &str| run(&format!("values kayles --from 3 --to 5 {options}")).ok();
    assert_eq!(kayles(""), "3\n1\n4\n");
    assert_eq!(kayles("--format bfile"), "3 3\n4 1\n5 4\n");
    assert_eq!(kayles("--format csv"), "heap,value\n3,3\n4,1\n5,4\n");
    assert_eq!(kayles("--format csv --misere"), "heap,outcome\n3,N\n4,P\n5,N\n");
    assert!(kayles("--format table").ends_with("\n   3 |  3  1  4\n"));
    let expected =
        json!({"game": "kayles", "convention": "normal", "from": 3, "to": 5, "values": [3, 1, 4]});
    assert_eq!(run("values kayles --from 3 --to 5 --json").json(), expected);
    assert_eq!(
        run("values subtract:1..3 --to 2 --outcomes --json").json()["values"],
        json!(["P", "N", "N"])
    );
    assert_eq!(run("values lasker --from 10^30 --to 10^30").ok(), "9".repeat(30) + "\n");
    run("values kayles --from 9 --to 5").fails(2, "past");
}

#[test]
fn values_do_not_depend_on_threads_or_instructions() {
    let officers = |options: &str| run(&format!("values officers --to 40000 {options}")).ok();
    let first = officers("--threads 1 --instructions portable");
    assert_eq!(first.lines().count(), 40001);
    assert!(first == officers("--threads 3") && first == officers("--instructions avx2"));
}

#[test]
fn a_spent_budget_still_prints_what_it_computed() {
    let cut = run("values 0.007 --to 10^9 --time 300ms --json").fails(3, "learnt: heaps 0 to");
    let cut: serde_json::Value = serde_json::from_str(&cut.out).unwrap();
    assert_eq!(cut["to"].as_u64().unwrap() + 1, cut["values"].as_array().unwrap().len() as u64);
    assert!(
        run("period 0.007 --time 300ms --json")
            .fails(3, "--time")
            .out
            .contains(r#""status":"none""#)
    );
}

#[test]
fn the_summary_has_the_published_figures_of_officers() {
    let summary = run("values 0.6 --to 30000 --format summary --json").json();
    assert_eq!(summary["sparseness"]["mask"], 0x1ee);
    assert_eq!(summary["sparseness"]["last_rare"], 20627);
    assert_eq!([&summary["losing_count"], &summary["last_losing"]], [14, 408]);
    let kayles = run("values kayles --to 1000 --format summary --json").json();
    assert_eq!(
        [&kayles["largest"], &kayles["largest_at"], &kayles["near_period"]["period"]],
        [8, 27, 12]
    );
}

#[test]
fn proved_is_kept_apart_from_observed() {
    let period = |words: &str| {
        let found = run(&format!("period {words} --json")).json();
        json!(["status", "period", "preperiod", "saltus", "computed_to"].map(|field| &found[field]))
    };
    assert_eq!(period("kayles"), json!(["proved", 12, 71, 0, 167]));
    assert_eq!(period("kayles --to 167"), json!(["proved", 12, 71, 0, 167]));
    assert_eq!(period("kayles --to 166"), json!(["observed", 12, 71, 0, 166]));
    assert_eq!(period("0.4 --to 2"), json!(["none", null, null, null, 2]));
    assert_eq!(period("0.3F --to 500"), json!(["observed", 6, 0, 3, 500]));
    assert_eq!(period("grundy")[0], "none");
}

#[test]
fn heaps_whose_outcome_is_open_are_marked() {
    assert_eq!(run("values epstein --to 5").ok(), "P\nN\nD\nD\nN\nP\n");
    assert_eq!(run("values epstein --from 1142 --to 1142").ok(), "?\n");
}
