//! A race on show, and its radius.

use std::time::Duration;

use octant_archive::{Archive, Cue, Overrides, Race};
use octant_machine::Diagnostic;

use crate::{Host, Lineup, RADIUS, Round, Sweep, Task};

pub struct RacePlayer {
    host: Host,
    archive: Archive,
    race: Race,
    cue: Cue,
    /// `None` until the first has been scored.
    round: Option<Result<Round, Diagnostic>>,
    /// The last round stays on show while this one is scored.
    next: Option<Task<Result<Round, Diagnostic>>>,
    is_outdated: bool,
    sweep: Option<Sweep>,
    sweeping: Option<Task<Sweep>>,
}

impl RacePlayer {
    pub fn open(archive: &Archive, race: Race, cue: Cue, host: Host) -> Self {
        Self {
            host,
            archive: archive.clone(),
            race,
            cue,
            round: None,
            next: None,
            is_outdated: true,
            sweep: None,
            sweeping: None,
        }
    }

    pub fn race(&self) -> &Race {
        &self.race
    }

    /// With the radius that was chosen written into its lanes.
    pub fn race_as_set(&self) -> Race {
        let mut race = self.race.clone();
        race.lanes.iter_mut().for_each(|lane| lane.set.extend(self.cue.set.clone()));
        race
    }

    /// The cue that would bring a visitor to the present state.
    pub fn present_cue(&self) -> Cue {
        let round = self.round().and_then(Result::ok);
        round.map_or_else(|| self.cue.clone(), |round| round.playback.present_cue(&self.cue))
    }

    pub fn round(&self) -> Option<Result<&Round, &Diagnostic>> {
        self.round.as_ref().map(Result::as_ref)
    }

    pub fn round_mut(&mut self) -> Option<&mut Round> {
        self.round.as_mut()?.as_mut().ok()
    }

    /// The radius that was last asked for, and the range that it can have.
    pub fn radius(&self) -> Option<(f64, (f64, f64))> {
        let (shown, range) = self.round()?.ok()?.radius?;
        Some((self.cue.set.get(RADIUS).copied().unwrap_or(shown), range))
    }

    /// Races again with this radius in every lane.
    pub fn set_radius(&mut self, radius: f64) {
        self.cue.set.insert(RADIUS.to_owned(), radius);
        self.is_outdated = true;
    }

    /// Time against radius. The first call starts on it, and gives `None` until it is ready.
    pub fn sweep(&mut self) -> Option<&Sweep> {
        if self.sweep.is_none() && self.sweeping.is_none() {
            let lineup = self.round()?.ok()?.lineup.clone();
            self.sweeping = Some(self.host.start(move |worker| lineup.sweep(worker)));
        }
        self.sweep = self.sweep.take().or_else(|| Task::finished(&mut self.sweeping));
        self.sweep.as_ref()
    }

    /// Lets `elapsed` real time pass. Tells whether a new round has begun.
    pub fn advance(&mut self, elapsed: Duration) -> bool {
        // One at a time, so that a slider that keeps moving still shows results.
        if self.next.is_none() && std::mem::take(&mut self.is_outdated) {
            let (archive, race, cue) = (self.archive.clone(), self.race.clone(), self.cue.clone());
            self.next = Some(self.host.start(move |worker| {
                let lineup = Lineup::of(&archive, &race, &Overrides::of_cue(&cue))?;
                Ok(Round::start(lineup, &cue, worker))
            }));
        }
        let Some(mut next) = Task::finished(&mut self.next) else {
            if let Some(round) = self.round_mut() {
                round.receive_final_board();
                round.playback.advance(elapsed);
            }
            return false;
        };
        if let (Ok(next), Some(Ok(last))) = (&mut next, &self.round) {
            next.carry_on_from(last);
        }
        self.round = Some(next);
        true
    }

    /// Whether another frame is needed though nobody does anything.
    pub fn needs_frame(&self) -> bool {
        self.is_outdated && self.next.is_none()
            || matches!(&self.round, Some(Ok(round)) if round.playback.needs_frame())
    }
}
