//! Runs the library without the GIL, within limits and within reach of Ctrl-C.

use std::error::Error as _;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use grundy::{Budget, Error, ErrorKind, Result};
use pyo3::prelude::*;

/// Seconds, bytes and threads; 0 threads is one for each core.
#[derive(FromPyObject)]
pub struct Limits(pub f64, pub u64, pub usize);

impl Limits {
    pub const NONE: Self = Self(f64::INFINITY, u64::MAX, 0);

    pub fn time(&self) -> Duration {
        Duration::try_from_secs_f64(self.0).unwrap_or(Duration::MAX)
    }

    /// Python hears signals only on its main thread, which the library may keep waiting. So the
    /// work gets a thread of its own, while this one listens.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Budget) -> Result<T> + Send,
    ) -> PyResult<T> {
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let flag = is_cancelled.clone();
        let budget =
            Budget::unlimited().with_time(self.time()).with_memory(self.1).with_warnings(warn);
        let budget = budget.with_threads(self.2).with_cancel(move || flag.load(Relaxed));
        let finished = py.detach(|| {
            std::thread::scope(|scope| {
                let (sender, ended) = mpsc::channel::<()>();
                let worker = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(
                    scope,
                    move || {
                        let _sender = sender;
                        work(&budget)
                    },
                )?;
                while ended.recv_timeout(Duration::from_millis(20))
                    == Err(mpsc::RecvTimeoutError::Timeout)
                {
                    Python::attach(|py| py.check_signals())
                        .inspect_err(|_| is_cancelled.store(true, Relaxed))?;
                }
                PyResult::Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        });
        finished?.map_err(|error| raise(py, error))
    }
}

pub fn warn(warning: &str) {
    // A filter that turns warnings into errors must not end the work.
    let _ = Python::attach(|py| py.import("warnings")?.call_method1("warn", (warning,)).map(drop));
}

/// Asks a Python function for the options of a state. Its exception comes back out of [`raise`].
pub fn call(moves: &Py<PyAny>, state: u64) -> Result<Vec<Vec<u64>>> {
    Python::attach(|py| moves.bind(py).call1((state,))?.extract()).map_err(|raised: PyErr| {
        Error::new(ErrorKind::Io, "the function failed").with_source(raised)
    })
}

/// The exception for an error.
pub fn raise(py: Python<'_>, error: Error) -> PyErr {
    if let Some(raised) = error.source().and_then(|source| source.downcast_ref::<PyErr>()) {
        return raised.clone_ref(py);
    }
    let details = (error.to_string(), crate::json(&error));
    let made =
        py.import("grundy._errors").and_then(|module| module.call_method1("from_json", details));
    made.map_or_else(|failure| failure, PyErr::from_value)
}
