//! Hashing a machine's state alike on every host.

use std::hash::Hasher;

use xxhash_rust::xxh3::Xxh3Default;

/// Has no random seed, and takes lengths and discriminants as 64 bits whatever the width of `usize`.
///
/// A slice or array of `usize` reaches any hasher as raw bytes, so a machine's state holds none.
#[derive(Default)]
pub struct StateHasher(Xxh3Default);

impl Hasher for StateHasher {
    fn finish(&self) -> u64 {
        self.0.digest()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }

    fn write_isize(&mut self, value: isize) {
        self.write_i64(value as i64);
    }
}

#[cfg(test)]
mod tests {
    use std::hash::Hash;

    use super::*;

    #[test]
    fn lengths_and_discriminants_count_as_64_bits() {
        let mut hasher = StateHasher::default();
        Some(vec![7u8]).hash(&mut hasher);
        let bytes = [&1i64.to_ne_bytes()[..], &1u64.to_ne_bytes(), &[7]].concat();
        assert_eq!(hasher.finish(), xxhash_rust::xxh3::xxh3_64(&bytes));
    }
}
