//! Seeks and steps, which move to another thread when they outlast a frame.

use std::time::Duration;

use octant_machine::{Direction, Input, PeriodTime, Stride};

use super::{BACKGROUND_BUDGET, FRAME_BUDGET, Lane, Playback};
use crate::Task;

/// Something that needs the lanes, and so waits while they are lent.
#[derive(Clone, Copy)]
pub(super) enum Request {
    Seek(PeriodTime),
    Step(usize, Direction, Stride),
    Restart,
    Input(Input),
}

impl Request {
    pub fn moment(&self) -> Option<PeriodTime> {
        if let Self::Seek(moment) = *self { Some(moment) } else { None }
    }
}

/// What comes back from the other thread.
pub(super) struct Lent {
    lanes: Vec<Lane>,
    /// Where a step leads.
    next: Option<PeriodTime>,
}

impl Playback {
    pub(super) fn request(&mut self, request: Request) {
        self.requests.push_back(request);
        self.serve_requests();
    }

    pub(super) fn serve_requests(&mut self) {
        if let Some(Lent { lanes, next }) = Task::finished(&mut self.lent) {
            self.lanes = lanes;
            next.into_iter().for_each(|moment| self.requests.push_front(Request::Seek(moment)));
        }
        while self.lent.is_none() {
            // A later seek makes it pointless to finish this one.
            let replaces =
                |request: &Request| matches!(request, Request::Seek(_) | Request::Restart);
            if let Some(moment) = self.seeking.filter(|_| !self.requests.iter().any(replaces)) {
                self.continue_seek(moment);
                continue;
            }
            let Some(request) = self.requests.pop_front() else { break };
            self.serve(request);
        }
        self.lanes.iter_mut().for_each(Lane::refresh_frame);
    }

    fn serve(&mut self, request: Request) {
        match request {
            Request::Seek(moment) => {
                self.stop_sound();
                self.lanes.iter_mut().for_each(|lane| lane.begin_seek(moment));
                self.seeking = Some(moment);
            }
            Request::Restart => {
                self.lanes.iter_mut().for_each(|lane| lane.timeline.restart());
                self.serve(Request::Seek(self.start));
            }
            Request::Step(lane, direction, stride) => {
                self.lend(move |lanes| lanes[lane].timeline.step_target(direction, stride));
            }
            Request::Input(input) => {
                self.lanes.iter_mut().for_each(|lane| lane.timeline.input(input));
            }
        }
    }

    fn continue_seek(&mut self, moment: PeriodTime) {
        if all_arrive(&mut self.lanes, moment, FRAME_BUDGET) {
            self.seeking = None;
            self.set_clock(moment);
        } else {
            self.lend(move |lanes| {
                all_arrive(lanes, moment, BACKGROUND_BUDGET);
                None
            });
        }
    }

    fn lend(&mut self, work: impl FnOnce(&mut [Lane]) -> Option<PeriodTime> + Send + 'static) {
        let mut lanes: Vec<Lane> = self.lanes.iter_mut().map(Lane::lend).collect();
        self.lent = Some(self.host.start(move |_| Lent { next: work(&mut lanes), lanes }));
    }
}

fn all_arrive(lanes: &mut [Lane], moment: PeriodTime, budget: Duration) -> bool {
    let share = budget / lanes.len() as u32;
    let behind =
        lanes.iter_mut().map(|lane| lane.continue_seek(moment, share)).filter(|arrived| !arrived);
    behind.count() == 0
}
