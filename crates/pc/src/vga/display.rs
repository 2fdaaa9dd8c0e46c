//! The registers that shape the image, and how they changed under the beam.

use std::collections::VecDeque;

use octant_machine::PeriodTime;

use super::beam::Beam;
use super::dac::MEMORY;
use super::{Attribute, Crtc, Sequencer, Shift, Vga};

#[derive(Clone, Hash)]
pub struct Display {
    pub(super) crtc: Crtc,
    pub(super) attribute: Attribute,
    pub(super) sequencer: Sequencer,
    pub(super) shift: Shift,
}

impl Display {
    /// Whether a scan line would look the same under both. The start address plays no part,
    /// because it is read only once for each frame.
    fn draws_like(&self, other: &Self) -> bool {
        self.crtc.scans_like(&other.crtc)
            && self.attribute.registers == other.attribute.registers
            && self.sequencer.shows_like(&other.sequencer)
    }

    /// Scan lines that repeat one another are one row of a frame.
    pub(super) fn scans_per_row(&self) -> usize {
        if self.shift == Shift::Text || self.crtc.row_scan_bits() != 0 {
            self.crtc.scan_repeats()
        } else {
            self.crtc.lines_per_character_row()
        }
    }

    pub(super) fn pixels_per_address(&self) -> usize {
        match self.shift {
            Shift::Text => self.sequencer.dots_per_character(),
            Shift::Bytes => 4,
            Shift::Planar | Shift::Interleaved => 8,
        }
    }

    pub(super) fn width(&self) -> usize {
        self.crtc.visible_addresses() * self.pixels_per_address()
    }
}

#[derive(Clone, Hash)]
struct Change {
    at: PeriodTime,
    before: Display,
    /// More than the start address changed.
    shows_at_once: bool,
}

/// At most one change for each scan line of the last two frames.
#[derive(Clone, Default, Hash)]
pub(super) struct History(VecDeque<Change>);

impl History {
    pub fn size(&self) -> usize {
        self.0.len() * size_of::<Change>()
    }

    /// Whether registers are being changed to paint with the beam: in each of the last two frames
    /// they changed more than once, and not only in the blank between frames.
    pub fn changes_within_frames(&self, beam: &Beam, now: PeriodTime) -> bool {
        let frame = beam.frame_time();
        [now - frame, now].into_iter().all(|end| {
            let within = |change: &&Change| change.at > end - frame && change.at <= end;
            let mut changes = self.0.iter().filter(|change| change.shows_at_once).filter(within);
            changes.clone().count() > 1 && changes.any(|change| beam.is_on_screen(change.at))
        })
    }

    /// `None` if nothing has changed since.
    pub fn at(&self, moment: PeriodTime) -> Option<&Display> {
        let next = self.0.partition_point(|change| change.at <= moment);
        self.0.get(next).map(|change| &change.before)
    }
}

impl Vga {
    pub fn display(&self) -> Display {
        Display {
            crtc: self.crtc.clone(),
            attribute: self.attribute.clone(),
            sequencer: self.sequencer.clone(),
            shift: self.shift(),
        }
    }

    /// Remembers what the registers were, if they have changed since `before` was taken.
    pub fn note_change(&mut self, before: Display, now: PeriodTime) {
        let shows_at_once = !before.draws_like(&self.display());
        if !shows_at_once && before.crtc.display_start() == self.crtc.display_start() {
            return;
        }
        let changes = &mut self.history.0;
        while changes.front().is_some_and(|change| change.at + MEMORY < now) {
            changes.pop_front();
        }
        match changes.back_mut() {
            Some(last) if self.beam.lines_until(last.at) == self.beam.lines_until(now) => {
                last.shows_at_once |= shows_at_once;
            }
            _ => changes.push_back(Change { at: now, before, shows_at_once }),
        }
    }
}
