//! A listing's text as lines of ATASCII, each code with its place in the source.

use std::ops::Range;

use octant_machine::{LexemeKind, Span, atascii};

use crate::basic::syntax;
use crate::basic::tables::Names;

/// Means nothing to the grammar.
const OPAQUE: u8 = 0xFF;
/// What a non-breaking space is in a file saved on Windows, and an inverse space on the Atari.
const HARD_SPACE: u8 = 0xA0;

pub struct TextLine {
    /// As the grammar sees the line, and as it is stored in strings: see [`syntax::parse`].
    pub keys: Vec<u8>,
    pub codes: Vec<u8>,
    /// The first character that the Atari does not have.
    pub first_foreign: Option<usize>,
    spans: Vec<Span>,
}

impl TextLine {
    fn new(start: usize, text: &str) -> Self {
        let mut line =
            Self { keys: Vec::new(), codes: Vec::new(), first_foreign: None, spans: Vec::new() };
        let is_padding =
            |character: char| character.is_whitespace() || matches!(character, '\0' | '\u{1a}');
        // The screen editor drops the blanks at the end of a line, and so does this.
        let text = if text.chars().all(is_padding) { "" } else { text.trim_end() };
        for (at, character) in text.char_indices() {
            if matches!(character, '\u{feff}' | '\u{200b}' | '\u{ad}') {
                continue;
            }
            let code = atascii::from_char(character);
            line.keys.push(match code {
                _ if character.is_whitespace() => b' ',
                Some(HARD_SPACE) => b' ',
                Some(code)
                    if character != atascii::to_literal_char(code)
                        && character != atascii::to_private_char(code) =>
                {
                    code
                }
                _ => OPAQUE,
            });
            if code.is_none() && !character.is_whitespace() {
                line.first_foreign.get_or_insert(line.codes.len());
            }
            line.codes.push(code.unwrap_or(if character.is_whitespace() { b' ' } else { b'?' }));
            line.spans.push((start + at..start + at + character.len_utf8()).into());
        }
        line
    }

    /// `range` is not empty.
    pub fn span(&self, range: Range<usize>) -> Span {
        self.spans[range.start].to(self.spans[range.end - 1])
    }

    /// With a table of names of its own, for when only the syntax matters.
    pub fn parse(&self) -> syntax::Line {
        syntax::parse(&self.keys, &self.codes, &mut Names::default())
    }

    /// Whether it is right as it stands, with a keyword in capitals.
    fn is_in_capitals(&self) -> bool {
        let line = self.parse();
        let mut code = line.words.iter().filter(|word| word.kind == LexemeKind::Keyword);
        line.fault.is_none() && code.any(|word| self.keys[word.range.start].is_ascii_uppercase())
    }
}

pub struct Text {
    /// None is empty.
    pub lines: Vec<TextLine>,
    /// Whether it was typed without capitals throughout. The keys are then in capitals.
    pub is_lower_case: bool,
}

impl Text {
    pub fn new(text: &str) -> Self {
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
        let lines = starts.zip(text.split('\n')).map(|(start, line)| TextLine::new(start, line));
        let mut lines: Vec<_> = lines.filter(|line| !line.keys.trim_ascii().is_empty()).collect();
        let is_lower_case =
            !lines.iter().any(TextLine::is_in_capitals) && starts_in_lower_case(&lines);
        if is_lower_case {
            lines.iter_mut().for_each(|line| line.keys.make_ascii_uppercase());
        }
        Self { lines, is_lower_case }
    }
}

/// A scan may have no valid line at all, but its lines still start with capitals.
fn starts_in_lower_case(lines: &[TextLine]) -> bool {
    let start = |line: &TextLine| {
        let code = line.keys.split(|&key| key == b'"').next()?;
        let mut letters = code.iter().filter(|key| key.is_ascii_alphabetic()).take(2).peekable();
        letters.peek().is_some().then(|| letters.any(u8::is_ascii_lowercase))
    };
    let (lower, upper): (Vec<_>, Vec<_>) =
        lines.iter().filter_map(start).partition(|&is_lower| is_lower);
    lower.len() > upper.len()
}
