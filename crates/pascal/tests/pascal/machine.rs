//! The `Machine` contract: stopping, sites, variables, counters and the trace.

use octant_machine::{FailureKind, Input, Key, Machine, PeriodTime, SiteId, Stop, Trace, Work};

use crate::support::*;

fn text_of(machine: &dyn Machine, site: SiteId) -> String {
    let site = machine.sources().site(site);
    machine.sources().file(site.file).text()[site.span.range()].to_owned()
}

fn running(machine: &dyn Machine) -> String {
    text_of(machine, machine.site().unwrap())
}

fn step(machine: &mut dyn Machine) -> Stop {
    machine.run_until(machine.now() + PeriodTime::TICK)
}

#[test]
fn stepping_stops_at_each_statement_and_library_code_counts_as_its_caller() {
    let mut machine = load(
        "var i, n: Integer;
         procedure Add(k: Integer); begin n := n + k end;
         begin for i := 1 to 2 do if i > 1 then Add(i); Write(n); asm db 66h; inc ax; cld end end.",
    );
    let mut visited = Vec::new();
    while step(&mut *machine) == Stop::Deadline {
        visited.push(running(&*machine));
    }
    visited.dedup();
    let heading = "for i := 1 to 2 do";
    let expected = [
        "begin",
        heading,
        "if i > 1 then",
        heading,
        "if i > 1 then",
        "Add(i)",
        "n := n + k",
        "end",
        heading,
        "Write(n)",
        "db 66h; inc ax",
        "cld",
        "end",
    ];
    assert_eq!(visited, expected);
}

#[test]
fn variables_are_shown_innermost_first_even_inside_a_library_call() {
    let mut machine = load(
        "type Colour = (Red, Green); Point = record x: Real; c: set of Colour end;
         var name: string; row: array[1..300] of Byte; p: Point;
         procedure Outer(var count: Byte);
         var c: Char;
           procedure Inner(flag: Boolean); begin ReadLn end;
         begin c := 'q'; Inner(True) end;
         begin name := 'disc'; row[1] := 5; p.x := 0.1; p.c := [Green]; Outer(row[1]) end.",
    );
    assert_eq!(machine.run_until(AN_HOUR), Stop::WaitingForKey);
    assert_eq!(running(&*machine), "ReadLn");
    let shown: Vec<_> = machine
        .variables()
        .iter()
        .map(|variable| format!("{} = {}", variable.name, variable.value))
        .collect();
    assert_eq!(shown[..4], ["flag = True", "count = 5", "c = 'q'", "name = 'disc'"]);
    assert!(shown[4].starts_with("row = (5, 0, ") && shown[4].ends_with("…)"), "{}", shown[4]);
    assert_eq!(shown[5..], ["p = (x: 0.1; c: [Green])"]);
}

#[test]
fn the_counters_count_the_programs_own_work() {
    let mut machine = load(
        "uses Crt; label 1; var i: Integer; r: Real;
         begin
           for i := 1 to 10 do r := Sqrt(i) / 2 + Sin(r);
           while i > 6 do i := i - 1 mod 5;
           repeat Dec(i) until i = 3;
        1: Inc(i); if i < 5 then goto 1;
           WriteLn(r, i); repeat until KeyPressed
         end.",
    );
    assert_eq!(machine.run_until(AN_HOUR), Stop::WaitingForKey);
    let counters = machine.counters();
    assert_eq!(
        (counters.iterations, counters.square_roots, counters.divides, counters.trig_calls),
        (10 + 4 + 3 + 2, 10, 10, 10)
    );
}

#[test]
fn a_pixel_belongs_to_the_statement_that_drew_it_in_the_buffer() {
    let mut machine = load(
        "type Screen = array[0..63999] of Byte;
         var row: array[0..3] of Byte; page: ^Screen; video: Screen absolute $A000:0;
         procedure Plot; assembler; asm les di, page; mov byte ptr es:[di+6], 4 end;
         begin
           asm mov ax, 13h; int 10h end;
           New(page); FillChar(page^, 64000, 1);
           row[1] := 2; Move(row[1], page^[4], 1); page^[5] := 3; Plot;
           video := page^; Mem[$A000:7] := 5
         end.",
    );
    let mut trace = Trace::default();
    assert_eq!(machine.run_traced(AN_HOUR, &mut trace), Stop::Ended);
    let mut cells: Vec<_> = machine.cells().into_iter().flatten().collect();
    cells.dedup();
    let authors = [3, 4, 5, 6, 7].map(|x| text_of(&*machine, trace.stamp(cells[x]).unwrap().site));
    assert_eq!(
        authors,
        [
            "FillChar(page^, 64000, 1)",
            "row[1] := 2",
            "page^[5] := 3",
            "mov byte ptr es:[di+6], 4",
            "Mem[$A000:7] := 5"
        ]
    );
}

#[test]
fn real_arithmetic_takes_most_of_the_time_of_a_loop_that_does_it() {
    let (mut machine, mut trace) = (
        load("var i: Integer; r: Real; begin for i := 1 to 1000 do r := r + i / 3 end."),
        Trace::default(),
    );
    machine.run_traced(AN_HOUR, &mut trace);
    let share = trace.time_in(Work::Arithmetic).as_secs_f64() / machine.now().as_secs_f64();
    assert!((0.9..1.0).contains(&share), "{share}");
}

#[test]
fn a_timer_handler_runs_between_statements_and_inside_a_delay() {
    let program = "uses Crt, Dos; var ticks: Word; r: Real;
        procedure Tick; interrupt; begin Inc(ticks); r := Sqrt(ticks) end;
        begin SetIntVec($1C, @Tick); repeat until ticks = 4; Delay(275); Write(ticks, r:4:1) end.";
    assert_eq!(printed(program), "9 3.0");
}

#[test]
fn waiting_for_the_beam_for_an_hour_takes_a_moment() {
    let mut machine = load(
        "var frames: LongInt;
         begin repeat while Port[$3DA] and 8 <> 0 do; repeat until Port[$3DA] and 8 <> 0; Inc(frames) until False end.",
    );
    assert_eq!(machine.run_until(AN_HOUR), Stop::Deadline);
    let frames: f64 = machine.variables()[0].value.parse().unwrap();
    assert!((frames / 3600.0 - 70.09).abs() < 0.01, "{frames}");
}

#[test]
fn watching_the_keyboard_buffer_is_waiting_for_a_key_and_a_bare_loop_is_not() {
    let mut watcher = load("begin repeat until MemW[$40:$1A] <> MemW[$40:$1C] end.");
    assert_eq!(watcher.run_until(AN_HOUR), Stop::WaitingForKey);
    for program in ["begin repeat until False end.", "begin while True do end."] {
        assert_eq!(load(program).run_until(AN_HOUR), Stop::Deadline);
    }
}

#[test]
fn a_snapshot_runs_on_alone() {
    let mut machine = load("uses Crt; begin Write(ReadKey) end.");
    assert_eq!(machine.run_until(AN_HOUR), Stop::WaitingForKey);
    let copy = machine.snapshot();
    machine.input(Input::Press(Key::Char('a').into()));
    assert_eq!([finish(machine, ""), finish(copy, "b")], ["a", "b"]);
}

#[test]
fn a_halt_code_is_a_failure_at_its_line_and_the_clock_then_stands() {
    let mut machine = load("begin\n Halt(3)\n end.");
    let Stop::Failed(failure) = machine.run_until(AN_HOUR) else {
        panic!("the program should halt")
    };
    assert_eq!((failure.kind, failure.line), (FailureKind::Halt(3), Some(2)));
    let now = machine.now();
    assert_eq!((step(&mut *machine), machine.now()), (Stop::Failed(failure), now));
}

#[test]
fn wild_programs_stay_in_the_guest() {
    let programs = [
        "{$S-} procedure P; begin P end; begin P end.",
        "var s: Word; begin for s := 0 to $FFFF do FillChar(Mem[s:0], 16, $F1) end.",
        "var p: procedure; begin p end.",
        "procedure P; var a: array[0..1] of Word; i: Integer; begin i := 1; FillChar(a[i], 99, 1) end; begin P end.",
        "procedure P; var l: LongInt; begin asm mov bp, 0FFFFh; mov ax, bp; mov ss, ax end; l := l + 1 end; begin P end.",
        "var p: ^Word; begin New(p); FreeList := p; Pointer(Pointer(p)^) := p; Write(MemAvail) end.",
    ];
    for program in programs {
        let mut machine = load(program);
        let limit = PeriodTime::from_secs(5);
        let stop = machine.run_until(limit);
        assert!(
            stop.is_final() || stop == Stop::WaitingForKey || machine.now() >= limit,
            "{program}"
        );
        machine.variables();
    }
}
