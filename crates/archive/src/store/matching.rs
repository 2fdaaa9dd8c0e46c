//! Which entry of an archive a group of stored versions belongs to.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use octant_machine::{Charset, Source};

use super::likeness::{Compared, are_alike, is_edit_of};
use super::record::{KnownCopy, Record};
use super::version_path;
use crate::fingerprint::checksum;
use crate::manifest::Provenance;
use crate::{Archive, Entry, Version, VersionKind};

/// Why an entry is taken for the recorded program, the strongest reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    Unchanged,
    /// The same file at the same place, under another id.
    NewId,
    /// At the same place, with mostly the same text or none that can be read.
    Edited,
    /// From here on the bytes are the same, and the archive may be a copy.
    SameFileAndId,
    SameFile,
    SameId,
    SameFileName,
    Renamed,
    /// Mostly the same text under the same id or path, and the recorded archive is gone.
    MovedAndEdited,
}

pub(super) struct Matcher<'a> {
    archive: &'a Archive,
    /// By id, and by the file's name.
    by_name: HashMap<String, Vec<Entry>>,
    checksums: RefCell<HashMap<usize, Option<String>>>,
    /// Reads every file, so it is made only when a name does not lead to the program.
    by_checksum: OnceCell<HashMap<String, Vec<Entry>>>,
    /// An entry's index and the text that stands for its file.
    assumed: Option<(usize, Source)>,
}

fn file_name(file: &str) -> String {
    octant_machine::FileIndex::split(file).1.to_lowercase()
}

impl<'a> Matcher<'a> {
    pub fn new(archive: &'a Archive) -> Self {
        let mut by_name: HashMap<String, Vec<Entry>> = HashMap::new();
        for entry in archive.all_entries() {
            by_name.entry(file_name(&entry.file)).or_default().push(entry.clone());
            by_name.entry(entry.id.clone()).or_default().push(entry);
        }
        Self {
            archive,
            by_name,
            checksums: RefCell::default(),
            by_checksum: OnceCell::new(),
            assumed: None,
        }
    }

    /// Takes the entry's file to be as it was when it was read, whatever it is now.
    pub fn assume(&mut self, entry: &Entry, checksum: &str, source: &Source) {
        self.checksums.get_mut().insert(entry.index(), Some(checksum.to_owned()));
        self.assumed = Some((entry.index(), source.clone()));
    }

    fn source(&self, entry: &Entry) -> Option<Source> {
        match &self.assumed {
            Some((index, source)) if *index == entry.index() => Some(source.clone()),
            _ => entry.listing(entry.own_version()).ok().map(|own| own.source),
        }
    }

    fn is_alike(&self, entry: &Entry, text: &str, compared: Compared) -> bool {
        let own = self.source(entry).zip(entry.language().ok());
        own.is_some_and(|(own, language)| are_alike(text, own.text(), language, compared))
    }

    fn named_like(&self, copy: &KnownCopy) -> Vec<&Entry> {
        let lists = [&file_name(&copy.file), &copy.id].map(|name| self.by_name.get(name));
        lists.into_iter().flatten().flatten().collect()
    }

    /// Whether the program was at this archive's path, or an entry of its name is much like it.
    pub fn seems_to_be_here(&self, copy: &KnownCopy) -> bool {
        copy.location.path == self.archive.tree().origin.location.path
            || self.named_like(copy).into_iter().any(|entry| {
                self.checksum(entry).is_some_and(|checksum| copy.checksums.contains(&checksum))
                    || self.is_alike(entry, &copy.text, Compared::Code)
            })
    }

    /// Whether versions with no record can be the entry's: one is much like its file, or is an
    /// import where the manifest expects one. An original need not resemble its reconstruction.
    pub fn may_own(&self, entry: &Entry, folder: &str) -> bool {
        let store = self.archive.store();
        let expects_import = entry.original.is_some() || entry.kind != Provenance::Original;
        let is_alike = |version: Version| {
            let bytes = store.0.read(&version_path(folder, version)).ok()?;
            let charset = (version.kind == VersionKind::Edited).then_some(Charset::Unicode);
            let stored = entry
                .language()
                .ok()?
                .read_with(folder, &bytes, charset, entry.code_page())
                .ok()?;
            Some(self.is_alike(entry, stored.text(), Compared::CodeButNumbers))
        };
        store.versions(folder).into_iter().any(|version| {
            (expects_import && version.kind == VersionKind::Original)
                || is_alike(version) == Some(true)
        })
    }

    fn checksum(&self, entry: &Entry) -> Option<String> {
        let compute = || entry.read(&entry.file).ok().map(|bytes| checksum(&bytes));
        self.checksums.borrow_mut().entry(entry.index()).or_insert_with(compute).clone()
    }

    fn with_checksum(&self, checksum: &str) -> &[Entry] {
        let all = self.by_checksum.get_or_init(|| {
            let mut all: HashMap<String, Vec<Entry>> = HashMap::new();
            for entry in self.archive.all_entries() {
                if let Some(checksum) = self.checksum(&entry) {
                    all.entry(checksum).or_default().push(entry);
                }
            }
            all
        });
        all.get(checksum).map_or(&[], Vec::as_slice)
    }

    /// The one entry with the strongest evidence. If two are equally likely, neither is taken.
    pub fn entry_for(&self, record: &Record) -> Option<(Evidence, Entry)> {
        let best = |copy: &KnownCopy, entries: Vec<&Entry>| {
            let rated = |entry: &Entry| Some((self.evidence(copy, entry)?, entry.clone()));
            let mut rated: Vec<(Evidence, Entry)> = entries.into_iter().filter_map(rated).collect();
            rated.sort_by_key(|(evidence, entry)| (*evidence, entry.index()));
            rated.dedup_by_key(|(_, entry)| entry.index());
            let is_tied = matches!(&rated[..], [first, second, ..] if first.0 == second.0);
            rated.into_iter().next().filter(|_| !is_tied)
        };
        let by_name = |copy: &KnownCopy| best(copy, self.named_like(copy));
        let by_content = |copy: &KnownCopy| {
            let same = copy.checksums.last().filter(|_| self.may_be_renamed(copy))?;
            best(copy, self.with_checksum(same).iter().collect())
        };
        let named = record.copies.iter().filter_map(by_name).min_by_key(|(evidence, _)| *evidence);
        named.or_else(|| record.copies.iter().find_map(by_content))
    }

    fn evidence(&self, copy: &KnownCopy, entry: &Entry) -> Option<Evidence> {
        let (same_id, same_file) = (copy.id == entry.id, copy.file == entry.file);
        if copy.duplicates.contains(&entry.id) || copy.duplicates.contains(&entry.file) {
            return None;
        }
        let here = &self.archive.tree().origin.location;
        // The file may have been opened alone, or as part of a folder further up.
        let same_place = format!("{}/{}", copy.location.path, copy.file)
            == format!("{}/{}", here.path, entry.file)
            && self.archive.store().0.still_exists(&copy.location);
        let Some(checksum) = self.checksum(entry) else {
            return (same_place && same_id).then_some(Evidence::Edited);
        };
        if !copy.checksums.contains(&checksum) {
            let evidence = if same_place || (same_id && copy.location == *here) {
                Evidence::Edited
            } else if (same_id || same_file) && !self.archive.store().0.still_exists(&copy.location)
            {
                Evidence::MovedAndEdited
            } else {
                return None;
            };
            let (own, language) = (self.source(entry)?, entry.language().ok()?);
            return is_edit_of(&copy.text, own.text(), language).then_some(evidence);
        }
        Some(match (same_place, same_file, same_id) {
            (true, _, true) => Evidence::Unchanged,
            (true, _, false) => Evidence::NewId,
            (false, true, true) => Evidence::SameFileAndId,
            (false, true, false) => Evidence::SameFile,
            (false, false, true) => Evidence::SameId,
            // The old file is still there, so this one is a copy or its backup.
            _ if self.archive.tree().info(&copy.file).is_some() => return None,
            _ if file_name(&copy.file) == file_name(&entry.file) => Evidence::SameFileName,
            _ if self.may_be_renamed(copy) => Evidence::Renamed,
            _ => return None,
        })
    }

    /// Equal bytes under another name count only where the recorded archive was, or if it is gone.
    fn may_be_renamed(&self, copy: &KnownCopy) -> bool {
        copy.location == self.archive.tree().origin.location
            || !self.archive.store().0.still_exists(&copy.location)
    }

    /// `record` with what `entry` is now. `None` if it says so already.
    pub fn updated(&self, record: Option<&Record>, entry: &Entry) -> Option<Record> {
        let location = self.archive.tree().origin.location.clone();
        let mut record = record.cloned().unwrap_or_default();
        let known = record.copies.iter().position(|copy| copy.location == location);
        let checksum = self.checksum(entry);
        let mut checksums = Vec::new();
        if let Some(copy) = known.map(|at| &record.copies[at]) {
            let is_current = copy.id == entry.id
                && copy.file == entry.file
                && copy.checksums.last() == checksum.as_ref();
            // A file opened alone has no id of its own to record.
            if is_current || checksum.is_none() || self.archive.is_single_file() {
                return None;
            }
            checksums.clone_from(&copy.checksums);
        }
        checksums.retain(|earlier| Some(earlier) != checksum.as_ref());
        let others = checksum.iter().flat_map(|checksum| self.with_checksum(checksum));
        let names = others.flat_map(|other| [other.id.clone(), other.file.clone()]);
        let mut duplicates: Vec<String> =
            names.filter(|name| *name != entry.id && *name != entry.file).collect();
        duplicates.dedup();
        checksums.extend(checksum);
        let copy = KnownCopy {
            location,
            id: entry.id.clone(),
            file: entry.file.clone(),
            checksums,
            duplicates,
            text: self.source(entry).map(|own| own.text().to_owned()).unwrap_or_default(),
        };
        match known {
            Some(at) => record.copies[at] = copy,
            None => record.copies.push(copy),
        }
        Some(record)
    }
}
