//! A first manifest for a folder.

use super::FORMAT;
use super::write::{ron, scanned_entry};
use crate::{Archive, Entry, EntrySpec, Executor, checksum};

const PREAMBLE: &str = "\
// An Octant exhibit. Change it in the window or in an editor: an open window follows each save,
// and `octant check` finds mistakes. Dates are the files' own, which copying may have changed.
";

/// The text of a manifest that lists what `archive` lists, with a line for each entry.
pub fn manifest_for(archive: &Archive, executor: &impl Executor) -> String {
    archive.pair_near_copies(executor);
    let line = |entry: &Entry| {
        let spec = EntrySpec {
            compare: entry.comparisons().into_iter().map(String::from).collect(),
            checksum: entry.read(&entry.file).ok().map(|bytes| checksum(&bytes)),
            ..(**entry).clone()
        };
        format!("        {},\n", scanned_entry(&spec))
    };
    let entries = executor.map(&archive.entries().collect::<Vec<_>>(), line).concat();
    format!(
        "{PREAMBLE}(\n    format: {FORMAT},\n    title: {},\n    entries: [\n{entries}    ],\n    \
         races: [],\n    tours: [],\n)\n",
        ron(archive.title())
    )
}
