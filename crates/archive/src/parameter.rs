//! Numbers in a listing that a visitor may change.

use std::collections::BTreeMap;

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
    let text = source.text();
    let mut lexemes = language.lexemes(text);
    lexemes.retain(|lexeme| !matches!(lexeme.kind, LexemeKind::Comment | LexemeKind::Directive));
    let words = Words { text, lexemes: &lexemes, language };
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

/// A listing without its comments.
struct Words<'a> {
    text: &'a str,
    lexemes: &'a [Lexeme],
    language: Language,
}

impl Words<'_> {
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
        self.first_assigned(name, false).or_else(|| self.first_assigned(name, true))
    }

    fn first_assigned(&self, name: &str, by_loop: bool) -> Option<Span> {
        let mut in_constants = false;
        (0..self.lexemes.len()).find_map(|index| {
            let before = index.wrapping_sub(1);
            if self.is(index, &["const"]) {
                in_constants = true;
            } else if self.is(index, &["type", "var", "begin", "procedure", "function", "asm"]) {
                in_constants = false;
            }
            if self.lexemes[index].kind == LexemeKind::Text
                || !self.is(index, &[name])
                || self.is(before, &["FOR", "F.", "FO."]) != by_loop
            {
                return None;
            }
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
            self.number_at(index + sign + 1)
        })
    }

    /// The first number after `anchor`, which is in upper case and has no spaces.
    fn after(&self, anchor: &str) -> Option<Span> {
        let (text, lexemes) = (self.text, self.lexemes);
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
