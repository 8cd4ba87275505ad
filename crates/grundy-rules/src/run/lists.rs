//! Where lists are kept, and the operations that need no loop of the rules.
//!
//! A list is the place of its length, which its items follow. The constants of the rules come first.

use std::cmp::Ordering;

use grundy_core::expr::{Fault, Integer, ListOp, place_in_list};

/// The most items in all the lists that one move makes.
pub(crate) const MAX_ITEMS: usize = 1 << 22;
pub(crate) const TOO_LONG: Fault = Fault::Undefined("passes the limit of 4 million items in lists");
pub(crate) const NO_STEP: Fault = Fault::Undefined("is a step of 0");

pub(crate) struct Lists<'a, I> {
    constants: &'a [I],
    pub(crate) made: Vec<I>,
    /// The most words in `made`.
    pub(crate) room: usize,
    /// About how many items have been looked at.
    pub(crate) work: usize,
}

/// A number as a place or a count, where any beyond 2^62 are as good as each other.
fn clamped<I: Integer>(number: &I) -> i64 {
    const FAR: i64 = 1 << 62;
    number.to_i64().unwrap_or(if *number < I::zero() { -FAR } else { FAR }).clamp(-FAR, FAR)
}

impl<'a, I: Integer> Lists<'a, I> {
    pub(crate) fn new(constants: &'a [I], made: Vec<I>) -> Self {
        // A large number takes far more room than a word.
        let room = made.len() + if size_of::<I>() > 8 { MAX_ITEMS / 64 } else { MAX_ITEMS };
        Self { constants, made, room, work: 0 }
    }

    #[inline]
    pub(crate) fn items(&self, list: &I) -> &[I] {
        let at = list.to_usize().unwrap_or_default();
        let words = at
            .checked_sub(self.constants.len())
            .map_or_else(|| &self.constants[at..], |at| &self.made[at..]);
        &words[1..=words[0].to_usize().unwrap_or_default()]
    }

    /// Starts a list of `len` items, which must then be pushed.
    #[inline]
    fn start(&mut self, len: usize) -> Result<I, Fault> {
        if len >= self.room - self.made.len() {
            return Err(self.too_long());
        }
        self.work += len;
        self.made.push(I::from(len as i64));
        Ok(I::from((self.constants.len() + self.made.len() - 1) as i64))
    }

    pub(crate) fn too_long(&self) -> Fault {
        if size_of::<I>() > 8 { Fault::Overflow } else { TOO_LONG }
    }

    #[inline]
    pub(crate) fn make(&mut self, items: &[I]) -> Result<I, Fault> {
        let list = self.start(items.len())?;
        self.made.extend_from_slice(items);
        Ok(list)
    }

    /// Pushes the items of `list` at these `places`.
    #[inline]
    fn copy(&mut self, list: &I, places: std::ops::Range<usize>) {
        let at = list.to_usize().unwrap_or_default() + 1;
        match at.checked_sub(self.constants.len() + 1) {
            Some(at) => self.made.extend_from_within(at + 1 + places.start..at + 1 + places.end),
            None => self.made.extend_from_slice(&self.constants[at..][places]),
        }
    }

    /// The dictionary order of two values of this `depth`.
    pub(crate) fn order(&self, a: &I, b: &I, depth: u8) -> Ordering {
        if depth == 0 {
            return a.cmp(b);
        }
        let (a, b) = (self.items(a), self.items(b));
        let mut orders = a.iter().zip(b).map(|(a, b)| self.order(a, b, depth - 1));
        orders.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
    }

    pub(crate) fn apply(&mut self, operation: ListOp, operands: &[I]) -> Result<I, Fault> {
        match operation {
            ListOp::Make => return self.make(operands),
            ListOp::Join => {
                let joined =
                    self.start(operands.iter().map(|list| self.items(list).len()).sum())?;
                operands.iter().for_each(|list| self.copy(list, 0..self.items(list).len()));
                return Ok(joined);
            }
            _ => {}
        }
        let (list, items) = (&operands[0], self.items(&operands[0]));
        let (len, truth) = (items.len(), |holds: bool| I::from(i64::from(holds)));
        Ok(match operation {
            ListOp::Len => I::from(len as i64),
            ListOp::Index => {
                items[place_in_list(clamped(&operands[1]), len).ok_or(Fault::INDEX)?].clone()
            }
            ListOp::Unpack(count) if count == len => list.clone(),
            ListOp::Unpack(_) => return Err(Fault::Undefined("meets a tuple of another length")),
            ListOp::Search => truth(items.binary_search(&operands[1]).is_ok()),
            ListOp::Contains(depth) => {
                let found = items.iter().any(|item| self.order(item, &operands[1], depth).is_eq());
                self.work += len << depth;
                truth(found)
            }
            ListOp::Compare(depth) => {
                self.work += len << depth;
                I::from(self.order(list, &operands[1], depth + 1) as i64)
            }
            ListOp::Repeat => {
                let times =
                    if len == 0 { 0 } else { clamped(&operands[1]).clamp(0, 1 << 30) as usize };
                let repeated = self.start(len.saturating_mul(times))?;
                (0..times).for_each(|_| self.copy(list, 0..len));
                repeated
            }
            ListOp::Slice { has_start, has_stop } => {
                let end = |at: usize, is_given: bool| is_given.then(|| clamped(&operands[at]));
                self.slice(list, [end(1, has_start), end(2, has_stop)], clamped(&operands[3]))?
            }
            ListOp::Reversed => self.slice(list, [None; 2], -1)?,
            ListOp::Sorted(0) => {
                let (sorted, at) = (self.start(len)?, self.made.len());
                self.copy(list, 0..len);
                self.made[at..].sort_unstable();
                self.work += 4 * len;
                sorted
            }
            ListOp::Sorted(depth) => {
                let mut items = items.to_vec();
                items.sort_unstable_by(|a, b| self.order(a, b, depth));
                self.work += 16 * len;
                self.make(&items)?
            }
            _ => unreachable!("the machine runs the loops"),
        })
    }

    /// As Python does.
    fn slice(&mut self, list: &I, [start, stop]: [Option<i64>; 2], step: i64) -> Result<I, Fault> {
        if step == 0 {
            return Err(Fault::Undefined("has a step of 0"));
        }
        let len = self.items(list).len() as i64;
        let (low, high) = if step > 0 { (0, len) } else { (-1, len - 1) };
        let place = |end: i64| (if end < 0 { end + len } else { end }).clamp(low, high);
        let (from, to) = if step > 0 { (low, high) } else { (high, low) };
        let (start, stop) = (start.map_or(from, place), stop.map_or(to, place));
        if step == 1 {
            let slice = self.start((stop - start).max(0) as usize)?;
            self.copy(list, start as usize..stop.max(start) as usize);
            return Ok(slice);
        }
        let count = ((stop - start + step - step.signum()) / step).max(0);
        let slice = self.start(count as usize)?;
        for turn in 0..count {
            self.made.push(self.items(list)[(start + turn * step) as usize].clone());
        }
        Ok(slice)
    }
}
