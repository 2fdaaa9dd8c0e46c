//! Leaving a field out of a derived hash.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

/// A part of a hashed structure that never changes, or follows from the rest.
#[derive(Clone)]
pub(crate) struct Unhashed<T>(pub T);

impl<T> Hash for Unhashed<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<T> Deref for Unhashed<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}
