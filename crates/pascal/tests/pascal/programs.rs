//! Whole programs against what they did under Turbo Pascal 7.

use std::io::Cursor;

use octant_machine::{FailureKind, MemoryFolder, Stop};

use crate::support::*;

/// The programs that set colours of their own.
const WITH_PALETTES: [&str; 3] = ["jlines", "jpages", "m13pal"];

fn without_error_address(text: &str) -> Vec<&str> {
    let lines = text.trim_end().lines();
    lines.map(|line| line.split_once(" at 0000:").map_or(line, |(error, _)| error)).collect()
}

fn check(folder: &str, name: &str, mode: &str, exit_code: &str) {
    let file = |extension: &str| format!("{folder}/{name}.{extension}");
    let units = MemoryFolder::default().with("COUNTER.PAS", reference("programs/counter.pas"));
    let mut machine = load_with(&reference(&file("pas")), units);
    let code = match machine.run_until(AN_HOUR) {
        Stop::Ended => 0,
        Stop::Failed(failure)
            if let FailureKind::Error(code) | FailureKind::Halt(code) = failure.kind =>
        {
            code
        }
        stop => panic!("{name}: {stop:?}"),
    };
    assert_eq!(code.to_string(), exit_code, "{name}");
    assert_eq!(
        without_error_address(&machine.output()),
        without_error_address(&reference(&file("out"))),
        "{name}"
    );
    if mode != "text" {
        let png = std::fs::read(reference_path(&file("png"))).expect(name);
        let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
        let mut expected = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut expected).unwrap();
        let drawn = machine.picture().unwrap().values;
        assert_eq!(drawn.len(), expected.len(), "{name}");
        assert_eq!(
            drawn.iter().zip(&expected).filter(|(drawn, expected)| drawn != expected).count(),
            0,
            "{name}"
        );
    }
    if WITH_PALETTES.contains(&name) {
        let palette = std::fs::read(reference_path(&file("pal"))).expect(name);
        assert_eq!(machine.colour_registers(), palette, "{name}");
    }
}

#[test]
fn the_reference_programs_print_draw_and_exit_as_measured() {
    for [name, mode, exit_code] in rows("programs/cases.tsv") {
        check("programs", &name, &mode, &exit_code);
    }
}

#[test]
fn the_speed_programs_print_and_draw_as_measured() {
    for [name, mode, exit_code] in rows("speed/cases.tsv") {
        check("speed", &name, &mode, &exit_code);
    }
}
