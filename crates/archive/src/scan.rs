//! Cataloguing a folder that has no manifest.

use std::collections::HashMap;

use octant_machine::FileIndex;

use crate::container::is_atari_container_name;
use crate::language::extension;
use crate::manifest::Manifest;
use crate::{EntrySpec, Executor, FileInfo, Language, Tree};

pub(crate) fn catalogue(tree: &Tree, executor: &impl Executor) -> Manifest {
    let files: Vec<&FileInfo> = tree.list().files.iter().collect();
    Manifest { entries: entries(tree, &files, executor), ..Manifest::default() }
}

/// A file that cannot be read is among them, and opening it gives the reason.
pub(crate) fn entries(
    tree: &Tree,
    files: &[&FileInfo],
    executor: &impl Executor,
) -> Vec<EntrySpec> {
    let listed = |file: &&FileInfo| is_source(tree, file).then(|| entry(file));
    let mut entries: Vec<EntrySpec> = executor.map(files, listed).into_iter().flatten().collect();
    entries.sort_by(|a, b| a.group.cmp(&b.group));
    pair_backups(&mut entries);
    entries
}

pub(crate) fn entry(file: &FileInfo) -> EntrySpec {
    EntrySpec {
        id: file.path.clone(),
        file: file.path.clone(),
        group: FileIndex::split(&file.path).0.to_owned(),
        date: file.date.clone(),
        size: Some(file.size),
        ..EntrySpec::default()
    }
}

/// Backups of other kinds of file are not source, and nor are an assembler's includes.
fn is_source(tree: &Tree, file: &FileInfo) -> bool {
    /// More than the Atari's memory.
    const LARGEST_SAVE_FILE: u64 = 1 << 16;
    let by_content = || tree.read(&file.path).map(|bytes| Language::by_content(&bytes));
    match extension(&file.path).as_str() {
        "pas" | "bas" | "lst" | "tur" => true,
        "bak" => !matches!(by_content(), Ok(None)),
        "inc" => matches!(by_content(), Ok(Some(Language::Pascal))),
        "damaged" => false,
        // On the Atari a program was saved under any name.
        other => {
            let is_save_file = |bytes: Vec<u8>| octant_atari::list_turbo_basic(&bytes).is_some();
            (other.is_empty() || file.path.split('/').rev().skip(1).any(is_atari_container_name))
                && file.size < LARGEST_SAVE_FILE
                && tree.read(&file.path).is_ok_and(is_save_file)
        }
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
