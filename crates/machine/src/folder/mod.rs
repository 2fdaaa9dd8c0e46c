//! The files that a program can reach: its units, includes, object files, fonts and data.

mod index;

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

pub use self::index::{DirectoryItem, FileIndex, short_name};

/// A file that [`Folder::search`] took.
#[derive(Clone, Debug)]
pub struct FoundFile {
    /// From the archive's root, with `/`.
    pub path: String,
    pub bytes: Arc<[u8]>,
}

impl FoundFile {
    pub fn directory(&self) -> &str {
        FileIndex::split(&self.path).0
    }
}

/// An archive as one program sees it. Guests can reach nothing else, and what they write stays in
/// the machine. A path is from the archive's root, with `/`, and the root itself is `""`.
pub trait Folder: Send + Sync {
    fn index(&self) -> &FileIndex;

    /// The directory that the program lies in.
    fn home(&self) -> &str;

    /// Reads a path of the index, spelled exactly.
    fn read_path(&self, path: &str) -> io::Result<Arc<[u8]>>;

    /// The same, only to give its size in a directory. The program never sees the bytes.
    fn read_for_size(&self, path: &str) -> io::Result<Arc<[u8]>> {
        self.read_path(path)
    }

    /// The paths that `name` may mean, best first. See [`FileIndex::candidates`].
    fn candidates(&self, name: &str, from: &str) -> Box<dyn Iterator<Item = String> + '_> {
        Box::new(self.index().candidates(name, self.home(), from))
    }

    /// Is told the outcome of each search.
    fn note_search(&self, _name: &str, _from: &str, _taken: Option<&str>) {}

    /// What is directly in a directory, sorted.
    fn list(&self, directory: &str) -> Vec<DirectoryItem> {
        self.index().list(directory)
    }

    /// The best file for `name`, as a program wrote it, that `accept` agrees to. `from` is the
    /// directory of the file that names it. If only unreadable files match, that is the error.
    fn search(
        &self,
        name: &str,
        from: &str,
        accept: &dyn Fn(&[u8]) -> bool,
    ) -> io::Result<Option<FoundFile>> {
        let mut outcome = Ok(None);
        for path in self.candidates(name, from) {
            match self.read_path(&path) {
                Ok(bytes) if accept(&bytes) => {
                    self.note_search(name, from, Some(&path));
                    return Ok(Some(FoundFile { path, bytes }));
                }
                Ok(_) => {}
                Err(error) => outcome = outcome.and(Err(error)),
            }
        }
        self.note_search(name, from, None);
        outcome
    }

    /// The names of the files beside the program, sorted.
    fn names(&self) -> Vec<String> {
        let files = self.list(self.home()).into_iter().filter(|item| !item.is_directory);
        files.map(|item| item.name).collect()
    }

    /// Reads one of [`Folder::names`], spelled exactly.
    fn read(&self, name: &str) -> io::Result<Arc<[u8]>> {
        self.read_path(&FileIndex::join(self.home(), name))
    }
}

#[derive(Clone, Debug, Default)]
pub struct MemoryFolder {
    files: BTreeMap<String, Arc<[u8]>>,
    index: FileIndex,
    home: String,
}

impl MemoryFolder {
    pub fn with(mut self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.files.insert(path.to_owned(), bytes.as_ref().into());
        self.index = FileIndex::new(self.files.keys().cloned());
        self
    }

    /// For a program that lies in `directory`.
    pub fn with_home(self, directory: &str) -> Self {
        Self { home: directory.to_owned(), ..self }
    }
}

impl Folder for MemoryFolder {
    fn index(&self) -> &FileIndex {
        &self.index
    }

    fn home(&self) -> &str {
        &self.home
    }

    fn read_path(&self, path: &str) -> io::Result<Arc<[u8]>> {
        self.files.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}
