//! The reconstructions in the built-in exhibit.

use octant_machine::{Picture, Preload, Setup, Source, Stop};

use crate::support::*;

const CENTRE: (f64, f64) = (160.0, 80.0);

fn listing(name: &str) -> String {
    std::fs::read_to_string(path(&format!("archive/atari/{name}"))).unwrap()
}

fn run_with_program_7(text: &str) -> Run {
    let source = Source::new("program7.asm", &listing("program7.asm"));
    let setup =
        Setup { preloads: vec![Preload::Assembly { source, address: 0x7000 }], ..Setup::default() };
    Run::new(load_with(text, &setup), "")
}

fn picture(name: &str, radius: u8) -> Picture {
    let text = listing(&format!("{name}.lst"));
    assert_eq!(text.matches("RADIUS=50").count(), 1);
    let run = run_with_program_7(&text.replace("RADIUS=50", &format!("RADIUS={radius}")));
    assert_eq!(run.stop, Stop::Ended, "{name} at radius {radius}");
    run.machine.picture().unwrap()
}

#[test]
fn programs_1_to_5_draw_the_published_pixels_in_about_the_measured_time() {
    for case in table("circles/cases.tsv") {
        let run = run(&listing(&format!("{}.lst", case["name"].replace("circle", "program"))));
        assert_eq!(
            run.machine.picture(),
            reference_picture(&format!("circles/{}.png", case["name"]))
        );
        let ratio = run.seconds() / case["seconds"].parse::<f64>().unwrap();
        assert!((0.95..1.05).contains(&ratio), "{} takes {ratio} times as long", case["name"]);
    }
}

#[test]
fn program_7_draws_program_5s_circle_at_every_radius() {
    for radius in 2..=79 {
        assert!(picture("program6", radius) == picture("program5", radius), "radius {radius}");
    }
}

#[test]
fn program_7_inverts_each_point_once_and_can_clear_them() {
    for radius in 2..=79 {
        let pens = |first, second| {
            let draw = |pen| format!("X=USR(28672,160,80,{radius},{pen})");
            run_with_program_7(&format!("10 GRAPHICS 8:{}:{}", draw(first), draw(second)))
                .machine
                .picture()
                .unwrap()
        };
        assert!(pens(0, 2) == picture("program6", radius), "radius {radius}");
        assert_eq!([pens(1, 2).lit_pixels(), pens(1, 0).lit_pixels()], [0, 0]);
    }
}

#[test]
fn a_circle_that_leaves_the_screen_overwrites_memory() {
    let count = "FOR A=31500 TO 32800:N=N+(PEEK(A)>0):NEXT A:PRINT N>0";
    let after = |row| {
        run_with_program_7(&format!("10 GRAPHICS 8:X=USR(28672,160,{row},50,1):{count}"))
            .machine
            .output()
    };
    assert_eq!([after(80), after(20)], ["0\n", "1\n"]);
}

#[test]
fn every_method_keeps_within_a_pixel_and_a_half_of_the_true_circle() {
    let names = [
        "program1",
        "program2",
        "program3",
        "program4",
        "program5",
        "root-quadrant",
        "step",
        "bresenham",
    ];
    for (name, radius) in
        names.into_iter().flat_map(|name| (2..=79).map(move |radius| (name, radius)))
    {
        let picture = picture(name, radius);
        assert!(picture.lit_pixels() >= 4 * usize::from(radius), "{name} at radius {radius}");
        for (at, _) in picture.values.iter().enumerate().filter(|(_, value)| **value != 0) {
            let distance = ((at % 320) as f64 - CENTRE.0).hypot((at / 320) as f64 - CENTRE.1);
            assert!((distance - f64::from(radius)).abs() < 1.5, "{name} at radius {radius}");
        }
    }
}
