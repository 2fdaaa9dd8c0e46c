//! Running a program up to its picture, once for its own page and all of its diffs.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use octant_archive::{Cue, Excerpt, Listing, Overrides, Program, UsedFiles, checksum};
use octant_machine::{Diagnostic, Frame, PeriodTime};
use octant_player::{Film, RunResult, TIME_LIMIT, Worker};

use super::lock;
use super::poster::{Animation, Still};

/// About 200 MB. A program whose frame finds no room is run again for its diffs.
const MOST_FRAMES: usize = 600;

pub struct Shot {
    pub program: Program,
    pub result: RunResult,
    pub animation: Option<Animation>,
}

/// The program with its own files alone. One that lists a directory would otherwise show the names
/// of files that are not published.
pub fn on_excerpt(program: &Program, cue: &Cue) -> Result<Program, Diagnostic> {
    let (excerpt, contents) = Excerpt::of([&program.files]);
    excerpt.open(&contents)?.resolve(&program.listing.name())?.load(&Overrides::of_cue(cue))
}

impl Shot {
    pub fn of(program: Program, cue: &Cue, worker: &Worker) -> Result<Self, Diagnostic> {
        let shot = Self::take(program, cue, worker)?;
        if !shot.program.files.has_listed_a_directory() {
            return Ok(shot);
        }
        Self::take(on_excerpt(&shot.program, cue)?, cue, worker)
    }

    fn take(program: Program, cue: &Cue, worker: &Worker) -> Result<Self, Diagnostic> {
        let (film, result) = match cue.skip_to.map(PeriodTime::from_secs_f64) {
            Some(moment) => {
                let film = || Film::of(&program, &cue.keys, worker);
                (film(), film().result_at(moment.min(TIME_LIMIT)))
            }
            None => Film::with_picture(&program, worker),
        };
        Ok(Self { animation: Animation::of(film, &result)?, result, program })
    }
}

#[derive(Clone)]
pub struct KeptShot {
    pub result: RunResult,
    pub still: Still,
    pub files: UsedFiles,
}

#[derive(Default)]
pub struct Shots {
    keys: Mutex<HashMap<String, String>>,
    kept: Mutex<HashMap<String, KeptShot>>,
    /// By the still's address. Many programs end on the same screen.
    frames: Mutex<HashMap<String, Arc<Frame>>>,
}

impl Shots {
    /// Changes with all that decides the picture, but for files that are read as it runs.
    pub fn key(&self, listing: &Listing, cue: &Cue) -> String {
        let name =
            serde_json::json!((listing.name(), &cue.set, cue.time_of_day, &cue.keys, cue.skip_to))
                .to_string();
        if let Some(key) = lock(&self.keys).get(&name) {
            return key.clone();
        }
        let (program, files) = listing.try_load(&Overrides::of_cue(cue));
        let inputs =
            serde_json::json!((&name, Excerpt::of([&files]).0, program.err().map(|it| it.brief())));
        lock(&self.keys).entry(name).or_insert(checksum(inputs.to_string().as_bytes())).clone()
    }

    pub fn keep(&self, key: String, Shot { program, result, .. }: Shot, still: &Still) {
        let mut frames = lock(&self.frames);
        if frames.len() < MOST_FRAMES {
            frames.entry(still.address.clone()).or_insert_with(|| result.frame.clone());
        }
        let frame = frames.get(&still.address).filter(|&frame| *frame == result.frame);
        // A program that runs on its excerpt would be compared as it runs on the whole archive.
        if let Some(frame) = frame.filter(|_| !program.files.has_listed_a_directory()) {
            let result = RunResult { frame: frame.clone(), picture: None, ..result };
            lock(&self.kept)
                .insert(key, KeptShot { result, still: still.clone(), files: program.files });
        }
    }

    pub fn get(&self, key: &str) -> Option<KeptShot> {
        lock(&self.kept).get(key).cloned()
    }
}
