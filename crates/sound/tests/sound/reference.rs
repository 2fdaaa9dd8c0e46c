//! The Atari's sound against what was measured with the real ROMs.

use octant_machine::{PeriodTime, SoundRegister};

use crate::analysis::*;

const FRAME_SECONDS: f64 = 29_868.0 / 1_789_772.5;
const CONSOL: u16 = 53279;

fn reference(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/reference/atari/sound");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}

fn rows(name: &str) -> Vec<Vec<String>> {
    let cells = |row: &str| row.split('\t').map(str::to_owned).collect();
    reference(name).lines().skip(1).map(cells).collect()
}

fn cases() -> impl Iterator<Item = (String, String)> {
    rows("cases.tsv").into_iter().map(|row| (row[0].clone(), reference(&format!("{}.lst", row[0]))))
}

/// Each write's time in seconds, address and value.
type Write = (f64, u16, u16);

fn writes_of(listing: &str) -> Vec<Write> {
    let mut machine = load(listing);
    machine.take_sound();
    machine.run_until(PeriodTime::from_secs(60));
    let address = |register| match register {
        SoundRegister::Pokey(offset) => 53760 + u16::from(offset),
        _ => CONSOL,
    };
    let writes = machine.take_sound().writes.into_iter();
    writes.map(|write| (write.at.as_secs_f64(), address(write.register), write.value)).collect()
}

/// When each burst of the speaker's movements begins and ends, and how many it has.
fn bursts(writes: &[Write]) -> Vec<(f64, f64, usize)> {
    let bursts = writes.chunk_by(|one, next| next.0 - one.0 < 0.1);
    bursts.map(|burst| (burst[0].0, burst[burst.len() - 1].0, burst.len())).collect()
}

#[test]
fn the_registers_are_written_as_measured_within_a_frame() {
    for (name, listing) in cases() {
        let parse = |row: &Vec<String>| -> Write {
            (row[0].parse().unwrap(), row[1].parse().unwrap(), row[2].parse().unwrap())
        };
        let measured = rows(&format!("{name}.writes.tsv")).iter().map(parse).collect();
        let [(our_speaker, ours), (speaker, measured)]: [(Vec<_>, Vec<_>); 2] =
            [writes_of(&listing), measured]
                .map(|writes: Vec<_>| writes.into_iter().partition(|write| write.1 == CONSOL));
        assert_eq!(ours.len(), measured.len(), "{name}");
        let mut worst = 0.0_f64;
        for (ours, measured) in ours.into_iter().zip(measured) {
            assert_eq!((ours.1, ours.2), (measured.1, measured.2), "{name} at {}", measured.0);
            worst = worst.max((ours.0 - measured.0).abs());
        }
        // Which of the bell's writes the vertical blank comes between depends on the beam at RUN.
        assert_eq!(bursts(&our_speaker).len(), bursts(&speaker).len(), "{name}");
        for (ours, measured) in bursts(&our_speaker).into_iter().zip(bursts(&speaker)) {
            assert!(ours.2.abs_diff(measured.2) * 50 < measured.2, "{ours:?}, not {measured:?}");
            worst = worst.max((ours.0 - measured.0).abs()).max((ours.1 - measured.1).abs());
        }
        println!("{name}: times within {:.1} ms", worst * 1e3);
        assert!(worst < FRAME_SECONDS, "{name} has a write {worst} s from its time");
    }
}

#[test]
fn each_tone_has_the_measured_pitch_and_level() {
    let full_volume = rms(&record("10 SOUND 0,121,10,15:STOP")[4800..]);
    let (mut faults, mut worst_pitch, mut worst_level) = (Vec::new(), 0.0_f64, 0.0_f64);
    for (name, listing) in cases() {
        let samples = record(&listing);
        for row in rows(&format!("{name}.tones.tsv")) {
            // Our times may differ by some milliseconds, so more is trimmed than in the measurement.
            let place = |cell: usize, trim: f64| {
                ((row[cell].parse::<f64>().unwrap() + trim) * RATE) as usize
            };
            let tone = &samples[place(0, 0.005)..place(1, -0.005)];
            let (level, spectrum) = (rms(tone) / full_volume, Spectrum::of(tone));
            let level_error = (level - row[3].parse::<f64>().unwrap()).abs();
            let pitch_error = match row[2].as_str() {
                "0" => 0.0,
                "noise" => f64::from(spectrum.share_of_peak() >= 0.08),
                strongest => (row[4].split_terminator(',').chain([strongest]))
                    .map(|hertz| (spectrum.pitch() / hertz.parse::<f64>().unwrap() - 1.0).abs())
                    .fold(f64::INFINITY, f64::min),
            };
            if pitch_error > 0.01 || level_error > 0.06 {
                faults
                    .push(format!("{name}: {:.1} Hz at {level:.3}, not {row:?}", spectrum.pitch()));
            }
            (worst_pitch, worst_level) =
                (worst_pitch.max(pitch_error), worst_level.max(level_error));
        }
    }
    println!("pitches within {:.2}%, levels within {worst_level:.3}", worst_pitch * 100.0);
    assert!(faults.is_empty(), "{faults:#?}");
}
