//! The PC's speaker against DOSBox's capture of the real compiler's executables.

use std::ops::Range;

use octant_machine::{Setup, Source};

use crate::analysis::*;

fn reference(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/reference/pascal/sound");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}

/// From the first edge to the last of each stretch that has 60 ms of silence around it.
fn tones(samples: &[i16]) -> Vec<Range<usize>> {
    let is_edge = |&at: &usize| samples[at].abs_diff(samples[at - 1]) > 150;
    let edges: Vec<usize> = (1..samples.len()).filter(is_edge).collect();
    let stretches = edges.chunk_by(|one, next| ((next - one) as f64) < 0.06 * RATE);
    let tones = stretches.map(|edges| edges[0]..edges[edges.len() - 1]);
    tones.filter(|tone| tone.len() as f64 > 0.05 * RATE).collect()
}

#[test]
fn tones_clicks_and_pulse_widths_have_the_measured_pitches_and_times() {
    let table = reference("tones.tsv");
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 17);
    for rows in rows.chunk_by(|one, next| one[0] == next[0]) {
        let name = format!("{}.pas", rows[0][0]);
        let source = Source::new(&name, &reference(&name));
        let samples = record_machine(octant_pascal::load(&source, &Setup::default()).unwrap());
        let tones = tones(&samples);
        assert_eq!(tones.len(), rows.len(), "{name}");
        let milliseconds = |samples: usize| samples as f64 * 1000.0 / RATE;
        let mut last_hertz = f64::INFINITY;
        for (at, (tone, row)) in tones.iter().zip(rows).enumerate() {
            let [length, hertz] = [row[2], row[3]].map(|cell| cell.parse::<f64>().unwrap());
            let pitch = Spectrum::of(&samples[tone.clone()]).pitch();
            assert!((pitch - hertz).abs() < 0.4, "{name}: {pitch} Hz, not {row:?}");
            // The first and last edges depend on the phase at which DOSBox's wave happens to be.
            let slack = |hertz: f64| 1.0 + 1500.0 / hertz;
            let ours = milliseconds(tone.len());
            assert!((ours - length).abs() < slack(hertz), "{name}: {ours} ms, not {row:?}");
            if let Ok(step) = row[1].parse::<f64>() {
                let ours = milliseconds(tone.start - tones[at - 1].start);
                let slack = slack(hertz.min(last_hertz));
                assert!((ours - step).abs() < slack, "{name}: after {ours} ms, not {row:?}");
            }
            last_hertz = hertz;
        }
    }
}
