//! A run that can be rewound.
//!
//! Runs are deterministic, so any moment is rebuilt from the last snapshot before it and the log
//! of inputs.

mod history;
mod observer;
mod playhead;
mod sound;
mod stepping;

use std::time::Duration;

use self::history::History;
pub use self::observer::Observer;
use self::playhead::{Logged, Playhead, SLICE};
pub use self::stepping::{Direction, Stride};
use crate::{Input, Key, Machine, PeriodTime, Stop};

/// For the snapshots of all the timelines on show. With an [`Observer`]'s traces it makes 128 MB.
pub const HISTORY_MEMORY: usize = 78 << 20;

/// The host's time since any fixed moment. It bounds work and spaces snapshots, and never reaches a
/// machine.
pub type HostClock = fn() -> Duration;

pub struct Timeline {
    clock: HostClock,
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
    pub fn new(machine: Box<dyn Machine>, memory: usize, clock: HostClock) -> Self {
        let head = Playhead::new(machine);
        Self {
            clock,
            history: History::new(head.clone(), memory),
            extent: head.now(),
            head,
            inputs: Vec::new(),
            is_complete: false,
        }
    }

    /// A copy at the same moment with no snapshot but the start, to be read while this one is busy.
    pub fn without_history(&self) -> Self {
        Self {
            head: self.head.clone(),
            inputs: self.inputs.clone(),
            history: History::new(self.history.at_or_before(PeriodTime::ZERO).clone(), 0),
            ..*self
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

    /// The keys that were pressed, and when.
    pub fn keys(&self) -> impl Iterator<Item = (PeriodTime, Key)> + '_ {
        self.inputs.iter().filter_map(|log| match log.input {
            Input::Press(stroke) => Some((log.at, stroke.key)),
            _ => None,
        })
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
    pub fn restart(&mut self) {
        if let Some(first) = self.inputs.first() {
            self.history.forget_after(first.at);
            (self.extent, self.is_complete) = (first.at, false);
        }
        self.inputs.clear();
        self.head = self.history.at_or_before(PeriodTime::ZERO).clone();
    }

    /// Goes to the first stopping point at or after `moment`, however long that takes.
    pub fn seek(&mut self, moment: PeriodTime) {
        self.begin_seek(moment);
        self.play(self.or_past_end(moment), Duration::MAX, true);
    }

    /// Restores the snapshot from which `moment` is reached soonest, if that is not the present.
    pub fn begin_seek(&mut self, moment: PeriodTime) {
        let moment = self.or_past_end(moment);
        let nearest = self.history.at_or_before(moment);
        if moment < self.now() || nearest.now() > self.now() {
            self.head = nearest.clone();
        }
    }

    /// Plays on from [`Timeline::begin_seek`] for about `budget`, and tells whether it has arrived.
    /// Beyond what has been played before, it gets no further than the first wait for a key.
    pub fn continue_seek(&mut self, moment: PeriodTime, budget: Duration) -> bool {
        let moment = self.or_past_end(moment);
        if self.now() < self.extent {
            self.play(moment.min(self.extent), budget, true);
        }
        if self.now() >= self.extent {
            self.play(moment, budget, self.is_complete);
        }
        let is_held = self.now() >= self.extent && self.needs_key() && !self.is_complete;
        self.now() >= moment || self.head.stop.is_final() || is_held
    }

    /// The last statement may take no time, so the end lies just past the last moment.
    fn or_past_end(&self, moment: PeriodTime) -> PeriodTime {
        let is_end = self.is_complete && moment >= self.extent;
        if is_end { self.extent + PeriodTime::TICK } else { moment }
    }

    /// Plays towards `moment` for at most about `budget` of the host's time. Unless
    /// `through_waits`, it rests where the program begins to [need a key](Timeline::needs_key).
    pub fn play(&mut self, moment: PeriodTime, budget: Duration, through_waits: bool) {
        let started = (self.clock)();
        while self.now() < moment && !self.head.stop.is_final() {
            if !through_waits && self.needs_key() {
                break;
            }
            let slice_started = (self.clock)();
            self.head.advance(&self.inputs, moment.min(self.now() + SLICE), None);
            self.head.host_time += (self.clock)().saturating_sub(slice_started);
            self.history.offer(&self.head);
            if (self.clock)().saturating_sub(started) >= budget {
                break;
            }
        }
        if self.now() >= self.extent {
            self.extent = self.now();
            self.is_complete |= self.head.stop.is_final();
        }
    }
}
