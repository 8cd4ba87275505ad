//! The losing states of a large box, where no move raises a number.
//!
//! The first state that is not yet marked loses, and the automata of the moves mark all that reach it.
//! So the work goes with the losing states, whatever loops the rules have.

use grundy_automata::{Automaton, Cells, Formula, Linear, Numeration, Stencil, Track};
use grundy_core::budget::Lease;
use grundy_core::{Budget, Convention, Result};

use crate::prover::Prover;
use crate::question::Question;

/// The most digits in all the numbers of a state, and the most losing states.
const MAX_DIGITS: usize = 30;
const MAX_LOSING: usize = 1 << 20;

/// The losing states whose numbers are all below their `sides`.
pub(crate) struct Losing {
    pub(crate) sides: Vec<usize>,
    pub(crate) is_bounded: Vec<bool>,
    /// End to end.
    pub(crate) states: Vec<u32>,
    pub(crate) lease: Lease,
}

pub(crate) struct Marking {
    /// Each reads a state, and after each of its numbers that of a state that it can move to.
    moves: Vec<Automaton>,
    /// The states that do not lose, whatever the others do.
    others: Automaton,
    bounds: Vec<Option<u32>>,
    /// How many digits an open number has in the next box.
    length: usize,
    is_full: bool,
    progress: Option<(Cells, Vec<Stencil>, u64, Losing)>,
}

impl Marking {
    /// `None` if some move raises a number. The rules must be sound in base 2, and their play must end.
    pub(crate) fn new(
        question: &Question,
        bounds: &[Option<u32>],
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let Prover { statements, decider, .. } = &mut Prover::new(question, &Numeration::binary())?;
        let after: Vec<Track> =
            statements.tracks.iter().map(|&it| statements.translator.track_after(it)).collect();
        let pairs = || {
            statements
                .tracks
                .iter()
                .zip(&after)
                .map(|(&a, &b)| (Linear::track(a), Linear::track(b)))
        };
        let rises = Formula::any(pairs().map(|(old, new)| Formula::less(&old, &new)));
        let (mut moves, mut others) = (Vec::new(), !statements.contenders());
        for each in &statements.moves {
            let guard = each.guard.clone() & statements.playing.clone();
            let Some([part]) = each.parts.as_deref() else {
                let wins = Formula::truth(question.convention == Convention::Normal);
                others = others | (wins & Formula::exists(&each.hidden, guard));
                continue;
            };
            let leaves = Formula::all(
                pairs().zip(&part.state).map(|(it, term)| Formula::equal(&it.1, &term.form)),
            );
            let relation = Formula::exists(&each.hidden, guard & leaves);
            if decider.is_satisfiable(&(relation.clone() & rises.clone()), budget)? {
                return Ok(None);
            }
            moves.push(decider.automaton(
                &relation,
                &[&statements.tracks[..], &after].concat(),
                budget,
            )?);
        }
        let others = decider.automaton(&others, &statements.tracks, budget)?;
        let mut this = Self {
            moves,
            others,
            bounds: bounds.to_vec(),
            length: 2,
            is_full: false,
            progress: None,
        };
        while this.length < 10 && this.lengths().iter().sum::<usize>() < 9 {
            this.length += 1;
        }
        Ok((this.lengths().iter().sum::<usize>() >= 6).then_some(this))
    }

    fn lengths(&self) -> Vec<usize> {
        let length =
            |bound: &Option<u32>| match bound.map(|bound| (32 - bound.leading_zeros()) as usize) {
                Some(length @ ..=4) => length,
                length => length.map_or(self.length, |length| length.min(self.length)),
            };
        self.bounds.iter().map(length).collect()
    }

    pub(crate) fn can_grow(&self) -> bool {
        !self.is_full
            && self.length <= MAX_DIGITS
            && self.lengths().iter().sum::<usize>() <= MAX_DIGITS
    }

    /// Solves the next box, unless it has too many losing states. If the budget stops it, the work so far
    /// is kept.
    pub(crate) fn grow(&mut self, budget: &Budget) -> Result<Option<Losing>> {
        let (lengths, mut meter) = (self.lengths(), budget.meter());
        let (cells, stencils, next, losing) = match &mut self.progress {
            Some(progress) => progress,
            none => {
                let mut cells = Cells::new(&lengths, budget)?;
                cells.mark(&mut Stencil::new(&self.others, false), 0, &mut meter)?;
                let sides: Vec<usize> = lengths.iter().map(|length| 1 << length).collect();
                let is_bounded = self
                    .bounds
                    .iter()
                    .zip(&sides)
                    .map(|(it, &side)| it.is_some_and(|it| (it as usize) < side));
                let losing = Losing {
                    is_bounded: is_bounded.collect(),
                    sides,
                    states: Vec::new(),
                    lease: Lease::default(),
                };
                none.insert((
                    cells,
                    self.moves.iter().map(|it| Stencil::new(it, true)).collect(),
                    0,
                    losing,
                ))
            }
        };
        while let Some(index) = cells.next_clear(*next) {
            *next = index;
            if losing.states.len() == losing.states.capacity() {
                losing.lease.resize(budget, 12 * losing.states.len())?;
            }
            stencils.iter_mut().try_for_each(|stencil| cells.mark(stencil, index, &mut meter))?;
            cells.mark_one(index);
            cells.tuple(index, &mut losing.states);
            if losing.states.len() > MAX_LOSING * lengths.len() {
                (self.is_full, self.progress) = (true, None);
                return Ok(None);
            }
        }
        meter.flush()?;
        let open = losing.is_bounded.iter().filter(|&&is_bounded| !is_bounded).count();
        self.length += if open == 1 { 2 } else { 1 };
        self.is_full = open == 0;
        Ok(self.progress.take().map(|progress| progress.3))
    }
}
