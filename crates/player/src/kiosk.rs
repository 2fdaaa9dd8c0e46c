//! The tours on a loop, which stops while somebody uses the exhibit.

use std::ops::RangeInclusive;
use std::time::Duration;

use octant_archive::{Archive, Entry, Executor, KioskView, Lineage, Role, View};
use octant_machine::HostClock;

use crate::TourStep;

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
        step: Option<&TourStep>,
        entry: Option<&str>,
    ) -> Option<KioskStep> {
        if !self.time_left().is_zero() {
            return None;
        }
        let next = step.map_or_else(|| TourStep::first(archive), |step| step.next(archive));
        let seconds = next.as_ref().and_then(|next| next.step().seconds).filter(|s| !s.is_nan());
        let stay = Duration::from_secs_f32(
            seconds.unwrap_or(Self::USUAL_STAY).clamp(*Self::STAYS.start(), *Self::STAYS.end()),
        );
        self.due = (self.clock)() + stay;
        Some(KioskStep {
            view: next.map_or_else(|| entry_after(archive, entry), |next| next.view()),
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

/// An exhibit without tours goes round its entries.
fn entry_after(archive: &Archive, last: Option<&str>) -> View {
    let is_other = |entry: &Entry| Some(entry.id.as_str()) != last;
    let later = archive.entries().skip_while(is_other).skip(1);
    let is_program = |entry: &Entry| entry.known_role().is_none_or(|role| role == Role::Program);
    let next = later.chain(archive.entries()).find(is_program);
    next.map_or(View::Gallery, |entry| View::Entry(entry.id.clone()))
}
