//! Values by the mex rule.

use std::hash::Hash;

use hashbrown::HashMap;

use super::table_bytes;
use crate::budget::Lease;
use crate::engine::ruleset::{Moves, Ruleset};
use crate::{Budget, Result};

pub(super) struct Values<P> {
    known: HashMap<P, u32>,
    heap_bytes: usize,
    lease: Lease,
}

impl<P> Default for Values<P> {
    fn default() -> Self {
        Self { known: HashMap::new(), heap_bytes: 0, lease: Lease::default() }
    }
}

/// A position whose moves start at `first` in the shared buffer.
struct Frame<P> {
    position: P,
    first: usize,
}

impl<P: Clone + Eq + Hash> Values<P> {
    pub(super) fn get<R: Ruleset<Position = P>>(
        &mut self,
        rules: &R,
        root: &P,
        budget: &Budget,
    ) -> Result<u32> {
        if let Some(&value) = self.known.get(root) {
            return Ok(value);
        }
        let mut meter = budget.meter();
        let mut moves = Moves::new(budget);
        moves.append(rules, root)?;
        let mut stack = vec![Frame { position: root.clone(), first: 0 }];
        // The values of finished moves. They are taken from the end of the buffer, smallest
        // positions first as a rule, and each frame's values start at its entry in `marks`.
        let (mut options, mut marks) = (Vec::new(), vec![0]);
        let mut seen = Vec::new();
        while let Some(frame) = stack.last() {
            meter.spend(8)?;
            if moves.len() > frame.first {
                let last = moves.len() - 1;
                let sum = moves.get(last).iter().try_fold(0, |sum, part| {
                    self.known.get(part).map(|value| sum ^ value).ok_or_else(|| part.clone())
                });
                match sum {
                    Ok(value) => {
                        options.push(value);
                        moves.truncate(last);
                    }
                    Err(position) => {
                        let first = moves.len();
                        moves.append(rules, &position)?;
                        stack.push(Frame { position, first });
                        marks.push(options.len());
                    }
                }
            } else if let (Some(Frame { position, .. }), Some(mark)) = (stack.pop(), marks.pop()) {
                let value = crate::engine::mex(options.drain(mark..), &mut seen);
                self.heap_bytes += rules.heap_bytes(&position);
                self.known.insert(position, value);
                if self.known.len().is_multiple_of(1024) {
                    let table = table_bytes::<(P, u32)>(self.known.capacity());
                    self.lease.resize(budget, table + self.heap_bytes)?;
                    budget.report("positions", self.known.len() as u64, None);
                }
            }
        }
        Ok(self.known[root])
    }
}
