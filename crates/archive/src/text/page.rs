//! A listing cut into the lines that a reader sees.

use octant_machine::{Lexeme, LexemeKind, Source, Span};

use super::tidy;
use crate::{Language, Listing};

/// Turbo Pascal's editor took no longer line, so a longer one has lost its line ends.
const LONGEST_TYPED_LINE: u32 = 126;
const HANGING_INDENT: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    AsWritten,
    /// One statement to a line, indented.
    Tidy,
}

impl Layout {
    /// Tidy for a Pascal listing that is mostly lines too long to have been typed.
    pub fn suiting(source: &Source, language: Language) -> Self {
        let lengths = (1..=source.line_count()).map(|line| source.line_span(line));
        let dense = lengths.map(|span| span.end - span.start).filter(|&n| n > LONGEST_TYPED_LINE);
        let is_dense = dense.sum::<u32>() as usize * 2 > source.text().len();
        if is_dense && language == Language::Pascal { Self::Tidy } else { Self::AsWritten }
    }

    /// Tidy if either needs it, so that their lines can stand side by side.
    pub fn for_pair(old: &Listing, new: &Listing) -> Self {
        if old.suited_layout() == Self::Tidy { Self::Tidy } else { new.suited_layout() }
    }
}

/// Always an unbroken piece of the true text, so that every place in one maps to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub span: Span,
    /// Columns to add before it.
    pub indent: u16,
    /// The true line that it is part of, from 1.
    pub number: usize,
}

#[derive(Clone, Debug)]
pub struct Page {
    pub source: Source,
    pub language: Language,
    pub layout: Layout,
    /// At least one.
    pub lines: Vec<Line>,
    pub(crate) lexemes: Vec<Lexeme>,
}

impl Page {
    pub const TAB_WIDTH: usize = 4;

    pub fn new(source: &Source, language: Language, layout: Layout) -> Self {
        let lexemes = language.lexemes(source.text());
        let mut lines = match layout {
            Layout::AsWritten => Vec::new(),
            Layout::Tidy => tidy::lines(source, language, &lexemes),
        };
        if lines.is_empty() {
            let line = |number| Line { span: source.line_span(number), indent: 0, number };
            lines = (1..=source.line_count()).map(line).collect();
        }
        Self { source: source.clone(), language, layout, lines, lexemes }
    }

    /// The index of the line that holds a byte of the text.
    pub fn line_at(&self, offset: u32) -> usize {
        self.lines.partition_point(|line| line.span.start <= offset).saturating_sub(1)
    }

    /// The same page with no line longer than `columns`.
    pub fn wrapped(self, columns: usize) -> Self {
        Self {
            lines: self.lines.iter().flat_map(|&line| self.wrap(line, columns)).collect(),
            ..self
        }
    }

    /// A line in pieces that fit `columns`, broken after spaces or punctuation where it can be.
    pub fn wrap(&self, line: Line, columns: usize) -> Vec<Line> {
        let width = |c: char| if c == '\t' { Self::TAB_WIDTH } else { 1 };
        let whole = self.text(line.span);
        let margin: usize = whole.chars().take_while(|c| c.is_whitespace()).map(width).sum();
        let hanging = (usize::from(line.indent) + margin + HANGING_INDENT).min(columns / 2) as u16;
        let (mut pieces, mut rest) = (Vec::new(), line);
        loop {
            let text = self.text(rest.span);
            let mut used = usize::from(rest.indent);
            let overflows = |&(_, c): &(usize, char)| {
                used += width(c);
                used > columns && !c.is_whitespace()
            };
            let Some((full, _)) = text.char_indices().find(overflows).filter(|&(at, _)| at > 0)
            else {
                break;
            };
            let is_late = |&at: &usize| at >= full / 2;
            let after_space = text[..full].rfind(' ').filter(is_late);
            let after = after_space
                .or_else(|| text[..full].rfind([',', ';', ':', '(', '+', '*']).filter(is_late));
            let end = rest.span.start + after.map_or(full, |at| at + 1) as u32;
            pieces.push(Line { span: Span { end, ..rest.span }, ..rest });
            (rest.span.start, rest.indent) = (end, hanging);
        }
        pieces.push(rest);
        pieces
    }

    /// Whether a line is the first of its true line, and so bears its number.
    pub fn is_numbered(&self, index: usize) -> bool {
        index == 0 || self.lines[index - 1].number != self.lines[index].number
    }

    pub fn text(&self, span: Span) -> &str {
        &self.source.text()[span.range()]
    }

    /// A line in pieces, each of one kind (`None` is white space), and each wholly inside or
    /// outside `marks`, which are in order.
    pub fn pieces(&self, line: Line, marks: &[Span]) -> Vec<(Span, Option<LexemeKind>, bool)> {
        let mut pieces = Vec::new();
        let mut at = line.span.start;
        while at < line.span.end {
            let lexeme = self.lexemes.get(self.lexemes.partition_point(|l| l.span.end <= at));
            let mark = marks.get(marks.partition_point(|mark| mark.end <= at));
            let edge = |span: Span| if span.start > at { span.start } else { span.end };
            let edges = lexeme.map(|lexeme| lexeme.span).into_iter().chain(mark.copied()).map(edge);
            let end = edges.fold(line.span.end, u32::min);
            let kind = lexeme.filter(|lexeme| lexeme.span.start <= at).map(|lexeme| lexeme.kind);
            pieces.push((Span { start: at, end }, kind, mark.is_some_and(|mark| mark.start <= at)));
            at = end;
        }
        pieces
    }
}
