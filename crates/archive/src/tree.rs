//! An archive's files, with those of its containers, their index, and where they were opened from.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;

use octant_machine::{Diagnostic, DiagnosticKind, FileIndex, Severity};

use crate::container::{self, Allowance};
use crate::{FileInfo, FileList, Files, Location, is_container_name};

/// Disk images in a ZIP file in a folder are as deep as containers are opened.
const DEEPEST_CONTAINER: usize = 2;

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
    is_one_folder: bool,
    contents: OnceLock<Contents>,
    index: OnceLock<FileIndex>,
}

#[derive(Debug, Default)]
struct Contents {
    list: FileList,
    /// By their paths, which stand for folders.
    containers: BTreeMap<String, Box<dyn Files>>,
}

pub(crate) fn is_hidden(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.'))
}

impl Tree {
    pub fn new(files: impl Files + 'static, origin: Origin) -> Self {
        let (contents, index) = Default::default();
        Self { files: Box::new(files), origin, is_one_folder: false, contents, index }
    }

    /// For the files beside a listing that was opened alone. Their containers stay shut.
    pub fn one_folder(files: impl Files + 'static, origin: Origin) -> Self {
        Self { is_one_folder: true, ..Self::new(files, origin) }
    }

    pub(crate) fn is_one_folder(&self) -> bool {
        self.is_one_folder
    }

    fn contents(&self) -> &Contents {
        self.contents.get_or_init(|| {
            let mut contents = Contents::default();
            let depth = if self.is_one_folder { 0 } else { DEEPEST_CONTAINER };
            self.add(&mut contents, &*self.files, "", depth, &mut Allowance::default());
            contents.list.files.sort_by(|a, b| a.path.cmp(&b.path));
            contents
        })
    }

    fn add(
        &self,
        contents: &mut Contents,
        files: &dyn Files,
        folder: &str,
        depth: usize,
        allowance: &mut Allowance,
    ) {
        let mut list = files.list();
        list.files.sort_by(|a, b| a.path.cmp(&b.path));
        contents.list.problems.extend(list.problems);
        for file in list.files.into_iter().filter(|file| !is_hidden(&file.path)) {
            let path = FileIndex::join(folder, &file.path);
            let name = || format!("{}{path}", self.origin.prefix);
            if path.ends_with(".DAMAGED") {
                let message = format!("{} could be read only in part", name());
                contents.list.problems.push(Diagnostic::warning(DiagnosticKind::Damaged, message));
            }
            if crate::HAS_DISK && depth > 0 && is_container_name(&path) {
                match container::open_among(files, &file, &name(), allowance) {
                    Ok(Some(inner)) => {
                        self.add(contents, &*inner, &path, depth - 1, allowance);
                        contents.containers.insert(path, inner);
                        continue;
                    }
                    Ok(None) => {}
                    Err(problem) => {
                        let warning = Diagnostic { severity: Severity::Warning, ..problem };
                        contents.list.problems.push(warning);
                    }
                }
            }
            contents.list.files.push(FileInfo { path, ..file });
        }
    }

    /// In the order of their paths, without dot files and dot folders.
    pub(crate) fn list(&self) -> &FileList {
        &self.contents().list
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
        for (at, _) in path.rmatch_indices('/').filter(|(at, _)| is_container_name(&path[..*at])) {
            if let Some(container) = self.contents().containers.get(&path[..at]) {
                return container.read(&path[at + 1..]);
            }
        }
        self.files.read(path)
    }
}

pub(crate) fn cannot_read(name: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(DiagnosticKind::Io, format!("cannot read {name}: {error}"))
}
