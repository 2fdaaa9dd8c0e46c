use octant_machine::{Input, Key, Keystroke, PeriodTime, Stop};

use crate::{LIMIT, finish, load};

#[test]
fn every_way_of_only_waiting_is_noticed_at_once_and_ended_by_a_key() {
    let waits = [
        "ReadKey",
        "ReadLn",
        "repeat until KeyPressed",
        "repeat Delay(5) until KeyPressed",
        "repeat if KeyPressed then c := ReadKey until c = #13",
        "repeat until Port[$60] = 28",
        "while MemW[$40:$1A] = MemW[$40:$1C] do",
        "asm xor ah, ah; int 16h end",
        "asm @again: mov ah, 1; int 16h; jz @again end",
        "asm @again: in al, 60h; cmp al, 28; jne @again end",
        "asm mov ah, 8; int 21h end",
    ];
    for wait in waits {
        let mut machine = load(&format!("uses Crt; var c: Char; begin {wait} end."));
        assert_eq!(machine.run_until(LIMIT), Stop::WaitingForKey, "{wait}");
        assert!(machine.now() < PeriodTime::from_millis(100) && machine.wants_key(), "{wait}");
        let (later, counters) = (PeriodTime::from_secs(20), machine.counters());
        assert_eq!(
            (machine.run_until(later), machine.now()),
            (Stop::WaitingForKey, later),
            "{wait}"
        );
        assert_eq!(machine.counters(), counters, "{wait}");
        finish(machine, "\n");
    }
}

#[test]
fn a_loop_that_can_end_without_a_key_is_not_a_wait() {
    let loops = [
        "repeat Inc(n) until KeyPressed or (n = 30000)",
        "n := MemL[$40:$6C]; repeat until KeyPressed or (MemL[$40:$6C] > n + 9)",
        "repeat GetTime(h, h, s, h) until KeyPressed or (s = 1)",
        "asm mov cx, 30000; @again: in al, 60h; loop @again end",
    ];
    for body in loops {
        let mut machine =
            load(&format!("uses Crt, Dos; var n: Longint; h, s: Word; begin {body} end."));
        assert_eq!(machine.run_until(LIMIT), Stop::Ended, "{body}");
    }
}

#[test]
fn keys_come_as_characters_or_as_zero_and_a_scan_code() {
    let mut machine = load(
        "uses Crt; var c: Char; begin repeat c := ReadKey; Write(Ord(c), ' ') until c = #27 end.",
    );
    let plain = [Key::Char('A'), Key::Char('a'), Key::Char('é'), Key::Up, Key::Function(1)]
        .map(Keystroke::from);
    let control = Keystroke { key: Key::Char('d'), control: true, alt: false };
    let alt = Keystroke { key: Key::Char('x'), control: false, alt: true };
    for keystroke in plain.into_iter().chain([control, alt, Key::Escape.into()]) {
        machine.input(Input::Press(keystroke));
        machine.input(Input::Release(keystroke.key));
    }
    assert_eq!(finish(machine, "").output(), "65 97 130 0 72 0 59 4 0 45 27\n");
}

#[test]
fn a_keyboard_handler_sees_presses_and_releases_and_can_pass_them_on() {
    let machine = load(
        "uses Crt, Dos;
        var old: procedure; codes: string;
        procedure Handler; interrupt; begin codes := codes + Chr(Port[$60]); inline($9C); old end;
        begin
          GetIntVec(9, @old); SetIntVec(9, @Handler);
          repeat until Length(codes) = 2;
          Write(Ord(codes[1]), ' ', Ord(codes[2]), ' ', ReadKey)
        end.",
    );
    assert_eq!(finish(machine, "q").output(), "16 144 q\n");
}

#[test]
fn a_wrecked_key_buffer_does_not_hang_the_host() {
    let mut machine = load("begin Mem[$40:$1C] := 1; ReadLn end.");
    assert_eq!(machine.run_until(LIMIT), Stop::WaitingForKey);
}

#[test]
fn a_slow_loop_that_samples_port_60h_does_not_miss_a_quick_tap() {
    let machine =
        load("uses Crt; var n: Word; begin repeat Delay(400); Inc(n) until Port[$60] = 1 end.");
    assert!(finish(machine, "\u{1b}").now() < PeriodTime::from_secs(2));
}
