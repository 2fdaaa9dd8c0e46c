//! A listing that is being changed. The change is a new version, saved as it is typed.

use std::time::Duration;

use octant_archive::{Listing, Version, VersionKind};
use octant_machine::{Diagnostic, Source};

use crate::{Host, Task};

/// The most typing that a crash can lose.
const SAVE_DELAY: Duration = Duration::from_millis(400);
const RETRY_DELAY: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SaveState<'a> {
    Unchanged,
    Saving,
    Saved(Version),
    /// The text is in the draft only. Saving is tried again every few seconds.
    Failed(&'a Diagnostic),
}

pub struct Draft {
    host: Host,
    base: Listing,
    text: String,
    /// The version that holds the draft, and the text that it has.
    saved: Option<(Version, String)>,
    saving: Option<Task<Result<(Version, String), Diagnostic>>>,
    /// When, by the host's clock, the next save begins.
    due: Option<Duration>,
    problem: Option<Diagnostic>,
    has_new_version: bool,
}

impl Draft {
    pub fn new(base: Listing, host: Host) -> Self {
        let text = base.source.text().to_owned();
        Self {
            host,
            base,
            text,
            saved: None,
            saving: None,
            due: None,
            problem: None,
            has_new_version: false,
        }
    }

    /// What it is a change to.
    pub fn base(&self) -> &Listing {
        &self.base
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The next [`Draft::poll`] sees any change.
    pub fn text_mut(&mut self) -> &mut String {
        &mut self.text
    }

    /// Whether dropping the draft would lose nothing.
    pub fn is_saved(&self) -> bool {
        let stored = self.saved.as_ref().map_or(self.base.source.text(), |(_, text)| text);
        self.saving.is_none() && self.text == stored
    }

    pub fn state(&self) -> SaveState<'_> {
        match (&self.saved, &self.problem) {
            (Some((version, _)), _) if self.is_saved() => SaveState::Saved(*version),
            (None, _) if self.is_saved() => SaveState::Unchanged,
            (_, Some(problem)) => SaveState::Failed(problem),
            (_, None) => SaveState::Saving,
        }
    }

    /// The text as it stands, to be run whether or not it has been saved.
    pub fn listing(&self) -> Listing {
        if self.state() == SaveState::Unchanged {
            return self.base.clone();
        }
        let unsaved = Version::first(VersionKind::Edited);
        let version = self.saved.as_ref().map_or(unsaved, |(version, _)| *version);
        let source = Source::new(&format!("{}@{version}", self.base.entry.id), &self.text);
        let source = source.edited_from(&self.base.source);
        Listing { version, source, corrections: Vec::new(), ..self.base.clone() }
    }

    /// True once, after the first save. Other readings of the archive must then look for it.
    pub fn take_new_version(&mut self) -> bool {
        std::mem::take(&mut self.has_new_version)
    }

    /// Makes the next [`Draft::poll`] save without waiting for more typing.
    pub fn save_now(&mut self) {
        (self.due, self.problem) = (Some(Duration::ZERO), None);
    }

    /// Saves when that is due. Gives the time within which it must be called again, if no other
    /// event will wake the host.
    pub fn poll(&mut self) -> Option<Duration> {
        let now = (self.host.clock)();
        match Task::finished(&mut self.saving) {
            Some(Ok(saved)) => {
                self.has_new_version |= self.saved.is_none();
                (self.saved, self.problem) = (Some(saved), None);
            }
            Some(Err(problem)) => {
                (self.due, self.problem) = (Some(now + RETRY_DELAY), Some(problem))
            }
            None => {}
        }
        if self.is_saved() {
            (self.due, self.problem) = (None, None);
            return None;
        }
        let due = *self.due.get_or_insert(now + SAVE_DELAY);
        // One at a time, so that an older text never lands after a newer one.
        if self.saving.is_some() {
            return None;
        } else if due > now {
            return Some(due - now);
        }
        let (base, text) = (self.base.clone(), self.text.clone());
        let earlier = self.saved.as_ref().map(|(version, _)| *version);
        self.due = None;
        self.saving = Some(self.host.start(move |_| Ok((base.save_edit(&text, earlier)?, text))));
        None
    }
}
