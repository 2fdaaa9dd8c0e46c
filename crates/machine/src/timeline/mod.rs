//! A run that can be rewound.
//!
//! Runs are deterministic, so any moment is rebuilt from the last snapshot before it and the log
//! of inputs.

mod history;
mod observer;
mod playhead;
mod sound;
mod stepping;

use std::time::{Duration, Instant};

use self::history::History;
pub use self::observer::Observer;
use self::playhead::{Logged, Playhead, SLICE};
pub use self::stepping::{Direction, Stride};
use crate::{Input, Machine, PeriodTime, Stop};

/// For the snapshots of all the timelines on show. With an [`Observer`]'s traces it makes 128 MB.
pub const HISTORY_MEMORY: usize = 78 << 20;

pub struct Timeline {
    head: Playhead,
    inputs: Vec<Logged>,
    history: History,
    /// The latest moment that has been played.
    extent: PeriodTime,
    /// Whether the program is over at `extent`.
    is_complete: bool,
}

impl Timeline {
    /// Snapshots are kept within `memory` bytes, however long the run.
    pub fn new(machine: Box<dyn Machine>, memory: usize) -> Self {
        let head = Playhead::new(machine);
        Self {
            history: History::new(head.clone(), memory),
            extent: head.now(),
            head,
            inputs: Vec::new(),
            is_complete: false,
        }
    }

    pub fn machine(&self) -> &dyn Machine {
        &*self.head.machine
    }

    /// The machine before it had run at all.
    pub fn origin(&self) -> &dyn Machine {
        &*self.history.at_or_before(PeriodTime::ZERO).machine
    }

    pub fn now(&self) -> PeriodTime {
        self.head.now()
    }

    pub fn stop(&self) -> &Stop {
        &self.head.stop
    }

    /// The latest moment that has been played.
    pub fn extent(&self) -> PeriodTime {
        self.extent
    }

    /// Whether the program waits for a key that the log does not hold.
    pub fn needs_key(&self) -> bool {
        self.head.stop == Stop::WaitingForKey && self.head.next_input == self.inputs.len()
    }

    /// When keys were pressed.
    pub fn key_times(&self) -> impl Iterator<Item = PeriodTime> + '_ {
        self.inputs.iter().filter(|log| matches!(log.input, Input::Press(_))).map(|log| log.at)
    }

    pub fn history_size(&self) -> usize {
        self.history.size()
    }

    /// Gives the program an input now. Whatever had been played past this moment is forgotten.
    pub fn input(&mut self, input: Input) {
        if self.head.stop.is_final() {
            return;
        }
        let at = self.now();
        self.inputs.truncate(self.head.next_input);
        self.inputs.push(Logged { at, input });
        self.history.forget_after(at);
        (self.extent, self.is_complete) = (at, false);
        self.head.advance(&self.inputs, at, None);
    }

    /// Goes back to the start, and forgets every input with all that came of it.
    pub fn start_afresh(&mut self) {
        if let Some(first) = self.inputs.first() {
            self.history.forget_after(first.at);
            (self.extent, self.is_complete) = (first.at, false);
        }
        self.inputs.clear();
        self.head = self.history.at_or_before(PeriodTime::ZERO).clone();
    }

    /// Goes to the first stopping point at or after `moment`, however long that takes.
    pub fn seek(&mut self, moment: PeriodTime) {
        // The last statement may take no time, so the end lies just past the last moment.
        let is_end = self.is_complete && moment >= self.extent;
        let moment = if is_end { self.extent + PeriodTime::TICK } else { moment };
        let nearest = self.history.at_or_before(moment);
        if moment < self.now() || nearest.now() > self.now() {
            self.head = nearest.clone();
        }
        self.play(moment, Duration::MAX, true);
    }

    /// Plays towards `moment` for at most about `budget` of the host's time. Unless
    /// `through_waits`, it rests where the program begins to [need a key](Timeline::needs_key).
    pub fn play(&mut self, moment: PeriodTime, budget: Duration, through_waits: bool) {
        let started = Instant::now();
        while self.now() < moment && !self.head.stop.is_final() {
            if !through_waits && self.needs_key() {
                break;
            }
            let slice_started = Instant::now();
            self.head.advance(&self.inputs, moment.min(self.now() + SLICE), None);
            self.head.host_time += slice_started.elapsed();
            self.history.offer(&self.head);
            if started.elapsed() >= budget {
                break;
            }
        }
        if self.now() >= self.extent {
            self.extent = self.now();
            self.is_complete |= self.head.stop.is_final();
        }
    }
}
