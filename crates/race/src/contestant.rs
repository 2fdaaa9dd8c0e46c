//! One lane's program.

use octant_archive::{Archive, Lane, Listing, Overrides, Program, Race};
use octant_machine::Diagnostic;

use crate::Circle;

/// The parameter that a race's slider sets.
pub const RADIUS: &str = "radius";

pub struct Contestant {
    pub title: String,
    pub program: Program,
}

impl Contestant {
    /// `overrides` win over the lane's own values.
    pub fn enter(
        listing: &Listing,
        lane: &Lane,
        overrides: &Overrides,
    ) -> Result<Self, Diagnostic> {
        let mut values = lane.set.clone();
        values.extend(overrides.values.clone());
        Ok(Self {
            title: lane.title.clone().unwrap_or_else(|| listing.entry.title.clone()),
            program: listing.load(&Overrides { values, ..overrides.clone() })?,
        })
    }

    /// Every lane of a race, or why one cannot start.
    pub fn all_of(
        archive: &Archive,
        race: &Race,
        overrides: &Overrides,
    ) -> Result<Vec<Self>, Diagnostic> {
        race.check_size()?;
        race.lanes
            .iter()
            .map(|lane| Self::enter(&archive.resolve(&lane.entry)?, lane, overrides))
            .collect()
    }

    /// The circle that the manifest says it draws.
    pub fn circle(&self) -> Option<Circle> {
        let listing = &self.program.listing;
        Some(Circle { centre: listing.entry.centre?, radius: listing.value_of(RADIUS)? })
    }
}

/// The radii that all of these can draw. `None` if one has no radius, or they share none.
pub fn radius_range<'a>(listings: impl IntoIterator<Item = &'a Listing>) -> Option<(f64, f64)> {
    let own = |listing: &Listing| {
        let parameter =
            listing.entry.parameters.iter().find(|parameter| parameter.name == RADIUS)?;
        listing.place_of(RADIUS).map(|_| parameter.range)
    };
    let ranges: Vec<(f64, f64)> = listings.into_iter().map(own).collect::<Option<_>>()?;
    let shared = ranges.into_iter().reduce(|a, b| (a.0.max(b.0), a.1.min(b.1)));
    shared.filter(|(least, most)| least < most)
}
