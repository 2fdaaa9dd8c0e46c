//! One program being played: how it starts, a tour's keys, and its live figures.

use std::collections::VecDeque;
use std::time::Duration;

use octant_archive::{Cue, Listing, Program, UsedFiles};
use octant_machine::{Input, Key, PeriodTime, Stop};

use crate::recording::makes_sound;
use crate::result::first_pixel;
use crate::{Command, Figure, Lane, Playback, RunResult, Speed, Task, Worker, picture};

/// A run that is over by this time is too quick to watch at its own speed.
const BRIEF: PeriodTime = PeriodTime::from_millis(2500);
/// How far ahead the timeline is measured. A program that goes on longer has a growing one.
const LOOKAHEAD: PeriodTime = PeriodTime::from_secs(90);

/// A brief drawing is slowed down until it is done, or until the visitor picks a speed.
#[derive(Clone, Copy)]
struct SlowMotion {
    speed: Speed,
    until: PeriodTime,
    last_set: Speed,
}

pub struct Run {
    pub playback: Playback,
    /// With the parameters' values written in.
    listing: Listing,
    files: UsedFiles,
    /// Finds where the program stops.
    lookahead: Option<Task<PeriodTime>>,
    slow_motion: Option<SlowMotion>,
    /// A tour's keys that are still to be typed, and where it skips to.
    keys: VecDeque<char>,
    skip_to: Option<PeriodTime>,
}

impl Run {
    pub(crate) fn start(
        Program { listing, machine, files }: Program,
        cue: &Cue,
        worker: &Worker,
    ) -> Self {
        let opening = RunResult::of(&*machine, BRIEF, worker);
        // Sound is heard only at period speed, and may come before the first pixel.
        let is_silent = !makes_sound(&*machine, opening.stopped_at);
        let start = first_pixel(&*machine).filter(|_| is_silent).unwrap_or_default();
        let (until, speed) = (opening.end(), Speed::watchable(opening.end() - start));
        let is_brief = !opening.is_still_running() && cue.speed.is_none() && is_silent;
        let lookahead = opening.is_still_running().then(|| {
            let origin = machine.snapshot();
            worker.host.start(move |worker| {
                RunResult::of(&*origin, LOOKAHEAD, &worker.in_spare_time()).stopped_at
            })
        });

        let mut playback = Playback::new(vec![machine], worker.host);
        (playback.start, playback.horizon) = (start, opening.stopped_at);
        playback.speed =
            cue.speed.map_or(if is_brief { speed } else { Speed::PERIOD }, Speed::Times);
        let skip_to = cue.skip_to.map(PeriodTime::from_secs_f64);
        playback.seek(skip_to.unwrap_or(start));
        Self {
            playback,
            listing,
            files,
            lookahead,
            slow_motion: is_brief.then_some(SlowMotion { speed, until, last_set: speed }),
            keys: cue.keys.chars().collect(),
            skip_to,
        }
    }

    pub fn listing(&self) -> &Listing {
        &self.listing
    }

    /// A copy of what is running, at its start.
    pub fn program(&self) -> Program {
        let machine = self.lane().timeline().origin().snapshot();
        Program { listing: self.listing.clone(), machine, files: self.files.clone() }
    }

    pub fn lane(&self) -> &Lane {
        self.playback.lane()
    }

    /// The keys so far, as a cue would type them. Those that type nothing are left out.
    pub fn typed(&self) -> String {
        let timeline = self.lane().timeline();
        let character = |(_, key)| match key {
            Key::Char(character) => Some(character),
            other => ['\n', '\t', '\u{8}', '\u{1b}'].into_iter().find(|&c| Key::typing(c) == other),
        };
        timeline.keys().filter(|(at, _)| *at <= timeline.now()).filter_map(character).collect()
    }

    /// How long the program really takes, while it is being shown slower for that reason.
    pub fn slowed_from(&self) -> Option<PeriodTime> {
        self.slow_motion.filter(|slow| slow.last_set != Speed::PERIOD).map(|slow| slow.until)
    }

    /// The times and counts so far, with their names.
    pub fn figures(&self) -> Vec<(&'static str, Figure)> {
        let machine = self.lane().machine();
        let counters = machine.counters();
        let elapsed =
            if machine.times_are_estimates() { "Period time, estimated" } else { "Period time" };
        let mut figures = vec![(elapsed, Figure::Time(self.playback.clock().min(machine.now())))];
        let published = self.listing.published_time();
        figures.extend(published.map(|time| ("Published", Figure::Quoted(time))));
        figures.extend([
            ("Setting the mode", Figure::Time(counters.mode_setting)),
            ("Iterations", Figure::Count(counters.iterations)),
            ("Square roots", Figure::Count(counters.square_roots)),
            ("Divides", Figure::Count(counters.divides)),
            ("Trig calls", Figure::Count(counters.trig_calls)),
            ("Pixels", Figure::Count(counters.pixels)),
        ]);
        figures
    }

    pub(crate) fn advance(&mut self, elapsed: Duration) {
        if let Some(stop) = Task::finished(&mut self.lookahead) {
            self.playback.horizon = stop.max(self.playback.horizon);
        }
        self.slow_motion.take_if(|slow| slow.last_set != self.playback.speed);
        if let Some(slow) = &mut self.slow_motion {
            slow.last_set =
                if self.playback.clock() < slow.until { slow.speed } else { Speed::PERIOD };
            self.playback.speed = slow.last_set;
        }
        self.playback.advance(elapsed);
        if self.is_ready_for_key()
            && let Some(key) = self.keys.pop_front().map(Key::typing)
        {
            self.playback.execute(Command::Input(Input::Press(key.into())));
            self.playback.execute(Command::Input(Input::Release(key)));
            self.skip_to.into_iter().for_each(|moment| self.playback.seek(moment));
        }
    }

    fn is_ready_for_key(&self) -> bool {
        !self.keys.is_empty() && !self.playback.is_seeking() && self.lane().timeline().needs_key()
    }

    /// Whether another frame is needed though nobody does anything.
    pub fn needs_frame(&self) -> bool {
        self.playback.needs_frame() || self.is_ready_for_key()
    }

    /// Pauses at `moment`, or else where the cue skips to, or else on the program's [`picture`].
    pub fn pause_for_picture(&mut self, moment: Option<PeriodTime>, worker: &Worker) {
        let picture = picture(&self.program(), worker);
        let own = match picture.stop {
            Stop::Deadline => picture.stopped_at,
            // A program that returns to text at once would leave nothing to see.
            Stop::Ended if picture.returned_to_text => picture.end(),
            // With a cue's keys it goes on past its first wait.
            _ => picture.stopped_at + LOOKAHEAD,
        };
        self.pause_at(moment.or(self.skip_to).unwrap_or(own));
    }

    /// Goes there with the cue's keys typed on the way.
    pub fn pause_at(&mut self, moment: PeriodTime) {
        self.skip_to = Some(moment);
        self.playback.execute(Command::Seek(moment));
    }
}
