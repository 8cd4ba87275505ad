use crate::{pipe, run};

#[test]
fn a_whole_game_is_played_on_piped_input() {
    let said = pipe("play nim 1 2", "2:5\nhint\nwhy\n1 1\nundo\n2:1\r\n1:1\n2:1\n").ok();
    for words in [
        "heap 2 has only 2",
        "You can win: take 1 from heap 2 (`2:1`)",
        "With perfect play you win",
    ] {
        assert!(said.contains(words), "{words}: {said}");
    }
    assert_eq!(said.matches("1 | o (1)\n2 | oo (2)\nPosition: nim 1 2").count(), 2, "{said}");
    assert!(said.ends_with("I have no move. You win!\n"), "{said}");
}

#[test]
fn the_computer_can_start_and_misere_play_turns_the_end_round() {
    assert!(pipe("play nim 3 --second", "").ok().ends_with("You have no move. I win.\n"));
    assert!(pipe("play nim 3 --second --misere", "1:1").ok().ends_with("I have no move. I win.\n"));
    assert!(pipe("play nim 3 --misere", "1").ok().ends_with("You have no move. You win!\n"));
    assert!(pipe("play nim 3 4", "quit\n1:1").ok().ends_with("left unfinished.\n"));
    run("play nim 3 --level superb").fails(2, "careless");
}

#[test]
#[ignore = "slow"]
fn every_game_takes_its_own_hint() {
    for entry in run("games --json").json().as_array().unwrap() {
        let example = entry["example"].as_str().unwrap();
        let start = format!("play {example} --seed 1 --time 60s");
        let first = pipe(&start, "moves\nrules\nwhy\nhint\n").ok();
        let hint = first.rsplit_once("(`").unwrap().1.split_once("`)").unwrap().0;
        let second = pipe(&start, format!("{hint}\n")).ok();
        assert!(!first.contains("No:") && !second.contains("No:"), "{first}{second}");
        assert!(second.contains("My move") || second.contains("You win"), "{second}");
    }
}

#[test]
fn a_seed_repeats_the_drills_and_each_miss_is_explained() {
    let drills = |seed| {
        pipe(
            &format!("train kayles --seed {seed} --rounds 4"),
            "maybe\nskip\n9:9\nskip\nskip\nskip\n",
        )
        .ok()
    };
    let said = drills(5);
    assert_eq!(said, drills(5));
    assert_ne!(said.replace("seed 5", ""), drills(6).replace("seed 6", ""));
    assert_eq!((said.matches("Missed.").count(), said.matches("No:").count()), (4, 2), "{said}");
    assert!(
        said.contains("A winning move is to")
            && said.contains("level 2")
            && said.contains("0 of 4 right")
    );
    let scores = ["first", "second"]
        .map(|answer| pipe("train --seed 5", answer).ok().contains("1 of 1 right"));
    assert!(scores[0] != scores[1]);
}
