//! What a result that is cached rests on.

use octant_archive::{Dependencies, Entry, Listing, Overrides, UsedFiles};
use serde::{Deserialize, Serialize};

/// All that a run of an entry's default version was given.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunInputs {
    entry: String,
    dependencies: Vec<Dependencies>,
}

impl RunInputs {
    /// After the run, when `files` has all that it read.
    pub fn of(listing: &Listing, files: &UsedFiles) -> Self {
        let (entry, mut dependencies) = (&listing.entry, vec![files.dependencies()]);
        // Mending what the source lacks would take the executable's place.
        if listing.is_compiled()
            && let Ok(own) = entry.listing(entry.own_version())
        {
            dependencies.push(own.try_load(&Overrides::default()).1.dependencies());
        }
        Self { entry: entry.run_digest(), dependencies }
    }

    /// For an entry whose listing cannot be read.
    pub(crate) fn unread(entry: &Entry) -> Self {
        Self { entry: entry.run_digest(), dependencies: Vec::new() }
    }

    /// Whether running `entry` now would give the same.
    pub fn hold_for(&self, entry: &Entry) -> bool {
        self.entry == entry.run_digest()
            && self.dependencies.iter().all(|used| used.hold_for(entry))
    }
}
