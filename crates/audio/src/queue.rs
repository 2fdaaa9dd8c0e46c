//! Samples on their way to the device, and the fades that hide every break in them.

use std::collections::VecDeque;
use std::task::Waker;

use octant_sound::SAMPLE_RATE;

const MILLISECOND: usize = SAMPLE_RATE as usize / 1000;
const FADE: usize = 5 * MILLISECOND;
/// Playing starts once this much is waiting, so that a frame can be late without a gap.
const RESERVE: usize = 50 * MILLISECOND;
/// With more than this waiting, the sound would be noticeably behind the picture.
const MOST_WAITING: usize = 200 * MILLISECOND;
/// After this much silence the device is given nothing more, so that an idle window uses no time.
const SILENCE_BEFORE_SLEEP: usize = 1000 * MILLISECOND;

/// A high-pass filter at 15 Hz. A machine can hold its output at a level for ever, which is silence.
#[derive(Default)]
pub struct DcBlocker {
    level: f32,
}

impl DcBlocker {
    pub fn apply(&mut self, sample: i16) -> i16 {
        let change = f32::from(sample) - self.level;
        self.level += change / 512.0;
        // The level settles within a few units of a constant sample, for lack of precision.
        if change.abs() < 2.0 { 0 } else { change as i16 }
    }
}

pub struct Queue {
    waiting: VecDeque<i16>,
    /// The end of the sound before a stop, already faded.
    fading_out: VecDeque<i16>,
    is_playing: bool,
    /// What the last sample was multiplied by, and what that is moving towards.
    gain: f32,
    volume: f32,
    silent_samples: usize,
    /// Wakes the device's thread, while that sleeps.
    waker: Option<Waker>,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            waiting: VecDeque::new(),
            fading_out: VecDeque::new(),
            is_playing: false,
            gain: 0.0,
            volume: 1.0,
            silent_samples: 0,
            waker: None,
        }
    }
}

impl Queue {
    pub fn push(&mut self, samples: &[i16]) {
        if self.volume > 0.0 && samples.iter().any(|&sample| sample != 0) {
            self.silent_samples = 0;
            self.waker.take().into_iter().for_each(Waker::wake);
        } else if self.waker.is_some() {
            return;
        }
        self.waiting.extend(samples);
        if self.waiting.len() > MOST_WAITING {
            let newest = self.waiting.split_off(self.waiting.len() - RESERVE);
            self.stop();
            self.waiting = newest;
        }
    }

    /// Loudness is heard about as the square root of the amplitude.
    pub fn set_volume(&mut self, volume: f32) {
        self.volume = if volume > 0.0 { volume.min(1.0).powi(2) } else { 0.0 };
    }

    pub fn stop(&mut self) {
        self.waiting.truncate(FADE);
        while self.is_playing {
            let sample = self.play();
            self.fading_out.push_back(sample);
        }
        self.waiting.clear();
    }

    /// Says whether the device may sleep until `waker` is woken.
    pub fn sleep(&mut self, waker: &Waker) -> bool {
        let sleeps = self.silent_samples >= SILENCE_BEFORE_SLEEP;
        if sleeps {
            *self = Self { volume: self.volume, waker: Some(waker.clone()), ..Self::default() };
            self.silent_samples = SILENCE_BEFORE_SLEEP;
        }
        sleeps
    }

    /// Fills the device's buffer, with silence where there is nothing to play.
    pub fn fill(&mut self, buffer: &mut [[u8; 2]]) {
        self.is_playing |= self.waiting.len() >= RESERVE + buffer.len();
        for bytes in buffer {
            let sample = self.fading_out.pop_front().unwrap_or_else(|| self.play());
            self.silent_samples = if sample == 0 { self.silent_samples + 1 } else { 0 };
            *bytes = sample.to_le_bytes();
        }
    }

    /// The gain moves by a step a sample at most, and is down to 0 when the samples run out.
    fn play(&mut self) -> i16 {
        const STEP: f32 = 1.0 / FADE as f32;
        let Some(sample) = self.waiting.pop_front_if(|_| self.is_playing) else {
            (self.is_playing, self.gain) = (false, 0.0);
            return 0;
        };
        let gain = self.volume.clamp(self.gain - STEP, self.gain + STEP);
        self.gain = gain.min(self.waiting.len() as f32 * STEP);
        (f32::from(sample) * self.gain) as i16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEVEL: i16 = 24_000;
    const FRAME: usize = 800;

    /// A device that takes a frame's worth at a time. The sound is a constant level, so that any
    /// step in what the device gets is a click.
    #[derive(Default)]
    struct Device {
        queue: Queue,
        played: Vec<i16>,
    }

    impl Device {
        fn take_frames(&mut self, frames: usize, pushed_in_each: usize) {
            for _ in 0..frames {
                self.queue.push(&vec![LEVEL; pushed_in_each]);
                let mut buffer = [[0; 2]; FRAME];
                self.queue.fill(&mut buffer);
                self.played.extend(buffer.map(i16::from_le_bytes));
            }
        }

        fn level(&self) -> i16 {
            let largest_step = self.played.windows(2).map(|pair| pair[0].abs_diff(pair[1])).max();
            assert!(largest_step <= Some(LEVEL as u16 / FADE as u16 + 1), "{largest_step:?}");
            self.played[self.played.len() - 1]
        }
    }

    fn playing() -> Device {
        let mut device = Device::default();
        device.take_frames(10, FRAME);
        assert_eq!(device.level(), LEVEL);
        device
    }

    #[test]
    fn a_late_frame_is_not_heard_and_a_very_late_one_fades() {
        let mut device = playing();
        let start = device.played.len();
        device.take_frames(2, 0);
        device.take_frames(1, 3 * FRAME);
        assert!(device.played[start..].iter().all(|&sample| sample == LEVEL));
        device.take_frames(6, 0);
        assert_eq!(device.level(), 0);
        device.take_frames(6, FRAME);
        assert_eq!(device.level(), LEVEL);
    }

    #[test]
    fn a_stop_fades_out_at_once_and_what_follows_fades_in() {
        let mut device = playing();
        device.queue.stop();
        device.queue.stop();
        device.take_frames(1, FRAME);
        assert_eq!(device.level(), 0);
        device.take_frames(5, FRAME);
        assert_eq!(device.level(), LEVEL);
    }

    #[test]
    fn too_many_samples_are_skipped() {
        let mut device = playing();
        device.take_frames(1, 100 * FRAME);
        device.take_frames(3, FRAME);
        assert!(device.level() == LEVEL && device.queue.waiting.len() <= RESERVE + FRAME);
    }

    #[test]
    fn the_volume_changes_smoothly_and_any_number_is_safe() {
        let mut device = playing();
        for (volume, level) in [(0.5, LEVEL / 4), (f32::NAN, 0), (7.0, LEVEL), (-1.0, 0)] {
            device.queue.set_volume(volume);
            device.take_frames(1, FRAME);
            assert_eq!(device.level(), level);
        }
    }

    #[test]
    fn a_held_level_becomes_silence() {
        let mut blocker = DcBlocker::default();
        let samples = [i16::MAX; 9600].map(|sample| blocker.apply(sample));
        assert_eq!((samples[0], samples[9599]), (i16::MAX, 0));
    }

    #[test]
    fn the_device_sleeps_through_silence() {
        let mut device = playing();
        assert!(!device.queue.sleep(Waker::noop()));
        device.take_frames(70, 0);
        assert!(device.queue.sleep(Waker::noop()));
        device.queue.push(&[0; FRAME]);
        assert!(device.queue.sleep(Waker::noop()));
        device.queue.push(&[1]);
        assert!(!device.queue.sleep(Waker::noop()));
    }
}
