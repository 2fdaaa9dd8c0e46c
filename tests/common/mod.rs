//! Running the real binary in a folder of its own.

#![allow(dead_code, reason = "each test binary uses its own part")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use octant_machine::Picture;
use serde_json::Value;

pub struct Outcome {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn complains(self, words: &[&str]) -> Self {
        for word in words {
            assert!(self.err.contains(word), "`{word}` is not in:\n{}", self.err);
        }
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.exits(0).out).unwrap()
    }
}

/// A working folder and an empty data folder, with no display.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn rename(&self, from: &str, to: &str) -> &Self {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
        self
    }

    /// A whole folder.
    pub fn copy(&self, from: &Path, to: &str) -> &Self {
        for item in fs::read_dir(from).unwrap().flatten() {
            let to = format!("{to}/{}", item.file_name().display());
            match fs::read(item.path()) {
                Ok(bytes) => self.write(&to, bytes),
                Err(_) => self.copy(&item.path(), &to),
            };
        }
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is cut at its spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_octant"));
        command.args(line.split_whitespace()).current_dir(self.0.path()).env_remove("DISPLAY");
        command
            .env_remove("WAYLAND_DISPLAY")
            .env("PULSE_SERVER", format!("unix:{}", self.path(".no-sound").display()));
        command.env("XDG_DATA_HOME", self.path(".data")).env("HOME", self.path(".home"));
        command
    }

    pub fn octant(&self, line: &str) -> Outcome {
        finish(&mut self.command(line))
    }

    /// The report and the picture of `octant run`, whatever its exit code.
    pub fn run(&self, arguments: &str) -> (Value, Picture) {
        let outcome =
            self.octant(&format!("run {arguments} --report report.json --indices indices.png"));
        assert!(outcome.code < 2, "{}", outcome.err);
        (
            serde_json::from_str(&self.read("report.json")).unwrap(),
            picture(&self.path("indices.png")),
        )
    }
}

pub fn finish(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Outcome {
        code: output.status.code().unwrap(),
        out: text(&output.stdout),
        err: text(&output.stderr),
    }
}

pub fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn reference(name: &str) -> PathBuf {
    in_checkout("tests/reference").join(name)
}

pub fn picture(path: &Path) -> Picture {
    Picture::from_png(&fs::read(path).unwrap()).unwrap()
}

#[track_caller]
pub fn assert_draws(drawn: &Picture, name: &str) {
    assert_eq!(drawn.differing_pixels(&picture(&reference(name))), Some(0), "against {name}");
}

/// COMPUTE! Programs 1 to 5 on the reference machine, from `atari/circles/cases.tsv`.
pub const MEASURED_SECONDS: [f64; 5] = [60.2176, 10.2013, 17.1354, 4.3214, 3.1229];

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// One field of each object in an array.
pub fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

/// The ids of the files that share the routine `name`, sorted.
pub fn family(lineage: &Value, name: &str) -> Vec<String> {
    let is_named = |family: &&Value| family["routine"].as_str().unwrap().eq_ignore_ascii_case(name);
    let family =
        lineage.as_array().unwrap().iter().find(is_named).unwrap_or_else(|| panic!("{lineage:#}"));
    let mut ids: Vec<String> = serde_json::from_value(column(&family["members"], "id")).unwrap();
    ids.sort();
    ids
}

/// The files in which the 1995 account finds the circle routine.
pub const CIRCLE_FAMILY: [&str; 8] =
    ["all", "all-bak", "circle", "fun", "fun1", "fun1-bak", "fun2", "time"];
