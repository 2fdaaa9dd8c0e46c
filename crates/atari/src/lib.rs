//! An Atari 800XL that runs Atari BASIC from source.
//!
//! ```
//! use octant_machine::{PeriodTime, Setup, Source, Stop};
//!
//! let source = Source::new("THIRD.LST", "10 PRINT 1/3");
//! let mut atari = octant_atari::load(&source, &Setup::default())?;
//! assert_eq!(atari.run_until(PeriodTime::from_secs(1)), Stop::Ended);
//! assert_eq!(atari.output(), "0.333333333\n");
//! # Ok::<(), octant_machine::Diagnostic>(())
//! ```
//!
//! From the bottom up: `hardware` is memory, the display chips and the clock; `os` is the operating
//! system on that; `basic` and `processor` take turns on the operating system, and `machine` says
//! whose turn it is. `costs` holds what everything takes.

mod basic;
mod costs;
mod hardware;
mod listing;
mod load;
mod machine;
mod number;
mod os;
mod processor;
mod repair;

pub use listing::{
    is_cassette, is_disk_image, lexemes, list_turbo_basic, read_cassette, read_disk, read_listing,
    spell_out,
};
pub use load::{load, load_at_line};
pub use processor::assembler::assembly_lexemes;
pub use repair::{Correction, Repair, repair};
