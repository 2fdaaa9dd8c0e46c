//! Where a tidy view breaks and indents a listing.

use octant_machine::{Lexeme, LexemeKind, Source, Span};

use super::Line;
use crate::Language;

const PASCAL_INDENT: u16 = 2;
const DEEPEST_INDENT: u16 = 40;

pub(super) fn lines(source: &Source, language: Language, lexemes: &[Lexeme]) -> Vec<Line> {
    let text = source.text();
    let mut splitter = StatementSplitter::new(language);
    let mut lines: Vec<Line> = Vec::new();
    for &lexeme in lexemes {
        let breaks = splitter.breaks_before(lexeme.kind, &text[lexeme.span.range()]);
        // A comment may run over several true lines.
        let first = source.line_of(lexeme.span.start);
        for number in first..=source.line_of(lexeme.span.end.saturating_sub(1)) {
            let whole = source.line_span(number);
            let start = lexeme.span.start.max(whole.start);
            let span = Span { start, end: lexeme.span.end.min(whole.end).max(start) };
            match lines.last_mut().filter(|line| line.number == number && !breaks) {
                Some(line) => line.span.end = span.end,
                None => {
                    let indent = if number == first { splitter.indent } else { 0 };
                    lines.push(Line { span, indent, number });
                }
            }
        }
    }
    lines
}

/// Cuts a stream of words into statements, whatever their layout.
pub(super) struct StatementSplitter {
    language: Language,
    /// For a line that begins with the latest word.
    indent: u16,
    depth: u16,
    parentheses: u16,
    break_is_due: bool,
    /// A record's `case` shares the record's `end`.
    records: u16,
}

impl StatementSplitter {
    pub fn new(language: Language) -> Self {
        Self { language, indent: 0, depth: 0, parentheses: 0, break_is_due: false, records: 0 }
    }

    /// Takes the next word, and tells whether it begins a statement.
    pub fn breaks_before(&mut self, kind: LexemeKind, word: &str) -> bool {
        match self.language {
            // A remark stays with what it follows.
            _ if kind == LexemeKind::Comment => false,
            Language::Pascal => self.pascal(kind, word),
            Language::QBasic => false,
            Language::AtariBasic | Language::GwBasic | Language::TurboBasicXl => {
                if kind == LexemeKind::LineNumber {
                    (self.indent, self.depth) = (0, word.len().min(5) as u16 + 1);
                } else {
                    self.indent = self.depth;
                }
                let ends_statement = kind == LexemeKind::Symbol && word == ":";
                std::mem::replace(&mut self.break_is_due, ends_statement) || self.indent == 0
            }
            Language::Assembly6502 => kind == LexemeKind::Keyword,
        }
    }

    fn pascal(&mut self, kind: LexemeKind, word: &str) -> bool {
        let is = |words: &[&str]| {
            kind == LexemeKind::Keyword && words.iter().any(|w| word.eq_ignore_ascii_case(w))
        };
        let mut breaks = std::mem::take(&mut self.break_is_due);
        if is(&["end", "until"]) {
            self.depth = self.depth.saturating_sub(1);
            self.records = self.records.saturating_sub(1);
            self.parentheses = 0;
            breaks = true;
        }
        self.indent = self.depth.saturating_mul(PASCAL_INDENT).min(DEEPEST_INDENT);
        if is(&["begin", "repeat", "asm", "record", "object"]) {
            let is_type = is(&["record", "object"]);
            self.records = self.records.saturating_add(is_type.into());
            self.depth = self.depth.saturating_add(1);
            self.break_is_due = true;
            breaks |= !is_type;
        } else if is(&["case"]) && self.records == 0 {
            self.depth = self.depth.saturating_add(1);
        } else if kind == LexemeKind::Symbol {
            match word {
                "(" => self.parentheses = self.parentheses.saturating_add(1),
                ")" => self.parentheses = self.parentheses.saturating_sub(1),
                ";" => self.break_is_due = self.parentheses == 0,
                _ => {}
            }
        }
        breaks
    }
}
