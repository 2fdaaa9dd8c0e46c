//! Graph and Graph3 against what the real units drew and printed.

use std::io::Cursor;
use std::path::PathBuf;

use octant_machine::{FailureKind, PeriodTime, Stop};

use crate::load;

pub fn reference(name: &str) -> Vec<u8> {
    let path: PathBuf =
        [env!("CARGO_MANIFEST_DIR"), "../../tests/reference/pascal", name].iter().collect();
    std::fs::read(path).unwrap_or_else(|error| panic!("{name}: {error}"))
}

pub fn reference_text(name: &str) -> String {
    String::from_utf8(reference(name)).unwrap()
}

/// The cases that only print. All the others have a picture.
const WITHOUT_PICTURES: [&str; 6] =
    ["gbefore", "gerrmsg", "gfontnum", "gmodes", "gsetting", "guserdrv"];

#[test]
fn every_case_prints_and_draws_as_measured() {
    for row in reference_text("graph/cases.tsv").lines().skip(1) {
        let &[name, _, exit_code, ..] = &row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let mut machine = load(&reference_text(&format!("graph/{name}.pas")));
        let code = match machine.run_until(PeriodTime::from_secs(600)) {
            Stop::Ended => 0,
            Stop::Failed(failure) if let FailureKind::Halt(code) = failure.kind => code,
            stop => panic!("{name}: {stop:?}"),
        };
        assert_eq!(code.to_string(), exit_code, "{name}");
        let printed = reference_text(&format!("graph/{name}.out"));
        assert_eq!(machine.output().trim_end(), printed.trim_end(), "{name}");
        if !WITHOUT_PICTURES.contains(&name) {
            let png = Cursor::new(reference(&format!("graph/{name}.png")));
            let mut reader = png::Decoder::new(png).read_info().unwrap();
            let mut expected = vec![0; reader.output_buffer_size().unwrap()];
            reader.next_frame(&mut expected).unwrap();
            let drawn = machine.picture().unwrap().values;
            let differing =
                drawn.iter().zip(&expected).filter(|(drawn, real)| drawn != real).count();
            assert_eq!((drawn.len(), differing), (expected.len(), 0), "{name}");
        }
    }
}
