//! An exhibit's holdings: which programs there are, in which versions, and how they differ.
//!
//! It assumes nothing of the host. Files come through [`Files`], stored versions through
//! [`Storage`] and threads through [`Executor`]; `octant-host` has those of a desktop.
//!
//! ```
//! use octant_archive::{Archive, MemoryFiles, Origin, Overrides, Serial, Store, Tree};
//!
//! let files = MemoryFiles::default().with("HELLO.PAS", "begin Write('Hello') end.");
//! let archive = Archive::scan(Tree::new(files, Origin::default()), &Store::in_memory(), &Serial);
//! let program = archive.resolve("hello.pas")?.load(&Overrides::default())?;
//! assert_eq!(program.machine.counters().pixels, 0);
//! # Ok::<(), octant_machine::Diagnostic>(())
//! ```

mod archive;
mod browse;
mod check;
mod container;
mod curation;
mod entry;
mod excerpt;
mod executable;
mod executor;
mod files;
mod fingerprint;
mod import;
mod kept_manifest;
mod label;
mod language;
mod lineage;
mod listing;
mod manifest;
mod named_files;
mod names;
mod own_programs;
mod parameter;
mod program;
mod roles;
mod scan;
mod store;
mod text;
mod tree;
mod used_files;
mod version;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use archive::{Archive, MANIFEST_NAME, Published};
pub use browse::{SearchIndex, Section};
pub use check::check;
pub use container::{CONTAINER_LIMIT, is_container_name, open_container};
pub use curation::ManifestFile;
pub use entry::Entry;
pub use excerpt::{Contents, Excerpt};
pub use executor::{Executor, Serial};
pub use files::{
    FILE_LIMIT, FileInfo, FileList, Files, MemoryFiles, read_at_most, read_within_limit,
};
pub use fingerprint::{checksum, fingerprint};
pub use import::{Found, Imported, Outcome, attach, listings_in};
pub use label::{LabelPicture, is_web_address, pictures_in};
pub use language::{Language, is_listing_name};
pub use lineage::{Family, Lineage, Member, Relation};
pub use listing::{Correction, Listing};
pub use manifest::{
    Change, Cue, Date, EntryField, EntrySpec, KioskSpec, KioskView, Lane, Panel, Race, Step,
    StepField, TimeOfDay, Tour, View, manifest_for,
};
pub use parameter::{Parameter, Values};
pub use program::{Overrides, Program};
pub use roles::Role;
pub use store::{Location, MemoryStorage, Opened, Storage, Store, Unattached};
pub use text::{Diff, Fold, Layout, Line, Page, Row, Side, Strictness, patch};
pub use tree::{Origin, Tree};
pub use used_files::{Dependencies, Lookup, UsedFiles};
pub use version::{Version, VersionKind};

/// A browser opens only an [`Excerpt`]. Saying so lets the linker leave the readers of containers,
/// manifests, dates and the data folder's records out of every reader's download.
const HAS_DISK: bool = !cfg!(target_family = "wasm");

/// What these locks guard is whole after every step, so a panic elsewhere cannot spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
