//! Running a batch: on this process's threads if it can have any, and so that Ctrl-C stops it.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Result;

/// The library keeps a batch of up to this many items on the calling thread.
pub const SHORT: usize = 256;

/// How long a slice should take. Getting the GIL back after each may cost 5 ms.
const SLICE_TIME: Duration = Duration::from_millis(200);

/// This process's threads, unless the system refuses to start them.
///
/// A child of `fork` inherits a pool without its threads, and would wait on it for ever. So the
/// global pool is never used, and each process makes its own. The lock is held only with the GIL,
/// which `os.fork` needs too, so no child finds it taken.
fn pool(_: Python<'_>) -> Option<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &'static ThreadPool)>> = Mutex::new(None);
    let mut current = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    if let Some((_, pool)) = current.filter(|&(owner, _)| owner == process) {
        return Some(pool);
    }
    let pool = ThreadPoolBuilder::new().build().ok()?;
    Some(current.insert((process, Box::leak(Box::new(pool)))).1)
}

/// Runs `work` without the GIL on consecutive slices of `0..len`, and looks for signals between
/// them. There is at least one. Each thread gets `first` items of the first slice, and the pace of
/// each slice sets the size of the next.
pub fn in_slices<T: Send>(
    py: Python<'_>,
    len: usize,
    first: usize,
    work: impl Fn(Range<usize>) -> T + Sync,
) -> Result<Vec<T>> {
    let pool = (len > SHORT).then(|| pool(py)).flatten();
    let least = SHORT * pool.map_or(1, ThreadPool::current_num_threads);
    let (mut results, mut start) = (Vec::new(), 0);
    let mut size = pool.map_or(SHORT, |pool| first * pool.current_num_threads());
    loop {
        let (slice, clock) = (start..len.min(start + size), Instant::now());
        start = slice.end;
        results.push(py.detach(|| match pool {
            Some(pool) => pool.install(|| work(slice)),
            None => work(slice),
        }));
        if start == len {
            return Ok(results);
        }
        py.check_signals()?;
        // Outside a pool, a longer slice would make the library start the global one.
        if pool.is_some() {
            let pace = SLICE_TIME.div_duration_f64(clock.elapsed()).min(8.0);
            size = ((size as f64 * pace) as usize).max(least);
        }
    }
}
