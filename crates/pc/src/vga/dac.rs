//! The DAC: 256 colours of three six-bit components, and how they changed under the beam.

use std::collections::VecDeque;

use octant_machine::{PeriodTime, Rgb};

pub type Colours = [[u8; 3]; 256];

/// Two frames of the slowest usual mode, and a little.
pub(super) const MEMORY: PeriodTime = PeriodTime::from_millis(40);

#[derive(Clone, Copy, Hash)]
struct Change {
    at: PeriodTime,
    index: u8,
    before: [u8; 3],
}

#[derive(Clone, Hash)]
pub struct Dac {
    pub colours: Colours,
    pub mask: u8,
    write_index: u8,
    read_index: u8,
    component: usize,
    /// A colour changes only when its third component is written.
    pending: [u8; 3],
    changes: VecDeque<Change>,
}

impl Default for Dac {
    fn default() -> Self {
        Self {
            colours: [[0; 3]; 256],
            mask: 0xFF,
            write_index: 0,
            read_index: 0,
            component: 0,
            pending: [0; 3],
            changes: VecDeque::new(),
        }
    }
}

pub(super) fn to_rgb(colour: [u8; 3]) -> Rgb {
    colour.map(|level| level << 2 | level >> 4)
}

impl Dac {
    pub fn write_index(&self) -> u8 {
        self.write_index
    }

    pub fn begin_writing(&mut self, index: u8) {
        (self.write_index, self.component) = (index, 0);
    }

    /// The chip has one address register, which moves on as it fetches the colour.
    pub fn begin_reading(&mut self, index: u8) {
        (self.read_index, self.write_index, self.component) = (index, index.wrapping_add(1), 0);
    }

    pub fn read_data(&mut self) -> u8 {
        let level = self.colours[usize::from(self.read_index)][self.component];
        self.component += 1;
        if self.component == 3 {
            self.begin_reading(self.read_index.wrapping_add(1));
        }
        level
    }

    pub fn write_data(&mut self, level: u8, now: PeriodTime) {
        self.pending[self.component] = level;
        self.component += 1;
        if self.component == 3 {
            self.set(self.write_index, self.pending, now);
        }
    }

    /// Sets a colour as four port writes would.
    pub fn set(&mut self, index: u8, colour: [u8; 3], now: PeriodTime) {
        let colour = colour.map(|level| level & 0x3F);
        let before = std::mem::replace(&mut self.colours[usize::from(index)], colour);
        self.begin_writing(index.wrapping_add(1));
        if before != colour {
            while self.changes.front().is_some_and(|change| change.at + MEMORY < now) {
                self.changes.pop_front();
            }
            self.changes.push_back(Change { at: now, index, before });
        }
    }

    pub(super) fn forget_changes(&mut self) {
        self.changes.clear();
    }

    /// Whether colours are being changed to paint with the beam: in each of the last two frames,
    /// some entry changed more than once. A palette that is merely being loaded is shown whole.
    pub(super) fn changes_within_frames(&self, now: PeriodTime, frame: PeriodTime) -> bool {
        [now - frame, now].into_iter().all(|end| {
            let mut changed = [false; 256];
            let within =
                self.changes.iter().filter(|change| change.at > end - frame && change.at <= end);
            { within }
                .any(|change| std::mem::replace(&mut changed[usize::from(change.index)], true))
        })
    }

    /// Visits the colours as they were at each of `moments`, which go back in time.
    pub(super) fn replay(
        &self,
        moments: impl Iterator<Item = (usize, PeriodTime)>,
        mut visit: impl FnMut(usize, &Colours, bool),
    ) {
        let mut colours = self.colours;
        let mut changes = self.changes.iter().rev().peekable();
        for (label, moment) in moments {
            let mut changed = false;
            while let Some(change) = changes.next_if(|change| change.at > moment) {
                colours[usize::from(change.index)] = change.before;
                changed = true;
            }
            visit(label, &colours, changed);
        }
    }
}
