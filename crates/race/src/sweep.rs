//! How each lane's time grows with the radius.

use octant_archive::{Archive, Lane, Overrides, Race};
use octant_machine::PeriodTime;
use rayon::prelude::*;

use crate::{Contestant, Course, RADIUS};

const SAMPLES: u32 = 12;

/// For each lane, radii spread over `range` and the time to the last pixel without setting the
/// mode. A radius at which the lane does not finish is left out.
pub fn times_by_radius(
    archive: &Archive,
    race: &Race,
    overrides: &Overrides,
    (least, most): (f64, f64),
    limit: PeriodTime,
) -> Vec<Vec<(f64, PeriodTime)>> {
    let time = |lane: &Lane, sample: u32| {
        let radius = (least + (most - least) * f64::from(sample) / f64::from(SAMPLES - 1)).round();
        let mut overrides = overrides.clone();
        overrides.values.insert(RADIUS.to_owned(), radius);
        let contestant =
            Contestant::enter(&archive.resolve(&lane.entry).ok()?, lane, &overrides).ok()?;
        let mut machine = contestant.program.machine;
        let finish = Course::of(&*machine, limit).finish()?;
        machine.run_until(finish);
        Some((radius, finish - machine.counters().mode_setting))
    };
    let series = |lane| (0..SAMPLES).filter_map(|sample| time(lane, sample)).collect();
    race.lanes.par_iter().map(series).collect()
}
