//! Running a program to its finish, and what is measured there.

use std::collections::HashSet;

use octant_machine::{Counters, Frame, Machine, PeriodTime, Picture, Stop, Trace};

use crate::{Contestant, Outline};

/// How a run goes, with nobody at the keyboard.
#[derive(Clone, Debug)]
pub struct Course {
    pub stop: Stop,
    pub stopped_at: PeriodTime,
    /// At the stop.
    pub counters: Counters,
    pub picture: Option<Picture>,
    /// The screen with that picture on it.
    pub frame: Frame,
    /// Whether the picture had given way to text by the stop.
    pub returned_to_text: bool,
}

impl Course {
    /// Runs a copy of `start` until it ends, waits for a key or reaches `limit`.
    pub fn of(start: &dyn Machine, limit: PeriodTime) -> Self {
        let mut machine = start.snapshot();
        let stop = machine.run_until(limit);
        let frame = machine.picture_frame();
        Self {
            stop,
            stopped_at: machine.now(),
            counters: machine.counters(),
            picture: machine.picture(),
            returned_to_text: machine.frame() != frame,
            frame,
        }
    }

    /// The same, but a program that does not stop is caught at `chosen` seconds if that is given.
    pub fn for_picture(start: &dyn Machine, limit: PeriodTime, chosen: Option<f64>) -> Self {
        let course = Self::of(start, limit);
        let moment =
            chosen.filter(|_| course.stop == Stop::Deadline).map(PeriodTime::from_secs_f64);
        moment.map_or(course, |moment| Self::of(start, moment.min(limit)))
    }

    /// When the last pixel was drawn, if the program then ended well or waited.
    pub fn finish(&self) -> Option<PeriodTime> {
        let is_done = matches!(self.stop, Stop::Ended | Stop::WaitingForKey);
        (is_done && self.counters.pixels > 0).then_some(self.counters.last_pixel_at)
    }

    /// Where a lane's clock stops: with its last pixel on the screen, or else where it stopped.
    pub fn rests_at(&self) -> PeriodTime {
        self.finish().unwrap_or(self.stopped_at) + PeriodTime::TICK
    }
}

/// About when a program begins to draw, if that is in its first seconds. It is never too late.
pub fn first_pixel(start: &dyn Machine) -> Option<PeriodTime> {
    const STEP: PeriodTime = PeriodTime::from_nanos(100_000);
    const LATEST: PeriodTime = PeriodTime::from_secs(2);
    let mut machine = start.snapshot();
    while machine.now() < LATEST {
        let before = machine.now();
        let stop = machine.run_until(before + STEP);
        if machine.counters().pixels > 0 {
            return Some(before);
        } else if stop != Stop::Deadline {
            break;
        }
    }
    None
}

#[derive(Clone, Debug)]
pub struct Score {
    pub course: Course,
    /// Before the finish, so without the return to text.
    pub mode_setting: PeriodTime,
    /// Pixels on the screen at the finish that were drawn more than once.
    pub drawn_twice: Option<usize>,
    pub outline: Option<Outline>,
}

impl Score {
    pub fn of(contestant: &Contestant, limit: PeriodTime) -> Self {
        let start = &*contestant.program.machine;
        let course = Course::of(start, limit);
        // Tracing a lane that never stops would take long, and tell nothing.
        let traced = (course.stop != Stop::Deadline).then(|| {
            let (mut machine, mut trace) = (start.snapshot(), Trace::default());
            machine.run_traced(course.rests_at(), &mut trace);
            let cells = machine.cells().into_iter().flatten();
            let redrawn =
                cells.filter(|&cell| trace.stamp(cell).is_some_and(|stamp| stamp.writes > 1));
            // A big pixel is many of the frame's.
            (machine.counters().mode_setting, redrawn.collect::<HashSet<_>>().len())
        });
        let outline = |picture| Outline::measure(picture, contestant.circle());
        Self {
            mode_setting: traced.map_or(course.counters.mode_setting, |(time, _)| time),
            drawn_twice: traced.map(|(_, pixels)| pixels),
            outline: course.picture.as_ref().and_then(outline),
            course,
        }
    }
}
