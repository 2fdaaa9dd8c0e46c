//! POKEY's four voices. Each is a timer that clocks a flip-flop, which toggles or takes a bit of noise.

use std::sync::LazyLock;

use octant_machine::pokey::{AUDC1, AUDCTL, SKCTL, STIMER};
use octant_machine::{PeriodTime, SoundRegisters};

use crate::output::{ClockRate, Output};
use crate::polynomial::{POLY_4, POLY_5, POLY_9, POLY_17};

const CLOCK: ClockRate = ClockRate::from_hertz(1_789_772.5);
const NEVER: u64 = u64::MAX;

/// Bits of AUDC.
const VOLUME: u8 = 0x0F;
const VOLUME_ONLY: u8 = 0x10;
const PURE_TONE: u8 = 0x20;
const SHORT_NOISE: u8 = 0x40;
const UNGATED: u8 = 0x80;

/// Bits of AUDCTL. Voices 0 and 1 can be filtered, by timers 2 and 3.
const HIGH_PASS: [u8; 2] = [0x04, 0x02];
const NINE_BIT_NOISE: u8 = 0x80;

/// Bits of SKCTL. With two tones, timers 0 and 1 restart each other, or with a break only 1 does.
const TWO_TONES: u8 = 0x08;
const FORCE_BREAK: u8 = 0x80;

/// The output for each sum of the four volumes. The voices share one load, so that loud ones press
/// each other down. The curve is fitted to the measured levels.
static LEVELS: LazyLock<[i32; 61]> = LazyLock::new(|| {
    std::array::from_fn(|sum| {
        let linear = sum as f64 / 24.5;
        (20_000.0 * linear / libm::cbrt(1.0 + linear * linear * linear)) as i32
    })
});

/// The console speaker is as loud as a voice at volume 8.
pub fn console_level() -> i32 {
    LEVELS[8]
}

#[derive(Clone, Copy, Default)]
struct Voice {
    /// AUDC.
    control: u8,
    /// The cycle at which the timer next runs out, and the cycles from then to the time after.
    timeout: u64,
    interval: u64,
    /// Whether the timeouts can be heard, in this voice or through another. If not they are skipped.
    matters: bool,
    output: bool,
    /// The high-pass filter's flip-flop, which the output is compared with.
    filter: bool,
}

pub struct Pokey {
    registers: SoundRegisters,
    voices: [Voice; 4],
    level: i32,
}

impl Pokey {
    pub fn new(registers: SoundRegisters, at: PeriodTime) -> Self {
        let mut pokey = Self { registers, voices: [Voice::default(); 4], level: 0 };
        (0..4).for_each(|timer| pokey.reload(timer, CLOCK.tick_at(at)));
        pokey.apply_registers();
        pokey.level = pokey.present_level();
        pokey
    }

    /// Whether a voice is making a tone or a noise.
    pub fn is_sounding(&self) -> bool {
        self.voices.iter().any(|voice| voice.is_audible() && voice.timeout != NEVER)
    }

    /// To be called after running to `at`, with the registers as the write has left them.
    pub fn write(
        &mut self,
        offset: u8,
        registers: SoundRegisters,
        at: PeriodTime,
        output: &mut Output,
    ) {
        let now = CLOCK.tick_at(at);
        for voice in self.voices.iter_mut().filter(|voice| voice.timeout <= now) {
            let skipped = (now - voice.timeout) / voice.interval + 1;
            voice.timeout += skipped * voice.interval;
            voice.output ^= skipped % 2 == 1;
        }
        let before = std::mem::replace(&mut self.registers, registers);
        for timer in 0..4 {
            let clocking = |of: &SoundRegisters| (of.timer_tick(timer), of.timer_is_joined(timer));
            let voice = &mut self.voices[usize::from(timer)];
            if offset == STIMER {
                voice.output = timer >= 2;
                self.reload(timer, now);
            } else if clocking(&before) != clocking(&registers) {
                // The count goes on from where it was, at the new rate.
                let counts = before.timer_tick(timer).map(|tick| (voice.timeout - now) / tick + 1);
                let left =
                    counts.zip(registers.timer_tick(timer)).map(|(counts, tick)| counts * tick);
                let period = registers.timer_period(timer);
                voice.timeout =
                    period.map_or(NEVER, |period| now + left.unwrap_or(period).min(period));
            }
        }
        self.apply_registers();
        let level = self.present_level();
        output.step(at, &mut self.level, level);
    }

    pub fn run_to(&mut self, end: PeriodTime, output: &mut Output) {
        let end = CLOCK.tick_at(end);
        loop {
            let timeouts =
                self.voices.map(|voice| if voice.matters { voice.timeout } else { NEVER });
            let now = timeouts.into_iter().min().unwrap_or(NEVER);
            if now > end {
                return;
            }
            let timers = (0..4).filter(|&timer| timeouts[usize::from(timer)] == now);
            timers.for_each(|timer| self.time_out(timer, now));
            let level = self.present_level();
            output.step(CLOCK.moment_of(now), &mut self.level, level);
        }
    }

    fn time_out(&mut self, timer: u8, now: u64) {
        let registers = &self.registers;
        let voice = &mut self.voices[usize::from(timer)];
        voice.timeout = now + voice.interval;
        // Each voice sees the noise a cycle after the one before it.
        let cycle = if registers.pokey_is_held() { 0 } else { now + 4 - u64::from(timer) };
        if voice.control & UNGATED != 0 || POLY_5.bit(cycle) {
            voice.output = match voice.control {
                control if control & PURE_TONE != 0 => !voice.output,
                control if control & SHORT_NOISE != 0 => POLY_4.bit(cycle),
                _ if registers.pokey(AUDCTL) & NINE_BIT_NOISE != 0 => POLY_9.bit(cycle),
                _ => POLY_17.bit(cycle),
            };
        }
        if let Some(filtered) = usize::from(timer).checked_sub(2)
            && registers.pokey(AUDCTL) & HIGH_PASS[filtered] != 0
        {
            self.voices[filtered].filter = self.voices[filtered].output;
        }
        let serial = registers.pokey(SKCTL);
        let restarts = timer == 1 || timer == 0 && serial & FORCE_BREAK == 0;
        if serial & TWO_TONES != 0 && restarts {
            self.reload(1 - timer, now);
        } else if timer % 2 == 1 && registers.timer_is_joined(timer) {
            self.reload(timer - 1, now);
        }
    }

    fn reload(&mut self, timer: u8, now: u64) {
        let period = self.registers.timer_period(timer);
        self.voices[usize::from(timer)].timeout = period.map_or(NEVER, |period| now + period);
    }

    fn apply_registers(&mut self) {
        let registers = &self.registers;
        for (voice, timer) in self.voices.iter_mut().zip(0..) {
            voice.control = registers.pokey(AUDC1 + 2 * timer);
            // The low half of a 16-bit timer counts through all 256 values until the high half ends.
            let interval = match timer.is_multiple_of(2) && registers.timer_is_joined(timer) {
                true => registers.timer_tick(timer).map(|tick| 256 * tick),
                false => registers.timer_period(timer),
            };
            voice.interval = interval.unwrap_or(1);
            voice.matters = voice.is_audible();
        }
        for (filtered, bit) in HIGH_PASS.into_iter().enumerate() {
            let is_on = registers.pokey(AUDCTL) & bit != 0;
            self.voices[filtered].filter |= !is_on;
            self.voices[filtered + 2].matters |= is_on && self.voices[filtered].matters;
        }
        for low in [0, 2] {
            let has_two_tones = low == 0 && registers.pokey(SKCTL) & TWO_TONES != 0;
            let [first, second] = [low, low + 1].map(|timer| self.voices[timer].matters);
            self.voices[low].matters |= has_two_tones && second;
            self.voices[low + 1].matters |=
                first && (has_two_tones || registers.timer_is_joined(low as u8));
        }
    }

    #[inline]
    fn present_level(&self) -> i32 {
        let volume = |voice: &Voice| {
            let is_high = voice.control & VOLUME_ONLY != 0 || voice.output != voice.filter;
            usize::from(voice.control & VOLUME) * usize::from(is_high)
        };
        LEVELS[self.voices.iter().map(volume).sum::<usize>()]
    }
}

impl Voice {
    fn is_audible(&self) -> bool {
        self.control & VOLUME != 0 && self.control & VOLUME_ONLY == 0
    }
}
