//! Channels, and the disk in memory.

use std::sync::Arc;

use octant_machine::{MemoryFolder, Setup, Stop};

use crate::support::*;

fn with_files(listing: &str, folder: MemoryFolder) -> String {
    let run =
        Run::new(load_with(listing, &Setup { folder: Arc::new(folder), ..Setup::default() }), "");
    assert_eq!(run.stop, Stop::Ended);
    run.machine.output()
}

#[test]
fn a_file_is_written_appended_to_and_read_to_its_end() {
    let listing = r#"10 DIM A$(9):OPEN #1,8,0,"D:LOG.DAT":? #1;1.5:? #1;"A,B":CLOSE #1
        20 OPEN #1,9,0,"D1:LOG.DAT":PUT #1,200:CLOSE #1
        30 OPEN #2,4,0,"D:L*.*":INPUT #2,X,A$:GET #2,B:? X;A$;B:TRAP 40:GET #2,B
        40 ? PEEK(195)"#;
    assert_eq!(output(listing), "1.5A,B200\n136\n");
}

#[test]
fn note_and_point_find_a_place_again() {
    let listing = r#"10 OPEN #1,8,0,"D:N":FOR I=0 TO 199:IF I=130 THEN NOTE #1,S,B
        20 PUT #1,I:NEXT I:CLOSE #1:OPEN #1,12,0,"D:N":POINT #1,S,B:GET #1,X:PUT #1,7
        30 POINT #1,S,B:GET #1,X:GET #1,Y:? X;" ";Y"#;
    assert_eq!(output(listing), "130 7\n");
}

#[test]
fn files_are_renamed_locked_deleted_and_listed() {
    let listing = r#"10 DIM L$(20):XIO 32,#1,0,0,"D:ONE.TXT,TWO.*":XIO 35,#1,0,0,"D:TWO.TXT"
        20 XIO 33,#1,0,0,"D:OLD":TRAP 30:XIO 33,#1,0,0,"D:*.TXT"
        30 ? PEEK(195):TRAP 50:OPEN #1,6,0,"D:*.*"
        40 INPUT #1,L$:? L$:GOTO 40
        50 END"#;
    let folder = MemoryFolder::default()
        .with("one.txt", [1; 300])
        .with("OLD", "")
        .with("not an atari name", "");
    assert_eq!(with_files(listing, folder), "167\n* TWO     TXT 003\n999+FREE SECTORS\n");
}

#[test]
fn a_text_file_from_the_host_has_its_lines() {
    let folder = MemoryFolder::default().with("SCORES", "12\r\n30\r\n");
    assert_eq!(with_files("10 OPEN #1,4,0,\"D:SCORES\":INPUT #1,A,B:? A+B", folder), "42\n");
}

#[test]
fn one_program_runs_another() {
    let folder = MemoryFolder::default().with("NEXT.BAS", reference("forms/STRINGS.BAS").unwrap());
    assert_eq!(
        with_files("10 RUN \"D:NEXT.BAS\"", folder),
        reference_text("programs/strings_basic.out").unwrap()
    );
}

#[test]
fn a_program_saves_lists_and_enters_itself() {
    assert_eq!(
        output("10 ? PEEK(1536);:IF PEEK(1536)=0 THEN POKE 1536,1:SAVE \"D:ME\":RUN \"D:ME\""),
        "01"
    );
    let listing = r#"10 DIM L$(40):LIST "D:ME",20:OPEN #1,4,0,"D:ME":INPUT #1,L$:? L$
        20 X=1+2"#;
    assert_eq!(output(listing), "\n20 X=1+2\n");
    let folder = MemoryFolder::default().with("MORE.LST", "20 ? A*2\nGOTO 20\n");
    assert_eq!(with_files("10 A=21:ENTER \"D:MORE.LST\"", folder), "42\n");
}

#[test]
fn devices_report_their_errors() {
    let cases = [
        (r#"OPEN #1,4,0,"K:":OPEN #1,4,0,"K:""#, 129),
        (r#"OPEN #1,8,0,"D:A":GET #1,X"#, 131),
        ("PLOT 1,1", 133),
        (r#"LPRINT "A""#, 138),
        (r#"OPEN #1,4,0,"K:":PUT #1,1"#, 146),
        (r#"OPEN #1,8,0,"D3:A""#, 160),
        (r#"OPEN #1,8,0,"D:A":CLOSE #1:OPEN #1,4,0,"D:A":S=9:POINT #1,S,B"#, 164),
        (r#"OPEN #1,8,0,"D:A":FOR I=1 TO 200000:PUT #1,1:NEXT I"#, 162),
        (r#"OPEN #1,4,0,"D:../SECRET""#, 165),
        (r#"OPEN #1,4,0,"D:NONE""#, 170),
        (r#"OPEN #1,8,0,"D:A":? #1;"THIS IS NO PROGRAM":CLOSE #1:LOAD "D:A""#, 21),
        ("CLOSE #0", 20),
    ];
    for (statements, number) in cases {
        assert_eq!(error(&format!("10 {statements}")), number, "{statements}");
    }
    assert_eq!(output("10 OPEN #1,4,0,\"K:\":STATUS #1,S:? S"), "1\n");
}

#[test]
fn appending_starts_a_new_sector_and_a_deleted_files_place_is_used_again() {
    let listing = r#"10 DIM L$(20):OPEN #1,8,0,"D:B":PUT #1,1:CLOSE #1:OPEN #1,8,0,"D:A":CLOSE #1
        20 OPEN #1,9,0,"D:A":NOTE #1,S,B:PUT #1,2:CLOSE #1:? S;" ";B
        30 XIO 33,#1,0,0,"D:B":OPEN #1,8,0,"D:Z":NOTE #1,S,B:CLOSE #1:? S
        40 OPEN #1,6,0,"D:*.*":INPUT #1,L$:? L$:INPUT #1,L$:? L$"#;
    assert_eq!(output(listing), "6 0\n4\n  Z           001\n  A           002\n");
}

#[test]
fn get_reports_the_last_byte_of_a_file() {
    let listing = r#"10 OPEN #1,4,0,"D:F":FOR I=1 TO 250:GET #1,X:IF PEEK(851)<>1 THEN ? I,PEEK(851)
        20 NEXT I"#;
    assert_eq!(with_files(listing, MemoryFolder::default().with("F", [0; 250])), "250       3\n");
}

#[test]
fn lprint_goes_wherever_the_printers_entry_in_the_table_leads() {
    assert_eq!(output("10 POKE 795,0:POKE 796,228:LPRINT \"PAPER\",1"), "PAPER     1\n");
}

#[test]
fn the_cassette_waits_for_a_key_and_can_only_be_written() {
    assert_eq!(run("10 CSAVE").stop, Stop::WaitingForKey);
    let saved = Run::new(load("10 CSAVE"), "\n");
    assert_eq!((saved.error(), saved.seconds().round()), ((0, 0), 25.0));
    assert_eq!(Run::new(load("10 CLOAD"), "\n").error(), (138, 10));
}

#[test]
fn the_screen_can_be_opened_on_any_channel() {
    let run = run("10 OPEN #2,12,3,\"S:\":POSITION 4,1:PUT #2,2");
    let picture = run.machine.picture().unwrap();
    assert_eq!(
        (picture.width, picture.height, picture.values[44], picture.lit_pixels()),
        (40, 24, 2, 1)
    );
}
