//! A run's sound, from its start.

use std::io::Cursor;

use octant_machine::{Diagnostic, Machine, PeriodTime, Stop, run_unattended_with};
use octant_sound::{Synthesiser, WavRecorder};

/// [`run_unattended_with`], giving a WAV file too.
pub fn record_wav(
    machine: &mut dyn Machine,
    keys: &str,
    limit: PeriodTime,
    progress: &mut dyn FnMut(PeriodTime),
) -> Result<(Stop, Vec<u8>), Diagnostic> {
    let mut file = Cursor::new(Vec::new());
    let mut recorder = WavRecorder::start(machine, &mut file)?;
    let mut recorded = Ok(());
    let stop = run_unattended_with(machine, keys, limit, &mut |machine| {
        progress(machine.now());
        if recorded.is_ok() {
            recorded = recorder.catch_up(machine);
        }
    });
    recorded.and_then(|()| recorder.finish(machine))?;
    Ok((stop, file.into_inner()))
}

/// Whether anything is heard in a copy of `start` before `until`.
pub(crate) fn makes_sound(start: &dyn Machine, until: PeriodTime) -> bool {
    let (mut machine, mut synthesiser, mut samples) =
        (start.snapshot(), Synthesiser::default(), Vec::new());
    synthesiser.feed(machine.take_sound());
    machine.run_until(until);
    synthesiser.feed(machine.take_sound());
    synthesiser.render(until, &mut samples);
    synthesiser.is_sounding() || !is_silent(&samples)
}

/// A speaker that is held at any one level is silent, and one step to it is only a tick.
pub(crate) fn is_silent(samples: &[i16]) -> bool {
    const QUIET: u16 = 256;
    const STEPS_IN_A_TICK: usize = 8;
    samples.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) > QUIET).count() <= STEPS_IN_A_TICK
}
