//! Rules of one's own through the command, and every file in `examples` against known facts.

use std::fs;

use crate::{pipe, root, run};

/// The values of `examples/NAME.game` up to `last`; of a grid, row after row.
fn values(name: &str, options: &str, last: u64) -> Vec<String> {
    let out = run(&format!("values examples/{name}.game --to {last} {options}")).ok();
    out.split_whitespace().map(str::to_owned).collect()
}

fn numbers(name: &str, options: &str, last: u64) -> Vec<u64> {
    values(name, options, last).iter().map(|value| value.parse().unwrap()).collect()
}

fn losing(name: &str, last: u64) -> Vec<u64> {
    (0..).zip(numbers(name, "", last)).filter(|&(_, value)| value == 0).map(|(n, _)| n).collect()
}

fn field(words: &str, name: &str) -> String {
    run(&format!("solve {words} --json")).json()[name].as_str().unwrap().to_owned()
}

#[test]
fn the_command_in_each_example_works() {
    let files: Vec<_> = fs::read_dir(root().join("examples")).unwrap().flatten().collect();
    let games = files.iter().filter(|file| file.file_name().to_string_lossy().ends_with(".game"));
    assert!(games.clone().count() >= 12);
    for file in games {
        let text = fs::read_to_string(file.path()).unwrap();
        let line = text.lines().find_map(|line| line.strip_prefix("#     grundy ")).unwrap();
        assert!(line.contains(file.file_name().to_str().unwrap()));
        run(line).ok();
    }
}

#[test]
fn examples_of_one_number() {
    assert_eq!(losing("take-a-square", 40), [0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39]);
    let lost = |n: &u64| n % 2 == 1 || [0, 2, 8, 32, 128, 512].contains(n);
    assert_eq!(losing("proper-divisors", 999), Vec::from_iter((0..1000).filter(lost)));
    assert_eq!(losing("digits", 999), Vec::from_iter((0..1000).step_by(10)));
    assert_eq!(losing("unequal-split", 50), [0, 1, 2, 4, 7, 10, 20, 23, 26, 50]);
    assert_eq!(field("examples/prime-powers.game 2^20*3^9*7^5", "value"), (20 ^ 9 ^ 5).to_string());
    let odious = |n: u64| 2 * n + u64::from(n.count_ones().is_multiple_of(2));
    assert_eq!(numbers("mock-turtles", "", 99), Vec::from_iter((0..100).map(odious)));
    assert_eq!(numbers("halving", "", 8), [0, 1, 0, 1, 2, 0, 2, 0, 1]);
    assert_eq!(numbers("halving", "--let k=10^18", 8), [0, 1, 2, 0, 1, 0, 1, 0, 1]);
    // From 1 and 2 the only moves lead to each other, and 3 can move to 0.
    assert_eq!(values("up-or-down", "", 3), ["0", "inf()", "inf()", "inf(0)"]);
    assert_eq!(values("up-or-down", "--outcomes", 3), ["P", "D", "D", "N"]);
}

#[test]
fn examples_of_two_numbers() {
    let (euclid, queen) = (numbers("euclid", "", 59), numbers("queen", "", 59));
    let golden = (1.0 + 5f64.sqrt()) / 2.0;
    for (a, b) in (0..60).flat_map(|a| (0..60).map(move |b| (a, b))) {
        let (less, more) = (usize::min(a, b) as f64, usize::max(a, b) as f64);
        let is_lost = less == 0.0 || less < more && more < golden * less;
        assert_eq!(euclid[60 * a + b] == 0, is_lost, "{a},{b}");
        assert_eq!(queen[60 * a + b] == 0, ((more - less) * golden).floor() == less, "{a},{b}");
    }
    assert_eq!(field("examples/euclid.game 308061521170129,190392490709135", "outcome"), "N");
    let outcomes = ["2,2", "3,2", "4,2", "1,9 2,2"]
        .map(|sheets| field(&format!("examples/cutting.game {sheets}"), "outcome"));
    assert_eq!(outcomes, ["P", "P", "N", "N"]);
    let fresh: String = (0..30).map(|n| format!("{n},0\n")).collect();
    let most = |n| format!("{}\n", (0..).take_while(|m| m * (m + 1) / 2 <= n).count() - 1);
    let found = pipe("batch examples/no-repeats.game --print value", fresh).ok();
    assert_eq!(found, (0..30).map(most).collect::<String>());
    let heads: String = (1..=32).map(|n| format!("{n},{n}\n")).collect();
    let found = pipe("batch examples/ruler.game --print value", heads).ok();
    assert_eq!(found, (1..=32i32).map(|n| format!("{}\n", n & -n)).collect::<String>());
}

#[test]
fn every_answer_can_be_solved_again() {
    for words in [
        "examples/halving.game 4 --let k=10^12+1",
        "examples/cutting.game 1,3 5,5 + nim 2",
        "nim 1 + examples/cutting.game 1,3",
        "'n -> [] if n % 2 == 1; n/2 if n > 0 # a comment' 1",
        "'(a, b) -> a-1, b; a, b-2' '(3, 4)'",
    ] {
        let answer = run(&format!("solve {words} --json")).json();
        let moves = answer["winning"].as_array().unwrap();
        assert!(!moves.is_empty(), "{words}");
        for step in moves {
            let next = [&answer["game"]].into_iter().chain(step["to"].as_array().unwrap());
            let next = shlex::try_join(next.map(|word| word.as_str().unwrap())).unwrap();
            assert_eq!(field(&next, "outcome"), "P", "{next}");
        }
    }
}

#[test]
fn errors_point_at_the_cause() {
    for (words, message) in [
        ("'n -> n-k' 5", "`k` is not defined here\n  n -> n-k\n         ^\n"),
        ("'n -> n-2k' 5", "an operator is missing"),
        ("'n -> n^k for k in 1..2' 5", "`**`"),
        ("'(a,b) -> (a-k*b,b) for k in 1..a/b if b > 0' 3,0", "put `if b > 0` before the `for`"),
        ("'n -> n-1 if n > 3 else n-2' 5", "parentheses"),
        ("'n -> n-1 for n in 1..2' 5", "already in use"),
        ("'n -> (n-1, 2)' 5", "a state has one number, but this one has 2"),
        ("'(a,b) -> a-1' 5,5", "a state has 2 numbers"),
        ("'(a,b) -> (a-1,b)' 5,5,5", "a state has 2 numbers, but this one has 3"),
        ("'n -> n-1; m -> m-2' 5", "the same state"),
        ("'n ->' 5", "is missing here"),
        ("'n -> n/2 if n > 0' 10^20000", "at most 10,000 digits"),
        ("'n -> n-1; n - 6/(n-2)**2 - 1' 5", "`6/(n-2)**2` divides by zero when n = 2"),
        ("'n -> 0 for k in 1..2 step n-1' 1", "is a step of 0 when n = 1"),
        ("'n -> [n-1, 0] if n > 0; 3 if n == 1' 5", "3 -> 2 -> 1 -> 3"),
        ("examples/cutting.game 4,2 --misere", "normal play only"),
        ("nim 1 + examples/cutting.game 4,2 --misere", "normal play only"),
        ("examples/halving.game 4 --let j=2", "no parameter called `j`"),
        ("nim 4 --let k=2", "only rules have parameters"),
    ] {
        run(&format!("solve {words}")).fails(2, message);
    }
    run("solve nowhere.game 4").fails(1, "nowhere.game");
    // A fault at a state that play cannot reach does not count.
    assert_eq!(field("'n -> n-2 if 1/(n-501) < 9' 100000", "outcome"), "P");
}

#[test]
fn files_have_lines_and_are_known_by_their_rules() {
    let folder = tempfile::tempdir().unwrap();
    let [game, saved, proof] = ["my rules.game", "saved", "proof"]
        .map(|name| folder.path().join(name).display().to_string());
    fs::write(&game, "\u{feff}let m = 3\r\nn ->\r\n  n-k\r\n    for k in [1, m,\r\n 4]\r\n")
        .unwrap();
    run(&format!("period '{game}' --let m=2 --certificate '{proof}'")).ok();
    run(&format!("values '{game}' --to 99 --checkpoint '{saved}'")).ok();
    run(&format!("values '{game}' --to 99 --checkpoint '{saved}' --let m=2")).fails(2, "let m = 3");

    fs::write(&game, "# halving\nn -> n-1\n     n/(n%9)\n").unwrap();
    run(&format!("values '{game}' --to 99 --checkpoint '{saved}'")).fails(2, "let m = 3");
    run(&format!("solve '{game}' 9")).fails(2, "my rules.game, line 3, column 6");
    assert!(
        run(&format!("verify '{proof}'")).ok().contains("let m = 2; n -> n-k for k in [1, m, 4]")
    );

    fs::remove_file(&saved).unwrap();
    let values = |rest: &str| run(&format!("values examples/digits.game {rest}")).ok();
    values(&format!("--to 300 --checkpoint '{saved}'"));
    assert_eq!(values(&format!("--to 999 --checkpoint '{saved}'")), values("--to 999"));
}

#[test]
fn recognised_rules_have_huge_heaps() {
    let kayles = "'n -> [a, n-k-a] for k in 1..2 for a in 0..n-k'";
    assert_eq!(field(&format!("{kayles} 10^100"), "value"), field("kayles 10^100", "value"));
    assert_eq!(run(&format!("period {kayles} --json")).json()["status"], "proved");
    assert_ne!(run("period examples/halving.game --json").json()["status"], "proved");
}

#[test]
fn deep_play_works_and_endless_play_stops() {
    assert_eq!(field("'n -> n-1 if n % 2 < 2' 1000001", "value"), "1");
    assert_eq!(field("'n -> n+1 if n < 300001' 0", "value"), "1");
    assert_eq!(field("'n -> n-10^6 if n % 2 < 2' 10^11 --misere", "outcome"), "N");
    run("solve 'n -> n+1' 0 --memory 8M").fails(3, "memory limit");
    run("solve 'n -> n+1; n' 0 --memory 8M").fails(3, "memory limit");
    run("solve 'n -> n+1' 0 --misere --time 50ms").fails(3, "time limit");
    run("solve 'n -> 0 for k in 1..10^18 if k % 2 == 2' 1 --time 50ms").fails(3, "time limit");
}

#[test]
fn batches_take_tuples_in_either_form() {
    let batch = |options: &str, input: &str| {
        pipe(&format!("batch examples/queen.game {options}"), input).ok()
    };
    assert_eq!(batch("", "3,5\n3 6\n1,1 2,0 1,0\n"), "Second\nFirst\nFirst\n");
    assert_eq!(batch("--layout cases", "2\n3 5\n3 6\n"), "Second\nFirst\n");
    assert_eq!(batch("--layout cases", "2\n3,5\n3,6\n"), "Second\nFirst\n");
    assert_eq!(batch("--layout counted", "2\n2\n3 5\n1,2\n1\n3 6\n"), "Second\nFirst\n");
    assert_eq!(
        pipe("batch examples/digits.game", "30\n7\n20 10\n7 7\n").ok(),
        "Second\nFirst\nSecond\nSecond\n"
    );
}

#[test]
fn parameters_hold_a_judges_data() {
    let folder = tempfile::tempdir().unwrap();
    let edges = folder.path().join("edges.txt");
    fs::write(&edges, "\u{feff}0 1\r\n1 2\r\n2 3\r\n").unwrap();
    let walk = format!(
        "'let E = [(0,1)]; v -> b for (a,b) in E if a == v' 0 --let 'E=@{}'",
        edges.display()
    );
    assert_eq!(field(&walk, "value"), "1");
    let takes = "'let S = [1]; n -> n-s for s in S' 10^18 --let S=2,7";
    assert_eq!(field(takes, "value"), field("subtract:2,7 10^18", "value"));
    run("solve 'let S = [1]; n -> n-s for s in S' 5 --let S=@nowhere").fails(1, "nowhere");
}

#[test]
fn the_moves_of_copies_are_counted_alike_at_every_size() {
    let counts = pipe("batch 'n -> [n-1]*1' --print count", "1x15\n1x17\n1x1000001\n").ok();
    assert_eq!(counts, "15\n17\n1000001\n");
    assert_eq!(run("moves 'n -> [n-1]*1' 1x17 --count").ok(), "17\n");
}
