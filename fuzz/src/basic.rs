//! Atari BASIC's tokeniser and interpreter, the operating system and the display.
#![no_main]

use octant_machine::{PeriodTime, Setup};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = octant_atari::read_listing("a.lst", bytes, None);
    let machine = source.and_then(|source| octant_atari::load(&source, &Setup::default()));
    octant_fuzz::exercise(machine, PeriodTime::from_secs(2));
});
