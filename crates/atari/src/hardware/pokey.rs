//! POKEY: its sound registers, timers, interrupts and random numbers.
//!
//! No sound is made here. Writes go to a [`SoundLog`], and the timers are counted only when a
//! register changes or one of them is to interrupt.

use octant_machine::pokey::{AUDCTL, SKCTL, STIMER};
use octant_machine::{PeriodTime, SoundLog, SoundRegister};

use super::clock::{Clock, LINE_CYCLES};

/// Offsets of the registers that start reading the paddles and that enable interrupts.
const POTGO: u8 = 11;
pub const IRQEN: u8 = 14;

/// Bits of IRQEN and IRQST.
pub const TIMER_1: u8 = 0x01;
pub const TIMER_2: u8 = 0x02;
pub const TIMER_4: u8 = 0x04;
const ALL_TIMERS: u8 = TIMER_1 | TIMER_2 | TIMER_4;
const SERIAL_OUTPUT_DONE: u8 = 0x08;
pub const KEY: u8 = 0x40;
pub const BREAK_KEY: u8 = 0x80;

/// The timers that can interrupt, counted from 0, and their bits.
const TIMERS: [(u8, u8); 3] = [(0, TIMER_1), (1, TIMER_2), (3, TIMER_4)];
/// The bit of SKCTL that makes the paddles' count go up in every cycle, and not in every line.
const FAST_SCAN: u8 = 0x04;
const NEVER: u64 = u64::MAX;

#[derive(Clone, Hash)]
pub struct Pokey {
    pub sound: SoundLog,
    /// KBCODE: the last key pressed.
    pub key_code: u8,
    /// The machine cycle at which each of [`TIMERS`] next runs out.
    timeouts: [u64; 3],
    /// Whether the program has restarted the timers or asked for their interrupts. Until then it
    /// cannot know how far they have counted, so a new pitch need not bring them up to date.
    timers_are_used: bool,
    /// The machine cycle from which the paddles are being counted.
    pub paddle_scan_start: u64,
    enabled_interrupts: u8,
    pub pending_interrupts: u8,
    noise: u64,
}

impl Pokey {
    pub fn new(seed: u32) -> Self {
        Self {
            sound: SoundLog::default(),
            key_code: 0xFF,
            timeouts: [NEVER; 3],
            timers_are_used: false,
            paddle_scan_start: 0,
            enabled_interrupts: 0,
            pending_interrupts: 0,
            noise: seed.into(),
        }
    }

    /// Makes a write whose time does not matter, because no timer depends on it and nobody listens,
    /// and says whether it can be heard. `None` if its time does matter.
    #[inline]
    pub fn write_untimed(&mut self, offset: u8, value: u8) -> Option<bool> {
        let changes = self.sound.registers().pokey(offset) != value;
        let is_timed = match offset {
            ..=AUDCTL | SKCTL => changes && self.sets_timers(offset) || self.sound.has_listener(),
            _ => true,
        };
        (!is_timed).then(|| {
            self.sound.write(SoundRegister::Pokey(offset), value.into(), PeriodTime::ZERO);
            changes
        })
    }

    /// Says whether the write can be heard.
    pub fn write(&mut self, offset: u8, value: u8, clock: &Clock) -> bool {
        let now = clock.machine_cycle();
        let changes = self.sound.registers().pokey(offset) != value;
        self.timers_are_used |= offset == STIMER || offset == IRQEN && value & ALL_TIMERS != 0;
        if changes && self.sets_timers(offset) || matches!(offset, STIMER | IRQEN) {
            self.run_timers_to(now);
        }
        if offset == POTGO {
            self.paddle_scan_start = now;
        }
        if offset == IRQEN {
            self.enabled_interrupts = value;
            self.pending_interrupts &= value;
        }
        if offset > STIMER && offset != SKCTL {
            return false;
        }
        self.sound.write(SoundRegister::Pokey(offset), value.into(), clock.beam_time());
        if offset == STIMER || changes && offset >= AUDCTL {
            for (timeout, (timer, _)) in self.timeouts.iter_mut().zip(TIMERS) {
                let latest = if offset == STIMER { NEVER } else { *timeout };
                let period = self.sound.registers().timer_period(timer);
                *timeout = period.map_or(NEVER, |period| latest.min(now + period));
            }
        }
        changes || offset == STIMER
    }

    #[inline]
    fn sets_timers(&self, offset: u8) -> bool {
        offset >= AUDCTL || self.timers_are_used && offset.is_multiple_of(2)
    }

    pub fn run_timers_to(&mut self, now: u64) {
        for (timeout, (timer, bit)) in self.timeouts.iter_mut().zip(TIMERS) {
            if *timeout <= now {
                self.pending_interrupts |= bit & self.enabled_interrupts;
                let after = |period| now + period - (now - *timeout) % period;
                *timeout = self.sound.registers().timer_period(timer).map_or(NEVER, after);
            }
        }
    }

    /// The machine cycle at which a timer next raises an interrupt.
    pub fn next_interrupt(&self) -> Option<u64> {
        let armed = self.enabled_interrupts & !self.pending_interrupts;
        let timers = self.timeouts.into_iter().zip(TIMERS);
        timers.filter(|&(at, (_, bit))| armed & bit != 0 && at != NEVER).map(|(at, _)| at).min()
    }

    #[inline]
    pub fn has_timer_interrupts(&self) -> bool {
        self.is_enabled(ALL_TIMERS)
    }

    #[inline]
    pub fn is_enabled(&self, interrupts: u8) -> bool {
        self.enabled_interrupts & interrupts != 0
    }

    /// A paddle's register follows this count until that reaches the paddle's position.
    pub fn paddle_count(&self, now: u64) -> u8 {
        let is_fast = self.sound.registers().pokey(SKCTL) & FAST_SCAN != 0;
        let step = if is_fast { 1 } else { LINE_CYCLES.into() };
        now.checked_sub(self.paddle_scan_start).map_or(u8::MAX, |time| (time / step).min(255) as u8)
    }

    /// IRQST, which has 0 for what is pending. Nothing is ever being sent.
    pub fn interrupt_status(&self) -> u8 {
        !(self.pending_interrupts | SERIAL_OUTPUT_DONE)
    }

    /// A seeded generator (SplitMix64) stands in for the shift register, whose value would depend
    /// on the exact cycle at which RUN was typed.
    pub fn random(&mut self) -> u8 {
        if self.sound.registers().pokey_is_held() {
            return 0xFF;
        }
        self.noise = self.noise.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.noise ^ self.noise >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB) >> 56) as u8
    }
}
