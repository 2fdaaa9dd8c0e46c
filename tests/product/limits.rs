//! Past a limit comes a refusal that names it.

use crate::common::*;

#[test]
fn oversized_input_is_refused_by_name() {
    let sandbox = Sandbox::new();
    let cases = [
        ("run huge.pas", " ".repeat(17 << 20), "16 MB"),
        ("run deep.pas", format!("begin Write({}", "(".repeat(100_000)), "1000 deep"),
        ("run cycle.pas", "{$I cycle.pas}".to_owned(), "include itself"),
        ("import deep.html", "<div>".repeat(100_000), "20000 tags"),
        ("import long.txt", "10 END\n".repeat(100_000), "50000 lines"),
        ("check deep.ron", format!("(format: 1, entries: [{}", "(".repeat(100_000)), "deep.ron:1:"),
    ];
    for (command, text, limit) in cases {
        sandbox
            .write(command.split(' ').nth(1).unwrap(), text)
            .octant(command)
            .exits(2)
            .complains(&[limit]);
    }
}

#[test]
fn runaway_guests_stay_inside() {
    let sandbox = Sandbox::new();
    let cases = [
        ("recursion.pas", "procedure P; begin P end; begin P end."),
        ("unchecked.pas", "{$S-} procedure P; begin P end; begin P end."),
        ("wild.pas", "var s: Word; begin for s := 0 to 65535 do FillChar(Mem[s:0], 999, s) end."),
        (
            "files.pas",
            "var f: Text; begin Assign(f, 'new.txt'); Rewrite(f); repeat WriteLn(f) until False end.",
        ),
        ("gosub.lst", "10 GOSUB 10\n"),
        ("poke.lst", "10 TRAP 10:POKE RND(0)*65535,RND(0)*255:GOTO 10\n"),
    ];
    for (name, text) in cases {
        assert!(
            sandbox.write(name, text).octant(&format!("run {name} --seconds 20")).code < 2,
            "{name}"
        );
    }
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), cases.len());
}

#[cfg(target_os = "linux")]
#[test]
fn a_save_that_runs_out_of_room_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.png", "the old picture");
    let script = format!(
        "trap '' XFSZ; ulimit -f 1; exec {} run points --png a.png",
        env!("CARGO_BIN_EXE_octant")
    );
    let mut limited = std::process::Command::new("sh");
    finish(
        limited
            .args(["-c", &script])
            .current_dir(sandbox.path(""))
            .env("XDG_DATA_HOME", sandbox.path(".data")),
    )
    .exits(2)
    .complains(&["cannot write a.png"]);
    assert_eq!(sandbox.read("a.png"), "the old picture");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);
}
