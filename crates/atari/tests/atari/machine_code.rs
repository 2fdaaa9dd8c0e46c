//! USR, interrupts, the routines in ROM and the assembler.

use octant_machine::{FailureKind, PeriodTime, Preload, Setup, Source, Stop};

use crate::support::*;

fn unsupported(run: Run) -> String {
    let Stop::Failed(failure) = run.stop else { panic!("{:?}", run.stop) };
    assert_eq!((failure.kind, failure.line), (FailureKind::Unsupported, Some(10)));
    failure.message
}

#[test]
fn antic_slows_machine_code_by_the_cycles_that_it_takes() {
    // Each pass of the outer loop is 256 * 5 + 4 cycles, and there are 4 * 256 of them.
    let code = "PLA\nLDA #4\nSTA 203\nLDX #0\nLDY #0\nLOOP DEY\nBNE LOOP\nDEX\nBNE LOOP\nDEC 203\nBNE LOOP\nRTS";
    for (setting, cycles_per_frame) in [("X=0", 18_252.0), ("POKE 559,0", 26_732.0)] {
        let seconds = run_with_code(&format!("10 {setting}:X=USR(1536)"), code).seconds();
        let expected = 1284.0 * 1024.0 / cycles_per_frame * FRAME_SECONDS;
        assert!((seconds / expected - 1.0).abs() < 0.025, "{setting}: {seconds} s");
    }
}

#[test]
fn a_deferred_vertical_blank_routine_runs_once_a_frame() {
    let code = "PLA\nLDY #<COUNT\nLDX #>COUNT\nLDA #7\nJMP $E45C\nCOUNT INC 203\nJMP $E462";
    let listing =
        "10 X=USR(1536):POKE 20,0:POKE 203,0:X=2^2^2:? ABS(PEEK(20)-PEEK(203))<2,PEEK(203)>25";
    assert_eq!(run_with_code(listing, code).machine.output(), "1         1\n");
}

#[test]
fn a_timer_calls_its_routine() {
    let listing =
        "10 POKE 552,0:POKE 553,6:POKE 538,30\n20 IF PEEK(203)=0 THEN K=PEEK(764):GOTO 20";
    let run = run_with_code(listing, "INC 203\nRTS");
    assert_eq!(run.stop, Stop::Ended);
    assert!((run.seconds() / FRAME_SECONDS - 31.0).abs() < 2.5);
}

#[test]
fn machine_code_prints_through_cio() {
    let code = r#"
        PLA
        LDX #0
        LDA #9          ; put a record
        STA $342
        LDA #<TEXT
        STA $344
        LDA #>TEXT
        STA $345
        STX $349
        LDA #END-TEXT
        STA $348
        JSR $E456
        STY 212
        STX 213
        RTS
TEXT    .BYTE "HI", '!
END"#;
    assert_eq!(run_with_code("10 ? USR(1536)", code).machine.output(), "HI!\n1\n");
}

#[test]
fn machine_code_uses_the_floating_point_package() {
    // Squares its argument: integer to number, copy, multiply, and back.
    let code = "PLA\nPLA\nSTA 213\nPLA\nSTA 212\nJSR $D9AA\nJSR $DDB6\nJSR $DADB\nJMP $D9D2";
    assert_eq!(run_with_code("10 ? USR(1536,123)", code).machine.output(), "15129\n");
}

#[test]
fn what_is_not_provided_stops_the_program_and_is_named() {
    assert_eq!(
        unsupported(run("10 X=USR(58457)")),
        "machine code went to $E459 (SIOV, the serial bus), which Octant does not provide"
    );
    assert!(unsupported(run("10 X=USR(28672)")).contains("$7000, where memory is empty"));
    assert!(unsupported(run("10 POKE 1536,2:X=USR(1536)")).contains("jammed"));
    assert!(unsupported(run("10 POKE 54017,254")).contains("RAM under the ROMs"));
}

#[test]
fn an_endless_routine_stops_at_the_deadline() {
    let mut machine = load_with_code("10 X=USR(1536)", "SPIN JMP SPIN");
    assert_eq!(machine.run_until(PeriodTime::from_secs(1)), Stop::Deadline);
    assert_eq!(site_text(&*machine, machine.site().unwrap()), "JMP SPIN");
}

#[test]
fn the_assembler_encodes_every_addressing_mode() {
    let code = "
        ZP = $10
        back: lda #%101
        LDA ZP
        LDA ZP,X
        LDX ZP,Y
        LDA ZP+$100
        LDA $1234,X
        LDA ZP,Y
        LDA (ZP,X)
        LDA (ZP),Y
        JMP (LATER)
        ROL
        NOP
        BNE BACK
        LATER .WORD *, -1";
    let bytes = [
        0xA9, 5, 0xA5, 16, 0xB5, 16, 0xB6, 16, 0xAD, 16, 1, 0xBD, 0x34, 0x12, 0xB9, 16, 0, 0xA1,
        16, 0xB1, 16, 0x6C, 28, 6, 0x2A, 0xEA, 0xD0, 0xE4, 28, 6, 255, 255,
    ];
    let printed = run_with_code("10 FOR A=1536 TO 1567:? PEEK(A):NEXT A", code).machine.output();
    assert_eq!(printed.lines().map(|byte| byte.parse().unwrap()).collect::<Vec<u8>>(), bytes);
}

#[test]
fn assembly_errors_name_line_and_cause() {
    let cases = [
        ("NOP\nLDA NOWHERE", "A.ASM:2: `NOWHERE` is not defined"),
        ("LDA #256", "A.ASM:1: 256 does not fit in 8 bits"),
        ("STA #1", "A.ASM:1: STA has no such addressing mode"),
        ("MOV A,1", "A.ASM:1: `MOV` is not a 6502 instruction"),
        ("L NOP\nL NOP", "A.ASM:2: `L` is defined twice"),
        ("BNE *+200", "A.ASM:1: the branch is too far"),
        ("*= $9FFF\nJMP 0", "A.ASM does not fit in memory at $9FFF"),
    ];
    for (code, message) in cases {
        let preloads =
            vec![Preload::Assembly { source: Source::new("A.ASM", code), address: 1536 }];
        let loaded = octant_atari::load(
            &Source::new("A.LST", "10 END"),
            &Setup { preloads, ..Setup::default() },
        );
        assert_eq!(loaded.err().unwrap().brief(), message);
    }
}
