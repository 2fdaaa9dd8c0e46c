//! A program waits for a key only if nothing that can be seen or heard would change.

use octant_machine::{PeriodTime, SoundRegister, Stop};

use crate::load;

fn stop_of(declarations: &str, statements: &str) -> Stop {
    let mut machine = load(&format!(
        "uses Crt, Dos; var n: Word; t: LongInt; c: Char; s: string; Old: procedure; {declarations}
         begin asm mov ax, 13h; int 10h end; {statements} end."
    ));
    machine.run_until(PeriodTime::from_secs(2))
}

fn with_handler(body: &str, statements: &str) -> [Stop; 2] {
    [("$1C", ""), ("8", "asm pushf end; Old;")].map(|(vector, chain)| {
        stop_of(
            &format!("procedure Tick; interrupt; begin {chain} {body} end;"),
            &format!("GetIntVec({vector}, @Old); SetIntVec({vector}, @Tick); {statements}"),
        )
    })
}

#[test]
fn a_polling_loop_that_changes_anything_is_not_waiting() {
    let bodies = [
        "Port[$3C8] := 0; Port[$3C9] := 9; Port[$3C9] := 0; Port[$3C9] := 0",
        "asm mov ax, 1001h; mov bh, 4; int 10h end",
        "n := Port[$3DA]; Port[$3C0] := $33; Port[$3C0] := 2",
        "PortW[$3D4] := $500D",
        "Sound(440); Sound(880)",
        "Port[$61] := Port[$61] xor 2",
        "Mem[$A000:0] := 1; Mem[$A000:0] := 0",
        // These do nothing for a while, and then depend on the beam or the time.
        "if Port[$3DA] and 8 <> 0 then Inc(Mem[$A000:0])",
        "if Mem[$40:$6C] and 15 = 15 then Inc(Mem[$A000:0])",
        "Move(Mem[$40:$6C], t, 4); if t and 15 = 15 then Inc(Mem[$A000:0]); t := 0",
        "asm xor ah, ah; int 1Ah; xor dx, dx end",
    ];
    for body in bodies {
        for poll in ["KeyPressed", "Port[$60] = 1", "MemW[$40:$1A] <> MemW[$40:$1C]"] {
            assert_eq!(
                stop_of("", &format!("repeat {body} until {poll}")),
                Stop::Deadline,
                "{body}"
            );
        }
    }
}

#[test]
fn a_polling_loop_that_changes_nothing_is_waiting() {
    let retrace = "repeat until Port[$3DA] and 8 = 0; repeat until Port[$3DA] and 8 <> 0";
    for body in ["", "n := 5", "Delay(10)", retrace] {
        for poll in ["KeyPressed", "MemW[$40:$1A] <> MemW[$40:$1C]"] {
            assert_eq!(
                stop_of("", &format!("repeat {body} until {poll}")),
                Stop::WaitingForKey,
                "{body}"
            );
        }
    }
}

#[test]
fn a_timer_handler_that_draws_sounds_or_counts_keeps_the_program_going() {
    let bodies = [
        "Inc(Mem[$A000:0])",
        "Port[$3C6] := not Port[$3C6]",
        "Port[$61] := Port[$61] xor 3",
        "Inc(n); if n = 1000 then Mem[$A000:0] := 1",
    ];
    for body in bodies {
        for wait in [
            "c := ReadKey",
            "ReadLn(s)",
            "asm xor ah, ah; int 16h end",
            "repeat until KeyPressed or (n = 999)",
        ] {
            assert_eq!(
                with_handler(body, wait),
                [Stop::Deadline, Stop::Deadline],
                "{body}; {wait}"
            );
        }
    }
}

#[test]
fn a_read_waits_under_a_timer_handler_that_does_nothing() {
    for wait in ["c := ReadKey", "ReadLn(s)", "asm xor ah, ah; int 16h end"] {
        assert_eq!(
            with_handler("n := 1", wait),
            [Stop::WaitingForKey, Stop::WaitingForKey],
            "{wait}"
        );
    }
}

#[test]
fn the_speaker_is_logged_with_the_time_of_each_write() {
    let mut machine = load(
        "uses Crt; begin Sound(1000); Delay(100); NoSound; Port[$43] := $90; Port[$42] := 30 end.",
    );
    machine.take_sound();
    assert_eq!(machine.run_until(PeriodTime::from_secs(1)), Stop::Ended);
    let writes = machine.take_sound().writes;
    let find = |register, value| {
        writes.iter().rfind(|write| (write.register, write.value) == (register, value)).unwrap().at
    };
    let lasted = find(SoundRegister::SpeakerPort, 0) - find(SoundRegister::SpeakerPort, 3);
    assert!((0.1..0.101).contains(&lasted.as_secs_f64()), "{lasted}");
    assert!(find(SoundRegister::TimerCount, 1193) < find(SoundRegister::TimerMode, 0));
    assert!(find(SoundRegister::TimerMode, 0) < find(SoundRegister::TimerCount, 30));
}
