//! The PC's speaker: the output of the 8253's timer 2, let through by a bit of port 61h.

use octant_machine::{PeriodTime, SoundRegister, SoundRegisters};

use crate::output::{ClockRate, Output};

const CLOCK: ClockRate = ClockRate::from_hertz(14_318_180.0 / 12.0);
const NEVER: u64 = u64::MAX;

/// Bits of port 61h.
const GATE: u16 = 1;
const DATA: u16 = 2;

/// About as loud as one of the Atari's voices at full volume.
const LEVEL: i32 = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// Low from a new count until it runs out. Sampled sound is played as the widths of these pulses.
    TerminalCount,
    /// The same from a rise of the gate.
    OneShot,
    /// Low for one tick in every count.
    Rate,
    SquareWave,
    /// Low for one tick, a count after a new count or a rise of the gate.
    SoftwareStrobe,
    HardwareStrobe,
}

pub struct PcSpeaker {
    mode: Mode,
    /// `None` from a change of mode until there is a count.
    count: Option<u64>,
    port: u16,
    is_high: bool,
    /// The tick at which the timer's output next changes.
    next_edge: u64,
    /// The ticks that were left until then when the gate stopped the count.
    paused: Option<u64>,
    level: i32,
}

impl PcSpeaker {
    pub fn new(registers: &SoundRegisters, at: PeriodTime) -> Self {
        let mut speaker = Self {
            mode: Mode::numbered(registers[SoundRegister::TimerMode]),
            count: Some(ticks(registers[SoundRegister::TimerCount])),
            port: registers[SoundRegister::SpeakerPort],
            is_high: true,
            next_edge: NEVER,
            paused: None,
            level: 0,
        };
        // A single pulse is taken to be over.
        if speaker.mode.repeats() && speaker.port & GATE != 0 {
            speaker.start(CLOCK.tick_at(at));
        }
        speaker.level = speaker.present_level();
        speaker
    }

    pub fn is_sounding(&self) -> bool {
        self.port & DATA != 0 && self.mode.repeats() && self.next_edge != NEVER
    }

    /// To be called after running to `at`.
    pub fn write(
        &mut self,
        register: SoundRegister,
        value: u16,
        at: PeriodTime,
        output: &mut Output,
    ) {
        let now = CLOCK.tick_at(at);
        match register {
            SoundRegister::TimerMode => {
                (self.mode, self.count) = (Mode::numbered(value), None);
                (self.next_edge, self.paused) = (NEVER, None);
                self.is_high = self.mode != Mode::TerminalCount;
            }
            SoundRegister::TimerCount => self.set_count(ticks(value), now),
            _ => {
                let changed = std::mem::replace(&mut self.port, value) ^ value;
                if changed & GATE != 0 {
                    self.move_gate(now);
                }
            }
        }
        let level = self.present_level();
        output.step(at, &mut self.level, level);
    }

    pub fn run_to(&mut self, end: PeriodTime, output: &mut Output) {
        let end = CLOCK.tick_at(end);
        while self.next_edge <= end {
            let now = self.next_edge;
            self.is_high = !self.is_high;
            self.next_edge = now.saturating_add(self.phase_length());
            let level = self.present_level();
            output.step(CLOCK.moment_of(now), &mut self.level, level);
        }
    }

    fn set_count(&mut self, count: u64, now: u64) {
        let is_first = self.count.replace(count).is_none();
        match self.mode {
            Mode::TerminalCount | Mode::SoftwareStrobe => {
                self.start(now);
                if self.port & GATE == 0 {
                    self.move_gate(now);
                }
            }
            // A wave that is running takes its new count at its next edge.
            Mode::Rate | Mode::SquareWave if is_first && self.port & GATE != 0 => self.start(now),
            _ => {}
        }
    }

    fn move_gate(&mut self, now: u64) {
        match (self.mode, self.port & GATE != 0) {
            (Mode::TerminalCount | Mode::SoftwareStrobe, true) => {
                self.next_edge = self.paused.take().map_or(NEVER, |left| now + left);
            }
            (Mode::TerminalCount | Mode::SoftwareStrobe, false) => {
                let edge = std::mem::replace(&mut self.next_edge, NEVER);
                self.paused = (edge != NEVER).then(|| edge - now);
            }
            (Mode::Rate | Mode::SquareWave, false) => {
                (self.is_high, self.next_edge) = (true, NEVER)
            }
            (_, true) => self.start(now),
            (_, false) => {}
        }
    }

    /// Loads the count, which takes a tick.
    fn start(&mut self, now: u64) {
        let Some(count) = self.count else { return };
        self.is_high = !matches!(self.mode, Mode::TerminalCount | Mode::OneShot);
        self.next_edge = now + 1 + if self.mode.repeats() { self.phase_length() } else { count };
    }

    /// Ticks from an edge until the next.
    fn phase_length(&self) -> u64 {
        // A count of 1 is not allowed for the waves. It is taken as 2, which cannot be heard either.
        let count = self.count.unwrap_or(0).max(2);
        match (self.mode, self.is_high) {
            (Mode::SquareWave, true) => count.div_ceil(2),
            (Mode::SquareWave, false) => count / 2,
            (Mode::Rate, true) => count - 1,
            (_, false) => 1,
            (_, true) => NEVER,
        }
    }

    fn present_level(&self) -> i32 {
        if self.is_high && self.port & DATA != 0 { LEVEL } else { 0 }
    }
}

impl Mode {
    fn numbered(number: u16) -> Self {
        match number & 7 {
            0 => Self::TerminalCount,
            1 => Self::OneShot,
            2 | 6 => Self::Rate,
            3 | 7 => Self::SquareWave,
            4 => Self::SoftwareStrobe,
            _ => Self::HardwareStrobe,
        }
    }

    fn repeats(self) -> bool {
        matches!(self, Self::Rate | Self::SquareWave)
    }
}

fn ticks(count: u16) -> u64 {
    if count == 0 { 1 << 16 } else { count.into() }
}
