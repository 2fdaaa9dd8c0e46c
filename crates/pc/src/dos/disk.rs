//! Drive C: the whole archive, read when needed and changed only in memory.
//!
//! A program starts in its own directory. Old programs name places on their authors' disks, so a
//! file that is not where its name says is searched for, and a new file whose directory is lost
//! goes beside the program.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use octant_machine::{CodePage, FileIndex, Folder, short_name};

use super::error::DosError;
use super::names;
use crate::calendar::BOOT_DATE;
use crate::unhashed::Unhashed;

/// The disk is full when the files that the program has written come to this.
pub(super) const DISK_BYTES: usize = 16 << 20;
/// Of the files that a program changes, and of the directories that it makes.
const MOST_ENTRIES: usize = 1024;

pub(super) mod attribute {
    pub const READ_ONLY: u8 = 0x01;
    /// Hidden files, system files and directories, which a search finds only if it asks for them.
    pub const SPECIAL: u8 = 0x16;
    pub const VOLUME: u8 = 0x08;
    pub const DIRECTORY: u8 = 0x10;
    pub const ARCHIVE: u8 = 0x20;
}

#[derive(Clone, Hash)]
pub(super) enum Content {
    /// The archive's, which cannot change during a run.
    Original(Unhashed<Arc<[u8]>>),
    /// Snapshots share it until one of them writes.
    Written(Arc<Vec<u8>>),
    Deleted,
}

#[derive(Clone, Hash)]
pub(super) struct File {
    pub content: Content,
    pub attributes: u8,
    /// The date in the high word and the time in the low, as in a directory entry.
    pub stamp: u32,
}

impl File {
    fn new(content: Content) -> Self {
        Self { content, attributes: attribute::ARCHIVE, stamp: u32::from(BOOT_DATE.packed()) << 16 }
    }

    pub fn bytes(&self) -> &[u8] {
        match &self.content {
            Content::Original(bytes) => bytes,
            Content::Written(bytes) => bytes,
            Content::Deleted => &[],
        }
    }

    fn exists(&self) -> bool {
        !matches!(self.content, Content::Deleted)
    }
}

/// What a search of a directory has found.
#[derive(Clone, Hash)]
pub(super) struct Entry {
    pub name: String,
    /// Where the file is in [`Disk::files`], once it has been read. A directory has none.
    key: Option<String>,
    /// Its path in the archive, if that is where it is.
    original: Option<String>,
}

#[derive(Clone, Hash)]
pub struct Disk {
    folder: Unhashed<Arc<dyn Folder>>,
    /// Each directory of the archive by its DOS path. Made when a program first leaves its own.
    tree: Unhashed<Arc<OnceLock<BTreeMap<String, String>>>>,
    page: CodePage,
    /// Those that were read, by their whole names in upper case, and those that were written.
    pub(super) files: BTreeMap<String, File>,
    made_directories: BTreeSet<String>,
    home: String,
    current: String,
    /// The last name, as the program gave it, that was not found.
    missing: String,
}

fn dos_path(archive_path: &str) -> String {
    let parts = archive_path.split('/').filter(|part| !part.is_empty());
    parts.map(short_name).collect::<Vec<_>>().join("\\")
}

/// Keeps a long name whole, since two files of the archive may have one short name.
fn key_of(archive_path: &str) -> String {
    let (directory, name) = FileIndex::split(archive_path);
    names::join(&dos_path(directory), &name.to_uppercase())
}

impl Disk {
    pub(super) fn new(folder: Arc<dyn Folder>, page: CodePage) -> Self {
        let home = dos_path(folder.home());
        Self {
            folder: Unhashed(folder),
            tree: Unhashed(Arc::default()),
            page,
            files: BTreeMap::new(),
            made_directories: BTreeSet::new(),
            current: home.clone(),
            home,
            missing: String::new(),
        }
    }

    /// Where two directories have one short name, the one nearer the program has it.
    fn tree(&self) -> &BTreeMap<String, String> {
        self.tree.get_or_init(|| {
            let (mut tree, mut seen) = (BTreeMap::new(), BTreeSet::new());
            let mut waiting: Vec<String> =
                std::iter::successors(Some(self.folder.home()), |path| {
                    (!path.is_empty()).then(|| FileIndex::split(path).0)
                })
                .map(str::to_owned)
                .collect();
            tree.extend(waiting.iter().map(|path| (dos_path(path), path.clone())));
            waiting.reverse();
            while let Some(directory) = waiting.pop() {
                if seen.insert(directory.clone()) {
                    let items = self.folder.list(&directory).into_iter().rev();
                    let inner = items.filter(|item| item.is_directory);
                    waiting.extend(inner.map(|item| FileIndex::join(&directory, &item.name)));
                    tree.entry(dos_path(&directory)).or_insert(directory);
                }
            }
            tree
        })
    }

    fn in_archive(&self, directory: &str) -> Option<&str> {
        if directory == self.home {
            return Some(self.folder.home());
        }
        self.tree().get(directory).map(String::as_str)
    }

    fn is_directory(&self, path: &str) -> bool {
        self.in_archive(path).is_some() || self.made_directories.contains(path)
    }

    /// The directory itself, or else the one of that name whose path fits best and is nearest.
    fn find_directory(&self, path: &str) -> Option<String> {
        if self.is_directory(path) {
            return Some(path.to_owned());
        }
        let fit = |other: &str| {
            let ends = path.rsplit('\\').zip(other.rsplit('\\'));
            let starts = self.home.split('\\').zip(other.split('\\'));
            (ends.take_while(|(a, b)| a == b).count(), starts.take_while(|(a, b)| a == b).count())
        };
        let best = self.tree().keys().rev().max_by_key(|other| fit(other))?;
        (fit(best).0 > 0).then(|| best.clone())
    }

    pub(super) fn encode(&self, text: &str) -> Vec<u8> {
        text.chars().map(|character| self.page.encode_char(character).unwrap_or(b'_')).collect()
    }

    pub(super) fn path(&self, name: &[u8]) -> String {
        names::resolve(&self.current, &self.page.decode(name))
    }

    /// Where a file of this name is written.
    fn place(&self, name: &[u8]) -> String {
        let path = self.path(name);
        let (directory, name) = names::split(&path);
        names::join(self.find_directory(directory).as_ref().unwrap_or(&self.home), name)
    }

    /// Finds a file, and gives its key in [`Disk::files`].
    pub(super) fn find(&mut self, name: &[u8]) -> Result<String, DosError> {
        let (place, path, given) = (self.place(name), self.path(name), self.page.decode(name));
        let directory = names::split(&path).0;
        let is_changed = |file: &File| !matches!(file.content, Content::Original(_));
        let key = if self.files.get(&place).is_some_and(is_changed) {
            Some(place)
        } else {
            // The search starts from the program's directory, so it has to be told of another.
            let file = given.rsplit(['\\', '/', ':']).next().unwrap_or_default();
            let is_away = self.current != self.home;
            let wanted = if is_away { format!("\\{directory}\\{file}") } else { given.clone() };
            let from = self.in_archive(&self.current).unwrap_or(self.folder.home());
            let found = self.folder.search(&wanted, from, &|_| true);
            found.map_err(|_| DosError::ACCESS_DENIED)?.map(|found| {
                let (key, content) =
                    (key_of(&found.path), Content::Original(Unhashed(found.bytes)));
                self.files.entry(key.clone()).or_insert(File::new(content));
                key
            })
        };
        key.filter(|key| self.files[key].exists()).ok_or_else(|| {
            self.missing = given;
            let is_there = self.is_directory(directory);
            if is_there { DosError::FILE_NOT_FOUND } else { DosError::PATH_NOT_FOUND }
        })
    }

    /// The name behind the last error 2 or 3.
    pub fn missing(&self) -> &str {
        &self.missing
    }

    pub(super) fn file(&mut self, key: &str) -> Result<&mut File, DosError> {
        self.files.get_mut(key).ok_or(DosError::FILE_NOT_FOUND)
    }

    pub(super) fn check_writable(&self, key: &str) -> Result<(), DosError> {
        let is_protected = |file: &File| file.attributes & attribute::READ_ONLY != 0;
        if self.files.get(key).is_some_and(is_protected) {
            Err(DosError::ACCESS_DENIED)
        } else {
            Ok(())
        }
    }

    fn put(&mut self, key: &str, file: File) -> Result<(), DosError> {
        self.check_writable(key)?;
        let changed = self.files.values().filter(|it| !matches!(it.content, Content::Original(_)));
        let is_full = changed.count() >= MOST_ENTRIES && !self.files.contains_key(key);
        if is_full || self.is_directory(key) || names::has_wildcards(key) {
            return Err(DosError::ACCESS_DENIED);
        }
        self.files.insert(key.to_owned(), file);
        Ok(())
    }

    pub(super) fn create(&mut self, name: &[u8]) -> Result<String, DosError> {
        let key = self.place(name);
        self.put(&key, File::new(Content::Written(Arc::default()))).map(|()| key)
    }

    pub fn delete(&mut self, name: &[u8]) -> Result<(), DosError> {
        let key = self.find(name)?;
        self.check_writable(&key)?;
        self.remove(&key);
        Ok(())
    }

    /// Leaves a mark only where a search could bring the file back.
    fn remove(&mut self, key: &str) {
        if self.folder.candidates(key, "").next().is_some() {
            self.files.insert(key.to_owned(), File::new(Content::Deleted));
        } else {
            self.files.remove(key);
        }
    }

    pub fn rename(&mut self, from: &[u8], to: &[u8]) -> Result<(), DosError> {
        let (old, new) = (self.find(from)?, self.place(to));
        if self.is_taken(&new) {
            return Err(DosError::ACCESS_DENIED);
        }
        let file = &self.files[&old];
        let content = Content::Written(Arc::new(file.bytes().to_vec()));
        self.put(&new, File { content, ..*file })?;
        self.remove(&old);
        Ok(())
    }

    fn is_taken(&self, path: &str) -> bool {
        let (directory, name) = names::split(path);
        self.list(directory).iter().any(|entry| entry.name == name)
    }

    pub fn make_dir(&mut self, name: &[u8]) -> Result<(), DosError> {
        let path = self.place(name);
        if path.is_empty() || self.is_taken(&path) || self.made_directories.len() >= MOST_ENTRIES {
            return Err(DosError::ACCESS_DENIED);
        }
        self.made_directories.insert(path);
        Ok(())
    }

    pub fn remove_dir(&mut self, name: &[u8]) -> Result<(), DosError> {
        let path = self.place(name);
        if path == self.current || !self.list(&path).is_empty() {
            return Err(DosError::ACCESS_DENIED);
        }
        self.made_directories.remove(&path).then_some(()).ok_or(DosError::PATH_NOT_FOUND)
    }

    pub fn change_dir(&mut self, name: &[u8]) -> Result<(), DosError> {
        let made = Some(self.place(name)).filter(|path| self.made_directories.contains(path));
        let Some(path) = self.find_directory(&self.path(name)).or(made) else {
            self.missing = self.page.decode(name);
            return Err(DosError::PATH_NOT_FOUND);
        };
        self.current = path;
        Ok(())
    }

    /// With its drive, as `GetDir` gives it.
    pub fn current_dir(&self) -> Vec<u8> {
        self.encode(&format!("C:\\{}", self.current))
    }

    /// What is in a directory, by name.
    fn list(&self, directory: &str) -> Vec<Entry> {
        let mut entries = BTreeMap::new();
        let mut add = |name: String, key: Option<String>, original| {
            if key.as_ref().and_then(|key| self.files.get(key)).is_none_or(File::exists) {
                entries.entry(name.clone()).or_insert(Entry { name, key, original });
            }
        };
        for (key, file) in &self.files {
            if names::split(key).0 == directory && matches!(file.content, Content::Written(_)) {
                add(short_name(names::split(key).1), Some(key.clone()), None);
            }
        }
        for path in self.made_directories.iter().filter(|path| names::split(path).0 == directory) {
            add(names::split(path).1.to_owned(), None, None);
        }
        if let Some(place) = self.in_archive(directory) {
            for item in self.folder.list(place) {
                let path = (!item.is_directory).then(|| FileIndex::join(place, &item.name));
                add(short_name(&item.name), path.as_deref().map(key_of), path);
            }
        }
        entries.into_values().collect()
    }

    /// What a name with wildcards matches. One without any is searched for like a file to open.
    pub(super) fn matching(&mut self, name: &[u8]) -> Result<Vec<Entry>, DosError> {
        let path = self.path(name);
        let (directory, pattern) = names::split(&path);
        let directory = self.find_directory(directory);
        let mut entries = Vec::new();
        if let Some(directory) = &directory {
            let dots = [".", ".."].into_iter().filter(|_| !directory.is_empty());
            entries.extend(dots.map(|name| Entry { name: name.into(), key: None, original: None }));
            entries.extend(self.list(directory));
            entries.retain(|entry| names::matches(pattern, &entry.name));
        }
        if entries.is_empty()
            && !names::has_wildcards(pattern)
            && let Ok(key) = self.find(name)
        {
            return Ok(vec![Entry { name: pattern.to_owned(), key: Some(key), original: None }]);
        }
        directory.map(|_| entries).ok_or(DosError::PATH_NOT_FOUND)
    }

    /// An entry's attributes, stamp and size.
    pub(super) fn describe(&self, entry: &Entry) -> (u8, u32, u32) {
        let blank = File::new(Content::Deleted);
        let Some(key) = &entry.key else { return (attribute::DIRECTORY, blank.stamp, 0) };
        let unread = || self.folder.read_for_size(entry.original.as_ref()?).ok();
        match self.files.get(key) {
            Some(file) => (file.attributes, file.stamp, file.bytes().len() as u32),
            None => (blank.attributes, blank.stamp, unread().map_or(0, |it| it.len() as u32)),
        }
    }

    pub(super) fn written_bytes(&self) -> usize {
        let written = self.files.values().filter(|it| matches!(it.content, Content::Written(_)));
        written.map(|file| file.bytes().len()).sum()
    }
}
