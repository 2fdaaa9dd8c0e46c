//! One program on a playback's clock.

use std::sync::Arc;
use std::time::Duration;

use octant_machine::{Frame, Machine, PeriodTime, SiteId, Stop, Timeline};

pub struct Lane {
    pub(super) timeline: Timeline,
    /// Where this lane's clock stops, so that it keeps its picture.
    pub(super) end: Option<PeriodTime>,
    frame: Arc<Frame>,
    /// `None` when the frame must be made again though the time is the same.
    frame_at: Option<PeriodTime>,
    /// The statement that took the machine past the clock, if that is known.
    under_way: Option<SiteId>,
}

impl Lane {
    pub(super) fn new(timeline: Timeline) -> Self {
        let (frame, frame_at) = (Arc::new(timeline.machine().frame()), Some(timeline.now()));
        Self { timeline, end: None, frame, frame_at, under_way: None }
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn machine(&self) -> &dyn Machine {
        self.timeline.machine()
    }

    pub fn frame(&self) -> &Arc<Frame> {
        &self.frame
    }

    pub fn end(&self) -> Option<PeriodTime> {
        self.end
    }

    pub fn is_over(&self) -> bool {
        self.timeline.stop().is_final() || self.end.is_some_and(|end| self.timeline.now() >= end)
    }

    /// The statement to mark: where the program failed, or what it is doing.
    pub fn running_site(&self) -> Option<SiteId> {
        match self.timeline.stop() {
            Stop::Failed(failure) => failure.site,
            Stop::Ended => None,
            Stop::WaitingForKey => self.machine().site(),
            Stop::Deadline => self.under_way.or_else(|| self.machine().site()),
        }
    }

    /// A machine stops after a statement, so the one that it names is the next, which is seldom
    /// where the time goes. A short stretch is played stop by stop, to learn which one that is.
    pub(super) fn play(&mut self, moment: PeriodTime, budget: Duration, through_waits: bool) {
        const MOST_STOPS: usize = 150;
        let moment = self.bounded(moment);
        for _ in 0..MOST_STOPS {
            if self.timeline.now() >= moment || *self.timeline.stop() != Stop::Deadline {
                break;
            }
            self.under_way = self.machine().site();
            self.timeline.play(self.timeline.now() + PeriodTime::TICK, budget, through_waits);
        }
        if self.timeline.now() < moment {
            self.under_way = None;
            self.timeline.play(moment, budget, through_waits);
        }
    }

    pub(super) fn begin_seek(&mut self, moment: PeriodTime) {
        self.timeline.begin_seek(self.bounded(moment));
        (self.under_way, self.frame_at) = (None, None);
    }

    /// Tells whether it has arrived.
    pub(super) fn continue_seek(&mut self, moment: PeriodTime, budget: Duration) -> bool {
        self.timeline.continue_seek(self.bounded(moment), budget)
    }

    /// Gives the lane away, and leaves a copy without history to be drawn meanwhile.
    pub(super) fn lend(&mut self) -> Self {
        let copy =
            Self { timeline: self.timeline.without_history(), frame: self.frame.clone(), ..*self };
        std::mem::replace(self, copy)
    }

    fn bounded(&self, moment: PeriodTime) -> PeriodTime {
        self.end.map_or(moment, |end| end.min(moment))
    }

    pub(super) fn refresh_frame(&mut self) {
        if self.frame_at != Some(self.timeline.now()) {
            // A race lane keeps its picture even if the mode changed within its last step.
            let machine = self.machine();
            let keeps = self.end.is_some() && self.is_over();
            self.frame = Arc::new(if keeps { machine.picture_frame() } else { machine.frame() });
            self.frame_at = Some(self.timeline.now());
        }
    }
}
