//! Noticing that a program only waits for a key.
//!
//! A loop is idle if it comes back to the same read of an input, after a vertical blank, with
//! nothing changed on the way: it will then do the same for ever, until the input changes. The
//! program's interrupt routines are idle if a whole frame of them leaves memory as it was.

use std::hash::{Hash, Hasher};

use super::locations::*;
use crate::hardware::{
    CHIPS, CONSOLE_KEYS, Change, IRQST, KBCODE, PORTA, POTS, RANDOM, SKSTAT, TRIGGERS,
};

/// Reads of inputs after which the one being watched for is taken to be outside the loop.
const LONGEST_LOOP: u8 = 16;

/// Inputs, as bits.
pub const KEYBOARD: u8 = 1;
pub const STICK: u8 = 2;
pub const TRIGGER: u8 = 4;
pub const CONSOLE: u8 = 8;
pub const SECOND_STICK: u8 = 16;
pub const PADDLES: u8 = 32;

/// Why the main program is not being run. Interrupts go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wait {
    /// The operating system is reading the keyboard.
    Key,
    /// Output is paused.
    Pause,
    /// The program is in an idle loop.
    Poll,
    /// The program is not to go on, whatever happens.
    Forever,
}

#[derive(Clone, Default)]
pub struct IdleDetector {
    pub wait: Option<Wait>,
    /// Whether the machine has reported this wait.
    pub reported: bool,
    /// Whether anything has changed, or may have, since the last poll or vertical blank.
    pub progress: bool,
    /// Whether an input has been read since [`IdleDetector::is_idle_at`] last looked.
    pub polled: bool,
    pub in_interrupt: bool,
    /// The inputs read since the last key press, and since the start.
    pub wanted: u8,
    pub used: u8,
    /// The read that the loop should come back to, and the other reads since.
    place: Option<u64>,
    polls: u8,
    /// Vertical blanks that have begun since the last change.
    quiet_blanks: u8,
    /// Whether the loop has passed `place` since enough of those.
    is_on_last_pass: bool,
    /// A checksum of what this frame's interrupts have done to memory: 0 if it all cancels out.
    interrupt_stores: u64,
}

/// After a change the blanks are about to be forgotten. Their count then depends on how many were
/// passed in one step.
impl Hash for IdleDetector {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.wait, self.reported, self.progress, self.polled, self.in_interrupt).hash(state);
        (self.wanted, self.used, self.place, self.polls, self.is_on_last_pass).hash(state);
        ((!self.progress).then_some(self.quiet_blanks), self.interrupt_stores).hash(state);
    }
}

#[inline(always)]
pub fn may_be_input(address: u16) -> bool {
    (PADDL0..=CH).contains(&address) || CHIPS.contains(&address)
}

impl IdleDetector {
    #[inline]
    pub fn note_read(&mut self, address: u16) {
        const END_OF_CONTROLS: u16 = STRIG0 + 4;
        match address {
            CH | CH1 | KEYDEL | HELPFG => self.note_poll(KEYBOARD),
            PADDL0..STICK0 | PTRIG0..STRIG0 => self.note_poll(PADDLES),
            STICK0..END_OF_CONTROLS if address % 2 == 1 => self.note_poll(SECOND_STICK),
            STICK0..PTRIG0 => self.note_poll(STICK),
            STRIG0..END_OF_CONTROLS => self.note_poll(TRIGGER),
            // The timers and the clock change by themselves.
            CDTMV1..SDMCTL | ATRACT | TIMFLG => self.progress = true,
            _ => self.progress |= (RTCLOK..RTCLOK + 3).contains(&address),
        }
    }

    pub fn note_chip_read(&mut self, register: u16) {
        match register {
            KBCODE | SKSTAT => self.note_poll(KEYBOARD),
            PORTA => self.note_poll(STICK),
            CONSOLE_KEYS => self.note_poll(CONSOLE),
            _ if register == TRIGGERS.start => self.note_poll(TRIGGER),
            _ if TRIGGERS.contains(&register) => self.note_poll(SECOND_STICK),
            // These count up through each frame.
            _ if POTS.contains(&register) => {
                self.note_poll(PADDLES);
                self.progress |= !self.in_interrupt;
            }
            RANDOM | IRQST => self.progress = true,
            // An interrupt finds the beam at the same place in every frame.
            _ => self.progress |= !self.in_interrupt,
        }
    }

    #[inline(always)]
    pub fn note_store(&mut self, address: u16, old: u8, new: u8) {
        const STACK_PAGE: u16 = 1;
        if !self.in_interrupt {
            self.progress |= old != new;
        } else if address >> 8 != STACK_PAGE {
            let weight = (u64::from(address) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            let difference = u64::from(new).wrapping_sub(old.into());
            let term = difference.wrapping_mul(weight ^ weight >> 29);
            self.interrupt_stores = self.interrupt_stores.wrapping_add(term);
        }
    }

    /// What an interrupt writes to the display follows from memory, so it repeats if that does.
    pub fn note_chip_write(&mut self, change: Change) {
        self.progress |= change == Change::Other || change == Change::Display && !self.in_interrupt;
    }

    #[inline]
    pub fn note_vertical_blank(&mut self) {
        self.progress |= std::mem::take(&mut self.interrupt_stores) != 0;
        self.forget_if_changed();
        self.quiet_blanks = self.quiet_blanks.saturating_add(1);
    }

    /// Whether the interrupts have had their chance to change something, and have not. The
    /// program's own routines take from one vertical blank to the next to show that.
    pub fn interrupts_are_idle(&self, has_routines: bool) -> bool {
        self.quiet_blanks > u8::from(has_routines)
    }

    /// Whether the program has been waiting for so long that a whole frame has shown its last change.
    #[inline]
    pub fn has_been_still(&self) -> bool {
        self.reported && self.quiet_blanks > 2
    }

    /// To be asked after a poll. `place` is all of the program's state that is not in memory.
    pub fn is_idle_at(&mut self, place: u64, has_routines: bool) -> bool {
        self.forget_if_changed();
        if self.place == Some(place) {
            self.polls = 0;
            let is_last = self.interrupts_are_idle(has_routines);
            return std::mem::replace(&mut self.is_on_last_pass, is_last);
        }
        self.polls += 1;
        if self.place.is_none() || self.polls > LONGEST_LOOP {
            (self.place, self.polls, self.is_on_last_pass) = (Some(place), 0, false);
        }
        false
    }

    pub fn begin_wait(&mut self, wait: Wait) {
        (self.wait, self.quiet_blanks) = (Some(wait), 0);
    }

    pub fn wake(&mut self) {
        (self.wait, self.reported, self.progress) = (None, false, true);
    }

    fn note_poll(&mut self, input: u8) {
        self.polled = true;
        self.wanted |= input;
        self.used |= input;
    }

    #[inline]
    fn forget_if_changed(&mut self) {
        if std::mem::take(&mut self.progress) {
            (self.place, self.quiet_blanks) = (None, 0);
        }
    }
}
