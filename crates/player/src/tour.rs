//! Where a visitor is in a guided tour.

use octant_archive::{Archive, Step, Tour, View};
use octant_machine::{Diagnostic, DiagnosticKind};

/// Steps that show a hidden entry are passed over.
#[derive(Clone, Debug)]
pub struct TourStep {
    tour: Tour,
    /// The indices of the steps that are shown. It is never empty.
    shown: Vec<usize>,
    /// Within `shown`.
    at: usize,
}

impl TourStep {
    /// `number` counts the manifest's steps from 1. One past the end is the last step.
    pub fn find(archive: &Archive, tour: &str, number: usize) -> Result<Self, Diagnostic> {
        let start = Self::start_of(archive, archive.tour(tour)?).ok_or_else(|| {
            let message = format!("every step of the tour `{tour}` shows a hidden entry");
            Diagnostic::error(DiagnosticKind::UnknownName, message)
        })?;
        let at = start.shown.partition_point(|index| index + 1 < number);
        Ok(Self { at: at.min(start.shown.len() - 1), ..start })
    }

    /// The first step of the first tour.
    pub fn first(archive: &Archive) -> Option<Self> {
        Self::starts(archive).next()
    }

    /// The first step of each tour that has any to show.
    pub fn starts(archive: &Archive) -> impl Iterator<Item = Self> + '_ {
        archive.tours().iter().filter_map(|tour| Self::start_of(archive, tour))
    }

    fn start_of(archive: &Archive, tour: &Tour) -> Option<Self> {
        let is_shown = |&index: &usize| archive.hidden_entry_in(&tour.steps[index].view).is_none();
        let shown: Vec<usize> = (0..tour.steps.len()).filter(is_shown).collect();
        (!shown.is_empty()).then(|| Self { tour: tour.clone(), shown, at: 0 })
    }

    pub fn tour(&self) -> &Tour {
        &self.tour
    }

    pub fn step(&self) -> &Step {
        &self.tour.steps[self.shown[self.at]]
    }

    /// Among the manifest's steps, from 1.
    pub fn number(&self) -> usize {
        self.shown[self.at] + 1
    }

    /// Which of how many it is to a visitor, from 1.
    pub fn place(&self) -> (usize, usize) {
        (self.at + 1, self.shown.len())
    }

    pub fn is_last(&self) -> bool {
        self.at + 1 == self.shown.len()
    }

    /// The name by which this step is shown.
    pub fn view(&self) -> View {
        View::Tour(self.tour.id.clone(), self.number())
    }

    pub fn previous(&self) -> Option<Self> {
        Some(Self { at: self.at.checked_sub(1)?, ..self.clone() })
    }

    /// The next step, going on to the next tour and round to the first.
    pub fn next(&self, archive: &Archive) -> Option<Self> {
        if !self.is_last() {
            return Some(Self { at: self.at + 1, ..self.clone() });
        }
        let later = archive.tours().iter().skip_while(|other| other.id != self.tour.id).skip(1);
        later.chain(archive.tours()).find_map(|tour| Self::start_of(archive, tour))
    }
}
