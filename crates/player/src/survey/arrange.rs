//! A surveyed archive's entries under headings.

use std::collections::{BTreeMap, HashMap};

use octant_archive::{Entry, Section};

use super::{Outcome, Survey};

/// A cause that this many programs share has a heading of its own.
const COMMON: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// By outcome, with the best pictures first.
    Best,
    /// As the archive groups them.
    #[default]
    Listed,
    Name,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arrangement {
    pub order: Order,
    pub only: Option<Outcome>,
    /// Whether an entry is left out if its best copy is there.
    pub folds_copies: bool,
}

fn section(title: &str, entries: Vec<Entry>) -> Section {
    Section { title: title.to_owned(), years: None, entries }
}

pub fn arrange(mut entries: Vec<Entry>, survey: &Survey, how: &Arrangement) -> Vec<Section> {
    let outcome = |entry: &Entry| survey.get(&entry.id).map(|triage| triage.outcome);
    entries.retain(|entry| how.only.is_none() || outcome(entry) == how.only);
    if how.folds_copies {
        let is_hidden: HashMap<String, bool> =
            entries.iter().map(|entry| (entry.id.clone(), entry.hidden)).collect();
        let best = |entry: &Entry| is_hidden.get(survey.get(&entry.id)?.copy_of.as_ref()?);
        // A curator must see what is in the exhibit.
        entries.retain(|entry| best(entry).is_none_or(|&is_hidden| is_hidden && !entry.hidden));
    }
    let mut sections = match how.order {
        Order::Listed => Section::arrange(entries),
        Order::Name => {
            entries.sort_by_cached_key(|entry| entry.title.to_lowercase());
            vec![section("By name", entries)]
        }
        Order::Best => by_outcome(entries, survey),
    };
    sections.retain(|section| !section.entries.is_empty());
    sections
}

fn by_outcome(mut entries: Vec<Entry>, survey: &Survey) -> Vec<Section> {
    let triage = |entry: &Entry| survey.get(&entry.id);
    let score = |entry: &Entry| triage(entry).map_or(0.0, |triage| triage.score);
    entries.sort_by(|a, b| score(b).total_cmp(&score(a)));
    let mut sections = Vec::new();
    for outcome in Outcome::ALL {
        let mut by_cause: BTreeMap<Option<&str>, Vec<Entry>> = BTreeMap::new();
        for entry in &entries {
            if let Some(triage) = triage(entry).filter(|triage| triage.outcome == outcome) {
                by_cause.entry(triage.cause.as_deref()).or_default().push(entry.clone());
            }
        }
        let mut causes: Vec<_> = by_cause.into_iter().collect();
        causes.sort_by_key(|(_, entries)| std::cmp::Reverse(entries.len()));
        let mut others = Vec::new();
        for (cause, entries) in causes {
            match cause.filter(|_| entries.len() >= COMMON) {
                Some(cause) => {
                    sections.push(section(&outcome.shared(cause, entries.len()), entries))
                }
                None => others.extend(entries),
            }
        }
        sections.push(section(outcome.heading(), others));
    }
    entries.retain(|entry| triage(entry).is_none());
    let (parts, waiting) = entries.into_iter().partition(|e| survey.has_tried(&e.id));
    sections.extend([section("Units and includes", parts), section("Not tried yet", waiting)]);
    sections
}

impl Outcome {
    /// What several programs with one cause are headed, such as `99 need UNIT3D`.
    pub fn shared(self, cause: &str, count: usize) -> String {
        match (cause.strip_prefix("needs "), self) {
            (Some(file), _) => format!("{count} need {file}"),
            (None, Self::OtherLanguage) => format!("{count} in {cause}"),
            (None, _) => format!("{count} {}: {cause}", self.heading().to_lowercase()),
        }
    }
}
