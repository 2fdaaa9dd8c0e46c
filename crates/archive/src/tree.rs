//! An archive's files, with their index and the place that they were opened from.

use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;

use octant_machine::{Diagnostic, DiagnosticKind, FileIndex};

use crate::{FileInfo, FileList, Files, Location};

/// What a host knows of where an archive's files are.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The title, if the manifest gives none.
    pub name: String,
    /// What messages put before a file's path.
    pub prefix: String,
    /// By which stored versions know the archive.
    pub location: Location,
    /// The folder on disk, if there is one. It is only handed back to the host.
    pub folder: Option<PathBuf>,
}

#[derive(Debug)]
pub struct Tree {
    files: Box<dyn Files>,
    pub(crate) origin: Origin,
    list: OnceLock<FileList>,
    index: OnceLock<FileIndex>,
}

pub(crate) fn is_hidden(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.'))
}

impl Tree {
    pub fn new(files: impl Files + 'static, origin: Origin) -> Self {
        Self { files: Box::new(files), origin, list: OnceLock::new(), index: OnceLock::new() }
    }

    /// In the order of their paths, without dot files and dot folders.
    pub(crate) fn list(&self) -> &FileList {
        self.list.get_or_init(|| {
            let mut list = self.files.list();
            list.files.retain(|file| !is_hidden(&file.path));
            list.files.sort_by(|a, b| a.path.cmp(&b.path));
            list
        })
    }

    pub(crate) fn info(&self, path: &str) -> Option<&FileInfo> {
        let files = &self.list().files;
        files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|at| &files[at])
    }

    pub(crate) fn index(&self) -> &FileIndex {
        let paths = || self.list().files.iter().map(|file| file.path.clone());
        self.index.get_or_init(|| FileIndex::new(paths()))
    }

    pub(crate) fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if path.starts_with('/') || path.split('/').any(|part| part == "..") {
            return Err(io::Error::other("it lies outside the archive's folder"));
        }
        self.files.read(path)
    }
}

pub(crate) fn cannot_read(name: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(DiagnosticKind::Io, format!("cannot read {name}: {error}"))
}
