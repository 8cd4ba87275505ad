//! Runs requests, a limited number at once. Every request starts as a light one. One that is still
//! running after a moment must take one of the few places for heavy work, or stop; so heavy
//! requests never hold all the places.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use grundy::{Budget, Error, ErrorKind, Result};
use tokio::sync::Semaphore;

use crate::args::Limits;
use crate::run::ANSWER_TIME;

const PLACES: usize = 16;
const HEAVY_PLACES: usize = 4;
/// How long a light request may run.
const MOMENT: Duration = Duration::from_millis(500);
/// How long a request may wait for a place.
const WAIT: Duration = Duration::from_secs(5);
const DEFAULT_MEMORY: u64 = 256 << 20;

pub(super) struct Workshop {
    places: Arc<Semaphore>,
    heavy_places: Arc<Semaphore>,
    time: Duration,
    memory: u64,
    threads: usize,
}

/// Stops the work when it is dropped, as it is when the client leaves.
struct Presence(Arc<AtomicBool>);

impl Drop for Presence {
    fn drop(&mut self) {
        self.0.store(false, Relaxed);
    }
}

fn busy() -> Error {
    Error::new(ErrorKind::Cancelled, "the server is busy with other long requests")
        .with_hint("try again in a moment")
}

impl Workshop {
    pub(super) fn new(limits: &Limits) -> Self {
        Self {
            places: Arc::new(Semaphore::new(PLACES)),
            heavy_places: Arc::new(Semaphore::new(HEAVY_PLACES)),
            time: limits.time.unwrap_or(ANSWER_TIME),
            memory: limits.memory.unwrap_or(DEFAULT_MEMORY),
            threads: limits.threads.map_or(1, usize::from),
        }
    }

    /// The error is of the kind `Cancelled` if there was no room for the request.
    pub(super) async fn answer(&self, route: &'static str, request: String) -> Result<String> {
        let place = tokio::time::timeout(WAIT, self.places.clone().acquire_owned()).await;
        let place = place.ok().and_then(Result::ok).ok_or_else(busy)?;
        let presence = Presence(Arc::new(AtomicBool::new(true)));
        let (is_present, heavy_places) = (presence.0.clone(), self.heavy_places.clone());
        let (started, heavy_place) = (Instant::now(), OnceLock::new());
        let must_stop = move || {
            let take_place = || heavy_places.clone().try_acquire_owned().ok();
            !is_present.load(Relaxed)
                || started.elapsed() > MOMENT && heavy_place.get_or_init(take_place).is_none()
        };
        let budget = Budget::unlimited().with_time(self.time).with_memory(self.memory);
        let budget = budget.with_threads(self.threads).with_cancel(must_stop);
        let work = tokio::task::spawn_blocking(move || {
            let _place = place;
            grundy::web::respond(route, &request, &budget)
        });
        match work.await {
            Ok(Err(error)) if error.kind() == ErrorKind::Cancelled => Err(busy()),
            Ok(answer) => answer,
            Err(_) => Err(Error::new(ErrorKind::Io, "the solver failed on this request")),
        }
    }
}
