//! Work on many files, spread over every core.

use std::sync::atomic::{AtomicUsize, Ordering};

use octant_archive::Executor;
use rayon::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct Threads<'a> {
    progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
}

impl<'a> Threads<'a> {
    /// `progress` is told how many items are done, and of how many.
    pub fn reporting(progress: &'a (dyn Fn(usize, usize) + Sync)) -> Self {
        Self { progress: Some(progress) }
    }
}

impl Executor for Threads<'_> {
    fn map<T: Sync, U: Send>(&self, items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
        let done = AtomicUsize::new(0);
        let counted = |item| {
            let result = work(item);
            if let Some(progress) = self.progress {
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, items.len());
            }
            result
        };
        items.par_iter().map(counted).collect()
    }
}
