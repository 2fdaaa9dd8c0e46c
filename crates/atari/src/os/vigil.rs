//! Noticing that a program only waits for a key.
//!
//! A loop is idle if it comes back to the same read of an input with nothing changed on the way:
//! it will then do the same for ever, until the input changes.

use super::locations::*;
use crate::hardware::{CHIPS, CONSOLE_KEYS, KBCODE, PORTA, SKSTAT, TRIG0};

/// Reads of inputs after which the one being watched for is taken to be outside the loop.
const LONGEST_LOOP: u8 = 16;

/// Inputs, as bits.
pub const KEYBOARD: u8 = 1;
pub const STICK: u8 = 2;
pub const TRIGGER: u8 = 4;
pub const CONSOLE: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wait {
    /// The operating system is reading the keyboard.
    Key,
    /// The program is in an idle loop.
    Poll,
    /// Only the display and its interrupts go on, whatever happens.
    Forever,
}

#[derive(Clone, Default, Hash)]
pub struct Vigil {
    pub wait: Option<Wait>,
    /// Whether the machine has said that it waits.
    pub announced: bool,
    /// Whether anything has changed, or may have, since `place` was noted.
    pub progress: bool,
    /// Whether an input has been read since [`Vigil::is_idle_at`] last looked.
    pub polled: bool,
    /// The inputs read since the last key press, and since the start.
    pub wanted: u8,
    pub used: u8,
    place: Option<u64>,
    polls: u8,
}

#[inline(always)]
pub fn may_be_input(address: u16) -> bool {
    (PADDL0..=CH).contains(&address) || CHIPS.contains(&address)
}

impl Vigil {
    #[inline]
    pub fn notice_read(&mut self, address: u16) {
        match address {
            CH | CH1 | KEYDEL => self.notice_poll(KEYBOARD),
            PADDL0..STRIG0 => self.notice_poll(STICK),
            _ if (STRIG0..STRIG0 + 4).contains(&address) => self.notice_poll(TRIGGER),
            // The timers and the clock change by themselves.
            CDTMV1..SDMCTL => self.progress = true,
            _ => self.progress |= (RTCLOK..RTCLOK + 3).contains(&address),
        }
    }

    pub fn notice_chip_read(&mut self, register: u16) {
        match register {
            KBCODE | SKSTAT => self.notice_poll(KEYBOARD),
            PORTA => self.notice_poll(STICK),
            CONSOLE_KEYS => self.notice_poll(CONSOLE),
            _ if (TRIG0..TRIG0 + 4).contains(&register) => self.notice_poll(TRIGGER),
            _ => self.progress = true,
        }
    }

    pub fn notice_poll(&mut self, input: u8) {
        self.polled = true;
        self.wanted |= input;
        self.used |= input;
    }

    /// To be asked after a poll. `place` is all of the program's state that is not in memory.
    fn is_idle_at(&mut self, place: u64) -> bool {
        if !self.progress && self.place == Some(place) {
            return true;
        }
        self.polls += 1;
        if self.progress || self.place.is_none() || self.polls > LONGEST_LOOP {
            (self.place, self.polls, self.progress) = (Some(place), 0, false);
        }
        false
    }

    pub fn wake(&mut self) {
        (self.wait, self.announced, self.progress) = (None, false, true);
    }
}

impl super::Os {
    pub fn idle(&mut self) {
        (self.vigil.wait, self.vigil.announced) = (Some(Wait::Forever), true);
    }

    /// To be asked after a read by the program. If it says yes, the machine now waits, and the
    /// read is to be made again afterwards.
    #[inline]
    pub fn begins_to_wait(&mut self, place: impl FnOnce() -> u64) -> bool {
        if !std::mem::take(&mut self.vigil.polled) {
            return false;
        }
        let idle = self.vigil.is_idle_at(place()) && !self.board.controls.is_settling();
        if idle {
            self.vigil.wait = Some(Wait::Poll);
        }
        idle
    }
}
