unit Dos;

interface

const
  FCarry = $0001; FParity = $0004; FAuxiliary = $0010;
  FZero = $0040; FSign = $0080; FOverflow = $0800;

  fmClosed = $D7B0; fmInput = $D7B1; fmOutput = $D7B2; fmInOut = $D7B3;

  ReadOnly = $01; Hidden = $02; SysFile = $04; VolumeID = $08;
  Directory = $10; Archive = $20; AnyFile = $3F;

type
  ComStr = string[127];
  PathStr = string[79];
  DirStr = string[67];
  NameStr = string[8];
  ExtStr = string[4];

  Registers = record
    case Integer of
      0: (AX, BX, CX, DX, BP, SI, DI, DS, ES, Flags: Word);
      1: (AL, AH, BL, BH, CL, CH, DL, DH: Byte)
  end;

  FileRec = record
    Handle, Mode, RecSize: Word;
    Private: array[1..26] of Byte;
    UserData: array[1..16] of Byte;
    Name: array[0..79] of Char
  end;

  TextBuf = array[0..127] of Char;
  TextRec = record
    Handle, Mode, BufSize, Private, BufPos, BufEnd: Word;
    BufPtr: ^TextBuf;
    OpenFunc, InOutFunc, FlushFunc, CloseFunc: Pointer;
    UserData: array[1..16] of Byte;
    Name: array[0..79] of Char;
    Buffer: TextBuf
  end;

  SearchRec = record
    Fill: array[1..21] of Byte;
    Attr: Byte;
    Time, Size: Longint;
    Name: string[12]
  end;

  DateTime = record
    Year, Month, Day, Hour, Min, Sec: Word
  end;

var
  DosError: Integer;

function DosVersion: Word;
procedure Intr(IntNo: Byte; var Regs: Registers);
procedure MsDos(var Regs: Registers);
procedure GetDate(var Year, Month, Day, DayOfWeek: Word);
procedure SetDate(Year, Month, Day: Word);
procedure GetTime(var Hour, Minute, Second, Sec100: Word);
procedure SetTime(Hour, Minute, Second, Sec100: Word);
procedure GetCBreak(var Break: Boolean);
procedure SetCBreak(Break: Boolean);
procedure GetVerify(var Verify: Boolean);
procedure SetVerify(Verify: Boolean);
function DiskFree(Drive: Byte): Longint;
function DiskSize(Drive: Byte): Longint;
procedure GetFAttr(var F; var Attr: Word);
procedure SetFAttr(var F; Attr: Word);
procedure GetFTime(var F; var Time: Longint);
procedure SetFTime(var F; Time: Longint);
procedure FindFirst(Path: PathStr; Attr: Word; var F: SearchRec);
procedure FindNext(var F: SearchRec);
procedure UnpackTime(P: Longint; var T: DateTime);
procedure PackTime(var T: DateTime; var P: Longint);
procedure GetIntVec(IntNo: Byte; var Vector: Pointer);
procedure SetIntVec(IntNo: Byte; Vector: Pointer);
function FSearch(Path: PathStr; DirList: string): PathStr;
function FExpand(Path: PathStr): PathStr;
procedure FSplit(Path: PathStr; var Dir: DirStr; var Name: NameStr; var Ext: ExtStr);
function EnvCount: Integer;
function EnvStr(Index: Integer): string;
function GetEnv(EnvVar: string): string;
procedure SwapVectors;
procedure Keep(ExitCode: Word);
procedure Exec(Path: PathStr; ComLine: ComStr);
function DosExitCode: Word;

implementation

var
  R: Registers;

procedure MsDos(var Regs: Registers);
begin
  Intr($21, Regs)
end;

procedure Call(AX: Word);
begin
  R.AX := AX;
  Intr($21, R)
end;

procedure CallOn(AX: Word; var Subject);
begin
  R.DS := Seg(Subject);
  R.DX := Ofs(Subject);
  Call(AX)
end;

procedure NoteError;
begin
  if Odd(R.Flags) then DosError := R.AX else DosError := 0
end;

function Upper(S: string): string;
var
  I: Integer;
begin
  for I := 1 to Length(S) do S[I] := UpCase(S[I]);
  Upper := S
end;

function DosVersion: Word;
begin
  Call($3000);
  DosVersion := R.AX
end;

procedure GetDate(var Year, Month, Day, DayOfWeek: Word);
begin
  Call($2A00);
  DayOfWeek := R.AL; Day := R.DL; Month := R.DH; Year := R.CX
end;

procedure SetDate(Year, Month, Day: Word);
begin
  R.CX := Year; R.DH := Month; R.DL := Day;
  Call($2B00)
end;

procedure SetTime(Hour, Minute, Second, Sec100: Word);
begin
  R.CH := Hour; R.CL := Minute; R.DH := Second; R.DL := Sec100;
  Call($2D00)
end;

procedure GetCBreak(var Break: Boolean);
begin
  Call($3300);
  Break := R.DL <> 0
end;

procedure SetCBreak(Break: Boolean);
begin
  R.DL := Ord(Break);
  Call($3301)
end;

procedure GetVerify(var Verify: Boolean);
begin
  Call($5400);
  Verify := R.AL <> 0
end;

procedure SetVerify(Verify: Boolean);
begin
  Call($2E00 + Ord(Verify))
end;

function DiskFree(Drive: Byte): Longint;
begin
  R.DL := Drive;
  Call($3600);
  if R.AX = $FFFF then DiskFree := -1 else DiskFree := Longint(R.AX) * R.BX * R.CX
end;

function DiskSize(Drive: Byte): Longint;
begin
  if DiskFree(Drive) < 0 then DiskSize := -1 else DiskSize := Longint(R.AX) * R.DX * R.CX
end;

procedure GetFAttr(var F; var Attr: Word);
begin
  CallOn($4300, FileRec(F).Name);
  NoteError;
  if DosError = 0 then Attr := R.CX else Attr := 0
end;

procedure SetFAttr(var F; Attr: Word);
begin
  R.CX := Attr;
  CallOn($4301, FileRec(F).Name);
  NoteError
end;

procedure GetFTime(var F; var Time: Longint);
begin
  R.BX := FileRec(F).Handle;
  Call($5700);
  NoteError;
  Time := Longint(R.DX) shl 16 + R.CX
end;

procedure SetFTime(var F; Time: Longint);
begin
  R.BX := FileRec(F).Handle; R.CX := Time; R.DX := Time shr 16;
  Call($5701);
  NoteError
end;

{ DOS ends the name with a zero, and Pascal begins it with its length. }
procedure ConvertName(var F: SearchRec);
var
  Size: Integer;
begin
  NoteError;
  if DosError <> 0 then Exit;
  Size := 0;
  while (Size < 12) and (F.Name[Size] <> #0) do Inc(Size);
  Move(F.Name[0], F.Name[1], Size);
  F.Name[0] := Chr(Size)
end;

procedure FindFirst(Path: PathStr; Attr: Word; var F: SearchRec);
var
  Ended: string;
begin
  Ended := Path + #0;
  CallOn($1A00, F);
  R.CX := Attr;
  CallOn($4E00, Ended[1]);
  ConvertName(F)
end;

procedure FindNext(var F: SearchRec);
begin
  CallOn($1A00, F);
  Call($4F00);
  ConvertName(F)
end;

procedure UnpackTime(P: Longint; var T: DateTime);
var
  Date, Time: Word;
begin
  Date := P shr 16; Time := P;
  T.Year := 1980 + Date shr 9; T.Month := Date shr 5 and 15; T.Day := Date and 31;
  T.Hour := Time shr 11; T.Min := Time shr 5 and 63; T.Sec := Time and 31 * 2
end;

procedure PackTime(var T: DateTime; var P: Longint);
var
  Date, Time: Word;
begin
  Date := (T.Year - 1980) shl 9 + T.Month shl 5 + T.Day;
  Time := T.Hour shl 11 + T.Min shl 5 + T.Sec shr 1;
  P := Longint(Date) shl 16 + Time
end;

function FSearch(Path: PathStr; DirList: string): PathStr;
var
  Place: string;
  Found: SearchRec;
  Split: Integer;
begin
  Place := '';
  DirList := DirList + ';';
  repeat
    FindFirst(Place + Path, Archive, Found);
    FSearch := Place + Path;
    if DosError = 0 then Exit;
    Split := Pos(';', DirList);
    Place := Copy(DirList, 1, Split - 1);
    Delete(DirList, 1, Split);
    if (Place <> '') and not (Place[Length(Place)] in [':', '\']) then Place := Place + '\'
  until Split = 0;
  FSearch := ''
end;

function FExpand(Path: PathStr): PathStr;
var
  Whole, Rest, Part: string;
  Split: Integer;
begin
  Rest := Upper(Path);
  GetDir(0, Whole);
  if Copy(Rest, 2, 1) = ':' then
  begin
    Whole[1] := Rest[1];
    Delete(Rest, 1, 2)
  end;
  if (Copy(Rest, 1, 1) = '\') or (Length(Whole) = 3) then Whole[0] := #2;
  repeat
    Split := Pos('\', Rest + '\');
    Part := Copy(Rest, 1, Split - 1);
    Delete(Rest, 1, Split - 1);
    if Part = '..' then
      while (Length(Whole) > 2) and (Part <> '\') do
      begin
        Part := Whole[Length(Whole)];
        Dec(Whole[0])
      end
    else if (Part <> '.') and ((Part <> '') or (Rest = '')) then
      Whole := Whole + '\' + Part;
    Split := Length(Rest);
    Delete(Rest, 1, 1)
  until Split = 0;
  if Length(Whole) = 2 then Whole := Whole + '\';
  FExpand := Whole
end;

procedure FSplit(Path: PathStr; var Dir: DirStr; var Name: NameStr; var Ext: ExtStr);
var
  Split: Integer;
begin
  Split := Length(Path);
  while (Split > 0) and not (Path[Split] in [':', '\']) do Dec(Split);
  Dir := Copy(Path, 1, Split);
  Delete(Path, 1, Split);
  Split := Pos('.', Path + '.');
  Name := Copy(Path, 1, Split - 1);
  Ext := Copy(Path, Split, 4)
end;

function EnvStr(Index: Integer): string;
var
  Block, At: Word;
  Entry: string;
begin
  Block := MemW[PrefixSeg:$2C];
  At := 0;
  Entry := '';
  while (Index > 0) and (Mem[Block:At] <> 0) do
  begin
    repeat
      if Index = 1 then Entry := Entry + Chr(Mem[Block:At]);
      Inc(At)
    until Mem[Block:At] = 0;
    Inc(At);
    Dec(Index)
  end;
  EnvStr := Entry
end;

function EnvCount: Integer;
var
  Count: Integer;
begin
  Count := 0;
  while EnvStr(Count + 1) <> '' do Inc(Count);
  EnvCount := Count
end;

function GetEnv(EnvVar: string): string;
var
  I: Integer;
begin
  GetEnv := '';
  EnvVar := Upper(EnvVar) + '=';
  for I := 1 to EnvCount do
    if Pos(EnvVar, EnvStr(I)) = 1 then GetEnv := Copy(EnvStr(I), Length(EnvVar) + 1, 255)
end;

{ The unit System takes over no vectors here, so there are none to give back. }
procedure SwapVectors;
begin
end;

procedure Keep(ExitCode: Word);
begin
  Call($3100 + Lo(ExitCode))
end;

procedure Exec(Path: PathStr; ComLine: ComStr);
var
  Ended, Tail: string;
  Details: record Environment: Word; Tail, FirstBlock, SecondBlock: Pointer end;
begin
  Ended := Path + #0;
  Tail := ComLine + #13;
  Dec(Tail[0]);
  FillChar(Details, SizeOf(Details), 0);
  Details.Tail := @Tail;
  R.ES := Seg(Details);
  R.BX := Ofs(Details);
  CallOn($4B00, Ended[1]);
  NoteError
end;

function DosExitCode: Word;
begin
  Call($4D00);
  DosExitCode := R.AX
end;

end.
