//! The kernel's threads, which start only once there is work enough for them.

use grundy_core::Budget;

pub(super) use self::pool::{Pool, try_each};

/// A pool that is started on demand, and follows the budget's number of threads.
#[derive(Default)]
pub(super) struct LazyPool {
    /// What the present budget allows. Asking can take longer than a small game does.
    threads: Option<usize>,
    pool: Option<Pool>,
}

impl LazyPool {
    /// More threads than this would only wait for each other.
    const MOST: usize = 64;

    /// To be called whenever the budget may have changed.
    pub(super) fn forget_budget(&mut self) {
        self.threads = None;
    }

    /// As many threads as the budget allows, unless that is one or the system grants no more.
    pub(super) fn get(&mut self, budget: &Budget) -> Option<&Pool> {
        if self.threads.is_none() {
            let threads = *self.threads.insert(budget.threads().min(Self::MOST));
            if threads != self.pool.as_ref().map_or(1, Pool::threads) {
                self.pool = if threads > 1 { Pool::start(threads) } else { None };
            }
        }
        self.pool.as_ref()
    }
}

#[cfg(feature = "threads")]
mod pool {
    use grundy_core::Result;
    use rayon::prelude::*;

    pub(crate) struct Pool(rayon::ThreadPool);

    impl Pool {
        pub(crate) fn start(threads: usize) -> Option<Self> {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok().map(Self)
        }

        pub(crate) fn threads(&self) -> usize {
            self.0.current_num_threads()
        }

        /// Runs `work` so that [`try_each`] uses these threads.
        pub(crate) fn install(&self, work: &mut (dyn FnMut() -> Result<()> + Send)) -> Result<()> {
            self.0.install(work)
        }

        /// Runs `lead` on this thread, while the pool runs `help` for each of `helpers`.
        pub(crate) fn with_helpers<W: Send, T>(
            &self,
            helpers: &mut [W],
            help: impl Fn(&mut W) + Sync,
            lead: impl FnOnce() -> T,
        ) -> T {
            self.0.in_place_scope(|scope| {
                for helper in helpers {
                    scope.spawn(|_| help(helper));
                }
                lead()
            })
        }
    }

    /// Runs `job` on each item and its index. Several items need [`Pool::install`] around the call.
    pub(crate) fn try_each<T: Send>(
        items: &mut [T],
        job: impl Fn((usize, &mut T)) -> Result<()> + Send + Sync,
    ) -> Result<()> {
        match items {
            [only] => job((0, only)),
            items => items.par_iter_mut().enumerate().with_max_len(4).try_for_each(job),
        }
    }
}

/// Without threads no pool ever starts.
#[cfg(not(feature = "threads"))]
mod pool {
    use grundy_core::Result;

    pub(crate) enum Pool {}

    impl Pool {
        pub(crate) fn start(_threads: usize) -> Option<Self> {
            None
        }

        pub(crate) fn threads(&self) -> usize {
            match *self {}
        }

        pub(crate) fn install(&self, _: &mut dyn FnMut() -> Result<()>) -> Result<()> {
            match *self {}
        }

        pub(crate) fn with_helpers<W, T>(
            &self,
            _: &mut [W],
            _: impl Fn(&mut W),
            _: impl FnOnce() -> T,
        ) -> T {
            match *self {}
        }
    }

    pub(crate) fn try_each<T>(
        items: &mut [T],
        job: impl Fn((usize, &mut T)) -> Result<()>,
    ) -> Result<()> {
        items.iter_mut().enumerate().try_for_each(job)
    }
}
