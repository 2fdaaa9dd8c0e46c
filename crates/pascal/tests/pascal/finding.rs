//! A program in an archive: its units and data in other directories, and its code page.

use std::sync::Arc;

use octant_machine::{CodePage, DiagnosticKind, MemoryFolder, Setup, Source, Stop};

use crate::support::*;

fn unit(name: &str, value: u8) -> String {
    format!("unit {name}; interface const N = {value}; implementation end.")
}

fn in_game() -> MemoryFolder {
    MemoryFolder::default().with("1996/Game/MAIN.PAS", "").with_home("1996/Game")
}

#[test]
fn the_nearest_file_that_is_a_unit_of_the_name_is_taken() {
    let folder = in_game()
        .with("1996/Game/TOOLS.PAS", "program Tools; begin end.")
        .with("1996/TOOLS.PAS", unit("Other", 1))
        .with("1996/LIB/TOOLS.PAS", "{$IFDEF TEST} program {$ELSE} unit {$ENDIF} Tools; interface {$I N.INC} implementation end.")
        .with("1996/LIB/N.INC", "const N = 2;")
        .with("1994/TOOLS.PAS", unit("Tools", 3))
        .with("1994/CRT.PAS", unit("Crt", 4));
    assert_eq!(finish(load_with("uses Tools, Crt; begin Write(N) end.", folder), ""), "2");
}

#[test]
fn the_true_cause_of_a_missing_unit_is_named() {
    let folder = in_game().with("TPU/MOUSE.TPU", "TPUQ").with("GFX.PAS", "begin end.");
    let refusal = |unit: &str| refusal_with(&format!("uses {unit}; begin end."), folder.clone());
    assert_eq!(
        refusal("Mouse"),
        "TEST.PAS:1: the unit `Mouse` exists only as compiled code, in TPU/MOUSE.TPU"
    );
    assert_eq!(
        refusal("Gfx"),
        "TEST.PAS:1: the unit `Gfx` is missing: GFX.PAS is not a unit of that name"
    );
}

#[test]
fn a_unit_is_known_by_compiling_its_conditionals() {
    let kind = |text: &str| try_load(text, MemoryFolder::default()).err().unwrap().kind;
    assert_eq!(kind("{$IFNDEF X} unit U; {$ENDIF}"), DiagnosticKind::NotAProgram);
    assert_eq!(kind("{$IFDEF X} unit U; {$ENDIF}"), DiagnosticKind::Compile);
}

#[test]
fn the_archive_is_the_disk_and_the_program_starts_in_its_own_directory() {
    let folder = in_game()
        .with("1996/Pictures/Sky.txt", "blue")
        .with("1996/Pictures/a long name.text", "long")
        .with("1994/SKY.TXT", "grey");
    let program = r"uses Dos; var s: string; found: SearchRec;
        procedure Show(name: string); var f: Text;
        begin Assign(f, name); Reset(f); ReadLn(f, s); Close(f); Write(s, ' ') end;
        procedure List(pattern: string); var found: SearchRec;
        begin
          FindFirst(pattern, AnyFile, found);
          while DosError = 0 do begin Write(found.Name, ' '); FindNext(found) end
        end;
        begin
          GetDir(0, s); WriteLn(s, ' ', ParamStr(0));
          Show('sky.txt'); Show('D:\OLD\1994\SKY.TXT'); Show('..\pictures\a long n.tex'); WriteLn;
          FindFirst('\*.*', Directory, found);
          while DosError = 0 do begin List('\' + found.Name + '\*.*'); FindNext(found) end;
          WriteLn; ChDir('A:\TP\1994'); Show('SKY.TXT'); ChDir('..\..\..'); GetDir(0, s); Write(s)
        end.";
    let expected = "C:\\1996\\GAME C:\\1996\\GAME\\TEST.EXE\nblue grey long \n. .. SKY.TXT . .. GAME PICTURES \ngrey C:\\";
    assert_eq!(finish(load_with(program, folder), ""), expected);
}

#[test]
fn a_file_that_was_erased_stays_so_and_a_protected_one_stays_whole() {
    let program = "{$I-} uses Dos; var f: file; a: Word;
        begin
          Assign(f, 'TOP.DAT'); SetFAttr(f, ReadOnly); GetFAttr(f, a); Write(a);
          Erase(f); Write(IOResult); SetFAttr(f, 0); Erase(f); Write(IOResult); Reset(f); Write(IOResult)
        end.";
    assert_eq!(finish(load_with(program, in_game().with("TOP.DAT", "x")), ""), "1502");
}

#[test]
fn error_2_names_its_file() {
    let stop = load("var f: Text; begin Assign(f, 'level1.map'); Reset(f) end.").run_until(AN_HOUR);
    let Stop::Failed(failure) = stop else { panic!("{stop:?}") };
    assert_eq!(failure.message, "runtime error 2: file not found: level1.map");
}

#[test]
fn text_is_read_shown_and_typed_in_the_programs_code_page() {
    let program =
        "uses Crt; var c: Char; begin c := ReadKey; Write('Круг', Ord('К'), c, Ord(c)) end.";
    assert_eq!(finish(load(program), "я"), "Круг138я239");

    let folder = MemoryFolder::default().with("NAME.INC", b"'\x9D\xA2d\xAB'");
    let setup =
        Setup { folder: Arc::new(folder), code_page: Some(CodePage::Cp852), ..Setup::default() };
    let source = Source::new("A.PAS", "begin Write({$I NAME.INC}, #$A5) end.");
    assert_eq!(finish(octant_pascal::load(&source, &setup).unwrap(), ""), "Łódźą");
}

#[test]
fn another_copy_of_a_unit_is_used_with_a_warning_if_the_nearest_does_not_fit() {
    let folder = in_game()
        .with("1996/Game/TOOLS.PAS", "unit Tools; interface implementation end.")
        .with("1996/TOOLS.PAS", "unit Tools; interface const N = 'x'; implementation end.")
        .with("1994/TOOLS.PAS", unit("Tools", 3));
    let machine = load_with("uses Tools; begin Write(N + 1) end.", folder.clone());
    assert!(machine.warnings()[0].message.starts_with("1994/TOOLS.PAS is used"));
    assert_eq!(finish(machine, ""), "4");
    assert_eq!(
        refusal_with("uses Tools; begin Write(M) end.", folder),
        "TEST.PAS:1: unknown identifier `M`"
    );
}
