//! One running of a race: scored in advance, then played.

use octant_archive::{Archive, Cue, Overrides, Race};
use octant_crt::Zoom;
use octant_machine::{Diagnostic, Observer, PeriodTime};
use octant_race::{
    Circle, Contestant, Course, Pacing, RADIUS, Scoreboard, Standing, first_pixel, radius_range,
};

use crate::window::playback::{Playback, Speed};

/// A lane that is still running by then has not finished.
pub const LIMIT: PeriodTime = PeriodTime::from_secs(300);

pub struct Heat {
    pub playback: Playback,
    pub board: Scoreboard,
    /// Each lane's version, by the name that opens it.
    pub names: Vec<String>,
    /// The radii that every lane can draw.
    pub radii: Option<(f64, f64)>,
    /// The first lane's.
    pub radius: Option<f64>,
    /// The words of each lane's source that set its radius.
    pub radius_texts: Vec<String>,
    /// The lane that steps go by, and whose pixels are traced.
    pub leader: usize,
    pub observer: Observer,
}

impl Heat {
    pub fn prepare(archive: &Archive, race: &Race, cue: &Cue) -> Result<Self, Diagnostic> {
        let contestants = contestants(archive, race, cue)?;
        let board = Scoreboard::of(&contestants, LIMIT);
        let listings = || contestants.iter().map(|lane| &lane.program.listing);
        let machines = || contestants.iter().map(|lane| &*lane.program.machine);

        let mut playback = Playback::new(machines().map(|machine| machine.snapshot()).collect());
        let rests = board.standings.iter().map(|standing| standing.score.course.rests_at());
        playback
            .lanes
            .iter_mut()
            .zip(rests.clone())
            .for_each(|(lane, rest)| lane.rests_at = Some(rest));
        playback.start = machines().filter_map(first_pixel).min().unwrap_or_default();
        playback.pacing = Some(Pacing::new(playback.start, rests));
        playback.speed = cue.speed.map_or(Speed::Paced, Speed::Times);
        playback.seek(cue.skip_to.map_or(playback.start, PeriodTime::from_secs_f64));
        Ok(Self {
            playback,
            names: listings().map(|listing| listing.name()).collect(),
            radii: radius_range(listings()),
            radius: listings().next().and_then(|listing| listing.value_of(RADIUS)),
            radius_texts: listings()
                .map(|listing| listing.setting_of(RADIUS).unwrap_or_default().to_owned())
                .collect(),
            board,
            leader: 0,
            observer: Observer::default(),
        })
    }

    /// Keeps the visitor's speed and lane. After a finished race, it shows the new result at once.
    pub fn carry_on_from(&mut self, last: &Self) {
        (self.playback.speed, self.leader) = (last.playback.speed, last.leader);
        if last.playback.is_over() {
            self.playback.seek(self.playback.length());
        }
    }

    /// A zoom that all the lanes' circles fit in, if they share a screen and a centre.
    pub fn framing(&self) -> Option<Zoom> {
        const FILL: f32 = 0.8;
        let own = |standing: &Standing| {
            let Course { frame, picture, .. } = &standing.score.course;
            let Circle { centre: (x, y), radius } = standing.score.outline.as_ref()?.circle;
            let place = |x, y| {
                frame
                    .place_of(picture.as_ref()?, [x, y])
                    .map(|[x, y]| [x / frame.width as f32, y / frame.height as f32])
            };
            let (centre, corner) = (place(x, y)?, place(x + radius, y + radius)?);
            Some(Zoom::new(
                centre,
                (FILL / 2.0 / (corner[0] - centre[0]).max(corner[1] - centre[1])).min(2.0),
            ))
        };
        let zooms: Vec<Zoom> = self.board.standings.iter().map(own).collect::<Option<_>>()?;
        zooms.iter().all(|zoom| *zoom == zooms[0]).then(|| zooms[0])
    }

    pub fn lead_with(&mut self, lane: usize) {
        if std::mem::replace(&mut self.leader, lane) != lane {
            self.observer = Observer::default();
        }
    }
}

pub fn contestants(
    archive: &Archive,
    race: &Race,
    cue: &Cue,
) -> Result<Vec<Contestant>, Diagnostic> {
    let mut overrides = Overrides::of_cue(cue);
    let as_they_are = Contestant::all_of(archive, race, &overrides)?;
    let Some(radius) = fair_radius(race, &as_they_are) else { return Ok(as_they_are) };
    overrides.values.insert(RADIUS.to_owned(), radius);
    Contestant::all_of(archive, race, &overrides)
}

/// Lanes that differ in radius only by their listings' defaults all take the smallest.
fn fair_radius(race: &Race, contestants: &[Contestant]) -> Option<f64> {
    let listings = || contestants.iter().map(|lane| &lane.program.listing);
    let (least, most) = radius_range(listings())?;
    let radii = || listings().filter_map(|listing| listing.value_of(RADIUS));
    let smallest = radii().reduce(f64::min)?;
    let is_meant = race.lanes.iter().any(|lane| lane.set.contains_key(RADIUS));
    (!is_meant && radii().any(|radius| radius != smallest)).then(|| smallest.clamp(least, most))
}
