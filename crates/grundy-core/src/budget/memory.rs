//! The memory of a budget, and the shares that tables and readers hold of it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use super::Budget;
use crate::{Error, ErrorKind, Result};

#[derive(Debug)]
pub(super) struct Pool {
    pub(super) limit: u64,
    pub(super) used: AtomicU64,
}

impl Pool {
    pub(super) fn new(limit: u64) -> Arc<Self> {
        Arc::new(Self { limit, used: AtomicU64::new(0) })
    }
}

/// The host's own measure of the memory in use, and the limit that it is held to.
pub(super) struct Gauge<F: ?Sized = dyn Fn() -> u64 + Send + Sync> {
    pub(super) limit: u64,
    pub(super) read: F,
}

impl Gauge {
    /// The program itself and the allocator's spare room are not the work's.
    const ALLOWANCE: u64 = 32 << 20;

    pub(super) fn check(&self) -> Result<()> {
        let most = self.limit.saturating_add(self.limit / 8 + Self::ALLOWANCE);
        if (self.read)() > most { Err(out_of_memory(self.limit)) } else { Ok(()) }
    }
}

/// A table's share of the memory limit. Resize it before the table grows; dropping it gives the
/// share back.
#[derive(Debug, Default)]
pub struct Lease {
    pool: Option<Arc<Pool>>,
    bytes: u64,
}

impl Lease {
    pub fn new(budget: &Budget, bytes: usize) -> Result<Self> {
        let mut lease = Self::default();
        lease.resize(budget, bytes)?;
        Ok(lease)
    }

    /// Holds `bytes` in all. A table that outlives its budget moves to the new one's pool.
    pub fn resize(&mut self, budget: &Budget, bytes: usize) -> Result<()> {
        if !self.pool.as_ref().is_some_and(|pool| Arc::ptr_eq(pool, &budget.pool)) {
            *self = Self { pool: Some(budget.pool.clone()), bytes: 0 };
        }
        let Pool { limit, used } = &*budget.pool;
        let bytes = bytes as u64;
        // No allocation can pass isize::MAX, so even an unlimited budget refuses that.
        let room = (*limit).min(isize::MAX as u64);
        used.fetch_update(Relaxed, Relaxed, |used| {
            (used - self.bytes).checked_add(bytes).filter(|&total| total <= room)
        })
        .map_err(|_| out_of_memory(*limit))?;
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(pool) = &self.pool {
            pool.used.fetch_sub(self.bytes, Relaxed);
        }
    }
}

/// The error for work that does not fit in `limit` bytes, or with `u64::MAX` in the machine.
pub fn out_of_memory(limit: u64) -> Error {
    let size = match limit {
        u64::MAX => return Error::new(ErrorKind::OutOfMemory, "the machine has too little memory"),
        0x4000_0000.. => format!("{:.1} GiB", limit as f64 / f64::from(1 << 30)),
        0x10_0000.. => format!("{} MiB", limit >> 20),
        _ => format!("{limit} bytes"),
    };
    Error::new(ErrorKind::OutOfMemory, format!("the memory limit of {size} is too small"))
}

/// The running cost of reading one input, which is held until the tab is dropped.
#[derive(Debug)]
pub struct Tab<'a> {
    budget: &'a Budget,
    lease: Mutex<Lease>,
}

impl<'a> Tab<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, lease: Mutex::default() }
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// Adds `bytes`, and fails if they do not fit or the time is up.
    pub fn charge(&self, bytes: usize) -> Result<()> {
        let mut lease = self.lease.lock().unwrap_or_else(PoisonError::into_inner);
        let total = (lease.bytes as usize).saturating_add(bytes);
        lease.resize(self.budget, total)?;
        self.budget.check()
    }
}
