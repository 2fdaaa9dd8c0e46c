//! Whole programs against what they did under Turbo Pascal 7.

use std::io::Cursor;
use std::sync::Arc;

use octant_machine::{FailureKind, MemoryFolder, Setup, Source, Stop, Trace, run_unattended};

use crate::support::*;

/// The programs that set colours of their own.
const WITH_PALETTES: [&str; 3] = ["jlines", "jpages", "m13pal"];

fn without_error_address(text: &str) -> Vec<&str> {
    let lines = text.trim_end().lines();
    let is_error = |(start, _): &(&str, &str)| start.contains("Runtime error");
    lines
        .map(|line| line.split_once(" at ").filter(is_error).map_or(line, |(error, _)| error))
        .collect()
}

fn check(folder: &str, name: &str, mode: &str, exit_code: &str, keys: &str) {
    let file = |extension: &str| format!("{folder}/{name}.{extension}");
    let units = MemoryFolder::default().with("COUNTER.PAS", reference("programs/counter.pas"));
    let mut machine = load_with(&reference(&file("pas")), units);
    let code = match run_unattended(&mut *machine, keys, AN_HOUR) {
        Stop::Ended => 0,
        Stop::Failed(failure)
            if let FailureKind::Error(code) | FailureKind::Halt(code) = failure.kind =>
        {
            code
        }
        stop => panic!("{name}: {stop:?}"),
    };
    assert_eq!(code.to_string(), exit_code, "{name}");
    let expected = reference(&file("out"));
    assert_eq!(
        without_error_address(&machine.output()),
        without_error_address(&expected),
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
        check("programs", &name, &mode, &exit_code, "");
    }
}

#[test]
fn the_speed_programs_print_and_draw_as_measured() {
    for [name, mode, exit_code] in rows("speed/cases.tsv") {
        check("speed", &name, &mode, &exit_code, "");
    }
}

fn check_all(folder: &str) {
    let cases = rows(&format!("{folder}/cases.tsv"));
    let failed: Vec<_> = cases
        .iter()
        .filter(|[name, mode, exit_code, _, keys]| {
            let keys = keys.trim_matches('-').replace("\\n", "\n");
            std::panic::catch_unwind(|| check(folder, name, mode, exit_code, &keys)).is_err()
        })
        .collect();
    assert!(failed.is_empty(), "{failed:?}");
}

#[test]
fn the_corners_of_language_and_library_are_as_measured() {
    check_all("corners");
}

#[test]
fn the_8087s_types_and_instructions_are_as_measured_on_the_emulator() {
    check_all("floats");
}

#[test]
fn programs_in_turbo_pascal_3_run_as_measured_without_being_named_as_such() {
    check_all("tp3");
}

/// A trace makes the interpreters run every instruction, in place of threaded code.
#[test]
fn the_reference_programs_end_in_the_same_state_on_every_model_when_traced() {
    let models = ["8088", "286", "386sx", "386dx", "486sx", "486dx2"].into_iter().cycle();
    let folder =
        Arc::new(MemoryFolder::default().with("COUNTER.PAS", reference("programs/counter.pas")));
    for ([name], model) in rows("programs/cases.tsv").into_iter().zip(models) {
        let setup = Setup { folder: folder.clone(), model: Some(model.into()), ..Setup::default() };
        let source = Source::new("TEST.PAS", &reference(&format!("programs/{name}.pas")));
        let mut threaded = octant_pascal::load(&source, &setup).unwrap();
        let mut traced = threaded.snapshot();
        assert_eq!(threaded.run_until(AN_HOUR), traced.run_traced(AN_HOUR, &mut Trace::default()));
        assert_eq!(threaded.state_hash(), traced.state_hash(), "{name}");
    }
}
