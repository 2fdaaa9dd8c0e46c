//! Writing a file whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use octant_machine::{Diagnostic, DiagnosticKind};
use tempfile::NamedTempFile;

use crate::path_text;

/// Creates or replaces a file so that a crash or a full disk leaves the old one or the new one.
/// Only the name is replaced: nothing is written through a link.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    replace(path, bytes).map_err(|error| cannot_write(path, &error))
}

pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Ok(staged(path, bytes)?.persist(path).map(drop)?)
}

/// Like [`write_atomically`], but fails if the file exists.
pub(crate) fn write_new(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let written = staged(path, bytes).and_then(|file| Ok(file.persist_noclobber(path)?));
    written.map(drop).map_err(|error| cannot_write(path, &error))
}

fn staged(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    fs::create_dir_all(&folder)?;
    // Created like any other file, so that it gets the usual permissions and not a secret's.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(DiagnosticKind::Io, format!("cannot write {}: {error}", path_text(path)))
}
