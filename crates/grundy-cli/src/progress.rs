//! The progress bar.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use grundy::Progress;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// The bar on the screen, and what it counts. There is one terminal, so there is one bar.
static BAR: Mutex<Option<(ProgressBar, &str, bool)>> = Mutex::new(None);

pub fn show(progress: Progress, started: Instant) {
    if started.elapsed() < Duration::from_millis(500) {
        return;
    }
    let mut shown = BAR.lock().unwrap_or_else(PoisonError::into_inner);
    let has_total = progress.total.is_some();
    if let Some((stale, ..)) =
        shown.take_if(|shown| (shown.1, shown.2) != (progress.unit, has_total))
    {
        stale.finish_and_clear();
    }
    let (bar, ..) = shown.get_or_insert_with(|| {
        let template = if has_total {
            "{elapsed_precise} {wide_bar} {human_pos} of {human_len} {msg}, {per_sec:0}, {eta} left"
        } else {
            "{elapsed_precise} {spinner} {human_pos} {msg}, {per_sec:0}"
        };
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::hidden().with_style(style).with_message(progress.unit);
        // A run that resumes has not done its first heaps in no time. The tick lets the estimate
        // of the rate see them before it starts afresh.
        let bar = bar.with_position(progress.done);
        bar.tick();
        bar.reset_eta();
        bar.set_draw_target(ProgressDrawTarget::stderr());
        (bar.with_elapsed(started.elapsed()), progress.unit, has_total)
    });
    if let Some(total) = progress.total {
        bar.set_length(total);
    }
    bar.set_position(progress.done);
}

/// Clears the bar so that something can be printed. The next report draws it again.
pub fn hide() {
    if let Some((bar, ..)) = BAR.lock().unwrap_or_else(PoisonError::into_inner).take() {
        bar.finish_and_clear();
    }
}
