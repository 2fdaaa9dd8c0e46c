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
        unsupported(run("10 X=USR(49999)")),
        "machine code went to $C34F (inside the operating system's ROM), which Octant does not provide"
    );
    assert!(unsupported(run("10 X=USR(28672)")).contains("$7000, where memory is empty"));
    assert!(unsupported(run("10 POKE 1536,2:X=USR(1536)")).contains("jammed"));
    assert!(unsupported(run("10 POKE 54017,255")).contains("BASIC's ROM off"));
    assert!(unsupported(run("10 POKE 54017,252:GOTO 10")).contains("ROM was switched off"));
}

#[test]
fn starting_the_computer_or_basic_again_ends_the_run() {
    for address in [58484, 58487, 40960] {
        assert_eq!(output(&format!("10 ? 1:X=USR({address}):? 2")), "1\n");
    }
}

#[test]
fn the_system_goes_on_from_a_copy_of_its_rom_whose_characters_can_be_changed() {
    let code = "
        PLA
        SEI
        LDY #0
        STY $D40E
        STY 203
        LDA #$C0
PAGE    STA 204
BYTE    LDA (203),Y
        DEC $D301
        STA (203),Y
        INC $D301
        INY
        BNE BYTE
        INC 204
        LDA 204
        BEQ DONE
        CMP #$D0
        BNE PAGE
        LDA #$D8
        BNE PAGE
DONE    DEC $D301
        LDA #$40
        STA $D40E
        CLI
        RTS";
    let listing = "10 POKE 57344,255:? PEEK(57344):X=USR(1536):POKE 57344,255:? PEEK(57344)
        20 POKE 20,0
        30 IF PEEK(20)<5 THEN 30";
    let run = run_with_code(listing, code);
    assert_eq!((&run.stop, run.machine.output().as_str()), (&Stop::Ended, "0\n255\n"));
    let pixels = run.machine.frame().indices;
    assert_ne!(pixels[place(100, 80)], pixels[place(100, 81)]);
}

#[test]
fn a_hook_in_the_editors_table_sees_what_cio_and_basic_print() {
    // Adds one to each digit, and passes it on to the editor.
    let code = "
        .WORD $EF93, $F22D, $F249, PUT-1, $F21D, $F22C
PUT     CMP #155
        BEQ PASS
        CLC
        ADC #1
PASS    JMP $F2B0";
    let listing =
        r#"10 POKE 801,0:POKE 802,6:OPEN #1,12,0,"E:":? #1;123:? 123:XIO 9,#1,12,0,"456""#;
    assert_eq!(run_with_code(listing, code).machine.output(), "234\n123\n567\n");
}

#[test]
fn a_programs_own_handler_is_read_from_and_can_fail() {
    let code = "
        .WORD OK-1, OK-1, GET-1, NONE-1, OK-1, NONE-1
GET     INC 203
        LDA 203
        CMP #52
        BCC OK
        LDA #155
OK      LDY #1
NONE    RTS
        *= 1600
        PLA
        LDX #'N
        LDA #6
        LDY #0
        JMP $E486";
    let listing =
        r#"10 X=USR(1600):POKE 203,48:OPEN #1,12,0,"N2:":INPUT #1,X:? X;" ";PEEK(849):PUT #1,1"#;
    let run = run_with_code(listing, code);
    assert_eq!((run.machine.output().as_str(), run.error()), ("123 2\n", (146, 10)));
}

#[test]
fn pokeys_timers_interrupt_at_the_rate_that_audctl_gives_them() {
    let code = "INC 203\nBNE DONE\nINC 204\nDONE PLA\nRTI";
    // The vector, AUDCTL, the divisors, the bit of IRQEN, and machine cycles between interrupts.
    let cases = [
        (528, 0, [99, 0, 0, 0], 1, 100 * 28),
        (530, 1, [0, 19, 0, 0], 2, 20 * 114),
        (532, 0x28, [0, 0, 0xE8, 0x03], 4, 1000 + 7),
    ];
    for (vector, control, [a, b, c, d], bit, period) in cases {
        let listing = format!(
            "10 POKE {vector},0:POKE {vector}+1,6:SOUND 0,{a},0,0:SOUND 1,{b},0,0:SOUND 2,{c},0,0:SOUND 3,{d},0,0
             20 POKE 53768,{control}:POKE 20,0:POKE 16,192+{bit}:POKE 53774,192+{bit}
             30 IF PEEK(20)<240 THEN 30
             40 POKE 16,192:POKE 53774,192:? PEEK(203)+256*PEEK(204)"
        );
        let ticks: f64 = run_with_code(&listing, code).machine.output().trim().parse().unwrap();
        let expected = 240.0 * 29_868.0 / f64::from(period);
        assert!((ticks / expected - 1.0).abs() < 0.01, "{ticks} interrupts, not {expected}");
    }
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

#[test]
fn a_paddles_register_counts_the_lines_since_potgo() {
    let code = "PLA\nSTA $D40A\nSTA $D20B\nLDX #20\nWAIT STA $D40A\nDEX\nBNE WAIT
        STX 213\nNOP\nLDA $D200\nSTA 212\nRTS";
    assert_eq!(run_with_code("10 POKE 54286,0:? USR(1536)", code).machine.output(), "20\n");
}
