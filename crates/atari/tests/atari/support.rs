//! What the tests share.

use std::collections::HashMap;
use std::path::PathBuf;

use octant_machine::{
    FailureKind, Machine, PeriodTime, Picture, Setup, Source, Stop, run_unattended,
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
