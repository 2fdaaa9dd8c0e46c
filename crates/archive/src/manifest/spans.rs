//! Changing parts of a RON text so that all else keeps its bytes. `ron` itself finds the parts.

use std::fmt;
use std::ops::Range;

use ron::value::RawValue;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};

const INDENT: &str = "    ";

/// A struct or a list.
pub(super) struct Node<'t> {
    text: &'t str,
    /// Just after the opening bracket.
    inside: usize,
    pub items: Vec<Item>,
}

/// A field or an element.
pub(super) struct Item {
    name: String,
    /// Of the field's name, if it has one.
    start: usize,
    value: Range<usize>,
}

/// What to put in place of a range.
pub(super) type Splice = (Range<usize>, String);

/// The ranges must not overlap. Line ends in the new parts become those of `text`.
pub(super) fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| range.start);
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (mut result, mut at) = (String::new(), 0);
    for (range, new) in splices {
        result += &text[at..range.start.max(at)];
        result += &new.replace("\r\n", "\n").replace('\n', line_end);
        at = range.end.max(at);
    }
    result + &text[at..]
}

struct RawItems;

impl<'de> DeserializeSeed<'de> for RawItems {
    type Value = Vec<(String, &'de RawValue)>;

    fn deserialize<D: serde::Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for RawItems {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a struct or a list")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Vec::new())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.map(|value| Ok((String::new(), value?))).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| fields.next_entry().transpose()).collect()
    }
}

/// The first place from `at` on that is in no comment and for which `stops` is true.
fn find_in_code(text: &str, mut at: usize, stops: impl Fn(char) -> bool) -> usize {
    let mut depth = 0;
    while let Some(first) = text[at..].chars().next() {
        at += match text.get(at..at + 2) {
            Some("//") if depth == 0 => text[at..].find('\n').unwrap_or(text.len() - at),
            Some("/*") => (depth += 1, 2).1,
            Some("*/") if depth > 0 => (depth -= 1, 2).1,
            _ if depth == 0 && stops(first) => break,
            _ => first.len_utf8(),
        };
    }
    at
}

impl<'t> Node<'t> {
    pub fn root(text: &'t str) -> Option<Self> {
        let mut start = find_in_code(text, 0, |c| !c.is_whitespace() && c != '\u{feff}');
        // Past each `#![enable(...)]`.
        while text[start..].starts_with('#') {
            let end = start + text[start..].find(']')?;
            start = find_in_code(text, end + 1, |c| !c.is_whitespace());
        }
        Self::at(text, start..text.len())
    }

    fn at(text: &'t str, range: Range<usize>) -> Option<Self> {
        let raw = ron::Options::default().from_str_seed(&text[range.clone()], RawItems).ok()?;
        let inside = find_in_code(text, range.start, |c| matches!(c, '(' | '[')) + 1;
        let mut after_last = inside;
        let item = |(name, value): (String, &RawValue)| {
            let value = value.trim().get_ron();
            let at = value.as_ptr().addr() - text.as_ptr().addr();
            let start = find_in_code(text, after_last, |c| !c.is_whitespace() && c != ',');
            after_last = at + value.len();
            Item { name, start, value: at..after_last }
        };
        Some(Self { text, inside, items: raw.into_iter().map(item).collect() })
    }

    pub fn open(&self, index: usize) -> Option<Self> {
        Self::at(self.text, self.items.get(index)?.value.clone())
    }

    pub fn position(&self, field: &str) -> Option<usize> {
        self.items.iter().position(|item| item.name == field)
    }

    pub fn field(&self, name: &str) -> Option<Self> {
        self.open(self.position(name)?)
    }

    pub fn value(&self, index: usize) -> Option<&'t str> {
        Some(&self.text[self.items.get(index)?.value.clone()])
    }

    pub fn string(&self, field: &str) -> Option<String> {
        ron::from_str(self.value(self.position(field)?)?).ok()
    }

    pub fn replace(&self, index: usize, value: String) -> Splice {
        (self.items[index].value.clone(), value)
    }

    /// Changes or adds a field, or removes it for `None`.
    pub fn set(&self, field: &str, value: Option<String>) -> Vec<Splice> {
        match (self.position(field), value) {
            (Some(index), Some(value)) => vec![self.replace(index, value)],
            (Some(index), None) => self.remove(index),
            (None, Some(value)) => self.push(&format!("{field}: {value}")),
            (None, None) => Vec::new(),
        }
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    fn indent_at(&self, at: usize) -> &'t str {
        let line = &self.text[self.line_start(at)..at];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// From `at` to the line's end.
    fn rest_of_line(&self, at: usize) -> &'t str {
        self.text[at..].split(['\r', '\n']).next().unwrap_or_default()
    }

    fn comma_after(&self, item: &Item) -> Option<usize> {
        let at = find_in_code(self.text, item.value.end, |c| !c.is_whitespace());
        self.text[at..].starts_with(',').then_some(at)
    }

    /// Adds an item after the last: on a line of its own if that one ends its line.
    pub fn push(&self, item: &str) -> Vec<Splice> {
        let insert = |at: usize, text: String| (at..at, text);
        let Some(last) = self.items.last() else {
            let outer = self.indent_at(self.inside);
            let is_shut = self.text[self.inside..].starts_with([']', ')']);
            let closing = if is_shut { format!("\n{outer}") } else { String::new() };
            return vec![insert(self.inside, format!("\n{outer}{INDENT}{item},{closing}"))];
        };
        let comma = self.comma_after(last);
        let after = comma.map_or(last.value.end, |at| at + 1);
        let rest = self.rest_of_line(after);
        if !(rest.trim().is_empty() || rest.trim_start().starts_with("//")) {
            return vec![insert(last.value.end, format!(", {item}"))];
        }
        let line = format!("\n{}{item},", self.indent_at(last.start));
        let missing_comma = comma.is_none().then(|| insert(last.value.end, ",".to_owned()));
        missing_comma.into_iter().chain([insert(after + rest.len(), line)]).collect()
    }

    /// What stands between two items that are added at once.
    pub fn separator(&self) -> String {
        match self.items.last() {
            Some(last) => format!(",\n{}", self.indent_at(last.start)),
            None => format!(",\n{}{INDENT}", self.indent_at(self.inside)),
        }
    }

    /// Takes an item out, with its line if nothing else is on it. Comments around it stay.
    pub fn remove(&self, index: usize) -> Vec<Splice> {
        let item = &self.items[index];
        let (mut start, mut end) = (item.start, item.value.end);
        let mut splices = Vec::new();
        let comma = self.comma_after(item);
        match comma {
            Some(at) if self.text[end..at].trim().is_empty() => end = at + 1,
            Some(at) => splices.push((at..at + 1, String::new())),
            None => {}
        }
        let (line_start, rest) = (self.line_start(start), self.rest_of_line(end));
        let previous_end = index.checked_sub(1).map(|previous| self.items[previous].value.end);
        if self.text[line_start..start].trim().is_empty() && rest.trim().is_empty() {
            start = line_start;
            end += self.text[end..].find('\n').map_or(rest.len(), |at| at + 1);
        } else if let Some(previous) = previous_end.filter(|&at| self.text[at..start].trim() == ",")
            && comma.is_none()
        {
            start = previous;
        } else {
            end += rest.len() - rest.trim_start().len();
        }
        splices.push((start..end, String::new()));
        splices
    }
}
