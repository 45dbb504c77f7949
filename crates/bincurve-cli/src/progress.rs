//! A progress bar, for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// Work that ends sooner than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(200);

/// Draws on standard error if that is a terminal, and clears itself when dropped.
pub struct Progress {
    template: &'static str,
    total: Option<u64>,
    done: u64,
    /// When to start drawing, if ever.
    due: Option<Instant>,
    bar: Option<ProgressBar>,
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

    fn new(template: &'static str, total: Option<u64>) -> Self {
        Self {
            template,
            total,
            done: 0,
            due: (io::stderr().is_terminal()).then(|| Instant::now() + PATIENCE),
            bar: None,
        }
    }

    pub fn advance(&mut self, amount: u64) {
        self.done += amount;
        if self.due.take_if(|due| Instant::now() >= *due).is_some() {
            let bar = (self.total).map_or_else(ProgressBar::no_length, ProgressBar::new);
            if let Ok(style) = ProgressStyle::with_template(self.template) {
                bar.set_style(style);
            }
            let bar = bar.with_position(self.done);
            bar.reset_eta();
            self.bar = Some(bar);
        }
        if let Some(bar) = &self.bar {
            bar.set_position(self.done);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
