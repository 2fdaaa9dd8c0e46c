//! Snapshots, spaced so that every seek costs the host about the same.

use std::time::Duration;

use super::playhead::Playhead;
use crate::PeriodTime;

/// Closer snapshots would cost more to take than they save.
const LEAST_SPACING: Duration = Duration::from_millis(4);

pub(super) struct History {
    /// In order, beginning with the start of the run.
    snapshots: Vec<Playhead>,
    memory: usize,
}

impl History {
    pub fn new(origin: Playhead, memory: usize) -> Self {
        Self { snapshots: vec![origin], memory }
    }

    pub fn size(&self) -> usize {
        self.snapshots.iter().map(|snapshot| snapshot.machine.snapshot_size()).sum()
    }

    pub fn at_or_before(&self, moment: PeriodTime) -> &Playhead {
        &self.snapshots[self.count_until(moment) - 1]
    }

    pub fn forget_after(&mut self, moment: PeriodTime) {
        // One taken at this very moment may have had inputs that are about to be replaced.
        self.snapshots.truncate(self.count_until(moment - PeriodTime::TICK));
    }

    /// Keeps a copy of `head` if it is far enough past the last snapshot.
    pub fn offer(&mut self, head: &Playhead) {
        let last = &self.snapshots[self.snapshots.len() - 1];
        let room = (self.memory / last.machine.snapshot_size().max(1)).max(1) as u32;
        let spacing = LEAST_SPACING.max(head.host_time / room / 2);
        if head.now() <= last.now() || head.host_time < last.host_time + spacing {
            return;
        }
        self.snapshots.push(head.clone());
        while self.size() > self.memory && self.snapshots.len() > 1 {
            let gap_without = |&index: &usize| {
                self.snapshots[index + 1]
                    .host_time
                    .saturating_sub(self.snapshots[index - 1].host_time)
            };
            let least_missed = (1..self.snapshots.len() - 1).min_by_key(gap_without);
            self.snapshots.remove(least_missed.unwrap_or(1));
        }
    }

    fn count_until(&self, moment: PeriodTime) -> usize {
        self.snapshots.partition_point(|snapshot| snapshot.now() <= moment).max(1)
    }
}
