//! The kernel's threads, which start only once there is work enough for them.

use grundy_core::Budget;
use rayon::{ThreadPool, ThreadPoolBuilder};

#[derive(Default)]
pub(super) struct Crew {
    /// What the present budget allows. Asking can take longer than a small game does.
    threads: Option<usize>,
    pool: Option<ThreadPool>,
}

impl Crew {
    /// More threads than this would only wait for each other.
    const MOST: usize = 64;

    /// To be called whenever the budget may have changed.
    pub(super) fn forget_budget(&mut self) {
        self.threads = None;
    }

    /// As many threads as the budget allows, unless that is one or the system grants no more.
    pub(super) fn pool(&mut self, budget: &Budget) -> Option<&ThreadPool> {
        if self.threads.is_none() {
            let threads = *self.threads.insert(budget.threads().min(Self::MOST));
            if threads != self.pool.as_ref().map_or(1, ThreadPool::current_num_threads) {
                let start = || ThreadPoolBuilder::new().num_threads(threads).build().ok();
                self.pool = (threads > 1).then(start).flatten();
            }
        }
        self.pool.as_ref()
    }
}
