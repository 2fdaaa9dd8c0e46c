//! POKEY's sound registers and the periods of its four timers, which make both tones and interrupts.

use super::{SoundRegister, SoundRegisters};

/// Offsets from 53760. Timer `n` has its divisor at `2 * n`, and its volume and noise after that.
pub const AUDF1: u8 = 0;
pub const AUDC1: u8 = 1;
pub const AUDCTL: u8 = 8;
/// A write restarts all timers.
pub const STIMER: u8 = 9;
pub const SKCTL: u8 = 15;

/// The bit of CONSOL that moves the console speaker.
pub const SPEAKER: u8 = 0x08;

/// Bits of AUDCTL. The arrays are for the pairs of timers 0 and 1, and 2 and 3.
const SLOW_CLOCK: u8 = 0x01;
const JOINED: [u8; 2] = [0x10, 0x08];
const FAST_CLOCK: [u8; 2] = [0x40, 0x20];

impl SoundRegisters {
    #[inline]
    pub fn pokey(&self, offset: u8) -> u8 {
        self[SoundRegister::Pokey(offset)] as u8
    }

    /// Whether SKCTL holds POKEY's noise generators and its two slow clocks still.
    #[inline]
    pub fn pokey_is_held(&self) -> bool {
        self.pokey(SKCTL) & 3 == 0
    }

    /// Whether a timer is half of a 16-bit one.
    #[inline]
    pub fn timer_is_joined(&self, timer: u8) -> bool {
        self.pokey(AUDCTL) & JOINED[usize::from(timer / 2)] != 0
    }

    /// Machine cycles in one count of a timer, or `None` if its clock stands still.
    #[inline]
    pub fn timer_tick(&self, timer: u8) -> Option<u64> {
        let control = self.pokey(AUDCTL);
        let may_be_fast = timer.is_multiple_of(2) || self.timer_is_joined(timer);
        if may_be_fast && control & FAST_CLOCK[usize::from(timer / 2)] != 0 {
            return Some(1);
        }
        (!self.pokey_is_held()).then_some(if control & SLOW_CLOCK == 0 { 28 } else { 114 })
    }

    /// Machine cycles from loading a timer until it runs out, or `None` if its clock stands still.
    #[inline]
    pub fn timer_period(&self, timer: u8) -> Option<u64> {
        let divisor = |timer: u8| u64::from(self.pokey(AUDF1 + 2 * timer));
        let is_high_half = timer % 2 == 1 && self.timer_is_joined(timer);
        // Reloading takes three cycles for each byte, which only the fast clock notices.
        let (count, reload) = if is_high_half {
            (256 * divisor(timer) + divisor(timer - 1), 6)
        } else {
            (divisor(timer), 3)
        };
        self.timer_tick(timer).map(|tick| (count + 1) * tick + if tick == 1 { reload } else { 0 })
    }
}
