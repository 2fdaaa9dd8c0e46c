//! Turbo Pascal 3 beyond the measured cases, by its manual.

use octant_machine::{MemoryFolder, PascalDialect, Setup, Source};

use crate::support::*;

#[test]
fn the_dialect_can_be_overruled() {
    let load_as = |dialect, text| {
        let setup = Setup { dialect: Some(dialect), ..Setup::default() };
        octant_pascal::load(&Source::new("A.PAS", text), &setup)
    };
    let both = "begin Write($FFFF) end.";
    assert_eq!(printed(both), "65535");
    assert_eq!(finish(load_as(PascalDialect::Turbo3, both).unwrap(), ""), "-1");
    assert!(load_as(PascalDialect::Turbo7, "begin ClrScr end.").is_err());
}

#[test]
fn an_error_is_reported_in_the_dialect_that_gets_further() {
    assert_eq!(refusal("begin ClrScr;\nPlot(x, 1, 1) end."), "TEST.PAS:2: unknown identifier `x`");
    assert_eq!(
        refusal("var w: Word;\nbegin ClrScr end."),
        "TEST.PAS:2: unknown identifier `ClrScr`"
    );
}

#[test]
fn old_words_directives_and_liberties() {
    let program = "{$C-,U+} {$Igraph.p } {$G256}
        program Old;
        var unit, object: Integer; c: Char; s: string[9]; f: Text[512]; Old: Byte;
            regs: record ax, bx, cx, dx, bp, si, di, ds, es, flags: Integer end;
        overlay procedure Version; begin regs.ax := $3000; MsDos(regs); Write(regs.ax) end;
        function Seven: Integer; external 'SEVEN';
        function Eight: Integer; external Seven[4];
        begin
          unit := 1; object := 2; Read(unit); Read(object); ClrScr;
          s := 'xyz'; c := Copy(s, 2, 1); Close(f); MemW[$9000:0] := $FFFE;
          Write(unit, object, c, MemW[$9000:0], Seven, Eight); Version
        end.";
    let folder = MemoryFolder::default().with("SEVEN.COM", b"\xB8\x07\0\xC3\xB8\x08\0\xC3");
    assert_eq!(finish(load_with(program, folder), "\n9 5\n"), "19y-2785");
}
