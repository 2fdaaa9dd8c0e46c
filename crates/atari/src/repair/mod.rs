//! Mends the errors that scanning puts into a listing, by rules that know nothing of the program.
//!
//! Lines that BASIC refuses are mended first, by the fewest changes that it accepts. Then the names
//! are compared, since the worst damage leaves a line that is valid but wrong.

mod likeness;
mod lines;
mod names;

use std::ops::Range;

use octant_machine::{Source, Span};

use crate::basic::syntax;
use crate::basic::tables::Names;
use crate::listing::{Text, TextLine};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repair {
    pub text: String,
    /// In the order of the text. They do not overlap.
    pub corrections: Vec<Correction>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Correction {
    /// In the scan.
    pub span: Span,
    pub replacement: String,
    pub reason: String,
}

pub fn repair(source: &Source) -> Repair {
    let text = Text::new(source.text());
    let mut drafts: Vec<Draft> = text.lines.iter().map(Draft::new).collect();
    lines::mend(&mut drafts);
    names::mend(&mut drafts);

    let mut corrections: Vec<_> =
        drafts.iter().zip(&text.lines).flat_map(|(draft, line)| draft.corrections(line)).collect();
    let (mut mended, mut done) = (String::new(), 0);
    for Correction { span, replacement, .. } in &mut corrections {
        if text.is_lower_case {
            replacement.make_ascii_lowercase();
        }
        mended.extend([&source.text()[done..span.start as usize], replacement]);
        done = span.end as usize;
    }
    Repair { text: mended + &source.text()[done..], corrections }
}

/// New text for part of a line. It is as long as the old without its spaces.
#[derive(Clone)]
struct Edit {
    range: Range<usize>,
    text: Vec<u8>,
    reason: String,
}

/// A line with the changes made so far.
#[derive(Clone)]
struct Draft {
    keys: Vec<u8>,
    /// Where each key was in the scanned line.
    origins: Vec<usize>,
    /// The parts of the scanned line that have changed, and why.
    changes: Vec<(Range<usize>, String)>,
    parsed: syntax::Line,
}

impl Draft {
    fn new(line: &TextLine) -> Self {
        Self {
            keys: line.keys.clone(),
            origins: (0..line.keys.len()).collect(),
            changes: Vec::new(),
            parsed: line.parse(),
        }
    }

    fn apply(&mut self, Edit { range, text, reason }: Edit) {
        let mut changed = (self.origins[range.start]..self.origins[range.end - 1] + 1, reason);
        // A second change to a word makes one correction with the first.
        for (earlier, why) in self.changes.extract_if(.., {
            let new = changed.0.clone();
            move |(earlier, _)| earlier.start < new.end && new.start < earlier.end
        }) {
            changed.0 = changed.0.start.min(earlier.start)..changed.0.end.max(earlier.end);
            changed.1 = if why == changed.1 { why } else { format!("{why}; {}", changed.1) };
        }
        self.changes.push(changed);
        let kept: Vec<_> =
            range.clone().filter(|&at| self.keys[at] != b' ').map(|at| self.origins[at]).collect();
        self.origins.splice(range.clone(), kept);
        self.keys.splice(range, text);
        self.parsed = syntax::parse(&self.keys, &self.keys, &mut Names::default());
    }

    fn corrections(&self, line: &TextLine) -> Vec<Correction> {
        let mut changes: Vec<_> = self.changes.iter().collect();
        changes.sort_by_key(|(range, _)| range.start);
        let correction = |(range, reason): &(Range<usize>, String)| {
            let now =
                self.keys.iter().zip(&self.origins).filter(|(_, origin)| range.contains(origin));
            let replacement: String = now.map(|(&key, _)| char::from(key)).collect();
            let differs = replacement.as_bytes() != &line.keys[range.clone()];
            differs.then(|| Correction {
                span: line.span(range.clone()),
                replacement,
                reason: reason.clone(),
            })
        };
        changes.into_iter().filter_map(correction).collect()
    }
}

fn shown(word: &[u8]) -> String {
    format!("`{}`", String::from_utf8_lossy(word))
}
