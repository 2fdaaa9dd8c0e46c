//! The keyboard, the joystick and waiting for them.

use octant_machine::{Input, Joystick, Key, Keystroke, Machine, PeriodTime, Stop};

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

#[test]
fn a_loop_that_changes_the_chips_is_not_waiting() {
    let work = ["POKE 53274,50:POKE 53274,200", "POKE 53274,50", "SOUND 0,50,10,8:SOUND 0,60,10,8"];
    for work in work.into_iter().chain(["POKE 53279,0", "POKE 77,128"]) {
        let mut machine = load(&format!("10 {work}:IF PEEK(764)=255 THEN 10"));
        assert_eq!(after(&mut *machine, 5), Stop::Deadline, "{work}");
    }
    for work in ["SOUND 0,50,10,8", "POKE 53248,100", "POKE 712,50", "POKE 77,0"] {
        let mut machine = load(&format!("10 {work}:IF PEEK(764)=255 THEN 10"));
        assert_eq!(after(&mut *machine, 5), Stop::WaitingForKey, "{work}");
    }
}

#[test]
fn a_loop_that_the_vertical_blank_will_end_is_not_waiting() {
    assert_eq!(run("10 POKE 632,7\n20 IF STICK(0)=7 THEN 20").stop, Stop::Ended);
}

#[test]
fn a_program_waits_only_while_its_interrupts_change_nothing() {
    let routines = [
        ("INC 712", Stop::Deadline),
        ("LDA 20\nSTA $D01A", Stop::Deadline),
        ("LDA #16\nSTA $D201\nLDA #31\nSTA $D201", Stop::Deadline),
        ("LDA #50\nSTA $D01A", Stop::WaitingForKey),
        ("INC 203\nDEC 203", Stop::WaitingForKey),
    ];
    for wait in ["IF PEEK(764)=255 THEN 20", "OPEN #1,4,0,\"K:\":GET #1,K"] {
        for (routine, stop) in &routines {
            let listing = format!("10 POKE 66,1:POKE 548,0:POKE 549,6:POKE 66,0\n20 {wait}");
            let mut machine = load_with_code(&listing, &format!("{routine}\nJMP $E462"));
            assert_eq!(&after(&mut *machine, 5), stop, "{wait} with {routine}");
            machine.input(Input::Press(Key::Enter.into()));
            assert_eq!(after(&mut *machine, 1), Stop::Ended);
        }
    }
}

#[test]
fn break_stops_a_program_unless_it_is_disabled() {
    let stop_after_break = |listing: &str| {
        let mut machine = load(listing);
        after(&mut *machine, 1);
        machine.input(Input::Press(Key::Function(7).into()));
        after(&mut *machine, 1)
    };
    for statement in ["GOTO 20", "INPUT X", "? 1:GOTO 20"] {
        assert_eq!(stop_after_break(&format!("10 TRAP 10\n20 {statement}")), Stop::Ended);
    }
    assert_eq!(stop_after_break("10 POKE 16,64:POKE 53774,64\n20 GOTO 20"), Stop::Deadline);
}

#[test]
fn control_1_pauses_output_and_lets_it_go_on() {
    let mut machine = load("10 ? 1:GOTO 10");
    for stop in [Stop::WaitingForKey, Stop::Deadline] {
        machine.input(Input::Press(Keystroke { key: Key::Char('1'), control: true, alt: false }));
        assert_eq!(after(&mut *machine, 1), stop);
    }
}

#[test]
fn a_key_goes_through_the_programs_own_interrupt_routine() {
    let listing = "10 POKE 520,0:POKE 521,6\n20 IF PEEK(764)=255 THEN 20\n30 ? PEEK(203),PEEK(764)";
    let run = Run::new(load_with_code(listing, "LDA $D209\nSTA 203\nJMP $FC19"), "a");
    assert_eq!(run.machine.output(), "63        63\n");
}

/// What a program prints once it has been given some inputs while it waits for `condition` to end.
fn reading(condition: &str, values: &str, inputs: &[Input]) -> String {
    let mut machine = load(&format!("10 IF {condition} THEN 10\n20 ? {values}"));
    assert_eq!(after(&mut *machine, 1), Stop::WaitingForKey);
    inputs.iter().for_each(|&input| machine.input(input));
    assert_eq!(after(&mut *machine, 1), Stop::Ended);
    machine.output().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_second_joystick_is_a_game_pad_or_letters() {
    let values = "STICK(0),STICK(1),STRIG(0),STRIG(1),PEEK(54016),PEEK(53265),PEEK(764)";
    let state = Joystick { up: true, right: true, trigger: true, ..Joystick::default() };
    let keys = ['w', 'D', 'f'].map(|letter| Input::Press(Key::Char(letter).into()));
    for inputs in [&[Input::Joystick { port: 1, state }][..], &keys] {
        assert_eq!(reading("STICK(1)=15", values, inputs), "15 6 1 0 111 0 255");
    }
}

#[test]
fn paddles_are_set_directly_or_follow_the_mouse() {
    let paddle = Input::Paddle { number: 3, position: 40, trigger: true };
    let values = "PADDLE(3),PTRIG(2),PTRIG(3),STICK(1)";
    assert_eq!(reading("PADDLE(3)=228", values, &[paddle]), "40 1 0 7");
    let mouse = Input::Mouse { x: 335, y: 0, buttons: 1 };
    let values = "PADDLE(0),PADDLE(1),PTRIG(0),PTRIG(1)";
    assert_eq!(reading("PTRIG(0)", values, &[mouse]), "1 228 0 1");
    let inputs = [mouse, Input::Press(Key::Up.into())];
    assert_eq!(reading("STICK(0)=15", "STICK(0)", &inputs), "14");
}

#[test]
fn lines_that_a_program_drives_read_back_as_it_drives_them() {
    assert_eq!(output("10 POKE 54286,0:POKE 53279,1:? PEEK(53279)"), "14\n");
    let outputs =
        "10 POKE 54018,56:POKE 54016,255:POKE 54018,60:POKE 54016,165:X=2^2:? STICK(0);STICK(1)";
    assert_eq!(output(outputs), "510\n");
}
