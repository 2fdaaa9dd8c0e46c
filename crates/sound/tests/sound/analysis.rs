//! Making samples from writes or from a program, and measuring them.

use std::io::Cursor;

use octant_machine::{Machine, PeriodTime, Setup, SoundRegister, SoundUpdate, SoundWrite, Source};
use octant_sound::{SAMPLE_RATE, Synthesiser, WavRecorder};
use realfft::RealFftPlanner;

pub const RATE: f64 = SAMPLE_RATE as f64;

pub fn load(listing: &str) -> Box<dyn Machine> {
    octant_atari::load(&Source::new("TEST.LST", listing), &Setup::default()).unwrap()
}

/// The samples of the WAV file of a whole run.
pub fn record(listing: &str) -> Vec<i16> {
    record_machine(load(listing))
}

pub fn record_machine(mut machine: Box<dyn Machine>) -> Vec<i16> {
    let mut file = Cursor::new(Vec::new());
    let recorder = WavRecorder::start(&mut *machine, &mut file).unwrap();
    assert!(machine.run_until(PeriodTime::from_secs(60)).is_final());
    recorder.finish(&mut *machine).unwrap();
    let reader = hound::WavReader::new(file.get_ref().as_slice()).unwrap();
    let spec = reader.spec();
    assert_eq!((spec.channels, spec.sample_rate, spec.bits_per_sample), (1, 48_000, 16));
    reader.into_samples().map(Result::unwrap).collect()
}

/// Writes, each with its time in seconds, as a machine that has run for a second reports them.
pub fn update(writes: impl IntoIterator<Item = (f64, SoundRegister, u16)>) -> SoundUpdate {
    let write =
        |(at, register, value)| SoundWrite { at: PeriodTime::from_secs_f64(at), register, value };
    let writes = writes.into_iter().map(write).collect();
    SoundUpdate { restart: None, writes, until: PeriodTime::from_secs(1) }
}

/// The samples of that second, less its first tenth.
pub fn play(writes: impl IntoIterator<Item = (f64, SoundRegister, u16)>) -> Vec<i16> {
    let (mut synthesiser, mut samples) = (Synthesiser::default(), Vec::new());
    synthesiser.feed(update(writes));
    synthesiser.render(PeriodTime::from_secs(1), &mut samples);
    samples.split_off(4800)
}

fn without_mean(samples: &[i16]) -> Vec<f64> {
    let mean = samples.iter().copied().map(f64::from).sum::<f64>() / samples.len() as f64;
    samples.iter().map(|&sample| f64::from(sample) - mean).collect()
}

pub fn rms(samples: &[i16]) -> f64 {
    (without_mean(samples).iter().map(|value| value * value).sum::<f64>() / samples.len() as f64)
        .sqrt()
}

/// The power at each frequency, through a Hann window.
pub struct Spectrum {
    powers: Vec<f64>,
    hertz_per_bin: f64,
    /// Half the width of a line, in hertz.
    line_width: f64,
}

impl Spectrum {
    pub fn of(samples: &[i16]) -> Self {
        let mut input = without_mean(samples);
        for (at, value) in input.iter_mut().enumerate() {
            *value *= (std::f64::consts::PI * at as f64 / samples.len() as f64).sin().powi(2);
        }
        input.resize(samples.len().next_power_of_two().max(1 << 17), 0.0);
        let transform = RealFftPlanner::new().plan_fft_forward(input.len());
        let (hertz_per_bin, mut bins) = (RATE / input.len() as f64, transform.make_output_vec());
        transform.process(&mut input, &mut bins).unwrap();
        let powers = bins.iter().map(|bin| bin.norm_sqr()).collect();
        Self { powers, hertz_per_bin, line_width: 2.0 * RATE / samples.len() as f64 }
    }

    /// The strongest line above 15 Hz.
    pub fn pitch(&self) -> f64 {
        let bins = self.powers.iter().enumerate().skip((15.0 / self.hertz_per_bin) as usize);
        bins.max_by(|one, other| one.1.total_cmp(other.1)).unwrap().0 as f64 * self.hertz_per_bin
    }

    /// The part of all power that is in the line at a frequency.
    pub fn share_at(&self, hertz: f64) -> f64 {
        self.share_around(hertz, self.line_width)
    }

    /// The same for the middle half of the strongest line, which has over 90% of a steady tone's.
    pub fn share_of_peak(&self) -> f64 {
        self.share_around(self.pitch(), self.line_width / 2.0)
    }

    fn share_around(&self, hertz: f64, width: f64) -> f64 {
        let [low, high] = [-1.0, 1.0].map(|side| (hertz + side * width) / self.hertz_per_bin);
        let line = self.powers.iter().take(high as usize + 1).skip(low as usize);
        line.sum::<f64>() / self.powers.iter().sum::<f64>()
    }

    /// The part of all power that is in the multiples of a frequency.
    pub fn share_of_harmonics(&self, hertz: f64) -> f64 {
        (1..=(RATE / 2.0 / hertz) as u32)
            .map(|multiple| self.share_at(hertz * f64::from(multiple)))
            .sum()
    }
}

#[track_caller]
pub fn assert_pitch(samples: &[i16], hertz: f64) {
    let pitch = Spectrum::of(samples).pitch();
    assert!((pitch - hertz).abs() < 0.5, "{pitch} Hz, not {hertz} Hz");
}
