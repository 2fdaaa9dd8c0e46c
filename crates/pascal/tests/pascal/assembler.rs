//! The built-in assembler, and how its code shares the machine with Pascal.

use crate::support::*;

/// The bytes of some instructions, in hex.
fn assembled(instructions: &str) -> String {
    printed(&format!(
        "type Point = record x, y: Integer end;
         const Ten = 10; Hex: array[0..15] of Char = '0123456789ABCDEF';
         procedure Code; assembler; asm {instructions} end;
         procedure After; assembler; asm end;
         var at: Word;
         begin
           for at := Ofs(Code) to Ofs(After) - 2 do Write(Hex[Mem[CSeg:at] shr 4], Hex[Mem[CSeg:at] and 15])
         end."
    ))
}

#[test]
fn instructions_have_intels_encodings() {
    let cases = [
        ("mov ax, 0A000h; mov cl, 'A'; mov dx, Ten * 2 + 1 shl 8", "B800A0B141BA1401"),
        (
            "mov es:[di], al; mov ax, [bp]; mov [bx+si-2], cx; mov dl, [bx][di+300]",
            "2688058B46008948FE8A912C01",
        ),
        (
            "mov ax, [16]; mov es:[$6C], al; mov word ptr [si], 7; mov ds, ax",
            "A1100026A26C00C70407008ED8",
        ),
        (
            "add ax, 1; add bx, 1; sub cx, 300; cmp byte ptr [di], 0; xor al, 101b",
            "05010083C30181E92C01803D003405",
        ),
        ("mov ax, [di].Point.y; inc (Point ptr [bx]).y; mov cx, type Point", "8B4502FF4702B90400"),
        (
            "shl ax, 1; shr bl, cl; sar dx, 4; neg cx; imul bx, si, 320; div byte ptr [bx]",
            "D1E0D2EBC1FA04F7D969DE4001F637",
        ),
        (
            "push 5; push 300; push es; pop word ptr [bx]; xchg bx, ax; test al, 8",
            "6A05682C01068F0793A808",
        ),
        (
            "in al, dx; in al, 60h; out dx, ax; int 16; les di, [bp+6]; lea si, [bx+4]",
            "ECE460EFCD10C47E068D7704",
        ),
        (
            "rep stosw; seges lodsb; repne scasb; db 66h; movsw; aam; retf 4",
            "F3AB26ACF2AE66A5D40ACA0400",
        ),
        (
            "@1: dec cx {a comment separates} jnz @1\n loop @1\n jmp @end\n nop\n @end:",
            "4975FDE2FBEB0190",
        ),
        (
            "db 'ab', 1, -1; dw 258; dd 65536; call dword ptr [bx]; jmp ax",
            "616201FF020100000100FF1FFFE0",
        ),
        (
            "fld qword ptr [bx]; faddp st(1), st; fsub st(2), st; fnstsw ax; fsqrt; fistp word ptr [di]",
            "9BDD079BDEC19BDCEADFE09BD9FA9BDF1D",
        ),
    ];
    for (instructions, bytes) in cases {
        assert_eq!(assembled(instructions), bytes, "{instructions}");
    }
}

#[test]
fn a_conditional_jump_that_cannot_reach_goes_round_a_near_one() {
    let bytes = assembled(&format!("jz @far; {} @far:", "nop;".repeat(200)));
    assert!(bytes.starts_with("7503E9C80090"), "{bytes}");
}

#[test]
fn assembler_and_pascal_call_each_other_and_share_labels() {
    let program = "uses Crt;
        function Triple(n: Integer): Integer; begin Triple := 3 * n end;
        function Sum(a: Integer; b: LongInt): LongInt; far; begin Sum := a + b end;
        function Both(n: Integer): LongInt; assembler;
        asm push n; call Triple; push ax; push 1; push 0; call Sum end;
        label Skipped, Inside;
        begin
          asm jmp Skipped end;
          Write('never');
        Skipped:
          goto Inside;
          asm hlt; Inside: push 3; push 1; call GotoXY end;
          Write(Both(5))
        end.";
    assert_eq!(printed(program), "  65551");
}

#[test]
fn frames_are_laid_out_as_turbo_pascals() {
    let program = "function Near(a, b: Word): Word; assembler; asm mov ax, [bp+6]; sub ax, [bp+4] end;
        function Far(a: Word): Word; far; var t: Word; begin t := 1; asm mov ax, [bp+6]; add ax, [bp-4]; mov [bp-2], ax end end;
        function Result: Byte; begin asm mov @Result, 7 end end;
        function Named(c: Char): Char; begin inline($8A/$46/<c/$40/$88/$86/Named) end;
        function Text(const s: string): string; assembler;
        asm push ds; lds si, s; les di, @Result; mov al, 1; stosb; inc si; movsb; pop ds end;
        function One: Real; assembler; asm mov ax, $81; xor bx, bx; xor dx, dx end;
        begin Write(Near(9, 4), Far(5), Result, Named('a'), Text('xyz'), One:4:1) end.";
    assert_eq!(printed(program), "567bx 1.0");
}

#[test]
fn data_can_lie_among_the_code() {
    let program = "procedure Squares; assembler; asm db 0, 1, 4, 9 end;
        function Pick(n: Word): Word; assembler;
        asm
          mov bx, n; shl bx, 1; jmp word ptr [@table + bx]
          @table: dw @zero, @one
          @zero: mov ax, 10; jmp @out
          @one: mov al, byte ptr [Squares + 3]; cbw
          @out:
        end;
        begin Write(Pick(0), ' ', Pick(1), ' ', Mem[Seg(Squares):Ofs(Squares) + 2]) end.";
    assert_eq!(printed(program), "10 9 4");
}

#[test]
fn es_is_left_as_compiled_code_leaves_it() {
    let program = "var table: array[0..1] of Word; i: Integer;
        function CurrentES: Word; assembler; asm mov ax, es end;
        begin Mem[$9000:0] := 1; table[i] := 2; table[1] := CurrentES; Write(table[1]) end.";
    assert_eq!(printed(program), "36864");
}

#[test]
fn an_interrupt_procedure_sees_and_changes_the_callers_registers() {
    let program = "uses Dos;
        var answer: Word;
        procedure Service(Flags, CS, IP, AX, BX, CX, DX, SI, DI, DS, ES, BP: Word); interrupt;
        begin AX := AX * BX end;
        begin
          SetIntVec($60, @Service);
          asm mov ax, 6; mov bx, 7; int 60h; mov answer, ax end;
          Write(answer)
        end.";
    assert_eq!(printed(program), "42");
}
