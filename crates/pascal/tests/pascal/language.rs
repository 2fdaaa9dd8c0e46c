//! Corners of the language that the reference programs do not reach.

use crate::support::*;

#[test]
fn words_need_no_blanks_between_them_and_text_after_the_end_is_not_read() {
    let program = "VAR c:byte;a:array(.1..2.)of real;BEGIN a[1]:=1.;for c:=0to 2do(*x*)write(c,^J=#10);write(1e2:0:0)END.{ 'ragged";
    assert_eq!(printed(program), "0TRUE1TRUE2TRUE100");
}

#[test]
fn strings_are_in_code_page_437_and_blanks_may_be_a_web_pages() {
    assert_eq!(
        printed("begin\u{a0}Write(Ord('é'),\t' ', Ord('█'), ' ', '░▒▓')\u{a0}end."),
        "130 219 ░▒▓"
    );
}

#[test]
fn conditionals_nest_and_see_switches() {
    let program = "{$DEFINE Fast} {$R+,Q-}
        begin
          {$IFDEF fast} {$IFNDEF VER70} don't
          {$ELSE} Write('a'); {$ENDIF} {$ELSE} {$IFDEF x} no {$ENDIF} no {$ENDIF}
          {$UNDEF FAST} {$IFDEF Fast} no {$ENDIF}
          (*$IFOPT R+*) Write('b'); {$ENDIF} {$IFOPT Q+} no {$ENDIF}
        end.";
    assert_eq!(printed(program), "ab");
}

#[test]
fn typecasts_are_variables_too() {
    let program = "type Pair = record Low, High: Word end;
        var p: Pointer; l: LongInt; b: Byte;
        begin
          p := Ptr($1234, $FFFF); Inc(Word(p), 2); Pair(l) := Pair(p); Char(b) := 'A';
          Write(Pair(l).High, ' ', Pair(l).Low, ' ', b, ' ', LongInt(320) * 200 + b)
        end.";
    assert_eq!(printed(program), "4660 1 65 64065");
}

#[test]
fn open_arrays_and_strings_know_their_sizes() {
    let program = "{$P+}
        var a: array[5..7] of Integer; s: string[4]; one: Integer;
        procedure Scribble(v: array of Integer); begin v[0] := 9; Write(High(v), ':', SizeOf(v), ':', v[0], ' ') end;
        procedure Pass(const v: array of Integer); begin Scribble(v) end;
        procedure Fill(var t: string); begin t := 'abcdefgh'; Write(High(t), ' ') end;
        begin a[5] := 1; Pass(a); Scribble(one); Fill(s); Write(a[5], s) end.";
    assert_eq!(printed(program), "2:6:9 0:2:9 4 1abcd");
}

#[test]
fn small_records_sets_and_strings_are_copied_when_passed_by_value() {
    let program = "type Point = record x, y: Integer end; Days = set of 20..30; Name = string[3];
        var p: Point; d: Days;
        procedure Change(q: Point; e: Days; n: Name; const f: Days);
        begin q.x := q.x + q.y; Include(e, 30); Write(q.x, 30 in e, n, 21 in f, SizeOf(e), ' ') end;
        begin p.x := 1; p.y := 2; d := [21]; Change(p, d, 'abcdef', d); Write(p.x, 30 in d) end.";
    assert_eq!(printed(program), "3TRUEabcTRUE2 1FALSE");
}

#[test]
fn procedural_values_go_in_tables_and_through_pointers() {
    let program = "type Op = function(a, b: Integer): Integer;
        function Add(a, b: Integer): Integer; far; begin Add := a + b end;
        {$F+} function Sub(a, b: Integer): Integer; begin Sub := a - b end; {$F-}
        const Ops: array[Boolean] of Op = (Add, Sub); Where: Word = Ofs(Add);
        var f: Op; p: Pointer;
        begin
          Write(Assigned(f), Ops[False](5, 3), Ops[True](5, 3));
          p := @Sub; @f := p; Write(f(9, 2), Op(p)(1, 2), @f = @Sub, Where = Ofs(Add), @@f = @f, LongInt(f(3, 1) * 2))
        end.";
    assert_eq!(printed(program), "FALSE827-1TRUETRUEFALSE4");
}

#[test]
fn a_constructor_can_fail_and_an_assignment_keeps_the_objects_type() {
    let program = "type
          PBase = ^Base;
          Base = object
            n: Integer;
            constructor Init(k: Integer); function Name: string; virtual; procedure Show;
          end;
          Heir = object(Base) function Name: string; virtual; end;
        constructor Base.Init(k: Integer); begin if k < 0 then Fail; n := k end;
        function Base.Name: string; begin Name := 'base' end;
        function Heir.Name: string; begin Name := 'heir of ' + Base.Name end;
        procedure Base.Show;
          procedure Inner; begin Write(Name, n, ' ') end;
        begin Inner end;
        const Ready: Heir = (n: 7);
        var b: Base; free: LongInt;
        begin
          free := MemAvail;
          Write(New(PBase, Init(-1)) = nil, MemAvail = free, b.Init(-1), ' ');
          Ready.Show; b := Ready; with b do Show
        end.";
    assert_eq!(printed(program), "TRUETRUEFALSE heir of base7 base7 ");
}

#[test]
fn pchars_index_subtract_and_print() {
    let program = "uses Strings;
        const Greeting: PChar = 'circle';
        var buffer: array[0..20] of Char; p: PChar;
        begin
          StrCat(StrCopy(buffer, Greeting), 's'); p := StrScan(buffer, 'r');
          Write(buffer, ' ', p - buffer, p[1], (p + 2)^, ' ', StrUpper(p), StrLen(p), StrPas(StrPos(buffer, 'LE')), StrComp('a', 'b') < 0)
        end.";
    assert_eq!(printed(program), "circles 2cl RCLES5LESTRUE");
}

#[test]
fn a_for_loop_can_count_in_a_longint_or_an_outer_variable() {
    let program = "procedure Outer;
        var i: ShortInt; l: LongInt;
          procedure Inner; begin for i := 1 downto -1 do Write(i, ' ') end;
        begin Inner; for l := 65535 to 65536 do Write(l, ' '); Write(i) end;
        begin Outer end.";
    assert_eq!(printed(program), "1 0 -1 65535 65536 -1");
}

#[test]
fn variables_beyond_the_data_segment_still_work() {
    let program = "var a, b, c: array[1..40000] of Byte; i: Word;
        begin for i := 1 to 40000 do b[i] := i; c := b; Write(a[300], ' ', c[300], ' ', Seg(c) <> DSeg) end.";
    assert_eq!(printed(program), "0 44 TRUE");
}

#[test]
fn several_arguments_can_each_be_a_temporary() {
    let program = "var s: string; c: Char;
        function Pair(const a, b: string): string; begin Pair := '(' + a + ',' + b + ')' end;
        begin s := 'x'; c := 'y'; Write(Pair(Pair(s + c, c), c + s), s + c < c + s, [c] + ['a'] = ['a'] + [c]) end.";
    assert_eq!(printed(program), "((xy,y),yx)TRUETRUE");
}

#[test]
fn a_long_concatenation_fits_a_small_stack() {
    let program = format!(
        "{{$M 1024,0,0}} var s: string; begin s := 'ab'; Write(Length(s{})) end.",
        " + s".repeat(100)
    );
    assert_eq!(printed(&program), "202");
}

#[test]
fn a_program_may_have_more_constants_than_the_pool_holds() {
    let additions: String =
        (1..=20_000).map(|number| format!("l := l + {number}; r := r + {number};\n")).collect();
    let program = format!("var l: LongInt; r: Real; begin {additions} Write(l, r:10:0) end.");
    assert_eq!(printed(&program), "200010000 200010000");
}

#[test]
fn checks_stop_the_program_by_number_and_line() {
    let cases = [
        ("{$Q+} var i: Integer; begin i := 200;\n i := i * i end.", 215),
        ("{$Q+} var l: LongInt; begin l := MaxLongInt;\n l := l + 1 end.", 215),
        ("{$R+} var b: 1..9; i: Integer; begin i := 10;\n b := i end.", 201),
        (
            "{$R+} procedure P(v: array of Byte); begin\n v[2] := 0 end; var a: array[1..2] of Byte; begin P(a) end.",
            201,
        ),
        ("var i, j: Integer; begin i := -32768; j := -1;\n i := i div j end.", 200),
        ("procedure P;\n begin P end; begin P end.", 202),
        ("var p: Pointer; begin repeat\n GetMem(p, 60000) until False end.", 203),
        ("var p: ^Word; begin New(p); Dispose(p);\n Dispose(p) end.", 204),
        ("var r: Real; begin r := 1e30;\n r := r * r end.", 205),
        (
            "type T = object procedure M; virtual; end; procedure T.M; begin end; var o: T; begin\n o.M end.",
            210,
        ),
        ("begin asm xor bx, bx\n div bx end end.", 200),
        ("var f: Text; begin Assign(f, 'NONE');\n Reset(f) end.", 2),
        ("begin\n RunError(77) end.", 77),
    ];
    for (program, number) in cases {
        assert_eq!(runtime_error(program), (number, 2), "{program}");
    }
}

/// Both lines are as Turbo Pascal 7 printed them.
#[test]
fn what_comes_of_small_unsigned_values_goes_with_a_word() {
    let program = "const v: 0..319 = 10; b: Byte = 5; c: Byte = 200; w: Word = 3; sh: ShortInt = 5; s: string = '';
        begin
          WriteLn((v - 160) div 2, ' ', (b - 300) div 2, ' ', (b - c) div 1, ' ', (sh - 9) div 2, ' ', Pred(Length(s)));
          Write((b - c) * w, ' ', b - c < w, ' ', (b - c) div 3 div 2, ' ', (Pos('a', s) - 3) div 2, ' ', (-b) div 2)
        end.";
    assert_eq!(printed(program), "32693 32620 -195 -2 255\n64951 FALSE 32735 -1 -2");
}

#[test]
fn a_variable_can_lie_on_a_field_and_assembler_can_name_one_after_ptr() {
    let program = "type Pair = object a, b: Word; procedure Show; end;
        var pair1: Pair; r: record x: Word; y: LongInt end; w: Word;
        procedure Pair.Show; var low: Byte absolute b; begin Write(low, ' ') end;
        begin
          pair1.b := 258; pair1.Show; r.y := $70000;
          asm mov ax, r.word ptr [y + 2]; mov w, ax end; Write(w, ' ');
          w := $8080; asm push ds; pop es; lea di, w; mov cl, 7; shr es:[di], cl end; Write(w - $8000)
        end.";
    assert_eq!(printed(program), "2 7 1");
}

#[test]
fn a_word_that_a_later_release_reserved_can_be_a_name() {
    assert_eq!(
        printed("uses Dos; var i: Integer; object: Byte; begin object := 4; Write(object) end."),
        "4"
    );
}
