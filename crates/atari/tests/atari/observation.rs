//! Counters, variables, and which statement drew which pixel.

use octant_machine::{Machine, PeriodTime, Stop, Trace, Work};

use crate::support::*;

fn traced(mut machine: Box<dyn Machine>) -> (Box<dyn Machine>, Trace) {
    let mut trace = Trace::default();
    assert_eq!(machine.run_traced(HOUR, &mut trace), Stop::Ended);
    (machine, trace)
}

fn author((machine, trace): &(Box<dyn Machine>, Trace), x: i32, y: i32) -> Option<String> {
    let stamp = trace.stamp(machine.cells()[place(x, y)]?)?;
    Some(site_text(&**machine, stamp.site))
}

#[test]
fn pixels_of_one_byte_know_their_own_statements() {
    let run = traced(load("10 GRAPHICS 8:COLOR 1:PLOT 0,0:DRAWTO 2,0:POKE 33104,PEEK(33104)+1"));
    let authors = [0, 1, 3, 7, -1].map(|x| author(&run, x, 0));
    let expected =
        [Some("PLOT 0,0"), Some("DRAWTO 2,0"), None, Some("POKE 33104,PEEK(33104)+1"), None];
    assert_eq!(authors, expected.map(|text| text.map(str::to_owned)));
}

#[test]
fn a_pixel_keeps_its_author_through_copies() {
    let code = "PLA\nLDA 30000\nSTA 33106\nLDA #$80\nSTA 33107\nRTS";
    let listing = "10 DIM S$(1),B$(1):GRAPHICS 8:B$=\" \":POKE ADR(B$),255:POKE 30000,255
        20 V=PEEK(134)+256*PEEK(135):O=33104-ADR(S$):POKE V+3,INT(O/256):POKE V+2,O-256*INT(O/256)
        30 S$=B$:POKE 33105,PEEK(30000):X=USR(1536)";
    let run = traced(load_with_code(listing, code));
    let authors = [0, 8, 16, 24].map(|x| author(&run, x, 0).unwrap());
    assert_eq!(authors, ["POKE ADR(B$),255", "POKE 30000,255", "POKE 30000,255", "STA 33107"]);
}

#[test]
fn text_and_players_have_authors_too() {
    let run = traced(load(
        "10 ? :? \"A\":POSITION 2,23:?\n20 POKE 54279,112:POKE 559,46:POKE 53277,2:POKE 29210,1:POKE 53248,93",
    ));
    assert_eq!(author(&run, 18, 3).unwrap(), "? \"A\"");
    assert_eq!(author(&run, 104, 20).unwrap(), "POKE 29210,1");
    assert_eq!(author(&run, 200, 100), None);
}

#[test]
fn a_line_arrives_pixel_by_pixel_at_its_stamps() {
    let listing = "10 GRAPHICS 8:COLOR 1:PLOT 0,0:DRAWTO 99,0";
    let (machine, trace) = traced(load(listing));
    let (cells, mut replay) = (machine.cells(), load(listing));
    for x in 0..100 {
        replay.run_until(trace.stamp(cells[place(x, 0)].unwrap()).unwrap().at);
        assert_eq!(replay.picture().unwrap().lit_pixels(), x as usize + 1);
    }
    assert_eq!(replay.counters().last_pixel_at, machine.counters().last_pixel_at);
}

#[test]
fn counters_count_what_the_program_asks_for() {
    let listing = "10 GRAPHICS 7:COLOR 1:FOR I=1 TO 3:PLOT SQR(I),I/2+SIN(I)+9:NEXT I
        20 N=N+1:IF N<4 THEN GOSUB 50:GOTO 20
        30 POKE 36960,5:POKE 36960,6:END
        50 RETURN";
    let counters = run(listing).machine.counters();
    assert_eq!(
        [counters.iterations, counters.square_roots, counters.divides, counters.trig_calls],
        [3 + 4, 3, 3, 3]
    );
    assert_eq!(counters.pixels, 3 + 2 + 1);
    assert!((70_336.0..97_906.0).contains(&(counters.mode_setting.as_secs_f64() * 1_789_772.5)));
}

#[test]
fn time_is_split_by_kind_of_work() {
    let (machine, trace) = traced(load("10 FOR I=1 TO 100:X=SQR(I):NEXT I"));
    let share = |work| trace.time_in(work).as_secs_f64() / machine.now().as_secs_f64();
    assert!((share(Work::Display) - (1.0 - 18_252.0 / 29_868.0)).abs() < 0.002);
    assert!((0.55..0.61).contains(&share(Work::Arithmetic)));
    assert_eq!(trace.statements(), 201);
}

#[test]
fn a_tick_steps_to_the_next_statement() {
    let mut machine = load("10 A=1:IF A THEN GOTO 30\n20 REM\n30 STOP");
    let mut sites = Vec::new();
    while machine.run_until(machine.now() + PeriodTime::TICK) == Stop::Deadline {
        sites.push(site_text(&*machine, machine.site().unwrap()));
    }
    assert_eq!(sites, ["A=1", "IF A THEN", "GOTO 30", "STOP"]);
}

#[test]
fn variables_show_their_values() {
    let variables =
        run("10 DIM A$(9),V(2):A$=\"HI\":V(1)=0.5:X=1/3:END:? W(1)").machine.variables();
    let shown: Vec<_> = variables
        .iter()
        .map(|variable| format!("{} = {}", variable.name, variable.value))
        .collect();
    assert_eq!(shown, ["A$ = \"HI\"", "V() = (0, 0.5, 0)", "X = 0.3333333333", "W() = no DIM yet"]);
}
