//! The values of single heaps, computed as far as they are needed and extended by a proved law.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use grundy_core::number::Nat;
use grundy_core::text::abridge;
use grundy_core::{Budget, Error, Result};

#[cfg(feature = "files")]
use super::checkpoint::Checkpoint;
use super::kernel::Takes;
use super::law::{self, Histogram, Law, LawKind, Periodic};
use super::period::{self, Period};
use super::store::Store;
use crate::found::Found;

/// Computes a game's values, heap after heap.
pub trait Generator: Send {
    /// Appends values until there are `len`. `values` may hold a prefix that this generator did
    /// not compute, and on an error it keeps only exact values.
    fn extend(&mut self, values: &mut Store, len: usize, budget: &Budget) -> Result<()>;

    /// Whether a theorem could prove a period of this game from finitely many values.
    fn has_period_test(&self) -> bool {
        false
    }

    /// Whether the values are known to have a bound, however long they climb at first.
    fn is_bounded(&self) -> bool {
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

pub struct Table {
    /// `None` if a theorem gives the law outright.
    generator: Option<Box<dyn Generator>>,
    /// Shared only with the law, and once there is a law it grows no more.
    values: Arc<Store>,
    /// Proved.
    law: Option<Box<dyn Law>>,
    /// How many values the last attempt at a proof had.
    tested: usize,
    /// How many heaps to compute between two reports or saves.
    stride: usize,
    #[cfg(feature = "files")]
    checkpoint: Option<Checkpoint>,
}

impl Table {
    /// The time to aim for between two reports or saves.
    const INTERVAL: Duration = Duration::from_millis(400);

    pub fn new(generator: impl Generator + 'static) -> Self {
        Self { generator: Some(Box::new(generator)), ..Self::empty() }
    }

    /// A table that a proved law fills.
    pub fn of_law(law: impl Law + 'static) -> Self {
        Self { law: Some(Box::new(law)), ..Self::empty() }
    }

    fn empty() -> Self {
        Self {
            generator: None,
            values: Arc::default(),
            law: None,
            tested: 0,
            stride: 1 << 12,
            #[cfg(feature = "files")]
            checkpoint: None,
        }
    }

    /// Keeps `checkpoint` current. The table has at least the values that it holds.
    #[cfg(feature = "files")]
    pub fn resume(&mut self, mut checkpoint: Checkpoint) -> Result<()> {
        checkpoint.save(&self.values)?;
        self.checkpoint = Some(checkpoint);
        Ok(())
    }

    /// Lets `take` have the values of a table with no law. If it takes them, the table starts afresh.
    pub fn offer<T>(
        &mut self,
        budget: &Budget,
        take: impl FnOnce(&mut Store) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let (Some(generator), Some(values)) = (&mut self.generator, Arc::get_mut(&mut self.values))
        else {
            return Ok(None);
        };
        let taken = take(values)?;
        if taken.is_some() {
            self.tested = 0;
            generator.extend(values, 0, budget)?;
        }
        Ok(taken)
    }

    /// Takes over `values`, if they go further than its own.
    pub fn adopt(&mut self, values: Store) {
        if values.len() > self.values.len() && self.law.is_none() {
            self.values = Arc::new(values);
        }
    }

    /// Stops keeping the checkpoint current, and hands it back.
    #[cfg(feature = "files")]
    pub fn release_checkpoint(&mut self) -> Option<Checkpoint> {
        self.checkpoint.take()
    }

    /// The values that were computed one by one.
    pub fn computed(&self) -> &Store {
        &self.values
    }

    /// The law, once it is proved.
    pub fn law(&self) -> Option<&dyn Law> {
        self.law.as_deref()
    }

    /// The proved law, or else any period that the values so far suggest.
    pub fn with_best_law<T>(&self, read: impl FnOnce(Option<&dyn Law>) -> T) -> T {
        if self.law.is_some() {
            return read(self.law());
        }
        let is_bounded = self.generator.as_ref().is_some_and(|generator| generator.is_bounded());
        let period =
            period::observe(&self.values).filter(|period| period.saltus == 0 || !is_bounded);
        read(
            period
                .map(|period| Periodic::observed(period, self.computed()))
                .as_ref()
                .map(|law| law as _),
        )
    }

    /// The period, once it is proved.
    pub fn period(&self) -> Option<Period> {
        self.law()?.period()
    }

    pub fn has_period_test(&self) -> bool {
        self.generator.as_ref().is_some_and(|generator| generator.has_period_test())
    }

    pub fn kernel(&self) -> Option<(&Takes, &'static str)> {
        self.generator.as_ref()?.kernel()
    }

    /// The kind of law that gives the value of `heap`, unless that was computed.
    pub fn law_for(&self, heap: &Nat) -> Option<LawKind> {
        self.law().filter(|_| *heap >= self.values.len() as u64).map(Law::kind)
    }

    #[inline]
    pub fn covers(&self, heap: &Nat) -> bool {
        *heap < self.values.len() as u64 || self.law.is_some()
    }

    /// The value of a heap that the table covers.
    #[inline]
    pub fn get(&self, heap: &Nat) -> Nat {
        match heap.to_usize().filter(|&small| small < self.values.len()) {
            Some(small) => self.values.get(small).into(),
            None => self.law().expect("callers reach a heap before they read it").value(heap),
        }
    }

    /// As [`Law::histogram`], for heaps that the table covers.
    pub fn histogram(&self, heaps: RangeInclusive<&Nat>, budget: &Budget) -> Result<Histogram> {
        match self.law() {
            Some(law) => law.histogram(heaps, budget),
            None => Histogram::of(&|heap| self.get(heap), None, heaps, budget),
        }
    }

    /// As [`Law::heaps_of_value`], for heaps that the table covers.
    pub fn heaps_of_value(
        &self,
        target: &Nat,
        heaps: RangeInclusive<&Nat>,
        limit: usize,
        budget: &Budget,
    ) -> Result<Found<Nat>> {
        match self.law() {
            Some(law) => law.heaps_of_value(target, heaps, limit, budget),
            None => law::scan(&|heap| self.get(heap), target, heaps, limit, budget),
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
        self.grow_part(len, len.map(|len| len as u64), budget)
    }

    /// As [`Table::grow`], as a part of some work that ends at `total` heaps.
    pub fn grow_part(
        &mut self,
        len: Option<usize>,
        total: Option<u64>,
        budget: &Budget,
    ) -> Result<()> {
        let result = self.grow_in_strides(len, total, budget);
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

    fn grow_in_strides(
        &mut self,
        len: Option<usize>,
        total: Option<u64>,
        budget: &Budget,
    ) -> Result<()> {
        let goal = len.unwrap_or(usize::MAX);
        loop {
            // Proofs cost more as the table grows, so they are spaced geometrically.
            let due = self.tested + (self.tested / 8).max(32);
            if self.values.len() >= due {
                self.prove(budget)?;
                continue;
            }
            let done = self.values.len();
            let (Some(generator), None, Some(values)) =
                (&mut self.generator, &self.law, Arc::get_mut(&mut self.values))
            else {
                return Ok(());
            };
            if done >= goal || len.is_none() && !generator.has_period_test() {
                return Ok(());
            }
            budget.check()?;
            let next = goal.min(due).min(done.saturating_add(self.stride));
            let started = budget.now();
            generator.extend(values, next, budget)?;
            // The clock sets only how often the work reports, and never how far it goes.
            let pace = Self::INTERVAL.as_secs_f64()
                / budget.now().saturating_sub(started).as_secs_f64().max(1e-6);
            if pace < 1.0 || next - done == self.stride {
                self.stride = (((next - done) as f64 * pace.min(4.0)) as usize).max(16);
            }
            #[cfg(feature = "files")]
            if self.checkpoint.as_ref().is_some_and(Checkpoint::is_due) {
                self.save()?;
            }
            budget.report("heaps", next as u64, total);
        }
    }

    /// Tries for a proof with all the values at hand.
    pub fn prove(&mut self, budget: &Budget) -> Result<()> {
        if let (Some(generator), None) = (&mut self.generator, &self.law)
            && self.tested < self.values.len()
            && let Some(period) = generator.prove(&self.values, budget)?
        {
            let Period { length, start, last_read, .. } = period;
            budget.log(|| {
                format!("table: heaps up to {last_read} prove period {length} from heap {start}")
            });
            self.law = Some(Box::new(Periodic::proved(period, self.values.clone())));
        }
        self.tested = self.values.len();
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        #[cfg(feature = "files")]
        if let Some(checkpoint) = &mut self.checkpoint {
            checkpoint.save(&self.values)?;
        }
        Ok(())
    }
}
