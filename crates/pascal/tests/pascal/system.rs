//! The System unit: files, the heap and the end of a program.

use octant_machine::MemoryFolder;

use crate::support::*;

#[test]
fn text_files_are_written_appended_to_and_read_back() {
    let program = "var f: Text; i: Integer; r: Real; s: string[5]; c: Char;
        begin
          Assign(f, 'NOTES.TXT'); Rewrite(f); WriteLn(f, 12:4, 2.5:5:1, ' and more'); Close(f);
          Append(f); for i := 1 to 100 do WriteLn(f, i); Close(f);
          Reset(f); Read(f, i, r, c); ReadLn(f, s); Write(i, r:4:1, '[', s, ']');
          r := 0; while not SeekEof(f) do begin Read(f, i); r := r + i end;
          Write(r:0:0, Eof(f)); Close(f); Erase(f); {$I-} Reset(f) {$I+}; Write(IOResult, IOResult)
        end.";
    assert_eq!(printed(program), "12 2.5[and m]5050TRUE20");
}

#[test]
fn typed_and_untyped_files_seek_by_records() {
    let program = "var f: file of LongInt; raw: file; l: LongInt; bytes: array[0..9] of Byte; got: Word;
        begin
          Assign(f, 'N.DAT'); Rewrite(f); for l := 1 to 5 do Write(f, l);
          Seek(f, 3); Read(f, l); Truncate(f); Write(l, FilePos(f), FileSize(f), Eof(f), ' '); Close(f);
          Assign(raw, 'pic.raw'); Reset(raw, 2); BlockRead(raw, bytes, 5, got); Write(got, bytes[5], ' ');
          {$I-} BlockRead(raw, bytes, 1); Write('lost'); l := IOResult; Write(l)
        end.";
    let folder = MemoryFolder::default().with("PIC.RAW", [1, 2, 3, 4, 5, 6]);
    assert_eq!(finish(load_with(program, folder), ""), "444TRUE 36 100");
}

#[test]
fn readln_takes_what_is_typed() {
    let program = "var a, b: Integer; name: string; begin ReadLn(a, b); ReadLn(name); Write(name, a * b) end.";
    assert!(finish(load(program), "6 7\nanswer\n").ends_with("answer42"));
}

#[test]
fn a_program_can_be_its_own_text_device() {
    let program = "uses Dos;
        var f: Text; seen: string;
        function Take(var t: TextRec): Integer; far;
        var i: Integer;
        begin for i := 1 to t.BufPos do seen := seen + UpCase(t.BufPtr^[i - 1]); t.BufPos := 0; Take := 0 end;
        function Open(var t: TextRec): Integer; far;
        begin t.InOutFunc := @Take; t.FlushFunc := @Take; Open := 0 end;
        begin Assign(f, ''); TextRec(f).OpenFunc := @Open; Rewrite(f); Write(f, 'r=', 50); Write(seen) end.";
    assert_eq!(printed(program), "R=50");
}

#[test]
fn freed_blocks_merge_and_are_used_again() {
    let program = "var p: array[1..5] of Pointer; q, top: Pointer; i: Integer; start: LongInt;
        begin
          start := MemAvail; for i := 1 to 5 do GetMem(p[i], 20);
          FreeMem(p[2], 20); FreeMem(p[4], 20); FreeMem(p[3], 20); Write(start - MemAvail, ' ');
          GetMem(q, 70); Write(q = p[2], ' '); FreeMem(q, 70); FreeMem(p[5], 20); Write(HeapPtr = p[2], ' ');
          Mark(top); GetMem(q, 999); Release(top); Write(start - MaxAvail)
        end.";
    assert_eq!(printed(program), "48 TRUE TRUE 24");
}

#[test]
fn a_heap_error_handler_can_ask_for_nil() {
    let program = "{$M 4096,0,1024}
        var p: Pointer;
        function GiveNil(size: Word): Integer; far; begin GiveNil := 1 end;
        begin HeapError := @GiveNil; GetMem(p, 2000); Write(MemAvail, p = nil) end.";
    assert_eq!(printed(program), "1024TRUE");
}

#[test]
fn an_exit_procedure_can_cancel_a_runtime_error() {
    let program = "var zero: Integer;
        procedure Tidy; far; begin Write(ExitCode, ErrorAddr <> nil); ExitCode := 0; ErrorAddr := nil end;
        begin ExitProc := @Tidy; Write(1 div zero) end.";
    assert_eq!(printed(program), "200TRUE");
}

#[test]
fn val_says_where_a_number_goes_wrong() {
    let program = "var l: LongInt; r: Real; code: Integer;
        procedure Try(s: string); begin Val(s, l, code); Write(code); Val(s, r, code); Write(code, ' ') end;
        begin Try(''); Try('-'); Try('1.5'); Try('2147483648'); Try('1e'); Try('1e99'); Try('-2147483648') end.";
    assert_eq!(printed(program), "11 22 20 110 23 25 00 ");
}

#[test]
fn a_frame_without_pending_results_is_as_small_as_turbo_pascals() {
    let program = "{$M 65520,0,655360}
        function Sum(n: LongInt): LongInt; begin if n = 0 then Sum := 0 else Sum := n + Sum(n - 1) end;
        function Fib(n: Word): Word; begin if n < 2 then Fib := n else Fib := Fib(n - 1) + (n * n - n * n) + Fib(n - 2) end;
        begin Write(Sum(5000), ' ', Fib(15)) end.";
    assert_eq!(printed(program), "12502500 610");
}

#[test]
fn an_index_past_an_array_can_overwrite_the_loops_own_counter() {
    let program = "var a: array[0..9] of Byte; i, n: Word;
        begin n := 0; for i := 0 to 300 do begin a[i] := 250; if i > 11 then Break; Inc(n) end; Write(i, ' ', n) end.";
    assert_eq!(printed(program), "250 10");
}

#[test]
fn each_model_answers_the_usual_tests_for_its_processor() {
    let program = "var top, moved, shifted, align: Word;
        begin
          asm
            pushf; mov ax, 7000h; push ax; popf; pushf; pop ax; popf; mov cl, 12; shr ax, cl; mov top, ax
            push sp; pop ax; sub ax, sp; neg ax; mov moved, ax
            mov ax, 8; mov cl, 33; shr ax, cl; mov shifted, ax
          end;
          if Test8086 = 2 then asm
            pushf; push 4; pushf; db 66h; popf; db 66h; pushf; pop ax; pop align; popf
          end;
          Write(Test8086, ' ', top, ' ', moved, ' ', shifted, ' ', align)
        end.";
    for (model, expected) in [
        ("8088", "0 15 2 0 0"),
        ("286", "1 0 0 4 0"),
        ("386sx", "2 7 0 4 0"),
        ("486sx", "2 7 0 4 4"),
    ] {
        assert_eq!(ended_on(model, program).output(), expected);
    }
}
