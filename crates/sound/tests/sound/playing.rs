//! Following a machine: in slices, across seeks, and after its end.

use octant_machine::{PeriodTime, SoundRegister, Timeline};
use octant_sound::Synthesiser;
use proptest::prelude::*;

use crate::analysis::*;

const TUNE: &str = "10 FOR P=40 TO 240 STEP 40:SOUND 0,P,10,8:SOUND 1,P/4,8,3:FOR W=1 TO 200:NEXT W
    20 NEXT P:? CHR$(253)";

fn millis(millis: u64) -> PeriodTime {
    PeriodTime::from_millis(millis)
}

#[test]
fn playing_frame_by_frame_gives_the_samples_of_the_wav_file() {
    let (mut machine, mut synthesiser, mut samples) =
        (load(TUNE), Synthesiser::default(), Vec::new());
    synthesiser.feed(machine.take_sound());
    for frame in 1..200 {
        machine.run_until(millis(17 * frame));
        assert!(!synthesiser.feed(machine.take_sound()));
        synthesiser.render(millis(17 * frame), &mut samples);
    }
    assert!(samples.len() > 130_000 && record(TUNE).starts_with(&samples));
}

#[test]
fn after_a_seek_the_tone_that_was_set_before_it_sounds() {
    let mut timeline =
        Timeline::new(load("10 SOUND 0,121,10,8\n20 GOTO 20"), 1 << 20, Default::default);
    let mut synthesiser = Synthesiser::default();
    timeline.seek(millis(5000));
    synthesiser.feed(timeline.take_sound());
    timeline.seek(millis(2000));
    assert!(synthesiser.feed(timeline.take_sound()));
    timeline.seek(millis(3000));
    assert!(!synthesiser.feed(timeline.take_sound()));
    let mut samples = Vec::new();
    synthesiser.render(millis(3000), &mut samples);
    assert!(samples.len().abs_diff(48_000) < 300);
    assert_pitch(&samples, 1_789_772.5 / 56.0 / 122.0);
}

#[test]
fn a_tone_is_sustained_while_time_stands_and_later_writes_keep_their_times() {
    let (mut synthesiser, mut samples) = (Synthesiser::default(), Vec::new());
    let port = SoundRegister::SpeakerPort;
    let start = [(SoundRegister::TimerMode, 3), (SoundRegister::TimerCount, 1193), (port, 3)];
    synthesiser.feed(update(start.map(|(register, value)| (0.0, register, value))));
    synthesiser.sustain(millis(3000), &mut samples);
    assert!(synthesiser.is_sounding() && synthesiser.now() == millis(1000));
    synthesiser
        .feed(octant_machine::SoundUpdate { until: millis(2000), ..update([(1.5, port, 0)]) });
    synthesiser.render(millis(2000), &mut samples);
    assert_eq!(samples.len(), 4 * 48_000);
    assert_pitch(&samples[..168_000], 1000.15);
    assert!(rms(&samples[163_200..168_000]) > 4000.0 && rms(&samples[172_800..]) < 1.0);
    assert!(!synthesiser.is_sounding());
}

#[test]
fn the_built_in_circle_is_heard_as_a_nearly_pure_tone() {
    let samples = record(include_str!("../../../../archive/atari/heard.lst"));
    let tone = &samples[samples.len() - 96_000..][..48_000];
    let hertz = 1_789_772.5 / 114.0 / 32.0;
    assert_pitch(tone, hertz);
    assert!(Spectrum::of(tone).share_at(hertz) > 0.98);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(48),
        cases: 60,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_writes_give_the_same_samples_however_they_are_sliced(
        writes in prop::collection::vec((0.0..0.2, 0..16u8, any::<u8>()), 0..120),
        slices in prop::collection::vec(1..200_000_000u64, 0..8),
    ) {
        let register = |number| match number {
            10 => SoundRegister::Console,
            11 | 12 => SoundRegister::SpeakerPort,
            13 => SoundRegister::TimerMode,
            14 => SoundRegister::TimerCount,
            offset => SoundRegister::Pokey(offset),
        };
        let writes = update(writes.into_iter().map(|(at, number, value)| (at, register(number), value.into())));
        let [whole, sliced] = [Vec::new(), slices].map(|slices| {
            let (mut synthesiser, mut samples) = (Synthesiser::default(), Vec::new());
            synthesiser.feed(writes.clone());
            for nanos in slices.into_iter().chain([200_000_000]) {
                synthesiser.render(PeriodTime::from_nanos(nanos), &mut samples);
            }
            samples
        });
        prop_assert_eq!(whole.len(), 9600);
        prop_assert!(whole == sliced);
    }
}
