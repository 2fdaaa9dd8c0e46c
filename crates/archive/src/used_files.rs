//! The archive as one program sees it, and the record of what that program has used.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, Mutex};

use octant_machine::{Diagnostic, DiagnosticKind, DirectoryItem, FileIndex, Folder, short_name};

use serde::{Deserialize, Serialize};

use crate::language::extension;
use crate::tree::is_hidden;
use crate::{Archive, Entry, Listing, VersionKind, checksum, lock};

/// A guest can ask for any number of names, and only this many are recorded.
const MOST_LOOKUPS: usize = 10_000;

/// A name that a program looked for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lookup {
    /// As the program wrote it.
    pub name: String,
    /// The directory of the file that gave the name.
    pub from: String,
    /// The path of the file that was taken. `None` if the search was in vain.
    pub taken: Option<String>,
}

impl Lookup {
    fn passed_over(&self, folder: &ProgramFolder) -> Vec<String> {
        let candidates = folder.candidates(&self.name, &self.from);
        candidates.take_while(|path| Some(path) != self.taken.as_ref()).collect()
    }
}

/// What a loaded program has read so far. It grows as the machine or any snapshot of it runs.
/// Cheap to clone.
#[derive(Clone)]
pub struct UsedFiles {
    pub(crate) folder: Arc<ProgramFolder>,
    /// The program's listing, and its caller's if it is machine code, without parameters set.
    pub(crate) listings: Vec<Listing>,
}

pub(crate) struct ProgramFolder {
    entry: Entry,
    home: String,
    record: Mutex<Usage>,
}

#[derive(Clone, Default)]
struct Usage {
    /// Kept so that a replay sees the same bytes as the first run did.
    contents: BTreeMap<String, Arc<[u8]>>,
    /// Those of `contents` that were read for more than their size.
    opened: BTreeSet<String>,
    lookups: BTreeSet<Lookup>,
    listed: BTreeSet<String>,
}

impl ProgramFolder {
    pub fn new(entry: &Entry, home: &str) -> Self {
        Self { entry: entry.clone(), home: home.to_owned(), record: Mutex::default() }
    }

    pub fn note_read(&self, path: &str, bytes: &[u8]) -> Arc<[u8]> {
        lock(&self.record).opened.insert(path.to_owned());
        self.keep(path, bytes)
    }

    fn keep(&self, path: &str, bytes: &[u8]) -> Arc<[u8]> {
        lock(&self.record).contents.entry(path.to_owned()).or_insert_with(|| bytes.into()).clone()
    }
}

impl Folder for ProgramFolder {
    fn index(&self) -> &FileIndex {
        self.entry.archive().tree().index()
    }

    fn home(&self) -> &str {
        &self.home
    }

    fn read_path(&self, path: &str) -> io::Result<Arc<[u8]>> {
        self.read_for_size(path).map(|bytes| self.note_read(path, &bytes))
    }

    fn read_for_size(&self, path: &str) -> io::Result<Arc<[u8]>> {
        if is_hidden(path) {
            return Err(io::ErrorKind::NotFound.into());
        }
        if let Some(bytes) = lock(&self.record).contents.get(path) {
            return Ok(bytes.clone());
        }
        Ok(self.keep(path, &self.entry.archive().read_raw(path)?))
    }

    /// The manifest's `files` come before the rule.
    fn candidates(&self, name: &str, from: &str) -> Box<dyn Iterator<Item = String> + '_> {
        let short = |name: &str| short_name(name.rsplit(['/', '\\', ':']).next().unwrap_or(name));
        let mut chosen = self.entry.files.iter().filter(|(key, _)| short(key) == short(name));
        match chosen.next() {
            Some((_, path)) => Box::new(std::iter::once(path.clone())),
            None => Box::new(self.index().candidates(name, self.home(), from)),
        }
    }

    fn note_search(&self, name: &str, from: &str, taken: Option<&str>) {
        let lookups = &mut lock(&self.record).lookups;
        if lookups.len() < MOST_LOOKUPS {
            let (name, from) = (name.to_owned(), from.to_owned());
            lookups.insert(Lookup { name, from, taken: taken.map(str::to_owned) });
        }
    }

    fn list(&self, directory: &str) -> Vec<DirectoryItem> {
        let items = self.index().list(directory);
        if !items.is_empty() {
            lock(&self.record).listed.insert(directory.to_owned());
        }
        items
    }
}

impl UsedFiles {
    /// The entry whose files they are: the program's, or its caller's if it is machine code.
    pub fn main_entry(&self) -> &Entry {
        &self.folder.entry
    }

    /// The archive's files that were read: source, units, includes, preloads and data.
    pub fn paths(&self) -> BTreeSet<String> {
        let own = self.listings.iter().filter(|own| own.version == own.entry.own_version());
        let own = own.map(|listing| listing.entry.file.clone());
        lock(&self.folder.record).opened.iter().cloned().chain(own).collect()
    }

    /// The same without those that a search opened and then passed over.
    pub(crate) fn needed_paths(&self) -> BTreeSet<String> {
        let (mut paths, lookups) = (self.paths(), self.lookups());
        for passed_over in lookups.iter().flat_map(|lookup| lookup.passed_over(&self.folder)) {
            paths.remove(&passed_over);
        }
        paths.into_iter().chain(lookups.into_iter().filter_map(|lookup| lookup.taken)).collect()
    }

    /// Whether the program has seen the names of files that it did not ask for.
    pub fn has_listed_a_directory(&self) -> bool {
        !lock(&self.folder.record).listed.is_empty()
    }

    /// Every name that was looked for, with or without success.
    pub fn lookups(&self) -> Vec<Lookup> {
        lock(&self.folder.record).lookups.iter().cloned().collect()
    }

    /// The files that were taken from another directory than the program's.
    pub fn taken_elsewhere(&self) -> BTreeSet<String> {
        let taken = self.lookups().into_iter().filter_map(|lookup| lookup.taken);
        taken.filter(|path| FileIndex::split(path).0 != self.folder.home()).collect()
    }

    /// Adds to a problem that the search could have been wider, if a file that was opened alone
    /// looked for another in vain.
    pub fn explain(&self, mut problem: Diagnostic) -> Diagnostic {
        let is_narrow = self.folder.entry.archive().tree().is_one_folder();
        let is_missing = problem.kind == DiagnosticKind::MissingFile;
        // Each standard unit is looked for too, in case the archive has its own.
        let is_data = |name: &str| !matches!(extension(name).as_str(), "pas" | "tpu" | "obj");
        let in_vain = |lookup: &Lookup| lookup.taken.is_none() && is_data(&lookup.name);
        if is_narrow && (is_missing || self.lookups().iter().any(in_vain)) {
            let advice = "only the program's own folder was searched; `--archive FOLDER` widens \
                          the search to all of FOLDER";
            problem.help = Some(match problem.help {
                Some(help) => format!("{help}\n{advice}"),
                None => advice.to_owned(),
            });
        }
        problem
    }

    /// Whether the program would run differently in `archive`, its own as opened again: its entry,
    /// its source or a file that it read has changed, or a name would lead to another file.
    pub fn changed_in(&self, archive: &Archive) -> bool {
        let is_same = |old: &Listing| {
            archive.entry(&old.entry.id).is_ok_and(|entry| {
                // An edit changes only through the editor, which restarts the program itself.
                entry.run_settings() == old.entry.run_settings()
                    && entry.parameters == old.entry.parameters
                    && (old.version.kind == VersionKind::Edited
                        || entry.listing(old.version).is_ok_and(|new| {
                            new.source.text() == old.source.text() && new.language == old.language
                        }))
            })
        };
        let is_served = |entry: Entry| self.dependencies().hold_for(&entry);
        !self.listings.iter().all(is_same)
            || !archive.entry(&self.folder.entry.id).is_ok_and(is_served)
    }

    /// What has been used so far, apart from the program's own source.
    pub fn dependencies(&self) -> Dependencies {
        let Usage { contents, lookups, listed, .. } = lock(&self.folder.record).clone();
        let (home, paths) = (self.folder.home.clone(), contents.into_keys().collect());
        let used = Dependencies { home, paths, lookups, listed, digest: String::new() };
        Dependencies { digest: used.digest_in(&self.folder), ..used }
    }
}

/// The files and names that a run rested on, in a form that can be stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dependencies {
    home: String,
    paths: Vec<String>,
    lookups: BTreeSet<Lookup>,
    listed: BTreeSet<String>,
    digest: String,
}

impl Dependencies {
    /// Whether `entry` would get the same bytes and the same answers now.
    pub fn hold_for(&self, entry: &Entry) -> bool {
        self.digest_in(&ProgramFolder::new(entry, &self.home)) == self.digest
    }

    fn digest_in(&self, folder: &ProgramFolder) -> String {
        let content = |path: &String| folder.read_path(path).ok().map(|bytes| checksum(&bytes));
        let answers = (
            self.paths.iter().map(content).collect::<Vec<_>>(),
            self.lookups.iter().map(|lookup| lookup.passed_over(folder)).collect::<Vec<_>>(),
            self.listed.iter().map(|path| folder.index().list(path)).collect::<Vec<_>>(),
        );
        checksum(format!("{answers:?}").as_bytes())
    }
}
