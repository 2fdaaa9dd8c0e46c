//! An exhibit's holdings: which programs there are, in which versions, and how they differ.
//!
//! ```
//! use octant_archive::{Archive, Overrides, Store};
//!
//! let data = tempfile::tempdir()?;
//! let archive = Archive::built_in(&Store::at(data.path()));
//! let program = archive.resolve("program5")?.load(&Overrides::default())?;
//! assert_eq!(program.machine.counters().pixels, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod browse;
mod check;
mod entry;
mod fingerprint;
mod import;
mod init;
mod language;
mod lineage;
mod listing;
mod manifest;
mod parameter;
mod root;
mod scan;
mod store;
mod text;

pub use archive::{Archive, MANIFEST_NAME};
pub use browse::{SearchIndex, Section};
pub use check::check;
pub use entry::Entry;
pub use fingerprint::fingerprint;
pub use import::{Found, Imported, Outcome, attach, find_listings, write_into};
pub use init::init;
pub use language::Language;
pub use lineage::{Family, Kinship, Lineage, Member};
pub use listing::{Correction, Listing, Overrides, Program, Version, VersionKind};
pub use manifest::{Cue, Date, EntrySpec, Lane, Panel, Race, Step, TimeOfDay, Tour, View};
pub use parameter::{Parameter, Values};
pub use root::read_file;
pub use store::{Store, write_atomically, write_output};
pub use text::{Diff, Fold, Layout, Line, Page, Row, Side, Strictness, patch};
