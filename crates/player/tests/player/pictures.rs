//! Which moment stands for a program.

use std::collections::HashSet;

use octant_archive::{Archive, Overrides};
use octant_player::survey::{Examination, Survey};
use octant_player::{Comparison, RunResult, Worker, picture};

use crate::support::*;

/// A pixel about every second for ever, or until the twentieth.
const ENDLESS: &str = "10 GRAPHICS 8:COLOR 1\n20 PLOT X,0:X=X+0.01:FOR I=1 TO 400:NEXT I:GOTO 20\n";
const FINITE: &str = "10 GRAPHICS 8:COLOR 1:FOR X=1 TO 20:PLOT X,0:FOR I=1 TO 400:NEXT I:NEXT X\n";
const ANIMATION: &str = "var n: Byte; begin asm mov ax, 13h; int 10h end;
    repeat Inc(n); FillChar(Mem[$A000:0], 64000, n) until False end.";

fn exhibit() -> Archive {
    let manifest = r#"(format: 1, entries: [
        (id: "chosen", file: "a.lst", thumbnail_seconds: 280), (id: "late", file: "a.lst", thumbnail_seconds: 900),
        (id: "plain", file: "a.lst"), (id: "finite", file: "b.lst", thumbnail_seconds: 5), (id: "animation", file: "c.pas"),
    ])"#;
    archive(&[
        ("archive.ron", manifest),
        ("a.lst", ENDLESS),
        ("b.lst", FINITE),
        ("c.pas", ANIMATION),
    ])
}

fn thumbnail(program: &octant_archive::Program, worker: &Worker) -> RunResult {
    octant_player::thumbnail(program, "", worker)
}

fn chosen_by(rule: fn(&octant_archive::Program, &Worker) -> RunResult, id: &str) -> RunResult {
    rule(&exhibit().resolve(id).unwrap().load(&Overrides::default()).unwrap(), &HOST.worker())
}

fn seconds(result: &RunResult) -> f64 {
    result.stopped_at.as_secs_f64().round()
}

#[test]
fn an_endless_program_has_one_picture_wherever_it_is_shown() {
    for (id, moment) in [("chosen", 280.0), ("late", 900.0), ("plain", 300.0)] {
        assert_eq!([thumbnail, picture].map(|rule| seconds(&chosen_by(rule, id))), [moment; 2]);
    }
    let [small, large] = [thumbnail, picture].map(|rule| chosen_by(rule, "animation"));
    assert!(seconds(&small) < 10.0);
    assert_eq!((small.stopped_at, small.frame), (large.stopped_at, large.frame));
}

#[test]
fn a_program_that_stops_is_shown_whole_but_for_its_thumbnail() {
    assert_eq!(seconds(&chosen_by(thumbnail, "finite")), 5.0);
    assert_eq!(chosen_by(picture, "finite").picture.unwrap().lit_pixels(), 20);
}

#[test]
fn two_endless_programs_are_compared_at_one_moment() {
    let pair = ["plain", "chosen"].map(|id| exhibit().resolve(id).unwrap());
    let comparison = Comparison::of(&pair, &Overrides::default(), &HOST.worker()).unwrap();
    assert_eq!(comparison.sides.each_ref().map(|side| seconds(&side.result)), [280.0; 2]);
    assert_eq!(comparison.differing_count, 0);
}

#[test]
fn an_entry_s_keys_are_typed_for_its_picture() {
    let manifest = r#"(format: 1, entries: [(file: "a.lst", keys: "4\n")])"#;
    let asks = "10 INPUT N:GRAPHICS 8:COLOR 1:PLOT 1,0:DRAWTO N,0\n";
    let listing = archive(&[("archive.ron", manifest), ("a.lst", asks)]).resolve("a.lst").unwrap();
    let program = listing.load(&Overrides::default()).unwrap();
    let lit = |result: RunResult| result.picture.unwrap().lit_pixels();
    assert_eq!(lit(picture(&program, &HOST.worker())), 4);
    assert_eq!(lit(octant_player::thumbnail(&program, "9\n", &HOST.worker())), 9);
}

/// The thumbnail and the survey's score of a program in mode 13h.
fn in_mode_13h(statements: &str) -> (RunResult, f32) {
    let source = format!(
        "uses Crt; var i: Word;
         procedure Stripes; begin for i := 0 to 63999 do Mem[$A000:i] := 32 + i mod 320 div 8 end;
         procedure Light(level: Byte);
         begin Port[$3C8] := 0; for i := 0 to 767 do Port[$3C9] := i * 7 mod 64 * level end;
         begin asm mov ax, 13h; int 10h end; {statements} end."
    );
    let entry = archive(&[("a.pas", &source)]).entry("a.pas").unwrap();
    let mut survey = Survey::new(1);
    survey.add(&entry, &Examination::of(&entry, &HOST.worker()));
    let program = entry.default_listing().unwrap().load(&Overrides::default()).unwrap();
    (thumbnail(&program, &HOST.worker()), survey.get("a.pas").unwrap().score)
}

fn colours(result: &RunResult) -> usize {
    result.frame.to_cropped_image().pixels.iter().collect::<HashSet<_>>().len()
}

#[test]
fn a_thumbnail_shows_the_picture_that_earned_the_score() {
    let cleared = "Stripes; Delay(2500); FillChar(Mem[$A000:0], 64000, 0); Delay(500)";
    let faded_out = "Stripes; Delay(2500); Light(0); Delay(500)";
    let faded_in = "Light(0); for i := 1 to 12 do FillChar(Mem[$A000:0], 64000, 1); Stripes;
        Delay(1500); Light(1); repeat until False";
    for statements in [cleared, faded_out, faded_in] {
        let (thumbnail, score) = in_mode_13h(statements);
        assert!(score > 0.4 && colours(&thumbnail) > 30, "{statements}: {score}");
    }
}

#[test]
fn a_picture_is_scored_as_it_is_seen() {
    let full = in_mode_13h("Stripes").1;
    let stars = in_mode_13h("for i := 1 to 600 do Mem[$A000:Random(64000)] := 32 + i mod 64").1;
    let noise = in_mode_13h("for i := 0 to 63999 do Mem[$A000:i] := Random(256)").1;
    assert!([stars, noise].iter().all(|&score| 0.0 < score && score < full / 2.0));
    assert_eq!(in_mode_13h("Light(0); Stripes; Delay(100)").1, 0.0);
}

#[test]
fn a_picture_that_gets_no_better_is_taken_early_and_one_that_grows_is_waited_for() {
    let seconds = |body: &str| {
        let text = format!(
            "uses Crt; var i: Word; begin asm mov ax, 13h; int 10h end; i := 0;
             repeat {body}; Inc(i); Delay(500) until i = 200 end."
        );
        let files = octant_archive::MemoryFiles::default().with("A.PAS", text);
        let tree = octant_archive::Tree::new(files, Default::default());
        let store = octant_archive::Store::in_memory();
        let archive = octant_archive::Archive::scan(tree, &store, &octant_archive::Serial);
        let program = archive.resolve("A.PAS").unwrap().load(&Default::default()).unwrap();
        let host = octant_player::Host::single_threaded(|| std::time::Duration::ZERO);
        thumbnail(&program, &host.worker()).stopped_at.as_secs_f64()
    };
    assert!(seconds("Mem[$A000:32160] := 15") < 40.0);
    assert!(seconds("FillChar(Mem[$A000:i * 320], i + 60, 32 + i)") > 95.0);
}
