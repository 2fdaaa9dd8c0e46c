//! Cataloguing a folder that has no manifest.

use std::collections::HashMap;

use octant_machine::FileIndex;

use crate::language::extension;
use crate::manifest::Manifest;
use crate::{EntrySpec, Executor, FileInfo, Language, Tree};

/// A file that cannot be read stays in the catalogue, where opening it gives the reason.
pub(crate) fn catalogue(tree: &Tree, executor: &impl Executor) -> Manifest {
    let listed = |file: &FileInfo| is_program(tree, &file.path).then(|| entry(file));
    let mut entries: Vec<EntrySpec> =
        executor.map(&tree.list().files, listed).into_iter().flatten().collect();
    entries.sort_by(|a, b| a.group.cmp(&b.group));
    pair_backups(&mut entries);
    Manifest { entries, ..Manifest::default() }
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

/// Units are not programs, and nor are backups of other kinds of file.
fn is_program(tree: &Tree, file: &str) -> bool {
    match extension(file).as_str() {
        "bas" | "lst" => true,
        "pas" | "bak" => {
            let Ok(bytes) = tree.read(file) else { return true };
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
