//! Any bytes as x86 and as 6502 code, which reach every port, interrupt and chip register.
#![no_main]

use octant_machine::{PeriodTime, Preload, Setup, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((machine, code)) = bytes.split_first() else { return };
    if machine % 2 == 0 {
        let code: String = code.iter().map(|byte| format!("/{byte}")).collect();
        let source = Source::new("a.pas", &format!("begin inline($90{code}) end."));
        octant_fuzz::exercise(
            octant_pascal::load(&source, &Setup::default()),
            PeriodTime::from_millis(45),
        );
    } else {
        let preload =
            Preload::Bytes { name: "a.bin".to_owned(), address: 0x4000, bytes: code.into() };
        let setup = Setup { preloads: vec![preload], ..Setup::default() };
        let source =
            Source::new("a.lst", "10 A=USR(16384):PRINT A:PLOT 1,1:DRAWTO 9,9:GRAPHICS 7\n");
        octant_fuzz::exercise(octant_atari::load(&source, &setup), PeriodTime::from_millis(100));
    }
});
