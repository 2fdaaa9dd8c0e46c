//! The 8254 timer. Counts are worked out from the clock when they are read.

use octant_machine::{PeriodTime, SoundLog, SoundRegister};

pub(crate) const PIT_HERTZ: u64 = 1_193_182;
const NANOS_PER_SECOND: u128 = 1_000_000_000;
const LONGEST_PERIOD: u64 = 0x1_0000;
const SQUARE_WAVE: u8 = 3;
const SPEAKER_CHANNEL: usize = 2;
/// The BIOS leaves the speaker's channel set for its beep, at 896 Hz.
const BEEP_PERIOD: u16 = 0x533;
/// Channel 1 refreshes memory every 18 pulses.
const REFRESH_PULSES: u64 = 18;

fn pulses_at(time: PeriodTime) -> u64 {
    (u128::from(time.nanos()) * u128::from(PIT_HERTZ) / NANOS_PER_SECOND) as u64
}

fn time_of(pulses: u64) -> PeriodTime {
    let nanos = (u128::from(pulses) * NANOS_PER_SECOND).div_ceil(PIT_HERTZ.into());
    PeriodTime::from_nanos(nanos as u64)
}

#[derive(Clone, Copy, Hash)]
enum Access {
    Low,
    High,
    Both,
}

#[derive(Clone, Copy, Hash)]
struct Channel {
    mode: u8,
    access: Access,
    period: u64,
    /// The pulse at which counting began.
    start: u64,
    written_low: Option<u8>,
    reads_high_next: bool,
    latch: Option<u16>,
}

impl Channel {
    fn is_periodic(&self) -> bool {
        self.mode & 2 != 0
    }

    fn count(&self, now: PeriodTime) -> u16 {
        let elapsed = pulses_at(now).saturating_sub(self.start);
        let gone = match self.mode & 3 {
            SQUARE_WAVE => elapsed * 2 % self.period,
            _ if self.is_periodic() => elapsed % self.period,
            _ => elapsed,
        };
        self.period.wrapping_sub(gone) as u16
    }

    fn output(&self, now: PeriodTime) -> bool {
        let elapsed = pulses_at(now).saturating_sub(self.start);
        if self.is_periodic() {
            elapsed % self.period < self.period / 2
        } else {
            elapsed >= self.period
        }
    }
}

#[derive(Clone, Hash)]
pub struct Pit {
    channels: [Channel; 3],
    next_tick: Option<PeriodTime>,
    /// Port 61h's gate and speaker bits.
    system_control: u8,
    /// All that decides what the speaker does.
    pub speaker: SoundLog,
}

impl Default for Pit {
    fn default() -> Self {
        let channel = Channel {
            mode: SQUARE_WAVE,
            access: Access::Both,
            period: LONGEST_PERIOD,
            start: 0,
            written_low: None,
            reads_high_next: false,
            latch: None,
        };
        let mut speaker = SoundLog::default();
        speaker.write(SoundRegister::TimerMode, SQUARE_WAVE.into(), PeriodTime::ZERO);
        speaker.write(SoundRegister::TimerCount, BEEP_PERIOD, PeriodTime::ZERO);
        let channels = [channel, channel, Channel { period: BEEP_PERIOD.into(), ..channel }];
        Self { channels, next_tick: Some(time_of(LONGEST_PERIOD)), system_control: 0, speaker }
    }
}

impl Pit {
    /// When channel 0 next interrupts.
    pub fn next_tick(&self) -> Option<PeriodTime> {
        self.next_tick
    }

    /// Whether channel 0 has run out since the last call.
    pub fn take_tick(&mut self, now: PeriodTime) -> bool {
        let ticked = self.next_tick.is_some_and(|tick| tick <= now);
        if ticked {
            let channel @ Channel { start, period, .. } = self.channels[0];
            let periods = pulses_at(now).saturating_sub(start) / period + 1;
            self.next_tick = channel.is_periodic().then(|| time_of(start + periods * period));
        }
        ticked
    }

    pub fn write_control(&mut self, control: u8, now: PeriodTime) {
        let Some(channel) = self.channels.get_mut(usize::from(control >> 6)) else { return };
        channel.access = match control >> 4 & 3 {
            0 => return channel.latch = channel.latch.or(Some(channel.count(now))),
            1 => Access::Low,
            2 => Access::High,
            _ => Access::Both,
        };
        channel.mode = control >> 1 & 7;
        (channel.written_low, channel.reads_high_next, channel.latch) = (None, false, None);
        if usize::from(control >> 6) == SPEAKER_CHANNEL {
            // Modes 6 and 7 are 2 and 3 again.
            let mode = if channel.is_periodic() { channel.mode & 3 } else { channel.mode };
            self.speaker.write(SoundRegister::TimerMode, mode.into(), now);
        }
    }

    pub fn write(&mut self, number: u16, value: u8, now: PeriodTime) {
        let channel = &mut self.channels[usize::from(number)];
        let count = match (channel.access, channel.written_low.take()) {
            (Access::Low, _) => [value, 0],
            (Access::High, _) => [0, value],
            (Access::Both, Some(low)) => [low, value],
            (Access::Both, None) => return channel.written_low = Some(value),
        };
        channel.period = u64::from(u16::from_le_bytes(count).wrapping_sub(1)) + 1;
        channel.start = pulses_at(now);
        if number == 0 {
            self.next_tick = Some(time_of(channel.start + channel.period));
        } else if usize::from(number) == SPEAKER_CHANNEL {
            self.speaker.write(SoundRegister::TimerCount, u16::from_le_bytes(count), now);
        }
    }

    pub fn read(&mut self, number: u16, now: PeriodTime) -> u8 {
        let channel = &mut self.channels[usize::from(number)];
        let [low, high] = channel.latch.unwrap_or_else(|| channel.count(now)).to_le_bytes();
        channel.reads_high_next =
            matches!(channel.access, Access::Both) && !channel.reads_high_next;
        if !channel.reads_high_next {
            channel.latch = None;
        }
        if channel.reads_high_next || matches!(channel.access, Access::Low) { low } else { high }
    }

    pub fn system_control(&self, now: PeriodTime) -> u8 {
        let refresh = (pulses_at(now) / REFRESH_PULSES % 2) as u8;
        self.system_control | refresh << 4 | u8::from(self.channels[2].output(now)) << 5
    }

    pub fn set_system_control(&mut self, value: u8, now: PeriodTime) {
        self.system_control = value & 0x0F;
        self.speaker.write(SoundRegister::SpeakerPort, (value & 3).into(), now);
    }
}
