//! A first manifest for a folder.

use super::FORMAT;
use super::write::{record, ron, unless_empty};
use crate::{Archive, Entry, Executor, checksum};

const PREAMBLE: &str = "\
// An Octant exhibit. Change it in the window or in an editor: an open window follows each save,
// and `octant check` finds mistakes. Dates are the files' own, which copying may have changed.
";

/// The text of a manifest that lists what `archive` lists, with a line for each entry.
pub fn manifest_for(archive: &Archive, executor: &impl Executor) -> String {
    archive.pair_near_copies(executor);
    let line = |entry: &Entry| {
        let compare = entry.comparisons();
        let fields = [
            ("file", Some(ron(&entry.file))),
            ("group", unless_empty(&entry.group)),
            ("date", entry.date.as_ref().map(|date| ron(&date.to_string()))),
            ("size", entry.size.as_ref().map(ron)),
            ("compare", (!compare.is_empty()).then(|| ron(&compare))),
            ("checksum", entry.read(&entry.file).ok().map(|bytes| ron(&checksum(&bytes)))),
        ];
        format!("        {},\n", record(fields))
    };
    let entries = executor.map(&archive.entries().collect::<Vec<_>>(), line).concat();
    format!(
        "{PREAMBLE}(\n    format: {FORMAT},\n    title: {},\n    entries: [\n{entries}    ],\n    \
         races: [],\n    tours: [],\n)\n",
        ron(archive.title())
    )
}
