//! Plays samples through the host's sound server, PulseAudio or PipeWire, without clicks.
//!
//! ```no_run
//! let mut output = octant_audio::AudioOutput::open()?;
//! output.set_volume(0.5);
//! output.push(&[0; 800]); // each frame: what the synthesiser has made since the last
//! output.stop(); // on a pause or a seek
//! # Ok::<(), octant_machine::Diagnostic>(())
//! ```

#[cfg(unix)]
mod pulse;
mod queue;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use octant_machine::{Diagnostic, DiagnosticKind};

pub use self::queue::{DcBlocker, Queue};

/// One channel at [`octant_sound::SAMPLE_RATE`]. No method but `open` waits for the server, and
/// after a second of silence it costs nothing. Dropping it closes the stream.
pub struct AudioOutput {
    queue: SharedQueue,
    dc_blocker: DcBlocker,
    #[cfg(unix)]
    _connection: pulse::Connection,
}

impl AudioOutput {
    /// Connects to the server. The error is of the kind [`DiagnosticKind::Host`].
    #[cfg(unix)]
    pub fn open() -> Result<Self, Diagnostic> {
        let queue = SharedQueue::default();
        let connection = pulse::Connection::open(queue.clone()).map_err(no_sound)?;
        Ok(Self { queue, dc_blocker: DcBlocker::default(), _connection: connection })
    }

    #[cfg(not(unix))]
    pub fn open() -> Result<Self, Diagnostic> {
        Err(no_sound("Octant plays sound only through PulseAudio or PipeWire"))
    }

    /// Adds samples, which are heard about 70 ms later. They should come at the rate at which they
    /// play: the sound fades out if they run short, and skips ahead if too many are waiting.
    pub fn push(&mut self, samples: &[i16]) {
        let samples: Vec<_> = samples.iter().map(|&sample| self.dc_blocker.apply(sample)).collect();
        self.queue.lock().push(&samples);
    }

    /// From 0 to 1, on a scale that sounds even. A change is faded in.
    pub fn set_volume(&self, volume: f32) {
        self.queue.lock().set_volume(volume);
    }

    /// Fades out, and drops what has not been played. What is pushed next fades in.
    pub fn stop(&self) {
        self.queue.lock().stop();
    }
}

/// The queue, between the thread that pushes and the one that talks to the server.
#[derive(Clone, Default)]
struct SharedQueue(Arc<Mutex<Queue>>);

impl SharedQueue {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn no_sound(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(DiagnosticKind::Host, format!("there is no sound: {cause}"))
        .with_help("`octant run --wav FILE` writes a program's sound to a file")
}
