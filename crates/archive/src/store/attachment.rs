//! The stored versions of one archive: those that are attached to an entry, and those that are not.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use octant_machine::{Diagnostic, DiagnosticKind};

use super::matching::{Evidence, Matcher};
use super::record::{BUILT_IN_KEY, OWN_KEY};
use super::{Group, RECORD_NAME, entry_name, version_path};
use crate::{Archive, Entry, Version, VersionKind, lock};

/// Stored versions that belong to no entry of the open archive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unattached {
    /// Their folder within the data folder, by which `octant attach` names them.
    pub key: String,
    /// The id that their entry last had.
    pub id: String,
    /// Where its archive was, if that is known.
    pub location: Option<String>,
    pub versions: Vec<Version>,
    /// Whether they seem to be this archive's.
    pub is_lost: bool,
}

impl fmt::Display for Unattached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let versions: Vec<String> = self.versions.iter().map(Version::to_string).collect();
        write!(f, "{} of `{}`", versions.join(", "), self.id)?;
        self.location.iter().try_for_each(|location| write!(f, " in {location}"))
    }
}

impl Unattached {
    pub fn to_diagnostic(&self) -> Diagnostic {
        let message = format!("no entry is found for the stored versions {self}");
        Diagnostic::warning(DiagnosticKind::UnknownName, message)
            .with_help(format!("`octant attach {} --as ID` attaches them again", self.key))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Attachments {
    /// By the entry's index.
    folders: HashMap<usize, String>,
    others: Vec<Unattached>,
}

/// A version as its entry numbers it, and its file.
pub(crate) struct StoredFile {
    pub version: Version,
    pub(super) path: String,
}

impl Attachments {
    pub(super) fn folder_of(&self, entry: &Entry) -> Option<String> {
        self.folders.get(&entry.index()).cloned()
    }

    pub(super) fn of(archive: &Archive, matcher: &Matcher) -> Self {
        let (store, here) = (archive.store(), &archive.tree().origin.location);
        let mut groups = store.groups();
        groups.retain(|group| group.archive_key() != OWN_KEY || here.key() == OWN_KEY);
        if groups.is_empty() {
            return Self::default();
        }
        let by_entry_name: HashMap<String, Entry> =
            archive.all_entries().map(|entry| (entry_name(&entry.id), entry)).collect();
        let entry_for = |group: &Group| match &group.record {
            Some(_) if here.goes_by_id() => None,
            Some(record) => matcher.entry_for(record),
            // The built-in exhibit and the user's own programs keep their ids for good, and format 1
            // has only path and id.
            None if group.archive_key() == here.key() => {
                let entry = by_entry_name.get(group.entry_name())?;
                let fits = here.goes_by_id() || matcher.may_own(entry, &group.folder);
                fits.then(|| (Evidence::NewId, entry.clone()))
            }
            None => None,
        };
        let mut claims: Vec<_> = groups.iter().map(|group| (entry_for(group), group)).collect();
        claims.sort_by_key(|(claim, _)| claim.as_ref().map(|(evidence, _)| *evidence));
        let mut attachments = Self::default();
        for (claim, group) in claims {
            let free = claim.filter(|(_, entry)| !attachments.folders.contains_key(&entry.index()));
            if let Some((_, entry)) = free {
                attachments.folders.insert(entry.index(), group.folder.clone());
                if !here.goes_by_id()
                    && let Some(record) = matcher.updated(group.record.as_ref(), &entry)
                {
                    // A data folder that cannot be written still opens.
                    let _ = store.write_record(&group.folder, &record);
                }
                continue;
            }
            let copies = group.record.as_ref().map_or(&[][..], |record| &record.copies);
            let ours = copies.iter().find(|copy| copy.location == *here);
            let is_lost = match &group.record {
                None if group.archive_key() == here.key() => true,
                _ if here.goes_by_id() || group.archive_key() == BUILT_IN_KEY => false,
                None => by_entry_name.contains_key(group.entry_name()),
                Some(_) => copies.iter().any(|copy| matcher.seems_to_be_here(copy)),
            };
            let last = ours.or(copies.last());
            attachments.others.push(Unattached {
                key: group.folder.clone(),
                id: last.map_or_else(|| group.first_id(), |copy| copy.id.clone()),
                location: last.map(|copy| copy.location.path.clone()),
                versions: store.versions(&group.folder),
                is_lost: is_lost && !archive.is_single_file(),
            });
        }
        attachments
    }
}

impl Archive {
    fn attachments(&self) -> Arc<Attachments> {
        let mut cached = lock(&self.catalogue.attachments);
        cached.get_or_insert_with(|| Arc::new(Attachments::of(self, &Matcher::new(self)))).clone()
    }

    /// Looks again for the stored versions, which another process may have added to.
    pub fn reload_versions(&self) {
        *lock(&self.catalogue.attachments) = None;
    }

    /// Everything in the data folder that is attached to no entry of this archive.
    pub fn unattached(&self) -> Vec<Unattached> {
        self.attachments().others.clone()
    }

    /// Those of [`Archive::unattached`] that the user should hear of.
    pub fn lost_versions(&self) -> Vec<Unattached> {
        self.unattached().into_iter().filter(|group| group.is_lost).collect()
    }
}

impl Entry {
    pub(super) fn stored_folder(&self) -> Option<String> {
        self.archive().attachments().folder_of(self)
    }

    /// In order.
    pub(crate) fn stored(&self) -> Vec<StoredFile> {
        let Some(folder) = self.stored_folder() else { return Vec::new() };
        let versions = self.archive().store().versions(&folder);
        // The own file may have become the first original since these were numbered.
        let shift = u32::from(versions.contains(&self.own_version()));
        let file = |stored: Version| {
            let shift = if stored.kind == VersionKind::Original { shift } else { 0 };
            let version = Version { number: stored.number.saturating_add(shift), ..stored };
            StoredFile { version, path: version_path(&folder, stored) }
        };
        let files = versions.into_iter().map(file);
        files.filter(|file| self.archive().shows(file.version.kind)).collect()
    }

    pub(crate) fn read_stored(&self, file: &StoredFile) -> Result<Vec<u8>, Diagnostic> {
        self.archive().store().0.read(&file.path)
    }

    /// Moves the versions to this entry, after any that it has, and tells what they are now called.
    pub fn attach_again(&self, lost: &Unattached) -> Result<Vec<Version>, Diagnostic> {
        let store = self.archive().store();
        self.archive().reload_versions();
        if self.stored_folder().as_ref() == Some(&lost.key) {
            return Ok(self.stored().iter().map(|file| file.version).collect());
        }
        let versions = store.versions(&lost.key);
        let paths: Vec<String> = versions.iter().map(|&v| version_path(&lost.key, v)).collect();
        let mut moved = Vec::new();
        for (version, path) in versions.iter().zip(&paths) {
            moved.push(self.add_version(version.kind, &store.0.read(path)?)?);
        }
        // Only now that every copy is safe.
        paths.iter().try_for_each(|path| store.0.remove(path))?;
        if store.0.list(&lost.key).iter().any(|name| name == RECORD_NAME) {
            store.0.remove(&format!("{}/{RECORD_NAME}", lost.key))?;
        }
        self.archive().reload_versions();
        Ok(moved)
    }
}
