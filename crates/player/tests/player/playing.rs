//! One entry on show: speed, seeks, keys and parameters.

use octant_archive::{Cue, Overrides};
use octant_machine::{Direction, Input, Key, PeriodTime, Stop, Stride};
use octant_player::{Command, EntryPlayer, Playback, RunResult, Speed, TIME_LIMIT};

use crate::support::*;

const COUNTER: &str = "10 GRAPHICS 8:COLOR 1\n20 PLOT I,0:I=I+0.001:GOTO 20\n";
const ECHO: &str = "10 OPEN #1,4,0,\"K:\"\n20 GET #1,K:PRINT CHR$(K);:GOTO 20\n";

fn play(text: &str, cue: Cue) -> EntryPlayer {
    open(&archive(&[("a.lst", text)]), "a.lst", cue)
}

fn playback(player: &mut EntryPlayer) -> &mut Playback {
    &mut player.run_mut().unwrap().playback
}

fn send(player: &mut EntryPlayer, commands: impl IntoIterator<Item = Command>) {
    commands.into_iter().for_each(|command| playback(player).execute(command));
    settle_entry(player);
}

fn play_a_second(player: &mut EntryPlayer) {
    for _ in 0..50 {
        player.advance(FRAME);
    }
}

fn typing(character: char) -> [Command; 2] {
    let key = Key::Char(character);
    [Input::Press(key.into()), Input::Release(key)].map(Command::Input)
}

fn output(player: &mut EntryPlayer) -> String {
    playback(player).lane().machine().output().trim_end().to_owned()
}

#[test]
fn the_clock_follows_real_time_at_the_chosen_speed() {
    let mut player = play(COUNTER, Cue::default());
    let mut passed_in_a_second = |command| {
        playback(&mut player).execute(command);
        let before = playback(&mut player).clock();
        play_a_second(&mut player);
        playback(&mut player).clock() - before
    };
    assert_eq!(passed_in_a_second(Command::SetSpeed(Speed::PERIOD)), PeriodTime::from_secs(1));
    assert_eq!(passed_in_a_second(Command::Faster), PeriodTime::from_secs(2));
    assert_eq!(passed_in_a_second(Command::PlayOrPause), PeriodTime::ZERO);
    assert!(!player.needs_frame());
}

#[test]
fn a_brief_drawing_is_slowed_until_it_is_done_or_a_speed_is_chosen() {
    let mut player = open(&built_in(), "program6", Cue::default());
    assert!(matches!(playback(&mut player).speed(), Speed::Times(factor) if factor < 0.1));
    settle_entry(&mut player);
    assert!(playback(&mut player).is_over());

    let mut player = open(&built_in(), "program6", Cue::default());
    send(&mut player, [Command::SetSpeed(Speed::Times(5.0))]);
    assert_eq!(playback(&mut player).speed(), Speed::Times(5.0));
}

#[test]
fn a_long_seek_leaves_the_frame_and_arrives_where_playing_would() {
    let (mut player, goal) = (play(COUNTER, Cue::default()), PeriodTime::from_secs(80));
    playback(&mut player).execute(Command::Seek(goal));
    assert!(playback(&mut player).lane().timeline().now() < PeriodTime::from_secs(5));
    assert_eq!(playback(&mut player).clock(), goal);
    assert!(playback(&mut player).is_seeking() && !player.needs_frame());
    settle(|| {
        playback(&mut player).trace_selected();
        player.advance(FRAME) | player.needs_frame()
    });

    let mut straight = player.listing().load(&Overrides::default()).unwrap().machine;
    straight.run_until(goal);
    let playback = playback(&mut player);
    assert_eq!(playback.lane().machine().state_hash(), straight.state_hash());
    assert_eq!(**playback.lane().frame(), straight.frame());
    assert_eq!((playback.trace_progress(), playback.is_playing()), (None, false));
}

#[test]
fn a_later_seek_replaces_one_under_way() {
    let mut player = play(COUNTER, Cue::default());
    send(&mut player, [3000, 2].map(|seconds| Command::Seek(PeriodTime::from_secs(seconds))));
    let playback = playback(&mut player);
    assert_eq!(playback.clock(), PeriodTime::from_secs(2));
    assert!(playback.lane().timeline().extent() < PeriodTime::from_secs(100));
}

#[test]
fn steps_that_come_faster_than_frames_are_all_taken() {
    let mut player = play(COUNTER, Cue::default());
    send(&mut player, [Command::Seek(PeriodTime::from_secs(1))]);
    let pixels = |player: &mut EntryPlayer| playback(player).lane().machine().counters().pixels;
    let before = pixels(&mut player);
    send(&mut player, [Command::Step(Direction::Forwards, Stride::Pixel); 5]);
    assert_eq!(pixels(&mut player), before + 5);
    send(&mut player, [Command::Step(Direction::Backwards, Stride::Pixel); 2]);
    assert_eq!(pixels(&mut player), before + 3);
}

#[test]
fn a_breakpoint_pauses_before_each_pass() {
    let mut player = play(
        "10 FOR I=1 TO 3\n20 PRINT I;\n30 NEXT I\n",
        Cue { speed: Some(100.0), ..Cue::default() },
    );
    let sources = playback(&mut player).lane().machine().sources().clone();
    let print = (0..).map(octant_machine::SiteId).find(|&site| sources.line(site) == 2).unwrap();
    send(&mut player, [Command::ToggleBreakpoint(print)]);
    for printed in ["", "1", "12"] {
        assert_eq!(playback(&mut player).lane().running_site(), Some(print));
        assert_eq!(output(&mut player), printed);
        send(&mut player, [Command::PlayOrPause]);
    }
    assert!(playback(&mut player).is_over());
}

#[test]
fn sound_keeps_step_with_the_clock_at_period_speed_only() {
    const SAMPLES_IN_A_MILLISECOND: usize = 48;
    let mut player =
        play("10 SOUND 0,50,10,8:FOR I=1 TO 9:NEXT I:SOUND 0,0,0,0:GOTO 10\n", Cue::default());
    let mut second_after = |command| {
        playback(&mut player).execute(command);
        let frames = (0..50).filter_map(|_| {
            player.advance(FRAME);
            playback(&mut player).take_sound(FRAME)
        });
        let sounds: Vec<_> = frames.collect();
        let samples = sounds.iter().map(|sound| sound.samples.len()).sum::<usize>();
        (
            samples,
            sounds.iter().filter(|sound| sound.is_restart).count(),
            sounds.iter().any(|sound| !sound.is_silent()),
        )
    };
    let (_, restarts, is_heard) = second_after(Command::SetSpeed(Speed::PERIOD));
    assert_eq!((restarts, is_heard), (1, true));
    let (samples, restarts, _) = second_after(Command::SetSpeed(Speed::PERIOD));
    assert!(samples.abs_diff(48_000) <= SAMPLES_IN_A_MILLISECOND && restarts == 0, "{samples}");
    assert_eq!(second_after(Command::Restart).1, 1);
    assert_eq!(second_after(Command::Faster), (0, 0, false));
    second_after(Command::Slower);
    assert_eq!(second_after(Command::Pause), (0, 0, false));
}

#[test]
fn a_brief_program_that_makes_sound_is_not_slowed() {
    let mut player = play("10 SOUND 0,50,10,8:GRAPHICS 8:COLOR 1:PLOT 1,1\n", Cue::default());
    assert_eq!(
        (playback(&mut player).speed(), playback(&mut player).clock()),
        (Speed::PERIOD, PeriodTime::ZERO)
    );
}

#[test]
fn a_joystick_ends_a_wait_for_it() {
    let mut player = play("10 IF STICK(1)=15 THEN 10\n20 PRINT STICK(1)\n", Cue::default());
    settle_entry(&mut player);
    let state = octant_machine::Joystick { up: true, ..Default::default() };
    send(&mut player, [Command::Input(Input::Joystick { port: 1, state })]);
    assert_eq!(output(&mut player), "14");
}

#[test]
fn with_a_game_pad_a_program_sees_its_button_come_up() {
    let listing = "10 IF PEEK(53279)=7 THEN 10\n20 IF PEEK(53279)=6 THEN 20\n30 PRINT 1\n";
    let (mut player, start) = (play(listing, Cue::default()), Key::Function(4));
    settle_entry(&mut player);
    send(&mut player, [Command::Input(Input::Press(start.into()))]);
    send(&mut player, [Command::GiveGamePad, Command::Input(Input::Release(start))]);
    assert_eq!(output(&mut player), "1");
}

#[test]
fn the_present_cue_leads_back_to_the_present() {
    let mut player = play(ECHO, Cue::default());
    settle_entry(&mut player);
    send(&mut player, typing('A'));
    send(&mut player, [Command::SetSpeed(Speed::Times(5.0)), Command::Pause]);
    let cue = player.present_cue();
    assert_eq!((&*cue.keys, cue.speed), ("A", Some(5.0)));
    let mut again = play(ECHO, cue);
    settle_entry(&mut again);
    assert_eq!(output(&mut again), "A");
}

#[test]
fn keys_are_replayed_after_a_seek_and_forgotten_by_a_restart() {
    let mut player = play(ECHO, Cue::default());
    settle_entry(&mut player);
    assert_eq!(*playback(&mut player).lane().timeline().stop(), Stop::WaitingForKey);
    send(&mut player, typing('A'));
    send(&mut player, typing('B'));
    send(&mut player, [Command::SeekPosition(0.0)]);
    assert_eq!(output(&mut player), "");
    send(&mut player, [Command::SeekPosition(1.0)]);
    assert_eq!(output(&mut player), "AB");
    send(&mut player, [Command::Restart]);
    assert_eq!(output(&mut player), "");
}

#[test]
fn the_clock_runs_through_a_wait_only_while_the_program_has_the_keyboard() {
    let mut player = play(ECHO, Cue { speed: Some(1.0), ..Cue::default() });
    settle_entry(&mut player);
    let waiting = playback(&mut player).clock();
    playback(&mut player).execute(Command::GiveKeyboard(true));
    play_a_second(&mut player);
    assert_eq!(playback(&mut player).clock() - waiting, PeriodTime::from_secs(1));
}

#[test]
fn a_cue_types_its_keys_on_the_way_to_its_moment() {
    let mut player = play(ECHO, Cue { keys: "HI".into(), skip_to: Some(30.0), ..Cue::default() });
    settle_entry(&mut player);
    assert_eq!(output(&mut player), "HI");
}

#[test]
fn a_parameter_is_compiled_in_the_background_while_the_last_run_stays() {
    let mut player = open(&built_in(), "program5", Cue::default());
    let radius = |player: &EntryPlayer| player.run().unwrap().listing().value_of("radius");
    player.set_parameter("radius", 20.0);
    assert!(!player.advance(FRAME));
    player.set_parameter("radius", 30.0);
    assert_eq!((radius(&player), player.sliders()[0].value), (Some(50.0), 30.0));
    settle_entry(&mut player);
    assert_eq!(radius(&player), Some(30.0));
}

#[test]
fn only_a_change_to_a_used_file_outdates_a_run() {
    let disk = |include: &str, other: &str| {
        archive(&[("a.pas", "begin {$I k.inc} end."), ("k.inc", include), ("notes.txt", other)])
    };
    for include in ["Write(1)", "does not compile"] {
        let player = open(&disk(include, ""), "a.pas", Cue::default());
        assert!(!player.files().changed_in(&disk(include, "new")));
        assert!(player.files().changed_in(&disk("Write(2)", "")));
    }
}

#[test]
fn dropping_a_task_stops_its_run() {
    use std::sync::{Arc, Mutex};
    let machine = play(COUNTER, Cue::default()).run().unwrap().program().machine;
    let (handle, reached) = (Arc::new(Mutex::new(None)), Arc::new(Mutex::new(None)));
    let (own_handle, result) = (handle.clone(), reached.clone());
    *handle.lock().unwrap() = Some(HOST.start(move |worker| {
        drop(own_handle.lock().unwrap().take());
        *result.lock().unwrap() = Some(RunResult::of(&*machine, TIME_LIMIT, worker).stopped_at);
    }));
    run_background();
    assert_eq!(*reached.lock().unwrap(), Some(PeriodTime::ZERO));
}
