//! Searching an archive, and arranging its entries under headings.

use std::collections::HashMap;

use crate::{Archive, Date, Entry, Executor};

/// Titles, labels and source, in lower case.
pub struct SearchIndex(Vec<(Entry, String)>);

impl SearchIndex {
    pub fn of(archive: &Archive, executor: &impl Executor) -> Self {
        let entries: Vec<Entry> = archive.all_entries().collect();
        let with_text = |entry: &Entry| {
            let listing = entry.default_listing();
            let source = listing.as_ref().map_or("", |listing| listing.source.text());
            let facts = entry.facts().join("\n");
            let text = [&entry.id, &entry.title, &entry.label, &facts, source].join("\n");
            (entry.clone(), text.to_lowercase())
        };
        Self(executor.map(&entries, with_text))
    }

    pub fn texts(&self) -> impl Iterator<Item = (&Entry, &str)> {
        self.0.iter().map(|(entry, text)| (entry, text.as_str()))
    }

    /// The entries that hold every word of `query`.
    pub fn search(&self, query: &str) -> Vec<Entry> {
        self.search_all(query).into_iter().filter(|entry| !entry.hidden).collect()
    }

    /// The same with the hidden ones.
    pub fn search_all(&self, query: &str) -> Vec<Entry> {
        let query = query.to_lowercase();
        let matches =
            |(_, text): &&(Entry, String)| query.split_whitespace().all(|word| text.contains(word));
        self.0.iter().filter(matches).map(|(entry, _)| entry.clone()).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Section {
    pub title: String,
    /// `1983` or `1993–1995`. `None` if no entry is dated.
    pub years: Option<String>,
    pub entries: Vec<Entry>,
}

impl Section {
    /// By the entries' groups, or by year if they have none. The earliest come first and the
    /// undated last.
    pub fn arrange(mut entries: Vec<Entry>) -> Vec<Self> {
        let year = |entry: &Entry| entry.date.as_ref().map(|date| date.year().to_owned());
        let by_year = entries.iter().all(|entry| entry.group.is_empty());
        if by_year {
            entries.sort_by(|a, b| a.date.cmp(&b.date));
        } else {
            // A group stands where its first entry does, wherever the manifest has the others.
            let mut places: HashMap<String, usize> = HashMap::new();
            entries.sort_by_cached_key(|entry| {
                let next = places.len();
                *places.entry(entry.group.clone()).or_insert(next)
            });
        }
        let section = |entries: &[Entry]| {
            let dates = || entries.iter().filter_map(|entry| entry.date.as_ref());
            let span = |(first, last): (&str, &str)| {
                if first == last { first.to_owned() } else { format!("{first}–{last}") }
            };
            let years =
                dates().map(Date::year).min().zip(dates().map(Date::last_year).max()).map(span);
            Self { title: entries[0].group.clone(), years, entries: entries.to_vec() }
        };
        let together =
            |a: &Entry, b: &Entry| if by_year { year(a) == year(b) } else { a.group == b.group };
        let mut sections: Vec<Self> = entries.chunk_by(together).map(section).collect();
        sections.sort_by(|a, b| (a.years.is_none(), &a.years).cmp(&(b.years.is_none(), &b.years)));
        sections
    }

    /// For where there is room for one heading only.
    pub fn name(&self) -> &str {
        if self.title.is_empty() { self.years.as_deref().unwrap_or("Undated") } else { &self.title }
    }
}
