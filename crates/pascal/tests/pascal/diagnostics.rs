//! What a program that does not compile is told.

use octant_machine::{DiagnosticKind, LexemeKind, MemoryFolder};

use crate::support::*;

#[test]
fn an_error_shows_its_line_with_a_caret() {
    let error = try_load("var i: Integer;\nbegin\n  i := 7 / 2\nend.", MemoryFolder::default())
        .err()
        .unwrap();
    let shown = error.to_string();
    assert!(shown.contains("TEST.PAS:3:8"), "{shown}");
    assert!(shown.contains("3 |   i := 7 / 2\n  |        ^^^^^"), "{shown}");
    assert!(shown.contains("use `Round` or `Trunc`"), "{shown}");
}

#[test]
fn mistakes_are_named() {
    let cases = [
        ("", "expected `begin`, but the file ends"),
        ("begin Paint(1) end.", "unknown identifier `Paint`"),
        ("begin WriteLn WriteLn end.", "expected `;` or `end`, found `WriteLn`"),
        ("begin Write(‘hi’) end.", "`‘` cannot stand here"),
        ("begin Write('hi) end.", "this string is not closed on its line"),
        ("begin Write('€') end.", "the PC's character set (code page 437) has no `€`"),
        ("begin { end.", "this comment is never closed"),
        ("{$IFDEF A} begin end.", "this conditional has no `{$ENDIF}`"),
        ("var a, A: Byte; begin end.", "`A` is declared twice"),
        ("var b: Byte; begin b := 256 end.", "the constant 256 is outside 0..255"),
        (
            "var s: string; begin s := s + 1 end.",
            "type mismatch: `+` cannot take a string and an integer",
        ),
        ("const c = 1 div 0; begin end.", "in a constant expression: division by zero"),
        (
            "const t: array[1..3] of Byte = (1, 2); begin end.",
            "the array has 3 elements, but this gives 2",
        ),
        (
            "var a: array[0..65535] of Word; begin end.",
            "this type would take 131072 bytes, and a segment has only 64 KB",
        ),
        (
            "procedure P(x: Byte); begin end; begin P(1, 2) end.",
            "too many arguments: this routine takes 1",
        ),
        ("procedure P; forward; begin end.", "`P` is declared but never given a body"),
        ("label 1; begin goto 1 end.", "the label `1` is never placed"),
        ("begin Break end.", "there is no loop around this"),
        ("begin asm mov al, bx end end.", "`mov` cannot take these operands"),
        ("begin asm inc [bx] end end.", "the size of the operand is unknown"),
        ("begin asm mov eax, 1 end end.", "the built-in assembler has no 32-bit registers"),
        ("begin asm movsd end end.", "unknown instruction `movsd`"),
        ("begin asm jmp @out end end.", "the label `@out` is not placed in this `asm` block"),
    ];
    for (program, message) in cases {
        assert_eq!(refusal(program), format!("TEST.PAS:1: {message}"));
    }
}

#[test]
fn absurd_programs_are_refused_at_a_stated_limit() {
    let many = 200_000;
    let cases = [
        (format!("begin Write({}", "(".repeat(many)), "nested more than 1000 deep"),
        (format!("begin Write({}", "not ".repeat(many)), "nested more than 1000 deep"),
        ("begin ".repeat(many), "nested more than 1000 deep"),
        (format!("var a: {}", "record a: ".repeat(many)), "nested more than 1000 deep"),
        (format!("begin asm mov ax, {}", "-[".repeat(many)), "nested more than 1000 deep"),
        ("procedure P; ".repeat(many), "routines are nested more than 64 deep"),
        (format!("var i: Word; begin i := i{}", " * i".repeat(many)), "more than 5000 operations"),
        (
            format!("{{$Q+}} var i: Word; begin i := {}i{}", "Sqr(".repeat(99), ")".repeat(99)),
            "more than 5000 operations",
        ),
        (
            format!("type P = ^P; var q: P; begin q := q{}", "^".repeat(many)),
            "more than 5000 operations",
        ),
        (format!("begin asm {}", "nop;".repeat(many)), "more than 64 KB"),
        (
            (0..99).map(|n| format!("var a{n}: array[1..60000] of Byte;")).collect(),
            "does not fit in 640 KB",
        ),
    ];
    for (program, message) in cases {
        let error = try_load(&program, Default::default()).err().unwrap();
        assert!(error.message.contains(message), "{}", error.message);
        assert_eq!(error.kind, DiagnosticKind::Limit, "{message}");
    }
}

#[test]
fn programs_just_inside_the_limits_compile_on_a_small_stack() {
    let (opened, closed) = ("Abs(".repeat(900), ")".repeat(900));
    let program = format!(
        "{{$M 60000,0,0}} var i: Word; begin i := 1; Write({opened}i{}{closed}) end.",
        " or i".repeat(4000)
    );
    let statements = format!("var i: Word; begin {}Write(1) end.", "if i = 0 then ".repeat(990));
    let pointers =
        format!("type P = ^P; var q: P; begin q := @q; q := q{}; Write(1) end.", "^".repeat(4900));
    let run = move || [program, statements, pointers].map(|program| printed(&program));
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap();
    assert_eq!(thread.join().unwrap(), ["1"; 3]);
}

#[test]
fn a_missing_file_and_a_unit_have_kinds_of_their_own() {
    let kind = |program| try_load(program, Default::default()).err().unwrap().kind;
    for program in ["uses Mouse; begin end.", "{$I SINES} begin end.", "{$L FONT} begin end."] {
        assert_eq!(kind(program), DiagnosticKind::MissingFile, "{program}");
    }
    assert_eq!(kind("unit U; interface implementation end."), DiagnosticKind::NotAProgram);
    assert_eq!(kind("begin x := 1 end."), DiagnosticKind::Compile);
}

#[test]
fn lexemes_tell_pascal_from_its_assembler() {
    use LexemeKind::*;
    let text = "{$G+}for 1..2e3 {x} ¿ 'it''s'#13 asm and 0FFh;@end: end 0to 'open";
    let lexemes = octant_pascal::lexemes(text);
    let found: Vec<_> =
        lexemes.iter().map(|lexeme| (&text[lexeme.span.range()], lexeme.kind)).collect();
    #[rustfmt::skip]
    let expected = [
        ("{$G+}", Directive), ("for", Keyword), ("1", Number), ("..", Symbol), ("2e3", Number), ("{x}", Comment),
        ("¿", Symbol), ("'it''s'", Text), ("#13", Text), ("asm", Keyword), ("and", Name), ("0FFh", Number),
        (";", Symbol), ("@", Symbol), ("end", Name), (":", Symbol), ("end", Keyword), ("0", Number),
        ("to", Keyword), ("'open", Text),
    ];
    assert_eq!(found, expected);
}
