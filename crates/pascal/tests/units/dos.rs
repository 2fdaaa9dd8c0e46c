use std::sync::Arc;

use octant_machine::{Folder, MemoryFolder, Setup};

use crate::{finish, is_refused, load_with, prints};

#[test]
fn the_clock_moves_in_steps_of_55_ms() {
    prints(
        "uses Dos;
        var h, m, s, c, last, i: Word;
        begin
          SetTime(0, 0, 0, 0); last := 0;
          for i := 1 to 5 do
          begin
            repeat GetTime(h, m, s, c) until c <> last;
            Write(c, ' '); last := c
          end
        end.",
        "5 10 16 21 27",
    );
}

#[test]
fn get_time_stores_the_hour_last() {
    prints("uses Dos; var d, e: Word; begin GetTime(d, d, d, e); Write(d) end.", "12");
}

#[test]
fn a_date_knows_its_weekday_and_survives_packing() {
    prints(
        "uses Dos;
        const T: DateTime = (Year: 1995; Month: 7; Day: 22; Hour: 6; Min: 9; Sec: 58);
        var y, m, d, w: Word; p: Longint; u: DateTime;
        begin
          SetDate(2000, 2, 29); GetDate(y, m, d, w); WriteLn(y, ' ', m, ' ', d, ' ', w);
          PackTime(T, p); UnpackTime(p, u);
          with u do WriteLn(Year, ' ', Month, ' ', Day, ' ', Hour, ' ', Min, ' ', Sec)
        end.",
        "2000 2 29 2\n1995 7 22 6 9 58",
    );
}

#[test]
fn paths_and_the_environment() {
    prints(
        r"uses Dos;
        var d: DirStr; n: NameStr; e: ExtStr;
        begin
          FSplit('a:\pics\moon.pcx', d, n, e); WriteLn(d, '|', n, '|', e);
          MkDir('art'); ChDir('art');
          WriteLn(FExpand('x\..\.\y.z'), ' ', FExpand('..\a'), ' ', FExpand('\'));
          WriteLn(GetEnv('comspec'), '|', GetEnv('BLASTER'), '|', EnvCount)
        end.",
        "a:\\pics\\|moon|.pcx\nC:\\ART\\Y.Z C:\\A C:\\\nC:\\COMMAND.COM||2",
    );
}

#[test]
fn the_folder_is_a_disk_that_changes_only_in_memory() {
    let folder = Arc::new(MemoryFolder::default().with("Moon.pcx", "full").with("notes.txt", ""));
    let source = r"uses Dos;
        var f: Text; s: string; found: SearchRec;
        begin
          Assign(f, 'd:\their\pics\MOON.PCX'); Append(f); Write(f, ' moon'); Close(f);
          Reset(f); ReadLn(f, s); WriteLn(s); Close(f);
          Assign(f, 'sun.pcx'); Rewrite(f); Close(f);
          FindFirst('*.pcx', AnyFile, found);
          while DosError = 0 do begin WriteLn(found.Name, ' ', found.Size); FindNext(found) end;
          WriteLn(DosError, ' ', FSearch('notes.txt', ''), '|', FSearch('none', 'c:\'))
        end.";
    let machine = load_with(source, &Setup { folder: folder.clone(), ..Setup::default() });
    assert_eq!(finish(machine, "").output(), "full moon\nMOON.PCX 9\nSUN.PCX 0\n18 notes.txt|\n");
    assert_eq!(&*folder.read_path("Moon.pcx").unwrap(), b"full");
}

#[test]
fn a_program_that_writes_for_ever_fills_the_disk() {
    prints(
        "var f: file; written: Word;
        begin
          Assign(f, 'big'); Rewrite(f, 1); Seek(f, 16000000);
          repeat BlockWrite(f, Mem[0:0], 32768, written) until written = 0;
          Write(FileSize(f) div 1000000)
        end.",
        "16",
    );
}

#[test]
fn dos_hands_out_the_memory_that_the_heap_leaves() {
    prints(
        "{$M 4096, 0, 0} uses Dos;
        var r: Registers; first: Word;
        procedure Ask(paragraphs: Word); begin r.AH := $48; r.BX := paragraphs; MsDos(r) end;
        begin
          Ask(4000); first := r.AX; Ask(4000); WriteLn(r.AX - first, ' ', r.Flags and FCarry);
          Ask($FFFF); WriteLn(r.AX, ' ', r.Flags and FCarry);
          r.AH := $49; r.ES := first; MsDos(r); Ask(100); WriteLn(r.AX = first)
        end.",
        "4001 0\n8 1\nTRUE",
    );
}

#[test]
fn a_timer_handler_runs_during_a_delay_at_the_rate_that_was_set() {
    prints(
        "uses Crt, Dos;
        var old: Pointer; count: Word;
        procedure Tick; interrupt; begin Inc(count); Port[$20] := $20 end;
        procedure UserTick; interrupt; begin Inc(count) end;
        begin
          GetIntVec($1C, old); SetIntVec($1C, @UserTick); Delay(2000); SetIntVec($1C, old);
          WriteLn(count); count := 0;
          SetIntVec(8, @Tick);
          Port[$43] := $36; Port[$40] := Lo(11932); Port[$40] := Hi(11932);
          Delay(1005); WriteLn(count)
        end.",
        "36\n100",
    );
}

#[test]
fn the_printer_is_refused_by_name() {
    is_refused("uses Printer; begin\nWriteLn(Lst, 'x') end.", 2, "the printer");
}
