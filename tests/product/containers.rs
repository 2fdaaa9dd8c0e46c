//! ZIP files, floppy images and tapes. `tests/containers` has one tree packed by Info-ZIP and by
//! mtools.

use std::fs;
use std::io::{Cursor, Write};

use octant_archive::open_container;
use serde_json::json;

use crate::common::*;

fn packed(name: &str) -> Vec<u8> {
    fs::read(in_checkout("tests/containers").join(name)).unwrap()
}

fn forms(name: &str) -> Vec<u8> {
    fs::read(reference("atari/forms").join(name)).unwrap()
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn paths(name: &str, bytes: &[u8]) -> Vec<String> {
    let files = open_container(name, bytes).unwrap().unwrap();
    files.list().files.into_iter().map(|file| file.path).collect()
}

#[track_caller]
fn assert_prints_strings(sandbox: &Sandbox, arguments: &str) {
    let expected = fs::read_to_string(reference("atari/programs/strings_basic.out")).unwrap();
    assert_eq!(sandbox.octant(&format!("run {arguments}")).exits(0).out, expected);
}

#[test]
fn a_zip_file_and_a_floppy_open_like_a_folder_and_unpack_with_their_dates() {
    for name in ["DISK.ZIP", "DISK.IMG"] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("old/{name}"), packed(name));
        sandbox.octant(&format!("import old/{name} --into out")).exits(0);
        sandbox.octant(&format!("import old/{name} --into out")).exits(0);
        for archive in [&format!("old/{name}"), "out", "old"] {
            let list = sandbox.octant(&format!("list --json --archive {archive}")).json();
            assert_eq!(column(&list, "title"), json!(["KÖLN.PAS", "MAIN.PAS", "TOOLS.PAS"]));
            assert_eq!(list[1]["date"], "1993-04-05 06:07");
            let run = sandbox.octant(&format!("run main.pas --archive {archive}"));
            assert_eq!(run.exits(0).out, "Answer 42\n");
        }
        sandbox.octant(&format!("run old/{name}")).exits(2).complains(&["--archive"]);
    }
}

#[test]
fn a_folder_with_disk_images_passes_check_after_init() {
    let sandbox = Sandbox::new();
    let image = forms("FORMS.ATR");
    sandbox.write("old/A.ATR", &image).write("old/B.XFD", &image[16..]);
    sandbox.write("old/C.ZIP", zipped(&[("D.ATR", &image)])).write("old/TP.DSK", "Turbo Pascal");
    sandbox.octant("init old").exits(0);
    assert_eq!(sandbox.octant("check old").exits(0).out, "30 entries, 0 errors, 0 warnings\n");
    for folder in ["A.ATR", "B.XFD", "C.ZIP/D.ATR"] {
        assert_prints_strings(&sandbox, &format!("{folder}/STRINGS.BAS --archive old"));
    }
    sandbox.octant("import old/B.XFD --into out").exits(0);
    assert_eq!(fs::read(sandbox.path("out/STRINGS.BAS")).unwrap(), forms("STRINGS.BAS"));
}

#[test]
fn a_zipped_exhibit_keeps_its_manifest() {
    let sandbox = Sandbox::new();
    let manifest = br#"(format: 1, entries: [(id: "one", file: "a.lst")])"#;
    sandbox.write("a.zip", zipped(&[("show/archive.ron", manifest), ("show/a.lst", b"10 ? 1")]));
    assert_eq!(sandbox.octant("run one --archive a.zip").exits(0).out, "1\n");
}

#[test]
fn no_member_is_unpacked_outside_the_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("a.zip", zipped(&[("../up.pas", b"1"), (r"..\..\b\c.pas", b"2"), (".rc", b"3")]));
    sandbox.octant("import a.zip --into out/in").exits(0);
    assert_eq!(["out/in/up.pas", "out/in/b/c.pas"].map(|name| sandbox.read(name)), ["1", "2"]);
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
    assert!(!sandbox.path("out/in/.rc").exists());
}

#[test]
fn what_is_too_large_or_of_another_kind_is_refused_by_name() {
    let mut bomb = zipped(&[("A.PAS", b"begin end.")]);
    let directory = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[directory + 24..directory + 28].copy_from_slice(&(3u32 << 30).to_le_bytes());
    let names: Vec<String> = (0..50_001).map(|number| format!("{number}/")).collect();
    let mut many = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in &names {
        many.add_directory(name, zip::write::SimpleFileOptions::default()).unwrap();
    }
    let cases = [
        ("bomb.zip", bomb, "1024 MB"),
        ("many.zip", many.finish().unwrap().into_inner(), "50000 files"),
        ("cut.zip", packed("DISK.ZIP")[..300].to_vec(), "cannot open"),
        ("a.dcm", vec![0xFA, 0x81, 1, 0], "DiskComm"),
        ("a.arj", vec![0x60, 0xEA], "not as a ZIP"),
        ("blank.img", vec![0xF6; 360 << 10], "no FAT12"),
        ("boot.xfd", vec![0; 92_160], "no DOS 2 files"),
    ];
    for (name, bytes, cause) in cases {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("old/{name}"), bytes).write("old/a.lst", "10 END");
        sandbox.octant(&format!("import old/{name} --into out")).exits(2).complains(&[name, cause]);
        sandbox.octant(&format!("list --archive old/{name}")).exits(2).complains(&[name, cause]);
        sandbox.octant("check old").exits(0).complains(&[name, cause]);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn a_floppy_of_dos_1_opens_and_a_damaged_one_gives_what_it_can() {
    let whole = paths("a.img", &packed("DISK.IMG"));
    let mut image = packed("DISK.IMG");
    image[..512].fill(0xCC);
    assert_eq!(paths("a.img", &image), whole);
    // Every cluster is the last of its chain.
    image[512 + 3..3 * 512].fill(0xFF);
    assert!(paths("a.img", &image).contains(&"LIB/TOOLS.PAS.DAMAGED".to_owned()));
}

#[test]
fn each_folder_that_a_cut_floppy_has_lost_is_reported() {
    let sandbox = Sandbox::new();
    // The root ends here, and both folders lie after it.
    sandbox.write("cut.img", &packed("DISK.IMG")[..12 * 512]);
    let lost = ["GAME.DAMAGED", "LIB.DAMAGED"];
    sandbox.octant("check cut.img").complains(&lost);
    sandbox.octant("list --archive cut.img").complains(&lost);
    let import = sandbox.octant("import cut.img --into out");
    assert!(lost.iter().all(|name| import.out.contains(name)), "{}", import.out);
    assert!(paths("a.img", &packed("DISK.IMG")[..2560 + 64]).contains(&"ROOT.DAMAGED".to_owned()));
}

#[test]
fn no_spoiled_byte_of_a_container_s_tables_hangs_or_panics() {
    for (name, tables) in
        [("DISK.IMG", [0..40, 512..560, 2560..2720]), ("DISK.ZIP", [0..99, 99..500, 500..1400])]
    {
        let whole = packed(name);
        for (at, byte) in
            tables.into_iter().flatten().flat_map(|at| [0, 2, 0x10, 0xFF].map(|b| (at, b)))
        {
            let mut bytes = whole.clone();
            bytes[at.min(whole.len() - 1)] = byte;
            if let Ok(Some(files)) = open_container(name, &bytes) {
                let sizes =
                    files.list().files.into_iter().filter_map(|file| files.read(&file.path).ok());
                assert!(sizes.map(|bytes| bytes.len()).all(|size| size <= 360 << 10));
            }
        }
    }
}

#[test]
fn mydos_folders_are_opened() {
    let mut image = forms("FORMS.ATR");
    let sector = |number: usize| 16 + (number - 1) * 128;
    // The root moves to sector 700, and a new root has it as its only folder.
    image.copy_within(sector(361)..sector(369), sector(700));
    image[sector(361)..sector(369)].fill(0);
    image[sector(361)..][..16].copy_from_slice(b"\x10\x08\x00\xBC\x02DEMOS      ");
    let sandbox = Sandbox::new();
    assert_prints_strings(sandbox.write("a.atr", &image), "DEMOS/STRINGS.BAS --archive a.atr");
    image[sector(361) + 16..][..16].copy_from_slice(b"\x10\x08\x00\x69\x01ITSELF     ");
    sandbox.write("a.atr", &image).octant("check a.atr").exits(0).complains(&["ITSELF.DAMAGED"]);
}

fn on_tape(file: &[u8]) -> Vec<u8> {
    let mut tape = Vec::new();
    for part in file.chunks(128).chain([&[][..]]) {
        let mut record = [&[0x55, 0x55, 0xFC], part].concat();
        record.resize(131, 0);
        match part.len() {
            0 => record[2] = 0xFE,
            length @ ..128 => (record[2], record[130]) = (0xFA, length as u8),
            _ => {}
        }
        let sum: u32 = record.iter().map(|&byte| u32::from(byte)).sum();
        record.push(((sum - 1) % 255 + 1) as u8);
        tape.extend([b"data\x84\0\xFA\0", &record[..]].concat());
    }
    tape
}

#[test]
fn a_tape_gives_each_of_its_files() {
    let (saved, listed) = (on_tape(&forms("STRINGS.BAS")), on_tape(&forms("STRINGS.LST")));
    let mut tape = [b"FUJI\0\0\0\0baud\0\0\x58\x02", &saved[..], &listed[..]].concat();
    let sandbox = Sandbox::new();
    sandbox.write("SIDE.CAS", &tape).octant("import SIDE.CAS --into out").exits(0);
    assert_eq!(fs::read(sandbox.path("out/SIDE.BAS")).unwrap(), forms("STRINGS.BAS"));
    assert_prints_strings(&sandbox, "SIDE-2.LST --archive SIDE.CAS");
    tape[60] ^= 1;
    assert_eq!(paths("SIDE.CAS", &tape), ["SIDE-2.LST", "SIDE.BAS.DAMAGED"]);
}
