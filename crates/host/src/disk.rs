//! A folder on disk as an archive's files. No path or link leads out of it.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use chrono::{Datelike, Local, TimeZone, Timelike};
use octant_archive::{
    CONTAINER_LIMIT, Date, FILE_LIMIT, FileInfo, FileList, Files, Location, is_container_name,
    read_at_most, read_within_limit,
};
use octant_machine::{Diagnostic, DiagnosticKind};
use walkdir::WalkDir;

use crate::names::{descend, path_text};

/// Reads a whole file, unless it is too large to be anything that Octant opens.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    File::open(path).and_then(read_within_limit).map_err(|error| cannot_read(path, &error))
}

/// The same with the higher limit of a container, if it has the name of one.
pub(crate) fn read_input(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let limit = if is_container_name(&path_text(path)) { CONTAINER_LIMIT } else { FILE_LIMIT };
    let bytes = File::open(path).and_then(|file| read_at_most(file, limit));
    bytes.map_err(|error| cannot_read(path, &error))
}

pub(crate) fn cannot_read(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(DiagnosticKind::Io, format!("cannot read {}: {error}", path_text(path)))
}

/// Absolute, and without links. An empty path is the working folder.
pub(crate) fn real_path(path: &Path) -> io::Result<PathBuf> {
    Path::new(".").join(path).canonicalize()
}

pub(crate) fn location(real: &Path) -> Location {
    let created = real.metadata().and_then(|metadata| metadata.created()).ok();
    let since_1970 = created.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let nanoseconds = since_1970.and_then(|time| time.as_nanos().try_into().ok());
    Location::new(path_text(real), real.as_os_str().as_encoded_bytes(), nanoseconds)
}

/// The date is in the host's time zone, as its file manager shows it.
pub(crate) fn file_info(path: String, metadata: Option<Metadata>) -> FileInfo {
    let date = |metadata: &Metadata| {
        let seconds = jiff::Timestamp::try_from(metadata.modified().ok()?).ok()?.as_second();
        // jiff lists all of the world's zones to find the host's, which takes a millisecond.
        let local = Local.timestamp_opt(seconds, 0).single()?;
        let [month, day, hour, minute] =
            [local.month(), local.day(), local.hour(), local.minute()].map(|part| part as u8);
        Date::at(local.year().try_into().ok()?, month, day, hour, minute)
    };
    let metadata = metadata.as_ref();
    FileInfo { path, size: metadata.map_or(0, Metadata::len), date: metadata.and_then(date) }
}

/// The moment that [`file_info`] would show as `date`.
pub(crate) fn system_time(date: &Date) -> Option<SystemTime> {
    let local: jiff::civil::DateTime = date.to_string().parse().ok()?;
    Some(local.to_zoned(jiff::tz::TimeZone::system()).ok()?.into())
}

fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

#[derive(Debug)]
pub(crate) struct DiskFolder {
    /// Absolute, and without links.
    pub root: PathBuf,
    /// A listing that is opened alone may lie in a home folder, with everything below it.
    pub with_subfolders: bool,
}

impl Files for DiskFolder {
    fn list(&self) -> FileList {
        let depth = if self.with_subfolders { usize::MAX } else { 1 };
        let walk = WalkDir::new(&self.root).min_depth(1).max_depth(depth).into_iter();
        let mut list = FileList::default();
        for item in walk.filter_entry(|item| !is_hidden(item.file_name())) {
            match item {
                Ok(item) if item.file_type().is_dir() => {}
                Ok(item) => {
                    let path =
                        path_text(item.path().strip_prefix(&self.root).unwrap_or(item.path()));
                    list.files.push(file_info(path, item.metadata().ok()));
                }
                Err(error) => {
                    list.problems.push(Diagnostic::warning(DiagnosticKind::Io, error.to_string()));
                }
            }
        }
        list
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let real = descend(&self.root, path).canonicalize()?;
        let Ok(inside) = real.strip_prefix(&self.root) else {
            return Err(io::Error::other("it lies outside the archive's folder"));
        };
        if inside.iter().any(is_hidden) && !Path::new(path).iter().any(is_hidden) {
            return Err(io::Error::other("it is a link to a dot file"));
        }
        // Opening a pipe or a device could wait for ever.
        if !real.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        read_within_limit(File::open(real)?)
    }
}
