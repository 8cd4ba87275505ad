//! The oracle for the unit tests: plain memoised recursion over a game's moves.

use std::collections::{BTreeSet, HashMap};

use grundy_core::{Budget, Convention, Outcome};

use crate::game::Step;
use crate::{Answer, Options, Position, Solver};

pub(crate) const CONVENTIONS: [Convention; 2] = [Convention::Normal, Convention::Misere];

/// Keep one for all the positions of a game, so that the oracle's memory is shared.
#[derive(Default)]
pub(crate) struct Checker {
    lost: HashMap<(String, Convention), bool>,
    values: HashMap<String, u64>,
}

pub(crate) fn position(line: &str) -> Position {
    line.parse().unwrap_or_else(|error| panic!("{error}"))
}

/// Solves `line` with a fresh solver.
pub(crate) fn answer(line: &str, options: &Options) -> Answer {
    crate::solve(&position(line), options, &Budget::unlimited())
        .unwrap_or_else(|error| panic!("{line}: {error}"))
}

pub(crate) fn next_positions(position: &Position) -> Vec<Position> {
    let mut next = Vec::new();
    for (term, index, game, part) in position.parts() {
        let moves = game.moves(part, &Budget::unlimited()).unwrap();
        let each = (0..game.copies(part)).flat_map(|_| moves.iter());
        next.extend(each.map(|to| position.after(term, &Step { index, to: to.to_vec() })));
    }
    next
}

impl Checker {
    pub(crate) fn is_lost(&mut self, position: &Position, convention: Convention) -> bool {
        let key = (position.to_string(), convention);
        if let Some(&lost) = self.lost.get(&key) {
            return lost;
        }
        let next = next_positions(position);
        let stuck_wins = next.is_empty() && convention == Convention::Misere;
        let lost = !stuck_wins && next.iter().all(|next| !self.is_lost(next, convention));
        self.lost.insert(key, lost);
        lost
    }

    pub(crate) fn value(&mut self, position: &Position) -> u64 {
        if let Some(&value) = self.values.get(&position.to_string()) {
            return value;
        }
        let options: BTreeSet<u64> =
            next_positions(position).iter().map(|next| self.value(next)).collect();
        let value = (0..).find(|value| !options.contains(value)).unwrap();
        self.values.insert(position.to_string(), value);
        value
    }

    /// Asserts that the solver gives the plain outcome, value and winning moves of `line` in both
    /// conventions, however much it is asked for.
    pub(crate) fn check(&mut self, line: &str) {
        let (position, budget) = (position(line), Budget::unlimited());
        let mut solver = Solver::new();
        for convention in CONVENTIONS {
            let context = format!("{line} in {convention:?} play");
            let outcome = Outcome::lost_if(self.is_lost(&position, convention));
            assert_eq!(
                solver.outcome(&position, convention, &budget).unwrap(),
                outcome,
                "{context}"
            );
            let mut winning: Vec<String> = next_positions(&position)
                .iter()
                .filter(|next| self.is_lost(next, convention))
                .map(Position::to_string)
                .collect();
            winning.sort();

            let options = Options::default().convention(convention);
            let full = solver
                .solve(&position, &options.clone().all_moves().value(true).explain(true), &budget)
                .unwrap();
            let mut listed: Vec<String> =
                full.winning.iter().map(|step| step.to.to_string()).collect();
            listed.sort();
            assert_eq!((full.outcome, &listed), (outcome, &winning), "{context}");
            assert_eq!(full.winning_count, Some(winning.len().into()), "{context}");
            assert!(!full.explanation.unwrap().blocks().is_empty(), "{context}");
            let has_value = convention == Convention::Normal && !position.game().facts().partisan;
            assert_eq!(
                full.value.and_then(|value| value.to_u64()),
                has_value.then(|| self.value(&position)),
                "{context}"
            );
            listed.iter().for_each(|next| assert_eq!(&self::position(next).to_string(), next));

            let all = solver.moves(&position, convention, usize::MAX, &budget).unwrap();
            assert_eq!(all.count, next_positions(&position).len().into(), "{context}");
            assert_eq!(
                all.moves.iter().filter(|it| it.outcome == Outcome::P).count(),
                winning.len(),
                "{context}"
            );

            let first = solver.solve(&position, &options.moves(1), &budget).unwrap();
            assert_eq!(first.winning.len(), winning.len().min(1), "{context}");
            assert!(
                first.winning.iter().all(|step| winning.contains(&step.to.to_string())),
                "{context}"
            );
            assert!(
                first.winning_count.is_none_or(|count| count == winning.len().into()),
                "{context}"
            );
        }
    }
}

/// Asserts that a position too large to search has a winning move exactly when it is won, and
/// that each listed move leads to a position that the solver calls lost.
pub(crate) fn check_moves_lead_to_losses(line: &str, convention: Convention) -> Answer {
    let options = Options::default().convention(convention);
    let found = answer(line, &options.clone().explain(true));
    assert_eq!(found.winning.is_empty(), found.outcome == Outcome::P, "{line}");
    for step in &found.winning {
        assert_eq!(
            answer(&step.to.to_string(), &options).outcome,
            Outcome::P,
            "{line} -> {}",
            step.to
        );
    }
    found
}

/// Plain recursion over sorted sums of one game's heaps, which reaches further than [`Checker`].
pub(crate) struct HeapSums {
    /// For each heap, what each of its moves leaves.
    pub(crate) options: Vec<Vec<Vec<u32>>>,
    known: HashMap<Vec<u32>, Plain>,
}

#[derive(Clone, Copy)]
pub(crate) struct Plain {
    pub(crate) normal: u32,
    /// The mex rule with 1 for a position with no move. The position is lost if this is 0.
    pub(crate) misere: u32,
    pub(crate) tame: bool,
    /// The number of winning moves in misère play.
    pub(crate) misere_wins: usize,
}

impl HeapSums {
    pub(crate) fn new(game: &crate::Game, heaps: usize) -> Self {
        let of = |heap| {
            game.heap_options(heap, &Budget::unlimited())
                .unwrap()
                .iter()
                .map(|leaves| leaves.to_vec())
                .collect()
        };
        Self { options: (0..heaps).map(of).collect(), known: HashMap::new() }
    }

    pub(crate) fn solve(&mut self, mut heaps: Vec<u32>) -> Plain {
        heaps.retain(|&heap| !self.options[heap as usize].is_empty());
        heaps.sort_unstable();
        if let Some(&plain) = self.known.get(&heaps) {
            return plain;
        }
        let mut next = Vec::new();
        for at in 0..heaps.len() {
            for leaves in self.options[heaps[at] as usize].clone() {
                next.push(self.solve([&heaps[..at], &leaves, &heaps[at + 1..]].concat()));
            }
        }
        let mex = |of: fn(&Plain) -> u32| {
            (0..).find(|&value| next.iter().all(|option| of(option) != value)).unwrap()
        };
        let (normal, misere) = (
            mex(|option| option.normal),
            if next.is_empty() { 1 } else { mex(|option| option.misere) },
        );
        let tame =
            (normal == misere || normal + misere == 1) && next.iter().all(|option| option.tame);
        let plain = Plain {
            normal,
            misere,
            tame,
            misere_wins: next.iter().filter(|option| option.misere == 0).count(),
        };
        self.known.insert(heaps, plain);
        plain
    }
}
