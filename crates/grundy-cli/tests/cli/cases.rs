//! Questions of the kinds that users bring, each with its answer. The answers about codes, coins, ordinals and
//! forms are those of Aaron Siegel's CGSuite, and those about Kayles on graphs and Epstein's game are from the OEIS.

use serde_json::{Value, json};

use crate::{pipe_in, root};

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// The heaps that each move leaves, in order.
fn options(moves: &Value) -> Value {
    let heaps = |step: &Value| {
        let words = step["to"].as_array().unwrap().iter();
        let mut heaps: Vec<u64> =
            words.map(|word| text(word).parse().unwrap()).filter(|&heap| heap > 0).collect();
        heaps.sort_unstable();
        heaps
    };
    let mut all: Vec<_> = moves["moves"].as_array().unwrap().iter().map(heaps).collect();
    all.sort();
    json!(all)
}

/// Runs a case in a folder that has its `files`, and says how it went wrong.
fn fault(case: &Value) -> Option<String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in case["files"].as_object().into_iter().flatten() {
        std::fs::write(folder.path().join(name), text(contents)).unwrap();
    }
    let mut words: Vec<String> = case["args"].as_array().unwrap().iter().map(text).collect();
    words.extend(case.get("stdout").is_none().then(|| "--json".to_owned()));
    let line = shlex::try_join(words.iter().map(String::as_str)).unwrap();
    let run = pipe_in(folder.path(), &line, text(&case["stdin"]));
    let found: Value = serde_json::from_str(&run.out).unwrap_or_default();
    let is_right = if run.status != 0 || case["refused"] == true {
        run.status == 2 && (case["refused"] == true || case["or_refused"] == true)
    } else if let Some(fields) = case["json"].as_object() {
        fields.iter().all(|(name, value)| &found[name] == value)
    } else if let Some(outcome) = case.get("outcome") {
        &found["outcome"] == outcome
    } else if let Some(wanted) = case.get("options") {
        &options(&found) == wanted
    } else {
        case["stdout"] == run.out
    };
    (!is_right).then(|| format!("{case}\ngave {}{}", run.out, run.err))
}

/// Makes a test of the lines of each `cases/NAME.jsonl`.
macro_rules! files {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            let path = root().join(concat!("crates/grundy-cli/tests/cli/cases/", stringify!($name), ".jsonl"));
            let cases = std::fs::read_to_string(path).unwrap();
            let faults: Vec<_> = cases.lines().filter_map(|line| fault(&serde_json::from_str(line).unwrap())).collect();
            assert!(!cases.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
        }
    )*};
}

files!(codes, coins, epstein, forms, formulas, graphs, judges, kayles, ordinals, rules);
