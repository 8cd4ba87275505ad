//! The values of single heaps, computed as far as they are needed and extended by a proved period.

use std::time::{Duration, Instant};

use grundy_core::number::Nat;
use grundy_core::text::abridge;
use grundy_core::{Budget, Error, Result};

use super::checkpoint::Checkpoint;
use super::kernel::Takes;
use super::period::Period;
use super::store::Store;

/// Computes a game's values, heap after heap.
pub trait Generator: Send {
    /// Appends values until there are `len`. `values` may hold a prefix that this generator did
    /// not compute, and on an error it keeps only exact values.
    fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()>;

    /// Whether a theorem could prove a period of this game from finitely many values.
    fn has_period_test(&self) -> bool {
        false
    }

    /// The least period, with its least preperiod, if `values` prove it.
    fn prove(&mut self, _values: &Store, _budget: &Budget) -> Result<Option<Period>> {
        Ok(None)
    }

    /// The rules and the instruction set, if this runs on the vector kernel.
    fn kernel(&self) -> Option<(&Takes, &'static str)> {
        None
    }
}

enum Source {
    Generator(Box<dyn Generator>),
    Formula(Box<dyn Fn(&Nat) -> Nat + Send>),
}

pub struct Table {
    source: Source,
    values: Store,
    period: Option<Period>,
    /// How many values the last attempt at a proof had.
    tested: usize,
    /// How many heaps to compute between two reports or saves.
    stride: usize,
    checkpoint: Option<Checkpoint>,
}

impl Table {
    /// The time to aim for between two reports or saves.
    const INTERVAL: Duration = Duration::from_millis(400);

    pub fn new(generator: impl Generator + 'static) -> Self {
        Self::with_source(Source::Generator(Box::new(generator)), None)
    }

    /// A table that a theorem fills, along with the period that the theorem implies.
    pub fn formula(value: impl Fn(&Nat) -> Nat + Send + 'static, period: Option<Period>) -> Self {
        Self::with_source(Source::Formula(Box::new(value)), period)
    }

    fn with_source(source: Source, period: Option<Period>) -> Self {
        Self {
            source,
            values: Store::default(),
            period,
            tested: 0,
            stride: 1 << 12,
            checkpoint: None,
        }
    }

    /// Takes over the values that `checkpoint` held, if they go further, and keeps it current.
    pub fn resume(&mut self, mut checkpoint: Checkpoint, saved: Store) -> Result<()> {
        if saved.len() > self.values.len() {
            self.values = saved;
        }
        checkpoint.save(&self.values)?;
        self.checkpoint = Some(checkpoint);
        Ok(())
    }

    /// The values that were computed one by one.
    pub fn computed(&self) -> &Store {
        &self.values
    }

    /// The period, once it is proved.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    pub fn is_formula(&self) -> bool {
        matches!(self.source, Source::Formula(_))
    }

    pub fn has_period_test(&self) -> bool {
        matches!(&self.source, Source::Generator(generator) if generator.has_period_test())
    }

    pub fn kernel(&self) -> Option<(&Takes, &'static str)> {
        match &self.source {
            Source::Generator(generator) => generator.kernel(),
            Source::Formula(_) => None,
        }
    }

    /// How the value of `heap` is known.
    pub fn method(&self, heap: &Nat) -> &'static str {
        match self.source {
            Source::Formula(_) => "formula",
            _ if *heap < self.values.len() as u64 => "table",
            _ => "period",
        }
    }

    #[inline]
    pub fn covers(&self, heap: &Nat) -> bool {
        *heap < self.values.len() as u64 || self.period.is_some() || self.is_formula()
    }

    /// The value of a heap that the table covers.
    #[inline]
    pub fn get(&self, heap: &Nat) -> Nat {
        match (&self.source, heap.to_usize(), self.period) {
            (Source::Formula(value), ..) => value(heap),
            (_, Some(small), _) if small < self.values.len() => self.values.get(small).into(),
            (.., Some(period)) => {
                let (base, laps) = period.reduce(heap);
                laps * period.saltus + u64::from(self.values.get(base as usize))
            }
            _ => unreachable!("callers reach a heap before they read it"),
        }
    }

    /// The value of `heap`, computing what that takes.
    #[inline]
    pub fn value(&mut self, heap: &Nat, budget: &Budget) -> Result<Nat> {
        if !self.covers(heap) {
            self.reach(heap, budget)?;
        }
        Ok(self.get(heap))
    }

    /// Covers every heap up to `heap`, by computing them or by proving a period on the way.
    pub fn reach(&mut self, heap: &Nat, budget: &Budget) -> Result<()> {
        if self.covers(heap) {
            return Ok(());
        }
        let room = budget.free_memory().min(1 << 44) + self.values.len() as u64;
        let fits = *heap < room;
        self.grow(heap.to_usize().filter(|_| fits).map(|heap| heap + 1), budget)?;
        if self.covers(heap) {
            return Ok(());
        }
        Err(Error::out_of_reach(format!(
            "heap {} is out of reach: no theorem here proves a period of this game, and a table that long does not fit in memory",
            abridge(&heap.to_string())
        ))
        .with_hint("use a smaller heap; `values` and `period` show what can be computed"))
    }

    /// Computes `len` values, or with `None` as many as might prove a period. It stops at a proof.
    pub fn grow(&mut self, len: Option<usize>, budget: &Budget) -> Result<()> {
        let result = self.grow_in_strides(len, budget);
        // A run that a limit ended still keeps what it computed.
        self.save()?;
        result.map_err(|error| match self.values.len().checked_sub(1) {
            Some(last) if self.has_period_test() => error.with_learnt(format!(
                "heaps 0 to {last} were computed, and no period is proved so far"
            )),
            Some(last) => error.with_learnt(format!("heaps 0 to {last} were computed")),
            None => error,
        })
    }

    fn grow_in_strides(&mut self, len: Option<usize>, budget: &Budget) -> Result<()> {
        let goal = len.unwrap_or(usize::MAX);
        loop {
            // Proofs cost more as the table grows, so they are spaced geometrically.
            let due = self.tested + (self.tested / 8).max(32);
            if self.values.len() >= due {
                self.prove(budget)?;
                continue;
            }
            let Source::Generator(generator) = &mut self.source else { return Ok(()) };
            let done = self.values.len();
            if done >= goal
                || self.period.is_some()
                || len.is_none() && !generator.has_period_test()
            {
                return Ok(());
            }
            budget.check()?;
            let next = goal.min(due).min(done + self.stride);
            let started = Instant::now();
            generator.extend(&mut self.values, next, budget)?;
            let pace = Self::INTERVAL.as_secs_f64() / started.elapsed().as_secs_f64().max(1e-6);
            if pace < 1.0 || next - done == self.stride {
                self.stride = (((next - done) as f64 * pace.min(4.0)) as usize).max(16);
            }
            if self.checkpoint.as_ref().is_some_and(Checkpoint::is_due) {
                self.save()?;
            }
            budget.report("heaps", next as u64, len.map(|len| len as u64));
        }
    }

    /// Tries for a proof with all the values at hand.
    pub fn prove(&mut self, budget: &Budget) -> Result<Option<Period>> {
        if let Source::Generator(generator) = &mut self.source
            && self.period.is_none()
            && self.tested < self.values.len()
        {
            self.period = generator.prove(&self.values, budget)?;
        }
        self.tested = self.values.len();
        Ok(self.period)
    }

    fn save(&mut self) -> Result<()> {
        self.checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint.save(&self.values))
    }
}
