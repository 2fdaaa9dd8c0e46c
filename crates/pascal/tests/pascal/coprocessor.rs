//! The 8087 beyond the measured cases, against mathematics.

use crate::support::*;

#[test]
fn a_real_chip_rounds_correctly_where_the_emulator_does_not() {
    // The root of two is 1.6A09E667F3BCC908B2F in hexadecimal, so its last byte is 84h.
    let program = "{$N+} var e: Extended; d: Double; bits: Integer;
        begin
          e := 1; bits := 0; repeat e := e / 2; Inc(bits) until 1 + e = 1;
          e := 2; e := Sqrt(e); d := 1e-310; Write(Test8087, ' ', bits, ' ', Mem[Seg(e):Ofs(e)], ' ', d > 0)
        end.";
    assert_eq!(ended_on("486dx2", program).output(), "3 64 132 TRUE");
}

/// As the real compiler's executable prints on both kinds of model.
#[test]
fn the_library_reduces_angles_by_its_own_pi() {
    let program =
        "{$N+} var x: Extended; begin x := Pi; Write(Sin(x):10, Sin(-x):10, Cos(x / 2):10) end.";
    for model in ["386sx", "486dx2"] {
        assert_eq!(ended_on(model, program).output(), "-0.0E+0000 0.0E+0000-0.0E+0000");
    }
}

#[test]
fn the_387s_instructions_decimal_stores_and_the_saved_state() {
    let program =
        "{$N+} var x, y: Extended; state: array[1..94] of Byte; bcd: array[0..9] of Byte; sw: Word;
        begin
          x := 0.5;
          asm fld x; db 0D9h, 0FBh; fsave state; fld1; frstor state; fstp x; fstp y end;
          WriteLn(x:0:17, ' ', y:0:17);
          x := -1234.6; asm fld x; fbstp tbyte ptr bcd; fbld tbyte ptr bcd; fstp y end;
          WriteLn(bcd[1] = $12, bcd[0] = $35, bcd[9], y:6:0);
          x := 47; y := 8; asm fld y; fld x; fprem; fstsw sw; fxtract; fstp x; fstp y; fstp st end;
          Write(sw and $4700, x:5:2, y:2:0)
        end.";
    // 47 is 5 times 8, and 1.75 times 2^2. The quotient's bits go to C0, C3 and C1.
    let expected = "0.87758256189037272 0.47942553860420300\nTRUETRUE128 -1235\n768 1.75 2";
    assert_eq!(ended_on("486dx2", program).output(), expected);
}

#[test]
fn the_emulators_interrupts_stand_for_instructions() {
    // fld x; fmul qword ptr es:[bx]; the shortcut for Ln; fstp x; fwait
    let program = "var x: Double;
        begin
          x := 3;
          inline($1E/$07/$BB/x/$CD/$39/$06/x/$CD/$3C/$DC/$0F/$CD/$3E/$F4/$90/$CD/$39/$1E/x/$CD/$3D);
          Write(x:0:12)
        end.";
    assert_eq!(printed(program), "2.197224577336");
}

#[test]
fn an_exception_in_assembler_is_a_runtime_error_unless_it_is_masked() {
    assert_eq!(runtime_error("{$N+} begin asm\nfld1; fldz; fdiv\nend end.").0, 200);
    let masked = "{$N+} const all: Word = $133F; var x: Single;
        begin asm fldcw all end; x := 0; Write(1 / x > 1e300) end.";
    assert_eq!(printed(masked), "TRUE");
}

#[test]
fn a_result_that_is_dropped_leaves_the_stack_empty() {
    let program = "{$N+} var i: Integer; function One: Single; begin One := 1 end;
        begin for i := 1 to 9 do One; Write(One + One:0:1) end.";
    assert_eq!(printed(program), "2.0");
}
