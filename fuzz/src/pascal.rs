//! The Pascal lexer, parser, assembler and VM, and the PC's units.
#![no_main]

use octant_archive::Language;
use octant_machine::{PeriodTime, Setup};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Language::Pascal.read("a.pas", bytes, None);
    let machine = source.and_then(|source| octant_pascal::load(&source, &Setup::default()));
    octant_fuzz::exercise(machine, PeriodTime::from_millis(60));
});
