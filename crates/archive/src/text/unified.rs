//! Diffs as one column of text.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use octant_machine::Diagnostic;

use super::{Diff, Row};
use crate::{Listing, VersionKind};

/// A patch that `patch` and `git apply` take, turning one file into the other byte for byte. Files
/// that are not lines of bytes, such as SAVE files, ATASCII and UTF-16, are compared as their text.
pub fn patch(old: &Listing, new: &Listing) -> Result<Vec<u8>, Diagnostic> {
    let mut sides = [old.bytes()?, new.bytes()?];
    let has_own_lines = |(listing, bytes): (&Listing, &Vec<u8>)| {
        let first_line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
        !first_line.contains(&0) && (bytes.contains(&b'\n') || listing.source.line_count() == 1)
    };
    if ![old, new].into_iter().zip(&sides).all(has_own_lines) {
        sides = [old, new].map(|listing| listing.source.text().into());
    } else if matches!(new.version.kind, VersionKind::Edited | VersionKind::Repaired) {
        sides[1] = saved_like(old, &sides[0], new.source.text());
    }
    let [before, after] = sides
        .each_ref()
        .map(|bytes| bytes.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let changes = similar::capture_diff_slices(similar::Algorithm::Myers, &before, &after);
    let mut patch = Vec::new();
    for hunk in similar::group_diff_ops(changes, 3) {
        if patch.is_empty() {
            patch.extend(format!("--- {}\n+++ {}\n", header_name(old), header_name(new)).bytes());
        }
        patch.extend(format!("{}\n", similar::udiff::UnifiedHunkHeader::new(&hunk)).bytes());
        for change in hunk.iter().flat_map(|op| op.iter_changes(&before, &after)) {
            patch.extend(change.tag().to_string().bytes().chain(change.value().iter().copied()));
            if !change.value().ends_with(b"\n") {
                patch.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    Ok(patch)
}

/// `text` with the line ends and character set of `old`, since an edit has none of its own.
fn saved_like(old: &Listing, bytes: &[u8], text: &str) -> Vec<u8> {
    let mut raw_lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let kept: HashMap<&str, &[u8]> =
        old.source.text().split_inclusive('\n').zip(&mut raw_lines).collect();
    let line_end = if bytes.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    let page = str::from_utf8(bytes).is_err().then(|| old.entry.code_page().unwrap_or_default());
    let mut saved = Vec::new();
    for line in text.split_inclusive('\n') {
        let changed = line.replace('\n', line_end);
        let in_page = page.and_then(|page| changed.chars().map(|c| page.encode_char(c)).collect());
        saved.extend(kept.get(line).map(|raw| raw.to_vec()).or(in_page).unwrap_or(changed.into()));
    }
    // What follows the text, such as Ctrl-Z.
    saved.extend(raw_lines.flatten());
    saved
}

/// `patch` ends a name at its first space, unless a tab follows it.
fn header_name(listing: &Listing) -> String {
    let name = listing.source.name().replace(['\n', '\r'], "?");
    if name.contains(' ') { format!("{name}\t") } else { name }
}

impl Diff {
    /// Rows for one column: each run of changed rows as its old lines, then its new lines.
    pub fn unified(&self, rows: Range<usize>) -> Vec<Row> {
        let mut column = Vec::new();
        for run in self.rows[rows].chunk_by(|a, b| a.changed == b.changed) {
            if !run[0].changed {
                column.extend(run.iter().filter(|row| row.lines[0].is_some()));
                continue;
            }
            let alone = |lines: [Option<usize>; 2]| {
                (lines != [None, None]).then_some(Row { lines, changed: true })
            };
            column.extend(run.iter().filter_map(|row| alone([row.lines[0], None])));
            column.extend(run.iter().filter_map(|row| alone([None, row.lines[1]])));
        }
        column
    }
}

/// In the unified format, with the old side's spelling for what did not change.
impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [old, new] = self.sides.each_ref().map(|side| &side.page);
        writeln!(f, "--- {}\n+++ {}", old.source.name(), new.source.name())?;
        for fold in self.folds().into_iter().filter(|fold| !fold.unchanged) {
            let column = self.unified(fold.rows.clone());
            let [left, right] = [0, 1].map(|side| {
                let first = self.rows[fold.rows.clone()].iter().find_map(|row| row.lines[side]);
                let count = column.iter().filter(|row| !row.changed || row.lines[side].is_some());
                format!("{},{}", first.map_or(0, |line| line + 1), count.count())
            });
            writeln!(f, "@@ -{left} +{right} @@")?;
            for row in column {
                let (side, line) = row.first();
                let (page, sign) =
                    ([old, new][side], if row.changed { ['-', '+'][side] } else { ' ' });
                let line = page.lines[line];
                writeln!(f, "{sign}{:2$}{}", "", page.text(line.span), usize::from(line.indent))?;
            }
        }
        Ok(())
    }
}
