//! Where an archive's files come from.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::io;

use include_dir::{Dir, include_dir};
use octant_machine::Diagnostic;

use crate::Date;

/// No file is read past this size, which is over ten floppy disks.
pub const FILE_LIMIT: u64 = 16 << 20;

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../archive");

#[derive(Clone, Debug)]
pub struct FileInfo {
    /// From the root, with `/`.
    pub path: String,
    pub size: u64,
    pub date: Option<Date>,
}

#[derive(Debug, Default)]
pub struct FileList {
    pub files: Vec<FileInfo>,
    /// About what could not be listed.
    pub problems: Vec<Diagnostic>,
}

/// A tree of files that can be read and never written: a folder, a ZIP file, a disk image.
pub trait Files: Debug + Send + Sync {
    /// An archive calls this once at most. Dot files need not be listed, since they are ignored.
    fn list(&self) -> FileList;

    /// `path` has no `..` and is not absolute. A file over [`FILE_LIMIT`] is an error.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;
}

impl Files for Box<dyn Files> {
    fn list(&self) -> FileList {
        (**self).list()
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        (**self).read(path)
    }
}

/// Reads to the end, unless that is past [`FILE_LIMIT`].
pub fn read_within_limit(reader: impl io::Read) -> io::Result<Vec<u8>> {
    read_at_most(reader, FILE_LIMIT)
}

pub fn read_at_most(reader: impl io::Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::Read::read_to_end(&mut reader.take(limit + 1), &mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(io::Error::other(format!("it is larger than {} MB", limit >> 20)));
    }
    Ok(bytes)
}

/// One folder of other files.
#[derive(Debug)]
pub(crate) struct Subfolder {
    pub files: Box<dyn Files>,
    /// Ends in `/`.
    pub prefix: String,
}

impl Files for Subfolder {
    fn list(&self) -> FileList {
        let FileList { files, problems } = self.files.list();
        let inside = |file: FileInfo| {
            Some(FileInfo { path: file.path.strip_prefix(&self.prefix)?.to_owned(), ..file })
        };
        FileList { files: files.into_iter().filter_map(inside).collect(), problems }
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.files.read(&format!("{}{path}", self.prefix))
    }
}

#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<String, (Vec<u8>, Option<Date>)>);

impl MemoryFiles {
    pub fn with(mut self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.insert(path, bytes.as_ref().to_vec(), None);
        self
    }

    pub fn insert(&mut self, path: &str, bytes: Vec<u8>, date: Option<Date>) {
        self.0.insert(path.to_owned(), (bytes, date));
    }
}

impl Files for MemoryFiles {
    fn list(&self) -> FileList {
        let files = self.0.iter().map(|(path, (bytes, date))| FileInfo {
            path: path.clone(),
            size: bytes.len() as u64,
            date: date.clone(),
        });
        FileList { files: files.collect(), problems: Vec::new() }
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        Ok(self.0.get(path).ok_or(io::ErrorKind::NotFound)?.0.clone())
    }
}

/// The exhibit that is compiled into the binary.
#[derive(Debug)]
pub(crate) struct BuiltIn;

impl Files for BuiltIn {
    fn list(&self) -> FileList {
        let (mut list, mut folders) = (FileList::default(), vec![&BUILT_IN]);
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            list.files.extend(folder.files().map(|file| FileInfo {
                path: file.path().to_string_lossy().into_owned(),
                size: file.contents().len() as u64,
                date: None,
            }));
        }
        list
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        Ok(BUILT_IN.get_file(path).ok_or(io::ErrorKind::NotFound)?.contents().to_vec())
    }
}
