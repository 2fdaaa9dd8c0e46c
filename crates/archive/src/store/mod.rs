//! Imports and edits, which are kept apart from any archive. `docs/archive.md` has the layout.

mod attachment;
mod likeness;
mod matching;
mod record;
mod saving;

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use octant_machine::{Diagnostic, DiagnosticKind};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub(crate) use self::attachment::Attachments;
pub use self::attachment::Unattached;
pub use self::record::Location;
use self::record::Record;
pub use self::saving::Opened;
use crate::fingerprint::checksum;
use crate::{Version, VersionKind, lock};

/// Every layout so far. New versions go into the last.
const FORMATS: [&str; 2] = ["format-1", "format-2"];
const RECORD_NAME: &str = "program.ron";
const UNSAFE_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
/// File systems allow 255 bytes.
const LONGEST_NAME: usize = 200;

/// The files of a user's data folder. Paths have `/`. A write is done whole or not at all.
pub trait Storage: Debug + Send + Sync {
    /// The names directly in a folder; none if it does not exist.
    fn list(&self, folder: &str) -> Vec<String>;

    fn read(&self, path: &str) -> Result<Vec<u8>, Diagnostic>;

    /// Fails if the file exists.
    fn create(&self, path: &str, bytes: &[u8]) -> Result<(), Diagnostic>;

    fn replace(&self, path: &str, bytes: &[u8]) -> Result<(), Diagnostic>;

    fn remove(&self, path: &str) -> Result<(), Diagnostic>;

    /// Whether the folder that an archive was opened from is still there.
    fn still_exists(&self, location: &Location) -> bool;
}

/// The stored versions of every archive. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Store(Arc<dyn Storage>);

/// The versions of one program: a folder `FORMAT/ARCHIVE/ENTRY`.
#[derive(Debug)]
struct Group {
    folder: String,
    /// `None` for the built-in exhibit, and for format 1 until its archive is opened.
    record: Option<Record>,
}

impl Group {
    fn archive_key(&self) -> &str {
        self.folder.split('/').nth(1).unwrap_or_default()
    }

    fn entry_name(&self) -> &str {
        self.folder.rsplit('/').next().unwrap_or_default()
    }

    /// The id that it was first stored under, unless that was too long for a name.
    fn first_id(&self) -> String {
        percent_decode_str(self.entry_name()).decode_utf8_lossy().into_owned()
    }
}

pub(crate) fn entry_name(id: &str) -> String {
    let name = utf8_percent_encode(id, UNSAFE_IN_NAMES).to_string();
    if name.len() > LONGEST_NAME { checksum(name.as_bytes()) } else { name }
}

fn version_path(folder: &str, version: Version) -> String {
    format!("{folder}/{}-{}", version.kind, version.number)
}

impl Store {
    pub fn new(storage: impl Storage + 'static) -> Self {
        Self(Arc::new(storage))
    }

    /// One that forgets everything when it is dropped.
    pub fn in_memory() -> Self {
        Self::new(MemoryStorage::default())
    }

    /// Puts a version where an archive whose entries go by their ids finds it.
    pub(crate) fn place(&self, id: &str, version: Version, bytes: &[u8]) -> Result<(), Diagnostic> {
        let folder =
            format!("{}/{}/{}", FORMATS[FORMATS.len() - 1], record::BUILT_IN_KEY, entry_name(id));
        self.0.replace(&version_path(&folder, version), bytes)
    }

    pub fn storage(&self) -> &dyn Storage {
        &*self.0
    }

    /// Whether one of the user's own programs has or had versions under this id.
    pub(crate) fn has_own_versions(&self, id: &str) -> bool {
        !self.unused_folder(record::OWN_KEY, id).ends_with(&entry_name(id))
    }

    /// Those that hold any version.
    fn groups(&self) -> Vec<Group> {
        let below = |folder: String| {
            let mut names = self.0.list(&folder);
            names.sort();
            names.into_iter().map(move |name| format!("{folder}/{name}"))
        };
        let folders = FORMATS.map(str::to_owned).into_iter().flat_map(below).flat_map(below);
        let group = |folder: String| {
            let bytes =
                self.0.read(&format!("{folder}/{RECORD_NAME}")).ok().filter(|_| crate::HAS_DISK);
            Group { record: bytes.and_then(|bytes| ron::de::from_bytes(&bytes).ok()), folder }
        };
        folders.filter(|folder| !self.versions(folder).is_empty()).map(group).collect()
    }

    /// As their files are named, in order.
    fn versions(&self, folder: &str) -> Vec<Version> {
        let names = self.0.list(folder);
        let mut versions: Vec<Version> =
            names.iter().filter_map(|name| name.parse().ok()).collect();
        versions
            .retain(|version| matches!(version.kind, VersionKind::Original | VersionKind::Edited));
        versions.sort();
        versions
    }

    /// A folder that no other program has.
    fn unused_folder(&self, archive_key: &str, id: &str) -> String {
        let first = format!("{}/{archive_key}/{}", FORMATS[FORMATS.len() - 1], entry_name(id));
        let (mut folder, mut number) = (first.clone(), 1);
        while !self.versions(&folder).is_empty() {
            number += 1;
            folder = format!("{first}.{number}");
        }
        folder
    }

    fn write_record(&self, folder: &str, record: &Record) -> Result<(), Diagnostic> {
        let text = ron::ser::to_string_pretty(record, ron::ser::PrettyConfig::default())
            .map_err(|error| Diagnostic::error(DiagnosticKind::Io, error.to_string()))?;
        self.0.replace(&format!("{folder}/{RECORD_NAME}"), text.as_bytes())
    }
}

#[derive(Debug, Default)]
pub struct MemoryStorage(Mutex<BTreeMap<String, Vec<u8>>>);

impl Storage for MemoryStorage {
    fn list(&self, folder: &str) -> Vec<String> {
        let name = |path: &String| {
            Some(path.strip_prefix(folder)?.strip_prefix('/')?.split('/').next()?.to_owned())
        };
        let mut names: Vec<String> = lock(&self.0).keys().filter_map(name).collect();
        names.dedup();
        names
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, Diagnostic> {
        let missing = || Diagnostic::error(DiagnosticKind::Io, format!("{path} is not stored"));
        lock(&self.0).get(path).cloned().ok_or_else(missing)
    }

    fn create(&self, path: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        if lock(&self.0).contains_key(path) {
            return Err(Diagnostic::error(DiagnosticKind::Protected, format!("{path} exists")));
        }
        self.replace(path, bytes)
    }

    fn replace(&self, path: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        lock(&self.0).insert(path.to_owned(), bytes.to_vec());
        Ok(())
    }

    fn remove(&self, path: &str) -> Result<(), Diagnostic> {
        lock(&self.0).remove(path);
        Ok(())
    }

    fn still_exists(&self, _: &Location) -> bool {
        true
    }
}
