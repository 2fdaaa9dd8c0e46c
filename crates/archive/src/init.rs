//! A first manifest for a folder.

use std::fmt::Write;

use crate::fingerprint::checksum;
use crate::manifest::FORMAT;
use crate::{Archive, Executor};

const PREAMBLE: &str = "\
// An Octant exhibit. Edit it freely: an open window follows each save, and `octant check` finds
// mistakes. Every field of an entry but `file` may be left out.
";

const ENTRY_GUIDE: &str = r#"    // Dates are the files' own, which copying may have changed. An entry can also have:
    //   author: "Your name",
    //   source: "Where it came from",
    //   published_seconds: 2.5,
    //   parameters: [(name: "radius", range: (2, 99))],  // a slider for `Radius = 50` in the source
"#;

const CLOSING: &str = r#"    ],
    races: [
        // (id: "two", title: "Old against new", lanes: [(entry: "OLD.PAS"), (entry: "NEW.PAS")]),
    ],
    tours: [
        // (id: "first", title: "A tour", steps: [(title: "Start", view: "OLD.PAS", text: "Look.")]),
    ],
)
"#;

/// The text of a manifest that lists what `archive` lists.
pub fn manifest_for(archive: &Archive, executor: &impl Executor) -> String {
    archive.pair_near_copies(executor);
    write_manifest(archive).expect("writing to a string does not fail")
}

/// Rust's debug form of a string or a list of them is also RON's.
fn write_manifest(archive: &Archive) -> Result<String, std::fmt::Error> {
    let mut text = format!("{PREAMBLE}(\n    format: {FORMAT},\n");
    writeln!(text, "    title: {:?},", archive.title())?;
    writeln!(text, "    label: \"\", // Markdown, shown above the gallery")?;
    writeln!(text, "{ENTRY_GUIDE}    entries: [")?;
    for entry in archive.entries() {
        let compare = entry.comparisons();
        let quoted = |value: &str| format!("{value:?}");
        let fields = [
            ("id", Some(quoted(&entry.id))),
            ("title", Some(quoted(&entry.title))),
            ("file", Some(quoted(&entry.file))),
            ("group", (!entry.group.is_empty()).then(|| quoted(&entry.group))),
            ("date", entry.date.as_ref().map(|date| quoted(&date.to_string()))),
            ("size", entry.size.map(|size| size.to_string())),
            ("checksum", entry.read(&entry.file).ok().map(|bytes| quoted(&checksum(&bytes)))),
            ("compare", (!compare.is_empty()).then(|| format!("{compare:?}"))),
            ("label", Some(quoted(""))),
        ];
        writeln!(text, "        (")?;
        for (name, value) in fields {
            if let Some(value) = value {
                writeln!(text, "            {name}: {value},")?;
            }
        }
        writeln!(text, "        ),")?;
    }
    Ok(text + CLOSING)
}
