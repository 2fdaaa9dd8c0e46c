//! Finding entries, races and tours by name.

use std::collections::HashMap;

use octant_machine::{Diagnostic, DiagnosticKind};

use crate::{Archive, Entry, Lane, Listing, Race, Tour};

impl Archive {
    /// By id, also a hidden entry or one of the user's own; failing that, by an id, title or file name that is the same but for letter case.
    pub fn entry(&self, name: &str) -> Result<Entry, Diagnostic> {
        if let Some(&index) = self.catalogue.by_id.get(name) {
            return Ok(Entry::new(self.clone(), index));
        }
        if let Some(own) = self.own_program(name) {
            return Ok(own);
        }
        let by_any_name = self.catalogue.by_any_name.get_or_init(|| {
            let mut all: HashMap<String, Vec<usize>> = HashMap::new();
            for entry in self.all_entries() {
                for name in [&entry.id, &entry.title, entry.file_name()] {
                    let indices = all.entry(name.to_lowercase()).or_default();
                    if indices.last() != Some(&entry.index()) {
                        indices.push(entry.index());
                    }
                }
            }
            all
        });
        let indices = by_any_name.get(&name.to_lowercase()).into_iter().flatten().take(2);
        let matches: Vec<Entry> = indices.map(|&index| Entry::new(self.clone(), index)).collect();
        let message = match matches.as_slice() {
            [only] => return Ok(only.clone()),
            [] => format!("there is no entry `{name}`"),
            [one, other, ..] => format!("`{name}` could be `{}` or `{}`", one.id, other.id),
        };
        Err(Diagnostic::error(DiagnosticKind::UnknownName, message)
            .with_help("`octant list` shows the ids"))
    }

    /// The entry that `ID` or `ID@VERSION` names, and the version if it gives one. Nothing is read.
    pub fn locate<'n>(&self, name: &'n str) -> Result<(Entry, Option<&'n str>), Diagnostic> {
        match (self.entry(name), name.rsplit_once('@')) {
            (Err(_), Some((id, version))) => Ok((self.entry(id)?, Some(version))),
            (entry, _) => Ok((entry?, None)),
        }
    }

    /// `ID` or `ID@VERSION`.
    pub fn resolve(&self, name: &str) -> Result<Listing, Diagnostic> {
        match self.locate(name)? {
            (entry, Some(version)) => entry.listing_called(version),
            (entry, None) => entry.default_listing(),
        }
    }

    /// What a reader calls `ID` or `ID@VERSION`: its title, with any version but the archive's own.
    pub fn title_of(&self, name: &str) -> String {
        match self.locate(name) {
            Ok((entry, Some(version))) if version != entry.own_version().to_string() => {
                format!("{} ({version})", entry.title)
            }
            Ok((entry, _)) => entry.title.clone(),
            Err(_) => name.to_owned(),
        }
    }

    /// A race of the manifest, or one between entries named with commas between them.
    pub fn race(&self, name: &str) -> Result<Race, Diagnostic> {
        let race = match self.races().iter().find(|race| race.id.eq_ignore_ascii_case(name)) {
            Some(race) => race.clone(),
            None if name.contains(',') => Race::between(name.split(',').map(str::trim)),
            None => {
                return Err(Diagnostic::error(
                    DiagnosticKind::UnknownName,
                    format!("there is no race `{name}`"),
                )
                .with_help("`octant list` shows the races, or name two to eight entries"));
            }
        };
        race.check_size().map(|()| race)
    }

    pub fn tour(&self, id: &str) -> Result<&Tour, Diagnostic> {
        let tour = self.tours().iter().find(|tour| tour.id == id && !tour.steps.is_empty());
        tour.ok_or_else(|| {
            Diagnostic::error(
                DiagnosticKind::UnknownName,
                format!("there is no tour `{id}` with steps"),
            )
        })
    }
}

impl Race {
    /// A race that the manifest does not have.
    pub fn between<'a>(entries: impl IntoIterator<Item = &'a str>) -> Self {
        let entries: Vec<&str> = entries.into_iter().collect();
        let lane = |&entry: &&str| Lane { entry: entry.to_owned(), ..Lane::default() };
        Self {
            id: entries.join(","),
            title: "Your race".to_owned(),
            label: String::new(),
            lanes: entries.iter().map(lane).collect(),
        }
    }

    /// Adds a lane, unless it is there. In a full race it takes the last one's place.
    pub fn enter(&mut self, name: String) {
        if self.lanes.iter().all(|lane| lane.entry != name) {
            self.lanes.truncate(Self::LANES.end() - 1);
            self.lanes.push(Lane { entry: name, ..Lane::default() });
        }
    }

    pub fn check_size(&self) -> Result<(), Diagnostic> {
        let (count, least, most) = (self.lanes.len(), Self::LANES.start(), Self::LANES.end());
        if Self::LANES.contains(&count) {
            return Ok(());
        }
        Err(Diagnostic::error(
            DiagnosticKind::Usage,
            format!("a race has {least} to {most} lanes, not {count}"),
        ))
    }
}
