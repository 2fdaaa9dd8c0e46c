//! One program of an exhibit, and its versions.

use std::cell::LazyCell;
use std::ops::Deref;

use octant_machine::{Charset, CodePage, Diagnostic, DiagnosticKind};

use crate::manifest::Provenance;
use crate::{
    Archive, Date, EntrySpec, Language, Listing, Location, Opened, Version, VersionKind, checksum,
    fingerprint,
};

type OwnBytes = Result<Vec<u8>, Diagnostic>;

/// Dereferences to what the manifest says. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Entry {
    archive: Archive,
    index: usize,
}

impl Deref for Entry {
    type Target = EntrySpec;

    fn deref(&self) -> &EntrySpec {
        &self.archive.catalogue.manifest.entries[self.index]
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
    pub(crate) fn point_at(&self, problem: Diagnostic, value: &str) -> Diagnostic {
        self.archive.catalogue.places.point_at(problem, "entries", self.index, value)
    }

    /// Reads a file that this entry names.
    pub(crate) fn read(&self, file: &str) -> Result<Vec<u8>, Diagnostic> {
        self.archive.read(file).map_err(|problem| self.point_at(problem, file))
    }

    /// Its own, or else its archive's.
    pub fn code_page(&self) -> Option<CodePage> {
        self.code_page.or(self.archive.code_page())
    }

    /// All that the manifest says of how to run it.
    pub(crate) fn run_settings(&self) -> String {
        let files = (&self.file, self.charset, self.code_page(), self.dialect, &self.files);
        let machine = (&self.model, self.seed, &self.preload, &self.called_by, self.language);
        format!("{files:?}{machine:?}")
    }

    /// Changes with its settings and keys, and with the text and the choice of its default version.
    pub fn run_digest(&self) -> String {
        let bytes = self
            .bytes_of(
                self.latest_own_edit().or_else(|| self.import()).unwrap_or(self.own_version()),
            )
            .unwrap_or_default();
        let caller = self.called_by.as_ref().and_then(|id| self.archive.resolve(id).ok());
        let caller = caller.as_ref().map(|caller| caller.source.text());
        let rest = format!("{}{:?}", self.run_settings(), (&self.keys, self.executable(), caller));
        checksum(&[bytes, rest.into()].concat())
    }

    pub fn language(&self) -> Result<Language, Diagnostic> {
        self.language_by(&self.own_bytes())
    }

    /// Read when they are first needed.
    fn own_bytes(&self) -> LazyCell<OwnBytes, impl FnOnce() -> OwnBytes> {
        LazyCell::new(|| self.read(&self.file))
    }

    fn language_by(&self, own: &impl Deref<Target = OwnBytes>) -> Result<Language, Diagnostic> {
        match (self.language, Language::by_extension(&self.file)) {
            (Some(language), _) => Ok(language),
            (None, Some(language)) if language != Language::AtariBasic => Ok(language),
            (None, by_extension) => match &**own {
                Ok(bytes) => {
                    Language::of(&self.archive.display_name(&self.file), bytes, self.charset)
                }
                Err(problem) => by_extension.ok_or_else(|| problem.clone()),
            },
        }
    }

    /// The archive's own file, then imports (each followed by its repair, if it needs one), then
    /// edits, then its executable.
    pub fn versions(&self) -> Vec<Version> {
        let stored = self.stored().into_iter().map(|file| file.version);
        let with_repair = |version: Version| {
            let repaired = Version { kind: VersionKind::Repaired, ..version };
            let is_damaged =
                version.kind == VersionKind::Original && self.listing(repaired).is_ok();
            std::iter::once(version).chain(is_damaged.then_some(repaired))
        };
        let compiled = self.executable().map(|_| Version::first(VersionKind::Compiled));
        std::iter::once(self.own_version())
            .chain(stored)
            .flat_map(with_repair)
            .chain(compiled)
            .collect()
    }

    /// The imported original to show: the latest with the manifest's fingerprint, or else the
    /// latest of all. `None` if there is none, or only the archive's own file has the fingerprint.
    pub fn import(&self) -> Option<Version> {
        let stored = self.stored().into_iter().map(|file| file.version);
        let imports: Vec<Version> = stored.filter(|v| v.kind == VersionKind::Original).collect();
        let latest = *imports.last()?;
        let Some(known) = self.original.as_ref().and_then(|o| o.fingerprint.as_ref()) else {
            return Some(latest);
        };
        let is_known = |version: &Version| {
            self.listing(*version).is_ok_and(|listing| fingerprint(listing.source.text()) == *known)
        };
        let own_is_known = || self.kind == Provenance::Original && is_known(&self.own_version());
        imports.into_iter().rfind(is_known).or_else(|| (!own_is_known()).then_some(latest))
    }

    /// In one of the user's own programs, the edits are the program.
    fn latest_own_edit(&self) -> Option<Version> {
        if self.archive.tree().origin.location != Location::own_programs() {
            return None;
        }
        self.stored().into_iter().map(|file| file.version).rfind(|v| v.kind == VersionKind::Edited)
    }

    /// The latest edit of one of the user's own programs. Otherwise [`Entry::import`], repaired if
    /// it needs it; without one, [`Entry::own_listing`].
    pub fn default_listing(&self) -> Result<Listing, Diagnostic> {
        if let Some(edit) = self.latest_own_edit() {
            return self.listing(edit);
        }
        let Some(import) = self.import() else { return self.own_listing() };
        let scan = self.listing(import)?;
        Ok(scan.repaired().unwrap_or(scan))
    }

    pub(crate) fn listing_called(&self, name: &str) -> Result<Listing, Diagnostic> {
        let versions = self.versions();
        match name.parse().ok().filter(|version| versions.contains(version)) {
            Some(version) => self.listing(version),
            None => {
                let names: Vec<String> = versions.iter().map(Version::to_string).collect();
                Err(self.lacks_version(name).with_help(format!("it has: {}", names.join(", "))))
            }
        }
    }

    /// The file behind a version that is not derived from another.
    pub(crate) fn bytes_of(&self, version: Version) -> Result<Vec<u8>, Diagnostic> {
        if version == self.own_version() || version.kind == VersionKind::Compiled {
            return self.read(&self.file);
        }
        let file = self.stored().into_iter().find(|file| file.version == version);
        self.read_stored(&file.ok_or_else(|| self.lacks_version(&version.to_string()))?)
    }

    pub(crate) fn lacks_version(&self, name: &str) -> Diagnostic {
        let message = format!("`{}` has no version `{name}`", self.id);
        Diagnostic::error(DiagnosticKind::UnknownName, message)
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
        if version.kind == VersionKind::Compiled {
            return Ok(Listing { version, ..self.listing(self.own_version())? });
        }
        let own = self.own_bytes();
        let language = self.language_by(&own)?;
        let (name, charset) = match version.kind {
            _ if version == self.own_version() => {
                (self.archive.display_name(&self.file), self.charset)
            }
            VersionKind::Edited => (format!("{}@{version}", self.id), Some(Charset::Unicode)),
            _ => (format!("{}@{version}", self.id), None),
        };
        let bytes =
            if version == self.own_version() { own.clone()? } else { self.bytes_of(version)? };
        let mut source = language.read_with(&name, &bytes, charset, self.code_page())?;
        // Lines that an edit left alone still run from the SAVE file's tokens.
        if version.kind == VersionKind::Edited
            && let Ok(base) = self.listing(self.import().unwrap_or(self.own_version()))
        {
            source = source.edited_from(&base.source);
        }
        let opened = match version == self.own_version() {
            true => Opened::own_file(&bytes, &source),
            false => Opened::stored(self),
        };
        Ok(Listing {
            opened,
            entry: self.clone(),
            version,
            language,
            source,
            corrections: Vec::new(),
            is_altered: false,
        })
    }

    /// The ids that this entry is to be compared with, each pair named from one side only.
    pub fn comparisons(&self) -> Vec<&str> {
        let copies =
            self.archive.catalogue.near_copies.get().filter(|_| !self.archive.has_manifest());
        let copy_of = copies.and_then(|copies| copies.get(&self.id));
        let is_shown = |id: &&String| !self.archive.entry(id).is_ok_and(|other| other.hidden);
        let is_new = |id: &&String| {
            let is_paired =
                self.archive.entry(id).is_ok_and(|other| other.compare.contains(&self.id));
            !is_paired && !self.compare.contains(id)
        };
        self.compare
            .iter()
            .filter(is_shown)
            .chain(copy_of.filter(is_new))
            .map(String::as_str)
            .collect()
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
