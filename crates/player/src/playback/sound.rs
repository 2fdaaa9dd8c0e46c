//! The selected lane's sound, in step with its picture.

use std::time::Duration;

use octant_machine::PeriodTime;
use octant_sound::Synthesiser;

use super::{Playback, Speed};

/// How long a tone goes on once its program has ended or waits, and the clock stands.
const LONGEST_SUSTAIN: Duration = Duration::from_secs(2);
/// Silence after the last sound, which pushes it through the output's buffer.
const SHORTEST_SUSTAIN: Duration = Duration::from_millis(120);

#[derive(Default)]
pub(super) struct Listener {
    synthesiser: Synthesiser,
    sustained: Duration,
}

/// What is to be heard for one frame.
pub struct Sound {
    /// At [`octant_sound::SAMPLE_RATE`].
    pub samples: Vec<i16>,
    /// Whether they do not join those before, as after a seek.
    pub is_restart: bool,
}

impl Playback {
    /// Call it after each frame's advance. `None` is silence: it is paused, seeking, at rest or not
    /// at period speed.
    pub fn take_sound(&mut self, elapsed: Duration) -> Option<Sound> {
        if self.speed != Speed::PERIOD || !self.is_playing || self.is_seeking() {
            self.stop_sound();
            return None;
        }
        let is_running = !self.lane().is_over() && self.is_moving();
        let Listener { synthesiser, sustained } = self.listener.get_or_insert_default();
        let is_restart = synthesiser.feed(self.lanes[self.selected].timeline.take_sound());
        let mut samples = Vec::new();
        synthesiser.render(self.clock, &mut samples);
        if is_running {
            *sustained = Duration::ZERO;
        } else if *sustained
            < if synthesiser.is_sounding() { LONGEST_SUSTAIN } else { SHORTEST_SUSTAIN }
        {
            *sustained += elapsed;
            synthesiser.sustain(PeriodTime::from_secs_f64(elapsed.as_secs_f64()), &mut samples);
        } else if samples.is_empty() {
            return None;
        }
        Some(Sound { samples, is_restart })
    }

    /// After this the lanes cost nothing more than if nobody had listened.
    pub fn stop_sound(&mut self) {
        if self.listener.take().is_some() {
            self.lanes.iter_mut().for_each(|lane| lane.timeline.stop_sound_log());
        }
    }
}

impl Sound {
    pub fn is_silent(&self) -> bool {
        crate::recording::is_silent(&self.samples)
    }
}
