//! The clock and the threads that the player is lent.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use octant_player::Host;
use rayon::prelude::*;

/// For commands, which wait for whatever they start.
pub const BLOCKING: Host = Host {
    for_each: |count, work| (0..count).into_par_iter().for_each(work),
    ..Host::single_threaded(clock)
};

pub fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
