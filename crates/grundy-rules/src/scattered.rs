//! A cell for each of some states, in a hash table.

use grundy_core::budget::Lease;
use grundy_core::{Budget, Result};
use hashbrown::HashMap;

use crate::state::State;

#[derive(Default)]
pub(crate) struct Scattered {
    /// Most states pack into two words, and need no memory of their own.
    short: HashMap<[u64; 2], u32>,
    long: HashMap<Box<[u8]>, u32>,
    /// The bytes of the long keys.
    spilled: usize,
    lease: Lease,
}

/// A 1, and then the bits of each number and six for their count.
#[inline]
fn pack(state: &[i64]) -> Option<[u64; 2]> {
    let (mut key, mut len, mut signs) = (1u128, 1, 0);
    for &word in state {
        let bits = (64 - word.leading_zeros()) & 63;
        (key, len, signs) = (
            (key << bits | u128::from(word as u64)) << 6 | u128::from(bits),
            len + bits + 6,
            signs | word,
        );
    }
    (len <= 128 && signs >= 0).then_some([key as u64, (key >> 64) as u64])
}

fn unpack([low, high]: [u64; 2]) -> State {
    let (mut key, mut state) = (u128::from(high) << 64 | u128::from(low), State::new());
    while key > 1 {
        let bits = key & 63;
        state.insert(0, (key >> 6 & ((1 << bits) - 1)) as i64);
        key >>= 6 + bits;
    }
    state
}

/// Each word of a state, seven bits to a byte.
#[inline]
fn with_key<T>(state: &[i64], work: impl FnOnce(&[u8]) -> T) -> T {
    let (mut short, mut long) = ([0; 120], Vec::new());
    if state.len() > 12 {
        long.resize(10 * state.len(), 0);
    }
    let (bytes, mut len) = (if state.len() > 12 { &mut long[..] } else { &mut short[..] }, 0);
    for &word in state {
        let mut rest = word as u64;
        while rest >= 128 {
            bytes[len] = rest as u8 | 128;
            (rest, len) = (rest >> 7, len + 1);
        }
        bytes[len] = rest as u8;
        len += 1;
    }
    work(&bytes[..len])
}

impl Scattered {
    #[inline]
    pub(crate) fn get(&self, state: &[i64]) -> Option<u32> {
        match pack(state) {
            Some(key) => self.short.get(&key).copied(),
            None => with_key(state, |key| self.long.get(key).copied()),
        }
    }

    /// Says whether `state` is new.
    #[inline]
    pub(crate) fn set(&mut self, state: &[i64], cell: u32) -> bool {
        if let Some(key) = pack(state) {
            return self.short.insert(key, cell).is_none();
        }
        with_key(state, |key| {
            let is_new = self.long.get_mut(key).map(|known| *known = cell).is_none();
            if is_new {
                self.long.insert(key.into(), cell);
                self.spilled += key.len() + 24;
            }
            is_new
        })
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&[i64], u32) -> bool) {
        self.short.retain(|&key, cell| keep(&unpack(key), *cell));
        self.long.retain(|key, cell| {
            let word = |bytes: &[u8]| {
                bytes.iter().rfold(0, |word, byte| word << 7 | i64::from(byte & 127))
            };
            let state: State = key.split_inclusive(|&byte| byte < 128).map(word).collect();
            let is_kept = keep(&state, *cell);
            self.spilled -= if is_kept { 0 } else { key.len() + 24 };
            is_kept
        });
        self.short.shrink_to_fit();
        self.long.shrink_to_fit();
    }

    /// A table doubles as it grows, and holds both copies for a moment.
    pub(crate) fn account(&mut self, budget: &Budget) -> Result<()> {
        self.lease.resize(
            budget,
            (self.short.capacity() + self.long.capacity()) * 25 * 7 / 2 + self.spilled,
        )
    }
}
