//! Changing an archive's manifest.

use std::collections::HashSet;

use octant_machine::{Diagnostic, DiagnosticKind};

use crate::{
    Archive, Change, Entry, EntryField, Executor, MANIFEST_NAME, Step, StepField, Tour, View,
    kept_manifest, manifest, manifest_for, scan,
};

/// The manifest as the archive read it.
#[derive(Clone, Debug)]
pub struct ManifestFile {
    /// Its path in the archive, even if it is kept in the data folder.
    pub name: String,
    pub bytes: Vec<u8>,
    /// Where in the data folder changes to it are kept, if it cannot lie with the archive's files.
    pub kept_at: Option<String>,
}

impl Archive {
    pub fn manifest_file(&self) -> Option<&ManifestFile> {
        self.catalogue.manifest_file.as_ref()
    }

    pub fn has_manifest(&self) -> bool {
        self.manifest_file().is_some()
    }

    pub fn can_be_curated(&self) -> bool {
        !self.is_single_file() && !self.tree().origin.location.goes_by_id()
    }

    pub fn manifest_name(&self) -> &str {
        self.manifest_file().map_or(MANIFEST_NAME, |file| &file.name)
    }

    /// Where in the data folder its manifest is kept if it cannot lie with its files.
    pub fn kept_manifest_path(&self) -> String {
        let known = self.manifest_file().and_then(|file| file.kept_at.clone());
        known.unwrap_or_else(|| {
            kept_manifest::path_for(self.tree(), self.manifest_name(), self.store().storage())
        })
    }

    /// Ties the manifest at that path to this archive, so that it stays with it if its files change.
    pub fn record_kept_manifest(&self, path: &str) -> Result<(), Diagnostic> {
        kept_manifest::record(self.tree(), self.manifest_name(), self.store().storage(), path)
    }

    /// The first tour that has a step with this view.
    pub fn tour_showing(&self, view: &View) -> Option<&Tour> {
        self.tours().iter().find(|tour| tour.steps.iter().any(|step| step.view == *view))
    }

    /// The hidden entry that a view is of. A tour leaves such a step out.
    pub fn hidden_entry_in(&self, view: &View) -> Option<Entry> {
        let hidden = |name: &String| Some(self.locate(name).ok()?.0).filter(|entry| entry.hidden);
        match view {
            View::Entry(name) => hidden(name),
            View::Diff(old, new) => hidden(old).or_else(|| hidden(new)),
            View::Gallery | View::Lineage | View::Race(_) | View::Tour(..) => None,
        }
    }

    /// The change that adds the listings among its files that the manifest does not name, as hidden
    /// entries, and how many they are. `None` if there are none.
    pub fn unlisted(&self, executor: &impl Executor) -> Option<(usize, Change)> {
        // A broken entry is not known, and would be added again.
        if !self.has_manifest() || self.problems().iter().any(Diagnostic::is_error) {
            return None;
        }
        let named = self.named_files().into_iter().chain(self.all_entries().map(|e| e.id.clone()));
        let named: HashSet<String> = named.collect();
        let files = self.tree().list().files.iter().filter(|file| !named.contains(&file.path));
        let mut entries = scan::entries(self.tree(), &files.collect::<Vec<_>>(), executor);
        for entry in &mut entries {
            entry.hidden = true;
            entry.checksum = self.read(&entry.file).ok().map(|bytes| crate::checksum(&bytes));
        }
        (!entries.is_empty()).then_some((entries.len(), Change::AddEntries(entries)))
    }

    /// A step starts with its entry's title and label, and keeps up with them until it is reworded.
    fn steps_following(&self, change: &Change) -> Vec<Change> {
        let Change::Entry { id, field } = change else { return Vec::new() };
        let Ok(entry) = self.entry(id) else { return Vec::new() };
        let shows_it = |step: &Step| matches!(&step.view, View::Entry(name) if self.locate(name).is_ok_and(|(shown, _)| shown.id == entry.id));
        let follow = |tour: &Tour, index, step: &Step| {
            let field = match field {
                EntryField::Title(new) if step.title == entry.title => {
                    StepField::Title(new.clone())
                }
                EntryField::Label(new) if step.text == entry.label => StepField::Text(new.clone()),
                _ => return None,
            };
            shows_it(step).then(|| Change::Step { tour: tour.id.clone(), index, field })
        };
        let steps = self
            .tours()
            .iter()
            .flat_map(|tour| tour.steps.iter().enumerate().map(move |step| (tour, step)));
        steps.filter_map(|(tour, (index, step))| follow(tour, index, step)).collect()
    }

    /// The text of its manifest, or of a first one, with the changes made. Nothing is saved.
    pub fn changed_manifest(
        &self,
        changes: &[Change],
        executor: &impl Executor,
    ) -> Result<String, Diagnostic> {
        if !self.can_be_curated() {
            let message = "only a folder or a container of your own can be curated";
            return Err(Diagnostic::error(DiagnosticKind::Usage, message));
        }
        for change in changes {
            if let Change::RemoveRace(id) = change
                && let Some(tour) = self.tour_showing(&View::Race(id.clone()))
            {
                let message = format!("the tour `{}` shows the race `{id}`", tour.id);
                return Err(Diagnostic::error(DiagnosticKind::Protected, message)
                    .with_help("remove that step first"));
            }
        }
        // First, while the steps are where they were.
        let following = changes.iter().flat_map(|change| self.steps_following(change));
        let changes: &[Change] = &following.chain(changes.iter().cloned()).collect::<Vec<_>>();
        let bytes = match self.manifest_file() {
            Some(file) => file.bytes.clone(),
            None => manifest_for(self, executor).into(),
        };
        manifest::changed(&self.display_name(self.manifest_name()), &bytes, changes)
    }
}
