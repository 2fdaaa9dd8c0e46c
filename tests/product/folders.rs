//! A folder of old files, with and without a manifest.

use std::time::{Duration, SystemTime};

use octant_archive::{Archive, MemoryFiles, Origin, Overrides, SearchIndex, Serial, Store, Tree};
use serde_json::json;

use crate::common::*;

fn folder() -> Sandbox {
    let sandbox = Sandbox::new();
    let sets = std::fs::read_to_string(reference("pascal/programs/sets.pas")).unwrap();
    sandbox
        .write("old/DEMO.PAS", "uses tools; begin WriteLn(Answer) end.")
        .write("old/demo.bak", "{ before the unit }\nbegin WriteLn(41) end.")
        .write("old/TOOLS.PAS", "unit Tools; interface const Answer = 42; implementation end.")
        .write("old/NOTES.BAK", "Buy more floppies.")
        .write("old/JUNK.PAS", [0, 1, 2].repeat(50))
        .write("old/sets/ONE.PAS", &sets)
        .write("old/sets/TWO.PAS", sets.replace("200", "201"));
    // Noon in July 1995, which is that month in every time zone.
    let file = std::fs::File::options().write(true).open(sandbox.path("old/DEMO.PAS")).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(805_809_600)).unwrap();
    sandbox
}

#[test]
fn its_programs_are_found_dated_and_paired_and_a_binary_spoils_nothing() {
    let sandbox = folder();
    let list = sandbox.octant("list --json --archive old").json();
    assert_eq!(
        column(&list, "id"),
        json!(["DEMO.PAS", "JUNK.PAS", "TOOLS.PAS", "demo.bak", "sets/ONE.PAS", "sets/TWO.PAS"])
    );
    assert!(list[0]["date"].as_str().unwrap().starts_with("1995-07-1"));
    assert_eq!(list[0]["compare"], json!(["demo.bak"]));
    assert_eq!(list[5]["compare"], json!(["sets/ONE.PAS"]));
    assert!(list[1]["problem"].as_str().unwrap().contains("binary"));
    assert_eq!(sandbox.octant("run demo.pas --archive old").exits(0).out, "42\n");
}

#[test]
fn init_writes_a_manifest_of_the_same_exhibit_and_never_a_second() {
    let sandbox = folder();
    let bare = sandbox.octant("list --json --archive old").json();
    sandbox.octant("init old").exits(0);
    assert_eq!(sandbox.octant("list --json --archive old").json(), bare);

    let manifest = sandbox.read("old/archive.ron") + "// mine\n";
    sandbox.write("old/archive.ron", &manifest).octant("init old").exits(2).complains(&["exists"]);
    assert_eq!(sandbox.read("old/archive.ron"), manifest);
    sandbox
        .write("old/demo.bak", "begin end.")
        .octant("check old")
        .exits(1)
        .complains(&["demo.bak has changed"]);
}

#[test]
fn search_covers_titles_labels_and_source() {
    let index = SearchIndex::of(&Archive::built_in(&Store::in_memory()), &Serial);
    let found =
        |query| index.search(query).iter().map(|entry| entry.id.clone()).collect::<Vec<_>>();
    assert_eq!(found("fun2.pas"), ["fun2"]);
    assert_eq!(found("SCHOOLBOOK degree"), ["program1"]);
    assert_eq!(found("goldenangle"), ["all"]);
}

#[cfg(target_os = "linux")]
#[test]
fn names_in_code_page_437_are_listed_run_and_found() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::new();
    let path = |name: &[u8]| sandbox.path("old").join(OsStr::from_bytes(name));
    std::fs::create_dir_all(path(b"\x9aBUNG")).unwrap();
    std::fs::write(path(b"\x9aBUNG/K\x99LN.PAS"), b"begin {$I GR\x9aN.INC} end.").unwrap();
    std::fs::write(path(b"GR\x9aN.INC"), "Write(7)").unwrap();
    let list = sandbox.octant("list --json --archive old").json();
    assert_eq!(list[0]["id"], "ÜBUNG/KÖLN.PAS");
    assert_eq!(sandbox.octant("run KÖLN.PAS --archive old").exits(0).out, "7");
    let by_path = finish(sandbox.command("run --archive old").arg(path(b"\x9aBUNG/K\x99LN.PAS")));
    assert_eq!(by_path.exits(0).out, "7");
    sandbox.octant("init old").exits(0);
    sandbox.octant("check old").exits(0);
}

#[test]
fn only_a_change_to_what_a_program_used_outdates_it() {
    let reads = "Assign(f, 'DATA'); Reset(f); Assign(f, 'SAVED'); {$I-} Reset(f)";
    let files = MemoryFiles::default()
        .with("GAME/MAIN.PAS", format!("uses U; var f: Text; begin {reads} end."))
        .with("LIB/U.PAS", "unit U; interface implementation end.")
        .with("GAME/DATA", "1");
    let open =
        |files| Archive::scan(Tree::new(files, Origin::default()), &Store::in_memory(), &Serial);
    let listing = open(files.clone()).resolve("GAME/MAIN.PAS").unwrap();
    let mut program = listing.load(&Overrides::default()).unwrap();
    let outdates = |path| program.files.changed_in(&open(files.clone().with(path, "begin end.")));
    assert!(!outdates("GAME/DATA"), "it has not been read yet");
    program.machine.run_until(octant_machine::PeriodTime::from_secs(9));
    for path in ["GAME/MAIN.PAS", "LIB/U.PAS", "GAME/U.PAS", "GAME/DATA", "OLD/SAVED"] {
        assert!(outdates(path), "{path}");
    }
    for path in [".git/index", "GAME/OTHER.PAS", "OLD/LIB/U.PAS", "DATA"] {
        assert!(!outdates(path), "{path}");
    }
}

#[test]
fn the_reference_folders_run_as_they_were_found() {
    let cases = std::fs::read_to_string(reference("folders/cases.tsv")).unwrap();
    let sandbox = Sandbox::new();
    for case in cases.lines().skip(1) {
        let [folder, program, prints, why] = case.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        sandbox.copy(&reference("folders").join(folder), folder);
        let run = sandbox.octant(&format!("run {program} --archive {folder}")).exits(0);
        assert_eq!(run.out.trim_end(), prints, "{why}");
        let check = sandbox.octant(&format!("check {folder}")).exits(0);
        assert!(check.out.ends_with("0 errors, 0 warnings\n"), "{}", check.err);
    }
}

#[test]
fn units_and_includes_are_shown_with_their_programs() {
    let sandbox = Sandbox::new();
    sandbox
        .copy(&reference("folders/unit-elsewhere"), "old")
        .write("old/BODY.PAS", "WriteLn(1); WriteLn(2)")
        .write("old/BROKEN.PAS", "program Cut; begin WriteLn(1);")
        .write("old/LONE.PAS", "procedure P; begin Q end;")
        .write("old/MACROS.INC", "CLEAR MACRO\n")
        .write("old/USER.PAS", "begin {$I BODY.PAS} end.");
    let list = sandbox.octant("list --json --archive old").json();
    let roles = ["include", "program", "include", "program", "program", "include", "unit"];
    assert_eq!(column(&list, "role"), json!(roles));
    assert_eq!(list[0]["used_by"], json!(["USER.PAS"]));
    assert_eq!(list[4]["uses"], json!(["INCLUDE/VALUES.INC", "UNITS/GFX.PAS"]));
    let table = sandbox.octant("list --archive old").exits(0).out;
    assert!(table.contains("unit            GFX.PAS, used by DEMOS/STARS.PAS"), "{table}");
    let check = sandbox.octant("check old").exits(1);
    assert_eq!(check.out, "7 entries, 1 error, 1 warning\n");
    check.complains(&[
        "BROKEN.PAS",
        "LONE.PAS",
        "STARS.PAS takes INCLUDE/VALUES.INC, UNITS/GFX.PAS",
    ]);
}

#[test]
fn a_file_alone_searches_only_its_folder_and_a_manifest_can_name_another_copy() {
    let sandbox = Sandbox::new();
    sandbox.copy(&reference("folders/nearest-unit"), "old");
    sandbox.copy(&reference("folders/data-one-up"), "game");
    sandbox.octant("run old/1996/GAME/MAIN.PAS").exits(2).complains(&["--archive"]);
    sandbox.octant("run game/GAME/SOURCE/PLAY.PAS").exits(1).complains(&["--archive"]);
    let by_path = sandbox.octant("run old/1996/GAME/MAIN.PAS --archive old").exits(0);
    assert_eq!(by_path.complains(&["1996/LIB/TOOLS.PAS"]).out, "2\n");
    let entry = r#"(file: "1996/GAME/MAIN.PAS", files: {"Tools.pas": "1994/LIB/TOOLS.PAS"})"#;
    sandbox.write("old/archive.ron", format!("(format: 1, entries: [{entry}])"));
    assert_eq!(sandbox.octant("run main.pas --archive old").exits(0).out, "1\n");
    std::fs::remove_file(sandbox.path("old/1994/LIB/TOOLS.PAS")).unwrap();
    sandbox.octant("check old").exits(1).complains(&["archive.ron:1", "1994/LIB/TOOLS.PAS"]);
}

#[test]
fn other_basics_are_listed_as_what_they_are_with_their_source() {
    // The variable A_B, and line 10.
    let turbo = b"\0\0\0\x01\x03\x01\x04\x01\x0C\x01\x20\x01\x20\x01A_\xC2\0\0\0\0\0\0\0\0\0\
        \x0A\0\x14\x14\x38\x0D\x41\x07\0\0\0\0\x12\x80\x61\x68\x56\x35\x67\x16";
    let gw = b"\xFF\x10\x12\x0A\0\xC8 \x12:X\xE7\x1D\0\0\x40\x81\xEB\xFF\x88:\x8F\xD9 \x81\0\0\0";
    let files: [(&str, &[u8], &str, &str); 6] = [
        ("A.BAS", b"DECLARE SUB P ()\r\nSCREEN 13\r\nPRINT \"\x81\"\r\n", "QBasic", "\"ü\""),
        ("B.BAS", b"10 KEY OFF:CLS\r\n20 SCREEN 1\r\n", "GW-BASIC", "20 SCREEN 1"),
        ("C.BAS", gw, "GW-BASIC", "10 SCREEN 1:X=1.5*RND' ü\n"),
        ("D.LST", b"10 REPEAT\x9B20 UNTIL DPEEK(88)\x9B", "Turbo-BASIC XL", "20 UNTIL"),
        ("E", turbo, "Turbo-BASIC XL", "10 DPOKE $02BC,A_B MOD %2&+%1\n"),
        ("F.BAS", b"10 DIM LINE(9):KEY=1:SCREEN=2:PRINT KEY\n", "Atari BASIC", "KEY=1"),
    ];
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, bytes, ..)| _ = sandbox.write(&format!("old/{name}"), bytes));
    let archive = octant_host::open(&sandbox.path("old"), &Store::in_memory()).unwrap();
    for (name, _, language, source) in files {
        let listing = archive.resolve(name).unwrap();
        assert_eq!(listing.language.to_string(), language, "{name}");
        assert!(listing.source.text().contains(source), "{}", listing.source.text());
    }
    assert_eq!(sandbox.octant("check old").exits(0).out, "6 entries, 0 errors, 0 warnings\n");
    assert!(sandbox.octant("list --archive old").exits(0).out.contains("QBasic"));
    sandbox.octant("run old/B.BAS").exits(2).complains(&["GW-BASIC", "not run"]);
}
