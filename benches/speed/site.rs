//! Exporting a large folder, and exporting it again. `web/tests/bench.js` measures the player.

use std::fs;

use crate::archives::write_folder;
use crate::{Bench, ms, table};

/// Of this process's children that have ended, in user and system mode. Linux counts hundredths.
fn processor_seconds() -> f64 {
    let status = fs::read_to_string("/proc/self/stat").unwrap();
    let fields = status.rsplit_once(") ").unwrap().1.split(' ');
    fields.skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

pub fn exporting(bench: &Bench) {
    table(&["Exporting 1,000 of the reference programs", "Wall time", "Processor time"]);
    write_folder(bench, "folder", 1000);
    let row = |name: &str| {
        let before = processor_seconds();
        let wall = bench.time(1, "export --archive folder --out site");
        println!("| {name} | {} | {:.1} s |", ms(wall), processor_seconds() - before);
    };
    row("The first time");
    row("Again");
    bench.write("folder/0/new.lst", "10 GRAPHICS 8:COLOR 1:PLOT 1,1\n");
    row("With one program more");
}
