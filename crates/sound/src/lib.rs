//! Makes 48 kHz samples from the writes to a machine's sound hardware. It needs nothing of the host.
//!
//! ```
//! use octant_machine::{PeriodTime, Setup, Source};
//! use octant_sound::Synthesiser;
//!
//! let source = Source::new("TONE.LST", "10 SOUND 0,121,10,8\n20 GOTO 20");
//! let mut atari = octant_atari::load(&source, &Setup::default())?;
//! let (mut synthesiser, mut samples) = (Synthesiser::default(), Vec::new());
//! synthesiser.feed(atari.take_sound());
//! atari.run_until(PeriodTime::from_millis(600));
//! synthesiser.feed(atari.take_sound());
//! synthesiser.render(PeriodTime::from_millis(500), &mut samples);
//! assert_eq!(samples.len(), 24_000);
//! # Ok::<(), octant_machine::Diagnostic>(())
//! ```

mod output;
mod pc_speaker;
mod pokey;
mod polynomial;
mod synthesiser;
mod wav;

pub use output::SAMPLE_RATE;
pub use synthesiser::Synthesiser;
pub use wav::WavRecorder;
