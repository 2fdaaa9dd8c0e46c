//! Everything besides its source that decides how a program runs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Charset, CodePage, Folder, MemoryFolder, PeriodTime, Source};

/// The release of Turbo Pascal whose rules a program follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PascalDialect {
    Turbo3,
    /// Releases 4 to 7.
    Turbo7,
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
    /// The archive's choice. `None` is 437, or the page that holds a Unicode source's characters.
    pub code_page: Option<CodePage>,
    /// `None` leaves the choice to the compiler.
    pub dialect: Option<PascalDialect>,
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
            code_page: None,
            dialect: None,
            preloads: Vec::new(),
        }
    }
}
