//! A listing as the words that mean something, however they are spelled and spaced.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use octant_machine::{Lexeme, LexemeKind, Span};

use crate::Language;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    pub span: Span,
    pub kind: LexemeKind,
    /// Equal for words that count as the same.
    pub key: u64,
}

pub(crate) fn hash(value: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// Blind to letter case outside strings, to abbreviations and to BASIC's line numbers. A comment
/// is cut at its spaces, so that wrapping it anew changes nothing.
pub(crate) fn words(text: &str, language: Language, lexemes: &[Lexeme]) -> Vec<Word> {
    let mut words = Vec::with_capacity(lexemes.len());
    let mut upper = String::new();
    let mut caseless = |word: &str| {
        word.clone_into(&mut upper);
        upper.make_ascii_uppercase();
        let spelled_out = (language == Language::AtariBasic && word.ends_with('.'))
            .then(|| octant_atari::spell_out(&upper));
        hash(spelled_out.flatten().unwrap_or(&upper))
    };
    for &Lexeme { kind, span } in lexemes {
        let word = &text[span.range()];
        let key = match kind {
            LexemeKind::Comment => {
                let parts = word.split_whitespace();
                let word = |part| Word { span: span_within(text, part), kind, key: caseless(part) };
                words.extend(parts.map(word));
                continue;
            }
            LexemeKind::Text => hash(word),
            LexemeKind::LineNumber | LexemeKind::LineReference => hash(kind),
            _ => caseless(word),
        };
        words.push(Word { span, kind, key });
    }
    words
}

/// Every character counts: runs of letters and digits, and each other character alone.
pub(super) fn exact_words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let run = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
        let word;
        (word, rest) = rest.split_at(run.max(first.len_utf8()));
        words.push(Word { span: span_within(text, word), kind: LexemeKind::Text, key: hash(word) });
    }
    words
}

/// `part` is a slice of `text`.
fn span_within(text: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    (start..start + part.len()).into()
}
