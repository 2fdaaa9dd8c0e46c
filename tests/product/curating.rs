//! Changing a manifest without an editor, and the user's own programs.

use std::fs;
use std::io::Write;

use octant_archive::{
    Archive, Change, Cue, EntryField, KioskSpec, KioskView, Language, Overrides, Race, Serial,
    StepField, Store,
};
use octant_host::{Curator, DataFolder, OutputFolder};
use octant_machine::{CodePage, DiagnosticKind, PeriodTime};
use serde_json::json;

use crate::common::*;

const BY_HAND: &str = "\u{feff}#![enable(implicit_some)]
// Mine (all of it).
Archive(
\tformat: 1, /* (one) */
\tentries: [
\t\tEntry(
\t\t\tid: \"a\",
\t\t\tauthor: Some(\"Me\"),
\t\t\tfile: r#\"a.lst\"#, // the first
\t\t),
\t\t( file : \"b.lst\" ), // \"the second\"
\t],
\traces: [
\t\t// None yet.
\t],
)
";

fn store(sandbox: &Sandbox) -> Store {
    DataFolder::at(&sandbox.path(".data/octant")).store()
}

fn open(sandbox: &Sandbox, name: &str) -> Archive {
    octant_host::open(&sandbox.path(name), &store(sandbox)).unwrap()
}

fn two_programs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("show/a.lst", "10 R=5:PRINT R\n").write("show/b.lst", "10 PRINT 2\n");
    sandbox
}

fn entry(id: &str, field: EntryField) -> Change {
    Change::Entry { id: id.to_owned(), field }
}

fn hide(hidden: bool) -> Change {
    Change::Hide { ids: vec!["a".into(), "b.lst".into()], hidden }
}

#[test]
fn a_hand_written_manifest_keeps_its_comments_layout_and_line_ends() {
    for line_end in ["\n", "\r\n"] {
        let (sandbox, mut curator) = (two_programs(), Curator::default());
        let by_hand = BY_HAND.replace('\n', line_end);
        sandbox.write("show/archive.ron", &by_hand);
        let mut apply = |changes: &[Change]| {
            curator.apply(&open(&sandbox, "show"), changes).unwrap();
            sandbox.read("show/archive.ron")
        };
        let expected = BY_HAND
            .replace("first\n", "first\n\t\t\thidden: true,\n")
            .replace("\"b.lst\" )", "\"b.lst\", hidden: true )");
        assert_eq!(apply(&[hide(true)]), expected.replace('\n', line_end));
        assert_eq!(apply(&[hide(false)]), by_hand);
        let race = Race { id: "r".into(), ..Race::between(["a", "b.lst"]) };
        apply(&[Change::PutRace(race), Change::Title("T".into())]);
        assert_eq!(apply(&[Change::RemoveRace("r".into()), Change::Title(String::new())]), by_hand);
        let authorless = by_hand.replace(&format!("\t\t\tauthor: Some(\"Me\"),{line_end}"), "");
        assert_eq!(apply(&[entry("a", EntryField::Author(String::new()))]), authorless);
    }
}

#[test]
fn every_change_reads_back_as_it_was_made() {
    let (sandbox, mut curator) = (two_programs(), Curator::default());
    let full = octant_host::open(&in_checkout("tests/format-1/exhibit"), &Store::in_memory());
    let full = full.unwrap();
    let (step, ring) = (full.tours()[0].steps[0].clone(), full.entry("ring").unwrap());
    let label = "A \"label\", \\ with\n*lines* )] // and ü\u{1b}";
    let kiosk = KioskSpec { views: vec![KioskView::Race], sound: true };
    let tour = || "t".to_owned();
    let plain = octant_archive::Step { cue: Cue::default(), ..step.clone() };
    let renamed = Race { title: "Renamed".into(), label: String::new(), ..full.races()[0].clone() };
    let changes = [
        Change::Label(label.into()),
        Change::Kiosk(kiosk.clone()),
        Change::CodePage(Some(CodePage::Cp866)),
        entry("a.lst", EntryField::Date(Some("c. 1995".to_owned().try_into().unwrap()))),
        entry("a.lst", EntryField::Keys("3\n".into())),
        entry("a.lst", EntryField::ThumbnailSeconds(Some(1e-7))),
        entry("a.lst", EntryField::Parameters(ring.parameters.clone())),
        Change::Hide { ids: vec!["b.lst".into()], hidden: true },
        Change::PutRace(full.races()[0].clone()),
        Change::PutRace(renamed.clone()),
        Change::AddTour { id: tour(), title: "First".into() },
        Change::TourTitle { id: tour(), title: "Second".into() },
        Change::AddStep { tour: tour(), step: plain.clone() },
        Change::AddStep { tour: tour(), step: plain },
        Change::AddStep { tour: tour(), step: step.clone() },
        Change::SwapSteps { tour: tour(), index: 1 },
        Change::RemoveStep { tour: tour(), index: 0 },
        Change::Step { tour: tour(), index: 1, field: StepField::Seconds(None) },
    ];
    curator.apply(&open(&sandbox, "show"), &changes).unwrap();
    let archive = open(&sandbox, "show");
    assert_eq!((archive.label(), archive.kiosk()), (label, &kiosk));
    assert_eq!((archive.code_page(), archive.races()), (Some(CodePage::Cp866), &[renamed][..]));
    let a = archive.entry("a.lst").unwrap();
    assert_eq!((a.date.as_ref().unwrap().day(), a.keys.as_str()), ("c. 1995", "3\n"));
    assert_eq!((a.thumbnail_seconds, &a.parameters), (Some(1e-7), &ring.parameters));
    let steps = &archive.tour("t").unwrap().steps;
    assert_eq!((&steps[0].cue, &steps[0].view, steps[1].seconds), (&step.cue, &step.view, None));
    let list = sandbox.octant("list --json --archive show").json();
    assert_eq!(column(&list, "id"), json!(["a.lst"]));
    assert_eq!(sandbox.octant("run b.lst --archive show").exits(0).out, "2\n");
    assert_eq!(a.default_listing().unwrap().assigned_numbers(), [("R".to_owned(), 5.0)]);
}

#[test]
fn changes_are_whole_can_be_undone_and_overwrite_nobody_else_s() {
    let (sandbox, mut curator) = (two_programs(), Curator::default());
    let title = |title: &str| Change::Title(title.to_owned());
    let refused = [title("Half"), Change::RemoveRace("none".into())];
    assert!(curator.apply(&open(&sandbox, "show"), &refused).is_err());
    assert!(!curator.can_undo() && !sandbox.path("show/archive.ron").exists());

    for name in ["One", "Two"] {
        curator.apply(&open(&sandbox, "show"), &[title(name)]).unwrap();
    }
    curator.undo(&open(&sandbox, "show")).unwrap();
    assert_eq!(open(&sandbox, "show").title(), "One");
    curator.undo(&open(&sandbox, "show")).unwrap();
    assert!(!open(&sandbox, "show").has_manifest());
    curator.redo(&open(&sandbox, "show")).unwrap();

    let stale = open(&sandbox, "show");
    let theirs = sandbox.read("show/archive.ron") + "// theirs\n";
    sandbox.write("show/archive.ron", &theirs);
    let kind = |outcome: Result<(), octant_machine::Diagnostic>| outcome.unwrap_err().kind;
    assert_eq!(kind(curator.apply(&stale, &[title("Mine")])), DiagnosticKind::Protected);
    assert_eq!(kind(curator.undo(&open(&sandbox, "show"))), DiagnosticKind::Protected);
    assert_eq!(sandbox.read("show/archive.ron"), theirs);
}

#[test]
fn a_read_only_archive_keeps_its_manifest_in_the_data_folder() {
    let sandbox = two_programs();
    let mut image = fs::read(in_checkout("tests/containers/DISK.IMG")).unwrap();
    sandbox.write("a.img", &image);
    let set_read_only = |folder, is: bool| {
        let mut permissions = fs::metadata(sandbox.path(folder)).unwrap().permissions();
        permissions.set_readonly(is);
        fs::set_permissions(sandbox.path(folder), permissions).unwrap();
    };
    set_read_only("show", true);
    for name in ["a.img", "show"] {
        Curator::default().apply(&open(&sandbox, name), &[Change::Title("Mine".into())]).unwrap();
    }
    set_read_only("show", false);
    sandbox.rename("a.img", "b.img").rename("show", "moved");
    assert_eq!(["b.img", "moved"].map(|name| open(&sandbox, name).title().to_owned()), ["Mine"; 2]);
    assert!(!sandbox.path("moved/archive.ron").exists());

    let digit = image.windows(4).position(|bytes| bytes == b"= 42").unwrap();
    image[digit + 3] = b'3';
    assert_eq!(open(sandbox.write("b.img", image), "b.img").title(), "Mine");
}

/// Each file is named by its letter, and prints the number after it.
fn write_zip(sandbox: &Sandbox, name: &str, files: &str, manifest: Option<&str>) {
    let mut zip = zip::ZipWriter::new(fs::File::create(sandbox.path(name)).unwrap());
    let listing = |file: &str| (format!("{}.lst", &file[..1]), format!("10 PRINT {}", &file[1..]));
    let manifest = manifest.map(|text| ("archive.ron".to_owned(), text.to_owned()));
    for (name, text) in files.split(' ').map(listing).chain(manifest) {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}

fn retitle(sandbox: &Sandbox, name: &str, title: &str) {
    Curator::default().apply(&open(sandbox, name), &[Change::Title(title.into())]).unwrap();
}

#[test]
fn a_kept_manifest_stays_with_its_archive_as_the_files_change() {
    let sandbox = Sandbox::new();
    let title_with = |name: &str, files: &str| {
        write_zip(&sandbox, name, files, None);
        open(&sandbox, name).title().to_owned()
    };
    title_with("a.zip", "a1 b2 c3");
    retitle(&sandbox, "a.zip", "One");
    assert_eq!(title_with("a.zip", "a1 b2 c3 d4 e5 f6 g7"), "One");
    retitle(&sandbox, "a.zip", "Two");
    for files in ["a1 b2 c3", "a9 b2", "a8 b8", "a1 b2 c3"] {
        assert_eq!(title_with("a.zip", files), "Two", "{files}");
    }
    // Another disk in the same drive, and another with the same names elsewhere.
    assert_eq!(title_with("a.zip", "a1 x2 y3"), "a.zip");
    assert_eq!(title_with("other.zip", "a1 b5 c6"), "other.zip");
    assert_eq!(title_with("large.zip", "a1 b2 c3 p1 q2 r3 s4"), "large.zip");

    assert_eq!(title_with("fork.zip", "a1 b2 c7"), "Two");
    retitle(&sandbox, "fork.zip", "Fork");
    assert_eq!(title_with("fork.zip", "a1 b2 c7 d0"), "Fork");
    assert_eq!(title_with("a.zip", "a1 b2 c3"), "Two");
}

#[test]
fn a_kept_manifest_of_the_first_layout_opens_and_outlives_a_change() {
    for changes_first in [false, true] {
        let sandbox = Sandbox::new();
        sandbox.copy(&in_checkout("tests/kept-manifest/data"), ".data");
        if !changes_first {
            write_zip(&sandbox, "a.zip", "a1 b2 c3", None);
            assert_eq!(open(&sandbox, "a.zip").title(), "Kept");
        }
        write_zip(&sandbox, "a.zip", "a1 b2 c4 d5", None);
        assert_eq!(open(&sandbox, "a.zip").title(), "Kept");
    }
}

#[test]
fn a_new_manifest_in_the_archive_wins_and_the_kept_one_is_pointed_to() {
    let sandbox = Sandbox::new();
    let manifest = |title| format!(r#"(format: 1, title: "{title}", entries: [(file: "a.lst")])"#);
    write_zip(&sandbox, "a.zip", "a1", Some(&manifest("Theirs")));
    retitle(&sandbox, "a.zip", "Mine");
    write_zip(&sandbox, "a.zip", "a1 b2", Some(&manifest("Theirs")));
    let kept = open(&sandbox, "a.zip").manifest_file().unwrap().kept_at.clone().unwrap();
    write_zip(&sandbox, "a.zip", "a1 b2", Some(&manifest("Newer")));
    assert_eq!(open(&sandbox, "a.zip").title(), "Newer");
    sandbox.octant("check a.zip").exits(0).complains(&["has changed", &kept]);
    assert!(sandbox.read(&format!(".data/octant/{kept}")).contains("Mine"));
}

#[test]
fn a_new_manifest_of_the_same_size_wins_too_and_can_be_curated() {
    let sandbox = Sandbox::new();
    let manifest = |title| format!(r#"(format: 1, title: "{title}", entries: [(file: "a.lst")])"#);
    write_zip(&sandbox, "a.zip", "a1", Some(&manifest("1995")));
    retitle(&sandbox, "a.zip", "Mine");
    let kept = open(&sandbox, "a.zip").kept_manifest_path();
    write_zip(&sandbox, "a.zip", "a1", Some(&manifest("1996")));
    assert_eq!(open(&sandbox, "a.zip").title(), "1996");
    sandbox.octant("check a.zip").exits(0).complains(&["has changed", &kept]);
    retitle(&sandbox, "a.zip", "Again");
    assert_eq!(open(&sandbox, "a.zip").title(), "Again");
    assert!(sandbox.read(&format!(".data/octant/{kept}")).contains("Mine"));
}

#[test]
fn a_kept_manifest_that_is_copied_into_its_archive_raises_no_warning() {
    let sandbox = Sandbox::new();
    write_zip(&sandbox, "a.zip", "a1", None);
    retitle(&sandbox, "a.zip", "Mine");
    let kept =
        sandbox.read(&format!(".data/octant/{}", open(&sandbox, "a.zip").kept_manifest_path()));
    write_zip(&sandbox, "a.zip", "a1", Some(&kept));
    let archive = open(&sandbox, "a.zip");
    assert_eq!((archive.title(), archive.problems()), ("Mine", &[][..]));
    write_zip(&sandbox, "a.zip", "a1", Some(&kept.replace("Mine", "Changed since")));
    assert_eq!(open(&sandbox, "a.zip").problems(), []);
}

#[test]
fn undo_leaves_the_manifest_of_a_disk_that_has_left_the_drive() {
    let (sandbox, mut curator) = (Sandbox::new(), Curator::default());
    write_zip(&sandbox, "a.zip", "a1 b2", None);
    for title in ["One", "Two"] {
        curator.apply(&open(&sandbox, "a.zip"), &[Change::Title(title.into())]).unwrap();
    }
    write_zip(&sandbox, "a.zip", "x1 y2", None);
    assert!(curator.undo(&open(&sandbox, "a.zip")).is_err());
    assert_eq!(open(&sandbox, "a.zip").title(), "a.zip");
    write_zip(&sandbox, "a.zip", "a1 b2", None);
    assert_eq!(open(&sandbox, "a.zip").title(), "Two");
}

#[test]
fn a_step_follows_its_entry_s_words_until_it_has_its_own() {
    let sandbox = two_programs();
    let manifest = r#"(format: 1, entries: [(file: "a.lst", label: "Tpyo"), (file: "b.lst")],
        tours: [(id: "t", title: "", steps: [(title: "a.lst", text: "Tpyo", view: "a.lst"),
            (title: "Own", text: "Words", view: "a.lst"), (title: "a.lst", text: "Tpyo", view: "b.lst")])])"#;
    sandbox.write("show/archive.ron", manifest);
    let fields = [EntryField::Title("Ring".into()), EntryField::Label("Typo".into())];
    Curator::default().apply(&open(&sandbox, "show"), &fields.map(|f| entry("a.lst", f))).unwrap();
    let archive = open(&sandbox, "show");
    let words: Vec<_> =
        archive.tours()[0].steps.iter().map(|step| [&step.title, &step.text]).collect();
    assert_eq!(words, [["Ring", "Typo"], ["Own", "Words"], ["a.lst", "Tpyo"]]);
}

#[test]
fn a_site_goes_into_the_chosen_folder_only_if_that_is_empty_or_a_site() {
    let sandbox = two_programs();
    sandbox.write("home/letter", "").octant("export --archive show --out home/old").exits(0);
    fs::create_dir(sandbox.path("empty")).unwrap();
    let archive = open(&sandbox, "show");
    for (chosen, used) in [("home", "home/show-site"), ("home/old", "home/old"), ("empty", "empty")]
    {
        assert_eq!(OutputFolder::within(&sandbox.path(chosen), &archive), sandbox.path(used));
    }
}

#[test]
fn files_that_came_later_can_be_added_as_hidden_entries() {
    let sandbox = two_programs();
    sandbox.write("show/archive.ron", BY_HAND);
    assert!(open(&sandbox, "show").unlisted(&Serial).is_none());
    sandbox.write("show/c.lst", "10 REM").write("show/new/d.pas", "begin end.");
    let (count, change) = open(&sandbox, "show").unlisted(&Serial).unwrap();
    Curator::default().apply(&open(&sandbox, "show"), &[change]).unwrap();
    let archive = open(&sandbox, "show");
    assert_eq!((count, archive.entries().len(), archive.all_entries().len()), (2, 2, 4));
    assert!(
        sandbox.read("show/archive.ron").contains("\n\t\t(file: \"new/d.pas\", group: \"new\"")
    );
    assert!(archive.unlisted(&Serial).is_none());
}

#[test]
fn a_race_that_a_tour_shows_is_not_removed() {
    let (sandbox, mut curator) = (two_programs(), Curator::default());
    let manifest = r#"(format: 1, entries: [(file: "a.lst")],
        races: [(id: "r", title: "", lanes: [(entry: "a.lst"), (entry: "a.lst")])],
        tours: [(id: "t", title: "", steps: [(title: "", text: "", view: "race:r")])])"#;
    sandbox.write("show/archive.ron", manifest);
    let mut apply = |change| curator.apply(&open(&sandbox, "show"), &[change]).map_err(|e| e.kind);
    assert_eq!(apply(Change::RemoveRace("r".into())), Err(DiagnosticKind::Protected));
    assert_eq!(sandbox.read("show/archive.ron"), manifest);
    assert_eq!(apply(Change::RemoveStep { tour: "t".into(), index: 0 }), Ok(()));
    assert_eq!(apply(Change::RemoveRace("r".into())), Ok(()));
}

#[test]
fn a_new_program_s_circle_is_round_on_the_monitor() {
    let archive = Archive::built_in(&Store::in_memory());
    let id = archive.new_program("round", Language::Pascal).unwrap();
    let mut machine = archive.resolve(&id).unwrap().load(&Overrides::default()).unwrap().machine;
    machine.run_until(PeriodTime::from_secs(60));
    assert!(machine.picture().unwrap().lit_pixels() > 500);
    assert!((machine.frame().pixel_aspect - 1.0).abs() < 0.01);
}

#[test]
fn a_new_program_races_the_built_in_methods_and_is_never_published() {
    let sandbox = Sandbox::new();
    let archive = Archive::built_in(&store(&sandbox));
    let ids = [Language::Pascal, Language::AtariBasic]
        .map(|language| archive.new_program("try", language).unwrap());
    assert_eq!(ids, ["mine/try", "mine/try 2"]);
    let mut race = sandbox.command("race --json program5");
    let lanes = &finish(race.args(&ids)).json()["lanes"];
    assert_eq!(column(lanes, "error"), json!([null, null, null]));
    assert_eq!(column(lanes, "radius"), json!([50, 50, 50]));

    let own = &archive.own_programs()[0];
    let program = own.default_listing().unwrap().load(&Overrides::default()).unwrap();
    assert!(!program.files.changed_in(&archive));
    let digest = own.run_digest();
    for text in ["begin Write(7) end.", "begin Write(8) end."] {
        own.default_listing().unwrap().save_edit(text, None).unwrap();
    }
    assert_eq!(sandbox.octant("run mine/try@edited").exits(0).out, "7");
    assert_eq!(sandbox.octant("run mine/try").exits(0).out, "8");
    assert_ne!(own.run_digest(), digest);
    assert_eq!(sandbox.octant("attach").exits(0).out, "");
    assert!(archive.for_publishing(Default::default()).entry("mine/try").is_err());
}

#[test]
fn a_kept_file_brings_its_units_and_data_and_nothing_else() {
    let sandbox = Sandbox::new();
    let main = "uses U; var f: Text; begin Assign(f, 'n.dat'); Reset(f); Read(f, n); Write(n) end.";
    sandbox.write("old/A.PAS", main).write("old/N.DAT", "42").write("old/DIARY", "private");
    sandbox.write("old/U.PAS", "unit U; interface var n: Integer; implementation end.");
    let archive = Archive::built_in(&store(&sandbox));
    for _ in 0..2 {
        let id = octant_host::keep_file(&sandbox.path("old/A.PAS"), &archive).unwrap();
        assert_eq!(id, "mine/A.PAS");
    }
    fs::remove_dir_all(sandbox.path("old")).unwrap();
    assert_eq!(sandbox.octant("run mine/A.PAS").exits(0).out, "42");
    assert!(archive.entry("mine/A.PAS").unwrap().archive().read("DIARY").is_err());
}

#[test]
fn a_change_may_not_break_an_entry_in_the_way_that_another_is_broken() {
    let sandbox = two_programs();
    let broken = r#"(file: "b.lst", parameters: [(name: "r", range: (9, 1))])"#;
    sandbox
        .write("show/archive.ron", format!(r#"(format: 1, entries: [(file: "a.lst"), {broken}])"#));
    let apply = |range| {
        let r = octant_archive::Parameter {
            name: "r".into(),
            range,
            after: None,
            after_in_original: None,
        };
        let change = Change::Entry { id: "a.lst".into(), field: EntryField::Parameters(vec![r]) };
        Curator::default().apply(&open(&sandbox, "show"), &[change]).map_err(|problem| problem.kind)
    };
    assert_eq!([(9.0, 1.0), (1.0, 9.0)].map(apply), [Err(DiagnosticKind::Manifest), Ok(())]);
}
