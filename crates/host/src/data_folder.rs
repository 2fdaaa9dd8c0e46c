//! The user's data folder: stored versions and settings.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use octant_archive::{Location, Storage, Store, read_within_limit};
use octant_machine::{Diagnostic, DiagnosticKind};

use crate::disk::{cannot_read, location};
use crate::write::{cannot_write, write_new};
use crate::{path_named, path_text, write_atomically};

#[derive(Clone, Debug)]
pub struct DataFolder(PathBuf);

impl DataFolder {
    /// `$XDG_DATA_HOME/octant`, or the system's equivalent.
    pub fn for_user() -> Result<Self, Diagnostic> {
        let folders = directories::BaseDirs::new().ok_or_else(|| {
            let message = "there is no home folder to keep imports and settings in";
            Diagnostic::error(DiagnosticKind::Host, message).with_help("set HOME")
        })?;
        Ok(Self(folders.data_dir().join("octant")))
    }

    pub fn at(folder: &Path) -> Self {
        Self(folder.to_owned())
    }

    pub fn store(&self) -> Store {
        Store::new(self.clone())
    }

    /// Where a file that the store names is on disk.
    pub fn path_of(&self, stored: &str) -> PathBuf {
        self.0.join(stored)
    }

    /// The settings have not changed their format.
    pub fn settings_file(&self) -> PathBuf {
        self.0.join("format-1/settings.ron")
    }
}

impl Storage for DataFolder {
    fn list(&self, folder: &str) -> Vec<String> {
        let items = fs::read_dir(self.0.join(folder)).into_iter().flatten().flatten();
        items.map(|item| path_text(item.file_name())).collect()
    }

    /// The message has no path of the host, since an exported page may show it.
    fn read(&self, path: &str) -> Result<Vec<u8>, Diagnostic> {
        let bytes = File::open(self.0.join(path)).and_then(read_within_limit);
        bytes.map_err(|error| cannot_read(Path::new(&format!("{path} in the data folder")), &error))
    }

    fn create(&self, path: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        write_new(&self.0.join(path), bytes)
    }

    fn replace(&self, path: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        write_atomically(&self.0.join(path), bytes)
    }

    fn remove(&self, path: &str) -> Result<(), Diagnostic> {
        let path = self.0.join(path);
        fs::remove_file(&path).map_err(|error| cannot_write(&path, &error))
    }

    fn still_exists(&self, known: &Location) -> bool {
        let path = path_named(&known.path);
        path.exists() && location(&path) == *known
    }
}
