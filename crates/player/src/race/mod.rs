//! Races: who runs, what is measured of each lane, and how the clock is paced.
//!
//! Each lane is first run flat out to get its [`Score`]. Runs are deterministic, so the race that
//! a visitor then watches ends exactly as scored.

mod columns;
mod lineup;
mod outline;
mod pacing;
mod player;
mod round;
mod scoreboard;

pub use self::columns::{COLUMNS, Column};
pub use self::lineup::{Contestant, Lineup, RADIUS, Sweep};
pub use self::outline::{Circle, Outline};
pub use self::pacing::Pacing;
pub use self::player::RacePlayer;
pub use self::round::Round;
pub use self::scoreboard::{Score, Scoreboard, Standing};
