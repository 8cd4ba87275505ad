use std::collections::BTreeSet;
use std::time::Duration;

use grundy_core::{Budget, Convention, Outcome};

use super::board::BoardView;
use crate::present::play::{Level, Opponent, Question, Trainer};
use crate::testing::{CONVENTIONS, Checker, next_positions, position};
use crate::{GameInfo, Notation, Position};

const SMALL: [&str; 27] = [
    "nim 3 0 3 2",
    "subtract:1,3..4 5 7",
    "subtract:squares 10",
    "subtract:primes 9",
    "subtract:powers:2 9",
    "subtract:fibonacci 9",
    "all-but:2,3 7",
    "kayles 6 2",
    "0.137 7",
    "0.3F 7",
    "0.[37] 6",
    "grundy 8 3",
    "lasker 4 3",
    "plainim 011 101",
    "moore:2 2 3 1",
    "staircase 1 2 0 2",
    "wythoff 3 5",
    "wythoff:2 4 3",
    "wythoff 2 1 3",
    "fibonacci 9",
    "dynamic:2*t+n%2 9 3",
    "pilesize:n/2 7 4",
    "two-pile:2*t 3 5 2",
    "two-pile-gap:t 3 4 2",
    "imitation:1,1 3 5",
    "imitation:2,1 2 4 1 1",
    "'n -> n-d for d in divisors(n) if d < n' 8 3",
];
const OTHERS: [&str; 6] = [
    "cram 2x3 .#./...",
    "chomp 4 4 2",
    "hex:3 b2 a1",
    "nim 2 + kayles 4 + cram 2x2",
    "'(a,b) -> (a-k,b) for k in 1..a; (b,a-1)' 2,3",
    "'n -> [a, n-a-1] for a in 0..n-1 if a % 3 < 2' 6",
];

fn budget() -> Budget {
    Budget::unlimited().with_threads(1)
}

/// The parts in any order, less the empty heaps.
fn shape(position: &Position) -> Vec<String> {
    let word = |(term, _, game, part): (_, _, &crate::Game, _)| {
        format!("{term} {}", game.write(std::slice::from_ref(part)).join("_"))
    };
    let mut words: Vec<_> =
        position.parts().map(word).filter(|word| !word.ends_with(" 0")).collect();
    words.sort();
    words
}

#[test]
fn every_move_reads_back_from_each_of_its_names() {
    for line in SMALL.iter().chain(&OTHERS) {
        let from = position(line);
        let legal = from.moves(1000, &budget()).unwrap();
        assert!(legal.complete && legal.moves.len() == next_positions(&from).len(), "{line}");
        for step in legal.moves {
            for name in [&step.short, &step.text, &step.to.words().join(" ")] {
                let read =
                    from.read_move(name, &budget()).unwrap_or_else(|e| panic!("{line}: {e}"));
                assert_eq!(shape(&read.to), shape(&step.to), "{line}: {name}");
            }
        }
    }
}

/// Spaces keep `heap:amount` from matching a listed name, so the game's own test is what answers.
#[test]
fn a_typed_move_is_accepted_exactly_when_it_is_listed() {
    let mut rng = fastrand::Rng::with_seed(70);
    for line in SMALL {
        let from = position(line);
        let legal: BTreeSet<_> = next_positions(&from).iter().map(shape).collect();
        let moves = from.moves(1000, &budget()).unwrap().moves;
        for _ in 0..300 {
            let mut words = from.words();
            for _ in 0..rng.u8(1..4) {
                let (at, number) = (rng.usize(..words.len()), rng.u8(..7).to_string());
                if rng.u8(..4) == 0 { words.insert(at, number) } else { words[at] = number }
            }
            let Ok(next) = from.game().position(&words) else { continue };
            let read = from.read_move(&words.join(" "), &budget());
            // The sizes of the heaps alone will do too.
            let is_short = ["fibonacci", "imitation"].iter().any(|name| line.starts_with(name))
                && moves.iter().any(|step| step.to.words().starts_with(&words));
            assert_eq!(
                read.is_ok(),
                legal.contains(&shape(&next)) || is_short,
                "{line}: {words:?}"
            );
        }
        for (heap, amount) in (1..5).flat_map(|heap| (0..11).map(move |amount| (heap, amount))) {
            let listed = moves.iter().find(|step| step.short == format!("{heap}:{amount}"));
            let read = from.read_move(&format!("{heap}:{amount}+0"), &budget()).ok();
            let whole = read.filter(|step| !step.short.contains('('));
            if !line.starts_with("plainim") {
                assert_eq!(
                    whole.map(|step| step.text),
                    listed.map(|step| step.text.clone()),
                    "{line}"
                );
            }
        }
    }
}

#[test]
fn moves_are_checked_where_there_are_too_many_to_list() {
    for (line, typed, to) in [
        ("nim 10^30 5", "1:10^30-7", Some("7 5")),
        ("nim w*2 3", "w+9 3", Some("w+9 3")),
        ("nim w 3", "w+1 3", None),
        ("kayles 10^9", "1:2(499999999,499999999)", Some("499999999 499999999")),
        ("kayles 10^9", "1:3", None),
        ("subtract:squares 10^12", "1:10^10", Some("990000000000")),
        ("subtract:squares 10^12", "1:10^11", None),
        ("wythoff 10^9 10^9+5", "1:10^9 2:10^9", Some("0 5")),
        ("wythoff 10^9 10^9+5", "0 4", None),
        ("fibonacci 10^9", "1:10^8", Some("900000000 200000000")),
        ("staircase 0 10^9", "2:10^9", Some("1000000000 0")),
        ("staircase 0 10^9 10^9", "2:10^9,3:10^9", None),
        ("nim 1 + lasker 10^9", "2:1:0(1,10^9-1)", Some("1 + lasker 1 999999999")),
        ("'n -> k for k in 0..n-1 if k % 7 < 5' 9000", "8", Some("8")),
        ("fibonacci 20", "15", Some("15 10")),
        ("imitation:1,1 2 3", "1 3", Some("1 3 1 0")),
        ("staircase 0 2", "0 0", None),
        ("cram 2x2", "B1 a1", Some("##/..")),
    ] {
        let read = position(line).read_move(typed, &budget());
        assert_eq!(
            read.ok().map(|step| step.to.words().join(" ")).as_deref(),
            to,
            "{line}: {typed}"
        );
    }
}

#[test]
fn an_amount_can_be_typed_in_words() {
    let read = |line, typed| position(line).read_move(typed, &budget()).map(|step| step.to.words());
    assert_eq!(read("subtract:1..10 12", "take 3").unwrap(), ["9"]);
    assert_eq!(read("nim 0 10^30", "Take 10^30").unwrap(), ["0", "0"]);
    assert_eq!(read("nim 5000 6000", "take 4000 from heap 2").unwrap(), ["5000", "2000"]);
    assert_eq!(read("nim 3 4", "take 2").unwrap_err().message(), "say which heap to take from");
    assert_eq!(read("nim 3", "take 4").unwrap_err().message(), "heap 1 has only 3");
}

#[test]
fn an_illegal_move_is_explained() {
    for (line, typed, reason) in [
        ("nim 3 4", "3:1", "there is no heap 3"),
        ("nim 0 4", "1:1", "heap 1 is empty"),
        ("nim 3 4", "1:1,2:1", "those amounts"),
        ("nim 3 4", "2 2", "no single move"),
        ("subtract:1,2 9", "1:3", "1:1  1:2"),
        ("subtract:1..3 21", "2", "type `1:2`"),
        ("grundy 7", "1:0", "in brackets"),
        ("kayles 7", "1:1(2,2)", "add up to 6"),
        ("nim 3 + nim 4", "1:2", "game:heap:amount"),
        ("hex:2 a1", "a1", "not a legal move"),
        ("nim 0", "1:1", "the game is over"),
    ] {
        let error = position(line).read_move(typed, &budget()).unwrap_err().to_string();
        assert!(error.contains(reason), "{line}: {error}");
    }
}

#[test]
fn the_rules_are_those_of_the_game_at_hand() {
    for (word, words) in [
        ("nim", "A move takes any positive number of counters from one heap."),
        ("subtract:1,3..5", "A move takes 1 or 3 to 5 from one heap."),
        (
            "4.05",
            "A move may take 0 from a heap and leave two heaps; or take 2 from a heap and leave nothing or two heaps.",
        ),
    ] {
        assert_eq!(word.parse::<crate::Game>().unwrap().rules_in_words().unwrap(), words);
    }
}

#[test]
fn the_perfect_opponent_never_lets_a_win_go() {
    for (seed, line) in (0..).zip(SMALL.iter().chain(&OTHERS)) {
        for convention in CONVENTIONS {
            let (mut at, mut checker) = (position(line), Checker::default());
            let mut players = [Level::Perfect, Level::Careless]
                .map(|level| Opponent::new(level, convention, seed));
            for turn in (0..2).cycle() {
                let Some(reply) = players[turn].reply(&at, &budget()).unwrap() else { break };
                assert!(
                    next_positions(&at).iter().any(|next| shape(next) == shape(&reply.choice.to))
                );
                if turn == 0 {
                    let lost = checker.is_lost(&at, convention);
                    assert_eq!(reply.outcome, Some(Outcome::lost_if(lost)), "{at}");
                    assert_eq!(checker.is_lost(&reply.choice.to, convention), !lost, "{at}");
                }
                at = reply.choice.to;
            }
        }
    }
}

#[test]
fn the_opponent_drags_out_a_loss_keeps_a_draw_and_owns_up_to_a_guess() {
    let best = |at: &Position| {
        Opponent::new(Level::Perfect, Convention::Normal, 3).best(at, &budget()).unwrap().unwrap()
    };
    assert!(best(&position("nim 9 9")).choice.short.ends_with(":1"));
    assert!(best(&position("nim 10^40 10^40")).choice.short.ends_with(":1"));
    let loops = Notation::new().with_file("g", "a -> b -> a\na -> c -> d");
    let drawn = best(&loops.position(["graph:g", "a"]).unwrap());
    assert_eq!((drawn.outcome, drawn.choice.to.words()), (Some(Outcome::D), vec!["b".to_owned()]));
    assert_eq!(best(&position("hex:11")).outcome, None);
    let threat = "hex:8 a1 h1 a2 h2 a3 h3 a4 h4 a5 h5 a6 h6 a7";
    assert_eq!(best(&position(threat)).choice.short, "a8");
}

#[test]
fn clicks_give_just_the_legal_moves() {
    for line in SMALL.iter().chain(&OTHERS) {
        let from = position(line);
        let board = BoardView::new(&from, None, &budget()).unwrap();
        let legal: BTreeSet<_> = next_positions(&from).iter().map(shape).collect();
        assert_eq!(
            board.moves.iter().map(|way| shape(&way.step.to)).collect::<BTreeSet<_>>(),
            legal
        );
        for way in &board.moves {
            for name in [&way.step.text, &way.step.to.words().join(" ")] {
                let read = from.read_move(name, &budget()).unwrap();
                assert_eq!(read.to.words(), way.step.to.words(), "{line}: {name}");
            }
        }
        let cells = board.panels.iter().flat_map(|panel| panel.rows.iter().flatten()).count();
        let picks: BTreeSet<_> = board.moves.iter().map(|way| &way.picks).collect();
        assert!(picks.iter().copied().flatten().all(|&id| id < cells), "{line}");
        if !line.starts_with('\'') {
            assert_eq!(picks.len(), board.moves.len(), "{line}");
            assert!(picks.iter().all(|picks| !picks.is_empty()), "{line}");
        }
    }
    let pins = BoardView::new(&position("kayles 7"), None, &budget()).unwrap();
    let fifth = pins.moves.iter().find(|way| way.picks == [4]).unwrap();
    assert_eq!(fifth.step.to.words(), ["4", "2"]);
}

#[test]
fn every_game_has_drills_that_are_marked_as_search_would() {
    let notation = Notation::new()
        .with_file("examples/roundabout.txt", "a -> b -> c -> d\na -> c\nd -> e")
        .with_file("examples/house.txt", "a b\nb c\nc a\nc d\nd e\nb f");
    for entry in GameInfo::all() {
        let word = entry.example.split('\'').nth(1).or(entry.example.split(' ').next()).unwrap();
        let game = notation.game(word).unwrap();
        // A form is one position, and plain search would never end where heaps grow without bound.
        let has_drills = entry.name != "form" && !game.facts().has_open;
        for convention in CONVENTIONS.into_iter().filter(|_| has_drills) {
            let (trainer, mut checker) = (Trainer::new(&game, convention, 5), Checker::default());
            for number in 0..2 {
                let drill =
                    trainer.drill(number, &budget()).unwrap_or_else(|e| panic!("{word}: {e}"));
                let again = trainer.drill(number, &budget()).unwrap();
                assert_eq!(drill.position.to_string(), again.position.to_string());
                let mark = |answer: &str| drill.mark(answer, Duration::ZERO, &budget()).unwrap();
                assert!(mark("").explanation.is_some());
                if drill.question == Question::Turn {
                    assert_eq!(
                        mark("second").correct,
                        checker.is_lost(&drill.position, convention)
                    );
                    continue;
                }
                for step in drill.position.moves(6, &budget()).unwrap().moves {
                    assert_eq!(mark(&step.short).correct, checker.is_lost(&step.to, convention));
                }
            }
        }
    }
}

#[test]
fn drills_grow_harder_and_a_late_answer_scores_nothing() {
    let trainer = Trainer::new(&"nim".parse().unwrap(), Convention::Normal, 1);
    let [easy, hard] = [0, 14].map(|number| trainer.drill(number, &budget()).unwrap());
    assert!(easy.level < hard.level && easy.position.words().len() < hard.position.words().len());
    let best =
        |taken| ["first", "second"].map(|it| easy.mark(it, taken, &budget()).unwrap().points);
    assert_eq!(best(Duration::ZERO).iter().sum::<u64>(), 15);
    assert_eq!(best(easy.time * 2), [0, 0]);
}

#[test]
fn a_set_of_drills_repeats_no_position() {
    for (game, seed) in
        ["nim", "subtract:1..3", "wythoff", "fibonacci", "hex:3"].into_iter().zip(0..)
    {
        let trainer = Trainer::new(&game.parse().unwrap(), Convention::Normal, seed);
        let set: std::collections::HashSet<_> = (0..10)
            .map(|number| trainer.drill(number, &budget()).unwrap().position.to_string())
            .collect();
        assert_eq!(set.len(), 10, "{game}");
    }
}
