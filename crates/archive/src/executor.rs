//! How work on many files is spread out, which is the host's to decide.

pub trait Executor {
    /// The results in the order of `items`.
    fn map<T: Sync, U: Send>(&self, items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U>;
}

/// One item after another, on the caller's thread.
#[derive(Clone, Copy, Debug)]
pub struct Serial;

impl Executor for Serial {
    fn map<T: Sync, U: Send>(&self, items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
        items.iter().map(work).collect()
    }
}
