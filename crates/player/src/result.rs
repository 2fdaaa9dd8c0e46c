//! Running a program flat out with nobody at the keyboard, and what is measured of it.

use std::sync::Arc;

use octant_machine::{
    Counters, FailureKind, Frame, Input, Key, Machine, PeriodTime, Picture, Stop,
};

use crate::Worker;

/// How long a program is given to stop, unless the user names another time.
pub const TIME_LIMIT: PeriodTime = PeriodTime::from_secs(3600);
/// How much is run between two checks for cancellation.
const SLICE: PeriodTime = PeriodTime::from_millis(100);
/// How long a busy program looks for a key before it gets one.
const BETWEEN_KEYS: PeriodTime = PeriodTime::from_secs(1);

#[derive(Clone, Debug)]
pub struct RunResult {
    pub stop: Stop,
    pub stopped_at: PeriodTime,
    /// At the stop.
    pub counters: Counters,
    /// Time spent setting modes and clearing the screen. If the program finishes, it is counted up
    /// to the last pixel, and so without the return to text.
    pub mode_setting: PeriodTime,
    pub picture: Option<Picture>,
    /// The rows on the screen, if there is no picture.
    pub text_screen: Vec<String>,
    /// The screen with that picture on it.
    pub frame: Arc<Frame>,
    /// Whether the picture had given way to text by the stop.
    pub returned_to_text: bool,
}

impl RunResult {
    /// Runs a copy of `start` until it ends, waits for a key or reaches `limit`.
    pub fn of(start: &dyn Machine, limit: PeriodTime, worker: &Worker) -> Self {
        FlatOut::new(start, worker).run(limit, u64::MAX).result()
    }

    /// When the last pixel was drawn, if the program then ended well or waited.
    pub fn finish(&self) -> Option<PeriodTime> {
        finish(&self.stop, &self.counters)
    }

    /// The time to the finish without setting the mode.
    pub fn drawing_time(&self) -> Option<PeriodTime> {
        Some(self.finish()? - self.mode_setting)
    }

    /// Where a lane's clock stops: with its last pixel on the screen, or else where it stopped.
    pub fn end(&self) -> PeriodTime {
        self.finish().unwrap_or(self.stopped_at) + PeriodTime::TICK
    }

    pub fn is_still_running(&self) -> bool {
        self.stop == Stop::Deadline
    }
}

fn finish(stop: &Stop, counters: &Counters) -> Option<PeriodTime> {
    let is_done = matches!(stop, Stop::Ended | Stop::WaitingForKey);
    (is_done && counters.pixels > 0).then_some(counters.last_pixel_at)
}

/// A run that can be measured and then taken further.
pub(crate) struct FlatOut<'a> {
    start: &'a dyn Machine,
    worker: &'a Worker,
    machine: Box<dyn Machine>,
    stop: Stop,
    keys: String,
    /// How many bytes of `keys` have been typed, and when the last key was.
    typed: (usize, PeriodTime),
    /// The mode-setting time at the latest pixel, unless it changed within that pixel's slice.
    mode_setting_at_last_pixel: Option<PeriodTime>,
}

impl<'a> FlatOut<'a> {
    pub fn new(start: &'a dyn Machine, worker: &'a Worker) -> Self {
        let machine = start.snapshot();
        Self {
            start,
            worker,
            machine,
            stop: Stop::Deadline,
            keys: String::new(),
            typed: Default::default(),
            mode_setting_at_last_pixel: None,
        }
    }

    /// With keys that are typed as the program asks for them.
    pub fn typing(self, keys: &str) -> Self {
        Self { keys: keys.to_owned(), ..self }
    }

    /// Until the program stops, `limit` comes or about `most_pixels` have been stored.
    pub fn run(&mut self, limit: PeriodTime, most_pixels: u64) -> &Self {
        while self.stop == Stop::Deadline
            && self.machine.now() < limit
            && self.machine.counters().pixels < most_pixels
            && !self.worker.is_cancelled()
        {
            self.step(limit);
        }
        self
    }

    /// One slice, and then the next key if it is wanted.
    pub fn step(&mut self, limit: PeriodTime) {
        let before = self.machine.counters();
        self.stop = self.machine.run_until(limit.min(self.machine.now() + SLICE));
        let after = self.machine.counters();
        if after.pixels > before.pixels {
            self.mode_setting_at_last_pixel =
                Some(after.mode_setting).filter(|&time| time == before.mode_setting);
        }
        if let Some(key) = self.keys[self.typed.0..].chars().next().filter(|_| self.needs_key()) {
            self.press(key);
            self.typed.0 += key.len_utf8();
        }
    }

    /// Whether it waits for a key, or has long looked for one between other work.
    pub fn needs_key(&self) -> bool {
        let is_due = self.machine.now() - self.typed.1 >= BETWEEN_KEYS;
        self.stop == Stop::WaitingForKey
            || (self.stop == Stop::Deadline && is_due && self.machine.wants_key())
    }

    pub fn press(&mut self, character: char) {
        let key = Key::typing(character);
        self.machine.input(Input::Press(key.into()));
        self.machine.input(Input::Release(key));
        (self.stop, self.typed.1) = (Stop::Deadline, self.machine.now());
    }

    pub fn machine(&self) -> &dyn Machine {
        &*self.machine
    }

    pub fn stop(&self) -> &Stop {
        &self.stop
    }

    pub fn has_stopped(&self) -> bool {
        self.stop != Stop::Deadline
    }

    pub fn result(&self) -> RunResult {
        let (machine, counters) = (&self.machine, self.machine.counters());
        let replay_to = |finish| {
            let mut replay = Self::new(self.start, self.worker).typing(&self.keys);
            replay.run(finish + PeriodTime::TICK, u64::MAX).machine.counters().mode_setting
        };
        let mode_setting = finish(&self.stop, &counters).map_or(counters.mode_setting, |finish| {
            self.mode_setting_at_last_pixel.unwrap_or_else(|| replay_to(finish))
        });
        let (frame, picture) = (machine.picture_frame(), machine.picture());
        RunResult {
            stop: self.stop.clone(),
            stopped_at: machine.now(),
            counters,
            mode_setting,
            text_screen: if picture.is_none() { machine.text_screen() } else { Vec::new() },
            picture,
            returned_to_text: machine.frame() != frame,
            frame: Arc::new(frame),
        }
    }
}

/// A moment just before a program's first pixel, if that comes in its first seconds.
pub(crate) fn first_pixel(start: &dyn Machine) -> Option<PeriodTime> {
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

/// A stop as reports spell it.
pub fn stop_name(stop: &Stop) -> &'static str {
    match stop {
        Stop::Deadline => "deadline",
        Stop::WaitingForKey => "waiting_for_key",
        Stop::Ended => "ended",
        Stop::Failed(failure) if failure.kind == FailureKind::Unsupported => "unsupported",
        Stop::Failed(_) => "error",
    }
}
