//! Telling a listing in another BASIC from one with a few typing errors.

use std::collections::HashSet;

use octant_machine::{Diagnostic, DiagnosticKind, LexemeKind, Source, Span};

use super::text::TextLine;
use super::words::words;
use crate::basic::syntax::{self, Role};
use crate::basic::tables::DIRECT_LINE;
use crate::processor::assembler::is_mnemonic;

const TURBO: &str = "Turbo-BASIC XL";
const MICROSOFT: &str = "Microsoft BASIC";
const EITHER: &str = "Turbo-BASIC XL or Microsoft BASIC";

/// Each dialect's statements, which show in lines that Atari BASIC refuses, and its functions,
/// which look like arrays or strings that have no DIM.
const WORDS: [(&str, &str, &str); 3] = [
    (
        TURBO,
        "PROC ENDPROC EXEC ENDIF DO LOOP REPEAT UNTIL EXIT DPOKE MOVE PAUSE FILLTO FCOLOR TEXT BPUT \
         BGET BLOAD BRUN DSOUND DIV EXOR ENDWHILE",
        "DPEEK RAND FRAC TRUNC DEC UINSTR TIME$",
    ),
    (
        MICROSOFT,
        "DEF DEFINT DEFSNG DEFDBL RANDOMIZE SCREEN PSET PRESET LINE SWAP HOME HGR HPLOT VTAB HTAB KEY \
         WIDTH USING CLEAR OPTION DEFSTR PLAY RESUME",
        "LEFT$ RIGHT$ MID$ STRING$ SPACE$ TAB SPC TAN FIX CINT",
    ),
    (EITHER, "ELSE WHILE WEND CLS CIRCLE PAINT MOD", "INKEY$ INSTR HEX$"),
];

/// A word that belongs to another dialect.
struct ForeignWord {
    dialect: &'static str,
    word: String,
    span: Span,
}

#[derive(Default)]
pub struct DialectDetector {
    lines: usize,
    valid_lines: usize,
    has_numbers: bool,
    /// Bad lines with a mnemonic among their first words.
    instructions: usize,
    foreign_words: Vec<ForeignWord>,
    dimensioned: HashSet<Vec<u8>>,
}

impl DialectDetector {
    pub fn add(&mut self, line: &TextLine, parsed: &syntax::Line) {
        self.lines += 1;
        if parsed.number == DIRECT_LINE {
            return;
        }
        self.has_numbers = true;
        let is_bad = parsed.fault.is_some();
        self.valid_lines += usize::from(!is_bad);
        let (words, mut sign) = (words(line, parsed), None);
        let mut first_words =
            line.keys.split(|&key| key == b' ').filter(|word| !word.is_empty()).take(7);
        self.instructions +=
            usize::from(is_bad && first_words.any(|word| is_mnemonic(word) && word != b"AND"));
        for (index, word) in words.iter().enumerate() {
            let text = &line.keys[word.range.clone()];
            if word.role == Some(Role::Dimension) {
                self.dimensioned.insert(text.to_vec());
            }
            let after = line.keys[word.range.end..].trim_ascii_start().first();
            let is_call = text.ends_with(b"$") || after == Some(&b'(');
            let is_statement = word.role.is_none() && after != Some(&b'=');
            if word.kind != LexemeKind::Name || !(is_call || is_statement) {
                sign = sign.or_else(|| foreign_syntax(line, &words[index..]).filter(|_| is_bad));
                continue;
            }
            let lists = |list: &str| list.split(' ').any(|known| known.as_bytes() == text);
            let known = WORDS.iter().find(|(_, statements, functions)| {
                is_statement && lists(statements) || is_call && lists(functions)
            });
            let found = |&(dialect, ..): &(&'static str, &str, &str)| ForeignWord {
                dialect,
                word: String::from_utf8_lossy(text).into_owned(),
                span: line.span(word.range.clone()),
            };
            sign = sign.or(known.map(found));
        }
        self.foreign_words.extend(sign);
    }

    /// An error if this is plainly not Atari BASIC, and a warning if it only has a stray word.
    pub fn check(mut self, source: &Source) -> Result<Option<Diagnostic>, Diagnostic> {
        self.foreign_words.retain(|sign| !self.dimensioned.contains(sign.word.as_bytes()));
        let name = source.name();
        if self.instructions > self.valid_lines {
            return Err(Diagnostic::error(
                DiagnosticKind::OtherLanguage,
                format!("{name} is 6502 assembly language, not Atari BASIC"),
            ));
        }
        let count =
            |dialect| self.foreign_words.iter().filter(|sign| sign.dialect == dialect).count();
        let likeliest = if count(MICROSOFT) > count(TURBO) { MICROSOFT } else { TURBO };
        let Some(sign) = self
            .foreign_words
            .iter()
            .find(|sign| sign.dialect == likeliest)
            .or(self.foreign_words.first())
        else {
            return match (self.lines, self.has_numbers) {
                (0, _) => {
                    Err(Diagnostic::error(DiagnosticKind::NotAProgram, format!("{name} is empty")))
                }
                (_, false) => Err(Diagnostic::error(
                    DiagnosticKind::OtherLanguage,
                    format!("{name} is not Atari BASIC: no line has a number"),
                )),
                _ => Ok(None),
            };
        };
        let cause = format!("`{}` belongs to {}, not Atari BASIC", sign.word, sign.dialect);
        if self.foreign_words.len() == 1 && self.valid_lines >= 10 {
            return Ok(Some(
                Diagnostic::warning(DiagnosticKind::OtherLanguage, cause).at(source, sign.span),
            ));
        }
        Err(Diagnostic::error(DiagnosticKind::OtherLanguage, cause)
            .at(source, sign.span)
            .with_help("Octant runs Atari BASIC, revision C"))
    }
}

/// Symbols that Atari BASIC lacks, and its own statements in forms that it does not take.
fn foreign_syntax(line: &TextLine, words: &[syntax::Word]) -> Option<ForeignWord> {
    let first = &words[0];
    let next = line.keys[first.range.end..].trim_ascii_start().first();
    let (dialect, word) = match (&line.keys[first.range.clone()], next) {
        (b"INPUT", Some(b'"')) => (EITHER, "INPUT with a prompt"),
        (b"NEXT", None | Some(b':')) => (MICROSOFT, "NEXT without a variable"),
        (b"'", _) => (MICROSOFT, "'"),
        (b"%", Some(b'0'..=b'3')) => (TURBO, "%0 to %3"),
        (b"%", _) => (MICROSOFT, "%"),
        (b"_", _) => (TURBO, "_"),
        (b"-", Some(b'-')) if first.range.end + 1 >= line.keys.len() => (TURBO, "--"),
        _ => return None,
    };
    Some(ForeignWord { dialect, word: word.to_owned(), span: line.span(first.range.clone()) })
}
