//! For tests: random rules, and the plain recursion that the fast paths are held against.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use fastrand::Rng;
use grundy_core::Convention;
use grundy_core::text::Text;

use crate::backend::grid::WIN;
use crate::walker::{Event, GO_ON, STOP};
use crate::{LoopForm, Program};

pub fn program(text: &str) -> Arc<Program> {
    let form = LoopForm::read(Text::new(text)).unwrap_or_else(|error| panic!("{error}"));
    Arc::new(Program::new(Arc::new(form), &[]).unwrap())
}

pub fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

pub fn expression(rng: &mut Rng, names: &[&str], depth: u32) -> String {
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

/// A list of numbers, mostly short.
pub fn list(rng: &mut Rng, names: &[&str], depth: u32) -> String {
    let [a, b] = [(); 2].map(|()| expression(rng, names, 1));
    if depth == 0 {
        return match rng.u32(..6) {
            0 => format!("({a}, {b}, {})", rng.u32(..9)),
            1 => format!("range({a} % 3, {b} % 7)"),
            2 => format!(
                "{}({a} % 99)",
                pick(rng, &["divisors", "digits", "bits", "prime_factors", "primes"])
            ),
            3 => format!("max([*partitions({a} % 6), (1,)])"),
            _ => "(3, 1, 4, 1, 5)".to_owned(),
        };
    }
    let (inner, item) = (list(rng, names, depth - 1), format!("x{depth}"));
    match rng.u32(..6) {
        0 => format!("{}({inner})", pick(rng, &["sorted", "reversed"])),
        1 => format!("({inner})[{a} % 3:{}]", pick(rng, &["", "-1", "4"])),
        2 => format!("(*{inner}, {a}, *{})", list(rng, names, 0)),
        _ => {
            let names = [names, &[&item, &item]].concat();
            format!(
                "[{} for {item} in {inner} if {}]",
                expression(rng, &names, 1),
                expression(rng, &names, 1)
            )
        }
    }
}

/// A number that is made of a list.
pub fn of_list(rng: &mut Rng, names: &[&str]) -> String {
    let depth = rng.u32(..3);
    let (items, a) = (list(rng, names, depth), expression(rng, names, 1));
    match rng.u32(..7) {
        0 => format!("len({items})"),
        1 => format!("({a} {} {items})", pick(rng, &["in", "not in"])),
        2 => format!("(*{items}, 2, 7)[{a} % 4 - 2]"),
        3 => format!("{}((*{items}, 3))", pick(rng, &["min", "max"])),
        4 => format!("({items} {} {})", pick(rng, &["<", "==", ">="]), list(rng, names, 0)),
        _ => format!("{}(y > {a} for y in {items})", pick(rng, &["sum", "any", "all"])),
    }
}

/// Rules with lists in them, whose moves lead down.
pub fn rules_with_lists(rng: &mut Rng, state: &[&str]) -> String {
    let clause = |_| {
        let (names, falls) = ([state, &["k"]].concat(), rng.usize(..state.len()));
        let less = format!("{}-1-abs(k+{}) % 5", state[falls], of_list(rng, &names));
        let next = state
            .iter()
            .enumerate()
            .map(|(place, &name)| if place == falls { &less[..] } else { name });
        let next = format!("({})", next.collect::<Vec<_>>().join(","));
        let result = match rng.u32(..5) {
            0 => format!("[{next} for j in range(k % 4)]"),
            1 if state.len() == 1 => {
                format!("[j % max({}, 1) for j in {}]", state[0], list(rng, &names, 1))
            }
            _ => next,
        };
        format!(
            "{result} if {} > 0 for k in {} if {}",
            state[falls],
            list(rng, state, 1),
            of_list(rng, &names)
        )
    };
    let clauses: Vec<String> = (0..2).map(clause).collect();
    format!("({}) -> {}", state.join(","), clauses.join("; "))
}

/// Rules whose moves mostly lead down, though some have faults and some have cycles.
pub fn random_rules(rng: &mut Rng, state: &[&str], can_split: bool, can_win: bool) -> String {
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
pub struct Reference<'a> {
    program: &'a Program,
    cells: HashMap<Vec<i64>, Option<u32>>,
    convention: Convention,
}

impl<'a> Reference<'a> {
    pub fn new(program: &'a Program, convention: Convention) -> Self {
        Self { program, cells: HashMap::new(), convention }
    }

    pub fn cell(&mut self, state: &[i64]) -> Option<u32> {
        if let Some(&known) = self.cells.get(state) {
            return known;
        }
        self.cells.insert(state.to_vec(), None);
        let (mut options, mut wins) = (Vec::new(), false);
        let walked = self.program.walk(state, |event| {
            match event {
                Event::Turn => {}
                Event::Win => wins = true,
                Event::Move(parts) => options
                    .push(Vec::from_iter(parts.map(|(state, copies)| (state.to_vec(), copies)))),
            }
            if wins { STOP } else { GO_ON }
        });
        walked.ok()?;
        let mut values = BTreeSet::new();
        for option in &options {
            let mut cells = Vec::new();
            for (part, copies) in option {
                cells.extend(vec![self.cell(part)?; *copies as usize]);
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
