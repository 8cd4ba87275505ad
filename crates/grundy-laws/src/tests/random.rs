//! The translation against the evaluator, and proved laws against plain search, on random input.

use std::collections::BTreeSet;

use fastrand::Rng;
use grundy_automata::{Formula, Numeration};
use grundy_rules::testing::{Reference, pick};
use grundy_rules::{Event, GO_ON, WIN};

use super::*;
use crate::emit::expression::{Syntax, Writer};
use crate::marking::Marking;
use crate::prover::Prover;
use crate::retrograde::Retrograde;

fn expression(rng: &mut Rng, names: &[&str], depth: u32) -> String {
    if depth == 0 || rng.u32(..6) == 0 {
        return if rng.u32(..4) > 0 {
            pick(rng, names).to_owned()
        } else {
            rng.i32(-2..7).to_string()
        };
    }
    let [a, b, c] = [(); 3].map(|()| expression(rng, names, depth - 1));
    let (small, test) = (rng.i32(-3..5), pick(rng, &["<", "<=", "==", "!=", ">", ">="]));
    let count = pick(rng, &["valuation", "ilog", "bit_length", "popcount"]);
    match rng.u32(..20) {
        0..=3 => format!("({a} {} {b})", pick(rng, &["+", "-", "-", "and", "or"])),
        4..=6 => format!("({a} {} {small})", pick(rng, &["/", "%", "*", "<<", ">>", "&"])),
        7 => format!("({a} {} {b})", pick(rng, &["&", "|", "xor"])),
        8 => format!(
            "({a} % 3 {} ({b} % 3 + {small}))",
            pick(rng, &["*", "/", "%", "**", "xor", "<<"])
        ),
        9 => format!("({a} {test} {b})"),
        10 => format!("({a} {test} {b} <= {c})"),
        11 => format!("({a} if {b} else {c})"),
        12 => format!("({} {a})", pick(rng, &["-", "~", "not"])),
        13 | 14 => format!("{}({a}, {b})", pick(rng, &["min", "max"])),
        15 => format!("{}({a})", pick(rng, &["abs", "lowbit", "lowfib", "beatty"])),
        16 => format!("({a} {} [{b}, {small}])", pick(rng, &["in", "not in"])),
        17 => format!("{}([{a}, {b}, {small}])[{c} % 5 - 2]", pick(rng, &["", "sorted"])),
        18 => format!("({count}({a}) {} {small})", pick(rng, &["%", test])),
        _ => format!(
            "(2**(ilog({a}) + {small}) {test} {b} or valuation({a}) {test} min(bit_length({c}), 3))"
        ),
    }
}

fn pairs(side: i64) -> impl Iterator<Item = [i64; 2]> {
    (0..side * side).map(move |code| [code / side, code % side])
}

#[test]
fn a_translation_follows_the_evaluator_wherever_it_has_no_hazard() {
    let (mut rng, question, mut read) =
        (Rng::with_seed(1), question("(a,b) -> [] if 0", Subject::Values), 0);
    for round in 0..700 {
        let numeration: Numeration = ["2", "2", "2", "3", "fibonacci"][round % 5].parse().unwrap();
        let phrase = Phrase::read(
            &question.program,
            &expression(&mut rng, &["a", "b"], 1 + round as u32 % 2),
        )
        .unwrap();
        let rewritten = Writer::new(Syntax::Rules, question.program.names()).write(&phrase.expr);
        let rewritten = Phrase::read(&question.program, &rewritten).unwrap();
        assert!(
            pairs(4).all(|state| rewritten.evaluate(&state).ok() == phrase.evaluate(&state).ok()),
            "{}",
            phrase.text()
        );
        let shifted = Phrase::read(&question.program, &format!("{} + 9", phrase.text())).unwrap();
        let (mut prover, budget) =
            (Prover::new(&question, &numeration).unwrap(), budget().turn(1 << 22));
        let Ok((gives, hazards)) = prover.statements.function(&shifted, Reading::Value) else {
            continue;
        };
        let hazards =
            prover.states(&Formula::any(hazards.into_iter().map(|it| it.states)), &budget);
        let gives = prover.decider.automaton(
            &gives,
            &prover.statements.law_tracks(Reading::Value),
            &budget,
        );
        let (Ok(hazards), Ok(gives)) = (hazards, gives) else { continue };
        read += 1;
        for state in
            pairs(9).chain([[1000, 37], [96, 4097]]).filter(|state| !hazards.contains(&big(state)))
        {
            let wanted = shifted.evaluate(&state).unwrap_or_else(|error| panic!("{error}"));
            let said = law::value(&gives, Reading::Value, &big(&state), &super::budget()).unwrap();
            assert_eq!(
                said,
                u64::try_from(wanted).ok().map(Into::into),
                "{} at {state:?} in {numeration}",
                phrase.text()
            );
        }
    }
    assert!(read > 450, "{read}");
}

#[test]
fn beatty_is_exact_in_every_metallic_numeration() {
    let question = question("n -> [] if 0", Subject::Values);
    for m in 1..=4 {
        let phrase = Phrase::read(&question.program, &format!("beatty(n, {m})")).unwrap();
        let mut prover = Prover::new(&question, &Numeration::metallic(m).unwrap()).unwrap();
        let automaton = prover.compile(&phrase, Reading::Value, &budget()).unwrap().unwrap();
        for n in (0..300).chain([987, 10i64.pow(17)]) {
            let wanted = ((m as f64 + ((m * m + 4) as f64).sqrt()) / 2.0 * n as f64) as i64;
            let said = phrase.evaluate(&[n]).unwrap();
            assert!(
                (said == wanted || n > 1000) && automaton.contains(&big(&[n, said])),
                "{m} {n}"
            );
        }
    }
}

/// Rules that automata can read. Some have cycles or faults.
fn rules(rng: &mut Rng, state: &[&str], is_normal: bool) -> String {
    let can_split = is_normal && rng.u32(..4) == 0;
    let clause = |rng: &mut Rng| {
        let own = pick(rng, state);
        let range = match rng.u32(..7) {
            0 => format!("1..{own}"),
            1 => format!("{}..{own} step 2", rng.u32(1..3)),
            2 => format!("{}..1 step -1", rng.u32(1..4)),
            3 => format!("-2..min({own}, 2) if k > 0"),
            _ => format!("[{}]", rng.u32(1..5)),
        };
        let condition = if rng.u32(..3) == 0 {
            format!(" if {}", expression(rng, &[state, &["k"]].concat(), 1))
        } else {
            String::new()
        };
        let part = |rng: &mut Rng| {
            let number = |&name: &&str| match rng.u32(..10) {
                0 if name == own => format!("({name}-k)/2"),
                _ if name == own => format!("{name}-k"),
                0 => format!("{name}+1"),
                1 | 2 => format!("{name}-k"),
                3 => "k % 2".to_owned(),
                _ => name.to_owned(),
            };
            format!("({})", state.iter().map(number).collect::<Vec<_>>().join(","))
        };
        let result = match rng.u32(..12) {
            0 if is_normal => return format!("win if {own} % 8 == 3"),
            1 => return format!("[] if {own} % 4 == 1"),
            2..6 if can_split => format!("[{}, {}]", part(rng), part(rng)),
            6 if can_split => format!("[{}] * ({own} % 3)", part(rng)),
            _ => part(rng),
        };
        format!("{result} for k in {range}{condition}")
    };
    format!(
        "({}) -> {}",
        state.join(","),
        (0..rng.usize(1..4)).map(|_| clause(rng)).collect::<Vec<_>>().join("; ")
    )
}

/// The distinct moves from `state` whose parts pass `test`.
fn moves(
    question: &Question,
    state: &[i64],
    mut test: impl FnMut(grundy_rules::Parts<'_>) -> bool,
) -> BTreeSet<Left> {
    let mut moves = BTreeSet::new();
    let walked = question.program.walk(state, |event| {
        if let Event::Move(parts) = event
            && test(parts)
        {
            let mut left = std::collections::BTreeMap::<_, BigUint>::new();
            for (part, copies) in parts {
                *left.entry(big(part)).or_default() += copies as u64;
            }
            moves.insert(left.into_iter().collect());
        }
        GO_ON
    });
    walked.map(|()| moves).unwrap()
}

#[test]
fn whatever_is_proved_agrees_with_plain_search() {
    let (mut rng, mut proved) = (Rng::with_seed(2), 0);
    for round in 0..240 {
        let (state, is_normal) = (&["a", "b"][..1 + round % 2], round % 3 > 0);
        let text = rules(&mut rng, state, is_normal);
        let mut question =
            question(&text, if round % 3 == 2 { Subject::Values } else { Subject::Losing });
        question.convention = if is_normal { Convention::Normal } else { Convention::Misere };
        let finding = find(&question, Aim::Proof, &budget().turn(1 << 23)).unwrap();
        let Some(law) = &finding.law else { continue };
        proved += 1;
        let mut reference = Reference::new(&question.program, question.convention);
        let states: Vec<Vec<i64>> = if state.len() == 1 {
            (0..700).map(|n| vec![n]).collect()
        } else {
            pairs(70).map(Vec::from).collect()
        };
        for (at, state) in states.iter().enumerate() {
            let cell = reference
                .cell(state)
                .unwrap_or_else(|| panic!("{text} has a fault or a cycle at {state:?}"));
            if at % 13 > 0 && law.has_values() {
                continue;
            }
            let wanted =
                if law.has_values() { (cell != WIN).then_some(cell) } else { Some(cell.min(1)) };
            assert_eq!(
                law.value(&big(state), &budget()).unwrap(),
                wanted.map(Into::into),
                "{text} at {state:?}"
            );
            if at % 143 == 0 && cell != WIN {
                let leaves_zero = |parts: grundy_rules::Parts<'_>| {
                    let cells = parts.map(|(part, copies)| (reference.cell(part).unwrap(), copies));
                    let sum = cells
                        .map(|(cell, copies)| (cell != WIN).then_some(cell * (copies % 2) as u32))
                        .try_fold(0, |sum, it| Some(sum ^ it?));
                    sum == Some(0) && (is_normal || parts.state().is_some())
                };
                let wanted = moves(&question, state, leaves_zero);
                let (count, listed) =
                    law.moves_to(&big(state), &BigUint::ZERO, usize::MAX, &budget()).unwrap();
                assert_eq!(
                    (count, BTreeSet::from_iter(listed)),
                    (wanted.len().into(), wanted),
                    "{text} at {state:?}"
                );
            }
        }
        if round % 4 == 0 {
            finding
                .proof(&budget())
                .unwrap()
                .verify(&budget())
                .unwrap_or_else(|error| panic!("{text}: {error}"));
        }
    }
    assert!(proved > 100, "{proved}");
}

#[test]
fn marking_and_retrograde_analysis_agree_with_plain_search() {
    let (mut rng, mut counts) = (Rng::with_seed(3), [0, 0]);
    for round in 0..120 {
        let text = rules(&mut rng, &["a", "b"], round % 2 == 0);
        let mut question = question(&text, Subject::Losing);
        question.convention = [Convention::Normal, Convention::Misere][round % 2];
        question.domain =
            (round % 3 == 0).then(|| Phrase::read(&question.program, "b <= 2").unwrap());
        let mut groundwork = groundwork::Groundwork::new(&question);
        groundwork.lay(&budget()).unwrap();
        if groundwork.rank.is_none()
            || question.program.splits()
            || groundwork.first != Some(Numeration::binary())
        {
            continue;
        }
        let mut reference = Reference::new(&question.program, question.convention);
        let mut loses = |[a, b]: [i64; 2]| {
            (question.domain.is_none() || b <= 2) && reference.cell(&[a, b]) == Some(0)
        };
        if let Some(mut marking) =
            Marking::new(&question, &groundwork.bounds(&budget()).unwrap(), &budget()).unwrap()
        {
            let losing = marking.grow(&budget()).unwrap().unwrap();
            let marked: BTreeSet<[i64; 2]> =
                losing.states.chunks(2).map(|it| [it[0].into(), it[1].into()]).collect();
            let states = pairs(losing.sides[0] as i64).filter(|it| it[1] < losing.sides[1] as i64);
            assert_eq!(marked, states.filter(|&it| loses(it)).collect(), "{text}");
            counts[0] += 1;
        }
        let mut retrograde = Retrograde::new(&question, &Numeration::binary()).unwrap();
        for (losing, length) in (0..3).filter_map(|_| retrograde.grow(&budget()).unwrap()) {
            assert!(
                pairs(1 << length).all(|state| losing.contains(&big(&state)) == loses(state)),
                "{text}"
            );
            counts[1] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 25), "{counts:?}");
}
