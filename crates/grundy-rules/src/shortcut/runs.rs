//! The values of single heaps, where they stay the same for long runs.
//!
//! The rules are evaluated on a whole interval of heaps at once. If every condition comes out one way, and every option
//! stays within one earlier run, then all those heaps have one value.

use std::ops::RangeInclusive;

use grundy_core::budget::Meter;
use grundy_core::{Budget, Result};

use crate::analysis::{Interval, slope};
use crate::backend::grid::{self, VALUE, WIN};
use crate::form::{Clause, Items, Qualifier};
use crate::program::Program;

/// The most turns of loops for one heap, and the most steps in all.
const MAX_TURNS: usize = 1 << 12;
const MAX_STEPS: u64 = 1 << 20;

#[derive(Default)]
pub(crate) struct Runs {
    /// The first heap of each run, and its cell.
    runs: Vec<(i64, u32)>,
    /// The last heap that they cover, if they cover any.
    last: Option<i64>,
    steps: u64,
    is_hopeless: bool,
}

/// A move from each heap of an interval, or several.
enum Move {
    Win,
    /// To each heap from the first to the second.
    Heaps(Interval, Interval),
    /// To parts that together have this cell.
    Sum(u32),
}

impl Runs {
    #[inline]
    pub(crate) fn get(&self, state: &[i64]) -> Option<u32> {
        match state {
            &[heap] if self.last.is_some() => {
                self.run(Interval::point(heap)).map(|at| self.runs[at].1)
            }
            _ => None,
        }
    }

    /// The run that holds all these `heaps`.
    fn run(&self, heaps: Interval) -> Option<usize> {
        let at = self.runs.partition_point(|run| i128::from(run.0) <= heaps.low).checked_sub(1)?;
        (heaps.high <= self.end(at).into()).then_some(at)
    }

    fn end(&self, at: usize) -> i64 {
        self.runs.get(at + 1).map_or(self.last.unwrap_or(-1), |next| next.0 - 1)
    }

    /// False once the runs have turned out to be short, or the rules to be beyond intervals.
    pub(crate) fn reach(&mut self, program: &Program, heap: i64, budget: &Budget) -> Result<bool> {
        self.is_hopeless |= !program.is_heap() || program.has_lists();
        let mut meter = budget.meter();
        while !self.is_hopeless && self.last < Some(heap) {
            let first = self.last.map_or(0, |last| last + 1);
            let mut cell_to =
                |last: i64| self.cell(program, Interval::new(first, last), &mut meter);
            let Some(cell) = cell_to(first)? else { break };
            let (mut last, mut stride, mut is_growing) = (first, 1i64, true);
            while stride > 0 {
                let further = last.checked_add(stride);
                let holds = further.map(&mut cell_to).transpose()?.flatten().is_some();
                (last, is_growing) =
                    (further.filter(|_| holds).unwrap_or(last), is_growing && holds);
                stride = if is_growing { stride.saturating_mul(2) } else { stride / 2 };
            }
            if self.runs.last().is_none_or(|run| run.1 != cell) {
                self.runs.push((first, cell));
            }
            (self.last, self.steps) = (Some(last), self.steps + 1);
            self.is_hopeless =
                self.steps > 2048 && (last as u64) < 16 * self.steps || self.steps > MAX_STEPS;
        }
        self.is_hopeless |= self.last < Some(heap);
        if self.is_hopeless && self.last < Some(1 << 20) {
            (self.runs, self.last) = (Vec::new(), None);
        }
        Ok(self.last >= Some(heap))
    }

    /// The cell that all these `heaps` are sure to have.
    fn cell(
        &self,
        program: &Program,
        heaps: Interval,
        meter: &mut Meter<'_>,
    ) -> Result<Option<u32>> {
        let Some(moves) = self.moves(program, heaps, meter)? else { return Ok(None) };
        let mut cells = Vec::new();
        for each in moves {
            match each {
                Move::Win => return Ok(Some(WIN)),
                Move::Sum(cell) => cells.push(cell),
                Move::Heaps(low, high) => {
                    let Some((low, high)) = self.run(low).zip(self.run(high)) else {
                        return Ok(None);
                    };
                    meter.spend(high - low)?;
                    cells.extend(self.runs[low..=high].iter().map(|run| run.1));
                }
            }
        }
        Ok(Some(grundy_core::number::mex(cells.into_iter(), &mut Vec::new())))
    }

    /// The options of `heap` that have this `value`, from the largest down, if each is one heap.
    pub(crate) fn options(
        &self,
        program: &Program,
        heap: i64,
        value: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<RangeInclusive<i64>>>> {
        let mut spans = Vec::new();
        let Some(moves) = self.moves(program, Interval::point(heap), &mut budget.meter())? else {
            return Ok(None);
        };
        for each in moves {
            let Move::Heaps(low, high) = each else { return Ok(None) };
            spans.push((low.low as i64, high.high as i64));
        }
        spans.sort_unstable();
        let (mut found, mut next) = (Vec::new(), 0);
        for (low, high) in spans {
            let low = low.max(next);
            next = next.max(high + 1);
            let Some((first, last)) =
                self.run(Interval::point(low)).zip(self.run(Interval::point(high)))
            else {
                continue;
            };
            let wanted = (first..=last).filter(|&at| {
                low <= high && self.runs[at].1 < WIN && u64::from(self.runs[at].1) == value
            });
            found.extend(wanted.map(|at| self.runs[at].0.max(low)..=self.end(at).min(high)));
        }
        found.reverse();
        Ok(Some(found))
    }

    fn moves(
        &self,
        program: &Program,
        heaps: Interval,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<Move>>> {
        let mut walk = Walk { runs: self, variables: vec![heaps], moves: Vec::new(), turns: 0 };
        let walked = program.clauses().iter().try_for_each(|clause| match walk.moves.first() {
            Some(Move::Win) => Some(()),
            _ => walk.from(clause, 0),
        });
        meter.spend(64 * (walk.turns + program.clauses().len()))?;
        Ok(walked.map(|()| walk.moves))
    }
}

struct Walk<'a> {
    runs: &'a Runs,
    variables: Vec<Interval>,
    moves: Vec<Move>,
    turns: usize,
}

impl Walk<'_> {
    fn of(&self, expr: &grundy_core::expr::Expr) -> Option<Interval> {
        Interval::of(expr, &self.variables)
    }

    /// `None` unless all the heaps have moves that are alike.
    fn from(&mut self, clause: &Clause, at: usize) -> Option<()> {
        match clause.qualifiers.get(at) {
            None => self.finish(clause),
            Some(Qualifier::If(condition)) if self.of(condition)?.truth()? => {
                self.from(clause, at + 1)
            }
            Some(Qualifier::If(_)) => Some(()),
            Some(Qualifier::For(Items::List(items))) => {
                let items: Vec<Interval> =
                    items.iter().map(|item| self.of(item)).collect::<Option<_>>()?;
                items.into_iter().try_for_each(|item| self.turn(clause, at, item))
            }
            Some(Qualifier::For(Items::Range(ends))) => {
                let (first, bound, step) =
                    (self.of(&ends[0])?, self.of(&ends[1])?, self.of(&ends[2])?.as_point()?);
                if step == 1 && first.low > bound.high {
                    return Some(());
                }
                if let ([target], 1, true) =
                    (clause.targets(), step, at + 1 == clause.qualifiers.len())
                    && target.copies.is_none()
                    && let Some(sign @ (1 | -1)) = slope(&target.state[0], self.variables.len())
                {
                    let [a, b] = [first, bound].map(|end| {
                        Interval::of(&target.state[0], &[&self.variables[..], &[end]].concat())
                    });
                    let (low, high) = if sign > 0 { (a?, b?) } else { (b?, a?) };
                    (first.high <= bound.low && (high.high < 0 || high.low >= 0)).then_some(())?;
                    let low = Interval::new(low.low.max(0), low.high.max(0));
                    self.moves.extend((high.low >= 0).then_some(Move::Heaps(low, high)));
                    return Some(());
                }
                let bound = bound.as_point().filter(|_| step != 0)?;
                let items =
                    std::iter::successors(Some(first.as_point()?), |item| item.checked_add(step));
                let mut items =
                    items.take_while(|&item| if step > 0 { item <= bound } else { item >= bound });
                items.try_for_each(|item| self.turn(clause, at, Interval::point(item)))
            }
            Some(Qualifier::For(_)) => None,
        }
    }

    fn turn(&mut self, clause: &Clause, at: usize, item: Interval) -> Option<()> {
        self.turns += 1;
        self.variables.push(item);
        (self.turns <= MAX_TURNS).then(|| self.from(clause, at + 1))??;
        self.variables.pop().map(drop)
    }

    fn finish(&mut self, clause: &Clause) -> Option<()> {
        let Some(targets) = &clause.result else {
            self.moves.push(Move::Win);
            return Some(());
        };
        let mut parts = Vec::new();
        for target in targets {
            let copies =
                target.copies.as_ref().map_or(Some(1), |copies| self.of(copies)?.as_point())?;
            parts.push((self.of(&target.state[0])?, copies));
        }
        if parts.iter().any(|&(heaps, copies)| heaps.high < 0 || copies < 0) {
            return Some(());
        }
        parts.iter().all(|part| part.0.low >= 0).then_some(())?;
        let each = match parts[..] {
            [(heaps, 1)] => Move::Heaps(heaps, heaps),
            _ => Move::Sum(parts.iter().filter(|part| part.1 > 0).try_fold(
                0,
                |sum, &(heaps, copies)| {
                    let cell = self.runs.runs[self.runs.run(heaps)?].1;
                    Some(grid::plus(sum, if copies % 2 == 0 { cell & !VALUE } else { cell }))
                },
            )?),
        };
        self.moves.push(each);
        Some(())
    }
}
