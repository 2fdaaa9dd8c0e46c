//! The published listings, which are not ours to ship. `OCTANT_SOURCES` names a folder with the
//! two documents in it.

use std::fs;
use std::path::PathBuf;

use octant_archive::{Archive, Diff, Layout, Strictness};
use serde_json::json;

use crate::common::*;

crate::tests![
    the_pascal_listings_run_as_they_stand,
    both_documents_attach_nine_listings_once,
    the_repaired_scans_take_the_measured_times,
    the_race_is_the_same_after_the_import,
    time_against_circle_is_just_its_real_changes,
    the_circle_routine_is_still_in_eight_files,
    the_pascal_reconstructions_take_about_as_long_as_the_originals,
];

const DOCUMENTS: [&str; 2] = ["compute-1983-circles.txt", "pascal-archive-1995.txt"];
const FRAME: f64 = 1.0 / 59.92;

pub fn folder() -> Option<PathBuf> {
    std::env::var_os("OCTANT_SOURCES").filter(|name| !name.is_empty()).map(PathBuf::from)
}

fn with_documents() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in DOCUMENTS {
        sandbox.write(name, fs::read(folder().unwrap().join(name)).unwrap());
    }
    sandbox
}

fn import(sandbox: &Sandbox) -> String {
    sandbox.octant(&format!("import {}", DOCUMENTS.join(" "))).exits(0).out
}

fn imported() -> Sandbox {
    let sandbox = with_documents();
    import(&sandbox);
    sandbox
}

fn the_pascal_listings_run_as_they_stand() {
    let sandbox = with_documents();
    let account = sandbox.read(DOCUMENTS[1]);
    let listings: Vec<&str> = account.lines().filter(|line| line.starts_with("uses ")).collect();
    assert_eq!(listings.len(), 3);
    for (listing, name) in listings.iter().zip(["circle", "time", "points"]) {
        assert_draws(
            &sandbox.write("a.pas", listing).run("a.pas").1,
            &format!("pascal/circles/{name}.png"),
        );
    }
    let too_large = listings[0].replace("240,180,", "240,182,");
    assert_eq!(sandbox.write("a.pas", too_large).run("a.pas").0["error"], 207);
}

fn both_documents_attach_nine_listings_once() {
    let sandbox = with_documents();
    let first = import(&sandbox);
    assert_eq!((first.lines().count(), first.matches("attached as").count()), (9, 9), "{first}");
    let list = sandbox.octant("list --json").json();
    assert_eq!(import(&sandbox).matches("already").count(), 9);
    assert_eq!(sandbox.octant("list --json").json(), list);
    let kinds = column(&list, "kind");
    let expected = [
        "original",
        "original",
        "repaired",
        "repaired",
        "repaired",
        "repaired",
        "reconstruction",
        "original",
        "original",
        "original",
    ];
    assert_eq!(kinds.as_array().unwrap()[..10], expected);
    sandbox.octant("check").exits(0);
    assert_eq!(sandbox.run("circle --set radius=182").0["error"], 207);
}

fn the_repaired_scans_take_the_measured_times() {
    let sandbox = imported();
    for (program, measured) in (1..).zip(MEASURED_SECONDS) {
        let (report, drawn) = sandbox.run(&format!("program{program}"));
        assert_draws(&drawn, &format!("atari/circles/circle{program}.png"));
        let error = (number(&report["period_seconds"]) - measured).abs();
        assert!(error <= FRAME.max(measured / 100.0), "program {program} is out by {error} s");
    }
    assert_draws(&sandbox.run("program6").1, "atari/circles/circle5.png");
    let small = sandbox.run("program5 --set radius=20").1;
    assert_eq!(small, sandbox.run("program5@reconstruction --set radius=20").1);
}

fn the_race_is_the_same_after_the_import() {
    let [before, after] =
        [Sandbox::new(), imported()].map(|sandbox| sandbox.octant("race compute --json").json());
    for key in ["place", "max_radial_error", "gaps"] {
        assert_eq!(column(&before["lanes"], key), column(&after["lanes"], key), "{key}");
    }
    assert_eq!(after["lanes"][4]["version"], json!("repaired"));
}

fn time_against_circle_is_just_its_real_changes() {
    let sandbox = imported();
    let archive =
        Archive::built_in(&octant_host::DataFolder::at(&sandbox.path(".data/octant")).store());
    let pages = ["time", "circle"].map(|id| archive.resolve(id).unwrap().page(Layout::Tidy));
    let [removed, added] = Diff::new(pages, Strictness::Tokens).sides.map(|side| {
        side.changes.iter().map(|&span| side.page.text(span).to_owned()).collect::<Vec<_>>()
    });
    // The colour goes; a variable, two guards, the palette loop and the new colour come.
    assert_eq!(removed, ["30"]);
    let first_words: Vec<_> =
        added.iter().map(|change| change.split([' ', ':']).next().unwrap()).collect();
    assert_eq!(first_words, ["q", "if", "if", "for", "63"], "{added:?}");
}

fn the_circle_routine_is_still_in_eight_files() {
    assert_eq!(family(&imported().octant("lineage --json").json(), "circ"), CIRCLE_FAMILY);
}

fn the_pascal_reconstructions_take_about_as_long_as_the_originals() {
    let sandbox = imported();
    for id in ["time", "circle", "points"] {
        let time =
            |version| number(&sandbox.run(&format!("{id}@{version}")).0["last_pixel_seconds"]);
        assert!((time("reconstruction") / time("original") - 1.0).abs() < 0.05, "{id}");
    }
}
