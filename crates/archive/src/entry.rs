//! One program of an exhibit, and its versions.

use std::ops::Deref;

use octant_machine::{Charset, Diagnostic, DiagnosticKind};

use crate::manifest::Provenance;
use crate::{Archive, Date, EntrySpec, Language, Listing, Version, VersionKind, write_atomically};

/// Dereferences to what the manifest says. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Entry {
    archive: Archive,
    index: usize,
}

impl Deref for Entry {
    type Target = EntrySpec;

    fn deref(&self) -> &EntrySpec {
        &self.archive.0.manifest.entries[self.index]
    }
}

impl EntrySpec {
    pub fn file_name(&self) -> &str {
        self.file.rsplit('/').next().unwrap_or(&self.file)
    }

    /// Date, size, author and source, as far as they are known.
    pub fn facts(&self) -> Vec<String> {
        let date = self.date.as_ref().map(Date::to_string);
        let size = self.size.map(|size| format!("{size} bytes"));
        [date, size, self.author.clone(), self.source.clone()].into_iter().flatten().collect()
    }

    pub fn is_conjecture(&self) -> bool {
        self.kind == Provenance::Conjecture
    }

    /// The version that the archive's own file is.
    pub fn own_version(&self) -> Version {
        Version::first(match self.kind {
            Provenance::Original => VersionKind::Original,
            Provenance::Reconstruction | Provenance::Conjecture => VersionKind::Reconstruction,
        })
    }
}

impl Entry {
    pub(crate) fn new(archive: Archive, index: usize) -> Self {
        Self { archive, index }
    }

    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    /// Its place in the manifest.
    pub(crate) fn index(&self) -> usize {
        self.index
    }

    /// Points a problem at the string `value` in this entry's part of the manifest.
    pub(crate) fn blame(&self, problem: Diagnostic, value: &str) -> Diagnostic {
        self.archive.0.places.blame(problem, "entries", self.index, value)
    }

    /// Reads a file that this entry names.
    pub(crate) fn read(&self, file: &str) -> Result<Vec<u8>, Diagnostic> {
        if let Some(bytes) = &self.archive.0.named_file {
            return Ok(bytes.clone());
        }
        self.archive.0.root.read(file).map_err(|problem| self.blame(problem, file))
    }

    pub fn language(&self) -> Result<Language, Diagnostic> {
        match self.language.or_else(|| Language::by_extension(&self.file)) {
            Some(language) => Ok(language),
            None => Language::of(&self.archive.0.root.shown(&self.file), &self.read(&self.file)?),
        }
    }

    /// The archive's own file, then imports (each followed by its repair, if it needs one), then
    /// edits.
    pub fn versions(&self) -> Vec<Version> {
        let stored = self.archive.0.store.versions(&self.id);
        let with_repair = |version: Version| {
            let repaired = Version { kind: VersionKind::Repaired, ..version };
            let is_damaged =
                version.kind == VersionKind::Original && self.listing(repaired).is_ok();
            std::iter::once(version).chain(is_damaged.then_some(repaired))
        };
        std::iter::once(self.own_version()).chain(stored).flat_map(with_repair).collect()
    }

    /// The latest imported original, if there is one.
    pub fn import(&self) -> Option<Version> {
        let stored = self.archive.0.store.versions(&self.id);
        stored.into_iter().rfind(|version| version.kind == VersionKind::Original)
    }

    /// The latest import, repaired if it needs it; without one, the archive's own file as it is.
    pub fn default_listing(&self) -> Result<Listing, Diagnostic> {
        let Some(import) = self.import() else { return self.listing(self.own_version()) };
        let scan = self.listing(import)?;
        Ok(scan.repaired().unwrap_or(scan))
    }

    pub(crate) fn listing_called(&self, name: &str) -> Result<Listing, Diagnostic> {
        let versions = self.versions();
        match name.parse().ok().filter(|version| versions.contains(version)) {
            Some(version) => self.listing(version),
            None => {
                let names: Vec<String> = versions.iter().map(Version::to_string).collect();
                Err(Diagnostic::error(
                    DiagnosticKind::UnknownName,
                    format!("`{}` has no version `{name}`", self.id),
                )
                .with_help(format!("it has: {}", names.join(", "))))
            }
        }
    }

    pub fn listing(&self, version: Version) -> Result<Listing, Diagnostic> {
        if version.kind == VersionKind::Repaired {
            let scan = self.listing(Version { kind: VersionKind::Original, ..version })?;
            let nothing = || {
                Diagnostic::error(
                    DiagnosticKind::UnknownName,
                    format!("`{}` needs no repair", self.id),
                )
            };
            return scan.repaired().ok_or_else(nothing);
        }
        let language = self.language()?;
        let source = if version == self.own_version() {
            let name = self.archive.0.root.shown(&self.file);
            language.read(&name, &self.read(&self.file)?, self.charset)?
        } else {
            let charset = (version.kind == VersionKind::Edited).then_some(Charset::Unicode);
            let bytes = crate::read_file(&self.archive.0.store.path(&self.id, version))?;
            language.read(&format!("{}@{version}", self.id), &bytes, charset)?
        };
        Ok(Listing {
            entry: self.clone(),
            version,
            language,
            source,
            corrections: Vec::new(),
            is_altered: false,
        })
    }

    pub(crate) fn add_original(&self, bytes: &[u8]) -> Result<Version, Diagnostic> {
        let lowest = if self.kind == Provenance::Original { 2 } else { 1 };
        self.archive.0.store.add(&self.id, VersionKind::Original, lowest, bytes)
    }

    /// Stores `text` as a new edit, or in place of an earlier one. Nothing else can be replaced.
    pub fn save_edit(&self, text: &str, earlier: Option<Version>) -> Result<Version, Diagnostic> {
        let store = &self.archive.0.store;
        match earlier.filter(|version| version.kind == VersionKind::Edited) {
            Some(version) => {
                write_atomically(&store.path(&self.id, version), text.as_bytes()).map(|()| version)
            }
            None => store.add(&self.id, VersionKind::Edited, 1, text.as_bytes()),
        }
    }

    /// The ids that this entry is to be compared with, each pair named from one side only.
    pub fn comparisons(&self) -> Vec<&str> {
        let copy_of = self.archive.0.near_copies.get().and_then(|copies| copies.get(&self.id));
        let is_new = |id: &&String| {
            let is_paired =
                self.archive.entry(id).is_ok_and(|other| other.compare.contains(&self.id));
            !is_paired && !self.compare.contains(id)
        };
        self.compare.iter().chain(copy_of.filter(is_new)).map(String::as_str).collect()
    }

    /// The entries that are paired with this one, from either side.
    pub fn partners(&self) -> Vec<Entry> {
        let ours = self.comparisons();
        let pairs =
            |other: &Entry| ours.contains(&&*other.id) || other.comparisons().contains(&&*self.id);
        self.archive.entries().filter(pairs).collect()
    }

    /// How to attach the original, if the entry lacks one.
    pub fn import_advice(&self) -> Option<String> {
        let original = self.original.as_ref().filter(|_| self.import().is_none())?;
        let how = match (&original.fingerprint, &original.name) {
            (Some(_), _) => "save the page it was published on, and use File > Import".to_owned(),
            (None, Some(name)) => format!("if you have {name}, use File > Import"),
            (None, None) => format!("if you have it, run: octant import FILE --as {}", self.id),
        };
        Some(format!("To add the original, {how}."))
    }
}
