//! Judge files.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::{command, pipe, run};

const CHEF: &str = "batch subtract:1..3 --layout cases --win Chefu --lose Chef";

#[test]
fn files_are_read_as_people_save_them() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    for file in [
        "3\n4\n5\n1000000000000000000000\n".into(),
        "3\r\n4\r\n5\r\n8".into(),
        "3\r4\r5\r8\r".into(),
        "\u{feff}3\n\n \t4\t5\u{a0}\n\n8 # the last\n\n\x1a".into(),
        "\"3\"\n\"4\",\"5\";8\n".into(),
        utf16("\u{feff}3\r\n4\r\n5\r\n8\r\n", u16::to_le_bytes),
        utf16("\u{feff}3\r\n4\r\n5\r\n8\r\n", u16::to_be_bytes),
    ] {
        assert_eq!(pipe(CHEF, &file).ok(), "Chef\nChefu\nChef\n", "{file:?}");
    }
    pipe(CHEF, utf16("3\n4\n5\n8\n", u16::to_le_bytes))
        .fails(2, "UTF-16 without a byte-order mark");
}

#[test]
fn every_layout_and_ending() {
    for (options, file) in [
        ("", "# two positions\n1 2 3\n\n1,2,4\n"),
        ("--until-zero", "1 2 3\n1 2 4\n0 0 0\nrubbish"),
        ("--layout cases --width 3", "2 1 2\n3 1 2 4"),
        ("--layout cases --width 2 --no-total", "5 5 5 6"),
        ("--layout cases --width 2 --until-zero", "5 5\n0 6\n0 0\n7"),
        ("--layout counted", "2\n3\n1 2 3\n1\n9\n"),
        ("--layout counted", "2\n0\n1 10^30\n"),
        ("--layout counted --until-zero", "2 0 0\n1 9\n0\n"),
        ("--misere", "1 1 1\n1 1\n"),
    ] {
        assert_eq!(
            pipe(&format!("batch nim {options}"), file).ok(),
            "Second\nFirst\n",
            "{options}"
        );
    }
}

#[test]
fn every_kind_of_answer() {
    let file = "1 2 3\n3 5 7\n";
    assert_eq!(pipe("batch nim --print value", file).ok(), "0\n1\n");
    assert_eq!(pipe("batch nim --print count", file).ok(), "0\n3\n");
    assert_eq!(pipe("batch nim --print moves --lose 0", file).ok(), "0\n1:1 2:1 3:1\n");
    assert_eq!(pipe("batch subtract:1,9,11 --print moves", "21").ok(), "1:1 1:9 1:11\n");
    assert_eq!(pipe("batch kayles --print moves", "5").ok(), "1:1(2,2)\n");
    assert_eq!(pipe("batch nim --json", "3 4 5").ok(), run("solve nim 3 4 5 --json").ok());
}

#[test]
fn the_fast_path_agrees_with_the_full_solver_across_buffer_boundaries() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut heap = || (rng.u64(..) >> rng.u32(..64)).to_string();
    let file: String =
        (0..6000).map(|_| format!("{} {}\t{}\r\n", heap(), heap(), heap())).collect();
    for game in ["nim", "kayles", "subtract:2..5", "lasker"] {
        let values = pipe(&format!("batch {game} --print value"), &file).ok();
        let expected: String =
            values.lines().map(|value| if value == "0" { "Second\n" } else { "First\n" }).collect();
        assert_eq!(
            (values.lines().count(), pipe(&format!("batch {game}"), &file).ok()),
            (6000, expected)
        );
    }
}

#[test]
fn an_error_names_its_place_and_earlier_answers_stay() {
    assert_eq!(
        pipe("batch nim", "1 1\r\n\r\n2  3y\r\n4").fails(2, "line 3, column 5").out,
        "Second\n"
    );
    assert_eq!(
        pipe(CHEF, "3\n4\n5\n").fails(2, "promises 3 cases, but ends after 2").out,
        "Chef\nChefu\n"
    );
    pipe(CHEF, "1\n4\n5\n").fails(2, "line 3, column 1: the input goes on");
    pipe(CHEF, "T\n4\n").fails(2, "number of cases");
    pipe(CHEF, "").fails(2, "empty");
    pipe(CHEF, "1\n1,000\n").fails(2, "ambiguous");
    pipe("batch nim", "1\u{202f}000\n").fails(2, "not a number");
    pipe("batch nim", b"1 \xff\xfe\x00\n").fails(2, "line 1, column 3");
    pipe("batch nim --layout counted", "1\n3\n1 2").fails(2, "after 2 of its 3 words");
    pipe("batch nim --layout counted", "1\n10^15\n1 2").fails(2, "number of heaps");
    run("batch nim no-such-file").fails(1, "no-such-file");
}

#[test]
fn a_total_among_lines_draws_a_warning() {
    pipe("batch nim", "2\n1 2\n3 3\n").fails(0, "--layout cases");
    pipe("batch nim", "1\n2\n3 3\n").fails(0, "--layout counted");
    assert_eq!(pipe("batch nim", "7\n1 2\n3 3\n").err, "");
}

#[test]
fn each_answer_is_sent_before_more_input_is_awaited() {
    let mut child =
        command("batch nim").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut answers = BufReader::new(output).lines();
    for (line, answer) in [("7\n", "First"), ("2 2\n", "Second")] {
        input.write_all(line.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_row_may_be_all_hashes_but_not_a_number() {
    let rows = "# a remark\n##\n.#.\n###\n#\n";
    assert_eq!(pipe("batch kayles --row '#' --print value", rows).ok(), "2\n1\n3\n1\n");
    assert_eq!(
        pipe("batch kayles --row '#' --print value --read '{s}*'", rows).ok(),
        "2\n1\n3\n1\n"
    );
    pipe("batch kayles --row I", "12\n").fails(2, "ambiguous");
    pipe("batch coins:1-3", "0110\n").fails(2, "ambiguous");
}
