//! `count` and `calc`.

use serde_json::json;

use crate::run;

#[test]
fn counts_are_strings_in_json() {
    let found = run("count subtract:squares --heaps 3 --from 0 --to 29 --unordered --json").json();
    assert_eq!(found, json!({"winning": "3800", "losing": "1160"}));
    let found = run("count nim --heaps 10^12 --to 1 --mod 10^9 --json").json();
    // Half of all the 2^(10^12) positions lose.
    assert_eq!(found, json!({"winning": "893554688", "losing": "893554688"}));
    run("count nim --heaps 10^12 --to 5").fails(3, "--mod");
    run("count nim --from 6 --to 5").fails(2, "empty");
}

#[test]
fn calc_joins_its_words() {
    assert_eq!(run("calc 8 '*' 8 + 1").ok(), "12\n");
    assert_eq!(run("calc '4**-1' --json").json()["value"], "15");
    run("calc 1/0").fails(2, "no inverse");
}
