//! `formula` and `losing`, and laws at work in the other commands.

use std::fs;
use std::path::Path;
use std::process::Command;

use grundy::BigUint;
use serde_json::{Value, json};

use crate::{pipe, root, run};

const WYTHOFF: &str =
    "'(a,b) -> (a-k,b) for k in 1..a; (a,b-k) for k in 1..b; (a-k,b-k) for k in 1..min(a,b)'";
const MARK: &str = "'n -> n-1; n/2 if n > 0'";
const DIVISORS: &str = "'n -> n-d for d in divisors(n) if 1 < d < n'";
const VECTORS: &str = "'(a,b) -> (a-2,b-1); (a-1,b-3)'";

fn program(name: &str, arguments: &[&str], folder: &Path) -> String {
    let done = Command::new(name)
        .args(arguments)
        .current_dir(folder)
        .output()
        .unwrap_or_else(|_| panic!("{name} is missing"));
    let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(done.status.success(), "{name}: {out}{err}");
    out
}

#[test]
fn the_statuses_have_their_exit_codes() {
    let law = run(&format!("formula {WYTHOFF} --json")).json();
    assert_eq!(law["formula"], "min(a, b) == beatty(abs(a - b))");
    assert_eq!(
        (&law["status"], &law["automaton"]),
        (&json!("proved"), &json!({"numeration": "fibonacci", "states": 8}))
    );
    let refuted = run(&format!("formula {WYTHOFF} --check 'a == b' --json"));
    assert_eq!(
        (refuted.status, &serde_json::from_str::<Value>(&refuted.out).unwrap()["counterexample"]),
        (1, &json!(["1,1"]))
    );
    let observed = run("formula 'n -> n-1; n+1 if n == 10^15' --json").json();
    assert!(observed["status"] == "observed" && observed["checked_to"].as_u64() > Some(1000));
    let none = run("formula subtract:squares --time 300ms");
    assert!(none.status == 3 && none.out.contains("No law was found"), "{}", none.out);
    run("formula moore:2").fails(2, "--heaps");
    run("formula wythoff --check 'a + c'").fails(2, "`c` is not defined");
    run("formula nim --heaps 9").fails(2, "1 to 8");
    run("formula chomp").fails(3, "rule language");
}

#[test]
fn the_rules_of_named_games_are_theirs() {
    for (game, numbers) in [
        ("nim", 1),
        ("lasker", 1),
        ("0.77", 1),
        ("0.137", 1),
        ("4.07", 1),
        ("0.[37]", 1),
        ("all-but:2,3", 1),
        ("subtract:2..4,7", 1),
        ("subtract:powers:2", 1),
        ("pilesize:n/2", 1),
        ("wythoff", 2),
        ("wythoff:2", 2),
        ("fibonacci", 2),
        ("subtract:1,4", 2),
        ("kayles", 2),
        ("moore:2", 3),
        ("staircase", 3),
    ] {
        let law = run(&format!("formula {game} --heaps {numbers} --json")).json();
        assert_eq!(law["status"], "proved", "{game}");
        let formula = law["formula"].as_str().unwrap_or_else(|| panic!("{game}"));
        let (side, names) = ([0, 150, 16, 7][numbers], ["", "n", "(a,b)", "(a,b,c)"][numbers]);
        let said = run(&format!("losing '{names} -> [] if not ({formula})' --to {side}")).ok();
        let states = run(&format!("losing '{names} -> [] if 0' --to {side}")).ok();
        let outcomes = pipe(&format!("batch {game}"), states.replace(',', " ")).ok();
        let losing =
            states.lines().zip(outcomes.lines()).filter(|it| it.1 == "Second").map(|it| it.0);
        assert!(said.lines().eq(losing), "{game}: {formula}");
    }
}

/// The slow rows are left to `bench/formulas.py`.
#[test]
#[ignore = "slow"]
fn large_positions_from_the_literature_are_answered() {
    for line in fs::read_to_string(root().join("crates/grundy/tests/vectors/formulas.jsonl"))
        .unwrap()
        .lines()
    {
        let row: Value = serde_json::from_str(line).unwrap();
        if row["losing"].is_null()
            || ["empty-all-but-one-3", "exact-5-2"].contains(&row["id"].as_str().unwrap())
        {
            continue;
        }
        let batch = format!(
            "batch '{}' {}",
            row["rules"].as_str().unwrap(),
            if row["misere"] == true { "--misere" } else { "" }
        );
        let words = |field: &str| {
            row[field]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| format!("{}\n", it.as_str().unwrap()))
                .collect::<Vec<_>>()
        };
        let (losing, winning) = (words("losing"), words("winning"));
        let wanted = "Second\n".repeat(losing.len()) + &"First\n".repeat(winning.len());
        assert_eq!(pipe(&batch, [losing, winning].concat().concat()).ok(), wanted, "{}", row["id"]);
        if let Some(values) = row["values"].as_object() {
            let states: String = values.keys().map(|state| format!("{state}\n")).collect();
            let found = pipe(&format!("{batch} --print value"), states).ok();
            assert!(
                found.lines().eq(values.values().map(|it| it.as_str().unwrap())),
                "{}",
                row["id"]
            );
        }
    }
}

#[test]
fn a_law_gives_the_moves_of_the_theorem_at_a_thousand_digits() {
    let moves = |game: &str| {
        let answer = run(&format!("solve {game} 3^2100 3^2100+7^1180 --json")).json();
        let words = |step: &Value| {
            step["to"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it.as_str().unwrap())
                .collect::<Vec<_>>()
                .join(",")
        };
        let mut moves: Vec<String> =
            answer["winning"].as_array().unwrap().iter().map(words).collect();
        moves.sort();
        (moves, answer["winning_count"].clone(), answer["proved"].clone())
    };
    assert_eq!(moves(WYTHOFF), moves("wythoff"));
    assert!(!moves(WYTHOFF).0.is_empty());
}

#[test]
fn laws_answer_in_every_command() {
    let answer = run("solve 'n -> n-1; n-2 if n%3 == 0; n-5' 10^18 --moves 0 --json").json();
    assert_eq!((&answer["outcome"], &answer["proved"]), (&json!("P"), &json!(true)));
    let rules = "'n -> n-k for k in 1..min(n, 3) if n > 0'";
    for question in [
        "values GAME --from 10^30 --to 10^30+9",
        "count GAME --heaps 3 --from 5 --to 10^20",
        "losing GAME --from 10^25 --to 10^25+20",
    ] {
        assert_eq!(
            run(&question.replace("GAME", rules)).ok(),
            run(&question.replace("GAME", "subtract:1..3")).ok()
        );
    }
    let sum = run(&format!("solve {rules} 10^40+1 10^40+2 + nim 2 --json")).json();
    assert_eq!((&sum["value"], &sum["winning_count"]), (&json!("1"), &json!("2")));
    let game = pipe(&format!("play {rules} 10^30+1 --level perfect"), "1:7\n1:2\nquit\n").ok();
    assert!(game.contains("My move: take 3"), "{game}");
}

#[test]
#[ignore = "slow"]
fn a_guess_is_made_only_on_request_and_is_labelled() {
    run(&format!("solve {DIVISORS} 2^101 --time 15m")).fails(3, "--guess");
    let answer = run(&format!("solve {DIVISORS} 2^101 --guess --time 15m --moves 0 --json")).json();
    assert_eq!((&answer["outcome"], &answer["proved"]), (&json!("P"), &json!(false)));
    let small = pipe(&format!("batch {DIVISORS} --guess"), "8\n");
    assert_eq!((small.err.as_str(), small.out.as_str()), ("", "Second\n"));
}

#[test]
fn losing_states_are_listed_counted_and_summed() {
    let welter = "'(a,b,c) -> (x,b,c) for x in 0..a-1 if x!=b and x!=c; (a,x,c) for x in 0..b-1 if x!=a and x!=c; (a,b,x) for x in 0..c-1 if x!=a and x!=b'";
    assert_eq!(
        run(&format!("losing {welter} --to 127 --where '0 < a < b < c' --sum a+b+c")).ok(),
        "496062\n"
    );
    assert_eq!(
        run(&format!("losing {MARK} --to 10 --format bfile")).ok(),
        "1 0\n2 2\n3 6\n4 8\n5 10\n"
    );
    assert_eq!(
        run("losing wythoff --from 1 --to 5 --where 'a < b' --format csv").ok(),
        "a,b\n1,2\n3,5\n"
    );
    assert_eq!(
        run("losing kayles --to 9 --value 1 --json").json()["states"],
        json!([["1"], ["4"], ["8"]])
    );
    // Without two adjacent ones, n xor 2n is 3n. Fibonacci numbers count those n.
    let count = run(
        "losing nim --heaps 3 --to 2^90 --where '0 < a <= 2^80 and b == 2*a and c == 3*a' --count",
    )
    .ok();
    assert_eq!(count, "61305790721611591\n");
    let side = BigUint::from(10u8).pow(18);
    assert_eq!(
        run("losing nim --heaps 2 --to 10^18 --sum 'max(a, 0) - 3*b'").ok(),
        format!("-{}\n", &side * (&side + 1u8))
    );
    // A filter with no automaton is tried on each state that the law lists.
    let pairs =
        run(&format!("losing {WYTHOFF} --to 10^5 --where 'a*a == 4*b + 1 or a*b == 15'")).ok();
    assert_eq!(pairs, "3,5\n5,3\n");
    run("losing subtract:squares --to 10^18 --count").fails(3, "no law is proved");
    run("losing nim --to 5 --misere --value 1").fails(2, "normal play");
}

#[test]
#[ignore = "slow"]
fn emitted_code_gives_the_answers_of_the_table() {
    let folder = tempfile::tempdir().unwrap();
    let odd = "--values --check '(sorted([int, 7, -int])[0] // -2 + (int % 3 and 5) + (0 <= int < 4 or int in [9, 10^19]) << 1 >> 1) * 0 + int & 1'";
    for (game, options, arity) in [
        (WYTHOFF, "", 2),
        (VECTORS, "", 2),
        (VECTORS, "--values", 2),
        (MARK, "--values", 1),
        ("lasker", "--values", 1),
        ("'int -> int-1'", odd, 1),
        ("'(n,r) -> (n-k,2*k) for k in 1..min(n,r)'", "", 2),
        ("'(a,b) -> (k,a-1-k) for k in 0..a-1; (k,b-1-k) for k in 0..b-1'", "--values", 2),
    ] {
        let numbers: Vec<u64> = (0..if arity == 1 { 60 } else { 9 })
            .chain([10u64.pow(18), 1_618_033_988_749_894_848])
            .collect();
        let states: Vec<String> = match arity {
            1 => numbers.iter().map(u64::to_string).collect(),
            _ => numbers
                .iter()
                .flat_map(|a| numbers.iter().map(move |b| format!("{a},{b}")))
                .collect(),
        };
        let (function, print) = if options.is_empty() {
            ("losing", "--win 0 --lose 1")
        } else {
            ("value", "--print value")
        };
        let wanted = pipe(&format!("batch {game} {print}"), states.join("\n")).ok();
        let emit = |language| run(&format!("formula {game} {options} --emit {language}")).ok();
        let calls = |format: &str| {
            states
                .iter()
                .map(|state| format.replace('#', &format!("{function}({state})")))
                .collect::<String>()
        };
        fs::write(folder.path().join("law.py"), emit("python") + &calls("print(int(#))\n"))
            .unwrap();
        assert_eq!(program("python3", &["law.py"], folder.path()), wanted, "{game}");
        let main = format!(
            "#include <cstdio>\nusing namespace std;\nint main() {{\n{}}}\n",
            calls("printf(\"%lld\\n\", (long long)#);\n")
        );
        fs::write(folder.path().join("law.cpp"), emit("cpp") + &main).unwrap();
        program("g++", &["-std=c++11", "-o", "law", "law.cpp"], folder.path());
        assert_eq!(
            program(folder.path().join("law").to_str().unwrap(), &[], folder.path()),
            wanted,
            "{game}"
        );
    }
}

#[test]
fn mona_rechecks_proofs_and_graphviz_reads_automata() {
    let folder = tempfile::tempdir().unwrap();
    let mona = |text: &str| {
        fs::write(folder.path().join("law.mona"), text).unwrap();
        program("mona", &["-q", "law.mona"], folder.path()).contains("Formula is valid")
    };
    for game in [
        MARK,
        VECTORS,
        "nim --heaps 3 --misere",
        "lasker --values",
        "subtract:1,3,4 --values",
        "moore:2 --heaps 3 --where 'c < 100'",
    ] {
        assert!(mona(&run(&format!("formula {game} --emit mona")).ok()), "{game}");
    }
    let other = run("formula 'n -> n-1; n-2' --emit mona").ok();
    assert!(mona(&other) && other.contains("{1}") && !mona(&other.replace("{1}", "{0,1}")));
    run(&format!("formula {WYTHOFF} --emit mona")).fails(3, "base 2");
    let walnut = run(&format!("formula {WYTHOFF} --emit walnut")).ok();
    assert!(
        walnut.contains("# file: Automata Library/law.txt\nmsd_fib msd_fib\n")
            && walnut.contains("eval step1 \"?msd_fib")
    );
    fs::write(folder.path().join("law.dot"), run(&format!("formula {WYTHOFF} --emit dot")).ok())
        .unwrap();
    assert_eq!(program("dot", &["-Tplain", "law.dot"], folder.path()).matches("circle").count(), 7);
}

#[test]
fn a_certificate_fails_once_any_field_is_changed() {
    let text =
        fs::read_to_string(root().join("crates/grundy-cli/tests/cli/samples/v1-law.json")).unwrap();
    let sample: Value = serde_json::from_str(&text).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (path, line) =
        (folder.path().join("law.json"), format!("verify {}/law.json", folder.path().display()));
    run(&format!("formula {WYTHOFF} --certificate {}", path.display())).ok();
    run(&line).ok();
    fs::write(&path, &text).unwrap();
    assert!(run(&line).ok().contains("beatty"));
    for (field, value) in [
        ("/game", json!("(a,b) -> (a-k,b) for k in 1..a; (a,b-k) for k in 1..b")),
        ("/convention", json!("misere")),
        ("/subject", json!("values")),
        ("/where", json!("a < 100")),
        ("/formula", json!("a == b")),
        ("/rank", json!(["a"])),
        ("/rank", json!([])),
        ("/numeration", json!("2")),
        ("/numeration", json!("recurrence:1,0,0,0,0,0,1")),
        ("/reads", json!("value")),
        ("/greatest_value", json!(3)),
        ("/states/0/accepts", json!(false)),
        ("/states/0/next/00", json!(1)),
        ("/states/1/next", json!({"7": 99})),
        ("/states", json!([])),
    ] {
        let mut changed = sample.clone();
        *changed.pointer_mut(field).unwrap() = value;
        fs::write(&path, changed.to_string()).unwrap();
        assert_eq!(run(&line).status, 1, "{field}");
    }
}

#[test]
fn the_gallery_shows_what_its_certificates_hold() {
    let page = fs::read_to_string(root().join("docs/gallery.md")).unwrap();
    let rows: Vec<&str> = page.lines().filter(|line| line.starts_with("| [")).collect();
    for row in &rows {
        let path = root().join("docs").join(row.split(['(', ')']).nth(1).unwrap());
        let law: Value = serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
        let formula = law["formula"].as_str().map(|it| format!("`{}`", it.replace('|', "\\|")));
        assert!(row.contains(formula.as_deref().unwrap_or("the automaton accepts")), "{row}");
    }
    assert_eq!(rows.len(), fs::read_dir(root().join("docs/gallery")).unwrap().count());
}

/// The words of the README, as a program.
fn loses_exact_nim_5_2(mut heaps: Vec<u32>) -> bool {
    let mut full = 4;
    for place in (0..u32::BITS).rev() {
        let has_one = |heap: &u32| heap >> place & 1 == 1;
        match (heaps.iter().filter(|heap| has_one(heap)).count(), full) {
            (ones, _) if ones == 0 || ones == full => {}
            (1, 4) => {
                heaps.retain(|heap| !has_one(heap));
                full = 3;
            }
            (5, 4) => full = 0,
            _ => return false,
        }
    }
    true
}

#[test]
fn the_readme_states_the_law_of_exact_nim() {
    let text = fs::read_to_string(root().join("docs/gallery/exact-5-2.json")).unwrap();
    let rules = serde_json::from_str::<Value>(&text).unwrap()["game"].take();
    let listed = run(&format!("losing '{}' --to 15 --time 5m", rules.as_str().unwrap())).ok();
    let states = (0..1 << 20).map(|code: u32| [16, 12, 8, 4, 0].map(|shift| code >> shift & 15));
    let stated = states.filter(|state| loses_exact_nim_5_2(state.to_vec()));
    assert!(stated.map(|state| state.map(|heap| heap.to_string()).join(",")).eq(listed.lines()));
}
