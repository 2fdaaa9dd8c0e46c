//! What can be worked out again, and is kept in the data folder to save the time.

use std::path::Path;

use octant_archive::{Archive, Storage, checksum};

use crate::DataFolder;

/// One file. It counts as missing if another build wrote it, which may run programs differently.
pub struct CacheFile<'a> {
    data: &'a DataFolder,
    path: String,
}

impl<'a> CacheFile<'a> {
    pub fn of_survey(data: &'a DataFolder, archive: &Archive) -> Self {
        Self { data, path: format!("cache/survey-{}.json", short_name(archive.location())) }
    }

    /// `name` tells it from the archive's other thumbnails.
    pub fn of_thumbnail(data: &'a DataFolder, archive: &Archive, name: &str) -> Self {
        let [folder, file] = [archive.location(), name].map(short_name);
        Self { data, path: format!("cache/thumbnails-{folder}/{file}") }
    }

    pub fn of_site(data: &'a DataFolder, folder: &Path) -> Self {
        let folder = crate::path_text(std::path::absolute(folder).unwrap_or_default());
        Self { data, path: format!("cache/site-{}.json", short_name(&folder)) }
    }

    pub fn read(&self) -> Option<Vec<u8>> {
        // A large archive's survey is over the limit that the store has for a file.
        let bytes = std::fs::read(self.data.path_of(&self.path)).ok()?;
        bytes.strip_prefix(this_build().as_bytes()).map(Vec::from)
    }

    /// If it fails, the work only has to be done again.
    pub fn write(&self, bytes: &[u8]) {
        let _ = self.data.replace(&self.path, &[this_build().as_bytes(), bytes].concat());
    }
}

fn short_name(text: &str) -> String {
    checksum(text.as_bytes())[..16].to_owned()
}

fn this_build() -> &'static str {
    static STAMP: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
        let binary = std::env::current_exe().and_then(|path| path.metadata()).ok();
        let stamp = binary.map(|binary| (binary.len(), binary.modified().ok()));
        format!("{} {stamp:?}\n", env!("CARGO_PKG_VERSION"))
    });
    &STAMP
}
