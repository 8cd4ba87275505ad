//! The tuples of an automaton that lie in a box: their number, their sums, and a list of them.

use std::ops::{ControlFlow, RangeInclusive};

use fastrand::Rng;
use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};
use hashbrown::HashMap;
use num_bigint::BigUint;
use num_traits::Zero;

use crate::automaton::{Automaton, NONE};
use crate::numeration::Numeration;

/// A finite set of tuples, as a graph with a level for each digit of each track.
pub struct Tuples {
    numeration: Numeration,
    arity: usize,
    /// For each level, where each digit leads from each node. Every path from node 0 of the first
    /// level gets to the end, unless the set is empty.
    levels: Vec<Vec<u32>>,
    _lease: Lease,
}

/// The digit that each level must read, if it is fixed.
type Fixed = Vec<Option<u8>>;

impl Automaton {
    /// The most digits by which the numbers on other tracks can be longer than those on the tracks
    /// that are `given`. It is `None` if they can be of any length.
    pub fn overhang(&self, given: &[bool]) -> Option<usize> {
        // Each node is paired with whether a digit has been other than 0.
        let (mut nodes, mut columns) = (vec![(0, false)], 0);
        loop {
            for (layer, &is_given) in given.iter().enumerate() {
                let (dead, digits) =
                    (self.graph.dead[self.below(layer)], self.numeration().radix());
                let next = nodes.iter().flat_map(|&(node, has_begun)| {
                    let row = self.row(layer, node)[..if is_given { 1 } else { digits }].iter();
                    row.enumerate().map(move |(digit, &next)| (next, has_begun || digit > 0))
                });
                nodes = next.filter(|&(node, _)| node != dead).collect();
                nodes.sort_unstable();
                nodes.dedup();
            }
            nodes.retain(|&(_, has_begun)| has_begun);
            if nodes.is_empty() || columns > self.states() {
                return nodes.is_empty().then_some(columns);
            }
            columns += 1;
        }
    }

    /// The tuples whose numbers lie in `ranges`. A track with no range takes any number that is at
    /// most `overhang` digits longer than the longest bound. There may be up to 32 ranges.
    pub fn tuples(
        &self,
        ranges: &[Option<RangeInclusive<BigUint>>],
        overhang: usize,
        budget: &Budget,
    ) -> Result<Tuples> {
        let (numeration, arity) = (self.numeration(), self.tracks.len());
        let ends = ranges.iter().flatten().flat_map(|range| [range.start(), range.end()]);
        let words = numeration.words(ends, 1);
        let length = words.first().map_or(1, Vec::len) + overhang;
        let digit =
            |word: usize, at: usize| at.checked_sub(overhang).map_or(0, |at| words[word][at]);
        // A node is one of the automaton, and a bit for each bound that its number has kept to so far.
        let mut nodes = vec![(0u32, u64::MAX)];
        let (mut levels, mut lease, mut bytes) = (Vec::new(), Lease::default(), 0);
        for level in 0..length * arity {
            let (column, layer) = (level / arity, level % arity);
            let word = ranges[layer].as_ref().map(|_| 2 * ranges[..layer].iter().flatten().count());
            let (mut places, mut below, mut rows) = (HashMap::new(), Vec::new(), Vec::new());
            for &(node, tight) in &nodes {
                for (own, &next) in (0u8..).zip(self.row(layer, node)) {
                    let (mut tight, mut is_live) =
                        (tight, next != self.graph.dead[self.below(layer)]);
                    for (end, word) in word.into_iter().flat_map(|it| [(0, it), (1, it + 1)]) {
                        let bound = digit(word, column);
                        if tight >> word & 1 == 1 && own != bound {
                            is_live &= (own > bound) == (end == 0);
                            tight &= !(1 << word);
                        }
                    }
                    rows.push(if is_live {
                        *places.entry((next, tight)).or_insert_with(|| {
                            below.push((next, tight));
                            below.len() as u32 - 1
                        })
                    } else {
                        NONE
                    });
                }
            }
            budget.spend(10 * rows.len())?;
            bytes += 6 * rows.capacity() + 48;
            lease.resize(budget, bytes + 64 * below.len() * numeration.radix())?;
            levels.push(rows);
            nodes = below;
        }
        let mut live: Vec<bool> =
            nodes.iter().map(|it| self.graph.accepts[it.0 as usize]).collect();
        for rows in levels.iter_mut().rev() {
            let dead = rows.iter_mut().filter(|next| **next != NONE && !live[**next as usize]);
            dead.for_each(|next| *next = NONE);
            live = rows
                .chunks(numeration.radix())
                .map(|row| row.iter().any(|&it| it != NONE))
                .collect();
        }
        Ok(Tuples { numeration: numeration.clone(), arity, levels, _lease: lease })
    }
}

impl Tuples {
    fn arrows(&self, level: usize, node: u32) -> impl Iterator<Item = (u8, u32)> {
        let radix = self.numeration.radix();
        let row = self.levels[level][node as usize * radix..][..radix].iter();
        (0u8..).zip(row.copied()).filter(|&(_, next)| next != NONE)
    }

    pub fn count(&self, budget: &Budget) -> Result<BigUint> {
        Ok(self.count_and_sum(None, budget)?.0)
    }

    /// The sum of the numbers on the track at `place`.
    pub fn sum(&self, place: usize, budget: &Budget) -> Result<BigUint> {
        Ok(self.count_and_sum(Some(place), budget)?.1)
    }

    fn count_and_sum(&self, track: Option<usize>, budget: &Budget) -> Result<(BigUint, BigUint)> {
        let (mut places, mut place) = (self.numeration.places(), BigUint::zero());
        let (mut below, end) = (Vec::new(), (BigUint::from(1u8), BigUint::zero()));
        let mut lease = Lease::default();
        for level in (0..self.levels.len()).rev() {
            let is_summed = track == Some(level % self.arity);
            if is_summed {
                place = places.next().unwrap_or_default();
            }
            let totals = |node: usize| {
                let (mut count, mut sum) = (BigUint::zero(), BigUint::zero());
                for (digit, next) in self.arrows(level, node as u32) {
                    let (more, part) = below.get(next as usize).unwrap_or(&end);
                    count += more;
                    sum += part;
                    if is_summed && digit > 0 {
                        sum += more * &place * digit;
                    }
                }
                (count, sum)
            };
            let nodes = self.levels[level].len() / self.numeration.radix();
            let words = 1 + (self.levels.len() - level) / 16;
            lease.resize(budget, nodes * (128 + 32 * words))?;
            budget.spend(nodes * (20 + words))?;
            below = (0..nodes).map(totals).collect();
        }
        Ok(below.swap_remove(0))
    }

    /// A tuple at random, though not all are as likely.
    pub fn sample(&self, rng: &mut Rng) -> Option<Vec<BigUint>> {
        let (mut node, mut words) = (0, vec![Vec::new(); self.arity]);
        for level in 0..self.levels.len() {
            let (digit, next) = rng.choice(self.arrows(level, node).collect::<Vec<_>>())?;
            words[level % self.arity].push(digit);
            node = next;
        }
        Some(words.iter().map(|word| self.numeration.number(word)).collect())
    }

    /// Visits the numbers on the tracks at `order`, in dictionary order, until told to stop.
    pub fn each(
        &self,
        order: &[usize],
        budget: &Budget,
        visit: &mut dyn FnMut(&[BigUint]) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        self.extend(order, &mut vec![None; self.levels.len()], &mut Vec::new(), budget, visit)
    }

    /// The nodes of each level, and of the end, on a path that reads the `fixed` digits.
    fn live(&self, fixed: &Fixed, budget: &Budget) -> Result<Vec<Vec<u32>>> {
        let allowed = |level: usize, node| {
            let arrows = self.arrows(level, node);
            arrows.filter(move |it| fixed[level].is_none_or(|digit| digit == it.0)).map(|it| it.1)
        };
        let mut live = vec![vec![0]];
        for level in 0..self.levels.len() {
            let mut next: Vec<u32> =
                live[level].iter().flat_map(|&it| allowed(level, it)).collect();
            next.sort_unstable();
            next.dedup();
            live.push(next);
        }
        for level in (0..self.levels.len()).rev() {
            let (here, below) = live[level..].split_at_mut(1);
            here[0]
                .retain(|&it| allowed(level, it).any(|next| below[0].binary_search(&next).is_ok()));
        }
        budget.spend(live.iter().map(|nodes| 20 + 8 * nodes.len()).sum())?;
        Ok(live)
    }

    fn extend(
        &self,
        order: &[usize],
        fixed: &mut Fixed,
        tuple: &mut Vec<BigUint>,
        budget: &Budget,
        visit: &mut dyn FnMut(&[BigUint]) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let (arity, live) = (self.arity, self.live(fixed, budget)?);
        let [track, later @ ..] = order else {
            return if live[0].is_empty() { Ok(ControlFlow::Continue(())) } else { visit(tuple) };
        };
        let (length, radix) = (self.levels.len() / arity, self.numeration.radix() as u8);
        // For each digit of the number so far, the nodes before its column.
        let (mut sets, mut word, mut digit) = (vec![live[0].clone()], Vec::new(), 0);
        let mut meter = budget.meter();
        loop {
            if word.len() == length {
                tuple.push(self.numeration.number(&word));
                let flow = if later.is_empty() {
                    visit(tuple)?
                } else {
                    let mut fixed = fixed.clone();
                    word.iter()
                        .enumerate()
                        .for_each(|(at, &d)| fixed[at * arity + track] = Some(d));
                    self.extend(later, &mut fixed, tuple, budget, visit)?
                };
                tuple.pop();
                if flow.is_break() {
                    return Ok(flow);
                }
            } else if digit < radix {
                let mut nodes = sets[word.len()].clone();
                for level in word.len() * arity..(word.len() + 1) * arity {
                    let wanted = if level % arity == *track { Some(digit) } else { fixed[level] };
                    let arrows = nodes.iter().flat_map(|&node| self.arrows(level, node));
                    let arrows = arrows.filter(|it| wanted.is_none_or(|digit| digit == it.0));
                    nodes = arrows.map(|it| it.1).collect();
                    nodes.sort_unstable();
                    nodes.dedup();
                    nodes.retain(|node| live[level + 1].binary_search(node).is_ok());
                    meter.spend(20 + 8 * nodes.len())?;
                }
                if nodes.is_empty() {
                    digit += 1;
                } else {
                    sets.push(nodes);
                    word.push(std::mem::take(&mut digit));
                }
                continue;
            }
            let Some(last) = word.pop() else { return Ok(ControlFlow::Continue(())) };
            sets.pop();
            digit = last + 1;
        }
    }
}
