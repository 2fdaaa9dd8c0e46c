//! Graph's stroked fonts: the stand-ins, and .CHR files.

use std::collections::HashSet;
use std::sync::Arc;

use octant_machine::{Machine, MemoryFolder, PeriodTime, Setup, Stop};

use crate::graph_reference::reference_text;
use crate::{finish, load, load_with};

#[test]
fn the_stand_ins_have_the_real_widths_heights_and_baselines() {
    for (program, table) in [("fwidths", "widths"), ("fsizes", "sizes"), ("flines", "lines")] {
        let mut machine = load(&reference_text(&format!("fonts/{program}.pas")));
        assert_eq!(machine.run_until(PeriodTime::from_secs(600)), Stop::Ended);
        let real = reference_text(&format!("fonts/{table}.tsv"));
        assert_eq!(machine.output().lines().collect::<Vec<_>>(), real.lines().collect::<Vec<_>>());
    }
}

fn program(statements: &str) -> String {
    format!(
        "uses Graph; var driver, mode, n: Integer; f: file; image: array[0..99] of Byte;
        begin InitGraph(driver, mode, 'C:\\TP\\BGI'); {statements} end."
    )
}

#[test]
fn each_stand_in_has_shapes_of_its_own_and_ink_for_every_character_with_a_width() {
    let pictures = (1..=10).map(|font| {
        let source = program(&format!(
            "InstallUserFont('BOLD'); SetTextStyle({font}, HorizDir, 4);
            for n := 0 to 221 do OutTextXY(n mod 16 * 40, n div 16 * 33 - 10, Chr(33 + n))"
        ));
        finish(load(&source), "").picture().unwrap().values
    });
    assert_eq!(pictures.collect::<HashSet<_>>().len(), 10);
    for code in (33..=254).filter(|&code| code != 191) {
        let source = program(&format!("SetTextStyle(TriplexFont, 0, 4); OutTextXY(9, 9, #{code})"));
        assert!(finish(load(&source), "").picture().unwrap().lit_pixels() > 0, "{code}");
    }
}

/// A font with one character, an L that is 5 wide. It reaches from 3 above the baseline to 1 below.
fn font_file(name: &str) -> Vec<u8> {
    let font = [b'+', 1, 0, 0, b'L', 19, 0, 0, 3, 0, 0xFF, 0, 0, 0, 0, 0, 0, 0, 5];
    let strokes = [0x80, 0x03, 0x80, 0xFF, 0x82, 0xFF, 0x85, 0x00, 0, 0];
    [b"PK\x08\x08Test\x1A", &[15, 0][..], name.as_bytes(), &font, &strokes].concat()
}

fn run_with(file: &str, bytes: Vec<u8>, statements: &str) -> Box<dyn Machine> {
    let folder = Arc::new(MemoryFolder::default().with(file, bytes));
    finish(load_with(&program(statements), &Setup { folder, ..Setup::default() }), "")
}

#[test]
fn a_font_file_is_found_by_its_built_in_name_or_installed_or_registered() {
    let register = "Assign(f, 'X.BIN'); Reset(f, 1); BlockRead(f, image, FileSize(f));
        n := RegisterBGIFont(@image)";
    for (file, name, choose) in [
        ("GOTH.CHR", "GOTH", "n := GothicFont"),
        ("MINE.CHR", "MINE", "n := InstallUserFont('mine.chr')"),
        ("X.BIN", "SANS", register),
    ] {
        let statements = format!(
            "{choose}; SetTextStyle(n, HorizDir, 4); OutTextXY(0, 0, 'L?L'); RestoreCrtMode;
            Write(GraphResult, ' ', TextWidth('L?L'), ' ', TextHeight('L'))"
        );
        let machine = run_with(file, font_file(name), &statements);
        assert_eq!(machine.output(), "0 10 4", "{file}");
        let picture = machine.picture().unwrap();
        let row = |y: usize| {
            picture.values[640 * y..][..8].iter().map(|&value| value / 15).collect::<Vec<_>>()
        };
        assert_eq!(
            [row(1), row(5)],
            [[1, 0, 0, 0, 0, 1, 0, 0], [1, 1, 1, 0, 0, 1, 1, 1]],
            "{file}"
        );
        assert_eq!(picture.lit_pixels(), 14, "{file}");
    }
}

#[test]
fn a_damaged_or_missing_font_is_refused_and_leaves_the_default_font() {
    let report = "RestoreCrtMode; Write(GraphErrorMsg(GraphResult), ' ', TextHeight('L'))";
    let whole = font_file("TRIP");
    for length in 0..whole.len() {
        let statements = format!("SetTextStyle(TriplexFont, 0, 4); {report}");
        let machine = run_with("TRIP.CHR", whole[..length].to_vec(), &statements);
        assert_eq!(machine.output(), "Invalid font file (TRIP.CHR) 8", "{length} bytes");
    }
    let statements = format!("SetTextStyle(InstallUserFont('NONE'), 0, 4); {report}");
    assert_eq!(
        run_with("TRIP.CHR", whole, &statements).output(),
        "Font file not found (NONE.CHR) 8"
    );
}
