//! Automata that fit a sample.

use grundy_automata::{Automaton, Guess, Numeration, Track};
use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};
use num_bigint::BigUint;

use crate::groundwork::usual_numerations;
use crate::marking::Losing;
use crate::question::Question;
use crate::sample::{Sample, reach};
use crate::statements::{Reading, value_track};
use crate::translate::state_track;

/// Values up to this are learnt as one set for each.
const FEW_VALUES: u32 = 24;

/// The most tuples that any numeration is tried on, and that the unusual ones are.
const MAX_ROWS: [usize; 2] = [1 << 22, 1 << 15];

/// The tuples of a sample, ready for each numeration.
pub(crate) struct Learner {
    sides: Vec<usize>,
    pub(crate) reach: usize,
    greatest: u32,
    tracks: Vec<Track>,
    /// The losing states, or else the states of each value if the values are few.
    sets: Vec<Vec<u32>>,
    /// Each state and then its value, if values are wanted.
    pairs: Option<Vec<u32>>,
    _lease: Lease,
}

impl Learner {
    pub(crate) fn new(sample: &Sample, wants_values: bool, budget: &Budget) -> Result<Self> {
        let (arity, greatest) =
            (sample.sides.len(), if wants_values { sample.greatest() } else { 0 });
        budget.spend(sample.len())?;
        let is_wanted =
            |index: &usize| sample.cell(*index).is_some_and(|cell| wants_values || cell == 0);
        let lease =
            Lease::new(budget, 16 * (arity + 1) * (0..sample.len()).filter(is_wanted).count())?;
        let values = (0..=greatest).filter(|_| greatest <= FEW_VALUES);
        let sets = values.map(|value| sample.rows(|cell| (cell == value).then_some([]))).collect();
        let pairs = wants_values.then(|| sample.rows(|cell| Some([cell])));
        let (sides, reach, tracks) =
            (sample.sides.clone(), sample.reach(), (0..arity).map(state_track).collect());
        Ok(Self { sides, reach, greatest, tracks, sets, pairs, _lease: lease })
    }

    pub(crate) fn of_losing(losing: Losing) -> Self {
        let Losing { sides, is_bounded, states, lease } = losing;
        let (reach, tracks) =
            (reach(&sides, &is_bounded), (0..sides.len()).map(state_track).collect());
        Self { sides, reach, greatest: 0, tracks, sets: vec![states], pairs: None, _lease: lease }
    }

    fn rows(&self) -> usize {
        self.pairs.as_ref().unwrap_or_else(|| &self.sets[0]).len() / self.tracks.len()
    }

    /// Gives `keep` the automata that give the whole sample, in one numeration after another.
    pub(crate) fn learn(
        &self,
        question: &Question,
        budget: &Budget,
        mut keep: impl FnMut(Guess, Reading),
    ) -> Result<()> {
        let mut usual = usual_numerations(question);
        usual.truncate(if self.reach < 16 { 1 } else { usual.len() });
        let is_sparse = self.rows() <= MAX_ROWS[1] && self.reach >= 128 && self.sides.len() <= 3;
        let unusual = is_sparse.then(Numeration::pisot).into_iter().flatten();
        for numeration in usual.iter().cloned().chain(unusual.filter(|it| !usual.contains(it))) {
            let guesses = self.guesses(&numeration, budget)?;
            let is_sure = guesses.iter().any(|(guess, _)| guess.spare >= 4);
            guesses.into_iter().for_each(|(guess, reading)| keep(guess, reading));
            if is_sure {
                break;
            }
        }
        Ok(())
    }

    fn guesses(&self, numeration: &Numeration, budget: &Budget) -> Result<Vec<(Guess, Reading)>> {
        let mut guesses = Vec::new();
        if self.rows() > MAX_ROWS[0] {
            return Ok(guesses);
        }
        let Some(pairs) = &self.pairs else {
            let guess = self.guess(numeration, &self.tracks, &self.sets[0], budget)?;
            return Ok(guess.map(|guess| (guess, Reading::Losing)).into_iter().collect());
        };
        let tracks = [&self.tracks[..], &[value_track()]].concat();
        guesses.extend(self.by_values(numeration, budget)?.map(|guess| (guess, Reading::Value)));
        if guesses.is_empty() {
            guesses.extend(
                self.guess(numeration, &tracks, pairs, budget)?.map(|it| (it, Reading::Value)),
            );
        }
        if let (Some(base), true, 4..=32) =
            (numeration.as_base(), guesses.is_empty(), self.greatest)
        {
            let mut powers = pairs.clone();
            let values = powers.iter_mut().skip(self.tracks.len()).step_by(tracks.len());
            values.for_each(|value| *value = (base as u32).saturating_pow(*value));
            guesses.extend(
                self.guess(numeration, &tracks, &powers, budget)?.map(|it| (it, Reading::Power)),
            );
        }
        Ok(guesses)
    }

    fn by_values(&self, numeration: &Numeration, budget: &Budget) -> Result<Option<Guess>> {
        let mut whole: Option<Guess> = None;
        for (value, rows) in (0u32..).zip(&self.sets) {
            let Some(Guess { automaton, spare }) =
                self.guess(numeration, &self.tracks, rows, budget)?
            else {
                return Ok(None);
            };
            let is_value = Automaton::finite(numeration, &[value_track()], &[value], 12, budget)?;
            let automaton = automaton.and(&is_value, budget)?;
            whole = Some(match whole {
                Some(all) => Guess {
                    automaton: all.automaton.or(&automaton, budget)?,
                    spare: spare.min(all.spare),
                },
                None => Guess { automaton, spare },
            });
        }
        Ok(whole)
    }

    fn guess(
        &self,
        numeration: &Numeration,
        tracks: &[Track],
        rows: &[u32],
        budget: &Budget,
    ) -> Result<Option<Guess>> {
        let (places, reach) = (numeration.small_places(), self.reach as u64);
        let length = places.partition_point(|&place| place <= reach) - 1;
        if length < 2 {
            return Ok(None);
        }
        let finite = Automaton::finite(numeration, tracks, rows, length, budget)?;
        let Some(guess) = finite.generalise(length, 1, budget)? else { return Ok(None) };
        if places[length] == reach && tracks.len() == self.tracks.len() {
            return Ok(Some(guess));
        }
        // The rest of the box is a test. A value too large to write is left out of it.
        let rows = rows.chunks(tracks.len()).filter(|row| !row.contains(&u32::MAX));
        budget.spend(rows.clone().count() * 4 * length)?;
        let has = |row: &[u32]| {
            let row: Vec<u64> = row.iter().map(|&number| number.into()).collect();
            guess.automaton.contains_small(&places, &row)
        };
        if !rows.clone().rev().all(has) {
            return Ok(None);
        }
        let sides = self.sides.iter().map(|&side| side as u32 - 1).chain([u32::MAX - 1]);
        let ranges: Vec<_> =
            sides.take(tracks.len()).map(|last| Some(BigUint::ZERO..=last.into())).collect();
        let count = guess.automaton.tuples(&ranges, 0, budget)?.count(budget)?;
        Ok((count == rows.count().into()).then_some(guess))
    }
}
