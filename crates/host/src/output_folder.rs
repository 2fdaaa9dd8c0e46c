//! The folder of an exported site, which a later export brings up to date.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use octant_archive::Archive;
use octant_machine::{Diagnostic, DiagnosticKind};

use crate::write::cannot_write;
use crate::{path_text, write_atomically};

/// Names, a line each, the files that Octant wrote and so may replace or remove.
const INVENTORY: &str = ".octant-site";
/// Marks an export that has no inventory: one of release 0.1, or a copy made without dot files.
const STYLE_SHEET: &str = "octant.css";

pub struct OutputFolder {
    path: PathBuf,
    earlier: BTreeSet<String>,
    written: Mutex<BTreeSet<String>>,
}

impl OutputFolder {
    /// Where a site goes when a folder that exists is chosen for it: there if it is empty or an
    /// earlier export, and else into a folder of the archive's name within it.
    pub fn within(chosen: &Path, archive: &Archive) -> PathBuf {
        let is_empty = fs::read_dir(chosen).is_ok_and(|mut items| items.next().is_none());
        if is_empty || [INVENTORY, STYLE_SHEET].iter().any(|mark| chosen.join(mark).is_file()) {
            return chosen.to_owned();
        }
        let name = Path::new(archive.location()).file_name().map(path_text);
        chosen.join(format!("{}-site", name.as_deref().unwrap_or("octant")))
    }

    /// The folder must be new, empty or an earlier export. In one without an inventory, `is_exported`
    /// tells the export's files from others.
    pub fn open(path: &Path, is_exported: impl Fn(&Path) -> bool) -> Result<Self, Diagnostic> {
        let items = fs::read_dir(path).into_iter().flatten().flatten();
        let mut earlier: BTreeSet<String> = items.map(|item| path_text(item.file_name())).collect();
        if let Ok(inventory) = fs::read_to_string(path.join(INVENTORY)) {
            let listed: BTreeSet<&str> = inventory.lines().collect();
            earlier.retain(|name| listed.contains(name.as_str()));
        } else if earlier.is_empty() || earlier.contains(STYLE_SHEET) {
            earlier.retain(|name| is_exported(&path.join(name)));
        } else {
            let message = format!("{} holds other files", path_text(path));
            return Err(Diagnostic::error(DiagnosticKind::Protected, message)
                .with_help("export into a new or empty folder"));
        }
        let folder = Self { path: path.to_owned(), earlier, written: Mutex::default() };
        folder.write_inventory(&folder.earlier)?;
        Ok(folder)
    }

    fn write_inventory(&self, names: &BTreeSet<String>) -> Result<(), Diagnostic> {
        let lines: String = names.iter().flat_map(|name| [name, "\n"]).collect();
        write_atomically(&self.path.join(INVENTORY), lines.as_bytes())
    }

    /// `name` is a plain file name. Only its first write counts. A file that has these bytes already
    /// is left alone, with its date, so that an upload can pass over it.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        if !self.written.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned()) {
            return Ok(());
        }
        let path = self.path.join(name);
        if !self.earlier.contains(name) && path.symlink_metadata().is_ok() {
            let message = format!("{} is not of an earlier export", path_text(&path));
            return Err(Diagnostic::error(DiagnosticKind::Protected, message)
                .with_help("move it away, or export into a new folder"));
        }
        let is_same = |there: fs::Metadata| {
            there.is_file()
                && there.len() == bytes.len() as u64
                && fs::read(&path).is_ok_and(|old| old == bytes)
        };
        if path.symlink_metadata().is_ok_and(is_same) {
            return Ok(());
        }
        let write = || {
            // Listed first, so that an export that is cut short leaves no file unlisted.
            let mut inventory = File::options().append(true).open(self.path.join(INVENTORY))?;
            inventory.write_all(format!("{name}\n").as_bytes())?;
            // A new file, so that nothing is written through a link.
            remove(&path)?;
            File::create_new(&path)?.write_all(bytes)
        };
        write().map_err(|error| cannot_write(&path, &error))
    }

    /// Keeps files of the earlier export, if it has them all.
    pub fn keep(&self, names: &BTreeSet<String>) -> bool {
        let has_all = names.is_subset(&self.earlier);
        if has_all {
            self.written
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .extend(names.iter().cloned());
        }
        has_all
    }

    /// Removes what an earlier export wrote and this one did not.
    pub fn finish(&self) -> Result<(), Diagnostic> {
        let written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        for path in self.earlier.difference(&written).map(|name| self.path.join(name)) {
            remove(&path).map_err(|error| cannot_write(&path, &error))?;
        }
        self.write_inventory(&written)
    }
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
