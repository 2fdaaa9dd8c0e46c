//! Which entries a gallery shows to whom, and how large their cards are.

use octant_archive::{Archive, Entry, Section};

use crate::survey::{Arrangement, Outcome, Survey, arrange};

/// Under a card's picture.
pub const TEXT_HEIGHT: f32 = 74.0;
pub const CARD_GAP: f32 = 14.0;
pub const HEADING_HEIGHT: f32 = 44.0;
/// For the years and their line.
pub const YEARS_WIDTH: f32 = 104.0;
/// Above cards that have no heading.
const TOP_MARGIN: f32 = 8.0;
const LEAST_CARD_WIDTH: f32 = 138.0;
/// If that brings a few cards all into view.
const LEAST_WIDTH_OF_FEW: f32 = 96.0;
/// So few entries need no headings, if those would push some out of view.
const FEW: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Audience {
    /// Sees the exhibit alone.
    Visitor,
    /// Sees their own programs too.
    #[default]
    User,
    /// Sees the hidden entries too.
    Curator,
}

/// How many entries have each of [`Outcome::ALL`].
pub type Counts = [usize; Outcome::ALL.len()];

#[derive(Debug, Default)]
pub struct Gallery {
    pub sections: Vec<Section>,
    /// Of the entries that the audience sees, whatever the arrangement leaves out.
    pub counts: Counts,
}

impl Gallery {
    /// `found` is the result of a search, if there is one.
    pub fn of(
        archive: &Archive,
        found: Option<Vec<Entry>>,
        survey: &Survey,
        arrangement: &Arrangement,
        audience: Audience,
    ) -> Self {
        let has_own = audience == Audience::User && found.is_none() && arrangement.only.is_none();
        let mut entries = found.unwrap_or_else(|| archive.all_entries().collect());
        entries.retain(|entry| !entry.hidden || audience == Audience::Curator);
        let mut counts = Counts::default();
        for triage in entries.iter().filter_map(|entry| survey.get(&entry.id)) {
            counts[triage.outcome as usize] += 1;
        }
        let mut sections = arrange(entries, survey, arrangement);
        if has_own {
            sections.splice(..0, Section::arrange(archive.own_programs()));
        }
        Self { sections, counts }
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.sections.iter().flat_map(|section| &section.entries)
    }

    /// All the entries as one section, if they are few and their headings leave them no room.
    pub fn joined(&self, room: [f32; 2]) -> Option<Section> {
        let is_crowded = || !Grid::fitting(&self.sections, room).fits(&self.sections, room);
        (self.entries().nth(FEW).is_none() && is_crowded()).then(|| Section {
            title: String::new(),
            years: None,
            entries: self.entries().cloned().collect(),
        })
    }
}

/// How cards are laid out in every section.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub has_years: bool,
    pub has_headings: bool,
    pub columns: usize,
    /// Width and height.
    pub card: [f32; 2],
}

impl Grid {
    /// With the largest cards at which everything is in view at once, or else the smallest.
    pub fn fitting(sections: &[Section], room: [f32; 2]) -> Self {
        // One heading over everything says nothing.
        let has_headings = sections.len() > 1;
        let has_years = has_headings && sections.iter().any(|section| section.years.is_some());
        let across = room[0] - if has_years { YEARS_WIDTH } else { 0.0 } + CARD_GAP;
        let with = |columns: usize, width: f32| Self {
            has_years,
            has_headings,
            columns,
            card: [width, width * 0.75 + TEXT_HEIGHT],
        };
        let with_columns = |columns: usize| with(columns, across / columns as f32 - CARD_GAP);
        let most = (across / (LEAST_CARD_WIDTH + CARD_GAP)).max(1.0) as usize;
        let cards: usize = sections.iter().map(|section| section.entries.len()).sum();
        let largest = if has_headings || cards > FEW {
            (1..most).map(with_columns).find(|grid| grid.fits(sections, room))
        } else {
            // A few cards fill the height too, even if they then leave some of the width.
            let fitted = |columns: usize| {
                let row = ((room[1] - TOP_MARGIN) / cards.div_ceil(columns) as f32).floor();
                with(columns, with_columns(columns).card[0].min((row - TEXT_HEIGHT) / 0.75))
            };
            let widest =
                (1..=cards).rev().map(fitted).max_by(|a, b| a.card[0].total_cmp(&b.card[0]));
            widest.filter(|grid| grid.card[0] >= LEAST_WIDTH_OF_FEW)
        };
        largest.unwrap_or_else(|| with_columns(most))
    }

    pub fn fits(&self, sections: &[Section], room: [f32; 2]) -> bool {
        sections.iter().map(|section| self.height_of(section)).sum::<f32>().floor() <= room[1]
    }

    /// Where the first card is within its section.
    pub fn offset(&self) -> [f32; 2] {
        [
            if self.has_years { YEARS_WIDTH } else { 0.0 },
            if self.has_headings { HEADING_HEIGHT } else { TOP_MARGIN },
        ]
    }

    pub fn height_of(&self, section: &Section) -> f32 {
        self.offset()[1] + section.entries.len().div_ceil(self.columns) as f32 * self.card[1]
    }
}
