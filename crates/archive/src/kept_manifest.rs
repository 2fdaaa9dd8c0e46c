//! The manifest of an archive that cannot be written to, which is kept in the data folder.
//!
//! Its file is named by the archive's contents when it was first saved. A record beside it knows the
//! archive again after its files have changed.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use octant_machine::{Diagnostic, DiagnosticKind};
use serde::{Deserialize, Serialize};

use crate::{MANIFEST_NAME, ManifestFile, Storage, Tree, checksum, is_listing_name, manifest};

const FOLDER: &str = "manifests";

/// Checksums by path.
type Listings = BTreeMap<String, String>;

/// The archive as it was last opened.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Record {
    /// The paths at which it has been opened.
    locations: BTreeSet<String>,
    /// The path that the manifest would have in the archive.
    name: String,
    /// The checksum of the archive's own manifest, which the kept one stands in for.
    replaces: Option<String>,
    listings: Listings,
}

/// The archive's file names and sizes, which cost no reading.
fn folder_for(tree: &Tree, name: &str) -> String {
    let files = tree.list().files.iter();
    let names: String = files.map(|file| format!("{}\0{}\0", file.path, file.size)).collect();
    format!("{FOLDER}/{}", &checksum(format!("{names}{name}").as_bytes())[..32])
}

/// Where a new one is kept.
pub(crate) fn path_for(tree: &Tree, name: &str, storage: &dyn Storage) -> String {
    let listings = tree.list().files.iter().filter(|file| is_listing_name(&file.path));
    let sums: String =
        listings.map(|file| checksum(&tree.read(&file.path).unwrap_or_default())).collect();
    let path =
        |sums: &str| format!("{}/{}.ron", folder_for(tree, name), &checksum(sums.as_bytes())[..32]);
    // The archive's own manifest may have changed and kept its size.
    let own = tree.read(name).ok().map(|bytes| checksum(&bytes));
    match Record::read(storage, &path(&sums)) {
        Some(known) if known.replaces != own => path(&(sums + &own.unwrap_or_default())),
        _ => path(&sums),
    }
}

fn record_path(manifest: &str) -> String {
    format!("{manifest}.files")
}

impl Record {
    fn of(tree: &Tree, name: &str) -> Self {
        let sum = |path: &str| Some(checksum(&tree.read(path).ok()?));
        // An Atari's programs have any name, and nothing else is large on its disks.
        let has_listings = tree.list().files.iter().any(|file| is_listing_name(&file.path));
        let paths = tree.list().files.iter().map(|file| &file.path);
        let listings = paths
            .filter(|path| *path != name && (is_listing_name(path) || !has_listings))
            .filter_map(|path| Some((path.clone(), sum(path)?)));
        Self {
            locations: [tree.origin.location.path.clone()].into(),
            name: name.to_owned(),
            replaces: sum(name),
            listings: listings.collect(),
        }
    }

    fn read(storage: &dyn Storage, manifest: &str) -> Option<Self> {
        ron::de::from_bytes(&storage.read(&record_path(manifest)).ok()?).ok()
    }

    /// For a manifest that was saved without one: the checksums that it gives its entries.
    fn implied_by(bytes: &[u8]) -> Option<Self> {
        let entries = manifest::read("", bytes).ok()?.0.entries.into_iter();
        let listings = entries.filter_map(|entry| Some((entry.file, entry.checksum?))).collect();
        Some(Self { name: MANIFEST_NAME.to_owned(), listings, ..Self::default() })
    }

    /// Keeps the locations that were known.
    fn write(mut self, storage: &dyn Storage, manifest: &str) -> Result<(), Diagnostic> {
        let old = Self::read(storage, manifest);
        self.locations.extend(old.iter().flat_map(|old| old.locations.clone()));
        if old.as_ref() == Some(&self) {
            return Ok(());
        }
        self.replace(storage, manifest)
    }

    fn replace(&self, storage: &dyn Storage, manifest: &str) -> Result<(), Diagnostic> {
        let text = ron::ser::to_string_pretty(self, Default::default())
            .map_err(|error| Diagnostic::error(DiagnosticKind::Io, error.to_string()))?;
        storage.replace(&record_path(manifest), text.as_bytes())
    }

    /// `None` unless `now` is this archive, changed. The better fit is the greater.
    fn fit(&self, now: &Self) -> Option<Fit> {
        let counterparts = self.listings.iter().filter_map(|(path, old)| {
            now.listings.get(path).map(|new| new.eq_ignore_ascii_case(old))
        });
        let (same_names, same_bytes) =
            (counterparts.clone().count(), counterparts.filter(|&is_same| is_same).count());
        let [before, after] = [self, now].map(|record| record.listings.len());
        let is_in_place = !self.locations.is_disjoint(&now.locations);
        // One drive holds many disks in turn, so the place alone proves nothing.
        let fits_here = 2 * same_names > before.min(after)
            && (same_bytes > 0 || same_names == before.max(after));
        // A large archive that holds a small one is not that one.
        let fits_anywhere = 2 * same_bytes > before && 2 * same_names > after;
        (is_in_place && fits_here || fits_anywhere)
            .then_some(Fit { is_in_place: is_in_place && fits_here, same_bytes })
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    is_in_place: bool,
    same_bytes: usize,
}

/// To be called whenever the manifest at `path` is saved.
pub(crate) fn record(
    tree: &Tree,
    name: &str,
    storage: &dyn Storage,
    path: &str,
) -> Result<(), Diagnostic> {
    Record::of(tree, name).write(storage, path)
}

/// The error is a warning that there is one, which does not apply.
pub(crate) fn find(
    tree: &Tree,
    name: &str,
    storage: &dyn Storage,
) -> Result<Option<ManifestFile>, Diagnostic> {
    let folders = storage.list(FOLDER);
    if folders.is_empty() || tree.origin.location.goes_by_id() {
        return Ok(None);
    }
    let now = LazyCell::new(|| Record::of(tree, name));
    let found = |path: String, bytes| {
        // Without a new record it is found a little less surely the next time.
        let _ = now.clone().write(storage, &path);
        Ok(Some(ManifestFile { name: name.to_owned(), bytes, kept_at: Some(path) }))
    };
    if !storage.list(&folder_for(tree, name)).is_empty() {
        let path = path_for(tree, name, storage);
        if let Ok(bytes) = storage.read(&path) {
            return found(path, bytes);
        }
    }
    let paths = folders.iter().flat_map(|folder| {
        let names = storage.list(&format!("{FOLDER}/{folder}")).into_iter();
        names.filter(|n| n.ends_with(".ron")).map(move |n| format!("{FOLDER}/{folder}/{n}"))
    });
    let candidates = paths.filter_map(|path| {
        let implied = || Record::implied_by(&storage.read(&path).ok()?);
        let known = Record::read(storage, &path).or_else(implied)?;
        // No file is read for the manifests of other archives.
        let shares_names = known.listings.keys().any(|listing| tree.info(listing).is_some());
        let fit = (known.name == name && shares_names).then(|| known.fit(&now))??;
        Some((known.replaces == now.replaces, fit, path))
    });
    match candidates.max() {
        Some((true, Fit { is_in_place: true, .. }, path)) => {
            let bytes = storage.read(&path)?;
            found(path, bytes)
        }
        // It may be another archive's still, so the first change goes into a copy.
        Some((true, _, path)) => {
            let kept_at = Some(path_for(tree, name, storage));
            Ok(Some(ManifestFile { name: name.to_owned(), bytes: storage.read(&path)?, kept_at }))
        }
        Some((false, Fit { is_in_place: true, .. }, path)) => {
            // It has been copied into the archive, which needs it no more.
            if storage.read(&path).ok().map(|bytes| checksum(&bytes)) == now.replaces {
                if let Some(mut known) = Record::read(storage, &path) {
                    known.locations.retain(|location| !now.locations.contains(location));
                    let _ = known.replace(storage, &path);
                }
                return Ok(None);
            }
            let message = format!(
                "the archive's own {name} has changed, so it is used, and not the changes in {path} \
                 in the data folder"
            );
            Err(Diagnostic::warning(DiagnosticKind::Manifest, message)
                .with_help("copy what you want to keep from that file, and then delete it"))
        }
        _ => Ok(None),
    }
}
