//! One version of an entry, and how it becomes a running machine.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use octant_machine::{
    Diagnostic, DiagnosticKind, Machine, PeriodTime, Preload, Setup, Source, Span,
};

use crate::parameter::{self, Values};
use crate::{Archive, Cue, Entry, Language, Layout, Page, Store, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum VersionKind {
    /// Written for the exhibit.
    Reconstruction,
    /// As published or found, scanning errors and all.
    Original,
    /// An original with its scanning errors mended.
    Repaired,
    /// A visitor's.
    Edited,
}

impl fmt::Display for VersionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Reconstruction => "reconstruction",
            Self::Original => "original",
            Self::Repaired => "repaired",
            Self::Edited => "edited",
        })
    }
}

/// Spelled `original`, `edited`, `edited-2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub kind: VersionKind,
    /// Among the entry's versions of that kind, from 1.
    pub number: u32,
}

impl Version {
    pub fn first(kind: VersionKind) -> Self {
        Self { kind, number: 1 }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.number {
            1 => self.kind.fmt(f),
            number => f.pad(&format!("{}-{number}", self.kind)),
        }
    }
}

impl FromStr for Version {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        use VersionKind::*;
        let (name, number) = text.split_once('-').unwrap_or((text, "1"));
        let kinds = [Reconstruction, Original, Repaired, Edited];
        let kind = kinds.into_iter().find(|kind| kind.to_string() == name).ok_or(())?;
        Ok(Self { kind, number: number.parse().map_err(drop)? })
    }
}

/// One scanning error, mended.
#[derive(Clone, Debug)]
pub struct Correction {
    /// In the scan.
    pub span: Span,
    pub line: usize,
    pub scanned: String,
    pub mended: String,
    pub reason: String,
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` becomes `{}`: {}", self.scanned, self.mended, self.reason)
    }
}

#[derive(Clone, Debug)]
pub struct Listing {
    pub entry: Entry,
    pub version: Version,
    pub language: Language,
    pub source: Source,
    /// For a repaired version: what was changed in the scan.
    pub corrections: Vec<Correction>,
    /// Whether a parameter has been given another value than the version has.
    pub is_altered: bool,
}

/// What one run does differently from the manifest.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub values: Values,
    pub preloads: Vec<Preload>,
    pub model: Option<String>,
    pub seed: Option<u32>,
    pub time_of_day: Option<PeriodTime>,
}

/// A listing, ready to run.
pub struct Program {
    /// With the parameters' values written in.
    pub listing: Listing,
    pub machine: Box<dyn Machine>,
}

impl Listing {
    /// A file as it stands, outside any manifest.
    pub fn of_file(path: &Path, store: &Store) -> Result<Self, Diagnostic> {
        let archive = Archive::open(path, store)?;
        let only = archive.entries().next().filter(|_| archive.is_single_file());
        let entry = only.ok_or_else(|| {
            Diagnostic::error(
                DiagnosticKind::Usage,
                format!("{} is an exhibit, not a listing", path.display()),
            )
            .with_help("give it with --archive, and name one of its entries")
        })?;
        entry.listing(entry.own_version())
    }

    /// The name that [`Archive::resolve`](crate::Archive::resolve) finds it by.
    pub fn name(&self) -> String {
        format!("{}@{}", self.entry.id, self.version)
    }

    /// Whether the text goes beyond what is documented.
    pub fn is_conjecture(&self) -> bool {
        self.entry.is_conjecture() && self.version.kind == VersionKind::Reconstruction
    }

    /// Which version it is, as a label says it.
    pub fn standing(&self) -> String {
        if self.is_conjecture() { "conjecture".to_owned() } else { self.version.to_string() }
    }

    /// What a reader must know before drawing conclusions from a comparison of these.
    pub fn caveat<'a>(listings: impl IntoIterator<Item = &'a Self>) -> Option<&'static str> {
        listings.into_iter().any(Self::is_conjecture).then_some(
            "This compares conjecture, written for the exhibit. It is no evidence of what the author changed.",
        )
    }

    pub fn page(&self, layout: Layout) -> Page {
        Page::new(&self.source, self.language, layout)
    }

    pub fn suited_layout(&self) -> Layout {
        Layout::suiting(&self.source, self.language)
    }

    /// The time printed with the original, unless this is no longer the program that was timed.
    pub fn published_time(&self) -> Option<PeriodTime> {
        let applies = !self.is_altered && self.version.kind != VersionKind::Edited;
        self.entry.published_seconds.filter(|_| applies).map(PeriodTime::from_secs_f64)
    }

    /// With its scanning errors mended. `None` if there are none.
    pub fn repaired(&self) -> Option<Self> {
        if self.language != Language::AtariBasic {
            return None;
        }
        let repair = octant_atari::repair(&self.source);
        let version = Version { kind: VersionKind::Repaired, ..self.version };
        let located = |octant_atari::Correction { span, replacement, reason }| Correction {
            span,
            line: self.source.line_of(span.start),
            scanned: self.source.text()[span.range()].to_owned(),
            mended: replacement,
            reason,
        };
        (!repair.corrections.is_empty()).then(|| Self {
            version,
            source: Source::new(&format!("{}@{version}", self.entry.id), &repair.text),
            corrections: repair.corrections.into_iter().map(located).collect(),
            ..self.clone()
        })
    }

    /// Points to `octant repair`, if the listing looks damaged by a scanner.
    pub fn damage(&self) -> Option<Diagnostic> {
        let corrections = self.repaired()?.corrections;
        let (first, count) = (corrections.first()?, corrections.len());
        let places = if count == 1 { "place" } else { "places" };
        let message = format!("scanning errors seem to be in {count} {places}; here {first}");
        let help = format!("`octant repair {}` prints the mended listing", self.source.name());
        Some(
            Diagnostic::warning(DiagnosticKind::Damaged, message)
                .at(&self.source, first.span)
                .with_help(help),
        )
    }

    /// Where a parameter's number stands. One that the manifest does not declare is the first
    /// number assigned to a variable or constant of that name.
    pub fn place_of(&self, name: &str) -> Option<Span> {
        let declared = self.entry.parameters.iter().find(|p| p.name.eq_ignore_ascii_case(name));
        let anchors =
            declared.map_or_else(|| parameter::assignments_to(name).into(), |p| p.anchors());
        parameter::locate(&self.source, self.language, &anchors)
    }

    /// The words that set a parameter, such as `Radius = 150`.
    pub fn setting_of(&self, name: &str) -> Option<&str> {
        let number = self.place_of(name)?.range();
        let before = &self.source.text()[..number.start];
        let statement =
            before.trim_end_matches(['=', ':', ' ']).rfind([';', ':', '\n']).map_or(0, |at| at + 1);
        let words = self.source.text()[statement..number.end].trim();
        Some(words.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' '))
    }

    /// The diff against another entry, with the older on the left if that is known.
    pub fn diff_with(&self, id: &str) -> View {
        let other = self.entry.archive().entry(id).ok();
        let is_backup = |entry: &Entry| crate::language::extension(&entry.file) == "bak";
        let is_older = other.is_some_and(|other| match (&self.entry.date, &other.date) {
            _ if is_backup(&self.entry) != is_backup(&other) => is_backup(&self.entry),
            (Some(ours), Some(theirs)) if ours != theirs => ours < theirs,
            _ => self.entry.index() < other.index(),
        });
        if is_older {
            View::Diff(self.name(), id.to_owned())
        } else {
            View::Diff(id.to_owned(), self.name())
        }
    }

    pub fn value_of(&self, name: &str) -> Option<f64> {
        let number: String =
            self.source.text()[self.place_of(name)?.range()].split_whitespace().collect();
        number.parse().ok()
    }

    /// The same version with other numbers in its text.
    pub fn with_values(&self, values: &Values) -> Result<Self, Diagnostic> {
        values.iter().try_fold(self.clone(), |listing, (name, &value)| {
            let place = listing.place_of(name).ok_or_else(|| self.lacks(name))?;
            let source = parameter::replace(&listing.source, place, value)?;
            Ok(Self {
                is_altered: listing.is_altered || source != listing.source,
                source,
                ..listing
            })
        })
    }

    fn lacks(&self, name: &str) -> Diagnostic {
        let declared: Vec<&str> = self.entry.parameters.iter().map(|p| p.name.as_str()).collect();
        let help = match declared.as_slice() {
            [] => "name a variable or constant that the program sets to a number".to_owned(),
            names => format!("the manifest declares: {}", names.join(", ")),
        };
        Diagnostic::error(
            DiagnosticKind::UnknownName,
            format!("{} has no parameter `{name}`", self.source.name()),
        )
        .with_help(help)
    }

    /// Compiles the listing into a machine that is about to run it.
    pub fn load(&self, overrides: &Overrides) -> Result<Program, Diagnostic> {
        let Some(caller) = &self.entry.called_by else { return self.load_with(overrides, None) };
        let caller =
            self.entry.archive().resolve(caller).map_err(|e| self.entry.blame(e, caller))?;
        let Program { machine, .. } = caller.load_with(overrides, Some(self))?;
        Ok(Program { listing: self.clone(), machine })
    }

    /// `callee` takes the place of the preloaded file that it is a version of.
    fn load_with(
        &self,
        overrides: &Overrides,
        callee: Option<&Self>,
    ) -> Result<Program, Diagnostic> {
        let (entry, root) = (&self.entry, &self.entry.archive().0.root);
        let mut preloads = Vec::new();
        for spec in &entry.preload {
            preloads.push(match callee.filter(|callee| callee.entry.file == spec.file) {
                Some(callee) => {
                    Preload::Assembly { source: callee.source.clone(), address: spec.address }
                }
                None => preload(&root.shown(&spec.file), &entry.read(&spec.file)?, spec.address)?,
            });
        }
        preloads.extend(overrides.preloads.iter().cloned());
        let usual = Setup::default();
        let setup = Setup {
            seed: overrides.seed.unwrap_or(entry.seed),
            time_of_day: overrides.time_of_day.unwrap_or(usual.time_of_day),
            model: overrides.model.clone().or_else(|| entry.model.clone()),
            folder: root.beside(&entry.file),
            charset: entry.charset,
            preloads,
        };
        let listing = self.with_values(&overrides.values)?;
        let machine = match self.language {
            Language::Pascal => octant_pascal::load(&listing.source, &setup)?,
            Language::AtariBasic => octant_atari::load(&listing.source, &setup)?,
            Language::Assembly6502 => {
                let name = self.source.name();
                return Err(Diagnostic::error(
                    DiagnosticKind::NotAProgram,
                    format!("{name} is machine code, which BASIC must call"),
                )
                .with_help(format!("try `octant run CALLER.LST --load {name}@ADDRESS`")));
            }
        };
        Ok(Program { listing, machine })
    }
}

impl Overrides {
    pub fn of_cue(cue: &Cue) -> Self {
        Self {
            values: cue.set.clone(),
            time_of_day: cue.time_of_day.map(|time| time.0),
            ..Self::default()
        }
    }

    /// Puts a file into memory before the run: assembled if it ends in `.asm`, else as it is.
    pub fn preload(&mut self, name: &str, bytes: &[u8], address: u32) -> Result<(), Diagnostic> {
        preload(name, bytes, address).map(|preload| self.preloads.push(preload))
    }
}

fn preload(name: &str, bytes: &[u8], address: u32) -> Result<Preload, Diagnostic> {
    Ok(match Language::by_extension(name) {
        Some(language @ Language::Assembly6502) => {
            Preload::Assembly { source: language.read(name, bytes, None)?, address }
        }
        _ => Preload::Bytes { name: name.to_owned(), address, bytes: bytes.into() },
    })
}
