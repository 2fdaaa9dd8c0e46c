//! The part of an archive that some programs need, which can be published and opened elsewhere.

use std::collections::BTreeMap;

use octant_machine::{Diagnostic, DiagnosticKind};
use serde::{Deserialize, Serialize};

use crate::manifest::{FORMAT, ItemSpans, Manifest};
use crate::{
    Archive, Entry, EntrySpec, Location, MemoryFiles, Origin, Store, Tree, UsedFiles, checksum,
};

/// Files' bytes, by the keys that an [`Excerpt`] has for them.
pub type Contents = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Excerpt {
    entries: Vec<EntrySpec>,
    /// Each path, and the key of its content.
    files: BTreeMap<String, String>,
    /// The same for stored versions, by `ID@VERSION`.
    versions: BTreeMap<String, String>,
}

fn add(contents: &mut Contents, bytes: Vec<u8>) -> String {
    let key = checksum(&bytes)[..16].to_owned();
    contents.insert(key.clone(), bytes);
    key
}

impl Excerpt {
    /// What the programs have used so far, and the files that they name and may use later.
    pub fn of<'a>(programs: impl IntoIterator<Item = &'a UsedFiles>) -> (Self, Contents) {
        let (mut excerpt, mut contents) = (Self::default(), Contents::new());
        for used in programs {
            used.read_named_files();
            let (archive, mut paths) = (used.listings[0].entry.archive(), used.needed_paths());
            for entry in used.listings.iter().map(|listing| &listing.entry) {
                paths.extend(entry.files.values().chain([&entry.file]).cloned());
                excerpt.add_entry(entry, &mut contents);
            }
            for path in paths {
                // The program meets the same lack there as here.
                let Ok(bytes) = archive.read(&path) else { continue };
                excerpt.files.insert(path, add(&mut contents, bytes));
            }
        }
        (excerpt, contents)
    }

    /// With what decides how it runs, and nothing of its label.
    fn add_entry(&mut self, entry: &Entry, contents: &mut Contents) {
        if self.entries.iter().any(|known| known.id == entry.id) {
            return;
        }
        self.entries.push(EntrySpec {
            id: entry.id.clone(),
            title: entry.title.clone(),
            file: entry.file.clone(),
            original: entry.original.clone(),
            files: entry.files.clone(),
            model: entry.model.clone(),
            preload: entry.preload.clone(),
            called_by: entry.called_by.clone(),
            parameters: entry.parameters.clone(),
            kind: entry.kind,
            published_seconds: entry.published_seconds,
            thumbnail_seconds: entry.thumbnail_seconds,
            keys: entry.keys.clone(),
            language: entry.language().ok(),
            charset: entry.charset,
            code_page: entry.code_page(),
            dialect: entry.dialect,
            seed: entry.seed,
            centre: entry.centre,
            ..EntrySpec::default()
        });
        for stored in entry.stored() {
            let Ok(bytes) = entry.read_stored(&stored) else { continue };
            self.versions.insert(format!("{}@{}", entry.id, stored.version), add(contents, bytes));
        }
    }

    /// Each file's path or version's name, and the key of its content.
    pub fn files(&self) -> impl Iterator<Item = (&String, &String)> {
        self.files.iter().chain(&self.versions)
    }

    pub fn open(&self, contents: &Contents) -> Result<Archive, Diagnostic> {
        let lacks =
            |name: &str| Diagnostic::error(DiagnosticKind::Io, format!("{name} is missing"));
        let (mut files, store) = (MemoryFiles::default(), Store::in_memory());
        for (path, key) in &self.files {
            files.insert(path, contents.get(key).ok_or_else(|| lacks(path))?.clone(), None);
        }
        for (name, key) in &self.versions {
            let parts = name.rsplit_once('@');
            let named = parts.and_then(|(id, version)| Some((id, version.parse().ok()?)));
            let ((id, version), bytes) = named.zip(contents.get(key)).ok_or_else(|| lacks(name))?;
            store.place(id, version, bytes)?;
        }
        let tree = Tree::new(files, Origin { location: Location::built_in(), ..Origin::default() });
        let manifest =
            Manifest { format: FORMAT, entries: self.entries.clone(), ..Manifest::default() };
        Ok(Archive::new(manifest, None, ItemSpans::default(), Vec::new(), tree, &store, None))
    }
}
