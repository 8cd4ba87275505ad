//! Known answers. Each line has `args` and `misere`, and whichever of `outcome`, `value`,
//! `winner` (among `players`) and `winning` (all the positions that winning moves reach) it asserts.

use std::collections::HashMap;

use grundy::{Budget, Convention, Game, Notation, Options, Solver};
use serde_json::{Value, json};

fn run(lines: &str) {
    assert!(lines.lines().count() > 100);
    // One solver serves all the lines of one game, so its kept tables are tested too.
    let mut kept: HashMap<String, (Game, Solver)> = HashMap::new();
    for line in lines.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let args = case["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let position = Notation::new().position(args).unwrap_or_else(|error| panic!("{error}"));
        let (game, solver) = kept
            .entry(position.game().to_string())
            .or_insert_with(|| (position.game().clone(), Solver::new()));
        let position = game.position(position.words()).unwrap();
        let convention =
            if case["misere"] == true { Convention::Misere } else { Convention::Normal };
        let mut options =
            Options::default().convention(convention).value(case.get("value").is_some());
        if case.get("winning").is_some() {
            options = options.all_moves();
        }
        if let Some(players) = case["players"].as_u64() {
            options = options.players(players as usize);
        }
        let answer = solver.solve(&position, &options, &Budget::unlimited());
        let answer = json!(answer.unwrap_or_else(|error| panic!("{line}: {error}")));
        for field in ["outcome", "value", "winner"] {
            assert!(
                case.get(field).is_none_or(|expected| *expected == answer[field]),
                "{line}: {answer}"
            );
        }
        if let Some(expected) = case["winning"].as_array() {
            let mut expected: Vec<String> = expected.iter().map(Value::to_string).collect();
            let mut found: Vec<String> = answer["winning"]
                .as_array()
                .unwrap()
                .iter()
                .map(|step| step["to"].to_string())
                .collect();
            expected.sort();
            found.sort();
            assert_eq!(found, expected, "{line}");
        }
    }
}

macro_rules! vectors {
    ($($name:ident $file:literal)*) => {$(
        #[test]
        fn $name() {
            run(include_str!(concat!("../vectors/", $file, ".jsonl")));
        }
    )*};
}

vectors! {
    nim "nim"
    subtract "subtract"
    transfinite "transfinite"
    multiplayer "multiplayer"
    dynamic "dynamic"
    pilesize "pilesize"
    two_pile "two-pile"
    two_pile_gap "two-pile-gap"
    plainim "plainim"
    moore "moore"
    wythoff "wythoff"
    imitation "imitation"
    hex "hex"
}
