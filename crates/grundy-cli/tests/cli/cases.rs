//! Questions of the kinds that users bring, each with its answer.

use serde_json::Value;

use crate::{pipe_in, root};

/// Runs each line of `cases/NAME.jsonl` in a folder that has its `files`.
fn check(name: &str) {
    let text = std::fs::read_to_string(
        root().join(format!("crates/grundy-cli/tests/cli/cases/{name}.jsonl")),
    )
    .unwrap();
    assert!(text.lines().count() >= 10);
    for line in text.lines() {
        let (case, folder) =
            (serde_json::from_str::<Value>(line).unwrap(), tempfile::tempdir().unwrap());
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        for (name, contents) in case["files"].as_object().into_iter().flatten() {
            std::fs::write(folder.path().join(name), text(contents)).unwrap();
        }
        let mut words: Vec<String> = case["args"].as_array().unwrap().iter().map(text).collect();
        words.extend(case.get("outcome").map(|_| "--json".to_owned()));
        let run = pipe_in(
            folder.path(),
            &shlex::try_join(words.iter().map(String::as_str)).unwrap(),
            text(&case["stdin"]),
        );
        assert_eq!(run.status, 0, "{}: {}", case["id"], run.err);
        match case.get("outcome") {
            Some(outcome) => assert_eq!(&run.json()["outcome"], outcome, "{}", case["id"]),
            None => assert_eq!(run.out, text(&case["stdout"]), "{}", case["id"]),
        }
    }
}

#[test]
fn rules() {
    check("rules");
}
