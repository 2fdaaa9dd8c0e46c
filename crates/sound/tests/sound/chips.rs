//! What the measured programs do not cover, against the chips' arithmetic.

use octant_machine::SoundRegister::{self, Pokey, SpeakerPort, TimerCount, TimerMode};

use crate::analysis::*;

const ATARI_HERTZ: f64 = 1_789_772.5;
const PC_HERTZ: f64 = 1_193_181.67;

/// AUDCTL, SKCTL, and the divisor and control of each voice.
fn pokey(audctl: u16, skctl: u16, voices: &[u16]) -> Vec<i16> {
    let writes = [(8, audctl), (15, skctl)].into_iter().chain((0..).zip(voices.iter().copied()));
    play(writes.map(|(offset, value)| (0.0, Pokey(offset), value)))
}

fn at_start(writes: &[(SoundRegister, u16)]) -> impl Iterator<Item = (f64, SoundRegister, u16)> {
    writes.iter().map(|&(register, value)| (0.0, register, value))
}

#[test]
fn the_second_pair_of_voices_is_clocked_and_joined_as_the_first() {
    assert_pitch(&pokey(0x20, 3, &[0, 0, 0, 0, 200, 0xA8]), ATARI_HERTZ / 2.0 / 204.0);
    assert_pitch(&pokey(0x28, 3, &[0, 0, 0, 0, 0xE8, 0, 3, 0xA8]), ATARI_HERTZ / 2.0 / 1007.0);
    assert_pitch(&pokey(0x08, 3, &[0, 0, 0, 0, 43, 0, 1, 0xA8]), ATARI_HERTZ / 56.0 / 300.0);
}

#[test]
fn the_low_half_of_a_joined_pair_runs_out_every_256_counts() {
    assert_pitch(&pokey(0x50, 3, &[249, 0xA8, 7, 0]), ATARI_HERTZ / 512.0);
}

#[test]
fn nine_bit_noise_repeats_after_511_counts_and_seventeen_bit_noise_does_not() {
    let share = |audctl| {
        Spectrum::of(&pokey(audctl, 3, &[60, 0x88])).share_of_harmonics(ATARI_HERTZ / 64.0 / 511.0)
    };
    assert!(share(0xC0) > 0.99 && share(0x40) < 0.3);
}

#[test]
fn a_filter_gives_the_beat_of_two_timers_and_silence_if_they_agree() {
    let tone = |divisor: f64| ATARI_HERTZ / 28.0 / (divisor + 1.0);
    for (audctl, voices) in [(4, [19, 0xA8, 0, 0, 20, 0, 0, 0]), (2, [0, 0, 19, 0xA8, 0, 0, 20, 0])]
    {
        let spectrum = Spectrum::of(&pokey(audctl, 3, &voices));
        assert!(spectrum.share_at(tone(19.0) - tone(20.0)) > 0.15, "AUDCTL {audctl}");
        assert!(spectrum.share_at(tone(19.0) / 2.0) < 0.01);
    }
    assert!(rms(&pokey(4, 3, &[19, 0xA8, 0, 0, 19, 0])) < 1.0);
}

#[test]
fn holding_pokey_stops_all_but_the_fast_clock() {
    assert!(rms(&pokey(0, 0, &[60, 0xA8])) < 1.0);
    assert_pitch(&pokey(0x40, 0, &[200, 0xA8]), ATARI_HERTZ / 2.0 / 204.0);
}

#[test]
fn with_two_tones_the_faster_timer_restarts_the_slower() {
    let samples = pokey(0, 0x0B, &[5, 0xA8, 7, 0xA8]);
    assert_pitch(&samples, ATARI_HERTZ / 56.0 / 6.0);
    assert!(Spectrum::of(&samples).share_at(ATARI_HERTZ / 56.0 / 8.0) < 0.001);
}

#[test]
fn high_tones_have_no_aliases_and_those_beyond_hearing_are_silent() {
    let hertz = ATARI_HERTZ / 2.0 / 134.0;
    assert!(Spectrum::of(&pokey(0x40, 3, &[130, 0xAF])).share_of_harmonics(hertz) > 0.999);
    let full_volume = rms(&pokey(0, 3, &[121, 0xAF]));
    assert!(rms(&pokey(0x40, 3, &[10, 0xAF])) < full_volume / 100.0);
}

#[test]
fn the_pcs_square_wave_needs_both_bits_of_the_port() {
    let tone = |port| play(at_start(&[(TimerMode, 3), (TimerCount, 2712), (SpeakerPort, port)]));
    assert_pitch(&tone(3), PC_HERTZ / 2712.0);
    assert!([0, 1, 2].into_iter().all(|port| rms(&tone(port)) < 1.0));
}

#[test]
fn a_count_that_is_written_again_and_again_does_not_disturb_the_wave() {
    let start = [(TimerMode, 3), (SpeakerPort, 3)];
    let counts = (0..5000).map(|step| (f64::from(step) / 5000.0, TimerCount, 11_932));
    assert_pitch(&play(at_start(&start).chain(counts)), PC_HERTZ / 11_932.0);
}

#[test]
fn the_speaker_follows_the_data_bit_while_the_gate_is_off() {
    let steps = (0..600).map(|step| (f64::from(step) / 600.0, SpeakerPort, step % 2 * 2));
    assert_pitch(&play(at_start(&[(TimerMode, 3), (TimerCount, 1000)]).chain(steps)), 300.0);
}

#[test]
fn pulse_widths_play_sampled_sound() {
    let width = |at: f64| (33.0 + 30.0 * (std::f64::consts::TAU * 500.0 * at).sin()) as u16;
    let times = || (0..18_000).map(|step| f64::from(step) / 18_000.0);
    let by_count = times().map(|at| (at, TimerCount, width(at)));
    let by_gate = times()
        .flat_map(|at| [(at, TimerCount, width(at)), (at, SpeakerPort, 2), (at, SpeakerPort, 3)]);
    for samples in [
        play(at_start(&[(TimerMode, 0), (SpeakerPort, 3)]).chain(by_count)),
        play(at_start(&[(TimerMode, 1), (SpeakerPort, 3)]).chain(by_gate)),
    ] {
        assert_pitch(&samples, 500.0);
        assert!(Spectrum::of(&samples).share_at(500.0) > 0.6);
    }
}
