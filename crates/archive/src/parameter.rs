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
    let is_sound = least <= most && (most - least).is_finite();
    is_sound
        .then_some((least, most))
        .ok_or_else(|| D::Error::custom("a range is (least, greatest)"))
}

impl Parameter {
    pub(crate) fn anchors(&self) -> Vec<String> {
        let declared = self.after.iter().chain(&self.after_in_original).cloned();
        declared.chain(assignments_to(&self.name)).collect()
    }
}

pub(crate) fn assignments_to(name: &str) -> [String; 2] {
    [format!("{name}="), format!("{name}:=")]
}

/// The first number that follows one of `anchors`, whatever the layout and letter case. Earlier
/// anchors win.
pub(crate) fn locate(source: &Source, language: Language, anchors: &[String]) -> Option<Span> {
    let text = source.text();
    let mut lexemes = language.lexemes(text);
    lexemes.retain(|lexeme| lexeme.kind != LexemeKind::Comment);
    anchors.iter().find_map(|anchor| {
        let anchor = anchor.split_whitespace().collect::<String>().to_ascii_uppercase();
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
            let mut rest = anchor.as_str();
            while !rest.is_empty() {
                rest =
                    rest.strip_suffix(&text[before.next()?.span.range()].to_ascii_uppercase())?;
            }
            Some(span)
        })
    })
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
