//! What changed between two listings.
//!
//! Statements are matched first and then the words of those that differ, which is quicker than
//! matching words throughout and keeps a stray `;` from tying unrelated lines together.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use octant_machine::{LexemeKind, Span};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Page;
use super::tidy::StatementSplitter;
use super::words::{self, Word};

/// A changed stretch with more words than this is compared statement by statement.
const LARGEST_STRETCH: usize = 2000;
/// Unchanged rows kept on each side of a change.
const CONTEXT: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Blind to layout, letter case, abbreviations and renumbering.
    Tokens,
    Exact,
}

#[derive(Clone, Debug)]
pub struct Side {
    pub page: Page,
    /// What the other side lacks, in order.
    pub changes: Vec<Span>,
}

/// Lines that stand beside each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// Indices into the old and the new page's lines.
    pub lines: [Option<usize>; 2],
    pub changed: bool,
}

impl Row {
    /// The side and line that stand for this row in one column: the old, if it has one.
    pub fn first(self) -> (usize, usize) {
        let [old, new] = self.lines;
        old.map_or((1, new.unwrap_or_default()), |line| (0, line))
    }
}

/// Rows near a change, or far from any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    pub rows: Range<usize>,
    pub unchanged: bool,
}

#[derive(Clone, Debug)]
pub struct Diff {
    /// The old and the new.
    pub sides: [Side; 2],
    pub rows: Vec<Row>,
}

impl Diff {
    pub fn new(pages: [Page; 2], strictness: Strictness) -> Self {
        let streams = [0, 1].map(|side| Stream::new(&pages[side], strictness));
        let pairs = matching_words(&streams);
        let mut kept = streams.each_ref().map(|stream| vec![false; stream.words.len()]);
        let same_target = same_target_test(&pages, &streams, &pairs);
        for &pair in pairs.iter().filter(|&&pair| same_target(pair)) {
            (kept[0][pair[0]], kept[1][pair[1]]) = (true, true);
        }
        drop(same_target);
        let changes = [0, 1].map(|side| changes(&pages[side], &streams[side].words, &kept[side]));
        let anchors = pairs.iter().map(|pair| {
            [0, 1].map(|side| pages[side].line_at(streams[side].words[pair[side]].span.start))
        });
        let rows = rows(&pages, &changes, anchors);
        let ([old, new], [removed, added]) = (pages, changes);
        Self {
            sides: [Side { page: old, changes: removed }, Side { page: new, changes: added }],
            rows,
        }
    }

    pub fn is_same(&self) -> bool {
        self.sides.iter().all(|side| side.changes.is_empty())
    }

    /// All rows, in alternating stretches.
    pub fn folds(&self) -> Vec<Fold> {
        let mut folds: Vec<Fold> = Vec::new();
        for row in 0..self.rows.len() {
            let near = row.saturating_sub(CONTEXT)..self.rows.len().min(row + CONTEXT + 1);
            let unchanged = !self.rows[near].iter().any(|row| row.changed);
            match folds.last_mut().filter(|fold| fold.unchanged == unchanged) {
                Some(fold) => fold.rows.end += 1,
                None => folds.push(Fold { rows: row..row + 1, unchanged }),
            }
        }
        folds
    }
}

struct Stream {
    words: Vec<Word>,
    /// Where each statement begins in `words`, and then where the last one ends.
    bounds: Vec<usize>,
}

impl Stream {
    fn new(page: &Page, strictness: Strictness) -> Self {
        let text = page.source.text();
        let words = match strictness {
            Strictness::Tokens => words::words(text, page.language, &page.lexemes),
            Strictness::Exact => words::exact_words(text),
        };
        let mut splitter = StatementSplitter::new(page.language);
        let begins_statement = |&index: &usize| {
            let Word { span, kind, .. } = words[index];
            let breaks = match strictness {
                Strictness::Tokens => {
                    // A remark of its own is not part of the statement above it.
                    let opens_remark = index > 0
                        && kind == LexemeKind::Comment
                        && page.text(words[index - 1].span) == ";";
                    splitter.breaks_before(kind, page.text(span)) || opens_remark
                }
                Strictness::Exact => text[..span.start as usize].ends_with('\n'),
            };
            breaks || index == 0
        };
        let bounds = (0..words.len()).filter(begins_statement).chain([words.len()]).collect();
        Self { words, bounds }
    }

    fn words_of(&self, statements: Range<usize>) -> Range<usize> {
        self.bounds[statements.start]..self.bounds[statements.end]
    }

    fn keys(&self, words: Range<usize>) -> Vec<u64> {
        self.words[words].iter().map(|word| word.key).collect()
    }

    fn statement_keys(&self) -> Vec<u64> {
        self.bounds.windows(2).map(|ends| words::hash(self.keys(ends[0]..ends[1]))).collect()
    }
}

/// Indices of the words that are the same on both sides, in order.
fn matching_words([old, new]: &[Stream; 2]) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    for op in capture_diff_slices(Algorithm::Patience, &old.statement_keys(), &new.statement_keys())
    {
        let (left, right) = (old.words_of(op.old_range()), new.words_of(op.new_range()));
        match op.tag() {
            DiffTag::Equal => pairs.extend(left.zip(right).map(<[usize; 2]>::from)),
            DiffTag::Delete | DiffTag::Insert => {}
            DiffTag::Replace if left.len() + right.len() <= LARGEST_STRETCH => {
                match_stretch((old, left), (new, right), &mut pairs);
            }
            DiffTag::Replace => {
                for (left, right) in op.old_range().zip(op.new_range()) {
                    let (left, right) =
                        (old.words_of(left..left + 1), new.words_of(right..right + 1));
                    match_stretch((old, left), (new, right), &mut pairs);
                }
            }
        }
    }
    pairs
}

fn match_stretch(
    (old, left): (&Stream, Range<usize>),
    (new, right): (&Stream, Range<usize>),
    pairs: &mut Vec<[usize; 2]>,
) {
    let ops =
        capture_diff_slices(Algorithm::Myers, &old.keys(left.clone()), &new.keys(right.clone()));
    let length = |index: usize| {
        ops.get(index).map_or(0, |op| op.old_range().len().max(op.new_range().len()))
    };
    for (index, op) in ops.iter().enumerate().filter(|(_, op)| op.tag() == DiffTag::Equal) {
        // A word or two amid much longer changes is the same only by chance.
        let around = length(index.wrapping_sub(1)).min(length(index + 1));
        if length(index) > 2 || around <= length(index) * 2 {
            let both = op.old_range().zip(op.new_range());
            pairs.extend(both.map(|(old, new)| [left.start + old, right.start + new]));
        }
    }
}

/// Tells whether two matched words, if they are BASIC line references, lead to the same line.
fn same_target_test<'a>(
    pages: &'a [Page; 2],
    streams: &'a [Stream; 2],
    pairs: &[[usize; 2]],
) -> impl Fn([usize; 2]) -> bool + use<'a> {
    let kind = |pair: [usize; 2]| streams[0].words[pair[0]].kind;
    let texts = |pair: [usize; 2]| {
        [0, 1].map(|side| {
            pages[side].text(streams[side].words[pair[side]].span).trim_start_matches('0')
        })
    };
    let numbers = pairs.iter().filter(|&&pair| kind(pair) == LexemeKind::LineNumber);
    let became: HashMap<&str, &str> = numbers.map(|&pair| texts(pair).into()).collect();
    let numbered = streams[1].words.iter().filter(|word| word.kind == LexemeKind::LineNumber);
    let lines: HashSet<&str> =
        numbered.map(|word| pages[1].text(word.span).trim_start_matches('0')).collect();
    let renumbered = became.iter().filter(|(old, new)| old != new).count() * 2 > became.len();
    move |pair| {
        if kind(pair) != LexemeKind::LineReference {
            return true;
        }
        let [old, new] = texts(pair);
        // Beside an inserted line, a line's number may have been matched with its neighbour's.
        let is_untouched = old == new && !renumbered && lines.contains(new);
        became.get(old).map_or(old == new, |&now| now == new || is_untouched)
    }
}

/// Neighbouring changed words of one line make one span.
fn changes(page: &Page, words: &[Word], kept: &[bool]) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for (index, word) in words.iter().enumerate().filter(|&(index, _)| !kept[index]) {
        let joins = |last: &&mut Span| {
            !kept[index - 1] && page.line_at(last.start) == page.line_at(word.span.start)
        };
        match spans.last_mut().filter(joins) {
            Some(last) => last.end = word.span.end,
            None => spans.push(word.span),
        }
    }
    spans
}

fn rows(
    pages: &[Page; 2],
    changes: &[Vec<Span>; 2],
    anchors: impl Iterator<Item = [usize; 2]>,
) -> Vec<Row> {
    let changed_lines = [0, 1].map(|side| {
        let mut changed = vec![false; pages[side].lines.len()];
        changes[side].iter().for_each(|span| changed[pages[side].line_at(span.start)] = true);
        changed
    });
    let mut rows: Vec<Row> = Vec::new();
    let mut next = [0, 0];
    let ends = [0, 1].map(|side| pages[side].lines.len());
    // Lines since the last anchor stand beside each other from the top.
    let mut fill = |next: &mut [usize; 2], until: [usize; 2]| {
        while *next != until {
            let lines = [0, 1].map(|side| (next[side] < until[side]).then_some(next[side]));
            let has_change =
                |side: usize| lines[side].is_some_and(|line| changed_lines[side][line]);
            // The rest of a changed line that the other side has broken in two belongs with it.
            let continues = lines.contains(&None) && rows.last().is_some_and(|row| row.changed);
            rows.push(Row { lines, changed: has_change(0) || has_change(1) || continues });
            *next = [0, 1].map(|side| until[side].min(next[side] + 1));
        }
    };
    for anchor in anchors {
        if anchor[0] >= next[0] && anchor[1] >= next[1] {
            fill(&mut next, anchor);
            fill(&mut next, anchor.map(|line| line + 1));
        }
    }
    fill(&mut next, ends);
    rows
}
