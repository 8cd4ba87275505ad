//! Outcomes of whole sums, which is all that misère play has in general.

use std::hash::Hash;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::table_bytes;
use crate::budget::Lease;
use crate::engine::ruleset::{Moves, Ruleset};
use crate::{Budget, Convention, Outcome, Result};

/// A sum, as the ascending numbers of its parts.
type Sum = SmallVec<[u32; 4]>;

pub(super) struct Outcomes<P> {
    numbers: HashMap<P, u32>,
    parts: Vec<Part<P>>,
    lost: HashMap<Sum, bool>,
    heap_bytes: usize,
    lease: Lease,
}

struct Part<P> {
    position: P,
    options: Option<Box<[Sum]>>,
}

impl<P> Default for Outcomes<P> {
    fn default() -> Self {
        Self {
            numbers: HashMap::new(),
            parts: Vec::new(),
            lost: HashMap::new(),
            heap_bytes: 0,
            lease: Lease::default(),
        }
    }
}

/// A sum whose options before number `option` of part `part` are all won.
struct Frame {
    sum: Sum,
    part: usize,
    option: usize,
}

impl<P: Clone + Eq + Hash> Outcomes<P> {
    pub(super) fn get<R: Ruleset<Position = P>>(
        &mut self,
        rules: &R,
        parts: &[P],
        convention: Convention,
        budget: &Budget,
    ) -> Result<Outcome> {
        let mut moves = Moves::new(budget);
        let mut meter = budget.meter();
        let mut root = self.number(rules, parts);
        self.tidy(rules, &mut root, &mut moves)?;
        self.lost.insert(Sum::new(), convention == Convention::Normal);
        let mut stack = Vec::new();
        let mut stack_bytes = 0;
        if !self.lost.contains_key(&root) {
            stack.push(Frame { sum: root.clone(), part: 0, option: 0 });
        }
        while let Some(frame) = stack.last_mut() {
            meter.spend(16 + frame.sum.len())?;
            let lost = match self.option(frame) {
                None => true,
                Some(mut next) => {
                    self.tidy(rules, &mut next, &mut moves)?;
                    match self.lost.get(&next) {
                        Some(true) => false,
                        Some(false) => {
                            frame.option += 1;
                            continue;
                        }
                        None => {
                            stack_bytes += spilled(&next) + 2 * size_of::<Frame>();
                            stack.push(Frame { sum: next, part: 0, option: 0 });
                            self.account(stack_bytes, budget)?;
                            continue;
                        }
                    }
                }
            };
            if let Some(Frame { sum, .. }) = stack.pop() {
                stack_bytes = stack_bytes.saturating_sub(spilled(&sum) + 2 * size_of::<Frame>());
                self.heap_bytes += spilled(&sum);
                self.lost.insert(sum, lost);
                if self.lost.len().is_multiple_of(1 << 14) {
                    budget.report("positions", self.lost.len() as u64, None);
                }
            }
        }
        Ok(Outcome::lost_if(self.lost[&root]))
    }

    fn account(&mut self, stack_bytes: usize, budget: &Budget) -> Result<()> {
        let tables = table_bytes::<(Sum, bool)>(self.lost.capacity())
            + table_bytes::<(P, u32)>(self.numbers.capacity())
            + self.parts.capacity() * size_of::<Part<P>>();
        self.lease.resize(budget, tables + self.heap_bytes + stack_bytes)
    }

    /// The frame's next untried option. Of equal parts only the first is moved in.
    fn option(&self, frame: &mut Frame) -> Option<Sum> {
        loop {
            let number = *frame.sum.get(frame.part)?;
            let repeated = frame.part > 0 && frame.sum[frame.part - 1] == number;
            let options = self.parts[number as usize].options.as_deref().unwrap_or_default();
            if let Some(option) = options.get(frame.option).filter(|_| !repeated) {
                let mut next = frame.sum.clone();
                next.remove(frame.part);
                next.extend_from_slice(option);
                return Some(next);
            }
            (frame.part, frame.option) = (frame.part + 1, 0);
        }
    }

    fn number<R: Ruleset<Position = P>>(&mut self, rules: &R, parts: &[P]) -> Sum {
        let number = |position: &P| {
            if let Some(&number) = self.numbers.get(position) {
                return number;
            }
            self.heap_bytes += 2 * rules.heap_bytes(position);
            self.numbers.insert(position.clone(), self.parts.len() as u32);
            self.parts.push(Part { position: position.clone(), options: None });
            self.parts.len() as u32 - 1
        };
        parts.iter().map(number).collect()
    }

    /// Lists the moves of each new part of `sum`, drops the parts that have none, and sorts.
    fn tidy<R: Ruleset<Position = P>>(
        &mut self,
        rules: &R,
        sum: &mut Sum,
        moves: &mut Moves<P>,
    ) -> Result<()> {
        for &number in sum.iter() {
            if self.parts[number as usize].options.is_none() {
                moves.truncate(0);
                moves.append(rules, &self.parts[number as usize].position)?;
                let options: Box<[Sum]> =
                    moves.iter().map(|parts| self.number(rules, parts)).collect();
                self.heap_bytes +=
                    size_of_val(&*options) + options.iter().map(spilled).sum::<usize>();
                self.parts[number as usize].options = Some(options);
            }
        }
        sum.retain(|&mut number| {
            self.parts[number as usize].options.as_ref().is_some_and(|all| !all.is_empty())
        });
        sum.sort_unstable();
        Ok(())
    }
}

fn spilled(sum: &Sum) -> usize {
    if sum.spilled() { 16 + sum.capacity() * size_of::<u32>() } else { 0 }
}
