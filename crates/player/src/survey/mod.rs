//! Sorting an archive's programs by what they do when they are run.

mod arrange;
mod trial;

use std::collections::{HashMap, HashSet};

use octant_archive::{Archive, Entry, Overrides, Role};
use serde::{Deserialize, Serialize};

pub use self::arrange::{Arrangement, Order, arrange};
use crate::{RunInputs, Worker};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Outcome {
    Draws,
    Text,
    Waits,
    Error,
    DoesNotCompile,
    OtherLanguage,
}

impl Outcome {
    pub const ALL: [Self; 6] = [
        Self::Draws,
        Self::Text,
        Self::Waits,
        Self::Error,
        Self::DoesNotCompile,
        Self::OtherLanguage,
    ];

    /// As JSON and CSV spell it.
    pub fn key(self) -> &'static str {
        ["draws", "text", "waits", "error", "does_not_compile", "other_language"][self as usize]
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::Draws => "Draw",
            Self::Text => "Print text",
            Self::Waits => "Wait for input",
            Self::Error => "Stop with an error",
            Self::DoesNotCompile => "Do not compile",
            Self::OtherLanguage => "In another language",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Triage {
    pub outcome: Outcome,
    /// The same for programs that fail alike, such as `needs UNIT3D`.
    pub cause: Option<String>,
    /// What had to be typed before it drew.
    pub keys: String,
    /// From 0 to 1: the detail, colours and contrast of its best picture.
    pub score: f32,
    /// Whether its executable ran, since its source does not compile.
    pub is_compiled: bool,
    /// The id of the best identical or near copy with the same outcome.
    pub copy_of: Option<String>,
}

impl Triage {
    fn new(outcome: Outcome, cause: Option<String>) -> Self {
        Self { outcome, cause, keys: String::new(), score: 0.0, is_compiled: false, copy_of: None }
    }
}

/// One entry's result and all that it rests on, fit to be cached.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Examination {
    inputs: RunInputs,
    /// The files that it is compiled with.
    uses: Vec<String>,
    /// `None` for a unit or an include.
    triage: Option<Triage>,
}

impl Examination {
    pub fn of(entry: &Entry, worker: &Worker) -> Self {
        let listing = match entry.default_listing() {
            Ok(listing) => listing,
            Err(problem) => {
                let triage = trial::refusal(entry, &problem, &[]);
                return Self { inputs: RunInputs::unread(entry), uses: Vec::new(), triage };
            }
        };
        let (program, files) = listing.try_load(&Overrides::default());
        let uses = files.lookups().into_iter().filter_map(|lookup| lookup.taken).collect();
        let triage = match program {
            Ok(program) => Some(trial::run(&program, worker)),
            Err(problem) => trial::refusal(entry, &problem, &files.lookups()),
        };
        Self { inputs: RunInputs::of(&listing, &files), uses, triage }
    }

    /// Whether examining `entry` now would give the same.
    pub fn holds_for(&self, entry: &Entry) -> bool {
        self.inputs.hold_for(entry)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// By id. `None` for a unit or an include.
    results: HashMap<String, Option<Triage>>,
    copies: HashMap<String, usize>,
    included: HashSet<String>,
    total: usize,
    is_finished: bool,
}

impl Survey {
    pub fn new(entries: usize) -> Self {
        Self { total: entries, ..Self::default() }
    }

    pub fn add(&mut self, entry: &Entry, examination: &Examination) {
        self.included.extend(examination.uses.iter().filter(|used| **used != entry.file).cloned());
        self.results.insert(entry.id.clone(), examination.triage.clone());
    }

    /// Works out what needs every entry: which are copies, and which are includes after all.
    pub fn finish(&mut self, archive: &Archive, worker: &Worker) {
        let earlier = archive.near_copies(worker);
        // Each entry's earliest copy. An entry is a copy only of one before it in date order.
        let mut first_of: HashMap<&str, &str> = HashMap::new();
        let mut families: HashMap<(String, Outcome), Vec<(String, f32)>> = HashMap::new();
        for entry in archive.all_entries() {
            let Some(result) = self.results.get_mut(&entry.id) else { continue };
            let is_include = |triage: &mut Triage| {
                triage.outcome == Outcome::DoesNotCompile && self.included.contains(&entry.file)
            };
            result.take_if(is_include);
            let Some(triage) = result else { continue };
            let (mut first, mut passed) = (entry.id.as_str(), Vec::new());
            let mut root = None;
            while let Some((id, before)) = earlier.get_key_value(first) {
                passed.push(id.as_str());
                let next = first_of.get(id.as_str()).copied().unwrap_or(before);
                (first, root) = (next, Some(next));
            }
            first_of.extend(passed.into_iter().zip(root.into_iter().cycle()));
            let family = families.entry((first.to_owned(), triage.outcome)).or_default();
            family.push((entry.id.clone(), triage.score));
        }
        for mut family in families.into_values().filter(|family| family.len() > 1) {
            // Of equals, a backup stands for the others last.
            let is_backup = |id: &str| id.to_lowercase().ends_with(".bak");
            family.sort_by(|a, b| b.1.total_cmp(&a.1).then(is_backup(&a.0).cmp(&is_backup(&b.0))));
            let (best, _) = family.remove(0);
            for (id, _) in &family {
                let triage = self.results.get_mut(id).and_then(Option::as_mut);
                triage.into_iter().for_each(|triage| triage.copy_of = Some(best.clone()));
            }
            self.copies.insert(best, family.len());
        }
        self.is_finished = true;
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// `None` for a unit, an include, and an entry that has not been tried yet.
    pub fn get(&self, id: &str) -> Option<&Triage> {
        self.results.get(id)?.as_ref()
    }

    pub fn has_tried(&self, id: &str) -> bool {
        self.results.contains_key(id)
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.results.values().flatten().filter(|triage| triage.outcome == outcome).count()
    }

    /// How many entries have been tried, and of how many.
    pub fn progress(&self) -> (usize, usize) {
        (self.results.len(), self.total)
    }

    /// How many others this entry is the best copy of.
    pub fn copies_of(&self, id: &str) -> usize {
        self.copies.get(id).copied().unwrap_or(0)
    }

    /// The manifest's, or else those that made it draw.
    pub fn keys_for<'a>(&'a self, entry: &'a Entry) -> &'a str {
        let found = self.get(&entry.id).filter(|_| entry.keys.is_empty());
        found.map_or(&entry.keys, |triage| &triage.keys)
    }
}

fn is_part_of_a_program(entry: &Entry) -> bool {
    matches!(entry.role(), Role::Unit | Role::Include)
}
