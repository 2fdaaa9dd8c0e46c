//! Diffs as one column of text.

use std::fmt;
use std::ops::Range;

use octant_machine::Source;

use super::{Diff, Row};

/// A patch that `patch` and `git apply` take, turning one text into the other exactly.
pub fn patch(old: &Source, new: &Source) -> String {
    let diff = similar::TextDiff::from_lines(old.text(), new.text());
    diff.unified_diff().header(old.name(), new.name()).to_string()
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
