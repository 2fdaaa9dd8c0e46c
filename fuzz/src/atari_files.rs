//! Disk images, SAVE files, 6502 source and the repair of scans.
#![no_main]

use octant_machine::{Preload, Setup, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for (name, _) in octant_atari::read_disk("a.atr", bytes).unwrap_or_default() {
        assert!(
            !name.contains(['/', '\\']) && !name.starts_with('.') && !name.is_empty(),
            "{name}"
        );
    }
    if let Ok(source) = octant_atari::read_listing("a.bas", bytes, None) {
        drop(octant_atari::repair(&source));
        let setup = Setup {
            preloads: vec![Preload::Assembly { source, address: 0x600 }],
            ..Setup::default()
        };
        let loaded = octant_atari::load(&Source::new("a.lst", "10 END\n"), &setup);
        drop(loaded.map_err(|problem| problem.to_string()));
    }
});
