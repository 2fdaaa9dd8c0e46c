//! Recording a run as a WAV file.

use std::io::{Seek, Write};

use hound::{SampleFormat, WavSpec, WavWriter};
use octant_machine::{Diagnostic, DiagnosticKind, Machine, PeriodTime};

use crate::{SAMPLE_RATE, Synthesiser};

/// A WAV file's lengths are 32 bits, which this stays under.
const LONGEST_HOURS: u64 = 12;
/// Recorded after the end of a run, so that a tone that is left sounding is heard.
const TAIL: PeriodTime = PeriodTime::from_millis(500);
/// Samples are written in pieces, so that a long run needs no more memory than a short one.
const PIECE: PeriodTime = PeriodTime::from_secs(1);

/// Writes a machine's sound as one channel of 16-bit samples at 48 kHz.
pub struct WavRecorder<W: Write + Seek> {
    writer: WavWriter<W>,
    synthesiser: Synthesiser,
    samples: Vec<i16>,
}

impl<W: Write + Seek> WavRecorder<W> {
    /// Starts to listen at the machine's present moment.
    pub fn start(machine: &mut dyn Machine, file: W) -> Result<Self, Diagnostic> {
        let spec = WavSpec {
            channels: 1,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let mut synthesiser = Synthesiser::default();
        machine.stop_sound_log();
        synthesiser.feed(machine.take_sound());
        let writer = WavWriter::new(file, spec).map_err(cannot_write)?;
        Ok(Self { writer, synthesiser, samples: Vec::new() })
    }

    /// Writes what the machine has played since the last call. Once for each second of period time
    /// is often enough for any program.
    pub fn catch_up(&mut self, machine: &mut dyn Machine) -> Result<(), Diagnostic> {
        let update = machine.take_sound();
        let until = update.until;
        if until > PeriodTime::from_secs(LONGEST_HOURS * 3600) {
            let message = format!("a WAV file holds {LONGEST_HOURS} hours at most");
            return Err(Diagnostic::error(DiagnosticKind::Limit, message));
        }
        if self.synthesiser.feed(update) {
            let message = "the program changed its sound faster than it was being recorded";
            return Err(Diagnostic::error(DiagnosticKind::Limit, message));
        }
        while self.synthesiser.now() < until {
            self.synthesiser.render(self.synthesiser.now() + PIECE, &mut self.samples);
            self.write_samples()?;
        }
        Ok(())
    }

    /// Writes the rest and half a second more, and completes the file.
    pub fn finish(mut self, machine: &mut dyn Machine) -> Result<(), Diagnostic> {
        self.catch_up(machine)?;
        machine.stop_sound_log();
        self.synthesiser.sustain(TAIL, &mut self.samples);
        self.write_samples()?;
        self.writer.finalize().map_err(cannot_write)
    }

    fn write_samples(&mut self) -> Result<(), Diagnostic> {
        let mut writer = self.writer.get_i16_writer(self.samples.len() as u32);
        self.samples.drain(..).for_each(|sample| writer.write_sample(sample));
        writer.flush().map_err(cannot_write)
    }
}

fn cannot_write(error: hound::Error) -> Diagnostic {
    Diagnostic::error(DiagnosticKind::Io, format!("cannot write the WAV file: {error}"))
}
