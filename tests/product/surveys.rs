//! `octant survey`, and programs that run from their executables.

use std::time::Duration;

use octant_host::{DataFolder, Thumbnail};
use octant_player::Host;
use serde_json::{Value, json};

use crate::common::*;

const DRAW: &str = "asm mov ax, 13h; int 10h end; for i := 1 to 999 do Mem[$A000:i * 60] := i";

fn disk() -> Sandbox {
    let sandbox = Sandbox::new();
    let files = [
        ("ASKS.PAS", format!("var i: Word; begin ReadLn(i); if i = 3 then RunError; {DRAW} end.")),
        ("BAS.BAS", "SCREEN 13\nPRINT 1\n".into()),
        ("DOT.LST", "10 GRAPHICS 8:COLOR 1:PLOT 1,1\n".into()),
        ("DRAWS.BAK", format!("var i: Word; begin {DRAW} end.")),
        ("DRAWS.PAS", format!("var i: Word;\nbegin {DRAW} end.")),
        ("FAILS.LST", "10 PRINT 1/0\n".into()),
        ("NEEDS.PAS", "uses Crt, Unit3D; begin end.".into()),
        ("PART.PAS", "WriteLn(1)".into()),
        ("PAUSES.PAS", "begin {$I PART.PAS}; ReadLn end.".into()),
        ("SUMS.PAS", "var a: Word; begin Write('A? '); ReadLn(a); WriteLn(a * 2) end.".into()),
        ("TOOLS.PAS", "unit Tools; interface implementation end.".into()),
    ];
    files.iter().for_each(|(name, text)| _ = sandbox.write(&format!("old/{name}"), text));
    sandbox
}

fn found(survey: &Value, id: &str, field: &str) -> Value {
    survey.as_array().unwrap().iter().find(|row| row["id"] == id).unwrap()[field].clone()
}

#[test]
fn programs_are_sorted_by_what_they_do() {
    let sandbox = disk();
    let survey = sandbox.octant("survey old --json").json();
    let outcomes = "draws other_language draws draws draws error does_not_compile text waits";
    assert_eq!(column(&survey, "outcome"), json!(outcomes.split(' ').collect::<Vec<_>>()));
    assert_eq!(found(&survey, "ASKS.PAS", "keys"), "1\n");
    assert_eq!(found(&survey, "NEEDS.PAS", "cause"), "needs UNIT3D");
    assert_eq!(found(&survey, "DRAWS.BAK", "copy_of"), "DRAWS.PAS");
    let score = |id| number(&found(&survey, id, "score"));
    assert!(score("DRAWS.PAS") > score("DOT.LST"));
    let csv = sandbox.octant("survey old --csv").exits(0).out;
    assert!(
        csv.starts_with("id,outcome,cause,") && csv.contains("NEEDS.PAS,does_not_compile,needs")
    );
    for name in ["N2", "N3"] {
        sandbox.write(&format!("old/{name}.PAS"), "uses unit3d; begin end.");
    }
    assert!(sandbox.octant("survey old").exits(0).out.contains("\n3 need UNIT3D\n"));
}

#[test]
fn the_cache_serves_a_second_survey_until_something_that_was_used_changes() {
    let sandbox = disk();
    let first = sandbox.octant("survey old --json").json();
    let cache = std::fs::read_dir(sandbox.path(".data/octant/cache")).unwrap().next().unwrap();
    let cache = cache.unwrap().path();
    let marked = std::fs::read_to_string(&cache).unwrap().replace("needs UNIT3D", "cached");
    std::fs::write(&cache, marked).unwrap();
    sandbox.octant("init old").exits(0);
    assert_eq!(found(&sandbox.octant("survey old --json").json(), "NEEDS.PAS", "cause"), "cached");

    sandbox.write("old/lib/UNIT3D.PAS", "unit Unit3D; interface implementation end.");
    sandbox.write("old/PART.PAS", "RunError(7)");
    let second = sandbox.octant("survey old --json").json();
    assert_eq!(
        ["NEEDS.PAS", "PAUSES.PAS"].map(|id| found(&second, id, "outcome")),
        ["text", "error"]
    );
    assert_eq!(second[0], first[0]);
}

#[test]
fn an_executable_runs_under_its_own_label_where_the_source_does_not_compile() {
    // MOV AH,2; MOV DL,'!'; INT 21h; RET
    let com = [0xB4, 2, 0xB2, b'!', 0xCD, 0x21, 0xC3];
    let sandbox = Sandbox::new();
    for name in ["SRC/LOST", "SRC/BOTH", "OTHER/OLD/LOST"] {
        sandbox.write(&format!("old/{name}.PAS"), "uses Gone; begin end.");
    }
    sandbox.write("old/SRC/BOTH.PAS", "begin Write('source') end.");
    sandbox.write("old/SRC/BIN/LOST.COM", com).write("old/SRC/BOTH.COM", com);
    let run = |name: &str| sandbox.octant(&format!("run {name} --archive old --report r.json"));
    assert_eq!(run("SRC/LOST.PAS").exits(0).complains(&["not the source", "Gone"]).out, "!");
    assert!(sandbox.read("r.json").contains(r#""version": "compiled""#));
    run("SRC/LOST.PAS@original").exits(2).complains(&["Gone"]);
    run("OTHER/OLD/LOST.PAS").exits(2);
    assert_eq!(
        ["BOTH.PAS", "BOTH.PAS@compiled"].map(|name| run(name).exits(0).out),
        ["source", "!"]
    );
    assert_eq!(sandbox.octant("list --archive old").exits(0).out.matches("compiled").count(), 1);
    assert_eq!(sandbox.octant("check old").exits(1).out, "3 entries, 1 error, 1 warning\n");
    assert_eq!(
        found(&sandbox.octant("survey old --json").json(), "SRC/LOST.PAS", "compiled"),
        true
    );
}

#[test]
fn a_thumbnail_is_cached_until_something_that_it_rests_on_changes() {
    let sandbox = disk();
    let data = DataFolder::at(&sandbox.path(".data/octant"));
    let entry =
        |id| octant_host::open(&sandbox.path("old"), &data.store()).unwrap().entry(id).unwrap();
    let cached = |id, keys| Thumbnail::cached(&entry(id), keys, &data).map(|found| found.frame);
    let worker = Host::single_threaded(|| Duration::ZERO).worker();
    for (id, keys) in [("ASKS.PAS", "1\n"), ("DOT.LST", ""), ("PAUSES.PAS", "")] {
        assert_eq!(cached(id, keys), None);
        let made = Thumbnail::make(&entry(id), keys, &data, &worker).unwrap();
        assert_eq!(cached(id, keys), Some(made.frame));
    }
    assert_eq!(cached("ASKS.PAS", "2\n"), None);
    sandbox.write("old/PART.PAS", "WriteLn(2)");
    assert_eq!(cached("PAUSES.PAS", ""), None);
    let manifest = r#"(format: 1, entries: [(file: "ASKS.PAS", title: "Asks"), (file: "DOT.LST", thumbnail_seconds: 1)])"#;
    sandbox.write("old/archive.ron", manifest);
    assert_eq!(
        [cached("ASKS.PAS", "1\n").is_some(), cached("DOT.LST", "").is_some()],
        [true, false]
    );

    let folder = std::fs::read_dir(sandbox.path(".data/octant/cache")).unwrap().next().unwrap();
    for file in std::fs::read_dir(folder.unwrap().path()).unwrap().flatten() {
        let bytes = std::fs::read(file.path()).unwrap();
        std::fs::write(file.path(), &bytes[..bytes.len() - 20]).unwrap();
    }
    assert_eq!(cached("ASKS.PAS", "1\n"), None);
}
