//! What the player borrows from the program that it is part of: a clock and other threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use octant_archive::Executor;
use octant_machine::HostClock;

#[derive(Clone, Copy)]
pub struct Host {
    pub clock: HostClock,
    /// Starts work that is too long for a frame. When it is done, the host should draw one.
    pub spawn: fn(Box<dyn FnOnce() + Send>),
    /// Calls the function once for each number below the count, in any order or at once.
    pub for_each: fn(usize, &(dyn Fn(usize) + Sync)),
    /// How long work that only looks ahead may take, where it would hold up the playing.
    pub spare_time: Option<Duration>,
}

impl Host {
    /// Does everything at once, on the calling thread.
    pub const fn single_threaded(clock: HostClock) -> Self {
        let for_each = |count, work: &(dyn Fn(usize) + Sync)| (0..count).for_each(work);
        Self { clock, spawn: |work| work(), for_each, spare_time: None }
    }

    /// For work that is done here and now, and never cancelled.
    pub fn worker(self) -> Worker {
        Worker { host: self, is_cancelled: Arc::default(), deadline: None }
    }

    pub fn start<T: Send + 'static>(
        self,
        work: impl FnOnce(&Worker) -> T + Send + 'static,
    ) -> Task<T> {
        let worker = self.worker();
        let task = Task { result: Arc::default(), is_cancelled: worker.is_cancelled.clone() };
        let slot = task.result.clone();
        (self.spawn)(Box::new(move || {
            if !worker.is_cancelled() {
                let result = work(&worker);
                *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
            }
        }));
        task
    }
}

/// Given to a task: the host, and whether the task has been cancelled.
pub struct Worker {
    pub host: Host,
    is_cancelled: Arc<AtomicBool>,
    /// By the host's clock.
    deadline: Option<Duration>,
}

impl Worker {
    /// Whether nobody waits for the result any more. Runs then stop short, wherever they are.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| (self.host.clock)() > deadline)
    }

    /// The same worker for work that must not hold up any other: on one thread, and cancelled once
    /// the host's spare time is used up.
    pub(crate) fn in_spare_time(&self) -> Self {
        let deadline = self.host.spare_time.map(|spare| (self.host.clock)() + spare);
        let host = Host::single_threaded(self.host.clock);
        Self { host, is_cancelled: self.is_cancelled.clone(), deadline }
    }
}

impl Executor for Worker {
    fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        let results = Mutex::new(Vec::with_capacity(items.len()));
        (self.host.for_each)(items.len(), &|index| {
            let result = work(&items[index]);
            results.lock().unwrap_or_else(PoisonError::into_inner).push((index, result));
        });
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// A result that is being worked out. Dropping it cancels the work.
#[must_use]
pub struct Task<T> {
    result: Arc<Mutex<Option<T>>>,
    is_cancelled: Arc<AtomicBool>,
}

impl<T> Task<T> {
    /// Gives the result once, when it is ready.
    pub fn poll(&self) -> Option<T> {
        self.result.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// Empties `slot` if its task is done, and gives the result.
    pub fn finished(slot: &mut Option<Self>) -> Option<T> {
        slot.as_ref()?.poll().inspect(|_| *slot = None)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}
