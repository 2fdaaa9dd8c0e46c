//! The user's data folder, where imports and edits are kept apart from any archive.
//!
//! ```text
//! format-1/ARCHIVE/ENTRY/original-1
//! format-1/ARCHIVE/ENTRY/edited-1
//! ```

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use octant_machine::{Diagnostic, DiagnosticKind};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tempfile::NamedTempFile;

use crate::fingerprint::checksum;
use crate::language::extension;
use crate::root::Root;
use crate::{Language, Version, VersionKind};

/// Names the layout, so that a later one can stand beside it.
const FORMAT_FOLDER: &str = "format-1";
const UNSAFE_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
/// File systems allow 255 bytes.
const LONGEST_NAME: usize = 200;

#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
}

impl Store {
    /// `$XDG_DATA_HOME/octant`, or the system's equivalent.
    pub fn for_user() -> Result<Self, Diagnostic> {
        let folders = directories::BaseDirs::new().ok_or_else(|| {
            Diagnostic::error(
                DiagnosticKind::Host,
                "there is no home folder to keep imports and settings in",
            )
            .with_help("set HOME")
        })?;
        Ok(Self::at(&folders.data_dir().join("octant")))
    }

    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.join(FORMAT_FOLDER) }
    }

    pub fn settings_file(&self) -> PathBuf {
        self.folder.join("settings.ron")
    }

    /// The part that belongs to one archive. An archive on disk is known by its path.
    pub(crate) fn for_archive(&self, root: &Root) -> Self {
        let name = match root.folder() {
            None => "built-in".to_owned(),
            Some(path) => checksum(path.as_os_str().as_encoded_bytes())[..16].to_owned(),
        };
        Self { folder: self.folder.join(name) }
    }

    pub(crate) fn path(&self, entry: &str, version: Version) -> PathBuf {
        self.entry_folder(entry).join(format!("{}-{}", version.kind, version.number))
    }

    /// What is stored for an entry, in order.
    pub(crate) fn versions(&self, entry: &str) -> Vec<Version> {
        let items = fs::read_dir(self.entry_folder(entry)).into_iter().flatten().flatten();
        let mut versions: Vec<Version> =
            items.filter_map(|item| item.file_name().to_str()?.parse().ok()).collect();
        versions.sort();
        versions
    }

    /// Stores a further version, numbered `lowest` or more. Nothing is ever replaced.
    pub(crate) fn add(
        &self,
        entry: &str,
        kind: VersionKind,
        lowest: u32,
        bytes: &[u8],
    ) -> Result<Version, Diagnostic> {
        let taken = self.versions(entry).into_iter().filter(|version| version.kind == kind);
        let next = taken.map(|version| version.number.saturating_add(1)).fold(lowest, u32::max);
        let version = Version { kind, number: next };
        write_new(&self.path(entry, version), bytes)?;
        Ok(version)
    }

    fn entry_folder(&self, entry: &str) -> PathBuf {
        let name = utf8_percent_encode(entry, UNSAFE_IN_NAMES).to_string();
        self.folder.join(if name.len() > LONGEST_NAME { checksum(name.as_bytes()) } else { name })
    }
}

/// Creates or replaces a file so that a crash or a full disk leaves the old one or the new one.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let written = staged(path, bytes).and_then(|file| Ok(file.persist(path)?));
    written.map(drop).map_err(|error| cannot_write(path, &error))
}

/// Writes a picture, report or the like where the user asked, unless a listing is there.
pub fn write_output(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    let name = path.to_string_lossy();
    let is_archived = Language::by_extension(&name).is_some()
        || matches!(extension(&name).as_str(), "bak" | "atr" | "ron");
    match path.metadata() {
        Ok(_) if is_archived => Err(Diagnostic::error(
            DiagnosticKind::Protected,
            format!("{name} is a listing, disk image or manifest, and those are never written to"),
        )),
        // A pipe or /dev/stdout is written to, not replaced.
        Ok(there) if !there.is_file() || path.is_symlink() => {
            fs::write(path, bytes).map_err(|error| cannot_write(path, &error))
        }
        _ => write_atomically(path, bytes),
    }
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

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(DiagnosticKind::Io, format!("cannot write {}: {error}", path.display()))
}
