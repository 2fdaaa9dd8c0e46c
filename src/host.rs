//! What this build has of its host: the clock and the threads that the player is lent.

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

#[cfg(not(feature = "window"))]
pub fn built_without_window() -> octant_machine::Diagnostic {
    octant_machine::Diagnostic::error(
        octant_machine::DiagnosticKind::Host,
        "this build of Octant has no window and no CRT shader",
    )
    .with_help("build it with the default features; `octant --help` lists what works without")
}
