//! Rewinding, stepping, and finding who drew a pixel.

use std::time::Duration;

use octant_archive::Overrides;
use octant_machine::*;
use proptest::prelude::*;

use crate::support::{self, archive, clock};

const ATARI_GAME: &str = "\
10 GRAPHICS 7:OPEN #1,4,0,\"K:\"
20 FOR I=1 TO 5:COLOR 1+RND(0)*2:DRAWTO RND(0)*150,RND(0)*70:NEXT I
30 GET #1,K:PRINT K;PEEK(20):GOTO 20
";
const PC_GAME: &str = "uses Crt, Dos, jmodex;
var i, h, m, s, t: Word;
begin
  set_vga_modex(4, 320, 240, 1);
  repeat
    for i := 1 to 300 do draw_line(Random(320), Random(240), Random(320), Random(240), i);
    repeat until KeyPressed;
    GetTime(h, m, s, t);
    RandSeed := RandSeed + Ord(ReadKey) + t
  until False
end.";

fn machine_for(name: &str, text: &str) -> Box<dyn Machine> {
    archive(&[(name, text)]).resolve(name).unwrap().load(&Overrides::default()).unwrap().machine
}

fn built_in(id: &str) -> Box<dyn Machine> {
    support::built_in().resolve(id).unwrap().load(&Overrides::default()).unwrap().machine
}

fn played(machine: Box<dyn Machine>, seconds: f64) -> Timeline {
    let mut timeline = Timeline::new(machine, 64 << 20, clock);
    timeline.play(PeriodTime::from_secs_f64(seconds), Duration::MAX, false);
    timeline
}

/// The text of the statement that last drew a pixel of the picture.
fn author(timeline: &Timeline, pixel: [f64; 2]) -> String {
    let machine = timeline.machine();
    let mut observer = Observer::default();
    observer.catch_up(timeline, Duration::MAX).unwrap();
    let frame = machine.frame();
    let [x, y] = frame.place_of(&machine.picture().unwrap(), pixel).unwrap().map(|at| at as usize);
    let stamp = observer.trace().unwrap().stamp(machine.cells()[y * frame.width + x].unwrap());
    stamp.map_or("nobody", |stamp| machine.sources().text(stamp.site)).to_owned()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1983), ..ProptestConfig::default() })]

    #[test]
    fn a_scrubbed_to_state_is_the_one_reached_by_playing(
        game in prop::sample::select(vec![("game.lst", ATARI_GAME), ("game.pas", PC_GAME)]),
        plays in prop::collection::vec((1..900_000u64, prop::option::of(prop::char::range('a', 'z')), any::<bool>()), 1..25),
        visits in prop::collection::vec(any::<prop::sample::Index>(), 1..12),
    ) {
        let mut timeline = Timeline::new(machine_for(game.0, game.1), 8 << 20, clock);
        let mut seen = Vec::new();
        for (micros, key, through_waits) in plays {
            timeline.play(timeline.now() + PeriodTime::from_nanos(micros * 1000), Duration::MAX, through_waits);
            for input in key.map(Key::Char).into_iter().flat_map(|key| [Input::Press(key.into()), Input::Release(key)]) {
                timeline.input(input);
            }
            // Of several states at one moment, a seek finds the one after all its inputs.
            seen.retain(|&(moment, _)| moment != timeline.now());
            seen.push((timeline.now(), timeline.machine().state_hash()));
        }
        for visit in visits {
            let &(moment, state) = visit.get(&seen);
            timeline.seek(moment);
            prop_assert_eq!((timeline.now(), timeline.machine().state_hash()), (moment, state));
        }
    }
}

#[test]
fn a_key_pressed_in_the_past_starts_a_new_future() {
    let mut timeline =
        played(machine_for("a.lst", "10 OPEN #1,4,0,\"K:\":GET #1,K:PRINT CHR$(K)\n"), 1.0);
    let waiting = timeline.now();
    for letter in ['A', 'B'] {
        timeline.seek(waiting - PeriodTime::from_millis(1));
        timeline.input(Input::Press(Key::Char(letter).into()));
        timeline.seek(PeriodTime::from_secs(1));
        assert_eq!(timeline.machine().output(), format!("{letter}\n"));
    }
}

#[test]
fn restarting_forgets_the_keys() {
    let mut timeline = played(built_in("fun"), 3.0);
    let mut observer = Observer::default();
    timeline.input(Input::Press(Key::Escape.into()));
    timeline.seek(PeriodTime::from_secs(9));
    observer.catch_up(&timeline, Duration::MAX).unwrap();
    assert_eq!(*timeline.stop(), Stop::Ended);

    timeline.restart();
    timeline.seek(PeriodTime::from_secs(9));
    observer.catch_up(&timeline, Duration::MAX).unwrap();
    assert_eq!(
        timeline.machine().state_hash(),
        played(built_in("fun"), 9.0).machine().state_hash()
    );
}

#[test]
fn steps_back_retrace_steps_forwards() {
    for (id, seconds) in
        [("program5", 1.0), ("program6", 0.11), ("pc-bresenham", 0.0), ("circle", 0.07)]
    {
        for stride in [Stride::Statement, Stride::Pixel] {
            let mut timeline = played(built_in(id), seconds);
            let mut step = |direction| {
                timeline.seek(timeline.step_target(direction, stride).unwrap());
                let machine = timeline.machine();
                (
                    machine.counters().pixels,
                    (stride == Stride::Statement).then(|| (machine.now(), machine.site())),
                )
            };
            let mut forwards: Vec<_> = (0..12).map(|_| step(Direction::Forwards)).collect();
            assert!(forwards.windows(2).all(|pair| pair[0] < pair[1]), "{id} {forwards:?}");
            forwards.pop();
            let backwards: Vec<_> = (0..11).map(|_| step(Direction::Backwards)).collect();
            assert!(backwards.iter().eq(forwards.iter().rev()), "{id} {forwards:?} {backwards:?}");
        }
    }
}

#[test]
fn a_statement_step_goes_to_the_next_statement() {
    let cases = [
        ("a.lst", "10 A=1:GOSUB 30\n20 END\n30 A=2:RETURN\n", ["GOSUB 30", "A=2", "RETURN", "END"]),
        (
            "a.pas",
            "var a: Byte; procedure P; begin a := 2 end; begin a := 1; P; a := 3; a := 4 end.",
            ["P", "a := 2", "a := 3", "a := 4"],
        ),
    ];
    for (name, text, expected) in cases {
        let mut timeline = played(machine_for(name, text), 0.0);
        let mut statements = Vec::new();
        while let Some(moment) = timeline.step_target(Direction::Forwards, Stride::Statement) {
            timeline.seek(moment);
            let machine = timeline.machine();
            statements.extend(machine.site().map(|site| machine.sources().text(site).to_owned()));
        }
        statements.dedup();
        statements.retain(|statement| expected.contains(&statement.as_str()));
        assert_eq!(statements, expected);
    }
}

#[test]
fn a_pixel_knows_its_pascal_statement_however_it_got_to_the_screen() {
    let text = "var buffer: array[0..9] of Byte;
begin
  asm mov ax, 13h; int 10h end;
  Mem[$A000:0] := 1;
  buffer[0] := 2;
  Move(buffer, Mem[$A000:320], 1);
  FillChar(Mem[$A000:640], 5, 3);
  asm
    mov ax, 0A000h; mov es, ax
    mov byte ptr es:[960], 4
  end;
  ReadLn
end.";
    let timeline = played(machine_for("a.pas", text), 5.0);
    let authors = [0.0, 1.0, 2.0, 3.0, 4.0].map(|row| author(&timeline, [0.0, row]));
    let expected = [
        "Mem[$A000:0] := 1",
        "buffer[0] := 2",
        "FillChar(Mem[$A000:640], 5, 3)",
        "mov byte ptr es:[960], 4",
        "nobody",
    ];
    assert_eq!(authors, expected);
    assert!(author(&played(built_in("circle"), 5.0), [180.0, 240.0]).starts_with("draw_line"));
}

#[test]
fn a_pixel_knows_its_basic_or_6502_statement() {
    let text = "10 GRAPHICS 8:COLOR 1:PLOT 0,0:DRAWTO 3,0\n20 POKE PEEK(88)+256*PEEK(89)+40,128\n";
    let timeline = played(machine_for("a.lst", text), 5.0);
    let authors =
        [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [9.0, 9.0]].map(|pixel| author(&timeline, pixel));
    assert_eq!(authors, ["PLOT 0,0", "DRAWTO 3,0", "POKE PEEK(88)+256*PEEK(89)+40,128", "nobody"]);
    assert!(
        author(&played(built_in("program6"), 5.0), [210.0, 80.0]).to_uppercase().starts_with("STA")
    );
}

#[test]
fn history_keeps_within_its_memory() {
    let memory = 6 << 20;
    let mut timeline = Timeline::new(built_in("fun1"), memory, clock);
    timeline.seek(PeriodTime::from_secs(60));
    assert!(
        (memory / 2..=memory).contains(&timeline.history_size()),
        "{}",
        timeline.history_size()
    );
}

#[test]
fn going_to_the_moment_of_a_filled_pixel_shows_the_fill_up_to_it() {
    let text = "begin asm mov ax, 13h; int 10h end; FillChar(Mem[$A000:0], 64000, 9); ReadLn end.";
    let mut timeline = played(machine_for("a.pas", text), 5.0);
    let mut observer = Observer::default();
    observer.catch_up(&timeline, Duration::MAX).unwrap();
    let cell = timeline.machine().cells()[(4 + 12_345 / 320) * 328 + 4 + 12_345 % 320].unwrap();
    timeline.seek(observer.trace().unwrap().stamp(cell).unwrap().at);
    assert_eq!(timeline.machine().picture().unwrap().lit_pixels(), 12_346);
}
