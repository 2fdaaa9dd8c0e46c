//! The tours on a loop, which stops while somebody uses the exhibit.

use std::ops::RangeInclusive;
use std::time::Duration;

use octant_archive::{Archive, Entry, Executor, KioskView, Lineage, Role, View};
use octant_machine::HostClock;

use crate::TourStep;
use crate::survey::{Outcome, Survey};

pub struct KioskLoop {
    clock: HostClock,
    idle_limit: Duration,
    /// When the loop moves on or, with a visitor there, resumes.
    due: Duration,
    has_visitor: bool,
}

#[derive(Debug, PartialEq)]
pub struct KioskStep {
    pub view: View,
    /// Whether a visitor has just left, whose changes should be undone.
    pub follows_visit: bool,
}

impl KioskLoop {
    /// Seconds after the last touch.
    pub const USUAL_IDLE: u32 = 90;
    /// Seconds on a step that does not say how long it stays, and those that it may say.
    pub const USUAL_STAY: f32 = 22.0;
    pub const STAYS: RangeInclusive<f32> = 1.0..=3600.0;

    /// It resumes `idle_limit` after the last touch.
    pub fn new(idle_limit: Duration, clock: HostClock) -> Self {
        Self { clock, idle_limit, due: clock(), has_visitor: false }
    }

    pub fn has_visitor(&self) -> bool {
        self.has_visitor
    }

    pub fn touch(&mut self) {
        (self.has_visitor, self.due) = (true, (self.clock)() + self.idle_limit);
    }

    /// Until [`KioskLoop::poll`] has something to show.
    pub fn time_left(&self) -> Duration {
        self.due.saturating_sub((self.clock)())
    }

    /// What to show next, if it is time. `step` and `entry` are the ones last shown.
    pub fn poll(
        &mut self,
        archive: &Archive,
        survey: &Survey,
        step: Option<&TourStep>,
        entry: Option<&str>,
    ) -> Option<KioskStep> {
        let next_entry = || kiosk_neighbour(archive, survey, entry, Towards::Next);
        // The first entry is on show before the survey has tried it.
        let shows_failure = || {
            let shown = entry.and_then(|id| archive.entry(id).ok());
            shown.is_some_and(|entry| !is_for_visitors(&entry, survey)) && next_entry().is_some()
        };
        let is_cut_short = step.is_none() && !self.has_visitor && shows_failure();
        if !self.time_left().is_zero() && !is_cut_short {
            return None;
        }
        let next = step.map_or_else(|| TourStep::first(archive), |step| step.next(archive));
        let seconds = next.as_ref().and_then(|next| next.step().seconds).filter(|s| !s.is_nan());
        let stay = Duration::from_secs_f32(
            seconds.unwrap_or(Self::USUAL_STAY).clamp(*Self::STAYS.start(), *Self::STAYS.end()),
        );
        self.due = (self.clock)() + stay;
        Some(KioskStep {
            view: next.map(|next| next.view()).or_else(next_entry).unwrap_or(View::Gallery),
            follows_visit: std::mem::take(&mut self.has_visitor),
        })
    }
}

/// The views that the curator chose for visitors, without those that would be empty. It reads
/// every entry.
pub fn visitor_views(archive: &Archive, executor: &impl Executor) -> Vec<KioskView> {
    let has_contents = |view: &KioskView| match view {
        KioskView::Gallery | KioskView::Instruments => true,
        KioskView::Compare => {
            archive.entries().len() > 1 || archive.entries().any(|e| e.versions().len() > 1)
        }
        KioskView::Race => !archive.races().is_empty(),
        KioskView::Lineage => !Lineage::of(archive, executor).families.is_empty(),
    };
    archive.kiosk().views.iter().copied().filter(has_contents).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Towards {
    Next,
    Previous,
}

/// An exhibit without tours goes round the entries that run. `last` may name a version.
pub fn kiosk_neighbour(
    archive: &Archive,
    survey: &Survey,
    last: Option<&str>,
    towards: Towards,
) -> Option<View> {
    let mut entries: Vec<Entry> = archive.entries().collect();
    if towards == Towards::Previous {
        entries.reverse();
    }
    let last = last.and_then(|name| archive.locate(name).ok());
    let place = last.and_then(|(last, _)| entries.iter().position(|entry| entry.id == last.id));
    entries.rotate_left(place.map_or(0, |place| place + 1));
    let found = entries.into_iter().find(|entry| is_for_visitors(entry, survey))?;
    Some(View::Entry(found.id.clone()))
}

fn is_for_visitors(entry: &Entry, survey: &Survey) -> bool {
    match survey.get(&entry.id).map(|triage| triage.outcome) {
        Some(Outcome::Draws | Outcome::Text | Outcome::Waits) => true,
        // A curator may have chosen it for its error.
        Some(Outcome::Error) => entry.archive().has_manifest(),
        Some(Outcome::DoesNotCompile | Outcome::OtherLanguage) => false,
        None if survey.has_tried(&entry.id) => false,
        None => entry.known_role().is_none_or(|role| role == Role::Program),
    }
}
