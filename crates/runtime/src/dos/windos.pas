unit WinDos;

{ The unit Dos under other names, with strings that end in a zero. }

interface

const
  fCarry = $0001; fParity = $0004; fAuxiliary = $0010;
  fZero = $0040; fSign = $0080; fOverflow = $0800;
  fmClosed = $D7B0; fmInput = $D7B1; fmOutput = $D7B2; fmInOut = $D7B3;
  faReadOnly = $01; faHidden = $02; faSysFile = $04; faVolumeID = $08;
  faDirectory = $10; faArchive = $20; faAnyFile = $3F;
  fsPathName = 79; fsDirectory = 67; fsFileName = 8; fsExtension = 4;
  fcExtension = $0001; fcFileName = $0002; fcDirectory = $0004; fcWildcards = $0008;

type
  TRegisters = record
    case Integer of
      0: (AX, BX, CX, DX, BP, SI, DI, DS, ES, Flags: Word);
      1: (AL, AH, BL, BH, CL, CH, DL, DH: Byte)
  end;

  TFileRec = record
    Handle, Mode, RecSize: Word;
    Private: array[1..26] of Byte;
    UserData: array[1..16] of Byte;
    Name: array[0..79] of Char
  end;

  PTextBuf = ^TTextBuf;
  TTextBuf = array[0..127] of Char;

  TTextRec = record
    Handle, Mode, BufSize, Private, BufPos, BufEnd: Word;
    BufPtr: PTextBuf;
    OpenFunc, InOutFunc, FlushFunc, CloseFunc: Pointer;
    UserData: array[1..16] of Byte;
    Name: array[0..79] of Char;
    Buffer: TTextBuf
  end;

  TSearchRec = record
    Fill: array[1..21] of Byte;
    Attr: Byte;
    Time, Size: Longint;
    Name: array[0..12] of Char
  end;

  TDateTime = record
    Year, Month, Day, Hour, Min, Sec: Word
  end;

var
  DosError: Integer;

function DosVersion: Word;
procedure Intr(IntNo: Byte; var Regs: TRegisters);
procedure MsDos(var Regs: TRegisters);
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
procedure FindFirst(Path: PChar; Attr: Word; var F: TSearchRec);
procedure FindNext(var F: TSearchRec);
procedure UnpackTime(P: Longint; var T: TDateTime);
procedure PackTime(var T: TDateTime; var P: Longint);
procedure GetIntVec(IntNo: Byte; var Vector: Pointer);
procedure SetIntVec(IntNo: Byte; Vector: Pointer);
function FileSearch(Dest, Name, List: PChar): PChar;
function FileExpand(Dest, Name: PChar): PChar;
function FileSplit(Path, Dir, Name, Ext: PChar): Word;
function GetCurDir(Dir: PChar; Drive: Byte): PChar;
procedure SetCurDir(Dir: PChar);
procedure CreateDir(Dir: PChar);
procedure RemoveDir(Dir: PChar);
function GetArgCount: Integer;
function GetArgStr(Dest: PChar; Index: Integer; MaxLen: Word): PChar;
function GetEnvVar(VarName: PChar): PChar;

implementation

{$I-}

uses Dos, Strings;

var
  Setting: array[0..255] of Char;

procedure NoteError;
begin
  DosError := Dos.DosError
end;

procedure ConvertName(var F: TSearchRec);
var
  Name: string;
begin
  NoteError;
  Name := SearchRec(F).Name;
  if DosError = 0 then StrPCopy(F.Name, Name)
end;

{ Stores one part of a path, if it is wanted, and gives its flag unless it is empty. }
function Part(Dest: PChar; const Source: string; Flag: Word): Word;
begin
  if Dest <> nil then StrPCopy(Dest, Source);
  Part := Flag * Ord(Source <> '')
end;

function DosVersion: Word;
begin
  DosVersion := Dos.DosVersion
end;

procedure Intr(IntNo: Byte; var Regs: TRegisters);
begin
  Dos.Intr(IntNo, Registers(Regs))
end;

procedure MsDos(var Regs: TRegisters);
begin
  Dos.MsDos(Registers(Regs))
end;

procedure GetDate(var Year, Month, Day, DayOfWeek: Word);
begin
  Dos.GetDate(Year, Month, Day, DayOfWeek)
end;

procedure SetDate(Year, Month, Day: Word);
begin
  Dos.SetDate(Year, Month, Day)
end;

procedure GetTime(var Hour, Minute, Second, Sec100: Word);
begin
  Dos.GetTime(Hour, Minute, Second, Sec100)
end;

procedure SetTime(Hour, Minute, Second, Sec100: Word);
begin
  Dos.SetTime(Hour, Minute, Second, Sec100)
end;

procedure GetCBreak(var Break: Boolean);
begin
  Dos.GetCBreak(Break)
end;

procedure SetCBreak(Break: Boolean);
begin
  Dos.SetCBreak(Break)
end;

procedure GetVerify(var Verify: Boolean);
begin
  Dos.GetVerify(Verify)
end;

procedure SetVerify(Verify: Boolean);
begin
  Dos.SetVerify(Verify)
end;

function DiskFree(Drive: Byte): Longint;
begin
  DiskFree := Dos.DiskFree(Drive)
end;

function DiskSize(Drive: Byte): Longint;
begin
  DiskSize := Dos.DiskSize(Drive)
end;

procedure GetFAttr(var F; var Attr: Word);
begin
  Dos.GetFAttr(F, Attr);
  NoteError
end;

procedure SetFAttr(var F; Attr: Word);
begin
  Dos.SetFAttr(F, Attr);
  NoteError
end;

procedure GetFTime(var F; var Time: Longint);
begin
  Dos.GetFTime(F, Time);
  NoteError
end;

procedure SetFTime(var F; Time: Longint);
begin
  Dos.SetFTime(F, Time);
  NoteError
end;

procedure FindFirst(Path: PChar; Attr: Word; var F: TSearchRec);
begin
  Dos.FindFirst(StrPas(Path), Attr, SearchRec(F));
  ConvertName(F)
end;

procedure FindNext(var F: TSearchRec);
begin
  Dos.FindNext(SearchRec(F));
  ConvertName(F)
end;

procedure UnpackTime(P: Longint; var T: TDateTime);
begin
  Dos.UnpackTime(P, DateTime(T))
end;

procedure PackTime(var T: TDateTime; var P: Longint);
begin
  Dos.PackTime(DateTime(T), P)
end;

procedure GetIntVec(IntNo: Byte; var Vector: Pointer);
begin
  Dos.GetIntVec(IntNo, Vector)
end;

procedure SetIntVec(IntNo: Byte; Vector: Pointer);
begin
  Dos.SetIntVec(IntNo, Vector)
end;

function FileSearch(Dest, Name, List: PChar): PChar;
begin
  FileSearch := StrPCopy(Dest, FSearch(StrPas(Name), StrPas(List)))
end;

function FileExpand(Dest, Name: PChar): PChar;
begin
  FileExpand := StrPCopy(Dest, FExpand(StrPas(Name)))
end;

function FileSplit(Path, Dir, Name, Ext: PChar): Word;
var
  D: DirStr;
  N: NameStr;
  E: ExtStr;
begin
  FSplit(StrPas(Path), D, N, E);
  FileSplit := Part(Dir, D, fcDirectory) + Part(Name, N, fcFileName) + Part(Ext, E, fcExtension)
    + fcWildcards * Ord(Pos('*', N + E) + Pos('?', N + E) > 0)
end;

function GetCurDir(Dir: PChar; Drive: Byte): PChar;
var
  Path: string;
begin
  GetDir(Drive, Path);
  DosError := 0;
  GetCurDir := StrPCopy(Dir, Path)
end;

procedure SetCurDir(Dir: PChar);
begin
  ChDir(StrPas(Dir));
  DosError := IOResult
end;

procedure CreateDir(Dir: PChar);
begin
  MkDir(StrPas(Dir));
  DosError := IOResult
end;

procedure RemoveDir(Dir: PChar);
begin
  RmDir(StrPas(Dir));
  DosError := IOResult
end;

function GetArgCount: Integer;
begin
  GetArgCount := ParamCount
end;

function GetArgStr(Dest: PChar; Index: Integer; MaxLen: Word): PChar;
begin
  GetArgStr := StrPCopy(Dest, Copy(ParamStr(Index), 1, MaxLen))
end;

function GetEnvVar(VarName: PChar): PChar;
begin
  if GetEnv(StrPas(VarName)) = '' then GetEnvVar := nil
  else GetEnvVar := StrPCopy(Setting, GetEnv(StrPas(VarName)))
end;

end.
