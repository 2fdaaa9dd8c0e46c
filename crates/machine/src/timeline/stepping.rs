//! Finding the moment one statement or one pixel away.

use super::Timeline;
use super::playhead::Playhead;
use crate::{PeriodTime, SiteId, Trace};

/// A step forwards gives up after looking this far ahead.
const LOOKAHEAD: PeriodTime = PeriodTime::from_secs(10);
const FIRST_LOOK: PeriodTime = PeriodTime::from_nanos(10_000);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    Backwards,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    Statement,
    /// Or the few pixels that one store draws.
    Pixel,
}

impl Timeline {
    /// The moment to [seek](Timeline::seek) for one step. `None` if there is nothing that way.
    pub fn step_target(&self, direction: Direction, stride: Stride) -> Option<PeriodTime> {
        let pixels = self.machine().counters().pixels;
        match (direction, stride) {
            (Direction::Forwards, Stride::Statement) => {
                let (mut head, mut trace) = (self.head.clone(), Trace::around(self.now()));
                let next = self.looks_ahead().find_map(|moment| {
                    head.reach(&self.inputs, moment, Some(&mut trace));
                    trace.mark().after
                });
                let ends = head.stop.is_final() && !self.stop().is_final();
                next.or(ends.then(|| head.now() + PeriodTime::TICK))
            }
            (Direction::Backwards, Stride::Statement) => self.statement_before(),
            (Direction::Forwards, Stride::Pixel) => {
                let mut head = self.head.clone();
                let drawn_by = self.looks_ahead().find(|&moment| {
                    head.reach(&self.inputs, moment, None);
                    head.machine.counters().pixels > pixels
                })?;
                Some(
                    self.last_with_fewer(pixels + 1, self.head.clone(), drawn_by)
                        + PeriodTime::TICK,
                )
            }
            (Direction::Backwards, Stride::Pixel) => {
                let drawn_at = self.machine().counters().last_pixel_at;
                let mut from = self.history.at_or_before(drawn_at);
                while from.machine.counters().pixels >= pixels {
                    from = self.snapshot_before(from.now())?;
                }
                Some(self.last_with_fewer(pixels, from.clone(), self.now() + PeriodTime::TICK))
            }
        }
    }

    /// When one of `sites` first began between `after` and the present.
    pub fn first_start(&self, sites: &[SiteId], after: PeriodTime) -> Option<PeriodTime> {
        let mut trace = Trace::around_sites(after, sites);
        self.history.at_or_before(after).clone().reach(&self.inputs, self.now(), Some(&mut trace));
        trace.mark().after
    }

    /// Ever further moments.
    fn looks_ahead(&self) -> impl Iterator<Item = PeriodTime> + '_ {
        let double =
            |&ahead: &PeriodTime| (ahead < LOOKAHEAD).then(|| LOOKAHEAD.min(ahead + ahead));
        std::iter::successors(Some(FIRST_LOOK), double).map(|ahead| self.now() + ahead)
    }

    fn snapshot_before(&self, moment: PeriodTime) -> Option<&Playhead> {
        Some(self.history.at_or_before(moment - PeriodTime::TICK))
            .filter(|found| found.now() < moment)
    }

    fn statement_before(&self) -> Option<PeriodTime> {
        let mut until = self.now();
        loop {
            let from = self.snapshot_before(until)?;
            let mut trace = Trace::around(self.now());
            from.clone().reach(&self.inputs, until, Some(&mut trace));
            match trace.mark().before {
                None => until = from.now(),
                found => return found,
            }
        }
    }

    /// The last stopping point with fewer than `pixels` drawn, by bisection. `before` has fewer,
    /// and running to `after` gives enough.
    fn last_with_fewer(
        &self,
        pixels: u64,
        mut before: Playhead,
        mut after: PeriodTime,
    ) -> PeriodTime {
        while before.now() + PeriodTime::TICK < after {
            let mut middle = before.clone();
            let moment = PeriodTime::from_nanos(before.now().nanos().midpoint(after.nanos()));
            middle.reach(&self.inputs, moment, None);
            if middle.machine.counters().pixels >= pixels || middle.stop.is_final() {
                after = moment;
            } else {
                before = middle;
            }
        }
        before.now()
    }
}
