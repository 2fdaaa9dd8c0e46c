//! Where the beam is, worked out from the clock.

use std::ops::Range;

use octant_machine::PeriodTime;

use super::{Crtc, Sequencer};

const DOT_CLOCK_KILOHERTZ: [u64; 2] = [25_175, 28_322];
/// Bits of the input status register.
const BLANKED: u8 = 0x01;
const IN_RETRACE: u8 = 0x08;

/// The raster's timing in nanoseconds. A frame began at time zero.
#[derive(Clone, Hash)]
pub(super) struct Beam {
    line: u64,
    visible_part: u64,
    frame: u64,
    visible_end: u64,
    retrace: Range<u64>,
}

impl Beam {
    pub fn new(crtc: &Crtc, sequencer: &Sequencer, miscellaneous: u8) -> Self {
        let standard = DOT_CLOCK_KILOHERTZ[usize::from(miscellaneous >> 2 & 1)];
        let kilohertz = crtc.extension.map_or(standard, |extension| extension.kilohertz.into());
        let dots = sequencer.dots_per_character() << usize::from(sequencer.halves_dot_clock());
        let nanos = |characters: usize| (characters * dots) as u64 * 1_000_000 / kilohertz;
        let line = nanos(crtc.total_characters());
        let total = crtc.total_lines();
        // Whatever the registers say there is a retrace, so that no program waits for ever.
        let retrace = crtc.retrace_lines();
        let retrace = [retrace.start.clamp(1, total - 1), retrace.end.clamp(2, total)];
        Self {
            line,
            visible_part: nanos(crtc.visible_characters()),
            frame: line * total as u64,
            visible_end: line * crtc.visible_lines() as u64,
            retrace: line * retrace[0] as u64..line * retrace[1] as u64,
        }
    }

    pub fn frame_time(&self) -> PeriodTime {
        PeriodTime::from_nanos(self.frame)
    }

    pub fn frames_until(&self, now: PeriodTime) -> u64 {
        now.nanos() / self.frame
    }

    pub fn lines_until(&self, now: PeriodTime) -> u64 {
        now.nanos() / self.line
    }

    pub fn time_of_lines(&self, lines: usize) -> PeriodTime {
        PeriodTime::from_nanos(lines as u64 * self.line)
    }

    /// Whether the beam is between the first and the last visible line.
    pub fn is_on_screen(&self, now: PeriodTime) -> bool {
        now.nanos() % self.frame < self.visible_end
    }

    /// When the last frame that is over began, and when its start address was read.
    pub fn last_whole_frame(&self, now: PeriodTime) -> (PeriodTime, PeriodTime) {
        let began = self.frames_until(now).saturating_sub(1) * self.frame;
        let latched = (began + self.retrace.start).saturating_sub(self.frame);
        (PeriodTime::from_nanos(began), PeriodTime::from_nanos(latched))
    }

    pub fn status(&self, now: PeriodTime) -> u8 {
        let within = now.nanos() % self.frame;
        if self.retrace.contains(&within) {
            IN_RETRACE | BLANKED
        } else if within >= self.visible_end || within % self.line >= self.visible_part {
            BLANKED
        } else {
            0
        }
    }

    /// The first moment after `now` that is `phase` into a `period`.
    fn next(now: PeriodTime, phase: u64, period: u64) -> PeriodTime {
        let since = (now.nanos() + period - phase % period) % period;
        now + PeriodTime::from_nanos(period - since)
    }

    pub fn next_retrace(&self, now: PeriodTime) -> PeriodTime {
        Self::next(now, self.retrace.start, self.frame)
    }

    /// No later than the next change in the bits `mask` of the status.
    pub fn next_change(&self, mask: u8, now: PeriodTime) -> PeriodTime {
        let retrace = self.next_retrace(now).min(Self::next(now, self.retrace.end, self.frame));
        if mask & BLANKED == 0 {
            retrace
        } else if now.nanos() % self.frame >= self.visible_end {
            retrace.min(Self::next(now, 0, self.frame))
        } else {
            Self::next(now, 0, self.line).min(Self::next(now, self.visible_part, self.line))
        }
    }

    /// When the beam last passed the middle of `line`.
    pub fn last_pass(&self, line: usize, now: PeriodTime) -> PeriodTime {
        let phase = line as u64 * self.line + self.visible_part / 2;
        Self::next(now, phase, self.frame) - self.frame_time()
    }
}
