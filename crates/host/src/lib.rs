//! What `octant-archive` needs of a desktop: folders, the data folder, outputs and threads.
//!
//! ```
//! use octant_host::{DataFolder, Threads};
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("HELLO.LST"), "10 PRINT 1")?;
//! let archive = octant_host::open(folder.path(), &DataFolder::at(folder.path()).store())?;
//! assert!(octant_archive::check(&archive, &Threads::default()).is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cache;
mod curator;
mod data_folder;
mod disk;
mod names;
mod open;
mod output;
mod output_folder;
mod survey;
mod threads;
mod thumbnail;
mod write;

pub use cache::CacheFile;
pub use curator::Curator;
pub use data_folder::DataFolder;
pub use disk::read_file;
pub use names::{path_named, path_text};
pub use open::{
    find_listings, init, keep_file, open, open_bare, open_listing, open_or_built_in, path_in,
};
pub use output::{write_into, write_output};
pub use output_folder::OutputFolder;
pub use survey::{survey, triage};
pub use threads::Threads;
pub use thumbnail::Thumbnail;
pub use write::write_atomically;
