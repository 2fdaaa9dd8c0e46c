//! A listing cut into words, as BASIC cuts it.

use std::ops::Range;

use octant_machine::{Lexeme, LexemeKind};

use super::text::{Text, TextLine};
use crate::basic::syntax::{self, Word};
use crate::basic::tokens::{Keyword, Operator};

pub fn lexemes(text: &str) -> Vec<Lexeme> {
    let mut lexemes = Vec::new();
    let mut end = 0;
    // What the grammar takes for a blank or never sees may still not be white space.
    let mut add = |lexemes: &mut Vec<Lexeme>, next: Option<Lexeme>| {
        let start = next.map_or(text.len(), |next| next.span.start as usize);
        let stray =
            text[end..start].char_indices().filter(|(_, character)| !character.is_whitespace());
        let spans = stray.map(|(at, character)| (end + at..end + at + character.len_utf8()).into());
        lexemes.extend(spans.map(|span| Lexeme { kind: LexemeKind::Symbol, span }).chain(next));
        end = next.map_or(end, |next| next.span.end as usize);
    };
    for line in &Text::new(text).lines {
        for word in words(line, &line.parse()) {
            add(&mut lexemes, Some(Lexeme { kind: word.kind, span: line.span(word.range) }));
        }
    }
    add(&mut lexemes, None);
    lexemes
}

/// The full name of a statement, given in any letter case and perhaps abbreviated. The two
/// spellings of PRINT and of GOTO give the same name.
pub fn spell_out(keyword: &str) -> Option<&'static str> {
    let typed = keyword.to_ascii_uppercase();
    let name = match Keyword::starting(typed.as_bytes()) {
        (_, length) if length == 0 || length != typed.len() => {
            return Operator::ALL
                .iter()
                .filter(|word| word.is_word())
                .map(|word| word.spelling())
                .find(|&word| word == typed);
        }
        (Keyword::QuestionMark, _) => Keyword::Print,
        (Keyword::GoTo, _) => Keyword::Goto,
        (name, _) => name,
    };
    Some(name.spelling())
}

/// The words that BASIC found in a line, and after a fault a guess at the rest.
pub fn words(line: &TextLine, parsed: &syntax::Line) -> Vec<Word> {
    let mut words = parsed.words.clone();
    let mut at = words.last().map_or(0, |word| word.range.end);
    let mut starts_statement = true;
    while at < line.keys.len() {
        if line.keys[at] == b' ' {
            at += 1;
            continue;
        }
        let (kind, length) = guess(&line.keys[at..], starts_statement);
        let mut push = |kind, range: Range<usize>| {
            words.extend((!range.is_empty()).then_some(Word { kind, range, role: None }));
        };
        let word = &line.keys[at..at + length];
        push(kind, at..at + length);
        at += length;
        if let (true, (keyword @ (Keyword::Rem | Keyword::Data), _)) =
            (starts_statement, Keyword::starting(word))
        {
            let start = line.keys.len() - line.keys[at..].trim_ascii_start().len();
            push(
                if keyword == Keyword::Rem { LexemeKind::Comment } else { LexemeKind::Text },
                start..line.keys.len(),
            );
            break;
        }
        starts_statement = word == b":" || word == b"THEN";
    }
    words
}

fn guess(text: &[u8], starts_statement: bool) -> (LexemeKind, usize) {
    let run = |belongs: fn(&u8) -> bool| text.iter().take_while(|key| belongs(key)).count();
    let operator = Operator::starting(text).map_or(0, |operator| operator.spelling().len());
    match text[0] {
        _ if starts_statement && Keyword::starting(text).1 > 0 => {
            (LexemeKind::Keyword, Keyword::starting(text).1)
        }
        b'"' => (
            LexemeKind::Text,
            text[1..].iter().position(|&key| key == b'"').map_or(text.len(), |end| end + 2),
        ),
        b'0'..=b'9' | b'.' => (LexemeKind::Number, run(|key| key.is_ascii_digit() || *key == b'.')),
        b'A'..=b'Z' | b'a'..=b'z' => {
            let letters = run(u8::is_ascii_alphanumeric);
            let length = letters + usize::from(text.get(letters) == Some(&b'$'));
            (if length == operator { LexemeKind::Keyword } else { LexemeKind::Name }, length)
        }
        _ => (LexemeKind::Symbol, operator.max(1)),
    }
}
