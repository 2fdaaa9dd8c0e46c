//! Listening to a run that can be rewound.

use super::Timeline;
use crate::SoundUpdate;

impl Timeline {
    /// See [`Machine::take_sound`](crate::Machine::take_sound). Once a seek has restored a
    /// snapshot, the next update is a restart.
    pub fn take_sound(&mut self) -> SoundUpdate {
        self.head.machine.take_sound()
    }

    /// To be called before a seek or a change of speed, so that what is skipped is not logged.
    pub fn stop_sound_log(&mut self) {
        self.head.machine.stop_sound_log();
    }
}
