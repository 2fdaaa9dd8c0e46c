//! DOS executables, alone and under `Exec`, and the memory drivers.

use octant_machine::{DiagnosticKind, FailureKind, MemoryFolder, PeriodTime, Setup, Source, Stop};

use crate::support::*;

/// `mov dx,108h; mov ah,9; int 21h; ret`, and the text.
const HELLO_COM: &[u8] = b"\xBA\x08\x01\xB4\x09\xCD\x21\xC3hello$";

/// `mov ax,seg text; mov ds,ax; xor dx,dx; mov ah,9; int 21h; mov ax,4C07h; int 21h`, with the
/// text two paragraphs in.
fn exe() -> Vec<u8> {
    let header: [u16; 16] = [0x5A4D, 68, 1, 1, 2, 16, 16, 3, 0x100, 0, 0, 0, 28, 0, 1, 0];
    let mut file: Vec<u8> = header.into_iter().flat_map(u16::to_le_bytes).collect();
    file.extend(b"\xB8\x02\x00\x8E\xD8\x31\xD2\xB4\x09\xCD\x21\xB8\x07\x4C\xCD\x21");
    file.resize(64, 0);
    file.extend(b"exe$");
    file
}

fn try_executable(
    file: &[u8],
) -> Result<Box<dyn octant_machine::Machine>, octant_machine::Diagnostic> {
    octant_pascal::load_executable(&Source::new("A.PAS", ""), "A.EXE", file, &Setup::default())
}

#[test]
fn a_com_file_and_a_relocated_exe_run() {
    assert_eq!(finish(try_executable(HELLO_COM).unwrap(), ""), "hello");
    let mut machine = try_executable(&exe()).unwrap();
    assert!(
        matches!(machine.run_until(AN_HOUR), Stop::Failed(it) if it.kind == FailureKind::Halt(7))
    );
    assert_eq!(machine.output(), "exe");
}

#[test]
fn an_executable_can_use_the_8087() {
    // fninit; fldpi; fimul word [118h]; fistp word [118h]; mov al,[118h]; int 29h; ret; and 21.
    let mut file =
        b"\xDB\xE3\xD9\xEB\xDE\x0E\x18\x01\xDF\x1E\x18\x01\xA0\x18\x01\xCD\x29\xC3".to_vec();
    file.resize(0x18, 0);
    file.extend([21, 0]);
    // 21 times pi is nearly 66.
    assert_eq!(finish(try_executable(&file).unwrap(), ""), "B");
}

#[test]
fn an_executable_finds_a_coprocessor_only_where_there_is_one() {
    // fninit; fnstcw [200h]; mov al,[201h]; xor al,3; mov ah,4Ch; int 21h
    let file = b"\xDB\xE3\xD9\x3E\x00\x02\xA0\x01\x02\x34\x03\xB4\x4C\xCD\x21";
    let stop = |model: &str| {
        let setup = Setup { model: Some(model.into()), ..Setup::default() };
        let machine =
            octant_pascal::load_executable(&Source::new("A.PAS", ""), "A.COM", file, &setup);
        machine.unwrap().run_until(AN_HOUR)
    };
    assert_eq!(stop("486dx2"), Stop::Ended);
    let mut unspecified = try_executable(file).unwrap();
    assert!(unspecified.model().starts_with("486DX2"));
    assert_eq!(unspecified.run_until(AN_HOUR), Stop::Ended);
    assert!(try_executable(&exe()).unwrap().model().starts_with("386SX"));
    assert!(
        matches!(stop("486sx"), Stop::Failed(it) if it.message.contains("only the 486dx2 has"))
    );
}

#[test]
fn an_executable_that_fails_with_a_coprocessor_too_is_not_said_to_need_one() {
    // fninit; fnstcw [200h]; mov ax,4C02h; int 21h
    let mut machine = try_executable(b"\xDB\xE3\xD9\x3E\x00\x02\xB8\x02\x4C\xCD\x21").unwrap();
    assert!(machine.model().starts_with("386SX"));
    let stop = machine.run_until(AN_HOUR);
    assert!(matches!(stop, Stop::Failed(it) if it.message.ends_with("exit code 2")));
}

#[test]
fn a_damaged_executable_is_refused_or_stays_inside_the_machine() {
    assert_eq!(try_executable(b"MZ\0").err().unwrap().kind, DiagnosticKind::Damaged);
    for at in 2..32 {
        let mut file = exe();
        file[at] = 0xFF;
        if let Ok(mut machine) = try_executable(&file) {
            machine.run_until(PeriodTime::from_millis(1));
        }
    }
}

#[test]
fn exec_runs_a_program_if_the_heap_leaves_it_room() {
    let folder = MemoryFolder::default().with("BIN/A.EXE", exe()).with("HELLO.COM", HELLO_COM);
    let program = "uses Dos;
        procedure Run(name: string); begin Exec(name, ''); WriteLn(' ', DosError, ' ', DosExitCode) end;
        begin Run('a.exe'); Run('hello.com'); Run('a.exe') end.";
    let small = format!("{{$M 4096, 0, 0}} {program}");
    assert_eq!(finish(load_with(&small, folder.clone()), ""), "exe 0 7\nhello 0 0\nexe 0 7");
    assert_eq!(finish(load_with(program, folder), ""), " 8 0\n 8 0\n 8 0");
}

const XMS_USER: &str = "uses Crt;
    var driver: Pointer; handle, answer: Word; error: Byte; s: string[9]; i: LongInt;
        m: record size: LongInt; from: Word; fromAt: LongInt; into: Word; intoAt: LongInt end;
    procedure Call(service: Byte; argument: Word); assembler;
    asm mov ah, service; mov dx, argument; lea si, m; call driver; mov answer, ax; mov error, bl; mov handle, dx end;
    procedure Copy(from: Word; fromAt: LongInt; into: Word; intoAt: LongInt);
    begin m.size := 10; m.from := from; m.fromAt := fromAt; m.into := into; m.intoAt := intoAt; Call($B, handle) end;
    begin
      asm mov ax, 4310h; int 2Fh; mov word ptr driver, bx; mov word ptr driver + 2, es end;
      Call(9, 4096); s := 'far away';
      for i := 1 to 255 do Copy(0, LongInt(@s), handle, i * 16384 - 4);
      s := ''; Copy(handle, 16380, 0, LongInt(@s)); Write(s, answer, ' ');
      Copy(handle, 4194300, 0, LongInt(@s)); Write(answer, error, ' ');
      ReadKey;
      Call(8, 0); Write(answer)
    end.";

#[test]
fn xms_holds_what_is_moved_there_and_snapshots_share_it() {
    let mut machine = load(XMS_USER);
    let empty = machine.snapshot_size();
    assert_eq!(machine.run_until(AN_HOUR), Stop::WaitingForKey);
    let snapshots: Vec<_> = (0..9).map(|_| machine.snapshot()).collect();
    let held: usize = snapshots.iter().chain([&machine]).map(|it| it.snapshot_size() - empty).sum();
    assert!((4_000_000..4_300_000).contains(&held), "{held}");
    assert_eq!(finish(machine, " "), "far away1 0167 3072");
}

#[test]
fn ems_pages_keep_their_contents_while_they_are_out_of_the_frame() {
    let program = "uses Dos; var r: Registers; p: Pointer; frame, handle, i: Word;
        procedure Call(ax, bx: Word); begin r.AX := ax; r.BX := bx; r.DX := handle; Intr($67, r) end;
        begin
          GetIntVec($67, p); for i := 10 to 17 do Write(Chr(Mem[Seg(p^):i]));
          Call($4100, 0); frame := r.BX; Call($4300, 9); handle := r.DX;
          for i := 0 to 8 do begin Call($4400, i); MemW[frame:16382] := 100 + i end;
          Call($4403, 2); Call($4401, 8); Write(' ', MemW[frame:65534], ' ', MemW[frame:32766]);
          Call($4400, 9); Write(' ', r.AH); Call($4200, 0); Write(' ', r.DX - r.BX)
        end.";
    assert_eq!(printed(program), "EMMXXXX0 102 108 138 9");
}
