//! One version of an entry, as text.

use std::fmt;

use octant_machine::{Diagnostic, DiagnosticKind, PeriodTime, Source, Span};

use crate::parameter::{self, Values};
use crate::{Entry, Language, Layout, Opened, Page, Version, VersionKind, View};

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
    pub opened: Opened,
}

impl Listing {
    /// The name that [`Archive::resolve`](crate::Archive::resolve) finds it by.
    pub fn name(&self) -> String {
        format!("{}@{}", self.entry.id, self.version)
    }

    /// Its file as it is stored, or its text if it has been repaired or altered.
    pub fn bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        if self.is_altered || self.version.kind == VersionKind::Repaired {
            return Ok(self.source.text().into());
        }
        self.entry.bytes_of(self.version)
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
        if self.is_compiled() {
            return None;
        }
        let declared = self.entry.parameters.iter().find(|p| p.name.eq_ignore_ascii_case(name));
        let anchors = declared.map(|parameter| parameter.anchors()).unwrap_or_default();
        parameter::locate(&self.source, self.language, name, &anchors)
    }

    /// The names that could become a parameter, in order, each with its value.
    pub fn assigned_numbers(&self) -> Vec<(String, f64)> {
        let assigned = parameter::assigned(&self.source, self.language).into_iter();
        let valued = assigned.filter_map(|(name, span)| Some((name, self.number_at(span)?)));
        valued.filter(|_| !self.is_compiled()).collect()
    }

    fn number_at(&self, span: Span) -> Option<f64> {
        self.source.text()[span.range()].split_whitespace().collect::<String>().parse().ok()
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
        self.number_at(self.place_of(name)?)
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
        if !self.is_compiled()
            && let Some(refusal) = parameter::refusal(&self.source, self.language, name)
        {
            return refusal;
        }
        let declared: Vec<&str> = self.entry.parameters.iter().map(|p| p.name.as_str()).collect();
        let help = match declared.as_slice() {
            _ if self.is_compiled() => "an executable cannot be changed".to_owned(),
            [] => "name a variable or constant that the program sets to a number".to_owned(),
            names => format!("the manifest declares: {}", names.join(", ")),
        };
        Diagnostic::error(
            DiagnosticKind::UnknownName,
            format!("{} has no parameter `{name}`", self.source.name()),
        )
        .with_help(help)
    }
}
