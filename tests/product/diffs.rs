//! Diffs by token and by character.

use octant_archive::{Diff, Language, Layout, Page, Strictness};
use octant_machine::Source;
use proptest::prelude::*;

use crate::common::*;

fn diff(language: Language, texts: [&str; 2], layout: Layout, strictness: Strictness) -> Diff {
    Diff::new(texts.map(|text| Page::new(&Source::new("a", text), language, layout)), strictness)
}

/// What is marked on each side.
fn changes(language: Language, old: &str, new: &str) -> [Vec<String>; 2] {
    let sides = diff(language, [old, new], Layout::AsWritten, Strictness::Tokens).sides;
    sides.map(|side| side.changes.iter().map(|&span| side.page.text(span).to_owned()).collect())
}

const NONE: [Vec<String>; 2] = [Vec::new(), Vec::new()];

#[test]
fn layout_and_letter_case_are_no_change_but_a_string_s_case_is() {
    let dense = "var i:integer;begin for i:=1to 9do write('a',i);end.";
    let tidy = "VAR I : Integer;\nBEGIN\n  FOR I := 1 TO 9 DO\n    Write('a', I);\nEND.\n";
    assert_eq!(changes(Language::Pascal, dense, tidy), NONE);
    assert_eq!(changes(Language::Pascal, dense, &tidy.replace("'a'", "'A'")), [["'a'"], ["'A'"]]);
}

#[test]
fn renumbering_and_abbreviating_are_no_rewrite_but_a_jump_elsewhere_is() {
    let old = "1 GR.8\n2 F.I=1 TO 9\n3 IF I=5 THEN 5\n4 PL.I,I\n5 N.I\n";
    let new = "10 GRAPHICS 8\n20 FOR I=1 TO 9\n30 IF I=5 THEN 50\n40 PLOT I,I\n50 NEXT I\n";
    assert_eq!(changes(Language::AtariBasic, old, new), NONE);
    assert_eq!(
        changes(Language::AtariBasic, old, &new.replace("THEN 50", "THEN 40")),
        [["5"], ["40"]]
    );
}

#[test]
fn a_changed_line_number_counts_when_a_jump_to_it_is_left_behind() {
    let old = "10 GOTO 30\n20 PRINT 1\n30 PRINT 2\n40 END\n";
    assert_ne!(changes(Language::AtariBasic, old, &old.replace("30 PRINT", "35 PRINT")), NONE);
}

#[test]
fn the_command_exits_as_diff_does() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pas", "begin\n  Write(1)\nend.\n").write("b.pas", "BEGIN write(1) END.\n");
    sandbox.write("c.pas", "begin\n  Write(2)\nend.\n");
    assert_eq!(sandbox.octant("diff a.pas b.pas").exits(0).out, "");
    sandbox.octant("diff a.pas b.pas --exact").exits(1);
    sandbox.octant("diff a.pas absent.pas").exits(2);
    let expected =
        "--- a.pas\n+++ c.pas\n@@ -1,3 +1,3 @@\n begin\n-  Write(1)\n+  Write(2)\n end.\n";
    assert_eq!(sandbox.octant("diff a.pas c.pas").exits(1).out, expected);
    assert_eq!(sandbox.octant("diff a.pas c.pas --patch").exits(1).out, expected);
}

#[test]
fn a_diff_of_conjectures_says_so() {
    Sandbox::new().octant("diff FUN1.BAK FUN1.PAS").exits(1).complains(&["conjecture"]);
}

fn listing() -> impl Strategy<Value = String> {
    let words = [
        "begin", "end", ";", "x", ":=", "1", "10", "\n", " ", "{", "}", "'", "\"", "(", ":",
        "GOTO", "REM", "é", "\t", "asm",
    ];
    prop::collection::vec(prop::sample::select(words.to_vec()), 0..60)
        .prop_map(|words| words.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1995), ..ProptestConfig::default() })]

    #[test]
    fn every_line_of_both_sides_is_shown_once_and_whole(
        old in listing(),
        new in listing(),
        language in prop::sample::select(vec![Language::Pascal, Language::AtariBasic, Language::Assembly6502]),
        layout in prop::sample::select(vec![Layout::AsWritten, Layout::Tidy]),
    ) {
        prop_assert_eq!(diff(language, [&old, &new], layout, Strictness::Exact).is_same(), old == new);
        prop_assert!(diff(language, [&old, &old], layout, Strictness::Tokens).is_same());
        let diff = diff(language, [&old, &new], layout, Strictness::Tokens);
        for (index, side) in diff.sides.iter().enumerate() {
            let lines = diff.rows.iter().filter_map(|row| row.lines[index]).map(|line| side.page.lines[line]);
            let pieces = lines.flat_map(|line| side.page.pieces(line, &side.changes));
            let shown: String = pieces.flat_map(|(span, ..)| side.page.text(span).split_whitespace()).collect();
            prop_assert_eq!(shown, [&old, &new][index].split_whitespace().collect::<String>());
        }
    }
}
