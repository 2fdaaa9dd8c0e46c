//! A machine at one moment of a logged run.

use std::time::Duration;

use crate::{Input, Machine, PeriodTime, Stop, Trace};

/// The most that is run between looks at the host's clock: a millisecond or so of its time.
pub(super) const SLICE: PeriodTime = PeriodTime::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Logged {
    pub at: PeriodTime,
    pub input: Input,
}

pub(super) struct Playhead {
    pub machine: Box<dyn Machine>,
    pub stop: Stop,
    /// How many of the logged inputs the machine has had.
    pub next_input: usize,
    /// What it took the host to get here from the start.
    pub host_time: Duration,
}

impl Clone for Playhead {
    fn clone(&self) -> Self {
        Self { machine: self.machine.snapshot(), stop: self.stop.clone(), ..*self }
    }
}

impl Playhead {
    pub fn new(machine: Box<dyn Machine>) -> Self {
        Self { machine, stop: Stop::Deadline, next_input: 0, host_time: Duration::ZERO }
    }

    pub fn now(&self) -> PeriodTime {
        self.machine.now()
    }

    /// Runs to `moment`, or to just after the start of a wait for a key if that comes first.
    pub fn advance(
        &mut self,
        log: &[Logged],
        mut moment: PeriodTime,
        mut trace: Option<&mut Trace>,
    ) {
        loop {
            while let Some(due) = log.get(self.next_input).filter(|next| next.at <= self.now()) {
                self.machine.input(due.input);
                self.next_input += 1;
                // Any input may end a wait, since the program may be polling a joystick or the mouse.
                if self.stop == Stop::WaitingForKey {
                    self.stop = Stop::Deadline;
                }
            }
            if self.now() >= moment || self.stop.is_final() {
                return;
            }
            let deadline = log.get(self.next_input).map_or(moment, |next| next.at.min(moment));
            self.stop = match &mut trace {
                Some(trace) => self.machine.run_traced(deadline, trace),
                None => self.machine.run_until(deadline),
            };
            // An early return is not a stopping point that a replay could find by its time.
            if self.now() < deadline {
                moment = self.now() + PeriodTime::TICK;
            }
        }
    }

    /// Runs to `moment`, through any waits.
    pub fn reach(&mut self, log: &[Logged], moment: PeriodTime, mut trace: Option<&mut Trace>) {
        while self.now() < moment && !self.stop.is_final() {
            self.advance(log, moment, trace.as_deref_mut());
        }
    }
}
