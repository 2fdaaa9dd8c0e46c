//! Shared routines, in the built-in exhibit and in families made from other programs.

use std::fs;

use serde_json::json;

use crate::common::*;

#[test]
fn the_circle_routine_is_in_eight_files() {
    let outcome = Sandbox::new().octant("lineage --json").complains(&["conjecture"]);
    assert_eq!(family(&outcome.json(), "Circ"), CIRCLE_FAMILY);
}

#[test]
fn a_routine_is_followed_through_reformatting_renaming_and_change() {
    let sandbox = Sandbox::new();
    for file in fs::read_dir(reference("pascal/programs")).unwrap().flatten() {
        sandbox
            .write(&format!("old/{}", file.file_name().display()), fs::read(file.path()).unwrap());
    }
    let nested = sandbox.read("old/nested.pas");
    let ackermann =
        &nested[nested.find("function Ack").unwrap()..nested.find("function Early").unwrap()];
    let borrower = |routine: &str| format!("{routine}\nbegin end.");
    sandbox
        .write("old/z1.pas", borrower(&ackermann.to_uppercase().replace('\n', " {again} ")))
        .write("old/z2.pas", borrower(&ackermann.replace("Ack", "Peter")))
        .write("old/z3.pas", borrower(&ackermann.replace("begin", "begin if m > 3 then Halt(1);")))
        .write("old/z4.pas", borrower("function Ack: Char; var c: Char; begin repeat Read(c) until c in [#6, #21]; Ack := c end;"));
    let lineage = sandbox.octant("lineage --json --archive old").json();
    assert_eq!(family(&lineage, "Ack"), ["nested.pas", "z1.pas", "z2.pas", "z3.pas"]);
    let relations = column(&lineage[0]["members"], "relation");
    assert_eq!(relations, json!(["first", "same as", "changed from", "changed from"]));
}

#[test]
fn a_basic_subroutine_is_the_same_under_other_line_numbers() {
    let sandbox = Sandbox::new();
    let body = "FOR I=0 TO 9:PLOT I,I*I:IF I>A THEN RETURN";
    sandbox.write("old/a.lst", format!("10 GOSUB 100:END\n100 {body}\n110 NEXT I:RETURN\n"));
    sandbox
        .write("old/b.lst", format!("1 A=4:ON A GOSUB 7,50\n7 RETURN\n50 {body}\n51 N.I:RET.\n"));
    let lineage = sandbox.octant("lineage --json --archive old").json();
    assert_eq!(
        column(&lineage[0]["members"], "routine"),
        json!(["subroutine 100", "subroutine 50"])
    );
    assert_eq!(lineage[0]["members"][1]["relation"], "same as");
}
