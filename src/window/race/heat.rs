//! One running of a race: scored in advance, then played.

use octant_archive::{Archive, Cue, Overrides, Race};
use octant_machine::{Diagnostic, Observer, PeriodTime};
use octant_race::{Contestant, Pacing, RADIUS, Scoreboard, first_pixel, radius_range};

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
        let contestants = Contestant::all_of(archive, race, &Overrides::of_cue(cue))?;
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

    pub fn lead_with(&mut self, lane: usize) {
        if std::mem::replace(&mut self.leader, lane) != lane {
            self.observer = Observer::default();
        }
    }
}
