//! The state of a two-button mouse and its driver.

use std::ops::RangeInclusive;

use crate::FarPtr;

const ARROW: [u16; 16] = [
    0x0000, 0x4000, 0x6000, 0x7000, 0x7800, 0x7C00, 0x7E00, 0x7F00, 0x7C00, 0x4C00, 0x0C00, 0x0600,
    0x0600, 0x0000, 0x0000, 0x0000,
];

/// Presses or releases of one button since the program last asked.
#[derive(Clone, Copy, Default, Hash)]
pub struct Clicks {
    pub count: u16,
    pub at: [i16; 2],
}

#[derive(Clone, Hash)]
pub struct Mouse {
    pub position: [i16; 2],
    pub range: [RangeInclusive<i16>; 2],
    pub buttons: u8,
    /// For each button, its presses and its releases.
    pub clicks: [[Clicks; 2]; 2],
    pub mickeys: [i16; 2],
    /// The pointer shows when this is 0.
    pub hidden: u16,
    pub hot_spot: [i16; 2],
    /// The pointer's rows: the bits of the picture to keep, then the bits to invert.
    pub masks: [[u16; 16]; 2],
    pub handler: FarPtr,
    pub handled_events: u16,
    /// What has happened since the handler was last called.
    pub events: u16,
}

impl Default for Mouse {
    fn default() -> Self {
        Self::reset(200)
    }
}

impl Mouse {
    /// The driver's screen is this wide in every mode.
    pub const WIDTH: i16 = 640;

    pub fn reset(height: i16) -> Self {
        let outline = std::array::from_fn(|y| {
            let near =
                ARROW[y.saturating_sub(1)..(y + 2).min(16)].iter().fold(0, |all, row| all | row);
            !(near | near << 1 | near >> 1)
        });
        Self {
            position: [Self::WIDTH / 2, height / 2],
            range: [0..=Self::WIDTH - 1, 0..=height - 1],
            buttons: 0,
            clicks: Default::default(),
            mickeys: [0; 2],
            hidden: 1,
            hot_spot: [0; 2],
            masks: [outline, ARROW],
            handler: FarPtr::default(),
            handled_events: 0,
            events: 0,
        }
    }

    pub fn place(&mut self, position: [i16; 2]) {
        for ((now, wanted), range) in self.position.iter_mut().zip(position).zip(&self.range) {
            *now = wanted.clamp(*range.start(), *range.end());
        }
    }

    /// The visitor's hand. Returns whether the program's handler wants to know.
    pub fn update(&mut self, position: [i16; 2], buttons: u8) -> bool {
        let before = self.position;
        self.place(position);
        let mut events = u16::from(self.position != before);
        for (axis, mickeys) in self.mickeys.iter_mut().enumerate() {
            *mickeys = mickeys.wrapping_add(self.position[axis].wrapping_sub(before[axis]));
        }
        for button in (0..2).filter(|button| (buttons ^ self.buttons) >> button & 1 != 0) {
            let released = usize::from(buttons >> button & 1 == 0);
            let clicks = &mut self.clicks[button][released];
            *clicks = Clicks { count: clicks.count.wrapping_add(1), at: self.position };
            events |= 2 << (2 * button + released);
        }
        self.buttons = buttons & 3;
        self.events |= events & self.handled_events;
        self.events != 0
    }
}
