//! Races: who runs, what is measured of each lane, and how the clock is paced.
//!
//! Each lane is first run flat out to get its [`Score`]. Runs are deterministic, so the race that
//! a visitor then watches ends exactly as scored.

mod contestant;
mod outline;
mod pacing;
mod score;
mod scoreboard;
mod sweep;

pub use contestant::{Contestant, RADIUS, radius_range};
pub use outline::{Circle, Outline};
pub use pacing::{Pacing, watchable_speed};
pub use score::{Course, Score, first_pixel};
pub use scoreboard::{COLUMNS, Column, Figure, Scoreboard, Standing, stop_name};
pub use sweep::times_by_radius;
