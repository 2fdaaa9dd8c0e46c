//! Where a visitor is in a guided tour.

use octant_archive::{Archive, Step, Tour, View};
use octant_machine::Diagnostic;

#[derive(Clone, Debug)]
pub struct TourStep {
    tour: Tour,
    index: usize,
}

impl TourStep {
    /// `number` counts from 1. One past the end is the last step.
    pub fn find(archive: &Archive, tour: &str, number: usize) -> Result<Self, Diagnostic> {
        let tour = archive.tour(tour)?.clone();
        Ok(Self { index: number.clamp(1, tour.steps.len()) - 1, tour })
    }

    /// The first step of the first tour.
    pub fn first(archive: &Archive) -> Option<Self> {
        archive.tours().iter().find_map(Self::start_of)
    }

    fn start_of(tour: &Tour) -> Option<Self> {
        (!tour.steps.is_empty()).then(|| Self { tour: tour.clone(), index: 0 })
    }

    pub fn tour(&self) -> &Tour {
        &self.tour
    }

    pub fn step(&self) -> &Step {
        &self.tour.steps[self.index]
    }

    /// From 1.
    pub fn number(&self) -> usize {
        self.index + 1
    }

    pub fn is_last(&self) -> bool {
        self.number() == self.tour.steps.len()
    }

    /// The name by which this step is shown.
    pub fn view(&self) -> View {
        View::Tour(self.tour.id.clone(), self.number())
    }

    pub fn previous(&self) -> Option<Self> {
        Some(Self { index: self.index.checked_sub(1)?, tour: self.tour.clone() })
    }

    /// The next step, going on to the next tour and round to the first.
    pub fn next(&self, archive: &Archive) -> Option<Self> {
        if !self.is_last() {
            return Some(Self { index: self.index + 1, tour: self.tour.clone() });
        }
        let later = archive.tours().iter().skip_while(|other| other.id != self.tour.id).skip(1);
        later.chain(archive.tours()).find_map(Self::start_of)
    }
}
