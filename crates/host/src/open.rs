//! Opening what a path names.

use std::path::Path;

use octant_archive::{
    Archive, Found, Listing, MANIFEST_NAME, Origin, Store, Tree, listings_in, manifest_for,
    open_container,
};
use octant_machine::{Diagnostic, DiagnosticKind};

use crate::disk::{DiskFolder, cannot_read, file_info, location, read_input, real_path};
use crate::write::write_new;
use crate::{Threads, path_text, read_file};

pub fn open_or_built_in(path: Option<&Path>, store: &Store) -> Result<Archive, Diagnostic> {
    path.map_or_else(|| Ok(Archive::built_in(store)), |path| open(path, store))
}

/// Opens a manifest, a folder with or without one, a container, or a single listing.
pub fn open(path: &Path, store: &Store) -> Result<Archive, Diagnostic> {
    if path.is_dir() && path.join(MANIFEST_NAME).exists() {
        return Archive::with_manifest(tree(path, true)?, MANIFEST_NAME, store);
    } else if path.is_dir() {
        return Archive::without_manifest(tree(path, true)?, store, &Threads::default());
    }
    let bytes = read_input(path)?;
    if let Some(files) = open_container(&path_text(path), &bytes)? {
        let origin = Origin { folder: None, ..origin(path)? };
        return Archive::of_container(files, origin, store, &Threads::default());
    }
    let (folder, name) = (path.parent().unwrap_or(path), file_name(path));
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
        return Archive::with_manifest(tree(folder, true)?, &name, store);
    }
    let file = file_info(name, path.metadata().ok());
    Ok(Archive::of_file(tree(folder, false)?, &file, bytes, store))
}

/// The programs in a folder, whatever manifest it has.
pub fn open_bare(folder: &Path, store: &Store) -> Result<Archive, Diagnostic> {
    Ok(Archive::scan(tree(folder, true)?, store, &Threads::default()))
}

/// A file as it stands, outside any manifest. It finds its units and data in all of `archive` if
/// it lies there, and otherwise in its own folder only.
pub fn open_listing(
    path: &Path,
    archive: Option<&Archive>,
    store: &Store,
) -> Result<Listing, Diagnostic> {
    let within = archive.and_then(|archive| Some((archive.folder()?, path_in(archive, path)?)));
    let alone = match within {
        Some((folder, inside)) => {
            let file = file_info(inside, path.metadata().ok());
            Archive::of_file(tree(folder, true)?, &file, read_file(path)?, store)
                .with_code_page(archive.and_then(Archive::code_page))
        }
        None => open(path, store)?,
    };
    let entry = alone.entries().next().filter(|_| alone.is_single_file()).ok_or_else(|| {
        let message = format!("{} is an exhibit, not a listing", path_text(path));
        Diagnostic::error(DiagnosticKind::Usage, message)
            .with_help("give it with --archive, and name one of its entries")
    })?;
    entry.own_listing()
}

/// Copies a listing and the files that it uses to the user's own programs, and tells its id.
pub fn keep_file(path: &Path, archive: &Archive) -> Result<String, Diagnostic> {
    archive.keep(&open_listing(path, Some(archive), archive.store())?)
}

/// What `archive` calls the file at `path`, if it lies in its folder.
pub fn path_in(archive: &Archive, path: &Path) -> Option<String> {
    let folder = archive.folder().filter(|_| !archive.is_single_file())?;
    let real = real_path(path.parent()?).ok()?.join(path.file_name()?);
    Some(path_text(real.strip_prefix(folder).ok()?))
}

fn file_name(path: &Path) -> String {
    path_text(path.file_name().unwrap_or_default())
}

fn origin(path: &Path) -> Result<Origin, Diagnostic> {
    let root = real_path(path).map_err(|error| cannot_read(path, &error))?;
    let (name, prefix) = (file_name(&root), path_text(path.join("")));
    Ok(Origin { name, prefix, location: location(&root), folder: Some(root) })
}

fn tree(folder: &Path, with_subfolders: bool) -> Result<Tree, Diagnostic> {
    let origin = origin(folder)?;
    let root = origin.folder.clone().unwrap_or_default();
    let files = DiskFolder { root, with_subfolders };
    Ok(if with_subfolders { Tree::new(files, origin) } else { Tree::one_folder(files, origin) })
}

/// Everything in a file that can be imported. It is an error if there is nothing.
pub fn find_listings(path: &Path) -> Result<Vec<Found>, Diagnostic> {
    listings_in(&path_text(path), read_input(path)?)
}

/// Writes `archive.ron` into `folder`, unless there is one, and opens it.
pub fn init(folder: &Path, store: &Store) -> Result<Archive, Diagnostic> {
    let path = folder.join(MANIFEST_NAME);
    if !folder.is_dir() {
        let message = format!("{} is not a folder", path_text(folder));
        return Err(Diagnostic::error(DiagnosticKind::Usage, message));
    }
    if path.symlink_metadata().is_ok() {
        let message = format!("{} exists already", path_text(&path));
        return Err(Diagnostic::error(DiagnosticKind::Protected, message)
            .with_help("edit it, or move it away to start again"));
    }
    write_new(&path, manifest_for(&open_bare(folder, store)?, &Threads::default()).as_bytes())?;
    open(folder, store)
}
