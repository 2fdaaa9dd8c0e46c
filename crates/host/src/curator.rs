//! Saving a curator's changes, with undo.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use octant_archive::{Archive, Change};
use octant_machine::{Diagnostic, DiagnosticKind};

use crate::write::{cannot_write, replace};
use crate::{Threads, path_named, path_text, read_file};

#[derive(Debug, Default)]
pub struct Curator {
    undo: Vec<Edit>,
    redo: Vec<Edit>,
}

#[derive(Debug)]
struct Edit {
    place: Place,
    /// `None` is no file.
    before: Option<Vec<u8>>,
    after: Option<Vec<u8>>,
}

#[derive(Debug)]
enum Place {
    Archive(PathBuf),
    DataFolder(String),
}

impl Curator {
    /// Saves the changes whole or not at all, as one step for [`Curator::undo`]. `archive` must then
    /// be opened again.
    pub fn apply(&mut self, archive: &Archive, changes: &[Change]) -> Result<(), Diagnostic> {
        let after = Some(archive.changed_manifest(changes, &Threads::default())?.into_bytes());
        let read = archive.manifest_file();
        let before = read.map(|file| file.bytes.clone());
        if after == before {
            return Ok(());
        }
        let is_kept = read.is_some_and(|file| file.kept_at.is_some());
        let edit = match writable_path(archive).filter(|_| !is_kept) {
            Some(path) => Edit { place: Place::Archive(path), before, after },
            None => {
                let path = archive.kept_manifest_path();
                // One that was found with a similar archive is not at this one's path yet.
                let is_there = is_kept && archive.store().storage().read(&path).is_ok();
                Edit { place: Place::DataFolder(path), before: before.filter(|_| is_there), after }
            }
        };
        edit.save(archive)?;
        self.undo.push(edit);
        self.redo.clear();
        Ok(())
    }

    pub fn undo(&mut self, archive: &Archive) -> Result<(), Diagnostic> {
        reverse(&mut self.undo, &mut self.redo, archive)
    }

    pub fn redo(&mut self, archive: &Archive) -> Result<(), Diagnostic> {
        reverse(&mut self.redo, &mut self.undo, archive)
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }
}

fn reverse(from: &mut Vec<Edit>, to: &mut Vec<Edit>, archive: &Archive) -> Result<(), Diagnostic> {
    let Some(Edit { place, before, after }) = from.pop() else { return Ok(()) };
    let reversed = Edit { place, before: after, after: before };
    // The earlier steps lead on from this one, so they are of no use if it fails.
    reversed.save(archive).inspect_err(|_| from.clear())?;
    to.push(reversed);
    Ok(())
}

/// Of the manifest in the archive's folder, unless that is read-only.
fn writable_path(archive: &Archive) -> Option<PathBuf> {
    let folder = archive.folder()?;
    let path = folder.join(path_named(archive.manifest_name()));
    let is_marked = [folder, &path]
        .iter()
        .any(|path| path.metadata().is_ok_and(|there| there.permissions().readonly()));
    let is_refused = || {
        tempfile::tempfile_in(folder).is_err_and(|error| {
            matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
        })
    };
    (!is_marked && !is_refused()).then(|| path.canonicalize().unwrap_or(path))
}

impl Edit {
    fn save(&self, archive: &Archive) -> Result<(), Diagnostic> {
        let storage = archive.store().storage();
        let (name, there) = match &self.place {
            Place::Archive(path) => {
                (path_text(path), path.exists().then(|| read_file(path)).transpose()?)
            }
            Place::DataFolder(path) => (path.clone(), storage.read(path).ok()),
        };
        if matches!(&self.place, Place::DataFolder(path) if *path != archive.kept_manifest_path()) {
            let message = "the archive is no longer the one that this change was made to";
            return Err(Diagnostic::error(DiagnosticKind::Protected, message));
        }
        if there != self.before {
            let message = format!("{name} has changed on disk, so it is not overwritten");
            return Err(Diagnostic::error(DiagnosticKind::Protected, message)
                .with_help("make the change again once the archive has been read anew"));
        }
        match (&self.place, &self.after) {
            (Place::DataFolder(path), Some(bytes)) => {
                archive.record_kept_manifest(path).and_then(|()| storage.replace(path, bytes))
            }
            (Place::DataFolder(path), None) => storage.remove(path),
            (Place::Archive(path), after) => {
                let written =
                    after.as_ref().map_or_else(|| fs::remove_file(path), |b| replace(path, b));
                written.map_err(|error| cannot_write(path, &error))
            }
        }
    }
}
