//! Units, include files and object files from the program's folder.

use octant_machine::MemoryFolder;

use crate::support::*;

#[test]
fn implementations_may_use_each_others_units() {
    let folder = MemoryFolder::default()
        .with(
            "evens.PAS",
            "unit Evens; interface uses OddNumbers; function IsEven(n: Word): Boolean;
             implementation function IsEven; begin IsEven := (n = 0) or IsOdd(n - 1) end;
             begin Write('evens ') end.",
        )
        .with(
            "ODDNUMBE.PAS",
            "unit OddNumbers; interface function IsOdd(n: Word): Boolean;
             implementation uses Evens; function IsOdd; begin IsOdd := (n > 0) and IsEven(n - 1) end;
             begin Write('odds ') end.",
        );
    assert_eq!(
        finish(load_with("uses EVENS; begin Write(IsEven(10)) end.", folder), ""),
        "odds evens TRUE"
    );
}

#[test]
fn an_include_file_may_be_in_code_page_437_and_has_sites_of_its_own() {
    let folder = MemoryFolder::default().with("Box.Inc", b"\r\nWrite('\xC9\xCD');\r\n\x1Arubbish");
    let machine = load_with("begin {$I C:\\TP\\box.inc} {$I BOX.INC} end.", folder);
    let sources = machine.sources().clone();
    assert_eq!(
        sources.files.iter().map(|file| file.name()).collect::<Vec<_>>(),
        ["TEST.PAS", "Box.Inc"]
    );
    assert_eq!(sources.sites.iter().filter(|site| site.file.0 == 1).count(), 2);
    assert_eq!(finish(machine, ""), "╔═╔═");
}

#[test]
fn the_built_in_jmodex_stands_in_for_a_compiled_one_with_a_warning() {
    let program = "uses JModeX; begin Write(set_vga_modex(9, 0, 0, 0)) end.";
    assert_eq!(load(program).warnings(), []);
    let machine = load_with(program, MemoryFolder::default().with("JMODEX.TPU", "TPUQ"));
    assert_eq!(machine.warnings().len(), 1);
    assert!(machine.warnings()[0].message.starts_with("JMODEX.TPU"));
    assert_eq!(machine.sources().files.len(), 1);

    let own = "unit jmodex; interface function set_vga_modex(a, b, c, d: Integer): Integer;
               implementation function set_vga_modex; begin set_vga_modex := 42 end; end.";
    assert_eq!(
        finish(load_with(program, MemoryFolder::default().with("jmodex.pas", own)), ""),
        "42"
    );
}

#[test]
fn what_is_missing_or_circular_is_named() {
    assert_eq!(refusal("uses Crt,\n Mouse; begin end."), "TEST.PAS:2: the unit `Mouse` is missing");
    assert_eq!(
        refusal("{$I SINES} begin end."),
        "TEST.PAS:1: the include file SINES.PAS is missing"
    );
    assert_eq!(refusal("{$L FONT} begin end."), "TEST.PAS:1: the object file FONT.OBJ is missing");
    assert_eq!(
        refusal("procedure Font; external; begin end."),
        "TEST.PAS:1: no object file defines `Font`"
    );
    let folder = MemoryFolder::default()
        .with("A.PAS", "unit A; interface uses B; implementation end.")
        .with("B.PAS", "unit B; interface uses A; implementation end.")
        .with("LOOP.INC", "{$I LOOP.INC}")
        .with("BAD.OBJ", "MZ");
    let refusal = |program| refusal_with(program, folder.clone());
    assert_eq!(refusal("uses A; begin end."), "B.PAS:1: the interface of `A` depends on itself");
    assert!(refusal("{$I LOOP.INC} begin end.").ends_with("does LOOP.INC include itself?"));
    assert!(refusal("{$L BAD} begin end.").contains("BAD.OBJ is not a 16-bit object file"));
}

#[test]
fn a_unit_is_not_a_program() {
    let unit = "{ unit? } (*$N+*) UNIT Shapes; interface implementation end.";

    assert_eq!(refusal(unit), "TEST.PAS:1: this is a unit, which cannot run by itself");
}

/// A module with `Scaled`, which is `mov ax,[Factor]; add ax,[bias]; call Twice; ret`, and `Table`,
/// which is `db 3 dup (7)`. `bias` is a word of its own data, and holds 5.
pub fn object_file() -> Vec<u8> {
    let records: [(u8, &[u8]); 11] = [
        (0x80, b"\x01T"),
        (0x96, b"\x04CODE\x05CONST"),
        (0x98, b"\x28\x0E\x00\x01\x01\x01"),
        (0x98, b"\x48\x02\x00\x02\x01\x01"),
        (0x8C, b"\x06FACTOR\x00\x05TWICE\x00"),
        (0x90, b"\x00\x01\x06SCALED\x00\x00\x00\x05TABLE\x0B\x00\x00"),
        (0xA0, b"\x01\x00\x00\xA1\x00\x00\x03\x06\x00\x00\xE8\x00\x00\xC3"),
        (0x9C, b"\xC4\x01\x56\x01\xC4\x05\x54\x02\x84\x08\x56\x02"),
        (0xA2, b"\x01\x0B\x00\x03\x00\x00\x00\x01\x07"),
        (0xA0, b"\x02\x00\x00\x05\x00"),
        (0x8A, b"\x00"),
    ];
    let record = |(kind, contents): (u8, &[u8])| {
        [&[kind, contents.len() as u8 + 1, 0], contents, &[0]].concat()
    };
    records.into_iter().flat_map(record).collect()
}

pub const OBJECT_FILE_USER: &str = "var Factor: Word;
    procedure Twice; assembler; asm shl ax, 1 end;
    function Scaled: Word; external;
    procedure Table; external;
    {$L scale.obj}
    begin Factor := 16; Write(Scaled, ' ', Mem[Seg(Table):Ofs(Table) + 2]) end.";

#[test]
fn an_object_file_is_linked_both_ways() {
    let folder = MemoryFolder::default().with("SCALE.OBJ", object_file());
    assert_eq!(finish(load_with(OBJECT_FILE_USER, folder), ""), "42 7");
}

/// Their bodies are compiled only when they are used, so this uses each one.
#[test]
fn every_routine_of_the_built_in_units_compiles() {
    for unit in octant_runtime::BUILTIN_UNITS {
        let interface = unit.source.split("\nimplementation").next().unwrap();
        let headings = interface
            .lines()
            .filter_map(|line| line.strip_prefix("procedure ").or(line.strip_prefix("function ")));
        let names = headings.filter_map(|heading| heading.split(['(', ':', ';']).next());
        let uses: String = names.map(|name| format!("p := @{name};\n")).collect();
        load(&format!("uses {}; var p: Pointer; begin {uses} end.", unit.name));
    }
}
