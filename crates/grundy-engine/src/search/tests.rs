//! The engine against plain recursion, on random games.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use grundy_core::{Budget, Convention, ErrorKind, Nimber, Outcome, Result};

use super::team::Tuning;
use super::{Search, Searcher};
use crate::ruleset::{Moves, Ruleset};

/// A game whose position n has random moves to sums of smaller positions.
struct Random {
    options: Vec<Vec<Vec<usize>>>,
    values: Vec<u32>,
    /// Whether the optional methods do anything. Each then covers only some positions.
    hints: bool,
    listed: AtomicU64,
}

impl Random {
    fn new(rng: &mut fastrand::Rng, len: usize, most_moves: usize) -> Self {
        let (mut options, mut values) = (Vec::new(), Vec::new());
        for n in 0..len {
            let count = if n == 0 { 0 } else { rng.usize(..=most_moves) };
            let mut option = |_| {
                let parts = [0, 1, 1, 1, 1, 2, 2, 3][rng.usize(..8)];
                (0..parts).map(|_| rng.usize(..n.div_ceil(parts))).collect::<Vec<_>>()
            };
            let own: Vec<_> = (0..count).map(&mut option).collect();
            let reached: BTreeSet<u32> =
                own.iter().map(|sum| sum.iter().fold(0, |all, &part| all ^ values[part])).collect();
            values.push((0..).find(|value| !reached.contains(value)).unwrap());
            options.push(own);
        }
        Self { options, values, hints: rng.bool(), listed: AtomicU64::new(0) }
    }

    fn next(&self, sum: &[usize]) -> Vec<Vec<usize>> {
        let moves_in = |at: usize| {
            self.options[sum[at]].iter().map(move |to| [&sum[..at], to, &sum[at + 1..]].concat())
        };
        (0..sum.len()).flat_map(moves_in).collect()
    }

    fn loses_misere(&self, sum: &[usize], known: &mut HashMap<Vec<usize>, bool>) -> bool {
        let mut sum = sum.to_vec();
        sum.sort_unstable();
        if let Some(&lost) = known.get(&sum) {
            return lost;
        }
        let next = self.next(&sum);
        let lost = !next.is_empty() && next.iter().all(|next| !self.loses_misere(next, known));
        known.insert(sum, lost);
        lost
    }
}

impl Ruleset for Random {
    type Position = usize;

    fn moves(&self, &n: &usize, moves: &mut Moves<usize>) -> Result<()> {
        self.listed.fetch_add(1, Relaxed);
        self.options[n].iter().try_for_each(|sum| moves.push_sum(sum.iter().copied()))
    }

    fn heap_bytes(&self, n: &usize) -> usize {
        if self.hints { n % 3 * 20 } else { 0 }
    }

    fn reduce(&self, n: usize, convention: Convention, parts: &mut Vec<usize>) {
        let is_void = convention == Convention::Normal && n % 5 == 1 && self.values[n] == 0;
        if !(self.hints && (is_void || self.options[n].is_empty())) {
            parts.push(n);
        }
    }

    fn cost(&self, &n: &usize) -> u32 {
        if self.hints { n as u32 } else { 0 }
    }

    fn key(&self, &n: &usize) -> Option<u128> {
        (self.hints && n % 4 > 0).then(|| (n as u128) << if n % 5 == 0 { 64 } else { 0 })
    }

    fn known_value(&self, &n: &usize) -> Option<u32> {
        (self.hints && n % 11 == 3).then(|| self.values[n])
    }

    fn known_outcome(&self, &n: &usize, convention: Convention) -> Option<Outcome> {
        let is_known = self.hints && n % 7 == 2 && convention == Convention::Normal;
        is_known.then(|| Outcome::lost_if(self.values[n] == 0))
    }
}

/// A tuning that starts threads even in small games, and the released one.
fn tunings() -> [Tuning; 2] {
    [Tuning { threads_from: 32 }, Tuning::default()]
}

/// Each of `cases` with each tuning.
fn tuned<T: Copy>(cases: impl IntoIterator<Item = T>) -> impl Iterator<Item = (T, Tuning)> {
    cases.into_iter().flat_map(|case| tunings().map(|tuning| (case, tuning)))
}

#[test]
fn values_agree_with_the_mex_rule() {
    let mut rng = fastrand::Rng::with_seed(60);
    for (round, tuning) in tuned(0..24) {
        let game = Random::new(&mut rng, 400, [3, 8, 30, 300][round % 4]);
        let (mut search, budget) = (
            Search { tuning, ..Search::default() },
            Budget::unlimited().with_threads(1 + round % 5),
        );
        for _ in 0..8 {
            let [a, b] = [(); 2].map(|()| rng.usize(..400));
            let sum = game.values[a] ^ game.values[b];
            for guess in [rng.u32(..20), sum] {
                assert_eq!(search.has_value(&game, &[a, b], guess, &budget).unwrap(), guess == sum);
            }
            assert_eq!(search.value(&game, &a, &budget).unwrap(), game.values[a]);
        }
    }
}

#[test]
fn a_table_that_forgets_gives_the_same_values() {
    let mut rng = fastrand::Rng::with_seed(61);
    for (threads, tuning) in tuned([1, 2, 3, 1]) {
        let game = Random::new(&mut rng, 6000, 5);
        let [ample, scarce] = [u64::MAX, 60_000].map(|memory| {
            let budget = Budget::unlimited().with_threads(threads).with_memory(memory);
            let mut search = Search { tuning, ..Search::default() };
            for n in (0..6000).rev().step_by(3) {
                assert_eq!(search.value(&game, &n, &budget).unwrap(), game.values[n]);
            }
            game.listed.swap(0, Relaxed)
        });
        assert!(scarce > ample + ample / 10, "nothing was forgotten");
    }
}

#[test]
fn outcomes_and_moves_agree_with_plain_search() {
    let mut rng = fastrand::Rng::with_seed(62);
    for (round, tuning) in tuned(0..40) {
        let mut searcher = Searcher::new(Random::new(&mut rng, 24, 5));
        searcher.search.tuning = tuning;
        let memory = if round % 2 == 0 { u64::MAX } else { 600_000 };
        let budget = Budget::unlimited().with_threads(1 + round % 3).with_memory(memory);
        let mut known = HashMap::new();
        for _ in 0..4 {
            let sum: Vec<usize> = (0..rng.usize(..4)).map(|_| rng.usize(..24)).collect();
            let value =
                |game: &Random, sum: &[usize]| sum.iter().fold(0, |x, &n| x ^ game.values[n]);
            let expected = Nimber::from(u64::from(value(searcher.rules(), &sum)));
            assert_eq!(searcher.value(&sum, &budget).unwrap(), expected);
            for convention in [Convention::Normal, Convention::Misere] {
                let game = searcher.rules();
                let mut is_lost = |sum: &[usize]| match convention {
                    Convention::Normal => value(game, sum) == 0,
                    Convention::Misere => game.loses_misere(sum, &mut known),
                };
                let outcome = Outcome::lost_if(is_lost(&sum));
                let winning: Vec<_> =
                    game.next(&sum).into_iter().filter(|to| is_lost(to)).collect();
                assert_eq!(searcher.outcome(&sum, convention, &budget).unwrap(), outcome);
                assert_eq!(searcher.winning_moves(&sum, convention, &budget).unwrap(), winning);
            }
        }
    }
}

/// The only move takes one counter. With `lap`, an empty heap is filled again to that size.
struct Countdown {
    lap: Option<u32>,
}

impl Ruleset for Countdown {
    type Position = u32;

    fn moves(&self, heap: &u32, moves: &mut Moves<u32>) -> Result<()> {
        heap.checked_sub(1).or(self.lap).map_or(Ok(()), |next| moves.push(next))
    }
}

#[test]
fn depth_is_bounded_by_the_budget_alone() {
    let (rules, budget) = (Countdown { lap: None }, Budget::unlimited().with_threads(2));
    assert_eq!(Search::default().value(&rules, &200_001, &budget).unwrap(), 1);
    let misere = Search::default().outcome(&rules, &[100_001], Convention::Misere, &budget);
    assert_eq!(misere.unwrap(), Outcome::P);
    for (budget, kind) in [
        (budget.clone().with_memory(1 << 20), ErrorKind::OutOfMemory),
        (budget.with_cancel(|| true), ErrorKind::Cancelled),
    ] {
        assert_eq!(Search::default().value(&rules, &u32::MAX, &budget).unwrap_err().kind(), kind);
    }
}

#[test]
fn a_cycle_is_an_error() {
    for (lap, tuning) in tuned([0, 1, 5, 300]) {
        let found = Search { tuning, ..Search::default() }.value(
            &Countdown { lap: Some(lap) },
            &77,
            &Budget::unlimited(),
        );
        assert_eq!(found.unwrap_err().kind(), ErrorKind::Input);
    }
}

#[test]
fn a_tiny_search_takes_little_memory_and_gives_it_back() {
    let (mut search, budget) = (Search::default(), Budget::unlimited().with_memory(1 << 30));
    assert_eq!(search.value(&Countdown { lap: None }, &10, &budget).unwrap(), 0);
    assert!(budget.free_memory() > (1 << 30) - 4096);
    drop(search);
    assert_eq!(budget.free_memory(), 1 << 30);
}
