//! Random rules against plain recursion over their walk, and each fast path against the walk.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;

use super::grid::{UNKNOWN, WIN};
use super::lanes::{Active, Lanes, Machine, WIDTH};
use super::memo::Memo;
use super::*;
use crate::expr::{Dialect, Node, Parser};
use crate::testing::{CONVENTIONS, Checker, answer, next_positions, position};
use crate::{Position, Sequence};

const SETS: [Instructions; 3] = [Instructions::Auto, Instructions::Avx2, Instructions::Portable];

fn program(text: &str) -> Arc<Program> {
    Arc::new(read::program(Text::new(text), &[]).unwrap_or_else(|error| panic!("{error}")).0)
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn expression(rng: &mut Rng, names: &[&str], depth: u32) -> String {
    if depth == 0 || rng.u32(..5) == 0 {
        return if rng.u32(..3) > 0 {
            pick(rng, names).to_owned()
        } else {
            rng.u32(..9).to_string()
        };
    }
    let [a, b, c] = [(); 3].map(|()| expression(rng, names, depth - 1));
    let operators = ["+", "-", "-", "*", "/", "%", "&", "|", "xor", "<<", ">>", "**", "and", "or"];
    let tests = ["<", "<=", "==", "!=", ">", ">="];
    match rng.u32(..14) {
        0..=5 => format!("({a} {} {b})", pick(rng, &operators)),
        6 => format!("({a} {} {})", pick(rng, &["/", "%", "**", "<<"]), rng.u32(1..8)),
        7 => format!("({a} {} {b})", pick(rng, &tests)),
        8 => format!("({a} {} {b} {} {c})", pick(rng, &tests), pick(rng, &tests)),
        9 => format!("({a} if {b} else {c})"),
        10 => format!("({} {a})", pick(rng, &["-", "~", "not"])),
        11 => format!("{}({a}, {b})", pick(rng, &["min", "max", "gcd", "lcm", "iroot", "ilog"])),
        _ => format!("{}({a})", pick(rng, &["abs", "isqrt", "popcount", "is_prime", "is_square"])),
    }
}

#[test]
fn lanes_agree_with_plain_evaluation() {
    let mut rng = Rng::with_seed(1);
    for round in 0..6000 {
        let text = expression(&mut rng, &["a", "b", "c"], 3);
        let mut expr = Parser::new(Text::new(&text), Dialect::Rules).unwrap().expression().unwrap();
        expr.bind(&mut |name, _| Ok(Node::Variable(usize::from(name.as_bytes()[0] - b'a'))))
            .unwrap();
        let mut machine = Machine::new(arch(SETS[round % 3]));
        let size =
            [4, 300, 1 << 20, 1 << 26, (1 << 31) - 1, (1 << 50) - 200, 1 << 53, i64::MAX - 2000]
                [rng.usize(..8)];
        let mut number = || [rng.i64(0..=size), rng.i64(-size..=size), size][rng.usize(..3)];
        let (first, same) = (number(), number());
        let at = machine.fresh();
        machine.columns[at].0.fill_with(|| if round % 2 == 0 { number().abs() } else { number() });
        let column = &machine.columns[at].0;
        let (low, high) = (*column.iter().min().unwrap(), *column.iter().max().unwrap());
        let line = Lanes::Line { first, step: [1, 1, -1, 3][rng.usize(..4)] };
        let variables = [line, Lanes::Same(same), Lanes::Column { at, low, high }];
        machine.variables.extend(variables);
        let start = rng.usize(..WIDTH - 40);
        let span = Active { start, end: start + rng.usize(1..40), mask: None };
        let some = machine.at_least(span, variables[2], low / 2 + high / 2);
        let active = some.filter(|_| rng.bool()).unwrap_or(span);
        let value = machine.evaluate(&expr, active);
        let (low, high) = value.bounds(active);
        for lane in active.span() {
            let found = machine.get(value, lane);
            assert!((low..=high).contains(&found), "{text}");
            let numbers = variables.map(|variable| machine.get(variable, lane));
            match machine.is_active(active, lane) {
                true => assert_eq!(
                    (!machine.spoilt[lane]).then_some(found),
                    expr.evaluate(&numbers).ok(),
                    "{text} at {numbers:?}"
                ),
                false => assert!(!machine.spoilt[lane], "{text}"),
            }
        }
    }
}

/// Rules whose moves mostly lead down, though some have faults and some have cycles.
fn random_rules(rng: &mut Rng, state: &[&str], can_split: bool, can_win: bool) -> String {
    let clause = |_| {
        let (mut names, mut steps) = (state.to_vec(), String::new());
        for name in ["k", "j"].into_iter().take([0, 1, 1, 1, 2][rng.usize(..5)]) {
            let (v, e) = (pick(rng, &names), expression(rng, &names, 1));
            let sequence = match rng.u32(..if name == "k" { 9 } else { 5 }) {
                0 => format!("[{}, abs({e})+1]", rng.u32(1..5)),
                1 => {
                    format!("{}({v})", pick(rng, &["divisors", "prime_factors", "digits", "bits"]))
                }
                2 => format!("1..{e} % 7"),
                3 => format!("{}..1 step -2", rng.u32(..9)),
                4 => format!("divisors({e} % 99)"),
                5 => format!("primes({v})"),
                6 => format!("{v}/2+1..{v} step {}", rng.u32(1..4)),
                _ => format!("1..{}", pick(rng, &[v, &format!("isqrt({v})"), &format!("{v}/2")])),
            };
            names.push(name);
            steps += &format!(" for {name} in {sequence}");
        }
        if rng.bool() {
            steps += &format!(" if {}", expression(rng, &names, 2));
        }
        let part = |rng: &mut Rng| {
            let (falls, last) = (rng.usize(..state.len()), names[names.len() - 1]);
            let number = |(place, v): (usize, &&str)| match (place.cmp(&falls), rng.u32(..6)) {
                (std::cmp::Ordering::Equal, 0) => format!("({v}-1)/2"),
                (std::cmp::Ordering::Equal, 1) => format!("min({last}, {v}-1)"),
                (std::cmp::Ordering::Equal, 2) => {
                    format!("{v}-1-abs({})", expression(rng, &names, 1))
                }
                (std::cmp::Ordering::Equal, _) => {
                    format!("{v}-{last}-{}", u8::from(rng.u32(..6) > 0))
                }
                (std::cmp::Ordering::Greater, 0..3) => {
                    format!("{} % 9", expression(rng, &names, 1))
                }
                _ => (*v).to_owned(),
            };
            format!("({})", state.iter().enumerate().map(number).collect::<Vec<_>>().join(","))
        };
        let result = match rng.u32(..10) {
            0 if can_win => return format!("win{steps} if {} % 11 == 3", pick(rng, &names)),
            1 => return format!("[]{steps} if {} % 5 == 1", state[0]),
            2..5 if can_split => format!("[{}, {}]", part(rng), part(rng)),
            5 if can_split => {
                format!("[{}] * ({} % 4) + [{}]", part(rng), pick(rng, &names), part(rng))
            }
            _ => part(rng),
        };
        result + &steps
    };
    let clauses: Vec<String> = (0..3).map(clause).collect();
    format!("({}) -> {}", state.join(","), clauses[rng.usize(..3)..].join("; "))
}

/// The mex rule and nothing else. A state is `None` if play from it meets a fault or a cycle.
struct Reference<'a> {
    program: &'a Program,
    cells: HashMap<Vec<i64>, Option<u32>>,
    convention: Convention,
}

impl<'a> Reference<'a> {
    fn new(program: &'a Program, convention: Convention) -> Self {
        Self { program, cells: HashMap::new(), convention }
    }

    fn cell(&mut self, state: &[i64]) -> Option<u32> {
        if let Some(&known) = self.cells.get(state) {
            return known;
        }
        self.cells.insert(state.to_vec(), None);
        let (mut options, mut wins) = (Vec::new(), false);
        let walked = self.program.walk(state, |event| {
            match event {
                Event::Turn => {}
                Event::Win => wins = true,
                Event::Move(parts) => options.push(parts.to_vec()),
            }
            if wins { program::STOP } else { GO_ON }
        });
        walked.ok()?;
        let mut values = BTreeSet::new();
        for option in &options {
            let mut cells = Vec::new();
            for part in option.chunks(state.len() + 1) {
                cells.extend(vec![self.cell(&part[..state.len()])?; part[state.len()] as usize]);
            }
            if cells.is_empty() && self.convention == Convention::Misere {
                values.insert(1);
            } else if !cells.contains(&WIN) {
                values.insert(cells.iter().fold(0, |sum, cell| sum ^ cell));
            }
        }
        let cell = match self.convention {
            _ if wins => WIN,
            Convention::Normal => (0..).find(|value| !values.contains(value))?,
            Convention::Misere => u32::from(options.is_empty() || values.contains(&0)),
        };
        self.cells.insert(state.to_vec(), Some(cell));
        Some(cell)
    }
}

/// Checks a sweep of the box and then the search. Returns how many cells the sweep settled.
fn check_box(text: &str, sides: &[i64], convention: Convention, set: Instructions) -> usize {
    let (program, budget) = (program(text), Budget::unlimited());
    let mut reference = Reference::new(&program, convention);
    let mut swept = Memo::new(&program, convention, arch(set));
    swept.cover(&program, sides.into(), &budget).unwrap();
    let mut searched = Memo::new(&program, convention, arch(set));
    let states: Vec<_> = (0..swept.grid.len()).map(|index| swept.grid.state(index)).collect();
    for state in &states {
        let (cell, plain) = (swept.get(state), reference.cell(state));
        assert!(cell == UNKNOWN || Some(cell) == plain, "{text} at {state:?}: {cell}, {plain:?}");
    }
    for state in states.iter().step_by(states.len() / 3).chain(states.iter().rev().step_by(41)) {
        let found = searched.value(&program, state, &budget).ok().and_then(Result::ok);
        assert_eq!(found, reference.cell(state), "{text} at {state:?}");
    }
    states.iter().filter(|state| swept.get(state) < UNKNOWN).count()
}

#[test]
fn random_rules_agree_with_the_reference() {
    let (mut rng, mut whole) = (Rng::with_seed(2), 0);
    let boxes: [(&[&str], &[i64]); 4] = [
        (&["n"], &[300]),
        (&["a", "b"], &[9, 30]),
        (&["a", "b"], &[40, 9]),
        (&["a", "b", "c"], &[4, 9, 9]),
    ];
    for round in 0..400 {
        let (state, sides) = boxes[round % 4];
        let (convention, is_normal) = (CONVENTIONS[usize::from(round % 5 == 0)], round % 5 > 0);
        let text = random_rules(&mut rng, state, is_normal, is_normal);
        let settled = check_box(&text, sides, convention, SETS[round % 3]);
        whole += usize::from(settled as i64 == sides.iter().product::<i64>());
    }
    assert!(whole > 200, "{whole}");
}

#[test]
fn loops_with_affine_results_agree_with_the_reference() {
    let mut rng = Rng::with_seed(9);
    for round in 0..60 {
        let (a, b) = (
            pick(&mut rng, &["a-k", "a-2*k+1", "a-k-1", "a-1"]),
            pick(&mut rng, &["b", "b-k", "b+k-7", "k*2", "b%3*k", "b-k*a"]),
        );
        let range =
            pick(&mut rng, &["1..a", "1..min(a,b)", "a..1 step -1", "1..a step 2", "1..a/2+b/9"]);
        let guard = pick(&mut rng, &["", "if b % 3 > 0"]);
        let part = format!("({a},{b})");
        let result = if round % 2 == 0 { part } else { format!("[{part}, (a-k,b/2)]") };
        let text = format!("(a,b) -> (a,b-1); {result} if a > 1 {guard} for k in {range}");
        assert!(check_box(&text, &[16, 40], Convention::Normal, SETS[round % 3]) >= 80, "{text}");
    }
}

#[test]
fn filtered_loops_over_several_blocks_agree_with_the_reference() {
    for (round, result) in ["n-a", "[a, n-a]", "[n-a, a]"].into_iter().enumerate() {
        let text = format!("n -> {result} for a in 1..n/2 if (a xor (n-a)) % 3 != 0");
        assert_eq!(check_box(&text, &[1200], Convention::Normal, SETS[round]), 1200);
    }
}

#[test]
fn the_sweep_settles_large_values_and_crowded_blocks() {
    for (text, sides) in [
        ("n -> n-k for k in 1..n if k % 7 != 3; n/2 if n > 0", &[700][..]),
        ("n -> n xor k for k in 1..n if n xor k < n", &[700]),
        ("n -> [a, n-a-1] for a in 0..n; k for k in 0..n-1", &[400]),
        ("n -> [a, b, n-a-b] for a in 1..n/3 for b in a..(n-a)/2 if a*b % 3", &[150]),
        ("n -> n-k for k in 1..n if gcd(n, k) == 1; n-d for d in divisors(n)", &[600]),
        (
            "(a,b) -> (a-k,b) for k in 1..a; (a,b-k) for k in 1..b; (a-k,b-k) for k in 1..a",
            &[5, 300],
        ),
    ] {
        let settled = check_box(text, sides, Convention::Normal, Instructions::Auto);
        assert_eq!(settled as i64, sides.iter().product::<i64>(), "{text}");
    }
}

/// Whether play from every state in the box ends, without a fault.
fn is_sound(text: &str, side: i64) -> bool {
    let program = program(text);
    let mut reference = Reference::new(&program, Convention::Normal);
    let ends =
        |index: i64| reference.cell(&[index % side, index / side][..program.arity()]).is_some();
    (0..side * side).all(ends)
}

#[test]
fn answers_agree_with_search_alone_and_in_sums() {
    let mut rng = Rng::with_seed(3);
    for round in 0..60 {
        let state: &[&str] = if round % 3 == 0 { &["a", "b"] } else { &["n"] };
        let text = random_rules(&mut rng, state, round % 2 == 0, false);
        if !is_sound(&text, 9) {
            continue;
        }
        let mut part = |most| vec![rng.u32(..most).to_string(); state.len()].join(",");
        let mut checker = Checker::default();
        checker.check(&format!("'{text}' {}", part(if state.len() == 1 { 6 } else { 3 })));
        checker.check(&format!("'{text}' {} {}", part(3), part(3)));
        checker.check(&format!("nim 2 + '{text}' {}", part(3)));
    }
}

#[test]
fn a_win_ends_the_whole_sum() {
    let mut checker = Checker::default();
    let cutting = "(w,h) -> [(a,h),(w-a,h)] for a in 1..w/2; [(w,b),(w,h-b)] for b in 1..h/2; win if w == 1 or h == 1";
    let taking = "n -> n-1; n-3; [n/2]*2 if n % 4 == 2; win if n == 4";
    let mut lines = vec![format!("'{cutting}' 4,3 2,2"), format!("'{cutting}' 1,4 + nim 1")];
    for (a, b) in (0..7).flat_map(|a| (0..6).map(move |b| (a, b))) {
        lines.extend([format!("'{taking}' {a} {b}"), format!("nim {b} + '{taking}' {a}")]);
    }
    for line in lines {
        let found = answer(&line, &crate::Options::default().all_moves().explain(true));
        let mut is_lost = |position: &Position| checker.is_lost(position, Convention::Normal);
        assert_eq!(found.outcome, Outcome::lost_if(is_lost(&position(&line))), "{line}");
        let next = next_positions(&position(&line));
        let plain: BTreeSet<_> =
            next.iter().filter(|to| is_lost(to)).map(Position::to_string).collect();
        let listed: BTreeSet<_> = found.winning.iter().map(|step| step.to.to_string()).collect();
        assert_eq!((&listed, found.winning_count), (&plain, Some(plain.len().into())), "{line}");
        for to in listed {
            assert_eq!(answer(&to, &crate::Options::default().explain(true)).outcome, Outcome::P);
        }
    }
}

#[test]
fn many_copies_play_as_if_written_out() {
    let rules = "'n -> [] if n == 1; n-1 if n > 2; [1]*(n+14) if n > 1'";
    let mut checker = Checker::default();
    for words in ["2", "3", "4 1x18", "1x17 + nim 2"] {
        checker.check(&format!("{rules} {words}"));
    }
}

/// Outcomes of all the positions that `root` can reach, by working back until nothing changes.
fn plain_outcomes(root: &Position, convention: Convention) -> HashMap<String, Outcome> {
    let (mut options, mut queue) = (HashMap::new(), vec![root.clone()]);
    while let Some(position) = queue.pop() {
        options.entry(position.to_string()).or_insert_with(|| {
            let next = next_positions(&position);
            queue.extend(next.iter().cloned());
            next.iter().map(Position::to_string).collect::<Vec<_>>()
        });
    }
    let mut outcomes: HashMap<_, _> = options.keys().map(|key| (key.clone(), Outcome::D)).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (key, next) in &options {
            let outcome = match next.iter().map(|to| outcomes[to]).collect::<Vec<_>>() {
                none if none.is_empty() => Outcome::lost_if(convention == Convention::Normal),
                some if some.contains(&Outcome::P) => Outcome::N,
                some if some.contains(&Outcome::D) => Outcome::D,
                _ => Outcome::P,
            };
            changed |= outcomes.insert(key.clone(), outcome) != Some(outcome);
        }
    }
    outcomes
}

#[test]
fn cycles_give_draws() {
    let (mut rng, mut draws) = (Rng::with_seed(4), 0);
    for round in 0..90 {
        let [a, b, c, d] = [(); 4].map(|()| rng.u32(1..7));
        let extra = ["", "; [] if n == 5", "; win if n == 6"][round % 3];
        let rules = format!("n -> n-{a}; (n*{b}+{c}) % 8 if n % 3 == {d} % 3{extra}");
        let rest = ["", " 3", " + nim 2"][round / 3 % 3];
        let line = format!("'{rules}' {}{rest}", rng.u32(..12));
        for convention in CONVENTIONS.into_iter().take(if round % 3 == 2 { 1 } else { 2 }) {
            let plain = plain_outcomes(&position(&line), convention);
            let found =
                answer(&line, &crate::Options::default().convention(convention).explain(true));
            assert_eq!(found.outcome, plain[&position(&line).to_string()], "{line} {convention:?}");
            assert!(found.winning.iter().all(|step| plain[&step.to.to_string()] == Outcome::P));
            let can_move = !next_positions(&position(&line)).is_empty();
            assert_eq!(
                found.winning.is_empty(),
                found.outcome != Outcome::N || !can_move,
                "{line}"
            );
            draws += usize::from(found.outcome == Outcome::D);
        }
    }
    assert!(draws > 10, "{draws}");
}

/// Asserts that rules that are recognised have the plain values and misère outcomes.
fn is_soundly_recognised(text: &str) -> bool {
    let program = program(text);
    if recognise::recognise(&program).is_none() {
        return false;
    }
    let (game, budget) = (text.parse::<Game>().unwrap(), Budget::unlimited());
    let mut sequence = Sequence::new(&game).unwrap();
    sequence.extend_to(40, &budget).unwrap();
    let mut reference = Reference::new(&program, Convention::Normal);
    let custom = Game::new("custom", Custom(program.clone()));
    // Options are the same but for their order, and for heaps of 0.
    let options = |game: &Game, heap: i64| -> BTreeSet<Vec<String>> {
        let words = |to: &Position| {
            let mut words = to.words();
            words.retain(|word| word != "0" && word != "none");
            words.sort();
            words
        };
        next_positions(&game.position([heap.to_string()]).unwrap()).iter().map(words).collect()
    };
    for heap in 0..=40 {
        assert_eq!(
            sequence.get(heap as u64),
            reference.cell(&[heap]).map(u64::from),
            "{text} at {heap}"
        );
        assert!(heap > 20 || options(&game, heap) == options(&custom, heap), "{text} at {heap}");
    }
    true
}

#[test]
fn recognition_never_changes_the_moves() {
    let (mut rng, mut recognised) = (Rng::with_seed(5), 0);
    for _ in 0..6000 {
        let clause = |_| {
            let [c, d, e, f] = [(); 4].map(|()| rng.u32(..3));
            let last = [
                format!("n-{e}"),
                format!("(n-{e})/2"),
                format!("{}", e + 2),
                format!("min(n-{e}, 4)"),
                format!("(n+{e})/3"),
            ];
            let range = format!(
                " for k in {}..{}",
                pick(&mut rng, &["0", "1", "2", "-1", "max(0,n-3)", "n/2"]),
                last[rng.usize(..5)]
            );
            let (result, looped) = [
                (format!("n-{c}"), false),
                ("[]".to_owned(), false),
                (format!("{}", c / 2), false),
                (format!("[n-{c}, {}]", d / 2), false),
                (format!("n-k-{c}"), true),
                (format!("k-{c}"), true),
                (format!("n-2*k+{c}"), true),
                (format!("[k-{}, n-k-{c}]", d / 2), true),
                (format!("[n-k-{c}, k]"), true),
                ("[k, n-1]".to_owned(), true),
                ("[]".to_owned(), true),
            ][rng.usize(..11)]
            .clone();
            let left = pick(&mut rng, &["n", "n", "k", "2*k", "n-k"][..if looped { 5 } else { 1 }]);
            let right = [f.to_string(), format!("n-{f}"), format!("{}", f + 2)];
            let test = pick(&mut rng, &["<", "<=", "==", ">", ">=", ">=", "!="]);
            let guard = format!(" if {left} {test} {}", right[rng.usize(..3)]);
            [result, range.repeat(looped.into()), guard.repeat(rng.usize(..2))].concat()
        };
        let clauses: Vec<String> = (0..2).map(clause).collect();
        let text = format!("n -> {}", clauses[rng.usize(..2)..].join("; "));
        recognised += usize::from(is_soundly_recognised(&text));
    }
    assert!(recognised > 300, "{recognised}");
}

#[test]
fn built_in_games_restated_have_the_same_values() {
    let budget = Budget::unlimited();
    for (name, text, is_recognised) in [
        ("nim", "n -> m for m in 0..n-1", true),
        ("subtract:1,3,4", "n -> n-k for k in [1,3,4]", true),
        ("subtract:1,2", "n -> n-1 if n >= 1; n-2", true),
        ("subtract:2..9", "let most = 9; n -> n-k for k in 2..min(n, most)", true),
        ("subtract:1,4,9", "n -> n-k*k for k in 1..3 if k*k <= n", true),
        ("subtract:1,5,7", "n -> n-k for k in 1..7 step 2 if k != 3", true),
        ("subtract:squares", "n -> n - k*k for k in 1..isqrt(n)", true),
        ("subtract:squares", "n -> n - k**2 for k in 1..n", true),
        ("subtract:primes", "n -> n-p for p in primes(n)", true),
        ("subtract:powers:3", "n -> n - 3^k for k in 0..ilog(max(n, 1), 3)", true),
        ("subtract:powers:2", "n -> n - (1 << k) for k in 0..ilog(max(1, n))", true),
        ("subtract:powers:2", "n -> n - 2^k for k in 0..30", true),
        ("all-but:1,3", "n -> n-2; n-k for k in 4..n", true),
        ("kayles", "n -> [a, n-k-a] for k in 1..2 for a in 0..n-k", true),
        ("kayles", "n -> [i-1, n-i] for i in 1..n; [i, n-2-i] for i in 0..(n-2)/2", true),
        ("officers", "n -> n-1 if n > 1; [a, n-1-a] for a in 1..n-2", true),
        ("dawson-chess", "n -> [] if 1 <= n <= 2; n-2; [a, n-3-a] for a in 0..n", true),
        ("dawson-chess", "n -> [max(0, i-2), max(0, n-i-1)] for i in 1..n", false),
        ("grundy", "n -> [a, n-a] for a in 1..(n-1)/2", true),
        ("lasker", "n -> m for m in 0..n-1; [a, n-a] for a in 1..n/2", false),
        ("0.08", "n -> [a, b, n-2-a-b] for a in 1..n/3 for b in a..n-3-a", false),
    ] {
        let values = |word: &str| {
            let mut sequence = Sequence::new(&word.parse().unwrap()).unwrap();
            sequence.extend_to(299, &budget).unwrap();
            (0..300).map(|heap| sequence.get(heap).unwrap()).collect::<Vec<_>>()
        };
        let hidden = format!("{text}; 0 if n % 2 == 2");
        assert_eq!(is_soundly_recognised(text), is_recognised, "{text}");
        assert!(!is_soundly_recognised(&hidden));
        assert_eq!(values(text), values(name), "{text}");
        assert_eq!(values(&hidden), values(name), "{hidden}");
    }
}
