//! Playing an exhibit without a window. The window, the subcommands and the exports all call this.
//!
//! | to | use |
//! |---|---|
//! | play one entry | [`EntryPlayer`] |
//! | score a race, or play it | [`Lineup`], [`RacePlayer`] |
//! | pause, seek or type, in either | [`Playback::execute`] |
//! | choose a program's picture | [`thumbnail`], [`picture`], [`Comparison`] |
//! | list entries as cards | [`gallery`] |
//! | follow tours | [`TourStep`], [`KioskLoop`] |
//! | change a listing | [`Draft`] |
//!
//! It has no threads, clock or files of its own. A [`Host`] lends the first two.

mod comparison;
mod draft;
mod entry;
mod figure;
mod film;
pub mod gallery;
mod host;
mod inputs;
mod kiosk;
mod playback;
mod preview;
mod race;
mod recording;
mod result;
mod run;
mod score;
pub mod survey;
mod tour;

pub use comparison::{Comparison, Side};
pub use draft::{Draft, SaveState};
pub use entry::{EntryPlayer, Slider};
pub use figure::{ESTIMATE_NOTE, Figure};
pub use film::Film;
pub use host::{Host, Task, Worker};
pub use inputs::RunInputs;
pub use kiosk::{KioskLoop, KioskStep, Towards, kiosk_neighbour, visitor_views};
pub use playback::{Authorship, Command, Lane, Playback, Sound, Speed, TimeShare};
pub use preview::{picture, thumbnail};
pub use race::{
    COLUMNS, Circle, Column, Contestant, Lineup, Outline, Pacing, RADIUS, RacePlayer, Round, Score,
    Scoreboard, Standing, Sweep,
};
pub use recording::record_wav;
pub use result::{RunResult, TIME_LIMIT, stop_name};
pub use run::Run;
pub use tour::TourStep;
