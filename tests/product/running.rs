//! `octant run`: what it prints, saves and exits with.

use std::fs;

use octant_archive::{Overrides, Store};
use octant_machine::{PeriodTime, VideoMemory};
use serde_json::{Value, json};

use crate::common::*;

fn report(sandbox: &Sandbox, file: &str, code: i32) -> Value {
    sandbox.octant(&format!("run {file} --report r.json")).exits(code);
    let report: Value = serde_json::from_str(&sandbox.read("r.json")).unwrap();
    json!([report["stop"], report["error"], report["error_line"]])
}

#[test]
fn the_exit_code_and_the_report_say_how_it_stopped() {
    let sandbox = Sandbox::new();
    sandbox
        .write("ends.lst", "10 PRINT 1\n")
        .write("fails.lst", "10 A=1\n20 PRINT A/0\n")
        .write("loops.lst", "10 A=A+1:GOTO 10\n")
        .write("asks.pas", "var n: Integer;\nbegin ReadLn(n) end.")
        .write("halts.pas", "begin\n  Halt(3)\nend.");
    assert_eq!(report(&sandbox, "ends.lst", 0), json!(["ended", null, null]));
    assert_eq!(report(&sandbox, "fails.lst", 1), json!(["error", 11, 20]));
    assert_eq!(report(&sandbox, "loops.lst --seconds 2", 0), json!(["deadline", null, null]));
    assert_eq!(report(&sandbox, "asks.pas", 0), json!(["waiting_for_key", null, null]));
    assert_eq!(report(&sandbox, "halts.pas", 1), json!(["error", 3, 2]));
}

#[test]
fn keys_are_typed_as_the_program_asks() {
    let sandbox = Sandbox::new();
    sandbox.write("sum.lst", "10 INPUT A:INPUT B:PRINT A+B\n");
    sandbox.write("sum.pas", "var a, b: Integer; begin ReadLn(a); ReadLn(b); WriteLn(a + b) end.");
    for file in ["sum.lst", "sum.pas"] {
        assert!(
            sandbox.octant(&format!(r"run {file} --keys 12\n30\n")).exits(0).out.ends_with("42\n")
        );
    }
}

#[test]
fn what_does_not_load_is_named_with_its_line_and_cause() {
    let sandbox = Sandbox::new();
    sandbox
        .write("typo.pas", "var x: Integer;\nbegin\n  y := 1\nend.")
        .write("noise.pas", [1, 0].repeat(99));
    sandbox.octant("run typo.pas").exits(2).complains(&["typo.pas:3:3", "y := 1", "^"]);
    sandbox.octant("run absent.pas").exits(2).complains(&["no file `absent.pas`"]);
    sandbox.octant("run noise.pas").exits(2).complains(&["noise.pas", "binary"]);
    sandbox.octant("run circle --set size=3").exits(2).complains(&["`size`", "radius"]);
    sandbox.octant("run circle@original").exits(2).complains(&["no version", "reconstruction"]);
}

#[test]
fn a_file_s_own_constant_can_be_set() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.pas",
        "{ Size = 1 }\nconst BigSize = 2; Size = -3;\nbegin WriteLn(BigSize, ' ', Size) end.",
    );
    assert_eq!(sandbox.octant("run a.pas --set size=40").exits(0).out, "2 40\n");
}

#[test]
fn only_an_assignment_or_a_declaration_is_a_parameter() {
    let sandbox = Sandbox::new();
    let cases = [
        ("a.lst", "10 IF R=0 THEN PRINT \"Z\";\n15 A=R=3:PRINT R=1;\n20 R=50:PRINT R\n", "Z07\n"),
        ("b.lst", "10 IF R=0 AND R=0 THEN LET R=-5\n20 PRINT R\n", "7\n"),
        ("a.pas", "var r: Word; begin if r = 0 then Write('Z'); r := 50; Write(r) end.", "Z7"),
        ("b.pas", "const b = 1; r: Integer = 50; begin Write(r = 50, r) end.", "FALSE7"),
        ("d.lst", "10 FOR R=1 TO 2:PRINT R;:NEXT R:R=5:PRINT R\n", "127\n"),
        ("c.pas", "type r = 1..9; var p: record r: r end; begin p.r := 2 end.", ""),
        ("c.lst", "10 IF R=0 THEN 10\n", ""),
    ];
    for (name, text, prints) in cases {
        let run = sandbox.write(name, text).octant(&format!("run {name} --set r=7"));
        assert_eq!(run.exits(if prints.is_empty() { 2 } else { 0 }).out, prints, "{name}");
    }
}

#[test]
fn machine_code_is_loaded_as_bytes_or_as_source() {
    let sandbox = Sandbox::new();
    sandbox
        .write("call.lst", "10 PRINT USR(1536)\n")
        .write("seven.bin", [0x68, 0xA9, 7, 0x85, 0xD4, 0xA9, 0, 0x85, 0xD5, 0x60])
        .write("seven.asm", " PLA\n LDA #7\n STA $D4\n LDA #0\n STA $D5\n RTS\n");
    for load in ["seven.bin@1536", "seven.bin@0x600", "seven.asm@$600"] {
        assert_eq!(sandbox.octant(&format!("run call.lst --load {load}")).exits(0).out, "7\n");
    }
}

#[test]
fn a_listing_runs_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    for case in ["atari/programs/strings_basic.lst", "pascal/programs/strings.pas"] {
        let (path, extension) = (reference(case), &case[case.len() - 3..]);
        let text = fs::read_to_string(&path).unwrap();
        let forms = [
            text.replace('\n', "\r\n").into_bytes(),
            format!("\u{feff}\n\n{text}\n\n").into_bytes(),
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ];
        for (bytes, name) in forms.iter().zip([extension, &extension.to_uppercase(), "BAK"]) {
            let printed = sandbox
                .write(&format!("a.{name}"), bytes)
                .octant(&format!("run a.{name}"))
                .exits(0)
                .out;
            assert_eq!(printed, fs::read_to_string(path.with_extension("out")).unwrap());
        }
    }
}

#[test]
fn crt_leaves_the_measured_attributes_in_video_memory() {
    let store = Store::in_memory();
    let listing =
        octant_host::open_listing(&reference("pascal/programs/crtwin.pas"), None, &store).unwrap();
    let mut machine = listing.load(&Overrides::default()).unwrap().machine;
    machine.run_until(PeriodTime::from_secs(10));
    let VideoMemory::Planes { planes, bytes_per_row, .. } = machine.video_memory() else {
        panic!("a PC has planes")
    };
    // Text keeps its attributes in plane 1.
    let in_hex = |row: &[u8]| -> String {
        row.iter().step_by(bytes_per_row / 80).map(|byte| format!("{byte:02x}")).collect()
    };
    let rows: Vec<String> = planes[1].chunks(bytes_per_row).take(25).map(in_hex).collect();
    let measured = fs::read_to_string(reference("pascal/programs/crtwin.att")).unwrap();
    assert_eq!(rows, measured.to_lowercase().lines().collect::<Vec<_>>());
}

#[test]
fn an_output_never_replaces_the_listing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.lst", "10 GRAPHICS 8\n");
    sandbox.octant("run a.lst --png a.lst").exits(2).complains(&["a.lst", "listing"]);
    assert_eq!(sandbox.read("a.lst"), "10 GRAPHICS 8\n");
}

#[cfg(all(feature = "window", target_os = "linux"))]
#[test]
fn without_a_display_the_window_says_what_to_install() {
    Sandbox::new().octant("").exits(2).complains(&["no display", "apt install", "xvfb"]);
}

#[test]
fn a_number_that_may_not_be_the_variable_s_value_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    let pascal = |body| format!("var r: Word; p: record r: Word end; begin {body}; Write(r) end.");
    let cases = [
        ("a.lst", "10 R=2*25:PRINT R\n".to_owned(), "part of an expression"),
        ("a.pas", pascal("r:=100 div 2"), "part of an expression"),
        ("a.pas", pascal("{$IFDEF X} r:=1; {$ELSE} r:=50; {$ENDIF}"), "conditional compilation"),
        ("a.pas", pascal("with p do r:=3; r:=50"), "record's field"),
        ("a.pas", pascal("with p do begin Write; r:=3 end; r:=50"), "record's field"),
    ];
    for (name, text, cause) in cases {
        sandbox
            .write(name, text)
            .octant(&format!("run {name} --set r=7"))
            .exits(2)
            .complains(&[cause]);
    }
    sandbox.write("a.pas", pascal("{$IFDEF X} {$ENDIF} with p do begin Write end; r:=2*3; r:=50"));
    assert_eq!(sandbox.octant("run a.pas --set r=7").exits(0).out, "7");
    let entry = r#"(file: "a.lst", parameters: [(name: "r", range: (1, 9), after: "R=")])"#;
    sandbox.write("show/a.lst", "10 R=2*25:PRINT R\n");
    sandbox.write("show/archive.ron", format!("(format: 1, entries: [{entry}])"));
    sandbox.rename("a.lst", "b.lst");
    assert_eq!(sandbox.octant("run a.lst --archive show --set r=7").exits(0).out, "175\n");
}
