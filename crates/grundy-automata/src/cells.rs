//! A bit for each tuple of a box, which automata in base 2 can mark by the block.

use grundy_core::budget::{Lease, Meter};
use grundy_core::{Budget, Result};
use hashbrown::HashMap;

use crate::automaton::Automaton;

/// The cells are in the order of their interleaved digits. So a tuple comes after every other whose
/// numbers are all no greater.
pub struct Cells {
    lengths: Vec<usize>,
    /// The track and the place of each bit of an index, from the top. There are at least six.
    bits: Vec<(usize, usize)>,
    words: Vec<u64>,
    /// Whether each block is marked all over. Block 1 is the box, and the halves of `b` are `2b` and `2b + 1`.
    full: Vec<bool>,
    _lease: Lease,
}

/// An automaton that reads a tuple of the box, with or without a partner number after each of its own.
pub struct Stencil {
    automaton: Automaton,
    has_partner: bool,
    /// The cells of a word that it marks, by its node and by the partner's index within a word.
    words: HashMap<(u32, u8), u64>,
}

impl Stencil {
    pub fn new(automaton: &Automaton, has_partner: bool) -> Self {
        Self { automaton: automaton.clone(), has_partner, words: HashMap::new() }
    }

    /// Reads one digit of a number, and of its partner. It fails if nothing can then be accepted.
    #[inline]
    fn read(&self, track: usize, node: u32, digit: usize, partner: usize) -> Option<u32> {
        let mut layer = track << usize::from(self.has_partner);
        let mut node = self.automaton.graph.layers[layer][2 * node as usize + digit];
        if self.has_partner {
            layer += 1;
            node = self.automaton.graph.layers[layer][2 * node as usize + partner];
        }
        (node != self.automaton.graph.dead[self.automaton.below(layer)]).then_some(node)
    }
}

impl Cells {
    /// The numbers on each track have so many digits. There must be at least six digits in all.
    pub fn new(lengths: &[usize], budget: &Budget) -> Result<Self> {
        let places = (0..lengths.iter().copied().max().unwrap_or(0)).rev();
        let bits = places.flat_map(|place| (0..lengths.len()).map(move |track| (track, place)));
        let bits: Vec<(usize, usize)> =
            bits.filter(|&(track, place)| place < lengths[track]).collect();
        let words = 1 << (bits.len() - 6);
        let lease = Lease::new(budget, 10 * words)?;
        Ok(Self {
            lengths: lengths.to_vec(),
            bits,
            words: vec![0; words],
            full: vec![false; 2 * words],
            _lease: lease,
        })
    }

    /// The first cell from `index` on that is not marked.
    pub fn next_clear(&self, index: u64) -> Option<u64> {
        let start = (index / 64) as usize;
        let clear = |at: usize| {
            !self.words[at] & if at == start { u64::MAX << (index % 64) } else { u64::MAX }
        };
        let at = (start..self.words.len()).find(|&at| clear(at) != 0)?;
        Some(64 * at as u64 + u64::from(clear(at).trailing_zeros()))
    }

    /// Appends the numbers of the cell at `index`.
    pub fn tuple(&self, index: u64, numbers: &mut Vec<u32>) {
        let start = numbers.len();
        numbers.resize(start + self.lengths.len(), 0);
        for (bit, &(track, place)) in self.bits.iter().rev().enumerate() {
            numbers[start + track] |= ((index >> bit & 1) as u32) << place;
        }
    }

    /// Marks one cell.
    pub fn mark_one(&mut self, index: u64) {
        self.words[(index / 64) as usize] |= 1 << (index % 64);
    }

    /// Marks the tuples that `stencil` accepts, with the one at index `partner` if it reads a partner.
    /// A stencil must be used on boxes of one shape only.
    pub fn mark(
        &mut self,
        stencil: &mut Stencil,
        partner: u64,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let mut steps = 0;
        if let Some(node) =
            (0..self.bits[0].0).try_fold(0, |node, track| stencil.read(track, node, 0, 0))
        {
            self.mark_block(stencil, partner, 1, node, &mut steps);
        }
        meter.spend(4 + 2 * steps)
    }

    /// Reads bit number `at` of an index, and the zeros of short tracks up to the next bit.
    #[inline]
    fn step(
        &self,
        stencil: &Stencil,
        at: usize,
        node: u32,
        digit: usize,
        partner: u64,
    ) -> Option<u32> {
        let (arity, mut track) = (self.lengths.len(), self.bits[at].0);
        let mut node = stencil.read(
            track,
            node,
            digit,
            (partner >> (self.bits.len() - 1 - at) & 1) as usize,
        )?;
        let end = self.bits.get(at + 1).map_or(0, |bit| bit.0);
        loop {
            track = if track + 1 == arity { 0 } else { track + 1 };
            if track == end {
                return Some(node);
            }
            node = stencil.read(track, node, 0, 0)?;
        }
    }

    fn mark_block(
        &mut self,
        stencil: &mut Stencil,
        partner: u64,
        block: usize,
        node: u32,
        steps: &mut usize,
    ) {
        let at = block.ilog2() as usize;
        *steps += 2;
        if let Some(word) = block.checked_sub(self.words.len()) {
            let key = (node, (partner % 64) as u8);
            self.words[word] |= stencil.words.get(&key).copied().unwrap_or_else(|| {
                let mask = self.mask(stencil, partner, at, node);
                *stencil.words.entry(key).or_insert(mask)
            });
            self.full[block] = self.words[word] == u64::MAX;
            return;
        }
        for half in [2 * block, 2 * block + 1] {
            if !self.full[half]
                && let Some(next) = self.step(stencil, at, node, half % 2, partner)
            {
                self.mark_block(stencil, partner, half, next, steps);
            }
        }
        self.full[block] = self.full[2 * block] && self.full[2 * block + 1];
    }

    /// The cells that the bits from number `at` on can name, and that are accepted from `node`.
    fn mask(&self, stencil: &Stencil, partner: u64, at: usize, node: u32) -> u64 {
        if at == self.bits.len() {
            return stencil.automaton.graph.accepts[node as usize].into();
        }
        let half = |digit| {
            self.step(stencil, at, node, digit, partner)
                .map_or(0, |next| self.mask(stencil, partner, at + 1, next))
        };
        half(0) | half(1) << (1 << (self.bits.len() - 1 - at))
    }
}
