//! `program.ron`: which program a folder of stored versions belongs to.

use serde::{Deserialize, Serialize};

use crate::fingerprint::checksum;

pub(super) const BUILT_IN_KEY: &str = "built-in";
pub(super) const OWN_KEY: &str = "mine";

/// The folder or container that an archive was opened from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// Absolute, and without links.
    pub path: String,
    /// When the folder was made, in nanoseconds since 1970. It tells a new folder at an old path.
    pub created: Option<u64>,
    /// Names the archive in the data folder.
    key: String,
}

impl Location {
    /// `raw_path` is `path` in the host's own bytes, from which format 1 made its names.
    pub fn new(path: String, raw_path: &[u8], created: Option<u64>) -> Self {
        Self { path, created, key: checksum(raw_path)[..16].to_owned() }
    }

    pub(crate) fn built_in() -> Self {
        Self { key: BUILT_IN_KEY.to_owned(), ..Self::default() }
    }

    pub(crate) fn own_programs() -> Self {
        Self { key: OWN_KEY.to_owned(), ..Self::default() }
    }

    /// Whether its entries' ids never change, so that their versions need no record.
    pub(crate) fn goes_by_id(&self) -> bool {
        !crate::HAS_DISK || [BUILT_IN_KEY, OWN_KEY].contains(&self.key.as_str())
    }

    pub(super) fn key(&self) -> &str {
        if self.key.is_empty() { "unplaced" } else { &self.key }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    /// One for each location at which the program has been opened, the earliest first.
    pub copies: Vec<KnownCopy>,
}

/// The program's entry as it last was at one location.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct KnownCopy {
    pub location: Location,
    pub id: String,
    pub file: String,
    /// Of every content that the file has had here, the latest last.
    pub checksums: Vec<String>,
    /// The ids and files of other entries that had the same bytes.
    pub duplicates: Vec<String>,
    /// To know the file again after it has been edited.
    pub text: String,
}
