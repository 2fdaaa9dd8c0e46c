//! Stored versions follow their program, and never attach to another.

use std::fs;

use octant_host::DataFolder;
use serde_json::{Value, json};

use crate::common::*;

/// Long enough that two programs are not alike by chance.
fn program(prints: &str) -> String {
    let sums: String = (1..9).map(|n| format!("{n}0 {prints}{n}={n}*{prints}1+{n}\n")).collect();
    format!("{sums}100 PRINT \"{prints}\"\n")
}

fn manifest(entries: &str) -> String {
    format!("(format: 1, entries: [{entries}])")
}

/// The folder `show`, whose entry `a` prints OWN and has an import that prints FOUND.
fn with_import() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("show/a.lst", program("OWN"))
        .write("show/archive.ron", manifest(r#"(id: "a", file: "a.lst", kind: Reconstruction)"#))
        .write("found.lst", program("FOUND"));
    sandbox.octant("import found.lst --as a --archive show").exits(0);
    sandbox
}

#[track_caller]
fn prints(sandbox: &Sandbox, id: &str, archive: &str) -> String {
    sandbox.octant(&format!("run {id} --archive {archive}")).exits(0).out.trim().to_owned()
}

fn versions(list: &Value, index: usize) -> Value {
    column(&list[index]["versions"], "name")
}

#[test]
fn they_follow_a_move_and_a_copy_and_nothing_is_written_into_the_archive() {
    let sandbox = with_import();
    sandbox.rename("show", "moved").copy(&sandbox.path("moved"), "copied");
    assert_eq!(["moved", "copied"].map(|folder| prints(&sandbox, "a", folder)), ["FOUND"; 2]);
    assert_eq!(sandbox.octant("check moved").exits(0).out, "1 entry, 0 errors, 0 warnings\n");
    assert_eq!(fs::read_dir(sandbox.path("moved")).unwrap().count(), 2);
}

#[test]
fn they_follow_a_new_id_kind_or_file_name_and_the_loss_of_the_manifest() {
    let sandbox = with_import();
    sandbox.write("show/archive.ron", manifest(r#"(id: "b", file: "a.lst")"#));
    let list = sandbox.octant("list --json --archive show").json();
    assert_eq!(versions(&list, 0), json!(["original", "original-2"]));
    assert_eq!(["b", "b@original"].map(|id| prints(&sandbox, id, "show")), ["FOUND", "OWN"]);

    fs::remove_file(sandbox.path("show/archive.ron")).unwrap();
    sandbox.rename("show/a.lst", "show/c.lst");
    assert_eq!(prints(&sandbox, "c.lst", "show"), "FOUND");
    sandbox.rename("show", "all/old");
    assert_eq!(prints(&sandbox, "old/c.lst", "all"), "FOUND");
    assert_eq!(sandbox.octant("run all/old/c.lst").exits(0).out, "OWN\n");
}

#[test]
fn they_stay_with_a_file_that_is_edited_in_place_and_not_with_its_backup() {
    let sandbox = with_import();
    fs::remove_file(sandbox.path("show/archive.ron")).unwrap();
    sandbox.write("show/a.bak", program("OWN"));
    sandbox.write("show/a.lst", program("OWN").replace("*OWN1+3", "/2").replace("PRINT", "?"));
    assert_eq!(["a.lst", "a.bak"].map(|id| prints(&sandbox, id, "show")), ["FOUND", "OWN"]);
    sandbox.rename("show", "moved");
    assert_eq!(["a.lst", "a.bak"].map(|id| prints(&sandbox, id, "moved")), ["FOUND", "OWN"]);
}

#[test]
fn another_disk_at_the_old_path_gets_none_and_keeps_its_own_apart() {
    for keeps_the_folder in [false, true] {
        let sandbox = with_import();
        sandbox.copy(&sandbox.path("show"), "first");
        if !keeps_the_folder {
            fs::remove_dir_all(sandbox.path("show")).unwrap();
            sandbox.copy(&sandbox.path("first"), "show");
        }
        sandbox.write("show/a.lst", program("OTHER")).write("second.lst", program("SECOND"));
        assert_eq!(prints(&sandbox, "a", "show"), "OTHER");
        sandbox.octant("check show").exits(0).complains(&["original of `a`", "octant attach"]);
        sandbox.octant("import second.lst --as a --archive show").exits(0);
        let both = ["show", "first"].map(|folder| prints(&sandbox, "a", folder));
        assert_eq!(both, ["SECOND", "FOUND"]);
    }
}

#[test]
fn a_short_program_keeps_them_when_it_grows_and_not_when_it_is_replaced() {
    let sandbox = Sandbox::new();
    let own = "10 REM ONE\n20 PRINT 1\n";
    sandbox.write("show/a.lst", own).write("found.lst", program("FOUND"));
    sandbox.octant("import found.lst --as a.lst --archive show").exits(0);
    let cases = [
        (own.replace("ONE", "TWO"), "1"),
        (own.replace("PRINT 1", "PRINT 2"), "2"),
        (format!("{own}30 END\n"), "FOUND"),
    ];
    for (text, expected) in cases {
        assert_eq!(prints(sandbox.write("show/a.lst", text), "a.lst", "show"), expected);
    }
}

#[test]
fn of_two_entries_with_the_same_bytes_only_one_has_them() {
    let sandbox = Sandbox::new();
    sandbox.write("show/a.lst", program("OWN")).write("show/b.lst", program("OWN"));
    sandbox.write("found.lst", program("FOUND"));
    sandbox.octant("import found.lst --as b.lst --archive show").exits(0);
    sandbox.rename("show", "moved");
    assert_eq!(["a.lst", "b.lst"].map(|id| prints(&sandbox, id, "moved")), ["OWN", "FOUND"]);
    fs::remove_file(sandbox.path("moved/b.lst")).unwrap();
    assert_eq!(prints(&sandbox, "a.lst", "moved"), "OWN");
    sandbox.octant("list --archive moved").exits(0).complains(&["original-2 of `b.lst`"]);
}

#[test]
fn lost_versions_are_listed_and_attached_again_after_those_that_the_entry_has() {
    let sandbox = with_import();
    sandbox.write("show/a.lst", program("NEW")).write("second.lst", program("SECOND"));
    sandbox.octant("import second.lst --as a --archive show").exits(0);
    let listed = sandbox.octant("attach --archive show").exits(0).out;
    let key = listed.split(' ').next().unwrap();
    sandbox.octant("list --archive show").exits(0).complains(&[key]);
    sandbox.octant("attach nothing --as a --archive show").exits(2);
    let attached = sandbox.octant(&format!("attach {key} --as a --archive show")).exits(0);
    assert_eq!(attached.out, "attached as a@original-2\n");
    assert_eq!(["a@original", "a"].map(|id| prints(&sandbox, id, "show")), ["SECOND", "FOUND"]);
    assert_eq!(sandbox.octant("attach --archive show").exits(0).out, "");
}

#[test]
fn an_edit_of_a_file_opened_alone_shows_in_its_archive() {
    let sandbox = Sandbox::new();
    sandbox.write("show/a.lst", program("OWN")).write("show/sub/a.lst", program("OWN"));
    let store = DataFolder::at(&sandbox.path(".data/octant")).store();
    let alone = octant_host::open_listing(&sandbox.path("show/sub/a.lst"), None, &store).unwrap();
    alone.save_edit(&program("EDIT"), None).unwrap();
    assert_eq!(prints(&sandbox, "sub/a.lst@edited", "show"), "EDIT");
    sandbox.octant("run a.lst@edited --archive show").exits(2);
}

#[test]
fn an_unrelated_file_of_the_same_name_does_not_displace_the_known_original() {
    let sandbox = with_import();
    let print = &sandbox.octant("fingerprint found.lst").exits(0).out[..32];
    let original = format!(r#"original: (fingerprint: "{print}", name: "A.LST")"#);
    let entry = format!(r#"(id: "a", file: "a.lst", kind: Reconstruction, {original})"#);
    sandbox.write("show/archive.ron", manifest(&entry)).write("A.LST", program("OTHER"));
    let imported = sandbox.octant("import A.LST --archive show").exits(0).out;
    assert!(imported.contains("stays the default"), "{imported}");
    assert_eq!(["a", "a@original-2"].map(|id| prints(&sandbox, id, "show")), ["FOUND", "OTHER"]);
}

#[test]
fn format_1_versions_of_a_folder_open_whole_and_then_follow_it() {
    let sandbox = Sandbox::new();
    sandbox.copy(&in_checkout("tests/format-1/exhibit"), "show");
    // Format 1 named the folder by the start of its path's SHA-256.
    let path = sandbox.path("show").canonicalize().unwrap();
    let hash = octant_archive::checksum(path.as_os_str().as_encoded_bytes());
    let folder = format!(".data/octant/format-1/{}", &hash[..16]);
    let old = in_checkout("tests/format-1/data/octant/format-1/built-in/program2");
    sandbox.copy(&old, &format!("{folder}/ring"));
    sandbox.write(&format!("{folder}/gone%2Epas/edited-1"), "begin end.");
    let all = json!(["reconstruction", "original", "repaired", "edited", "edited-2"]);
    let list = sandbox.octant("list --json --archive show").complains(&["edited of `gone.pas`"]);
    assert_eq!(versions(&list.json(), 0), all);
    sandbox.rename("show", "moved");
    assert_eq!(versions(&sandbox.octant("list --json --archive moved").json(), 0), all);
    assert_eq!(prints(&sandbox, "ring@edited-2", "moved"), "SECOND EDIT");
    assert_eq!(sandbox.read(&format!("{folder}/ring/edited-1")), "10 PRINT \"FIRST EDIT\"\n");
}

/// These files stay as they are for good: every later release must open them.
#[test]
fn a_data_folder_of_format_2_opens() {
    let sandbox = Sandbox::new();
    sandbox.copy(&in_checkout("tests/format-2/data"), ".data");
    sandbox.copy(&in_checkout("tests/format-2/exhibit"), "show");
    assert_eq!(prints(&sandbox, "ring", "show"), "IMPORTED");
    assert_eq!(prints(&sandbox, "ring@edited", "show"), "EDITED");
    assert_eq!(prints(&sandbox, "ring@reconstruction", "show"), "7");
    assert_eq!(sandbox.octant("check show").exits(0).out, "2 entries, 0 errors, 0 warnings\n");
    assert_eq!(sandbox.octant("run program2@edited").exits(0).out, "BUILT IN\n");
}

#[test]
fn an_edit_belongs_to_the_program_that_was_opened() {
    for (name, is_moved) in [("a.lst", false), ("a.lst", true), ("a", false), ("a", true)] {
        // `a` is opened at its import, and `a.lst` has no stored version yet.
        let sandbox = if name == "a" { with_import() } else { Sandbox::new() };
        sandbox.write("show/a.lst", program("OWN"));
        let store = DataFolder::at(&sandbox.path(".data/octant")).store();
        let archive = octant_host::open(&sandbox.path("show"), &store).unwrap();
        let opened = archive.resolve(name).unwrap();
        if is_moved {
            sandbox.rename("show", "kept");
        } else {
            sandbox.copy(&sandbox.path("show"), "kept").write("show/a.lst", program("OTHER"));
        }
        let edit = opened.save_edit(&program("FIRST"), None).unwrap();
        assert_eq!(opened.save_edit(&program("EDIT"), Some(edit)).unwrap(), edit);
        assert_eq!(prints(&sandbox, &format!("{name}@edited"), "kept"), "EDIT");
        sandbox.octant(&format!("run {name}@edited --archive show")).exits(2);
    }
}

#[test]
fn they_follow_a_copy_that_is_edited_and_moved_and_a_similar_one_reports_them() {
    let sandbox = with_import();
    let grown = program("OWN") + "110 END\n";
    sandbox.copy(&sandbox.path("show"), "unopened").write("unopened/a.lst", &grown);
    sandbox.octant("check unopened").exits(0).complains(&["original of `a`"]);
    assert_eq!(prints(sandbox.copy(&sandbox.path("show"), "copy"), "a", "copy"), "FOUND");
    sandbox.write("copy/a.lst", &grown).rename("copy", "moved");
    assert_eq!(prints(&sandbox, "a", "moved"), "FOUND");
}

#[test]
fn an_unrelated_folder_does_not_report_those_of_an_archive_that_is_gone() {
    let sandbox = with_import();
    sandbox.rename("show", "away").write("other/a.lst", program("OTHER"));
    assert_eq!(sandbox.octant("check other").exits(0).out, "1 entry, 0 errors, 0 warnings\n");
    assert!(sandbox.octant("attach --archive other").exits(0).out.contains("original of `a`"));
}

#[test]
fn format_1_versions_attach_only_to_a_program_that_they_resemble() {
    for (file, version) in [("edited-1", "edited"), ("original-2", "original-2")] {
        let sandbox = Sandbox::new();
        sandbox.write("show/a.lst", program("OTHER"));
        let path = sandbox.path("show").canonicalize().unwrap();
        let hash = octant_archive::checksum(path.as_os_str().as_encoded_bytes());
        let stored = format!(".data/octant/format-1/{}/a%2Elst/{file}", &hash[..16]);
        sandbox.write(&stored, program("OWN").replace("\"OWN", "\"STORED"));
        let name = format!("a.lst@{version}");
        sandbox.octant(&format!("run {name} --archive show")).exits(2);
        sandbox.octant("check show").exits(0).complains(&["of `a.lst`", "octant attach"]);
        assert_eq!(prints(sandbox.write("show/a.lst", program("OWN")), &name, "show"), "STORED");
    }
}
