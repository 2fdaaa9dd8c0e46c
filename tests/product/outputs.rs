//! What Octant writes and prints loses nothing and leaks nothing.

use std::fs;
use std::process::Command;

use octant_archive::{Archive, Serial, Store};

use crate::common::*;

const PLOT: &str = "10 GRAPHICS 8:COLOR 1:PLOT 1,1\n";

#[test]
fn no_output_replaces_a_file_of_an_archive_whether_or_not_it_is_open() {
    let sandbox = Sandbox::new();
    sandbox.write("bare/a.lst", PLOT).write("show/ring.txt", PLOT);
    sandbox.write("show/archive.ron", r#"(format: 1, entries: [(file: "ring.txt")])"#);
    let kept =
        ["show/ring.txt", "show/K.INC", "show/art/a.png", "bare/LOGO.GIF", "bare/art/SKY.PCX"];
    kept[1..].iter().for_each(|name| _ = sandbox.write(name, PLOT));
    for name in kept {
        for option in ["--png", "--report", "--indices"] {
            sandbox.octant(&format!("run bare/a.lst {option} {name}")).exits(2).complains(&[name]);
        }
    }
    sandbox.octant("export bare/a.lst --out show/art/a.png").exits(2);
    sandbox.write("bare/art/b.json", PLOT);
    sandbox.octant("run a.lst --archive bare --report bare/art/b.json").exits(2);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("show/art/a.png", sandbox.path("soft.png")).unwrap();
        sandbox.octant("run bare/a.lst --png soft.png").exits(2);
    }
    // The link's name is replaced, and the archive's own is not.
    fs::hard_link(sandbox.path("show/K.INC"), sandbox.path("hard.png")).unwrap();
    sandbox.octant("run bare/a.lst --png hard.png").exits(0);
    assert_eq!(kept.map(|name| sandbox.read(name)), [PLOT; 5]);
}

#[test]
fn an_output_replaces_its_own_kind_in_an_archive_until_a_label_shows_it() {
    let sandbox = Sandbox::new();
    sandbox.write("show/a.lst", PLOT).write("show/b.lst", PLOT);
    for _ in 0..2 {
        for line in [
            "run a.lst --png show/a.png --report show/a.txt --indices show/i",
            "export a.lst --out show/a.gif",
            "export a.lst,b.lst --out show/a.csv",
            "export a.lst,b.lst --out show/a.json",
        ] {
            sandbox.octant(&format!("{line} --archive show")).exits(0);
        }
    }
    sandbox.write("show/archive.ron", r#"(format: 1, label: "![](a.png)")"#);
    sandbox.octant("run show/a.lst --png show/a.png").exits(2).complains(&["belongs"]);
}

#[test]
fn guests_cannot_read_dot_files() {
    let sandbox = Sandbox::new();
    sandbox.write("show/.env", "SECRET").write("show/.git/config", "SECRET");
    #[cfg(unix)]
    std::os::unix::fs::symlink(".env", sandbox.path("show/link")).unwrap();
    for name in [".env", r".git\config", "config", "link"] {
        let reads = format!("Assign(f, '{name}'); Reset(f); ReadLn(f, s); Write(s)");
        sandbox.write("show/a.pas", format!("var f: Text; s: string; begin {reads} end."));
        assert_eq!(sandbox.octant("run a.pas --archive show").exits(1).out.find("SECRET"), None);
    }
}

/// `script` of util-linux gives the command a terminal.
#[cfg(target_os = "linux")]
fn on_terminal(sandbox: &Sandbox, line: &str) -> String {
    let line = format!("{} {line}", env!("CARGO_BIN_EXE_octant"));
    let mut script = Command::new("script");
    script.args(["-qc", &line, "/dev/null"]).current_dir(sandbox.path(""));
    script.env("XDG_DATA_HOME", sandbox.path(".data")).env("TERM", "xterm");
    finish(script.stdin(std::process::Stdio::null())).out
}

#[cfg(target_os = "linux")]
#[test]
fn control_characters_stay_text_on_a_terminal_and_keep_their_bytes_in_a_file() {
    let sandbox = Sandbox::new();
    let source = "begin Write('\x1b[2Jtext') end.\n";
    sandbox.write("show/a\x1b[2J.pas", source).write("show/b.pas", source);
    sandbox.write("show/c.pas", "{ \u{9b}2J \x1b[2J } oops\n");
    for line in [
        "list",
        "list --json",
        "race b.pas show/a*",
        "diff b.pas c.pas",
        "diff b.pas c.pas --patch",
        "repair b.pas",
        "run b.pas",
        "run c.pas",
    ] {
        let shown = on_terminal(&sandbox, &format!("{line} --archive show"));
        assert!(shown.contains("2J") && !shown.contains(['\x1b', '\u{9b}']), "{line}: {shown:?}");
    }
    assert_eq!(sandbox.octant("repair show/b.pas").exits(0).out, source);
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_run_shows_its_progress_and_a_short_one_does_not() {
    use std::io::Read;

    let sandbox = Sandbox::new();
    sandbox.write("short.pas", "begin end.");
    assert_eq!(on_terminal(&sandbox, "run short.pas"), "");
    sandbox.write("long.pas", "var n: LongInt; begin repeat Inc(n) until False end.");
    let line = format!("timeout 60 {} run long.pas --seconds 1e7", env!("CARGO_BIN_EXE_octant"));
    let mut script = Command::new("script");
    script.args(["-qc", &line.replace("timeout", "timeout --foreground"), "/dev/null"]);
    script.current_dir(sandbox.path("")).env("TERM", "xterm").stdin(std::process::Stdio::null());
    let mut running = script.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let mut shown = [0; 40];
    running.stdout.as_mut().unwrap().read_exact(&mut shown).unwrap();
    // Closing the terminal ends the run.
    running.kill().and_then(|()| running.wait()).unwrap();
    assert!(String::from_utf8_lossy(&shown).contains("running"));
}

#[cfg(unix)]
#[test]
fn patch_turns_one_file_into_the_other_byte_for_byte() {
    let sandbox = Sandbox::new();
    let old: &[u8] = b"begin\r\n  Write('\xC9\xCD');\r\n  Write(1)\r\nend.\r\n\x1A";
    let news: [&[u8]; 3] = [
        b"begin\r\n  Write('\xC9\xBB');\r\n  Write(1)\r\nend.\r\n\x1A",
        b"begin\r\n  Write('\xC9\xCD');\r\n  Write(2)\r\nend.",
        b"begin\n  Write(1)\nend.\n",
    ];
    for new in news {
        sandbox.write("a.pas", old).write("b.pas", new);
        sandbox.write("p", sandbox.command("diff a.pas b.pas --patch").output().unwrap().stdout);
        let mut patch = Command::new("patch");
        finish(patch.args(["a.pas", "p"]).current_dir(sandbox.path(""))).exits(0);
        assert_eq!(fs::read(sandbox.path("a.pas")).unwrap(), new);
    }
}

#[test]
fn a_patch_to_an_edit_changes_only_the_edited_lines_of_a_dos_file() {
    let files = octant_archive::MemoryFiles::default()
        .with("a.pas", b"begin\r\nWrite('\xC9');\r\nWrite(1)\r\nend.\r\n\x1A");
    let tree = octant_archive::Tree::new(files, Default::default());
    let archive = Archive::scan(tree, &Store::in_memory(), &Serial);
    let old = archive.resolve("a.pas").unwrap();
    let edit = old.save_edit(&old.source.text().replace('1', "'╗'"), None).unwrap();
    let patch = octant_archive::patch(&old, &old.entry.listing(edit).unwrap()).unwrap();
    let hunk = b" begin\r\n Write('\xC9');\r\n-Write(1)\r\n+Write('\xBB')\r\n end.\r\n \x1A\n";
    assert!(patch.windows(hunk.len()).any(|part| part == hunk), "{}", patch.escape_ascii());
}

#[test]
fn a_folder_without_a_manifest_keeps_its_files_and_gains_no_false_listing() {
    let sandbox = Sandbox::new();
    sandbox.write("b/A.BAS", PLOT).write("c/A.BAS", PLOT).write("out/empty", "");
    for (name, text) in [("b/pics/title.png", "old"), ("b/data/t.csv", "old"), ("b/EMPTY.DAT", "")]
    {
        sandbox
            .write(name, text)
            .octant(&format!("run b/A.BAS --png {name}"))
            .exits(2)
            .complains(&[name]);
        assert_eq!(sandbox.read(name), text);
    }
    sandbox.octant("run c/A.BAS --report b/data/t.csv").exits(2).complains(&["among listings"]);
    for name in ["b/archive.ron", "b/NEW.PAS"] {
        sandbox.octant(&format!("run b/A.BAS --report {name}")).exits(2).complains(&[name]);
        assert!(!sandbox.path(name).exists());
    }
    for name in ["out/x.png", "out/empty", "b/pics/new.png"].repeat(2) {
        sandbox.octant(&format!("run b/A.BAS --png {name}")).exits(0);
    }
}
