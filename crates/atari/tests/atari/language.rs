//! BASIC, where the measured programs do not reach.

use octant_machine::{Setup, Stop};

use crate::support::*;

#[test]
fn a_name_that_starts_with_a_keyword_needs_let() {
    assert_eq!(error("10 RADIUS=5"), 17);
    assert_eq!(output("10 LET RADIUS=5:PRINT RADIUS"), "5\n");
    assert_eq!(output("10 ED=7:PRINTED"), "7\n");
}

#[test]
fn lines_that_basic_refuses() {
    let lines = [
        "PRINT 1:",
        "INPUT A(1)",
        "X=--A",
        "X=NOT NOT A",
        "NEXT",
        "A$=\"A\"+\"B\"",
        "PRINT \"A\" 1",
        "X=A (1)",
        "IF 1 THEN",
    ];
    for line in lines {
        let padding: String = (20..40).map(|number| format!("{number} REM\n")).collect();
        let run = run(&format!("10 {line}\n{padding}"));
        assert_eq!(run.error(), (17, 10), "{line}");
        assert!(
            run.machine.warnings().iter().any(|warning| warning
                .brief()
                .starts_with("TEST.LST:1: line 10 has a syntax error"))
        );
    }
}

#[test]
fn limits_make_a_bad_line_and_say_why() {
    let warning = |listing: &str| load(listing).warnings()[0].message.clone();
    assert!(warning(&format!("10 X=1{}", "+1".repeat(40))).contains("too long"));
    assert!(
        warning(&format!("10 X={}A{}", "(".repeat(1000), ")".repeat(1000))).contains("too long")
    );
    let variables: String = (0..129).map(|number| format!("{number} V{number}=1\n")).collect();
    assert!(warning(&variables).starts_with("line 128 needs more than the 128 variables"));
    let huge: String =
        (0..1000).map(|number| format!("{number} REM {}\n", "X".repeat(50))).collect();
    assert_eq!(refusal(&huge), "TEST.LST does not fit in the 37 KB that Atari BASIC has");
}

#[test]
fn an_error_names_its_line_statement_and_cause() {
    let run = run("10 A=1:B=A/0");
    let Stop::Failed(failure) = run.stop else { panic!() };
    assert_eq!(failure.message, "error 11 at line 10: overflow, or division by zero");
    assert_eq!(site_text(&*run.machine, failure.site.unwrap()), "B=A/0");
}

#[test]
fn memory_is_laid_out_as_on_the_machine() {
    // 37,902 bytes are free after a cold start, with the 16 bytes of `? FRE(0)` as the direct line.
    // Here the line has 16 bytes as well, and RUN takes another 6.
    assert_eq!(output("10 ? FRE(0)"), "37896\n");
    assert_eq!(output("10 DIM A$(9),B(9):F=FRE(0):DIM C(1,4):? F-FRE(0)"), "60\n");
    assert_eq!(output("10 F=FRE(0):FOR I=1 TO 1:GOSUB 20\n20 ? F-FRE(0)"), "20\n");
}

#[test]
fn runaway_recursion_runs_out_of_memory() {
    assert_eq!(error("10 GOSUB 10"), 2);
}

#[test]
fn a_string_can_be_pointed_at_the_screen() {
    let listing = r#"10 DIM S$(40):V=PEEK(134)+256*PEEK(135):O=40000-ADR(S$)
        20 POKE V+3,INT(O/256):POKE V+2,O-256*INT(O/256):POKE 752,1:? :S$="()""#;
    assert_eq!(run(listing).machine.text_screen()[0], "HI");
}

#[test]
fn a_program_can_poke_its_own_tokens() {
    // The first digit pair of the constant is nine bytes into line 10.
    let listing = "10 X=1:? X;:IF X=1 THEN POKE PEEK(136)+256*PEEK(137)+9,7:GOTO 10";
    assert_eq!(output(listing), "17");
}

#[test]
fn a_program_can_type_lines_to_itself() {
    let listing = r#"10 GRAPHICS 0:POSITION 2,4:? "30 ? 6*7":? "20":? "CONT":POSITION 2,0:POKE 842,13:STOP
        15 POKE 842,12:? CHR$(125);
        20 ? "DELETED""#;
    let run = run(listing);
    assert_eq!((&run.stop, run.machine.text_screen()[0].as_str()), (&Stop::Ended, "  42"));
    assert!(run.machine.output().contains("STOPPED  AT LINE 10"));
}

#[test]
fn list_takes_a_line_or_a_range() {
    assert_eq!(
        output("10 LIST 20:LIST 20,30\n20 END\n30 ?\n40 ?"),
        "\n20 END \n\n20 END \n30 ? \n"
    );
}

#[test]
fn random_numbers_follow_the_seed_and_spread_evenly() {
    let listing = "10 DIM N(3):FOR I=1 TO 4000:K=INT(RND(0)*4):N(K)=N(K)+1:NEXT I
        20 FOR K=0 TO 3:? N(K):NEXT K";
    let counts = |seed| {
        Run::new(load_with(listing, &Setup { seed, ..Setup::default() }), "").machine.output()
    };
    assert_eq!(counts(1), counts(1));
    assert_ne!(counts(1), counts(2));
    assert!(counts(3).lines().all(|count| (900..1100).contains(&count.parse().unwrap())));
}

#[test]
fn the_clock_counts_frames() {
    let run = run("10 IF PEEK(19)<2 THEN 10");
    assert!((run.seconds() / FRAME_SECONDS - 512.0).abs() < 1.5);
}

#[test]
fn a_timer_counts_down() {
    let run = run("10 POKE 540,120\n20 IF PEEK(540) THEN 20");
    assert!((run.seconds() / FRAME_SECONDS - 120.0).abs() < 2.0);
}

#[test]
fn lowering_the_top_of_memory_moves_the_screen() {
    assert_eq!(output("10 POKE 106,PEEK(106)-16:GRAPHICS 0:? PEEK(88)+256*PEEK(89)"), "35904\n");
    assert_eq!(error("10 DIM A$(32000):GRAPHICS 8"), 147);
}

#[test]
fn the_editor_edits_logical_lines() {
    let rows =
        |statements: &str| run(&format!("10 {statements}")).machine.text_screen()[..3].join("|");
    let long = "FOR I=1 TO 5:? \"ABCDEFGH\";:NEXT I";
    assert_eq!(
        rows(&format!("{long}:POSITION 3,0:? CHR$(30);CHR$(254);")),
        "  BCDEFGHABCDEFGHABCDEFGHABCDEFGHABCDEFG|  H|"
    );
    // POSITION alone leaves the logical column as it was, and the editor stops at the row's end.
    assert_eq!(
        rows(&format!("{long}:POSITION 2,0:? CHR$(254);")),
        "  BCDEFGHABCDEFGHABCDEFGHABCDEFGHABCDEF|  GH|"
    );
    assert_eq!(rows(&format!("{long}:? :? \"NEXT\":POSITION 9,1:? CHR$(156);")), "  NEXT||");
    let at_the_bottom = run("10 POKE 83,5:POSITION 2,23:? \"ABC\";CHR$(30);CHR$(255);CHR$(255);");
    assert_eq!(at_the_bottom.machine.text_screen()[22..], ["  AB", "  C"]);
    assert_eq!(rows("POKE 83,5:? \"ABCDEF\""), "  ABCD|  EF|");
    assert_eq!(rows("? \"A\";CHR$(159):? CHR$(127);\"B\""), "  A|   B|");
    // After a line end, POSITION does not tell the editor that there is anything to rub out.
    assert_eq!(rows("? \"ABC\":POSITION 4,0:? CHR$(126);"), "  ABC||");
}
