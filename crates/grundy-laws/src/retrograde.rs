//! The losing states of a box, by retrograde analysis on whole sets.
//!
//! Its work grows with the length of play and with how irregular the sets are, and not with the number
//! of states or moves. So it reaches boxes of many heaps that no table holds, even if
//! moves raise numbers.

use grundy_automata::{Automaton, Formula, Linear, Numeration};
use grundy_core::{Budget, Convention, Result};

use crate::prover::Prover;
use crate::question::Question;

pub(crate) struct Retrograde {
    /// How many digits the numbers in the box have.
    length: usize,
    /// How many more the analysis takes in, for moves that leave the box.
    margin: usize,
    progress: Option<Progress>,
    prover: Prover,
}

struct Progress {
    region: Automaton,
    /// The states with no known outcome. All those outside the region are among them.
    open: Automaton,
    losing: Automaton,
}

impl Retrograde {
    const MAX_MARGIN: usize = 3;

    pub(crate) fn new(question: &Question, numeration: &Numeration) -> Result<Self> {
        Ok(Self {
            length: 2,
            margin: 0,
            progress: None,
            prover: Prover::new(question, numeration)?,
        })
    }

    /// The side of the last box that was solved.
    pub(crate) fn reach(&self) -> u64 {
        self.prover
            .statements
            .numeration
            .small_places()
            .get(self.length - 1)
            .map_or(u64::MAX, |&it| it)
    }

    pub(crate) fn can_grow(&self) -> bool {
        self.margin <= Self::MAX_MARGIN && self.length < 20
    }

    /// The losing states of the next box and its length, unless the margin proves too narrow. If the
    /// budget stops it, the work so far is kept.
    pub(crate) fn grow(&mut self, budget: &Budget) -> Result<Option<(Automaton, usize)>> {
        let prover = &mut self.prover;
        let progress = match &mut self.progress {
            Some(progress) => progress,
            none => none.insert(Progress::new(prover, self.length + self.margin, budget)?),
        };
        while progress.step(prover, budget)? {}
        let wanted = cube(prover, self.length, budget)?;
        let is_settled = progress.open.and(&wanted, budget)?.is_empty();
        let found = (progress.losing.and(&wanted, budget)?, self.length);
        *(if is_settled { &mut self.length } else { &mut self.margin }) += 1;
        self.progress = None;
        Ok(is_settled.then_some(found))
    }
}

impl Progress {
    fn new(prover: &mut Prover, length: usize, budget: &Budget) -> Result<Self> {
        let losing = prover.states(&Formula::truth(false), budget)?;
        let is_normal = prover.statements.question.convention == Convention::Normal;
        let contenders = prover.states(&prover.statements.contenders(), budget)?;
        let open = without_moves_to(prover, contenders, &losing, is_normal, budget)?;
        Ok(Self { region: cube(prover, length, budget)?, open, losing })
    }

    /// Open states with no move to an open state lose, and those with a move to them win.
    fn step(&mut self, prover: &mut Prover, budget: &Budget) -> Result<bool> {
        let within = self.open.and(&self.region, budget)?;
        let losing = without_moves_to(prover, within.clone(), &self.open, false, budget)?;
        if losing.is_empty() {
            return Ok(false);
        }
        let left =
            without_moves_to(prover, within.without(&losing, budget)?, &losing, false, budget)?;
        let open = self.open.without(&self.region, budget)?.or(&left, budget)?;
        (self.losing, self.open) = (self.losing.or(&losing, budget)?, open);
        Ok(true)
    }
}

fn without_moves_to(
    prover: &mut Prover,
    states: Automaton,
    set: &Automaton,
    empty: bool,
    budget: &Budget,
) -> Result<Automaton> {
    prover.decider.forget();
    let set = prover.decider.adopt(set);
    let mut reaching = prover.statements.reaching(&set, empty).into_iter();
    reaching.try_fold(states, |left, reach| {
        left.without(&prover.decider.automaton(&reach, &[], budget)?, budget)
    })
}

/// The states whose numbers have at most `length` digits.
fn cube(prover: &mut Prover, length: usize, budget: &Budget) -> Result<Automaton> {
    let side =
        Linear::number(prover.statements.numeration.places().nth(length).unwrap_or_default());
    let within =
        prover.statements.tracks.iter().map(|&track| Formula::less(&Linear::track(track), &side));
    prover.states(&Formula::all(within), budget)
}
