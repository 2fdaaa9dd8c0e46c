use octant_machine::{PeriodTime, Stop};

use crate::{draws, finish, load, prints};

#[test]
fn lines_are_inserted_and_deleted_within_the_window() {
    prints(
        "uses Crt;
        begin
          WriteLn('a1|'); WriteLn('b2|'); WriteLn('c3|'); WriteLn('d4|');
          Window(2, 1, 2, 4); GotoXY(1, 2); InsLine;
          Window(1, 1, 1, 3); DelLine
        end.",
        "b1|\nc |\n 2|\nd3|",
    );
}

#[test]
fn text_modes_have_forty_columns_or_fifty_rows() {
    prints(
        "uses Crt;
        var narrow, tall: Word;
        begin
          TextMode(CO40); narrow := WindMax;
          TextMode(CO80 + Font8x8); tall := WindMax;
          Write(Lo(narrow), ' ', Hi(narrow), ' ', Lo(tall), ' ', Hi(tall), ' ', LastMode)
        end.",
        "39 24 79 49 259",
    );
}

#[test]
fn text_reaches_a_graphics_screen_only_through_the_bios() {
    draws(
        "uses Crt;
        begin
          asm mov ax, 13h; int 10h end;
          TextColor(Red); Write(#219);
          DirectVideo := False; Write(#221)
        end.",
        &["........4444...."],
    );
}

#[test]
fn a_delay_lasts_as_long_as_it_says_and_can_be_stopped_at_any_moment() {
    let mut machine = load("uses Crt; begin Delay(1500) end.");
    let moment = PeriodTime::from_nanos(777_777_777);
    assert_eq!((machine.run_until(moment), machine.now()), (Stop::Deadline, moment));
    let seconds = finish(machine, "").now().as_secs_f64();
    assert!((1.5..1.502).contains(&seconds), "{seconds}");
}

#[test]
fn a_typed_line_is_echoed_and_can_be_corrected() {
    let machine = load("uses Crt; var s: string; begin Write('? '); ReadLn(s); Write(s, '!') end.");
    assert_eq!(finish(machine, "Cat\u{8}r\n").output(), "? Car\nCar!\n");
}
