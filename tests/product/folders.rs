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
        json!(["DEMO.PAS", "JUNK.PAS", "demo.bak", "sets/ONE.PAS", "sets/TWO.PAS"])
    );
    assert!(list[0]["date"].as_str().unwrap().starts_with("1995-07-1"));
    assert_eq!(list[0]["compare"], json!(["demo.bak"]));
    assert_eq!(list[4]["compare"], json!(["sets/ONE.PAS"]));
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
