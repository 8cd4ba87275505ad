//! Answers the requests of compiled code.

use std::cell::Cell;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use grundy_core::Convention;
use grundy_core::expr::{Function, Integer, ListOp};

use super::factors::Factors;
use super::frame::{FAULT, MAX_MEMOS, MAX_WORK, Request, slot};
use super::windows::Windows;
use crate::backend::grid::{self, Layout, TRIED, UNKNOWN, VALUE};
use crate::form::{NamedSequence, Shape};
use crate::program::Program;
use crate::run::lists::Lists;
use crate::run::partitions::Partitions;

/// The most words in the lists of one move, and in the moves of one state. The walker takes what needs more.
const MAX_WORDS: usize = 1 << 18;
const MAX_MOVES: usize = 1 << 20;

/// All that one thread keeps between calls of compiled code.
pub(super) struct Runtime {
    pub(super) frame: Box<[Cell<i64>; slot::COUNT]>,
    pub(super) store: Store,
}

pub(super) struct Store {
    /// It never grows past its capacity, so it stays where it is.
    pub(super) lists: Lists<'static, i64>,
    pub(super) seen: Vec<u32>,
    pub(super) stack: Vec<u32>,
    pub(super) windows: Windows,
    pub(super) memos: [Vec<i32>; MAX_MEMOS],
    /// Each move is the count of its words, or -1 for a win, and then those of its parts.
    pub(super) moves: Vec<i64>,
    /// Where the move at hand starts, and whether it has a negative number.
    open: Option<(usize, bool)>,
    pub(super) primes: Vec<u32>,
    primes_to: i64,
    pending: Vec<i64>,
    factors: Factors,
    scratch: [Vec<i64>; 2],
    misses: i64,
    /// The degree of the last root, the numbers that have it, and that root.
    root: (i64, std::ops::Range<i64>, i64),
    /// The bytes that each table may take.
    pub(super) room: usize,
}

/// One call of compiled code.
pub(super) struct Call<'a> {
    pub(super) frame: &'a [Cell<i64>; slot::COUNT],
    pub(super) store: &'a mut Store,
    pub(super) requests: &'a [Request],
    pub(super) program: &'a Program,
    pub(super) grid: Option<(&'a Layout, &'a [AtomicU32], Convention)>,
}

impl Runtime {
    pub(super) fn new(program: &Program) -> Self {
        let mut lists = Lists::new(&[], program.constants().to_vec());
        lists.room =
            lists.made.len() + if program.has_lists() { MAX_WORDS } else { MAX_WORDS / 16 };
        lists.made.reserve_exact(lists.room - lists.made.len());
        let store = Store {
            lists,
            seen: Vec::new(),
            stack: Vec::new(),
            windows: Windows::default(),
            memos: Default::default(),
            moves: Vec::new(),
            open: None,
            primes: Vec::new(),
            primes_to: 0,
            pending: Vec::new(),
            factors: Factors::default(),
            scratch: Default::default(),
            misses: 0,
            root: (0, 0..0, 0),
            room: 1 << 22,
        };
        Self { frame: Box::new(std::array::from_fn(|_| Cell::new(0))), store }
    }
}

impl Store {
    pub(super) fn bytes(&self) -> usize {
        let narrow = self.seen.capacity()
            + self.stack.capacity()
            + self.primes.capacity()
            + self.memos.iter().map(Vec::capacity).sum::<usize>();
        4 * narrow + 8 * self.lists.made.len() + self.windows.bytes + self.factors.bytes()
    }

    pub(super) fn start_moves(&mut self) {
        self.moves.clear();
        self.open = None;
    }
}

/// Stein's method, after one step of Euclid's for numbers of unlike size.
#[inline]
fn gcd(a: u64, b: u64) -> u64 {
    let (mut a, mut b) = (a.min(b), a.max(b).checked_rem(a.min(b)).unwrap_or(a | b));
    if a == 0 || b == 0 {
        return a | b;
    }
    let (shared, mut zeros) = ((a | b).trailing_zeros(), a.trailing_zeros());
    b >>= b.trailing_zeros();
    while a != 0 {
        a >>= zeros;
        zeros = a.wrapping_sub(b).trailing_zeros();
        (a, b) = (a.abs_diff(b), a.min(b));
    }
    b << shared
}

impl Call<'_> {
    #[inline]
    pub(super) fn answer(&mut self, request: usize, arguments: &[i64]) -> i64 {
        self.try_answer(request, arguments).unwrap_or(FAULT)
    }

    #[inline]
    fn try_answer(&mut self, request: usize, arguments: &[i64]) -> Option<i64> {
        let (store, frame) = (&mut *self.store, self.frame);
        match self.requests[request] {
            Request::Binary(operator) => i64::binary(operator, arguments[0], arguments[1]).ok(),
            Request::Call(function) => store.call(function, arguments[0], arguments[1]),
            Request::Primes => {
                let count = store.primes(arguments[0], self.program);
                frame[slot::PRIMES].set(store.primes.as_ptr() as i64);
                count
            }
            Request::Remember { request, memo, argument } => {
                let value = self.answer(request, arguments);
                self.remember(memo, arguments[argument], value);
                Some(value)
            }
            Request::Slide(clause) => {
                let ((layout, cells, _), (first, second)) =
                    (self.grid?, arguments[2..].split_at(arguments.len() / 2 - 1));
                let taken = store.windows.take(
                    (clause, arguments[1], store.room),
                    (arguments[0], first, second),
                    layout,
                    cells,
                );
                Some(taken.is_some().into())
            }
            Request::Conclude => {
                let is_marked =
                    |value: usize| store.seen.get(value) == Some(&(arguments[0] as u32));
                let (mex, has_one) = store.windows.mex(arguments[0], is_marked);
                Some(
                    grid::conclude(
                        self.grid?.2,
                        u32::try_from(mex).ok().filter(|&mex| mex <= VALUE)?,
                        || has_one,
                    )
                    .into(),
                )
            }
            Request::Cells(shape) => self.cells(shape, arguments[0], arguments[1]),
            Request::Part(shape) => store.part(shape, arguments, self.program),
            Request::Move => {
                let (start, is_negative) = store.open_move();
                store.moves[start] = (store.moves.len() - start - 1) as i64;
                store.moves.truncate(if is_negative { start } else { usize::MAX });
                store.open = None;
                (store.moves.len() <= MAX_MOVES).then_some(0)
            }
            Request::Win => {
                store.moves.push(-1);
                Some(0)
            }
            request => {
                store.lists.made.truncate(frame[slot::TOP].get() as usize);
                store.pending.truncate(frame[slot::PENDING].get() as usize);
                let value = store.list(request, arguments, self.program);
                frame[slot::TOP].set(store.lists.made.len() as i64);
                frame[slot::PENDING].set(store.pending.len() as i64);
                value.filter(|_| store.lists.work <= MAX_WORK as usize)
            }
        }
    }

    fn remember(&mut self, memo: usize, argument: i64, value: i64) {
        let Store { memos, misses, room, .. } = &mut *self.store;
        let table = &mut memos[memo];
        *misses += 1;
        if (table.len() as i64..(64 * *misses + (1 << 10)).min(*room as i64 / 32))
            .contains(&argument)
        {
            table.resize((argument as usize + 1).next_power_of_two(), -1);
            self.frame[slot::MEMOS + 2 * memo].set(table.as_ptr() as i64);
            self.frame[slot::MEMOS + 2 * memo + 1].set(table.len() as i64);
        }
        if let Some(entry) = usize::try_from(argument).ok().and_then(|at| table.get_mut(at)) {
            *entry = value.try_into().unwrap_or(-1);
        }
    }

    fn cells(&mut self, shape: Shape, list: i64, copies: i64) -> Option<i64> {
        let ((layout, cells, _), lists) = (self.grid?, &self.store.lists);
        let (mut sum, mut count, mut is_move, mut wanted) = (0, 0, copies >= 0, None);
        each_state(lists, shape, &[list], self.program, |state| {
            is_move &= state.iter().all(|&number| number >= 0);
            let index = layout.index(state);
            let cell = index.map_or(UNKNOWN | TRIED, |index| cells[index].load(Relaxed));
            if cell >= UNKNOWN && (wanted.is_none() || index.is_none()) {
                state
                    .iter()
                    .enumerate()
                    .for_each(|(place, &number)| self.frame[slot::WANTED + place].set(number));
                wanted = Some(index);
            }
            (sum, count) = (grid::plus(sum, cell), count + 1);
        })?;
        self.store.lists.work += 2 * count;
        match wanted {
            _ if !is_move => Some(-1),
            _ if copies == 0 || count == 0 => Some(-2),
            None => Some(i64::from(if copies % 2 == 0 { sum & !VALUE } else { sum })),
            Some(index) => {
                self.frame[slot::WANTED + self.program.arity()].set(index? as i64);
                Some(UNKNOWN.into())
            }
        }
    }
}

/// Visits the states that `values` stand for, unless one is of the wrong length.
#[inline]
fn each_state(
    lists: &Lists<'_, i64>,
    shape: Shape,
    values: &[i64],
    program: &Program,
    mut visit: impl FnMut(&[i64]),
) -> Option<()> {
    let mut visit = |state: &[i64]| program.fits(state.len()).then(|| visit(state));
    match shape {
        Shape::Numbers => visit(values),
        Shape::List => visit(lists.items(&values[0])),
        Shape::Parts if program.is_heap() => lists.items(&values[0]).chunks(1).try_for_each(visit),
        Shape::Parts => {
            lists.items(&values[0]).iter().try_for_each(|part| visit(lists.items(part)))
        }
    }
}

impl Store {
    #[inline]
    fn call(&mut self, function: Function, a: i64, b: i64) -> Option<i64> {
        if function == Function::Gcd {
            return gcd(a.unsigned_abs(), b.unsigned_abs()).try_into().ok();
        }
        if function == Function::Iroot {
            if self.root.0 != b || !self.root.1.contains(&a) {
                let root = i64::call(function, a, b).ok()?;
                let power = |base: i64| base.saturating_pow(b.min(64) as u32);
                self.root = (b, power(root)..power(root.saturating_add(1)), root);
            }
            return Some(self.root.2);
        }
        let is_sieved =
            matches!(function, Function::LeastPrime | Function::PrimeCount | Function::IsPrime);
        if !is_sieved || a < 1 || function == Function::IsPrime && a >> 27 > 0 {
            // These may be worked out on numbers of any size.
            self.lists.work += 64;
            return i64::call(function, a, b).ok().filter(|_| self.lists.work <= MAX_WORK as usize);
        }
        let factors = &mut self.scratch[0];
        self.factors.list(a, self.room, factors);
        Some(match function {
            Function::LeastPrime => factors.first().copied().unwrap_or(1),
            Function::PrimeCount => factors.len() as i64,
            _ => (factors.len() == 1).into(),
        })
    }

    fn primes(&mut self, bound: i64, program: &Program) -> Option<i64> {
        if bound > self.primes_to {
            let reach = bound.saturating_mul(2);
            let sieve = (reach / 4 < self.room as i64).then(|| program.primes.up_to(reach))??;
            let more = sieve
                .primes_from(self.primes_to as usize + 1)
                .take_while(|&prime| prime as i64 <= reach);
            self.primes.extend(more.map(|prime| prime as u32));
            self.primes_to = reach;
        }
        Some(self.primes.partition_point(|&prime| i64::from(prime) <= bound) as i64)
    }

    #[inline]
    fn open_move(&mut self) -> (usize, bool) {
        *self.open.get_or_insert_with(|| {
            self.moves.push(0);
            (self.moves.len() - 1, false)
        })
    }

    #[inline]
    fn part(&mut self, shape: Shape, arguments: &[i64], program: &Program) -> Option<i64> {
        let ((&copies, values), (start, mut is_negative)) =
            (arguments.split_last()?, self.open_move());
        each_state(&self.lists, shape, values, program, |state| {
            is_negative |= copies < 0 || state.iter().any(|&number| number < 0);
            if copies > 0 {
                self.moves.extend_from_slice(&[state.len() as i64, copies]);
                self.moves.extend_from_slice(state);
            }
        })?;
        self.open = Some((start, is_negative));
        (self.moves.len() <= MAX_MOVES).then_some(0)
    }

    #[inline]
    fn list(&mut self, request: Request, arguments: &[i64], program: &Program) -> Option<i64> {
        let [factors, items] = &mut self.scratch;
        items.clear();
        match request {
            Request::Push => {
                self.pending.push(arguments[0]);
                return (self.pending.len() <= MAX_WORDS).then_some(0);
            }
            Request::Collect => items.extend(self.pending.drain(arguments[0] as usize..)),
            Request::List(ListOp::Sequence(NamedSequence::Primes)) => {
                let count = self
                    .primes(arguments[0], program)
                    .filter(|&count| count <= MAX_WORDS as i64)?;
                self.scratch[1]
                    .extend(self.primes[..count as usize].iter().map(|&prime| i64::from(prime)));
            }
            Request::Unordered(named) | Request::List(ListOp::Sequence(named)) => {
                match named {
                    NamedSequence::Divisors | NamedSequence::PrimeFactors if arguments[0] > 0 => {
                        self.factors.list(arguments[0], self.room, factors);
                        items.extend((named == NamedSequence::Divisors).then_some(1));
                        for run in factors.chunk_by(|a, b| a == b) {
                            match named {
                                NamedSequence::Divisors => (0..items.len() * run.len())
                                    .for_each(|at| items.push(items[at] * run[0])),
                                _ => items.push(run[0]),
                            }
                        }
                    }
                    _ => named.list(arguments[0], items),
                }
                if request == Request::List(ListOp::Sequence(NamedSequence::Divisors)) {
                    items.sort_unstable();
                }
                self.lists.work += if arguments[0] >> 27 > 0 { 1 << 11 } else { 32 };
            }
            Request::List(ListOp::Range) => {
                let (first, bound, step) =
                    (arguments[0], arguments[1], Some(arguments[2]).filter(|&step| step != 0)?);
                let all = std::iter::successors(Some(first), |item| item.checked_add(step));
                items.extend(
                    all.take_while(|&item| if step > 0 { item <= bound } else { item >= bound })
                        .take(MAX_WORDS + 1),
                );
            }
            Request::List(ListOp::Partitions { are_distinct }) => {
                let count = arguments.get(1).copied();
                let mut partitions = (count < Some(MAX_WORDS as i64))
                    .then(|| Partitions::new(arguments[0], count, are_distinct))?;
                while let Some(parts) = partitions.next() {
                    items.push(self.lists.make(parts).ok()?);
                }
            }
            Request::List(operation) => return self.lists.apply(operation, arguments).ok(),
            _ => return None,
        }
        self.lists.make(&self.scratch[1]).ok()
    }
}
