//! The exported site, as files. `web/tests` reads it in a browser.

use std::collections::BTreeMap;
use std::fs;
use std::time::SystemTime;

use crate::common::*;
use crate::exports::mischievous_exhibit;

const PLOT: &str = "10 GRAPHICS 8:COLOR 1:PLOT 1,1\n";

fn site(sandbox: &Sandbox, options: &str) -> String {
    let archive = sandbox.path("show");
    sandbox
        .octant(&format!("export --archive {} --out site {options}", archive.display()))
        .exits(0);
    let files = fs::read_dir(sandbox.path("site")).unwrap().flatten();
    files
        .map(|file| String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned())
        .collect()
}

#[test]
fn the_site_has_imports_and_edits_only_when_asked_and_no_path_of_the_host() {
    let sandbox = Sandbox::new();
    sandbox
        .write("show/a.lst", PLOT)
        .write("show/b.lst", PLOT)
        .write("show/junk.pas", [0, 1, 0, 2]);
    sandbox.write("show/empty.lst", "").write("found.lst", "10 REM THEIRS\n");
    sandbox.write(
        "show/archive.ron",
        r#"(format: 1, entries: [(id: "a", file: "a.lst"), (id: "b", file: "b.lst", compare: ["a"]),
            (file: "junk.pas"), (file: "absent.pas"), (file: "empty.lst")],
            races: [(id: "r", title: "R", lanes: [(entry: "a@original-2"), (entry: "a@edited")])])"#,
    );
    sandbox.octant("import found.lst --as a --archive show").exits(0);
    let store = octant_host::DataFolder::at(&sandbox.path(".data/octant")).store();
    let archive = octant_host::open(&sandbox.path("show"), &store).unwrap();
    archive.resolve("a").unwrap().save_edit("10 REM MINE\n", None).unwrap();
    for (options, expected) in
        [("--with-imports", [true, false]), ("--with-edits", [false, true]), ("", [false, false])]
    {
        let pages = site(&sandbox, options);
        assert_eq!(["THEIRS", "MINE"].map(|word| pages.contains(word)), expected, "{options}");
        assert!(!pages.contains(sandbox.path("").to_str().unwrap()));
    }
}

#[test]
fn a_second_export_removes_what_the_first_wrote_and_nothing_else() {
    for has_inventory in [true, false] {
        let sandbox = Sandbox::new();
        sandbox.write("show/a.lst", PLOT).write("show/b.lst", "10 REM SECRET\n");
        assert!(site(&sandbox, "").contains("SECRET"));
        if !has_inventory {
            fs::remove_file(sandbox.path("site/.octant-site")).unwrap();
        }
        fs::remove_file(sandbox.path("show/b.lst")).unwrap();
        sandbox.write("site/about.html", "my own page");
        let pages = site(&sandbox, "");
        assert!(!pages.contains("SECRET") && pages.contains("my own page"));
        sandbox.write("show/b.lst", PLOT).write("site/entry-b.html", "mine too");
        sandbox.write("show/archive.ron", r#"(format: 1, entries: [(id: "b", file: "b.lst")])"#);
        sandbox.octant("export --archive show --out site").exits(2).complains(&["entry-b.html"]);
        assert_eq!(sandbox.read("site/entry-b.html"), "mine too");
    }
}

#[test]
fn a_label_s_picture_is_on_the_site_and_check_reports_one_that_cannot_be_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("private.png", b"\x89PNG PRIVATE").write("show/my art/a.png", b"\x89PNG SHOWN");
    let label = "![one](my%20art/a.png) ![two](../private.png) ![three](absent.png)";
    sandbox.write("show/archive.ron", format!("(format: 1,\nlabel: \"{label}\")"));
    let check = sandbox.octant("check show").exits(1).complains(&["archive.ron:2", "absent.png"]);
    assert_eq!(check.out, "0 entries, 2 errors, 0 warnings\n");
    let pages = site(&sandbox, "");
    assert!(!pages.contains("PRIVATE") && pages.matches("<img").count() == 1);
    let address = pages.split("<img src=\"").nth(1).unwrap().split('"').next().unwrap();
    assert_eq!(fs::read(sandbox.path("site").join(address)).unwrap(), b"\x89PNG SHOWN");
}

#[test]
fn the_site_is_whole_and_its_text_stays_text() {
    let sandbox = mischievous_exhibit();
    sandbox.octant("export --archive show --out site").exits(0);
    let pages = fs::read_dir(sandbox.path("site")).unwrap().flatten().map(|file| file.path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "html"));
    let html: String = pages.map(|path| fs::read_to_string(path).unwrap()).collect();
    for forbidden in ["<script>", "<img src=x", "javascript:"] {
        assert!(!html.contains(forbidden), "{forbidden}");
    }
    for expected in
        ["<strong>Bold</strong>", "&lt;script&gt;", "<mark", "class=\"scores\"", "It does not run"]
    {
        assert!(html.contains(expected), "{expected}");
    }
    let links = html
        .split(" href=\"")
        .chain(html.split(" src=\""))
        .filter_map(|rest| rest.split('"').next());
    for link in links.filter(|link| !link.starts_with(['<', '#'])) {
        let link = link.split('#').next().unwrap();
        assert!(sandbox.path("site").join(link).is_file(), "{link}");
    }
    sandbox.octant("export --archive show --out site").exits(0);
    sandbox.octant("export --archive show --out show").exits(2).complains(&["holds other files"]);
}

fn export(sandbox: &Sandbox) -> Outcome {
    sandbox.octant("export --archive show --out site").exits(0)
}

#[test]
fn a_site_holds_the_files_that_its_entries_use_and_no_others() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "show/GAME.PAS",
        "uses Crt, Dos, Maps; var s: SearchRec; f: Text; begin WriteLn('DIARY.TXT'); FindFirst('*.*', 0, s);
         while DosError = 0 do begin WriteLn(s.Name, s.Size); FindNext(s) end; ReadKey; Load; Assign(f, 'H.LST'); Reset(f) end.",
    );
    let unit = "unit Maps; interface procedure Load; implementation
                procedure Load; var f: Text; begin Assign(f, 'C:\\DATA\\LEVEL2.MAP'); Reset(f) end; end.";
    sandbox.write("show/LIB/MAPS.PAS", unit).write("show/DATA/LEVEL2.MAP", "THE SECOND LEVEL");
    sandbox.write("show/MAPS.PAS", "begin Write('PRIVATE') end.");
    sandbox.write(
        "show/DIR.LST",
        "10 DIM A$(20):TRAP 30:OPEN #1,6,0,\"D:*.*\"\n20 INPUT #1,A$:? A$:GOTO 20\n30 END\n",
    );
    sandbox
        .write("show/DIARY.TXT", "PRIVATE")
        .write("show/UNNAMED.TXT", "PRIVATE")
        .write("show/H.LST", "10 REM PRIVATE\n");
    sandbox.write(
        "show/archive.ron",
        r#"(format: 1, entries: [(id: "game", file: "GAME.PAS"), (id: "dir", file: "DIR.LST", compare: ["h", "game"]),
                (id: "h", file: "H.LST", hidden: true)],
            races: [(id: "r", title: "R", lanes: [(entry: "dir"), (entry: "h")])],
            tours: [(id: "t", title: "T", steps: [(title: "1", text: "PRIVATE", view: "h"), (title: "2", text: "", view: "dir")])])"#,
    );
    let (outcome, pages) = (export(&sandbox), site(&sandbox, ""));
    assert!(!pages.contains("PRIVATE") && !pages.contains("UNNAMED"));
    assert!(sandbox.read("site/index.html").contains("tour-t-2.html"));
    if sandbox.path("site/player.wasm").exists() {
        assert_eq!(outcome.out, "DATA/LEVEL2.MAP\nDIR.LST\nGAME.PAS\nLIB/MAPS.PAS\n");
        assert!(pages.contains("THE SECOND LEVEL"));
    } else {
        assert_eq!(outcome.complains(&["packaging/web-player"]).out, "DIR.LST\nGAME.PAS\n");
    }
}

fn dates(sandbox: &Sandbox) -> BTreeMap<String, SystemTime> {
    let files = fs::read_dir(sandbox.path("site")).unwrap().flatten();
    files
        .map(|file| {
            (file.file_name().into_string().unwrap(), file.metadata().unwrap().modified().unwrap())
        })
        .collect()
}

#[test]
fn exporting_again_redoes_only_what_changed_and_no_page_moves() {
    let sandbox = Sandbox::new();
    // The name is put together, so that only running it tells which file it reads.
    let reads = "var f: Text; s: string; begin s := 'DAT'; Assign(f, 'WORD.' + s); Reset(f); Read(f, s); Write(s) end.";
    sandbox.write("show/b.pas", reads).write("show/WORD.DAT", "FIRST").write("show/c.lst", PLOT);
    export(&sandbox).complains(&["run anew: 2"]);
    let before = dates(&sandbox);
    export(&sandbox).complains(&["run anew: 0"]);

    sandbox.write("show/WORD.DAT", "SECOND").write("show/a.lst", "10 PRINT 1\n");
    export(&sandbox).complains(&["run anew: 2"]);
    let after = dates(&sandbox);
    let page = |stem: &str| before.keys().find(|name| name.starts_with(stem)).unwrap();
    assert!(
        sandbox.read(&format!("site/{}", page("entry-b"))).contains("A screen of text: SECOND")
    );
    assert_eq!(before[page("entry-c")], after[page("entry-c")]);
    assert!(!site(&sandbox, "").contains("FIRST"));

    for picture in after.keys().filter(|name| name.starts_with("picture-")) {
        fs::remove_file(sandbox.path("site").join(picture)).unwrap();
    }
    export(&sandbox).complains(&["run anew: 3"]);
    assert!(dates(&sandbox).keys().eq(after.keys()));
}

#[test]
fn a_picture_moves_if_its_program_does_and_even_noise_loads_quickly() {
    let sandbox = Sandbox::new();
    let noise = "uses Graph; var d, m, x, y: Integer; begin d := InstallUserDriver('SVGA256', nil); m := 2; InitGraph(d, m, '');
                 for y := 0 to 479 do for x := 0 to 639 do PutPixel(x, y, Random(256)); ReadLn end.";
    sandbox.write("show/noise.pas", noise).write("show/still.lst", PLOT);
    sandbox.write(
        "show/endless.lst",
        "10 GRAPHICS 7:COLOR 1:PLOT 0,0:DRAWTO 99,50\n20 POKE 708,PEEK(20):GOTO 20\n",
    );
    let entries = ["noise.pas", "still.lst", "endless.lst"]
        .map(|file| format!(r#"(id: "{}", file: "{file}")"#, &file[..3]));
    sandbox.write("show/archive.ron", format!("(format: 1, entries: [{}])", entries.join(",")));
    export(&sandbox);
    let size = |name: &str| sandbox.path("site").join(name).metadata().unwrap().len();
    for (id, moves) in [("noi", true), ("sti", false), ("end", true)] {
        let (name, page) =
            (format!("entry-{id}.html"), sandbox.read(&format!("site/entry-{id}.html")));
        let still = page.split("<img src=\"").nth(1).unwrap().split('"').next().unwrap();
        assert!(size(&name) + size("octant.css") + size(still) < 150_000);
        assert_eq!(page.contains(".gif"), moves, "{id}");
    }
}

#[test]
fn no_picture_changes_with_the_names_of_unpublished_files() {
    let pictures = |private: &str| {
        let sandbox = Sandbox::new();
        let lists = "uses Dos; var s: SearchRec; begin FindFirst('*.*', 0, s);
                     while DosError = 0 do begin WriteLn(s.Name); FindNext(s) end end.";
        sandbox
            .write("show/A.PAS", lists)
            .write("show/B.PAS", lists)
            .write(&format!("show/{private}"), "");
        sandbox.write(
            "show/archive.ron",
            r#"(format: 1, entries: [(id: "a", file: "A.PAS", compare: ["b"]), (id: "b", file: "B.PAS")],
                races: [(id: "r", title: "R", lanes: [(entry: "a"), (entry: "b")])])"#,
        );
        export(&sandbox);
        // Each is named by its content.
        dates(&sandbox).into_keys().filter(|name| name.starts_with("picture-")).collect::<Vec<_>>()
    };
    assert!(pictures("LETTER.TXT").iter().any(|name| name.ends_with(".gif")));
    assert_eq!(pictures("LETTER.TXT"), pictures("DIARY.TXT"));
}

#[test]
fn a_label_s_picture_on_the_web_becomes_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "show/archive.ron",
        r#"(format: 1, label: "![A *cat*](https://example.org/cat.png)")"#,
    );
    export(&sandbox);
    assert!(
        sandbox
            .read("site/index.html")
            .contains(r#"<a href="https://example.org/cat.png">A <em>cat</em></a>"#)
    );
}

#[test]
fn a_diff_that_runs_a_program_past_its_picture_shows_no_unpublished_name() {
    let lists_late = "uses Crt, Dos; var s: SearchRec; i: Word;
        begin asm mov ax, 13h; int 10h end; for i := 1 to 12 do FillChar(Mem[$A000:0], 64000, i);
        Delay(20000); FindFirst('*.TXT', 0, s); Move(s.Name, Mem[$A000:320], 12);
        repeat Inc(Mem[$A000:0]); Delay(100) until False end.";
    let endless = "uses Crt; begin repeat Write('.'); Delay(100) until False end.";
    let pictures = |private: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("show/A.PAS", lists_late).write("show/B.PAS", endless).write(private, "");
        let entries = r#"(id: "a", file: "A.PAS", compare: ["b"]), (id: "b", file: "B.PAS")"#;
        sandbox.write("show/archive.ron", format!("(format: 1, entries: [{entries}])"));
        export(&sandbox);
        let page = sandbox.read("site/diff-a--b.html");
        assert!(page.contains("<img"));
        page
    };
    assert!(pictures("show/LETTER.TXT") == pictures("show/DIARY.TXT"));
}
