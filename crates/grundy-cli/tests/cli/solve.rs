//! `solve`, and the conduct that all commands share.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::{command, run};

#[test]
fn json_has_the_promised_shape() {
    let expected = json!({
        "game": "nim", "position": ["3", "4", "5"], "convention": "normal", "outcome": "N", "value": "2",
        "winning": [{"to": ["1", "4", "5"], "text": "take 2 from heap 1"}], "winning_count": "1", "method": "nim-sum",
        "proved": true,
    });
    assert_eq!(run("solve nim 3 4 5 --json").json(), expected);
    let unlisted = run("solve nim 3 4 5 --json --misere --moves 0").json();
    assert_eq!([&unlisted["value"], &unlisted["winning_count"]], [&json!(null); 2]);
}

#[test]
fn a_move_in_a_sum_can_be_solved_again() {
    let answer = run("solve nim 3 4 + kayles 10^100 + subtract:1,3,4 9 --json").json();
    let moves = answer["winning"].as_array().unwrap();
    assert!(!moves.is_empty());
    for step in moves {
        let words: Vec<&str> =
            step["to"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()).collect();
        assert_eq!(run(&format!("solve nim {} --json", words.join(" "))).json()["outcome"], "P");
    }
}

#[test]
fn bad_input_has_status_2_and_a_caret() {
    run("solve 0.7x 5").fails(2, "  0.7x 5\n     ^");
    run("solve nim 3 -4").fails(2, "negative");
    run("solve nim 10^10^10").fails(2, "too large");
    run("solve nim 3 --time soon").fails(2, "30s");
    run("games kales").fails(2, "did you mean `kayles`");
}

#[test]
fn what_is_out_of_reach_has_status_3_and_advice() {
    run("solve officers 10^100 --time 200ms").fails(3, "--time");
    run("solve officers 10^100 --memory 100K").fails(3, "--memory");
    run("solve grundy 10^100").fails(3, "no theorem");
    run("solve kayles 10^100 --moves all").fails(3, "learnt: the player to move wins");
    run("solve officers 900 901 902 --misere --memory 4M --time 20s").fails(3, "error");
}

#[test]
fn a_list_that_cannot_fit_is_refused_and_an_extra_that_cannot_is_left_out() {
    run("solve kayles 10^5000 --moves 100000 --memory 30M").fails(3, "memory limit");
    run("solve 0.3F 10^30").fails(3, "no theorem");
    let answer = run("solve hex:4 --misere --memory 20K --json").json();
    assert_eq!([&answer["outcome"], &answer["winning_count"]], [&json!("N"), &json!(null)]);
    assert_eq!(
        run("solve subtract:1000..2000 2000 --moves all --json").json()["winning"]
            .as_array()
            .unwrap()
            .len(),
        1000
    );
}

#[test]
fn colour_is_off_in_a_pipe_and_under_no_color() {
    assert!(!run("solve nim 1 2").ok().contains('\x1b'));
    let coloured = |no_color: &str| {
        let output =
            command("solve nim 1 2").env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output();
        output.unwrap().stdout.contains(&0x1b)
    };
    assert_eq!([coloured(""), coloured("1")], [true, false]);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = command("values nim --to 10^15")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(run(&format!("completions {shell}")).ok().contains("period"));
    }
}

#[test]
fn two_names_of_one_code_share_a_quotient() {
    let [named, mixed] = ["kayles", "0.77"]
        .map(|game| run(&format!("solve kayles 10^18 + {game} 5 --misere --json")).json());
    assert_eq!(
        (&mixed["outcome"], &mixed["winning_count"]),
        (&named["outcome"], &named["winning_count"])
    );
    run("solve 'n -> n-1 or n-2' 6").fails(2, "separate moves with `;`");
}
