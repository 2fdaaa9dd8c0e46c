//! Source text cut into words, for highlighting, diffs and fingerprints.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LexemeKind {
    Keyword,
    Name,
    Number,
    /// A string or character constant, or BASIC's DATA.
    Text,
    Comment,
    /// A compiler or assembler directive.
    Directive,
    /// An operator, punctuation, or a character that the language does not know.
    Symbol,
    /// The number that begins a BASIC line.
    LineNumber,
    /// A constant that names a BASIC line, as after GOTO.
    LineReference,
}

/// One word. A text's lexemes are in order and cover all of it but white space, whatever errors
/// it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lexeme {
    pub kind: LexemeKind,
    pub span: Span,
}
