//! Numbers in a listing that a visitor may change.

use std::collections::{BTreeMap, HashSet};

use octant_machine::{Diagnostic, DiagnosticKind, Lexeme, LexemeKind, Source, Span};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::Language;

/// Values for parameters, by name.
pub type Values = BTreeMap<String, f64>;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub name: String,
    /// The least and greatest value with which the program still draws its picture.
    #[serde(deserialize_with = "range")]
    pub range: (f64, f64),
    /// The source text just before the number. By default, an assignment to `name`.
    pub after: Option<String>,
    /// The same for an imported original.
    pub after_in_original: Option<String>,
}

fn range<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(f64, f64), D::Error> {
    let (least, most) = <(f64, f64)>::deserialize(deserializer)?;
    let is_valid = least <= most && (most - least).is_finite();
    is_valid
        .then_some((least, most))
        .ok_or_else(|| D::Error::custom("a range is (least, greatest)"))
}

impl Parameter {
    pub(crate) fn anchors(&self) -> Vec<String> {
        self.after.iter().chain(&self.after_in_original).cloned().collect()
    }
}

/// The number of the parameter `name`: the first after one of `anchors`, of which earlier ones win,
/// or else the first that is assigned to `name` or declared as its value.
pub(crate) fn locate(
    source: &Source,
    language: Language,
    name: &str,
    anchors: &[String],
) -> Option<Span> {
    let words = Words::of(source, language);
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let by_anchor = |anchor: &String| {
        let anchor = anchor.split_whitespace().collect::<String>().to_ascii_uppercase();
        // An anchor such as `R=` must not match a comparison either.
        match anchor.strip_suffix('=').map(|name| name.trim_end_matches(':')) {
            Some(name) if is_name(name) => words.assigned_to(name),
            _ => words.after(&anchor),
        }
    };
    anchors.iter().find_map(by_anchor).or_else(|| words.assigned_to(name))
}

/// Each name that is given a number outside a loop's heading, with the place of its first.
pub(crate) fn assigned(source: &Source, language: Language) -> Vec<(String, Span)> {
    let (words, mut seen) = (Words::of(source, language), HashSet::new());
    let plain = words.assignments().filter(|assignment| !assignment.by_loop);
    let first = plain.filter(|assignment| seen.insert(assignment.name.to_lowercase()));
    first.map(|assignment| (assignment.name.to_owned(), assignment.number)).collect()
}

struct Assignment<'a> {
    name: &'a str,
    number: Span,
    by_loop: bool,
}

/// A listing without its comments.
struct Words<'a> {
    text: &'a str,
    lexemes: Vec<Lexeme>,
    language: Language,
}

impl<'a> Words<'a> {
    fn of(source: &'a Source, language: Language) -> Self {
        let mut lexemes = language.lexemes(source.text());
        lexemes.retain(|word| !matches!(word.kind, LexemeKind::Comment | LexemeKind::Directive));
        Self { text: source.text(), lexemes, language }
    }

    fn word(&self, index: usize) -> &str {
        self.lexemes.get(index).map_or("", |lexeme| &self.text[lexeme.span.range()])
    }

    fn is(&self, index: usize, words: &[&str]) -> bool {
        words.iter().any(|word| self.word(index).eq_ignore_ascii_case(word))
    }

    /// The number that begins at `index`, with its sign.
    fn number_at(&self, index: usize) -> Option<Span> {
        let digits = self.lexemes.get(index + usize::from(self.is(index, &["-", "+"])))?;
        (digits.kind == LexemeKind::Number).then(|| self.lexemes[index].span.to(digits.span))
    }

    /// Where a loop starts its counter counts only if nothing else sets the variable.
    fn assigned_to(&self, name: &str) -> Option<Span> {
        let named = self.assignments().filter(|found| found.name.eq_ignore_ascii_case(name));
        named.min_by_key(|found| found.by_loop).map(|found| found.number)
    }

    fn assignments(&self) -> impl Iterator<Item = Assignment<'_>> {
        let mut in_constants = false;
        (0..self.lexemes.len()).filter_map(move |index| {
            let before = index.wrapping_sub(1);
            if self.is(index, &["const"]) {
                in_constants = true;
            } else if self.is(index, &["type", "var", "begin", "procedure", "function", "asm"]) {
                in_constants = false;
            }
            if !self.word(index).starts_with(|c: char| c.is_alphabetic() || c == '_') {
                return None;
            }
            let by_loop = self.is(before, &["FOR", "F.", "FO."]);
            let sign = match self.language {
                // A field of a record is another variable.
                Language::Pascal if self.is(index + 1, &[":="]) && !self.is(before, &["."]) => 1,
                Language::Pascal if in_constants && self.is(before, &["const", ";"]) => {
                    // A typed constant has its type before the sign.
                    let is_typed = self.is(index + 1, &[":"]);
                    Some(if is_typed { 3 } else { 1 }).filter(|at| self.is(index + at, &["="]))?
                }
                Language::AtariBasic if self.is(index + 1, &["="]) => {
                    let begins_statement = self.lexemes.get(before).is_none_or(|lexeme| {
                        by_loop
                            || lexeme.kind == LexemeKind::LineNumber
                            || self.is(before, &[":", "THEN", "LET", "LE."])
                    });
                    begins_statement.then_some(1)?
                }
                Language::Assembly6502 if self.is(index + 1, &["="]) => 1,
                _ => return None,
            };
            Some(Assignment {
                name: self.word(index),
                number: self.number_at(index + sign + 1)?,
                by_loop,
            })
        })
    }

    /// The first number after `anchor`, which is in upper case and has no spaces.
    fn after(&self, anchor: &str) -> Option<Span> {
        let (text, lexemes) = (self.text, &self.lexemes);
        (0..lexemes.len()).find_map(|index| {
            let number = lexemes[index];
            if number.kind != LexemeKind::Number {
                return None;
            }
            let mut before = lexemes[..index].iter().rev().peekable();
            let is_sign =
                |word: &&Lexeme| text[word.span.range()] == *"-" && !anchor.ends_with('-');
            let span =
                before.next_if(is_sign).map_or(number.span, |sign| sign.span.to(number.span));
            let mut rest = anchor;
            while !rest.is_empty() {
                rest =
                    rest.strip_suffix(&text[before.next()?.span.range()].to_ascii_uppercase())?;
            }
            Some(span)
        })
    }
}

/// The source with a number replaced.
pub(crate) fn replace(source: &Source, span: Span, value: f64) -> Result<Source, Diagnostic> {
    if !value.is_finite() {
        return Err(Diagnostic::error(DiagnosticKind::Usage, format!("{value} is not a number"))
            .at(source, span));
    }
    let mut text = source.text().to_owned();
    text.replace_range(span.range(), &value.to_string());
    Ok(Source::new(source.name(), &text).edited_from(source))
}
