//! The archive as one program sees it, and the record of what that program has used.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, Mutex};

use octant_machine::{Diagnostic, DiagnosticKind, DirectoryItem, FileIndex, Folder, short_name};

use crate::language::extension;
use crate::tree::is_hidden;
use crate::{Archive, Entry, Listing, VersionKind, lock};

/// A guest can ask for any number of names, and only this many are recorded.
const MOST_LOOKUPS: usize = 10_000;

/// A name that a program looked for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lookup {
    /// As the program wrote it.
    pub name: String,
    /// The directory of the file that gave the name.
    pub from: String,
    /// The path of the file that was taken. `None` if the search was in vain.
    pub taken: Option<String>,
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
    record: Mutex<Usage>,
}

#[derive(Clone, Default)]
struct Usage {
    /// Kept so that a replay sees the same bytes as the first run did.
    contents: BTreeMap<String, Arc<[u8]>>,
    lookups: BTreeSet<Lookup>,
    listed: BTreeSet<String>,
}

impl ProgramFolder {
    pub fn new(entry: &Entry) -> Self {
        Self { entry: entry.clone(), record: Mutex::default() }
    }

    pub fn note_read(&self, path: &str, bytes: &[u8]) -> Arc<[u8]> {
        lock(&self.record).contents.entry(path.to_owned()).or_insert_with(|| bytes.into()).clone()
    }
}

impl Folder for ProgramFolder {
    fn index(&self) -> &FileIndex {
        self.entry.archive().tree().index()
    }

    fn home(&self) -> &str {
        FileIndex::split(&self.entry.file).0
    }

    fn read_path(&self, path: &str) -> io::Result<Arc<[u8]>> {
        if is_hidden(path) {
            return Err(io::ErrorKind::NotFound.into());
        }
        if let Some(bytes) = lock(&self.record).contents.get(path) {
            return Ok(bytes.clone());
        }
        Ok(self.note_read(path, &self.entry.archive().read_raw(path)?))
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
    /// The archive's files that were read: source, units, includes, preloads and data.
    pub fn paths(&self) -> BTreeSet<String> {
        let own = self.listings.iter().filter(|own| own.version == own.entry.own_version());
        let own = own.map(|listing| listing.entry.file.clone());
        lock(&self.folder.record).contents.keys().cloned().chain(own).collect()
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
                entry.runs_like(&old.entry)
                    && (old.version.kind == VersionKind::Edited
                        || entry.listing(old.version).is_ok_and(|new| {
                            new.source.text() == old.source.text() && new.language == old.language
                        }))
            })
        };
        let Ok(entry) = archive.entry(&self.folder.entry.id) else { return true };
        let (old, new) = (&self.folder, ProgramFolder::new(&entry));
        let usage = lock(&old.record).clone();
        let leads_elsewhere = |Lookup { name, from, taken }: &Lookup| {
            let tried = |folder: &ProgramFolder| -> Vec<String> {
                let candidates = folder.candidates(name, from);
                candidates.take_while(|path| Some(path) != taken.as_ref()).collect()
            };
            tried(old) != tried(&new)
        };
        let differs = |(path, bytes): (&String, &Arc<[u8]>)| {
            archive.read_raw(path).ok().is_none_or(|now| now != **bytes)
        };
        !self.listings.iter().all(is_same)
            || usage.contents.iter().any(differs)
            || usage.lookups.iter().any(leads_elsewhere)
            || usage.listed.iter().any(|path| old.index().list(path) != new.index().list(path))
    }
}
