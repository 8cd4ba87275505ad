//! A box of states with their values, from the evaluator. Laws are guessed from it and tested on it.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Convention, Error, Result, Value};
use grundy_rules::backend::BackendKind;
use grundy_rules::{Tables, WIN};

use crate::marking::Losing;
use crate::question::Question;

/// A state from which play has a fault, or may not end.
const UNDEFINED: u32 = WIN + 1;
const OUTSIDE: u32 = WIN + 2;

/// The most states in a box.
const MAX_STATES: usize = 1 << 26;

/// The states whose numbers are all below their `sides`.
#[derive(Default)]
pub(crate) struct Sample {
    pub(crate) sides: Vec<usize>,
    /// Whether the domain ends within each side.
    pub(crate) is_bounded: Vec<bool>,
    /// In dictionary order. In misère play, a loss is 0 and a win is 1.
    cells: Vec<u32>,
    _lease: Lease,
}

impl Sample {
    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    /// Every number below this is in the box, on any track that the domain leaves open.
    pub(crate) fn reach(&self) -> usize {
        reach(&self.sides, &self.is_bounded)
    }

    /// The outcomes of a box, as if each state that wins had the value 1.
    pub(crate) fn of_losing(losing: &Losing, question: &Question, budget: &Budget) -> Result<Self> {
        let (sides, is_bounded) = (losing.sides.clone(), losing.is_bounded.clone());
        let len = sides.iter().product();
        let mut sample =
            Self { sides, is_bounded, _lease: Lease::new(budget, 4 * len)?, cells: vec![1; len] };
        let (mut state, mut meter) = (vec![0; question.arity()], budget.meter());
        for row in losing.states.chunks(state.len()) {
            let index = row
                .iter()
                .zip(&sample.sides)
                .fold(0, |index, (&number, side)| index * side + number as usize);
            sample.cells[index] = 0;
        }
        for (index, domain) in
            question.domain.iter().flat_map(|domain| (0..len).map(move |index| (index, domain)))
        {
            meter.spend(16)?;
            sample.state(index, &mut state);
            if domain.evaluate(&state)? == 0 {
                sample.cells[index] = OUTSIDE;
            }
        }
        Ok(sample)
    }

    pub(crate) fn state(&self, mut index: usize, state: &mut [i64]) {
        for (number, &side) in state.iter_mut().zip(&self.sides).rev() {
            (*number, index) = ((index % side) as i64, index / side);
        }
    }

    pub(crate) fn index(&self, state: &[i64]) -> Option<usize> {
        let place = |index: usize, (&number, &side): (&i64, &usize)| {
            usize::try_from(number).ok().filter(|&it| it < side).map(|number| index * side + number)
        };
        state.iter().zip(&self.sides).try_fold(0, place)
    }

    /// The value or [`WIN`], if the state is in the domain and has one.
    #[inline]
    pub(crate) fn cell(&self, index: usize) -> Option<u32> {
        Some(self.cells[index]).filter(|&cell| cell <= WIN)
    }

    /// The states whose cells `keep` accepts, end to end, each followed by what it gives.
    pub(crate) fn rows<I: IntoIterator<Item = u32>>(
        &self,
        keep: impl Fn(u32) -> Option<I>,
    ) -> Vec<u32> {
        let (mut rows, mut state) = (Vec::new(), vec![0; self.sides.len()]);
        for (index, &cell) in self.cells.iter().enumerate().filter(|it| *it.1 < WIN) {
            if let Some(more) = keep(cell) {
                self.state(index, &mut state);
                rows.extend(state.iter().map(|&number| number as u32).chain(more));
            }
        }
        rows
    }

    pub(crate) fn greatest(&self) -> u32 {
        self.cells.iter().copied().filter(|&cell| cell < WIN).max().unwrap_or(0)
    }

    /// Whether play from every state of the domain ends, and has no fault.
    pub(crate) fn is_whole(&self) -> bool {
        !self.cells.contains(&UNDEFINED)
    }
}

/// As [`Sample::reach`].
pub(crate) fn reach(sides: &[usize], is_bounded: &[bool]) -> usize {
    let open = sides.iter().zip(is_bounded).filter(|it| !it.1);
    open.map(|it| *it.0)
        .min()
        .unwrap_or_else(|| sides.iter().max().unwrap_or(&0).saturating_mul(64))
}

/// Makes ever larger samples.
pub(crate) struct Sampler {
    question: Question,
    tables: Tables,
    /// The greatest that each number can be in the domain, where that is known.
    pub(crate) bounds: Vec<Option<u32>>,
    /// The side of the next sample.
    side: usize,
    /// The first fault that play met.
    pub(crate) fault: Option<Error>,
    pub(crate) sample: Sample,
}

impl Sampler {
    pub(crate) fn new(question: &Question, bounds: Vec<Option<u32>>) -> Self {
        let tables = Tables::new(&question.program, BackendKind::default());
        let open = bounds.iter().filter(|bound| bound.is_none_or(|bound| bound > 16)).count();
        let side = [64, 64, 16, 8, 4, 4, 2, 2, 2][open];
        Self {
            question: question.clone(),
            tables,
            bounds,
            side,
            fault: None,
            sample: Sample::default(),
        }
    }

    fn sides(&self) -> Vec<usize> {
        let side = |bound: &Option<u32>| match bound.map(|bound| bound as usize + 1) {
            Some(side @ ..=16) => side,
            side => side.map_or(self.side, |side| side.min(self.side)),
        };
        self.bounds.iter().map(side).collect()
    }

    /// Whether there is a larger sample to make.
    pub(crate) fn can_grow(&self) -> bool {
        let len = self.sides().iter().fold(1usize, |len, &side| len.saturating_mul(side));
        len <= MAX_STATES && len > self.sample.len()
    }

    /// Makes the next sample. If the budget stops it, the work so far is kept.
    pub(crate) fn grow(&mut self, budget: &Budget) -> Result<()> {
        let (sides, convention) = (self.sides(), self.question.convention);
        let len: usize = sides.iter().product();
        let lease = Lease::new(budget, 4 * len)?;
        let ends =
            |(bound, &side): (&Option<u32>, &usize)| bound.is_some_and(|it| (it as usize) < side);
        let is_bounded = self.bounds.iter().zip(&sides).map(ends).collect();
        let mut sample =
            Sample { sides, is_bounded, cells: Vec::with_capacity(len), _lease: lease };
        let sides: Vec<i64> = sample.sides.iter().map(|&side| side as i64).collect();
        self.tables.cover(&sides, convention, budget)?;
        let (mut state, mut meter) = (vec![0; sides.len()], budget.meter());
        for index in 0..len {
            meter.spend(4)?;
            sample.state(index, &mut state);
            let domain = self.question.domain.as_ref().map(|domain| domain.evaluate(&state));
            sample.cells.push(match domain.transpose()? {
                Some(0) => OUTSIDE,
                _ => match self.cell(&state, budget) {
                    Err(error) if error.kind() == grundy_core::ErrorKind::Input => {
                        self.fault.get_or_insert(error);
                        UNDEFINED
                    }
                    cell => cell?,
                },
            });
        }
        let open = sample.is_bounded.iter().filter(|&&is_bounded| !is_bounded).count();
        // Each box has about four times the states of the last, and powers of 2 are among the sides.
        self.side = match open {
            1 => 4 * self.side,
            3 | 4 if self.side >= 16 && self.side.is_power_of_two() => self.side * 27 / 16,
            _ => (self.side + 1).next_power_of_two(),
        };
        self.sample = sample;
        Ok(())
    }

    fn cell(&mut self, state: &[i64], budget: &Budget) -> Result<u32> {
        if let Some(cell) = self.tables.cell(state, self.question.convention, budget)? {
            return Ok(cell);
        }
        let state_text = grundy_rules::spell(state);
        self.fault.get_or_insert_with(|| {
            Error::input(format!("play from {state_text} can go round in a circle"))
        });
        if self.question.convention == Convention::Misere {
            return Ok(UNDEFINED);
        }
        // A state that is drawn does not lose, but it has no value.
        Ok(match self.tables.value(state, budget)?.0 {
            Value::Win => WIN,
            value => match value.to_u64() {
                Some(value) => value as u32,
                None if self.question.needs_values() => UNDEFINED,
                None => 1,
            },
        })
    }
}
