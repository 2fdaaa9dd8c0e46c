//! The keyboard, the joystick and waiting for them.

use octant_machine::{Input, Key, Machine, PeriodTime, Stop};

use crate::support::*;

fn typing(listing: &str, keys: &str) -> String {
    let run = Run::new(load(listing), keys);
    assert_eq!(run.stop, Stop::Ended);
    run.machine.output()
}

fn after(machine: &mut dyn Machine, seconds: u64) -> Stop {
    machine.run_until(machine.now() + PeriodTime::from_secs(seconds))
}

#[test]
fn input_reads_numbers_and_a_string_with_commas() {
    let listing = "10 DIM A$(20):INPUT X,Y,A$:? X+Y;A$";
    assert_eq!(typing(listing, "1,2,a, b\n"), "?3A, B\n");
    assert_eq!(typing(listing, "1\n2\nc\n"), "???3C\n");
    assert_eq!(Run::new(load(listing), "x\n").error(), (8, 10));
}

#[test]
fn input_reads_what_is_on_the_screen_after_editing() {
    let run = Run::new(load("10 ? \"AGE\";:INPUT #16,X:? X"), "13\u{8}2\n");
    assert_eq!(run.machine.text_screen()[..2], ["  AGE12", "  12"]);
}

#[test]
fn a_line_typed_all_at_once_loses_nothing() {
    let mut machine = load("10 INPUT X:? X");
    assert_eq!(after(&mut *machine, 1), Stop::WaitingForKey);
    "1983\n".chars().for_each(|key| machine.input(Input::Press(Key::typing(key).into())));
    assert_eq!((after(&mut *machine, 1), machine.output().as_str()), (Stop::Ended, "?1983\n"));
}

#[test]
fn get_gives_atascii_and_764_the_key_code() {
    assert_eq!(typing("10 OPEN #1,4,0,\"K:\":GET #1,A:GET #1,B:? A,B", "a\n"), "65        155\n");
    assert_eq!(
        typing("10 OPEN #1,4,0,\"K:\":POKE 702,0:GET #1,A:GET #1,B:? A,B", "aA"),
        "97        65\n"
    );
    assert_eq!(typing("10 K=PEEK(764):IF K=255 THEN 10\n20 ? K", "A"), "63\n");
    assert_eq!(typing("10 K=PEEK(764):POKE 764,255:IF K=255 THEN 10\n20 ? K", " "), "33\n");
}

#[test]
fn a_wait_is_announced_once_and_then_lets_the_clock_pass() {
    let mut machine = load("10 IF PEEK(764)=255 THEN 10\n20 ? PEEK(19)");
    assert_eq!(after(&mut *machine, 60), Stop::WaitingForKey);
    assert!(machine.now() < PeriodTime::from_millis(50) && machine.wants_key());
    let passes = machine.counters().iterations;
    assert_eq!(after(&mut *machine, 60), Stop::WaitingForKey);
    assert_eq!(machine.counters().iterations, passes);
    machine.input(Input::Press(Key::Char('x').into()));
    // A minute is 3,595 frames, or 14 times 256.
    assert_eq!((after(&mut *machine, 1), machine.output().as_str()), (Stop::Ended, "14\n"));
}

#[test]
fn a_loop_that_does_more_than_poll_is_not_waiting() {
    for work in ["N=N+1", "POKE 712,PEEK(20)", "X=RND(0)", "? ;\"\";:PUT #6,32:POSITION 2,2"] {
        let mut machine = load(&format!("5 GRAPHICS 1\n10 {work}:IF PEEK(764)=255 THEN 10"));
        assert_eq!(after(&mut *machine, 5), Stop::Deadline, "{work}");
        assert!(machine.wants_key());
    }
    assert_eq!(run("10 GOSUB 20:GOSUB 20:GOSUB 20:END\n20 K=PEEK(764):RETURN").stop, Stop::Ended);
}

#[test]
fn machine_code_that_polls_is_waiting_too() {
    let code = "PLA\nLOOK LDA 764\nCMP #255\nBEQ LOOK\nSTA 212\nLDA #0\nSTA 213\nRTS";
    assert_eq!(run_with_code("10 ? USR(1536)", code).stop, Stop::WaitingForKey);
    assert_eq!(Run::new(load_with_code("10 ? USR(1536)", code), "l").machine.output(), "0\n");
}

#[test]
fn arrows_are_the_joystick_and_function_keys_the_console() {
    let mut machine = load(
        "10 IF STICK(0)=15 THEN 10
         20 ? STICK(0);\" \";STRIG(0);\" \";PEEK(53279);\" \";PEEK(764)
         30 IF STICK(0)<>15 THEN 30",
    );
    assert_eq!(after(&mut *machine, 1), Stop::WaitingForKey);
    let keys = [Key::Up, Key::Right, Key::Control, Key::Function(4)];
    keys.into_iter().for_each(|key| machine.input(Input::Press(key.into())));
    assert_eq!(
        (after(&mut *machine, 1), machine.output().as_str()),
        (Stop::WaitingForKey, "6 0 6 255\n")
    );
    keys.into_iter().for_each(|key| machine.input(Input::Release(key)));
    assert_eq!(after(&mut *machine, 1), Stop::Ended);
}

#[test]
fn enter_and_space_serve_a_program_that_wants_only_start_or_the_trigger() {
    assert_eq!(
        typing("10 IF PEEK(53279)<>6 THEN 10\n20 IF STRIG(0) THEN 20\n30 ? PEEK(764)", "\n "),
        "255\n"
    );
}
