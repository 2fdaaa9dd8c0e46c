//! FoundListing a listing into routines by its words, which works even if it does not compile.

use std::collections::HashSet;
use std::ops::Range;

use octant_machine::LexemeKind;

use crate::Language;
use crate::text::words::{Word, hash};

/// What the code outside every routine is called.
pub(super) const MAIN: &str = "main program";

/// Whether an author chose the name. Those that are made up here have a space in them.
pub(super) fn is_given_name(name: &str) -> bool {
    !name.contains(' ')
}

/// Each routine's name and its words in `code`.
pub(super) fn find(text: &str, language: Language, code: &[Word]) -> Vec<(String, Range<usize>)> {
    match language {
        Language::Pascal => pascal(text, code),
        Language::AtariBasic => basic(text, code),
        Language::GwBasic | Language::TurboBasicXl => basic(text, code),
        Language::Assembly6502 | Language::QBasic => vec![(MAIN.to_owned(), 0..code.len())],
    }
}

fn pascal(text: &str, code: &[Word]) -> Vec<(String, Range<usize>)> {
    let word = |index: usize| code.get(index).map_or("", |word| &text[word.span.range()]);
    let mut routines = Vec::new();
    // Headings whose bodies are still to come, the innermost last.
    let mut headings: Vec<usize> = Vec::new();
    let (mut blocks, mut types, mut body) = (0usize, 0usize, 0);
    for (index, _) in code.iter().enumerate().filter(|(_, word)| word.kind != LexemeKind::Text) {
        match word(index).to_ascii_lowercase().as_str() {
            // A procedural type has no name after the keyword.
            "procedure" | "function" | "constructor" | "destructor"
                if blocks + types == 0
                    && code.get(index + 1).is_some_and(|name| name.kind == LexemeKind::Name) =>
            {
                headings.push(index)
            }
            "forward" | "external" | "inline" if blocks == 0 => drop(headings.pop()),
            "implementation" => headings.clear(),
            "record" | "object" if blocks == 0 => types += 1,
            "begin" | "asm" if blocks == 0 => (blocks, types, body) = (1, 0, index),
            "begin" | "asm" | "case" if blocks > 0 => blocks += 1,
            "end" if blocks == 0 => types = types.saturating_sub(1),
            "end" if !word(index.wrapping_sub(1)).ends_with('@') => {
                blocks -= 1;
                if blocks > 0 {
                    continue;
                }
                let Some(heading) = headings.pop() else {
                    routines.push((MAIN.to_owned(), body..index + 1));
                    break;
                };
                let parts = if word(heading + 2) == "." { 3 } else { 1 };
                routines.push((
                    (1..=parts).map(|part| word(heading + part)).collect(),
                    heading..index + 1,
                ));
            }
            _ => {}
        }
    }
    routines
}

/// A subroutine runs from a line that GOSUB names to a RETURN outside any IF. The main program
/// is what comes before the first.
fn basic(text: &str, code: &[Word]) -> Vec<(String, Range<usize>)> {
    let [gosub, leave, condition, comma] = ["GOSUB", "RETURN", "IF", ","].map(hash);
    let number = |word: &Word| text[word.span.range()].parse::<u32>().ok();
    let mut called = HashSet::new();
    for (index, _) in code.iter().enumerate().filter(|(_, word)| word.key == gosub) {
        let is_listed = |word: &&Word| word.kind == LexemeKind::LineReference || word.key == comma;
        called.extend(code[index + 1..].iter().take_while(is_listed).filter_map(number));
    }
    let mut routines: Vec<(String, Range<usize>)> = Vec::new();
    let (mut open, mut is_conditional) = (None, false);
    for (index, word) in code.iter().enumerate() {
        if word.kind == LexemeKind::LineNumber {
            is_conditional = false;
            open = open.or_else(|| Some((number(word).filter(|n| called.contains(n))?, index)));
        }
        is_conditional |= word.key == condition;
        if let Some((line, start)) = open.take_if(|_| word.key == leave && !is_conditional) {
            routines.push((format!("subroutine {line}"), start..index + 1));
        }
    }
    let main = 0..routines.first().map_or(code.len(), |(_, range)| range.start);
    routines.push((MAIN.to_owned(), main));
    routines
}
