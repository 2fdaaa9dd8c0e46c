//! Cataloguing a folder that has no manifest.

use std::collections::HashMap;
use std::fs::Metadata;

use octant_machine::{Diagnostic, DiagnosticKind};
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::language::extension;
use crate::manifest::Manifest;
use crate::root::Root;
use crate::{Date, EntrySpec, Language};

/// A file that cannot be read stays in the catalogue, where opening it gives the reason.
pub(crate) fn folder(root: &Root) -> (Manifest, Vec<Diagnostic>) {
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    let Some(folder) = root.folder() else { return Default::default() };
    let is_shown = |item: &walkdir::DirEntry| {
        item.depth() == 0 || !item.file_name().as_encoded_bytes().starts_with(b".")
    };
    for item in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown) {
        match item {
            Ok(item) if item.file_type().is_dir() => {}
            Ok(item) => files.push(item),
            Err(error) => problems.push(Diagnostic::warning(DiagnosticKind::Io, error.to_string())),
        }
    }
    let catalogue = |item: &walkdir::DirEntry| {
        let parts = item.path().strip_prefix(folder).ok()?.iter();
        let file = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        is_program(root, &file).then(|| entry(&file, item.metadata().ok().as_ref()))
    };
    let mut entries: Vec<EntrySpec> = files.par_iter().filter_map(catalogue).collect();
    entries.sort_by(|a, b| a.group.cmp(&b.group));
    pair_backups(&mut entries);
    (Manifest { entries, ..Manifest::default() }, problems)
}

pub(crate) fn entry(file: &str, metadata: Option<&Metadata>) -> EntrySpec {
    EntrySpec {
        id: file.to_owned(),
        file: file.to_owned(),
        group: file.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned(),
        date: metadata.and_then(|metadata| Date::of_file(metadata.modified().ok()?)),
        size: metadata.map(Metadata::len),
        ..EntrySpec::default()
    }
}

/// Units are not programs, and nor are backups of other kinds of file.
fn is_program(root: &Root, file: &str) -> bool {
    match extension(file).as_str() {
        "bas" | "lst" | "atr" => true,
        "pas" | "bak" => {
            let Ok(bytes) = root.read(file) else { return true };
            Language::of(file, &bytes).is_ok_and(|language| {
                let is_unit =
                    |source: octant_machine::Source| octant_pascal::is_unit(source.text());
                language != Language::Pascal
                    || !language.read(file, &bytes, None).is_ok_and(is_unit)
            })
        }
        _ => false,
    }
}

fn pair_backups(entries: &mut [EntrySpec]) {
    let stem = |file: &str| file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_lowercase();
    let (backups, others): (Vec<_>, Vec<_>) =
        entries.iter_mut().partition(|entry| extension(&entry.file) == "bak");
    let backups: HashMap<String, &str> =
        backups.iter().map(|backup| (stem(&backup.file), backup.id.as_str())).collect();
    for entry in others {
        entry.compare.extend(backups.get(&stem(&entry.file)).map(|&id| id.to_owned()));
    }
}
