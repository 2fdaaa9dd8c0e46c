//! What the tests share.

use std::collections::HashMap;
use std::path::PathBuf;

use octant_machine::{
    FailureKind, Machine, PeriodTime, Picture, Preload, Setup, SiteId, Source, Stop, run_unattended,
};

pub const FRAME_SECONDS: f64 = 29_868.0 / 1_789_772.5;
pub const HOUR: PeriodTime = PeriodTime::from_secs(3600);

/// A path from the root of the repository.
pub fn path(from_root: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../..", from_root].iter().collect()
}

pub fn reference(name: &str) -> Option<Vec<u8>> {
    std::fs::read(path(&format!("tests/reference/atari/{name}"))).ok()
}

pub fn reference_text(name: &str) -> Option<String> {
    reference(name).map(|bytes| String::from_utf8(bytes).unwrap())
}

pub fn reference_picture(name: &str) -> Option<Picture> {
    reference(name).map(|png| Picture::from_png(&png).unwrap())
}

/// The rows of a reference table, by column name.
pub fn table(name: &str) -> Vec<HashMap<String, String>> {
    let text = reference_text(name).unwrap();
    let mut rows = text.lines().map(|row| row.split('\t').map(str::to_owned));
    let names: Vec<String> = rows.next().unwrap().collect();
    rows.map(|row| names.iter().cloned().zip(row).collect()).collect()
}

pub fn load(listing: &str) -> Box<dyn Machine> {
    load_with(listing, &Setup::default())
}

pub fn load_with(listing: &str, setup: &Setup) -> Box<dyn Machine> {
    octant_atari::load(&Source::new("TEST.LST", listing), setup)
        .unwrap_or_else(|error| panic!("{error}"))
}

/// A machine that has run as far as it can.
pub struct Run {
    pub machine: Box<dyn Machine>,
    pub stop: Stop,
}

impl Run {
    pub fn new(mut machine: Box<dyn Machine>, keys: &str) -> Self {
        let stop = run_unattended(&mut *machine, keys, HOUR);
        Self { machine, stop }
    }

    pub fn seconds(&self) -> f64 {
        self.machine.now().as_secs_f64()
    }

    /// BASIC's error number and the line, or zeros.
    pub fn error(&self) -> (u16, u32) {
        match &self.stop {
            Stop::Ended => (0, 0),
            Stop::Failed(failure) => match failure.kind {
                FailureKind::Error(number) => (number, failure.line.unwrap()),
                _ => panic!("{}", failure.message),
            },
            stop => panic!("the program did not end: {stop:?}"),
        }
    }
}

pub fn run(listing: &str) -> Run {
    Run::new(load(listing), "")
}

/// What a program that ends without an error prints.
#[track_caller]
pub fn output(listing: &str) -> String {
    let run = run(listing);
    assert_eq!((&run.stop, run.machine.warnings()), (&Stop::Ended, &[][..]));
    run.machine.output()
}

/// The number of the error that stops a program.
#[track_caller]
pub fn error(listing: &str) -> u16 {
    run(listing).error().0
}

/// With 6502 source assembled on page 6, at 1536.
pub fn load_with_code(listing: &str, assembly: &str) -> Box<dyn Machine> {
    let code = Preload::Assembly { source: Source::new("TEST.ASM", assembly), address: 1536 };
    load_with(listing, &Setup { preloads: vec![code], ..Setup::default() })
}

pub fn run_with_code(listing: &str, assembly: &str) -> Run {
    Run::new(load_with_code(listing, assembly), "")
}

/// Why a listing does not load.
#[track_caller]
pub fn refusal(listing: &str) -> String {
    let loaded = octant_atari::load(&Source::new("TEST.LST", listing), &Setup::default());
    loaded.err().expect("it loaded").brief()
}

pub fn site_text(machine: &dyn Machine, site: SiteId) -> String {
    let site = machine.sources().site(site);
    machine.sources().file(site.file).text()[site.span.range()].to_owned()
}

/// The index in a frame of a place measured from the corner of the normal playfield.
pub fn place(x: i32, y: i32) -> usize {
    ((y + 16) * 336 + x + 8) as usize
}
