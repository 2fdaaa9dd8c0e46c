//! An exhibit's running program, with what has been learnt by looking ahead and by tracing it.

use std::collections::VecDeque;
use std::time::Duration;

use octant_archive::{Cue, Program};
use octant_machine::{Input, Key, Observer, PeriodTime, Stop};
use octant_race::{Course, first_pixel, watchable_speed};

use crate::window::job::Job;
use crate::window::playback::{Lane, Playback, Speed};

/// A run that is over by this time is too quick to watch at its own speed.
const BRIEF: PeriodTime = PeriodTime::from_millis(2500);
/// How far ahead the timeline is measured. A program that goes on longer has a growing one.
const LOOKAHEAD: PeriodTime = PeriodTime::from_secs(90);
/// Where a screenshot catches a program that does not stop.
const POSE_OF_ENDLESS: PeriodTime = PeriodTime::from_secs(12);
const TRACE_BUDGET: Duration = Duration::from_millis(5);

/// A brief drawing is slowed down until it is done, or until the visitor picks a speed.
#[derive(Clone, Copy)]
struct SlowMotion {
    speed: Speed,
    until: PeriodTime,
    last_set: Speed,
}

pub struct Run {
    pub playback: Playback,
    pub observer: Observer,
    /// How far the observer has come, while it is behind.
    pub tracing: Option<f32>,
    pub published: Option<PeriodTime>,
    /// The pixel that was last gone to.
    pub pinned: Option<[usize; 2]>,
    course: Job<Course>,
    slow_motion: Option<SlowMotion>,
    /// A tour's keys that are still to be typed, and where it skips to.
    script: VecDeque<char>,
    skip_to: Option<PeriodTime>,
    is_posed: bool,
}

impl Run {
    pub fn start(Program { listing, machine }: Program, cue: &Cue) -> Self {
        let glance = Course::of(&*machine, BRIEF);
        let start = first_pixel(&*machine).unwrap_or_default();
        let until = glance.rests_at();
        let speed = Speed::Times(watchable_speed(until - start));
        let is_brief = glance.stop != Stop::Deadline && cue.speed.is_none();
        let origin = machine.snapshot();

        let mut playback = Playback::new(vec![machine]);
        playback.start = start;
        playback.speed =
            cue.speed.map_or(if is_brief { speed } else { Speed::PERIOD }, Speed::Times);
        let skip_to = cue.skip_to.map(PeriodTime::from_secs_f64);
        playback.seek(skip_to.unwrap_or(start));
        Self {
            playback,
            observer: Observer::default(),
            tracing: None,
            published: listing.published_time(),
            pinned: None,
            course: Job::start(move || Course::of(&*origin, LOOKAHEAD)),
            slow_motion: is_brief.then_some(SlowMotion { speed, until, last_set: speed }),
            script: cue.keys.chars().collect(),
            skip_to,
            is_posed: false,
        }
    }

    pub fn lane(&self) -> &Lane {
        &self.playback.lanes[0]
    }

    /// How long the program really takes, while it is being shown slower for that reason.
    pub fn slowed_from(&self) -> Option<PeriodTime> {
        self.slow_motion.filter(|slow| slow.last_set != Speed::PERIOD).map(|slow| slow.until)
    }

    pub fn type_key(&mut self, key: Key) {
        self.playback.input(Input::Press(key.into()));
        self.playback.input(Input::Release(key));
    }

    pub fn advance(&mut self, elapsed: Duration, through_waits: bool) {
        if let Some(course) = self.course.get() {
            self.playback.horizon = course.stopped_at;
        }
        self.slow_motion.take_if(|slow| slow.last_set != self.playback.speed);
        if let Some(slow) = &mut self.slow_motion {
            slow.last_set =
                if self.playback.clock() < slow.until { slow.speed } else { Speed::PERIOD };
            self.playback.speed = slow.last_set;
        }
        self.playback.advance(elapsed, through_waits);
        if self.lane().timeline.needs_key()
            && let Some(character) = self.script.pop_front()
        {
            self.type_key(Key::typing(character));
            self.skip_to.into_iter().for_each(|moment| self.playback.seek(moment));
        }
        self.tracing = self.observer.catch_up(&self.playback.lanes[0].timeline, TRACE_BUDGET).err();
    }

    /// Whether another frame is needed even if nobody does anything.
    pub fn is_busy(&self, through_waits: bool) -> bool {
        self.playback.is_moving(through_waits) || self.tracing.is_some()
    }

    /// Tells whether it is there yet.
    pub fn pose(&mut self, moment: Option<PeriodTime>) -> bool {
        let Some(course) = self.course.get() else { return false };
        if !std::mem::replace(&mut self.is_posed, true) {
            let end = match (&course.stop, course.finish()) {
                (Stop::Deadline, _) => POSE_OF_ENDLESS,
                // A program that returns to text at once would leave nothing to see.
                (Stop::Ended, Some(_)) if course.returned_to_text => course.rests_at(),
                _ => LOOKAHEAD,
            };
            self.playback.is_playing = false;
            self.skip_to = moment.or(self.skip_to).or(Some(end));
            self.playback.seek(self.skip_to.unwrap_or(end));
            return false;
        }
        !self.is_busy(false)
    }
}
