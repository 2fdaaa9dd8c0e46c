use octant_machine::{FailureKind, Stop};

use crate::{LIMIT, draws, is_refused, load, prints};

#[test]
fn code_that_changes_itself_runs_as_changed() {
    prints(
        "function Sum: Word; assembler;
        asm
          xor ax, ax; mov cx, 4
        @again: db 05h
        @addend: dw 1
          shl word ptr cs:[@addend], 1
          loop @again
        end;
        begin Write(Sum, ' ', Sum) end.",
        "15 240",
    );
}

#[test]
fn fixed_point_arithmetic_in_32_bit_registers() {
    prints(
        "function Times(a, b: Longint): Longint; assembler;
        asm
          db 66h; mov ax, word ptr a
          db 66h; imul word ptr b
          db 66h, 0Fh, 0ACh, 0D0h, 16   { shrd eax, edx, 16 }
          db 66h, 0Fh, 0A4h, 0C2h, 16   { shld edx, eax, 16 }
        end;
        function TimesFive(a: Word): Word; assembler;
        asm
          mov ax, a
          db 66h, 0Fh, 0B7h, 0C0h       { movzx eax, ax }
          db 67h, 8Dh, 04h, 80h         { lea ax, [eax + 4 * eax] }
        end;
        begin Write(Times(-3 * 65536, 98304) / 65536:0:1, ' ', TimesFive(1001)) end.",
        "-4.5 5005",
    );
}

#[test]
fn string_instructions_search_compare_and_repeat_an_overlap() {
    prints(
        "var s: string; at, same: Word;
        begin
          s := 'abcabd--';
          asm
            push ds; pop es; cld
            lea di, s + 1; mov al, 'c'; mov cx, 8; repne scasb; mov at, cx
            lea si, s + 1; mov cx, 3; repe cmpsb; mov same, 0; adc same, cx
            lea si, s + 1; lea di, s + 3; mov cx, 6; rep movsb
          end;
          Write(at, ' ', same, ' ', s)
        end.",
        "5 1 abababab",
    );
}

#[test]
fn a_fill_wraps_within_its_segment() {
    draws(
        "begin asm
          mov ax, 13h; int 10h; push 0A000h; pop es
          mov di, 0FFFEh; mov ax, 0201h; mov cx, 3; rep stosw
        end end.",
        &["1212."],
    );
}

#[test]
fn decimal_adjustments() {
    prints(
        "var sum, digits: Word;
        begin
          asm mov ax, 38h; add al, 49h; daa; mov sum, ax; mov al, 93; aam; mov digits, ax end;
          Write(sum = $87, ' ', digits = $0903)
        end.",
        "TRUE TRUE",
    );
}

#[test]
fn a_quotient_that_does_not_fit_is_runtime_error_200() {
    let stop = load("begin asm mov dx, 2; mov bx, 2\ndiv bx\nnop end end.").run_until(LIMIT);
    let Stop::Failed(failure) = stop else { panic!("{stop:?}") };
    assert_eq!((failure.kind, failure.line), (FailureKind::Error(200), Some(2)));
}

#[test]
fn an_undefined_coprocessor_instruction_is_named() {
    is_refused("begin\ninline($D9/$EF) end.", 2, "8087 instruction D9 EF");
}

/// 70 frames take a second, in which a pass of 29.6 clocks and a port read takes 1.784 µs.
#[test]
fn polling_for_the_retrace_counts_every_pass_that_it_skips() {
    let mut machine = load(
        "var i: Integer;
        begin
          for i := 1 to 70 do asm
            mov dx, 3DAh
          @during: in al, dx; test al, 8; jnz @during
          @before: in al, dx; test al, 8; jz @before
          end
        end.",
    );
    assert_eq!(machine.run_until(LIMIT), Stop::Ended);
    let (seconds, passes) = (machine.now().as_secs_f64(), machine.counters().iterations as f64);
    assert!((0.98..1.0).contains(&seconds), "{seconds}");
    assert!((passes * 1.784e-6 / seconds - 1.0).abs() < 0.001, "{passes}");
}
