//! `archive.ron`: what a curator writes. `docs/manifest.md` is the reference.

mod change;
mod date;
mod init;
mod read;
mod spans;
mod view;
mod write;

use std::collections::BTreeMap;

use octant_machine::{Charset, CodePage, PascalDialect};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

pub(crate) use self::change::changed;
pub use self::change::{Change, EntryField, StepField};
pub use self::date::{Date, TimeOfDay};
pub use self::init::manifest_for;
pub(crate) use self::read::{ItemSpans, read};
pub use self::view::View;
use crate::{Language, Parameter, Values};

/// The newest format that this release reads.
pub(crate) const FORMAT: u32 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename = "Archive")]
pub(crate) struct Manifest {
    pub format: u32,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub label: String,
    /// What the documents say of shared code, shown apart from what is computed. Markdown.
    #[serde(default)]
    pub documented_lineage: String,
    /// What the window opens on.
    pub opening: Option<View>,
    /// Of every DOS file whose entry names no other.
    pub code_page: Option<CodePage>,
    #[serde(default)]
    pub kiosk: KioskSpec,
    #[serde(default)]
    pub entries: Vec<EntrySpec>,
    #[serde(default)]
    pub races: Vec<Race>,
    #[serde(default)]
    pub tours: Vec<Tour>,
}

/// What a kiosk's visitors get.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Kiosk")]
pub struct KioskSpec {
    pub views: Vec<KioskView>,
    pub sound: bool,
}

impl Default for KioskSpec {
    fn default() -> Self {
        Self { views: KioskView::ALL.into(), sound: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum KioskView {
    Gallery,
    Instruments,
    Compare,
    Race,
    Lineage,
}

impl KioskView {
    pub const ALL: [Self; 5] =
        [Self::Gallery, Self::Instruments, Self::Compare, Self::Race, Self::Lineage];
}

impl std::fmt::Display for KioskView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}"))
    }
}

/// What an entry's own file is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Provenance {
    #[default]
    Original,
    /// Written later, from a documented method.
    Reconstruction,
    /// A reconstruction that goes beyond what is documented.
    Conjecture,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Entry")]
pub struct EntrySpec {
    pub id: String,
    pub title: String,
    pub file: String,
    /// Left out of lists, but still found by its name.
    pub hidden: bool,
    pub kind: Provenance,
    pub date: Option<Date>,
    /// Of the original, in bytes.
    pub size: Option<u64>,
    pub author: Option<String>,
    /// Where the program was published or found.
    pub source: Option<String>,
    /// The heading that it is listed under.
    pub group: String,
    /// Markdown.
    pub label: String,
    pub published_seconds: Option<f64>,
    /// The moment that the gallery shows.
    pub thumbnail_seconds: Option<f64>,
    /// Typed whenever it waits, for its pictures.
    pub keys: String,
    pub original: Option<Original>,
    /// SHA-256 of `file`.
    pub checksum: Option<String>,
    /// Entries worth a diff against this one.
    pub compare: Vec<String>,
    pub language: Option<Language>,
    pub charset: Option<Charset>,
    pub code_page: Option<CodePage>,
    pub dialect: Option<PascalDialect>,
    /// For a name that the program gives, the path of the file to take.
    pub files: BTreeMap<String, String>,
    pub model: Option<String>,
    pub seed: u32,
    pub preload: Vec<PreloadSpec>,
    /// For machine code: the entry that preloads and calls it.
    pub called_by: Option<String>,
    pub parameters: Vec<Parameter>,
    /// Of the circle whose radius is the parameter `radius`.
    pub centre: Option<(f64, f64)>,
}

/// How `octant import` knows the original of a reconstructed entry.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Original {
    pub fingerprint: Option<String>,
    pub name: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Preload")]
pub struct PreloadSpec {
    pub file: String,
    pub address: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Race {
    pub id: String,
    pub title: String,
    #[serde(default)]
    pub label: String,
    pub lanes: Vec<Lane>,
}

impl Race {
    pub const LANES: std::ops::RangeInclusive<usize> = 2..=8;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lane {
    /// An id, with `@VERSION` if it is not the default one.
    pub entry: String,
    pub title: Option<String>,
    /// The PC to run it on, in place of the entry's.
    pub model: Option<String>,
    #[serde(default)]
    pub set: Values,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tour {
    pub id: String,
    pub title: String,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub title: String,
    /// Markdown.
    pub text: String,
    pub view: View,
    #[serde(default)]
    pub cue: Cue,
    /// How long a kiosk stays on this step.
    pub seconds: Option<f32>,
}

/// How a view is set up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cue {
    pub set: Values,
    pub time_of_day: Option<TimeOfDay>,
    /// Typed whenever the program waits for a key.
    pub keys: String,
    /// Skip to this many period seconds, or to the end if that comes first.
    pub skip_to: Option<f64>,
    /// Period seconds for each real one.
    #[serde(deserialize_with = "speed")]
    pub speed: Option<f64>,
    /// The frame pixel to centre on, and the magnification.
    pub zoom: Option<(f32, f32, f32)>,
    pub square_pixels: Option<bool>,
    pub panel: Option<Panel>,
    /// For a diff: start at the first change from this line of the new file on.
    pub line: Option<usize>,
}

fn speed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    match Option::<f64>::deserialize(deserializer)? {
        Some(speed) if !(1e-6..=1e6).contains(&speed) => {
            Err(D::Error::custom("a speed is from 0.000001 to 1000000"))
        }
        speed => Ok(speed),
    }
}

/// What is shown beside an entry's screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Panel {
    #[default]
    Source,
    Variables,
    Memory,
}
