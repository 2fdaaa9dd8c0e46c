//! Numbers in a listing that a visitor may change.

use std::collections::{BTreeMap, HashSet};

use octant_machine::{Diagnostic, DiagnosticKind, Lexeme, LexemeKind, Source, Span};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Language;

/// Values for parameters, by name.
pub type Values = BTreeMap<String, f64>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
/// or else the first that is the whole value assigned to `name` or declared for it.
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
            Some(name) if is_name(name) => words
                .assignments_to(name)
                .min_by_key(|found| found.by_loop)
                .map(|found| found.number),
            _ => words.after(&anchor),
        }
    };
    anchors.iter().find_map(by_anchor).or_else(|| {
        words.setting_of(name).filter(|found| found.doubt.is_none()).map(|found| found.number)
    })
}

/// Why the number that `name` is given is no parameter.
pub(crate) fn refusal(source: &Source, language: Language, name: &str) -> Option<Diagnostic> {
    let words = Words::of(source, language);
    let found = words.setting_of(name)?;
    let cause = match found.doubt? {
        Doubt::Expression => "this number is only part of an expression",
        Doubt::Conditional => "conditional compilation may leave this out",
        Doubt::With => "inside `with`, this may be a record's field",
    };
    let problem =
        Diagnostic::error(DiagnosticKind::UnknownName, format!("`{name}` cannot be set: {cause}"));
    Some(
        problem.at(source, found.number).with_help(
            "in a manifest, a parameter's `after` gives the text just before its number",
        ),
    )
}

/// Each name that is given a number outside a loop's heading, with the place of its first.
pub(crate) fn assigned(source: &Source, language: Language) -> Vec<(String, Span)> {
    let (words, mut seen) = (Words::of(source, language), HashSet::new());
    let plain = words
        .assignments()
        .filter(|assignment| !assignment.by_loop && assignment.doubt != Some(Doubt::Expression));
    let first = plain.filter(|assignment| seen.insert(assignment.name.to_lowercase()));
    first
        .filter(|assignment| assignment.doubt.is_none())
        .map(|assignment| (assignment.name.to_owned(), assignment.number))
        .collect()
}

struct Assignment<'a> {
    name: &'a str,
    number: Span,
    by_loop: bool,
    doubt: Option<Doubt>,
}

/// Why changing an assignment's number may not give its variable that value.
#[derive(Clone, Copy, PartialEq)]
enum Doubt {
    Expression,
    Conditional,
    With,
}

/// A listing without its comments.
struct Words<'a> {
    text: &'a str,
    lexemes: Vec<Lexeme>,
    /// For each lexeme, whether it is between `{$IF...}` and `{$ENDIF}`.
    is_conditional: Vec<bool>,
    language: Language,
}

impl<'a> Words<'a> {
    fn of(source: &'a Source, language: Language) -> Self {
        let text = source.text();
        let (mut lexemes, mut is_conditional, mut depth) = (Vec::new(), Vec::new(), 0_usize);
        for lexeme in language.lexemes(text) {
            match lexeme.kind {
                LexemeKind::Comment => {}
                LexemeKind::Directive => {
                    let directive = text[lexeme.span.range()].to_ascii_uppercase();
                    let name = directive.split_once('$').map_or("", |(_, name)| name);
                    depth += usize::from(name.starts_with("IF"));
                    depth = depth.saturating_sub(name.starts_with("ENDIF").into());
                }
                _ => {
                    lexemes.push(lexeme);
                    is_conditional.push(depth > 0);
                }
            }
        }
        Self { text, lexemes, is_conditional, language }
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

    /// Whether the number that begins at `index` is all of a value.
    fn is_whole_value(&self, index: usize) -> bool {
        let digits = index + usize::from(self.is(index, &["-", "+"]));
        let Some(next) = self.lexemes.get(digits + 1) else { return true };
        let between = &self.text[self.lexemes[digits].span.range().end..next.span.range().start];
        self.is(digits + 1, &[";", ":", "end", "else", "until", "to", "downto"])
            || (self.language != Language::Pascal && between.contains('\n'))
    }

    fn assignments_to(&self, name: &str) -> impl Iterator<Item = Assignment<'_>> {
        self.assignments().filter(move |found| found.name.eq_ignore_ascii_case(name))
    }

    /// Where a loop starts its counter counts only if nothing else sets the variable.
    fn setting_of(&self, name: &str) -> Option<Assignment<'_>> {
        self.assignments_to(name)
            .min_by_key(|found| (found.by_loop, found.doubt == Some(Doubt::Expression)))
    }

    /// Those whose value begins with a number.
    fn assignments(&self) -> impl Iterator<Item = Assignment<'_>> {
        let mut in_constants = false;
        // How many blocks are open within the outermost `with` statement.
        let mut in_with: Option<usize> = None;
        (0..self.lexemes.len()).filter_map(move |index| {
            in_with = match in_with {
                None => {
                    (self.language == Language::Pascal && self.is(index, &["with"])).then_some(0)
                }
                Some(0) if self.is(index, &[";"]) => None,
                Some(open) if self.is(index, &["end", "until"]) => open.checked_sub(1),
                Some(open) => {
                    Some(open + usize::from(self.is(index, &["begin", "case", "repeat", "asm"])))
                }
            };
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
            let number = self.number_at(index + sign + 1)?;
            let doubt = if !self.is_whole_value(index + sign + 1) {
                Some(Doubt::Expression)
            } else if self.is_conditional[index] {
                Some(Doubt::Conditional)
            } else {
                in_with.map(|_| Doubt::With)
            };
            Some(Assignment { name: self.word(index), number, by_loop, doubt })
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
