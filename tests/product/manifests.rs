//! Manifests, valid and broken.

use serde_json::json;

use crate::common::*;

fn exhibit(entries: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("show/archive.ron", format!("(\n  format: 1,\n  entries: [\n{entries}\n  ],\n)\n"));
    sandbox.write("show/good.lst", "10 PRINT \"GOOD\"\n");
    sandbox
}

const GOOD: &str = r#"(id: "good", file: "good.lst"),"#;

#[test]
fn a_broken_entry_is_named_and_the_others_still_work() {
    let faults = [
        (r#"(id: "a", file: "good.lst", colour: 3),"#, "colour"),
        (r#"(id: "a" file: "good.lst"),"#, "comma"),
        (r#"Entry(id: "a", file: "good.lst", size: "big"),"#, "integer"),
        (r#"(id: "a", file: "good.lst", date: "July (1983)"),"#, "not a date"),
        (r#"(id: “a”, file: "good.lst"),"#, "straight quotes"),
        (r#"(file: "good.lst", parameters: [(name: "r", range: (9, NaN))]),"#, "least"),
        (r#"(id: "a"),"#, "no `file`"),
    ];
    for (entry, cause) in faults {
        let sandbox = exhibit(&format!("{entry}\n{GOOD}"));
        let run = sandbox
            .octant("run good --archive show")
            .exits(0)
            .complains(&["archive.ron:4:", cause]);
        assert_eq!(run.out, "GOOD\n");
        sandbox.octant("check show").exits(1);
    }
}

#[test]
fn check_reports_every_problem_with_its_line() {
    let sandbox = exhibit(&format!(
        r#"{GOOD}
(file: "absent.pas"),
(id: "sum", file: "good.lst", checksum: "00"),
(file: "typo.pas", compare: ["nobody"]),
(id: "good", file: "typo.pas"),
(file: "scan.lst"),"#
    ));
    sandbox
        .write("show/typo.pas", "begin\n  Wrte(1)\nend.")
        .write("show/scan.lst", "10 X1=1 6\n20 PRINT Xl\n");
    sandbox.octant("check show").exits(1).complains(&[
        "archive.ron:5:",
        "absent.pas",
        "archive.ron:6:",
        "checksum",
        "archive.ron:7:",
        "`nobody`",
        "archive.ron:8:",
        "typo.pas:2:",
        "octant repair",
    ]);
    sandbox.octant("run absent.pas --archive show").exits(2).complains(&["archive.ron:5:"]);
}

#[test]
fn a_manifest_that_is_past_reading_or_too_new_says_so() {
    let sandbox = exhibit("(id: \"unclosed, file: \"good.lst\"),");
    sandbox.octant("list --archive show").exits(2).complains(&["archive.ron:4:"]);
    sandbox.write("show/archive.ron", "(format: 2, wings: [])");
    sandbox.octant("list --archive show").exits(2).complains(&["format 2"]);
}

#[test]
fn nothing_outside_the_folder_is_read() {
    let sandbox = exhibit(
        r#"(id: "up", file: "../private.lst"),
(id: "link", file: "link.lst"),
(id: "preload", file: "good.lst", preload: [(file: "../private.lst", address: 1536)]),
(id: "include", file: "include.pas"),"#,
    );
    sandbox
        .write("private.lst", "10 PRINT \"PRIVATE\"\n")
        .write("show/include.pas", "begin {$I ../private.lst} end.");
    #[cfg(unix)]
    std::os::unix::fs::symlink("../private.lst", sandbox.path("show/link.lst")).unwrap();
    for id in ["up", "link", "preload", "include"] {
        let outcome = sandbox.octant(&format!("run {id} --archive show")).exits(2);
        assert!(!outcome.out.contains("PRIVATE") && !outcome.err.contains("PRIVATE"));
    }
}

#[test]
fn a_manifest_overrules_the_character_set() {
    let sandbox = exhibit(
        r#"(id: "rule", file: "box.pas"), (id: "forced", file: "box.pas", charset: Cp437),"#,
    );
    sandbox.write("show/box.pas", b"begin Write(Length('\xC3\xA9')) end.");
    let printed = ["rule", "forced"]
        .map(|id| sandbox.octant(&format!("run {id} --archive show")).exits(0).out);
    assert_eq!(printed, ["1", "2"]);
}

/// These files stay as they are for good: every later release must open them.
#[test]
fn a_manifest_and_a_data_folder_of_format_1_open() {
    let sandbox = Sandbox::new();
    let fixture = |line: &str| {
        let mut command = sandbox.command(line);
        finish(
            command
                .current_dir(in_checkout("tests/format-1"))
                .env("XDG_DATA_HOME", in_checkout("tests/format-1/data")),
        )
    };
    assert_eq!(fixture("check exhibit").exits(0).out, "3 entries, 0 errors, 0 warnings\n");
    assert_eq!(fixture("run ring --archive exhibit --set radius=9").exits(0).out, "9 7\n");

    let list = fixture("list --json").json();
    let entry = list.as_array().unwrap().iter().find(|entry| entry["id"] == "program2").unwrap();
    assert_eq!(
        column(&entry["versions"], "name"),
        json!(["reconstruction", "original", "repaired", "edited", "edited-2"])
    );
    assert_eq!(fixture("run program2").exits(0).out, "16\n");
    assert_eq!(fixture("run program2@edited-2").exits(0).out, "SECOND EDIT\n");
}
