//! The docs agree with the program. Set `UPDATE_DOCS=1` to rewrite them where they do not.
//!
//! In a `console` block, each `$` line is run by the shell and must print the lines below it.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{BINARY, root, run};

fn settle(path: &Path, expected: &str) {
    let found = fs::read_to_string(path).unwrap_or_default();
    if found != expected && std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, expected).unwrap();
    }
    let difference =
        found.lines().zip(expected.lines()).find(|(found, expected)| found != expected);
    assert!(found == expected, "{} is out of date: {difference:#?}", path.display());
}

/// The page as it should be, and how many commands it has.
fn replay(page: &str) -> (String, usize) {
    // The commands see the examples as if in the repository's root, but write only to scratch.
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(root().join("examples"), folder.path().join("examples")).unwrap();
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let (mut replayed, mut commands, mut in_console) = (String::new(), 0, false);
    for line in page.lines() {
        let script = line.strip_prefix("$ ").filter(|_| in_console);
        if line.starts_with("```") {
            in_console = line == "```console";
        } else if in_console && script.is_none() {
            continue;
        }
        replayed += &format!("{line}\n");
        if let Some(script) = script {
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &format!("exec 2>&1; {script}")])
                .env("PATH", &path)
                .env("NO_COLOR", "1");
            replayed +=
                &String::from_utf8(shell.current_dir(folder.path()).output().unwrap().stdout)
                    .unwrap();
            commands += 1;
        }
    }
    (replayed, commands)
}

#[test]
fn the_examples_print_what_the_docs_show() {
    let pages = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for path in pages
        .chain([root().join("README.md")])
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
    {
        let (replayed, count) = replay(&fs::read_to_string(&path).unwrap());
        settle(&path, &replayed);
        commands += count;
    }
    assert!(commands > 0);
}

#[test]
fn the_page_of_games_is_the_catalogue() {
    let mut page = "# The games\n\n`grundy games NAME` prints the same text. Positions of any games join into a sum with a lone `+`.\n".to_owned();
    for entry in run("games --json").json().as_array().unwrap() {
        let [name, usage, rules, example, credit] = ["name", "usage", "rules", "example", "credit"]
            .map(|field| entry[field].as_str().unwrap());
        let rules = textwrap::fill(&format!("`{usage}`. {rules} Credit: {credit}."), 116);
        page += &format!("\n## {name}\n\n{rules}\n\n    grundy solve {example}\n");
        run(&format!("solve {example}")).ok();
        assert!(run(&format!("games {name}")).ok().contains(example));
    }
    settle(&root().join("docs/games.md"), &page);
}
