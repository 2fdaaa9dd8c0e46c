//! Listings in the forms that people have them in.

use octant_atari::{lexemes, read_disk, read_listing, spell_out};
use octant_machine::{LexemeKind, Setup, Source};

use crate::support::*;

fn output_of(bytes: &[u8]) -> String {
    output(read_listing("TEST", bytes, None).unwrap().text())
}

#[test]
fn a_listing_runs_the_same_however_it_was_saved() {
    let utf16: Vec<u8> = "\u{feff}10 READ A,B:? \"A B\";A-B\r\n20 DATA 3,1\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let forms: [&[u8]; 7] = [
        b"10 READ A,B:? \"A B\";A-B\x9B20 DATA 3,1\x9B",
        b"10 READ A,B:? \"A B\";A-B\r20 DATA 3,1\r\x1A",
        b"; a comment\n\n  10\tREAD A,B:?\t\"A B\";A-B\n20 DATA 3,\t1  \nRUN\n",
        "\u{feff}10\u{a0}READ A,B:? “A\u{a0}B”;A–B\r\n20 DATA 3,1\u{a0}".as_bytes(),
        b"10\xA0READ A,B:? \"A B\";A-B\r\n20 DATA 3,1\r\n",
        b"10 read a,b:? \"A B\";a-b\n20 data 3,1",
        &utf16,
    ];
    for form in forms {
        assert_eq!(output_of(form), "A B2\n", "{}", form.escape_ascii());
    }
}

#[test]
fn graphics_characters_come_from_atascii_or_unicode() {
    for form in [
        b"10 ? \"\x00\x11\xC1}\"\x9B",
        "10 ? \"♥┌🅰↰\"".as_bytes(),
        "10 ? \"\u{e000}┏𝗔}\"".as_bytes(),
    ] {
        assert_eq!(output_of(form), "{0}{17}{193}{125}\n");
    }
    assert_eq!(
        load("10 ? \"é\"").warnings()[0].brief(),
        "TEST.LST:1: the Atari has no `é`, so `?` takes its place"
    );
    assert_eq!(output("10 REM é"), "");
}

#[test]
fn a_listing_in_lower_case_runs_but_one_such_keyword_does_not() {
    assert_eq!(
        output("10 dim a$(2):open #1,4,0,\"k:\":read x,a$:print x;a$\n20 data 1e2,ok"),
        "100ok\n"
    );
    assert_eq!(output("10 X=2\n20 for I=1 to X\n30 print I;\n40 next I"), "12");
    assert_eq!(run("10 PRINT 1\n20 print 2\n30 print 3").error(), (17, 20));
}

/// A SAVE file of one line, with an unused string `U$` and then a number `A`.
fn save_file(names: &[u8], statement: &[u8]) -> Vec<u8> {
    let length = statement.len() as u8 + 4;
    let values = [[0x80, 0, 0, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0, 0, 0]].concat();
    let body = [names, &[0], &values, &[10, 0, length, length], statement].concat();
    let [names, lines] = [names.len(), names.len() + 17];
    let pointers =
        [0, names, names + 1, lines, body.len(), body.len()].map(|offset| 256 + offset as u16);
    [0].into_iter().chain(pointers).flat_map(u16::to_le_bytes).chain(body).collect()
}

const PRINT: u8 = 0x20;
const END_OF_LINE: u8 = 0x16;

#[test]
fn a_saved_string_may_hold_what_cannot_be_typed() {
    let file = save_file(b"U\xA4\xC1", &[PRINT, 0x0F, 3, b'"', 155, b'X', END_OF_LINE]);
    assert_eq!(output_of(&file), "\"\nX\n");
}

#[test]
fn spoiled_names_are_replaced() {
    let file = save_file(b"\x9B\x9B", &[PRINT, 0x81, END_OF_LINE]);
    assert_eq!(read_listing("P.BAS", &file, None).unwrap().text(), "10 PRINT V1\n");
}

#[test]
fn a_save_file_keeps_the_order_of_its_variables() {
    let file = save_file(b"U\xA4\xC1", &[PRINT, 0x81, END_OF_LINE]);
    let source = read_listing("P.BAS", &file, None).unwrap();
    let machine = octant_atari::load(&source, &Setup::default()).unwrap();
    assert_eq!(
        machine.variables().iter().map(|variable| &variable.name).collect::<Vec<_>>(),
        ["U$", "A"]
    );
}

#[test]
fn the_unchanged_lines_of_an_edited_save_file_run_as_stored() {
    let file = reference("corners/saved_put_semicolon.bas").unwrap();
    let saved = read_listing("P.BAS", &file, None).unwrap();
    let text = format!("5 R=7:? R\n{}", saved.text());
    let edited = Source::new("P.BAS", &text).edited_from(&saved);
    let run_edited = Run::new(octant_atari::load(&edited, &Setup::default()).unwrap(), "");
    assert_eq!((run_edited.machine.output().as_str(), run_edited.error()), ("7\nDONE\n", (0, 0)));
    let sites = &run_edited.machine.sources().sites;
    assert_eq!(&text[sites[3].span.range()], "PUT #1;65");
    assert_eq!(run(&text).error(), (17, 10));
}

#[test]
fn the_blanks_of_data_are_in_the_text_and_so_survive_any_edit() {
    for name in ["data_inverse_space", "data_trailing_space"] {
        for ending in ["bas", "lst"] {
            let printed = output_of(&reference(&format!("corners/{name}.{ending}")).unwrap());
            assert_eq!(printed, reference_text(&format!("corners/{name}.out")).unwrap());
        }
    }
    assert_eq!(output_of(b"10 ? \"A\"; \x9B20 ? \"B  \x9B30 REM \x9B40 END \x9B"), "AB  \n");
}

#[test]
fn a_protected_save_file_has_its_own_names_in_memory() {
    // PRINT PEEK(2048), which is the start of the names.
    let peek = [PRINT, 0x46, 0x3A, 0x0E, 0x41, 0x20, 0x48, 0, 0, 0, 0x2C, END_OF_LINE];
    let source = read_listing("P.BAS", &save_file(b"\x9B\x9B", &peek), None).unwrap();
    let run = Run::new(octant_atari::load(&source, &Setup::default()).unwrap(), "");
    assert_eq!(run.machine.output(), "155\n");
}

#[test]
fn other_files_are_named_as_what_they_are() {
    let cut_short = &reference("forms/STRINGS.BAS").unwrap()[..100];
    let cases: [(&[u8], &str); 5] = [
        (cut_short, "cut short"),
        (&save_file(b"U\xA4\xC1", &[0x3C, END_OF_LINE]), "Turbo-BASIC XL"),
        (&reference("forms/FORMS.ATR").unwrap(), "a disk image"),
        (b"\xFF\xFF\x00\x06\x01\x06\x68\x60", "machine-code file"),
        (b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR", "a binary file"),
    ];
    for (bytes, what) in cases {
        let message = read_listing("F", bytes, None).unwrap_err().message;
        assert!(message.starts_with("F is") && message.contains(what), "{message}");
    }
}

#[test]
fn other_dialects_are_named() {
    let cases = [
        (
            "10 EXEC HELLO\n20 PROC HELLO\n30 ENDPROC",
            "TEST.LST:1: `EXEC` belongs to Turbo-BASIC XL, not Atari BASIC",
        ),
        ("10 ? DPEEK(88)", "TEST.LST:1: `DPEEK` belongs to Turbo-BASIC XL, not Atari BASIC"),
        (
            "10 A$=\"HI\"\n20 PRINT LEFT$(A$,1)",
            "TEST.LST:2: `LEFT$` belongs to Microsoft BASIC, not Atari BASIC",
        ),
        ("10 N%=1", "TEST.LST:1: `%` belongs to Microsoft BASIC, not Atari BASIC"),
        ("10 *=$600\n20 LDA #1\n30 RTS", "TEST.LST is 6502 assembly language, not Atari BASIC"),
        ("PRINT 1", "TEST.LST is not Atari BASIC: no line has a number"),
        ("\n", "TEST.LST is empty"),
    ];
    for (listing, message) in cases {
        assert_eq!(refusal(listing), message);
    }
    assert_eq!(output("10 DIM TAB(1),MID$(1):TAB(1)=3:LOOP=TAB(1):? LOOP"), "3\n");
}

#[test]
fn a_disk_image_gives_safe_names_and_reports_damage() {
    let mut image = reference("forms/FORMS.ATR").unwrap();
    let directory = 16 + 360 * 128;
    for (entry, name) in [b"../../ETC/X", b"../../ETC/X", b"CON        "].into_iter().enumerate() {
        image[directory + 16 * entry + 5..][..11].copy_from_slice(name);
    }
    let names: Vec<_> =
        read_disk("D", &image).unwrap().into_iter().map(|(name, _)| name).take(3).collect();
    assert_eq!(names, ["______ET.C_X", "_______ET.C_X", "CON_"]);

    // The first file's first sector is made to lead to itself.
    let first = image[directory + 3];
    image[16 + usize::from(first) * 128 - 2] = first;
    let files = read_disk("D", &image).unwrap();
    assert_eq!(
        (files.len(), files[0].0.as_str(), files[0].1.len()),
        (10, "______ET.C_X.DAMAGED", 125)
    );

    image[directory] = 0;
    assert!(read_disk("D", &image).unwrap_err().message.starts_with("D has no DOS 2 files"));
}

#[test]
fn words_are_cut_as_basic_cuts_them() {
    let cut = |text: &str| {
        let letter = |kind| format!("{kind:?}").replace("LineReference", "Target").remove(0);
        let words = lexemes(text)
            .into_iter()
            .map(|word| format!("{}:{}", letter(word.kind), &text[word.span.range()]));
        words.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(cut("10FORI=1TO9:G.20"), "L:10 K:FOR N:I S:= N:1 K:TO N:9 S:: K:G. T:20");
    assert_eq!(cut("20 ?A$;\"♥\":.a b"), "L:20 K:? N:A$ S:; T:\"♥\" S:: K:. C:a b");
    assert_eq!(
        cut("30 A=1:PLOT Xl,>=\"a\":REM b"),
        "L:30 N:A S:= N:1 S:: K:PLOT N:Xl S:, S:>= T:\"a\" S:: K:REM C:b"
    );
    assert_eq!(lexemes("40 DATA 1, 2")[2].kind, LexemeKind::Text);
    assert_eq!(
        ["GR.", "gr.", "?", "GO TO", "then", "X"].map(spell_out),
        [Some("GRAPHICS"), Some("GRAPHICS"), Some("PRINT"), Some("GOTO"), Some("THEN"), None]
    );
}
