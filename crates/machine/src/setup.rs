//! Everything besides its source that decides how a program runs.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use crate::{Charset, PeriodTime, Source};

/// The files beside a program: its units, includes and data. Guests can reach nothing else, and
/// what they write stays in the machine.
pub trait Folder: Send + Sync {
    /// The names of the files, sorted.
    fn names(&self) -> Vec<String>;

    /// Reads one of [`Folder::names`], spelled exactly.
    fn read(&self, name: &str) -> io::Result<Arc<[u8]>>;

    /// The true spelling of a name given in any letter case.
    fn find(&self, name: &str) -> Option<String> {
        let mut matches = self.names();
        matches.retain(|candidate| candidate.eq_ignore_ascii_case(name));
        matches.into_iter().min_by_key(|candidate| candidate != name)
    }
}

#[derive(Clone, Debug, Default)]
pub struct MemoryFolder(BTreeMap<String, Arc<[u8]>>);

impl MemoryFolder {
    pub fn with(mut self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.0.insert(name.to_owned(), bytes.as_ref().into());
        self
    }
}

impl Folder for MemoryFolder {
    fn names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    fn read(&self, name: &str) -> io::Result<Arc<[u8]>> {
        self.0.get(name).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// Code or data that is in memory before the program starts.
#[derive(Clone, Debug)]
pub enum Preload {
    Bytes {
        name: String,
        address: u32,
        bytes: Arc<[u8]>,
    },
    /// 6502 source, assembled at `address`.
    Assembly {
        source: Source,
        address: u32,
    },
}

#[derive(Clone)]
pub struct Setup {
    /// Decides the Atari's random numbers. Pascal's `Randomize` reads the time of day instead.
    pub seed: u32,
    /// Since midnight, when the program starts.
    pub time_of_day: PeriodTime,
    /// Which model of the machine, such as `386sx`. `None` is the usual one.
    pub model: Option<String>,
    pub folder: Arc<dyn Folder>,
    /// How the folder's source files are encoded. `None` follows [`Charset::decode`]'s rule.
    pub charset: Option<Charset>,
    pub preloads: Vec<Preload>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            seed: 0,
            time_of_day: PeriodTime::from_secs(12 * 60 * 60),
            model: None,
            folder: Arc::new(MemoryFolder::default()),
            charset: None,
            preloads: Vec::new(),
        }
    }
}
