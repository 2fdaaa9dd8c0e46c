//! A folder of old files, with and without a manifest.

use std::time::{Duration, SystemTime};

use octant_archive::{Archive, SearchIndex, Serial, Store};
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
