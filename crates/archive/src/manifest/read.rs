//! Reading a manifest so that one broken item costs only itself.

use std::collections::HashMap;

use octant_machine::{Charset, Diagnostic, DiagnosticKind, Source, Span};
use ron::error::{Position, SpannedError};
use ron::extensions::Extensions;
use serde::Deserialize;

use super::{FORMAT, Manifest};

/// Each costs another parse. With more than this, the file is not a manifest with a few slips.
const MOST_BROKEN_ITEMS: usize = 50;
/// An entry, race or tour is inside the manifest's `(` and its list's `[`.
const ITEM_DEPTH: usize = 2;

/// Where the items stand in the manifest, so that later messages can point at them.
#[derive(Debug, Default)]
pub(crate) struct ItemSpans {
    source: Option<Source>,
    /// By the name of their list.
    items: HashMap<String, Vec<Span>>,
}

impl ItemSpans {
    /// Points `problem` at the string `value` within an item of a list, or else at the item.
    pub fn point_at(
        &self,
        problem: Diagnostic,
        list: &str,
        index: usize,
        value: &str,
    ) -> Diagnostic {
        let Some(source) = &self.source else { return problem };
        let whole = Span::from(0..source.text().len());
        let item = self.items.get(list).and_then(|items| items.get(index)).unwrap_or(&whole);
        let find = |value: &str| {
            let at = item.start as usize + source.text()[item.range()].rfind(value)?;
            Some(Span::from(at..at + value.len()))
        };
        // A picture's address is in brackets within its label.
        let found = find(&format!("\"{value}\"")).or_else(|| find(&format!("({value}")));
        problem.at(source, found.unwrap_or(*item))
    }
}

/// The manifest without its broken items, and what was wrong with those.
pub(crate) fn read(
    name: &str,
    bytes: &[u8],
) -> Result<(Manifest, ItemSpans, Vec<Diagnostic>), Diagnostic> {
    let source = Source::new(name, &Charset::Unicode.decode(bytes, None));
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    let mut text = source.text().to_owned();
    let mut items = list_items(&text);
    let mut problems = Vec::new();
    let manifest = loop {
        let error = match options.from_str::<Manifest>(&text) {
            Ok(manifest) => break manifest,
            Err(error) => error,
        };
        // A newer format has fields that this release does not know; say that instead.
        if problems.is_empty()
            && let Ok(Header { format }) = options.from_str(&text)
        {
            check_format(format, &source)?;
        }
        let (span, problem) = describe(&error, &text, &source);
        let broken = items.iter().position(|item| item.span.range().contains(&span.range().start));
        let Some(index) = broken.filter(|_| problems.len() < MOST_BROKEN_ITEMS) else {
            return Err(problem);
        };
        problems.push(problem);
        blank_with_comma(&mut text, items.remove(index).span);
    };
    check_format(manifest.format, &source)?;
    let mut places = ItemSpans { source: Some(source), items: HashMap::new() };
    for Item { list, span } in items {
        places.items.entry(list).or_default().push(span);
    }
    Ok((manifest, places, problems))
}

#[derive(Deserialize)]
#[serde(rename = "Archive")]
struct Header {
    format: u32,
}

fn check_format(format: u32, source: &Source) -> Result<(), Diagnostic> {
    if (1..=FORMAT).contains(&format) {
        return Ok(());
    }
    let at = source.text().find("format:").unwrap_or(0);
    Err(Diagnostic::error(
        DiagnosticKind::Manifest,
        format!("this manifest has format {format}, and Octant reads {FORMAT}"),
    )
    .at(source, (at..at + "format".len()).into())
    .with_help("a later release of Octant may open it"))
}

fn describe(error: &SpannedError, text: &str, source: &Source) -> (Span, Diagnostic) {
    let offset = |Position { line, col }| {
        let start = source.line_span(line).start as usize;
        start + text[start..].chars().take(col.saturating_sub(1)).map(char::len_utf8).sum::<usize>()
    };
    // The span begins where the last good token ended, which may be lines above the fault.
    let (start, end) = (offset(error.span.start), offset(error.span.end));
    let start = start.min(end);
    let start = end - text[start..end].trim_start().len();
    let span = Span::from(start..end);
    let mut problem =
        Diagnostic::error(DiagnosticKind::Manifest, error.code.to_string()).at(source, span);
    match text[start..].chars().next() {
        Some('“' | '”') => {
            problem = problem.with_help("use straight quotes (\"), not curly ones")
        }
        Some('\u{a0}') => problem = problem.with_help("this is a non-breaking space; retype it"),
        _ => {}
    }
    (span, problem)
}

/// Spaces take the place of the bytes, so that every other offset and line stays as it was.
fn blank_with_comma(text: &mut String, item: Span) {
    let rest = text[item.end as usize..].trim_start();
    let end = text.len() - rest.len() + usize::from(rest.starts_with(','));
    let range = item.start as usize..end;
    let blank: String =
        text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    text.replace_range(range, &blank);
}

struct Item {
    list: String,
    span: Span,
}

/// Finds the items by their brackets alone, which works where parsing does not.
fn list_items(text: &str) -> Vec<Item> {
    let bytes = text.as_bytes();
    let (mut items, mut depth, mut at) = (Vec::new(), 0, 0);
    let (mut list, mut item_start) = ("", 0);
    let word_before = |at: usize| {
        let before = text[..at].trim_end().trim_end_matches(':').trim_end();
        &before[before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..]
    };
    let past = |from: usize, end: &str| {
        text[from..].find(end).map_or(text.len(), |found| from + found + end.len())
    };
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match (byte, bytes.get(at)) {
            (b'/', Some(b'/')) => at = past(at, "\n"),
            (b'/', Some(b'*')) => at = past(at, "*/"),
            (b'"', _) => {
                let before = &text[..at - 1];
                let hashes = &before[before.trim_end_matches('#').len()..];
                if before.trim_end_matches('#').ends_with('r') {
                    at = past(at, &format!("\"{hashes}"));
                    continue;
                }
                while bytes.get(at).is_some_and(|&byte| byte != b'"') {
                    at += 1 + usize::from(bytes[at] == b'\\');
                }
                at += 1;
            }
            (b'(' | b'[' | b'{', _) => {
                if depth == ITEM_DEPTH - 1 {
                    list = word_before(at - 1);
                } else if depth == ITEM_DEPTH {
                    item_start =
                        text[..at - 1].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
                }
                depth += 1;
            }
            (b')' | b']' | b'}', _) => {
                depth = depth.saturating_sub(1);
                if depth == ITEM_DEPTH {
                    items.push(Item { list: list.to_owned(), span: (item_start..at).into() });
                }
            }
            _ => {}
        }
    }
    items
}
