//! What a curator changes in a manifest.

use std::collections::HashSet;

use octant_machine::{CodePage, Diagnostic, DiagnosticKind};

use super::spans::{Node, Splice, spliced};
use super::write::{self, record, ron, unless_empty};
use super::{Date, EntrySpec, KioskSpec, Race, Step, read};
use crate::Parameter;

#[derive(Clone, Debug)]
pub enum Change {
    Title(String),
    Label(String),
    Kiosk(KioskSpec),
    CodePage(Option<CodePage>),
    Hide {
        ids: Vec<String>,
        hidden: bool,
    },
    Entry {
        id: String,
        field: EntryField,
    },
    /// What [`Archive::unlisted`](crate::Archive::unlisted) found.
    AddEntries(Vec<EntrySpec>),
    /// Adds it, or replaces the race with its id.
    PutRace(Race),
    RemoveRace(String),
    AddTour {
        id: String,
        title: String,
    },
    TourTitle {
        id: String,
        title: String,
    },
    RemoveTour(String),
    AddStep {
        tour: String,
        step: Step,
    },
    Step {
        tour: String,
        index: usize,
        field: StepField,
    },
    /// With the next step.
    SwapSteps {
        tour: String,
        index: usize,
    },
    RemoveStep {
        tour: String,
        index: usize,
    },
}

/// A value that is empty or the default removes its field.
#[derive(Clone, Debug)]
pub enum EntryField {
    Title(String),
    Date(Option<Date>),
    Author(String),
    Group(String),
    Label(String),
    Keys(String),
    ThumbnailSeconds(Option<f64>),
    Parameters(Vec<Parameter>),
}

#[derive(Clone, Debug)]
pub enum StepField {
    Title(String),
    Text(String),
    Seconds(Option<f32>),
}

/// The manifest with the changes made. Everything else keeps its bytes.
pub(crate) fn changed(name: &str, bytes: &[u8], changes: &[Change]) -> Result<String, Diagnostic> {
    let refuse = |why: &str| Diagnostic::error(DiagnosticKind::Manifest, format!("{name} {why}"));
    let (old, _, old_problems) = read(name, bytes)?;
    let text = str::from_utf8(bytes).map_err(|_| refuse("must be UTF-8 to be changed here"))?;
    let mut text = text.to_owned();
    for change in changes {
        let root = || {
            Node::root(&text).ok_or_else(|| match old_problems.first() {
                Some(problem) => problem.clone().with_help("mend this first"),
                None => refuse("cannot be taken apart"),
            })
        };
        let splices = splices(&root()?, change).ok_or_else(|| {
            Diagnostic::error(DiagnosticKind::UnknownName, format!("{name} {}", change.fault()))
        })?;
        text = spliced(&text, splices);
        // Adding a field moves the others, so a race is changed field by field.
        if let Change::PutRace(race) = change {
            text = with_race_fields(text, race, &old.races);
        }
    }
    let (.., problems) = read(name, text.as_bytes())?;
    // Each problem is one broken item, and a change keeps their order.
    if problems.len() <= old_problems.len() {
        return Ok(text);
    }
    fn blamed(problem: &Diagnostic) -> Option<&str> {
        problem.place.as_deref().and_then(|(source, span)| source.text().get(span.range()))
    }
    let known =
        problems.iter().zip(&old_problems).take_while(|(new, old)| blamed(new) == blamed(old));
    Err(problems[known.count()].clone())
}

impl Change {
    /// Why it could not be made.
    fn fault(&self) -> String {
        match self {
            Self::Entry { id, .. } => format!("has no entry `{id}`"),
            Self::RemoveRace(id) => format!("has no race `{id}`"),
            Self::AddTour { id, .. } => format!("has a tour `{id}` already"),
            Self::TourTitle { id, .. } | Self::RemoveTour(id) | Self::AddStep { tour: id, .. } => {
                format!("has no tour `{id}`")
            }
            Self::Step { tour, .. }
            | Self::SwapSteps { tour, .. }
            | Self::RemoveStep { tour, .. } => format!("has no such step in a tour `{tour}`"),
            _ => "lacks what was to be changed".to_owned(),
        }
    }
}

fn id_of(item: &Node) -> Option<String> {
    let by_file = || Some(item.string("file")?.replace('\\', "/"));
    item.string("id").filter(|id| !id.is_empty()).or_else(by_file)
}

/// The list, the item's index in it, and the item.
fn find<'t>(root: &Node<'t>, list: &str, id: &str) -> Option<(Node<'t>, usize, Node<'t>)> {
    let list = root.field(list)?;
    let mut items = (0..list.items.len()).filter_map(|index| Some((index, list.open(index)?)));
    let (index, item) = items.find(|(_, item)| id_of(item).as_deref() == Some(id))?;
    Some((list, index, item))
}

fn add_to(parent: &Node, list: &str, item: String) -> Vec<Splice> {
    match parent.field(list) {
        Some(list) => list.push(&item),
        None => parent.set(list, Some(format!("[{item}]"))),
    }
}

fn with_race_fields(mut text: String, race: &Race, earlier: &[Race]) -> String {
    let earlier = earlier.iter().find(|earlier| earlier.id == race.id).map(write::race_fields);
    let fields = write::race_fields(race).into_iter();
    for (name, value) in fields.filter(|new| !earlier.iter().flatten().any(|old| old == new)) {
        if let Some((.., item)) = Node::root(&text).and_then(|root| find(&root, "races", &race.id))
        {
            text = spliced(&text, item.set(name, value));
        }
    }
    text
}

fn splices(root: &Node, change: &Change) -> Option<Vec<Splice>> {
    let tour = |id: &str| find(root, "tours", id).map(|(.., tour)| tour);
    let steps = |id: &str| tour(id)?.field("steps");
    Some(match change {
        Change::Title(title) => root.set("title", unless_empty(title)),
        Change::Label(label) => root.set("label", unless_empty(label)),
        Change::Kiosk(kiosk) => root.set("kiosk", write::kiosk(kiosk)),
        Change::CodePage(page) => root.set("code_page", page.map(|page| ron(&u16::from(page)))),
        Change::Hide { ids, hidden } => {
            let (ids, entries) = (ids.iter().collect::<HashSet<_>>(), root.field("entries")?);
            let all = (0..entries.items.len()).filter_map(|index| entries.open(index));
            let chosen = all.filter(|entry| id_of(entry).is_some_and(|id| ids.contains(&id)));
            chosen.flat_map(|entry| entry.set("hidden", hidden.then(|| ron(&true)))).collect()
        }
        Change::Entry { id, field } => {
            let (.., entry) = find(root, "entries", id)?;
            let file = entry.string("file").unwrap_or_default();
            let (name, value) = match field {
                EntryField::Title(title) if file.rsplit('/').next() == Some(title) => {
                    ("title", None)
                }
                EntryField::Title(title) => ("title", unless_empty(title)),
                EntryField::Date(date) => {
                    ("date", date.as_ref().map(|date| ron(&date.to_string())))
                }
                EntryField::Author(author) => ("author", unless_empty(author)),
                EntryField::Group(group) => ("group", unless_empty(group)),
                EntryField::Label(label) => ("label", unless_empty(label)),
                EntryField::Keys(keys) => ("keys", unless_empty(keys)),
                EntryField::ThumbnailSeconds(time) => ("thumbnail_seconds", time.as_ref().map(ron)),
                EntryField::Parameters(all) => ("parameters", write::parameters(all)),
            };
            entry.set(name, value)
        }
        Change::AddEntries(entries) => {
            let lines: Vec<String> = entries.iter().map(write::scanned_entry).collect();
            match root.field("entries") {
                Some(list) => list.push(&lines.join(&list.separator())),
                None => add_to(root, "entries", lines.join(", ")),
            }
        }
        Change::PutRace(race) if find(root, "races", &race.id).is_some() => Vec::new(),
        Change::PutRace(race) => add_to(root, "races", record(write::race_fields(race))),
        Change::RemoveRace(id) => find(root, "races", id).map(|(list, at, _)| list.remove(at))?,
        Change::AddTour { id, .. } if tour(id).is_some() => return None,
        Change::AddTour { id, title } => {
            let fields = [("id", ron(id)), ("title", ron(title)), ("steps", "[]".to_owned())];
            add_to(root, "tours", record(fields.map(|(name, value)| (name, Some(value)))))
        }
        Change::TourTitle { id, title } => tour(id)?.set("title", Some(ron(title))),
        Change::RemoveTour(id) => find(root, "tours", id).map(|(list, at, _)| list.remove(at))?,
        Change::AddStep { tour: id, step } => add_to(&tour(id)?, "steps", write::step(step)),
        Change::Step { tour, index, field } => {
            let step = steps(tour)?.open(*index)?;
            match field {
                StepField::Title(title) => step.set("title", Some(ron(title))),
                StepField::Text(text) => step.set("text", Some(ron(text))),
                StepField::Seconds(seconds) => step.set("seconds", seconds.as_ref().map(ron)),
            }
        }
        Change::SwapSteps { tour, index } => {
            let steps = steps(tour)?;
            let (first, second) = (steps.value(*index)?, steps.value(index + 1)?);
            vec![steps.replace(*index, second.into()), steps.replace(index + 1, first.into())]
        }
        Change::RemoveStep { tour, index } => {
            steps(tour).filter(|steps| *index < steps.items.len())?.remove(*index)
        }
    })
}
