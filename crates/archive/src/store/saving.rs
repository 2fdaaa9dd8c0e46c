//! Adding to a program's stored versions.

use std::sync::{Arc, Mutex};

use octant_machine::{Diagnostic, Source};

use super::matching::Matcher;
use super::{Attachments, version_path};
use crate::{Entry, Listing, Version, VersionKind, checksum, lock};

/// Which program a listing was read from. Its file may since have been replaced or moved.
#[derive(Clone, Debug, Default)]
pub struct Opened(Arc<Reading>);

#[derive(Debug, Default)]
struct Reading {
    /// The checksum and text that the archive's own file had.
    own_file: Option<(String, Source)>,
    /// That of its stored versions, once it is known.
    folder: Mutex<Option<String>>,
}

impl Opened {
    pub(crate) fn own_file(bytes: &[u8], source: &Source) -> Self {
        let own_file = Some((checksum(bytes), source.clone()));
        Self(Arc::new(Reading { own_file, ..Reading::default() }))
    }

    pub(crate) fn stored(entry: &Entry) -> Self {
        Self(Arc::new(Reading { own_file: None, folder: Mutex::new(entry.stored_folder()) }))
    }

    /// The folder of the program's versions. A new one is given its record.
    fn folder(&self, entry: &Entry) -> Result<String, Diagnostic> {
        let (archive, store) = (entry.archive(), entry.archive().store());
        let mut known = lock(&self.0.folder);
        if let Some(folder) = known.clone().filter(|folder| !store.versions(folder).is_empty()) {
            return Ok(folder);
        }
        let mut matcher = Matcher::new(archive);
        if let Some((checksum, source)) = &self.0.own_file {
            matcher.assume(entry, checksum, source);
        }
        let here = &archive.tree().origin.location;
        let folder = match Attachments::of(archive, &matcher).folder_of(entry) {
            Some(folder) => folder,
            None => {
                let folder = store.unused_folder(here.key(), &entry.id);
                if !here.goes_by_id()
                    && let Some(record) = matcher.updated(None, entry)
                {
                    store.write_record(&folder, &record)?;
                }
                folder
            }
        };
        Ok(known.insert(folder).clone())
    }
}

impl Entry {
    /// Stores a further version. Nothing is ever replaced.
    pub(crate) fn add_version(
        &self,
        kind: VersionKind,
        bytes: &[u8],
    ) -> Result<Version, Diagnostic> {
        self.add_to(&Opened::default().folder(self)?, kind, bytes)
    }

    fn add_to(&self, folder: &str, kind: VersionKind, bytes: &[u8]) -> Result<Version, Diagnostic> {
        let store = self.archive().store();
        let taken = store.versions(folder).into_iter().chain([self.own_version()]);
        let last = taken.filter(|taken| taken.kind == kind).map(|taken| taken.number).max();
        let stored = Version { kind, number: last.unwrap_or(0).saturating_add(1) };
        let path = version_path(folder, stored);
        store.0.create(&path, bytes)?;
        self.archive().reload_versions();
        let added = self.stored().into_iter().find(|file| file.path == path);
        Ok(added.map_or(stored, |file| file.version))
    }
}

impl Listing {
    /// Stores `text` as a new edit of the program that this was read from, or in place of an
    /// earlier one. Nothing else can be replaced.
    pub fn save_edit(&self, text: &str, earlier: Option<Version>) -> Result<Version, Diagnostic> {
        let (folder, store) = (self.opened.folder(&self.entry)?, self.entry.archive().store());
        let is_stored_edit = |version: &Version| {
            version.kind == VersionKind::Edited && store.versions(&folder).contains(version)
        };
        match earlier.filter(is_stored_edit) {
            Some(edit) => {
                store.0.replace(&version_path(&folder, edit), text.as_bytes()).map(|()| edit)
            }
            None => self.entry.add_to(&folder, VersionKind::Edited, text.as_bytes()),
        }
    }
}
