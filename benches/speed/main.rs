//! Every figure in `docs/performance.md`, as Markdown tables.
//!
//! `cargo bench` runs them all, and `cargo bench -- history` the sections with that word in their
//! name. The window's section needs a display and Linux.

mod archives;
mod engines;
mod history;
mod site;
mod window;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

type Section = fn(&Bench);

const SECTIONS: [(&str, Section); 7] = [
    ("engines", engines::flat_out),
    ("compiling", engines::compiling),
    ("history", history::rewinding),
    ("probe", history::probing),
    ("archives", archives::scaling),
    ("site", site::exporting),
    ("window", window::frames),
];

/// A scratch folder, which is also the data folder.
struct Bench(tempfile::TempDir);

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_octant"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command
            .env("XDG_DATA_HOME", self.path(".data"))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    }

    /// As a whole process.
    fn time(&self, runs: usize, line: &str) -> Duration {
        median(runs, || {
            assert!(
                self.command(line).status().unwrap().code().is_some_and(|code| code < 2),
                "{line}"
            )
        })
    }

    fn built_in(&self) -> octant_archive::Archive {
        octant_archive::Archive::built_in(&octant_archive::Store::in_memory())
    }
}

fn reference(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference").join(name)
}

fn timed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

fn median(runs: usize, mut work: impl FnMut()) -> Duration {
    let mut times: Vec<Duration> = (0..runs).map(|_| timed(&mut work)).collect();
    times.sort();
    times[runs / 2]
}

fn ms(time: Duration) -> String {
    let millis = time.as_secs_f64() * 1e3;
    format!("{millis:.0$} ms", if millis < 1.0 { 2 } else { usize::from(millis < 100.0) })
}

fn table(headings: &[&str]) {
    println!("| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()));
}

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word)) {
            println!("\n## {name}\n");
            section(&Bench(tempfile::tempdir().unwrap()));
        }
    }
}
