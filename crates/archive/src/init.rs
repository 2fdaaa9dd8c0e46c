//! A first manifest for a folder.

use std::fmt::Write;
use std::path::Path;

use octant_machine::{Diagnostic, DiagnosticKind};

use crate::fingerprint::checksum;
use crate::manifest::FORMAT;
use crate::store::write_new;
use crate::{Archive, MANIFEST_NAME, Store};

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

/// Writes `archive.ron` into `folder`, unless there is one, and opens it.
pub fn init(folder: &Path, store: &Store) -> Result<Archive, Diagnostic> {
    let path = folder.join(MANIFEST_NAME);
    if !folder.is_dir() {
        return Err(Diagnostic::error(
            DiagnosticKind::Usage,
            format!("{} is not a folder", folder.display()),
        ));
    }
    if path.symlink_metadata().is_ok() {
        return Err(Diagnostic::error(
            DiagnosticKind::Protected,
            format!("{} exists already", path.display()),
        )
        .with_help("edit it, or move it away to start again"));
    }
    let manifest = manifest_for(&Archive::open(folder, store)?)
        .map_err(|error| Diagnostic::error(DiagnosticKind::Io, error.to_string()))?;
    write_new(&path, manifest.as_bytes())?;
    Archive::open(folder, store)
}

/// Rust's debug form of a string or a list of them is also RON's.
fn manifest_for(archive: &Archive) -> Result<String, std::fmt::Error> {
    archive.pair_near_copies();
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
