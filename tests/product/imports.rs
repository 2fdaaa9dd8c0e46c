//! `octant import`, `repair` and edits.

use std::fs;

use octant_archive::{Store, VersionKind};
use serde_json::json;

use crate::common::*;

const SCAN: &str = "10 FOR X1 = 1 TO 1 2\n20 IF Xl > = 12 THEN PRINT XI\n30 NEXT Xl\n";
const PROGRAM: &str = "program Hello;\nbegin\n  if 1 < 2 then WriteLn('Hello')\nend.\n";

fn article() -> String {
    format!(
        "Program design was simple, and it uses only two ideas.\n\n1 idea is the loop\n2 is the test\n\n\
         {SCAN}\nProcedure calls were timed end to end.\n{PROGRAM}\n1984 was a good year. The end.\n"
    )
}

#[test]
fn listings_are_cut_out_of_text_and_html_alike() {
    let sandbox = Sandbox::new();
    let escaped = article().replace('<', "&lt;").replace('>', "&gt;");
    sandbox.write("text.txt", article().replace('\n', "\r\n"));
    sandbox.write(
        "pre.html",
        format!("<html><head><style>p {{}}</style></head><body><pre>{escaped}</pre>"),
    );
    sandbox.write(
        "br.htm",
        format!("<p>{}</p>", escaped.replace('\n', "<br>\n").replace("  ", "&nbsp;&nbsp;")),
    );
    for stem in ["text.txt", "pre.html", "br.htm"].map(|file| {
        sandbox.octant(&format!("import {file} --into out")).exits(0);
        file.split('.').next().unwrap()
    }) {
        assert_eq!(sandbox.read(&format!("out/{stem}-1.lst")), SCAN);
        assert_eq!(sandbox.read(&format!("out/{stem}-2.pas")), PROGRAM);
    }
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 6);
}

#[test]
fn a_scan_attaches_by_its_clean_fingerprint_once_and_runs_repaired() {
    let sandbox = Sandbox::new();
    sandbox
        .write("clean.lst", "10 FOR X1=1 TO 12\n20 IF X1>=12 THEN PRINT X1\n30 NEXT X1\n")
        .write("page.txt", article());
    let print = &sandbox.octant("fingerprint clean.lst").exits(0).out[..32];
    let entry = format!(
        r#"(id: "a", file: "ours.lst", kind: Reconstruction, original: (fingerprint: "{print}"))"#
    );
    sandbox
        .write("show/archive.ron", format!("(format: 1, entries: [{entry}])"))
        .write("show/ours.lst", "10 PRINT 0\n");

    assert!(
        sandbox
            .octant("import page.txt --archive show")
            .exits(0)
            .out
            .contains("attached as a@original")
    );
    assert!(
        sandbox
            .octant("import page.txt --archive show")
            .exits(0)
            .out
            .contains("already a@original")
    );
    let versions = &sandbox.octant("list --json --archive show").json()[0]["versions"];
    assert_eq!(column(versions, "kind"), json!(["reconstruction", "original", "repaired"]));
    assert_eq!(sandbox.octant("run a --archive show").exits(0).out, "12\n");
    sandbox.octant("run a@original --archive show").exits(1).complains(&["octant repair"]);
}

#[test]
fn an_owner_s_file_takes_the_place_of_the_conjecture_and_no_import_is_lost() {
    let sandbox = Sandbox::new();
    sandbox.write("fun1.bak", PROGRAM).write("found.pas", PROGRAM.replace("'Hello'", "'Again'"));
    sandbox.octant("import fun1.bak").exits(0);
    assert_eq!(sandbox.octant("run fun1-bak").exits(0).out, "Hello\n");
    sandbox.octant("import found.pas").exits(2).complains(&["--as"]);
    sandbox.octant("import found.pas --as program1").exits(2).complains(&["Atari BASIC"]);
    sandbox.octant("import found.pas --as fun1-bak").exits(0);
    assert_eq!(sandbox.octant("run fun1-bak").exits(0).out, "Again\n");
    assert_eq!(sandbox.octant("run fun1-bak@original").exits(0).out, "Hello\n");
}

#[test]
fn our_own_conjecture_does_not_pass_for_the_original() {
    let sandbox = Sandbox::new();
    sandbox.write("FUN.PAS", fs::read(in_checkout("archive/pascal/FUN.PAS")).unwrap());
    assert!(sandbox.octant("import FUN.PAS").exits(0).out.contains("already fun@reconstruction"));
}

#[test]
fn a_disk_image_is_unpacked_without_replacing_anything() {
    let sandbox = Sandbox::new();
    sandbox.write("forms.atr", fs::read(reference("atari/forms/FORMS.ATR")).unwrap());
    sandbox.write("out/ABBREV.LST", "mine");
    sandbox
        .octant("import forms.atr --into out")
        .exits(2)
        .complains(&["ABBREV.LST exists and differs"]);
    assert_eq!(sandbox.read("out/ABBREV.LST"), "mine");
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 10);
    let expected = fs::read_to_string(reference("atari/programs/strings_basic.out")).unwrap();
    assert_eq!(sandbox.octant("run out/STRINGS.BAS").exits(0).out, expected);
}

#[test]
fn repair_prints_the_mended_listing_and_leaves_the_scan() {
    let sandbox = Sandbox::new();
    let repair = sandbox.write("scan.lst", SCAN).octant("repair scan.lst").exits(0);
    assert_eq!(repair.out, "10 FOR X1 = 1 TO 12\n20 IF X1 >= 12 THEN PRINT X1\n30 NEXT X1\n");
    repair.complains(&["scan.lst:1: ", "scan.lst:3: `Xl` becomes `X1`: "]);
    assert_eq!(sandbox.read("scan.lst"), SCAN);
}

#[test]
fn an_edit_is_a_new_version_and_the_file_is_untouched() {
    let sandbox = Sandbox::new();
    sandbox.write("show/a.lst", "10 PRINT 1\n");
    let archive = octant_host::open(&sandbox.path("show"), &Store::in_memory()).unwrap();
    let entry = archive.entry("a.lst").unwrap();
    let first =
        entry.own_listing().unwrap().save_edit("10 PRINT 2\n", Some(entry.own_version())).unwrap();
    assert_eq!(
        (first.kind, entry.own_listing().unwrap().save_edit("10 PRINT 3\n", Some(first)).unwrap()),
        (VersionKind::Edited, first)
    );
    entry.own_listing().unwrap().save_edit("10 PRINT 4\n", None).unwrap();
    let text = |version| entry.listing(version).unwrap().source.text().to_owned();
    assert_eq!(
        entry.versions().into_iter().map(text).collect::<Vec<_>>(),
        ["10 PRINT 1\n", "10 PRINT 3\n", "10 PRINT 4\n"]
    );
    assert_eq!(sandbox.read("show/a.lst"), "10 PRINT 1\n");
}

#[test]
fn a_data_folder_that_cannot_be_written_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(".data", "a file where the folder should be").write("FUN.PAS", PROGRAM);
    #[cfg(target_os = "linux")]
    sandbox.octant("import FUN.PAS").exits(2).complains(&["cannot write", ".data"]);
    sandbox.octant("run time").exits(0);
}
