//! A traced copy of a run that follows its timeline.
//!
//! A trace is many times the size of a machine, so snapshots go without one. After a jump the
//! observer replays from further back than the timeline had to, a little at a time.

use std::time::Duration;

use super::Timeline;
use super::playhead::{Logged, Playhead, SLICE};
use crate::{PeriodTime, Trace};

/// Host time between the two copies kept behind the present, which make small steps back cheap.
const TRAILING: Duration = Duration::from_millis(100);

/// A trace of every byte and pixel that a PC has comes to this alone. Smaller ones leave room for
/// the copies.
const MEMORY: usize = 50 << 20;

#[derive(Clone)]
struct Traced {
    head: Playhead,
    trace: Trace,
    last_input: Option<Logged>,
}

impl Traced {
    /// Whether playing on from here leads to the timeline's present.
    fn leads_to(&self, timeline: &Timeline) -> bool {
        let (had, log) = (self.head.next_input, &timeline.inputs);
        self.head.now() <= timeline.now()
            && had <= timeline.head.next_input
            && had.checked_sub(1).map(|last| log[last]) == self.last_input
            && log.get(had).is_none_or(|next| next.at >= self.head.now())
    }
}

/// Use one for one timeline only.
#[derive(Default)]
pub struct Observer {
    present: Option<Traced>,
    /// The older first.
    trailing: Vec<Traced>,
}

impl Observer {
    /// Works for about `budget` at most. If that does not reach the timeline's present, it gives
    /// how far it got, from 0 to 1.
    pub fn catch_up(&mut self, timeline: &Timeline, budget: Duration) -> Result<(), f32> {
        self.trailing.retain(|copy| copy.leads_to(timeline));
        self.present.take_if(|present| !present.leads_to(timeline));
        let present = self.present.get_or_insert_with(|| {
            self.trailing.last().cloned().unwrap_or_else(|| Traced {
                head: timeline.history.at_or_before(PeriodTime::ZERO).clone(),
                trace: Trace::default(),
                last_input: None,
            })
        });
        let past_the_end =
            if timeline.stop().is_final() { PeriodTime::TICK } else { PeriodTime::ZERO };
        let (goal, log) = (timeline.now() + past_the_end, &timeline.inputs);
        let since = |earlier| (timeline.clock)().saturating_sub(earlier);
        let started = (timeline.clock)();
        while present.head.now() < goal && !present.head.stop.is_final() {
            if since(started) > budget {
                return Err((present.head.now().as_secs_f64() / goal.as_secs_f64()) as f32);
            }
            let size = present.trace.size() + present.head.machine.snapshot_size();
            let has_room = size * 3 <= MEMORY;
            self.trailing.retain(|_| has_room);
            let last_copy = self.trailing.last().map_or(Duration::ZERO, |copy| copy.head.host_time);
            if has_room && present.head.host_time > last_copy + TRAILING {
                self.trailing.drain(..self.trailing.len().saturating_sub(1));
                self.trailing.push(present.clone());
            }
            let slice_started = (timeline.clock)();
            present.head.advance(
                log,
                goal.min(present.head.now() + SLICE),
                Some(&mut present.trace),
            );
            present.head.host_time += since(slice_started);
            present.last_input = present.head.next_input.checked_sub(1).map(|last| log[last]);
        }
        Ok(())
    }

    /// As far as it has caught up.
    pub fn trace(&self) -> Option<&Trace> {
        self.present.as_ref().map(|present| &present.trace)
    }
}
