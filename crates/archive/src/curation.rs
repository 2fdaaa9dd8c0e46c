//! Changing an archive's manifest, and keeping it in the data folder if the archive is read-only.

use octant_machine::{Diagnostic, DiagnosticKind};

use crate::{
    Archive, Change, Executor, MANIFEST_NAME, Store, Tree, checksum, is_listing_name, manifest,
    manifest_for,
};

const FOLDER: &str = "manifests";

/// The manifest as the archive read it.
#[derive(Clone, Debug)]
pub struct ManifestFile {
    /// Its path in the archive, even if it is kept in the data folder.
    pub name: String,
    pub bytes: Vec<u8>,
    pub is_in_data_folder: bool,
}

/// The archive's file names and sizes, which cost no reading.
fn folder_for(tree: &Tree, name: &str) -> String {
    let files = tree.list().files.iter();
    let names: String = files.map(|file| format!("{}\0{}\0", file.path, file.size)).collect();
    format!("{FOLDER}/{}", &checksum(format!("{names}{name}").as_bytes())[..32])
}

/// Named by the archive's contents, so that it is found after a move and by no other archive.
fn path_for(tree: &Tree, name: &str) -> String {
    let listings = tree.list().files.iter().filter(|file| is_listing_name(&file.path));
    let sums: String =
        listings.map(|file| checksum(&tree.read(&file.path).unwrap_or_default())).collect();
    format!("{}/{}.ron", folder_for(tree, name), &checksum(sums.as_bytes())[..32])
}

pub(crate) fn kept_manifest(tree: &Tree, name: &str, store: &Store) -> Option<ManifestFile> {
    let storage = store.storage();
    if storage.list(FOLDER).is_empty() || storage.list(&folder_for(tree, name)).is_empty() {
        return None;
    }
    let bytes = storage.read(&path_for(tree, name)).ok()?;
    Some(ManifestFile { name: name.to_owned(), bytes, is_in_data_folder: true })
}

impl Archive {
    pub fn manifest_file(&self) -> Option<&ManifestFile> {
        self.catalogue.manifest_file.as_ref()
    }

    pub fn has_manifest(&self) -> bool {
        self.manifest_file().is_some()
    }

    pub fn can_be_curated(&self) -> bool {
        !self.is_single_file() && !self.tree().origin.location.goes_by_id()
    }

    pub fn manifest_name(&self) -> &str {
        self.manifest_file().map_or(MANIFEST_NAME, |file| &file.name)
    }

    /// Where in the data folder its manifest is kept if it cannot lie with its files.
    pub fn kept_manifest_path(&self) -> String {
        path_for(self.tree(), self.manifest_name())
    }

    /// The text of its manifest, or of a first one, with the changes made. Nothing is saved.
    pub fn changed_manifest(
        &self,
        changes: &[Change],
        executor: &impl Executor,
    ) -> Result<String, Diagnostic> {
        if !self.can_be_curated() {
            let message = "only a folder or a container of your own can be curated";
            return Err(Diagnostic::error(DiagnosticKind::Usage, message));
        }
        let bytes = match self.manifest_file() {
            Some(file) => file.bytes.clone(),
            None => manifest_for(self, executor).into(),
        };
        manifest::changed(&self.display_name(self.manifest_name()), &bytes, changes)
    }
}
