//! What the PC and its compiler show of themselves.

use std::fs;

use crate::common::*;

#[test]
fn the_bell_sounds_at_896_hertz_while_the_clock_goes_on() {
    for uses in ["", "uses Crt;"] {
        let sandbox = Sandbox::new();
        let body = "t := MemW[$40:$6C]; Write(#7); Halt(Ord(MemW[$40:$6C] - t < 4))";
        sandbox.write("a.pas", format!("{uses} var t: Word; begin {body} end."));
        sandbox.octant("run a.pas --wav a.wav").exits(0);
        let wav = fs::read(sandbox.path("a.wav")).unwrap();
        let length = u32::from_le_bytes(wav[40..44].try_into().unwrap()) as usize;
        let samples: Vec<i16> = wav[44..][..length]
            .chunks_exact(2)
            .map(|pair| i16::from_le_bytes([pair[0], pair[1]]))
            .collect();
        let middle = samples.iter().max().unwrap() / 3;
        let rises = samples.windows(2).filter(|pair| pair[0] <= middle && pair[1] > middle).count();
        assert!(
            (222..=226).contains(&rises),
            "{uses} {rises} waves through {middle} in {} samples",
            samples.len()
        );
    }
}

#[test]
fn the_equipment_word_tells_of_a_coprocessor() {
    let sandbox = Sandbox::new();
    let body = "Intr($11, r); WriteLn(r.AX and 2, MemW[$40:$10] and 2)";
    sandbox.write("a.pas", format!("uses Dos; var r: Registers; begin {body} end."));
    assert_eq!(sandbox.octant("run a.pas --model 486dx2").exits(0).out, "22\n");
    assert_eq!(sandbox.octant("run a.pas").exits(0).out, "00\n");
}

#[test]
fn run_notes_turbo_pascal_3_and_check_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write("old/a.pas", "begin ClrScr end.").write("old/b.pas", "begin end.");
    let run = sandbox.octant("run old/a.pas").exits(0);
    assert!(run.err.starts_with("note: compiled by Turbo Pascal 3"), "{}", run.err);
    assert_eq!(run.err.lines().count(), 1);
    assert_eq!(sandbox.octant("run old/b.pas").exits(0).err, "");
    assert_eq!(sandbox.octant("check old").exits(0).out, "2 entries, 0 errors, 0 warnings\n");
}

#[test]
fn the_plain_list_has_the_roles_and_users_that_compiling_everything_finds() {
    let sandbox = Sandbox::new();
    sandbox
        .write("old/alone.pas", "begin end.")
        .write("old/body.pas", "begin Greet end.")
        .write("old/head.pas", "procedure Greet; begin end; {$I body.pas}")
        .write("old/main.pas", "uses Tools; begin end.")
        .write("old/tools.pas", "unit Tools; interface implementation end.");
    let table = sandbox.octant("list --archive old").exits(0).out;
    let rows = sandbox.octant("list --json --archive old").json();
    assert_eq!(table.lines().count(), 5);
    for (line, row) in table.lines().zip(rows.as_array().unwrap()) {
        for role in ["unit", "include"] {
            assert_eq!(line.contains(role), row["role"] == role, "{line}");
        }
        assert_eq!(line.contains("used by"), row["used_by"][0].is_string(), "{line}");
    }
    assert_eq!(table.matches("used by").count(), 2);
}
