//! The set of values along a line of cells, kept up as its ends move.
//!
//! A loop whose result is affine in its variable reads evenly spaced cells. From one state to a neighbour the ends of that
//! line move by a few cells, so its set of values changes by a few, however long it is.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::backend::grid::{Layout, UNKNOWN, WIN};

/// A clause, the distance between cells, and the remainder of their indices.
type Key = (u32, u32, u32);

#[derive(Default)]
pub(super) struct Windows {
    all: Vec<Window>,
    places: HashMap<Key, usize>,
    /// The last key that each clause asked for, and its place.
    latest: Vec<Option<(Key, usize)>>,
    /// The windows of the state that has this stamp.
    chosen: Vec<usize>,
    stamp: i64,
    pub(super) bytes: usize,
    pub(super) work: usize,
}

/// A range of steps along a line.
type Span = std::ops::Range<u32>;

#[derive(Default)]
struct Window {
    held: Span,
    asked: Span,
    /// How many cells have each value. They are not counted until one leaves.
    counts: Option<Vec<u32>>,
    values: Vec<u64>,
    /// A bit for each word of `values` that is full, and for each such word of these.
    full: [SmallVec<[u64; 1]>; 2],
}

fn distance(a: &Span, b: &Span) -> u64 {
    u64::from(a.start.abs_diff(b.start)) + u64::from(a.end.abs_diff(b.end))
}

#[inline]
fn word(words: &[u64], at: usize) -> u64 {
    words.get(at).copied().unwrap_or(0)
}

impl Window {
    fn bytes(&self) -> usize {
        8 * self.values.capacity() + 4 * self.counts.as_ref().map_or(0, Vec::capacity)
    }

    #[inline]
    fn add(&mut self, value: usize) {
        if value / 64 >= self.values.len() {
            self.values.resize(value / 64 + 1, 0);
            self.full[0].resize(value / 4096 + 1, 0);
            self.full[1].resize(value / (1 << 18) + 1, 0);
        }
        if let Some(counts) = &mut self.counts {
            if value >= counts.len() {
                counts.resize(value + 1, 0);
            }
            counts[value] += 1;
        }
        let (mut at, [low, high]) = (value, &mut self.full);
        for level in [&mut self.values[..], low, high] {
            level[at / 64] |= 1 << (at % 64);
            at /= 64;
            if level[at] != !0 {
                break;
            }
        }
    }

    #[inline]
    fn remove(&mut self, value: usize) {
        let Some(counts) = &mut self.counts else { return };
        counts[value] -= 1;
        if counts[value] == 0 {
            let (mut at, [low, high]) = (value, &mut self.full);
            for level in [&mut self.values[..], low, high] {
                level[at / 64] &= !(1 << (at % 64));
                at /= 64;
            }
        }
    }

    fn clear(&mut self, start: u32) {
        self.held = start..start;
        self.values.clear();
        self.full.iter_mut().for_each(SmallVec::clear);
        self.counts.iter_mut().for_each(Vec::clear);
    }

    /// The first word of values from `at` on that is not full.
    fn next_open(&self, at: usize) -> usize {
        let from = |level: &[u64], at: usize| {
            Some(!word(level, at / 64) & !0 << (at % 64)).filter(|&open| open != 0)
        };
        let first = |at: usize, open: u64| at / 64 * 64 + open.trailing_zeros() as usize;
        if let Some(open) = from(&self.full[0], at) {
            return first(at, open);
        }
        let mut block = at / 64 + 1;
        loop {
            match from(&self.full[1], block) {
                Some(open) => {
                    return first(
                        64 * first(block, open),
                        !word(&self.full[0], first(block, open)),
                    );
                }
                None => block = (block / 64 + 1) * 64,
            }
        }
    }

    /// Moves to `span`, unless that is more work than it saves or meets an unknown cell. Counts the cells that it reads.
    #[inline]
    fn slide(&mut self, span: Span, cell: impl Fn(u32) -> u32, work: &mut usize) -> bool {
        let (len, asked) = (span.len() as u64, std::mem::replace(&mut self.asked, span.clone()));
        let is_far = distance(&self.held, &span) > len / 4 + 2;
        if is_far && distance(&asked, &span) > len / 8 + 2 {
            return false;
        }
        let shrinks = self.held.start < span.start || self.held.end > span.end;
        if is_far
            || shrinks && self.counts.is_none()
            || self.held.start >= span.end
            || self.held.end <= span.start
        {
            if !is_far && shrinks {
                self.counts.get_or_insert_default();
            }
            self.clear(span.start);
        }
        *work += distance(&self.held, &span) as usize;
        while self.held.start > span.start || self.held.end < span.end {
            let step = if self.held.end < span.end { self.held.end } else { self.held.start - 1 };
            match cell(step) {
                UNKNOWN.. => return false,
                WIN.. => {}
                value => self.add(value as usize),
            }
            self.held = self.held.start.min(step)..self.held.end.max(step + 1);
        }
        for step in (self.held.start..span.start).chain(span.end..self.held.end) {
            if let value @ ..WIN = cell(step) {
                self.remove(value as usize);
            }
        }
        self.held = span;
        true
    }
}

impl Windows {
    /// Takes in `count` results of a `clause`, evenly spaced from `first` and `second`, for the state with this `stamp`.
    /// If it declines, they must be marked one by one. It takes no more memory once it has `room` bytes.
    #[inline]
    pub(super) fn take(
        &mut self,
        (clause, stamp, room): (usize, i64, usize),
        (count, first, second): (i64, &[i64], &[i64]),
        layout: &Layout,
        cells: &[AtomicU32],
    ) -> Option<()> {
        let (mut low, mut high) = (0, count - 1);
        for (&first, &second) in first.iter().zip(second) {
            (first.unsigned_abs().max(second.unsigned_abs()) < 1 << 61).then_some(())?;
            match second - first {
                0 if first < 0 => return Some(()),
                -1 => high = high.min(first),
                step @ ..0 => high = high.min(first.div_euclid(-step)),
                step if first < 0 => low = low.max((step - 1 - first) / step),
                _ => {}
            }
        }
        if low > high {
            return Some(());
        }
        let index = |turn: i64| {
            let number = |(&first, &second): (&i64, &i64)| {
                (second - first).checked_mul(turn)?.checked_add(first)
            };
            let numbers =
                first.iter().zip(second).map(number).zip(layout.sides.iter().zip(&layout.strides));
            numbers.into_iter().try_fold(layout.origin, |index, (number, (&side, stride))| {
                Some(index + number.filter(|&it| it < side)? * stride)
            })
        };
        let (a, b, turns) = (index(low)?, index(high)?, (high - low) as u32);
        let (start, stride) = (
            a.min(b) as u32,
            (a.abs_diff(b) as u32).checked_div(turns).filter(|&it| it > 0 && turns >= 8)?,
        );
        let (step, rest) = (start / stride, start % stride);
        let key = (clause as u32, stride, rest);
        (self.bytes < room).then_some(())?;
        if self.latest.len() <= clause {
            self.latest.resize(clause + 1, None);
        }
        let place = match self.latest[clause] {
            Some((known, place)) if known == key => place,
            _ => *self.places.entry(key).or_insert_with(|| {
                self.bytes += 2 * size_of::<Window>() + 64;
                self.all.push(Window::default());
                self.all.len() - 1
            }),
        };
        self.latest[clause] = Some((key, place));
        let (window, cell) = (&mut self.all[place], |step: u32| {
            cells[(step * stride + rest) as usize].load(Relaxed)
        });
        let before = window.bytes();
        let holds = window.slide(step..step + turns + 1, cell, &mut self.work);
        self.bytes += window.bytes() - before;
        if std::mem::replace(&mut self.stamp, stamp) != stamp {
            self.chosen.clear();
        }
        holds.then(|| self.chosen.push(place))
    }

    /// Of the values in the windows of the state with this `stamp`, and those that `is_marked`: the least that is missing, and
    /// whether 1 is there.
    #[inline]
    pub(super) fn mex(&mut self, stamp: i64, is_marked: impl Fn(usize) -> bool) -> (usize, bool) {
        let chosen = if self.stamp == stamp { &self.chosen[..] } else { &[] };
        let windows: SmallVec<[&Window; 8]> =
            chosen.iter().map(|&place| &self.all[place]).collect();
        let has_one = is_marked(1) || windows.iter().any(|window| word(&window.values, 0) & 2 != 0);
        let mut at = 0;
        loop {
            let (mut taken, mut next) = (0, at + 1);
            for window in &windows {
                let own = word(&window.values, at);
                taken |= own;
                if own == !0 {
                    next = window.next_open(at);
                    break;
                }
            }
            self.work += 1;
            while taken != !0 {
                let value = 64 * at + taken.trailing_ones() as usize;
                if !is_marked(value) {
                    return (value, has_one);
                }
                taken |= taken + 1;
            }
            at = next;
        }
    }
}
