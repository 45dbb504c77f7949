//! Work on all cores, whose results come in order.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::{Mutex, mpsc};
use std::thread;

use crate::failure::Result;

/// Gives `take` the result of `work` on each item, until it fails. Each core may run `ahead` of the
/// first unfinished item by so many, which bounds what is held.
pub fn map<T: Sync, R: Send>(
    items: &[T],
    ahead: usize,
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(R) -> Result,
) -> Result {
    let cores = thread::available_parallelism()
        .map_or(1, NonZero::get)
        .min(items.len());
    if cores <= 1 {
        return items.iter().try_for_each(|item| take(work(item)));
    }
    let (jobs, queue) = mpsc::channel::<(&T, mpsc::SyncSender<R>)>();
    let (queue, work) = (&Mutex::new(queue), &work);
    thread::scope(move |scope| {
        for _ in 0..cores {
            let next = || queue.lock().ok()?.recv().ok();
            scope.spawn(move || {
                std::iter::from_fn(next).for_each(|(item, done)| drop(done.send(work(item))))
            });
        }
        let (mut items, mut waiting) = (items.iter(), VecDeque::new());
        loop {
            for item in items.by_ref().take(ahead * cores - waiting.len()) {
                let (done, result) = mpsc::sync_channel(1);
                jobs.send((item, done))
                    .expect("the queue outlives the work");
                waiting.push_back(result);
            }
            match waiting.pop_front() {
                Some(result) => take(result.recv().expect("the work does not panic"))?,
                None => return Ok(()),
            }
        }
    })
}
