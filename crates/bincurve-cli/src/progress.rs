//! A progress bar, for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(200);

/// Draws on standard error if that is a terminal, and clears itself when dropped.
pub struct Progress {
    bar: Option<ProgressBar>,
    /// When to start drawing. The bar counts from the start, so that its estimates are right.
    due: Option<Instant>,
}

impl Progress {
    /// For reading `total` bytes, or an unknown number.
    pub fn bytes(total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => "{wide_bar} {bytes} of {total_bytes}, {eta} left",
            None => "{spinner} {bytes} read, {bytes_per_sec}",
        };
        Self::new(template, total)
    }

    /// For `total` steps of about equal length.
    pub fn steps(total: u64) -> Self {
        Self::new("{wide_bar} {percent}%, {eta} left", Some(total))
    }

    fn new(template: &str, total: Option<u64>) -> Self {
        let bar = io::stderr().is_terminal().then(|| {
            let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
            bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"))
        });
        let due = Some(Instant::now() + PATIENCE);
        Self { bar, due }
    }

    /// Hides the bar while `work` writes to the terminal.
    pub fn suspend<T>(&self, work: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(work),
            None => work(),
        }
    }

    pub fn advance(&mut self, amount: u64) {
        let Some(bar) = &self.bar else { return };
        if self.due.take_if(|due| Instant::now() >= *due).is_some() {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.inc(amount);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
