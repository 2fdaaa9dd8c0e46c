//! Steps of a signal at exact times, turned into samples without aliasing.

use blip_buf::BlipBuf;
use octant_machine::PeriodTime;

/// Samples a second, in one channel.
pub const SAMPLE_RATE: u32 = 48_000;

/// The most that is made at once. The buffer's arithmetic holds 4,000 samples.
pub const LONGEST_BLOCK: PeriodTime = PeriodTime::from_millis(50);
const BUFFER_SAMPLES: u32 = 4000;
/// Lifts 8 and 16 kHz by an eighth.
const TREBLE_DIVISOR: i64 = 24;
const FITS: &str = "a block fits in the buffer";

/// A chip's clock.
#[derive(Clone, Copy)]
pub struct ClockRate {
    nanos_per_tick: f64,
}

impl ClockRate {
    pub const fn from_hertz(hertz: f64) -> Self {
        Self { nanos_per_tick: 1e9 / hertz }
    }

    /// The tick that is nearest to a moment.
    pub fn tick_at(self, moment: PeriodTime) -> u64 {
        (moment.nanos() as f64 / self.nanos_per_tick + 0.5) as u64
    }

    pub fn moment_of(self, tick: u64) -> PeriodTime {
        PeriodTime::from_nanos((tick as f64 * self.nanos_per_tick) as u64)
    }
}

/// The buffer's own response suits a game console: it cuts the bass below 15 Hz, which leaves a tail
/// after every note, and loses 1.2 dB at 8 kHz. This takes both out again.
#[derive(Default)]
struct Equaliser {
    /// The buffer leaks a 512th of each sample, so their sum tells exactly what it has lost.
    sum: i64,
    previous: [i64; 4],
}

impl Equaliser {
    fn apply(&mut self, sample: i16) -> i16 {
        let next = i64::from(sample) + self.sum / 512;
        self.sum += i64::from(sample);
        let [before, second, middle, fourth] = self.previous;
        self.previous = [second, middle, fourth, next];
        let lifted = middle + (2 * middle - before - next) / TREBLE_DIVISOR;
        lifted.clamp(i16::MIN.into(), i16::MAX.into()) as i16
    }
}

/// The sum of all sources. A level that is held stays in the samples.
pub struct Output {
    buffer: BlipBuf,
    equaliser: Equaliser,
    /// Where the block being made begins.
    start: PeriodTime,
}

impl Output {
    pub fn new(start: PeriodTime) -> Self {
        let mut buffer = BlipBuf::new(BUFFER_SAMPLES);
        buffer.set_rates(1e9, SAMPLE_RATE.into()).expect("a sample is under 2^20 nanoseconds");
        Self { buffer, equaliser: Equaliser::default(), start }
    }

    pub fn now(&self) -> PeriodTime {
        self.start
    }

    /// Moves a source from the level that it has to a new one.
    #[inline]
    pub fn step(&mut self, at: PeriodTime, level: &mut i32, new_level: i32) {
        let change = new_level - std::mem::replace(level, new_level);
        if change != 0 {
            self.buffer.add_delta((at - self.start).nanos() as u32, change).expect(FITS);
        }
    }

    pub fn finish_block(&mut self, end: PeriodTime, samples: &mut Vec<i16>) {
        self.buffer.end_frame((end - self.start).nanos() as u32).expect(FITS);
        self.start = end;
        let first = samples.len();
        samples.resize(first + self.buffer.samples_avail() as usize, 0);
        self.buffer.read_samples(&mut samples[first..], false);
        samples[first..].iter_mut().for_each(|sample| *sample = self.equaliser.apply(*sample));
    }
}
