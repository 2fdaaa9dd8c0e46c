unit System;

{ What every program can use without naming a unit, and behind it the routines that compiled code
  calls. An `external` routine, or one that never gets a body, is written in Rust. `iocheck` marks a
  routine after which callers check InOutRes, unless they have switched that off. }

{$F+,I-}

interface

const
  MaxInt = 32767;
  MaxLongInt = 2147483647;

  OvrCodeList: Word = 0;
  OvrHeapSize: Word = 0;
  OvrDebugPtr: Pointer = nil;
  OvrHeapOrg: Word = 0;
  OvrHeapPtr: Word = 0;
  OvrHeapEnd: Word = 0;
  OvrLoadList: Word = 0;
  OvrDosHandle: Word = 0;
  OvrEmsHandle: Word = $FFFF;
  HeapOrg: Pointer = nil;
  HeapPtr: Pointer = nil;
  HeapEnd: Pointer = nil;
  FreeList: Pointer = nil;
  FreeZero: Pointer = nil;
  HeapError: Pointer = nil;
  ExitProc: Pointer = nil;
  ExitCode: Integer = 0;
  ErrorAddr: Pointer = nil;
  PrefixSeg: Word = 0;
  StackLimit: Word = 0;
  InOutRes: Integer = 0;
  RandSeed: LongInt = 0;
  SelectorInc: Word = $1000;
  Seg0040: Word = $0040;
  SegA000: Word = $A000;
  SegB000: Word = $B000;
  SegB800: Word = $B800;
  Test8086: Byte = 2;
  Test8087: Byte = 0;
  FileMode: Byte = 2;

var
  Input, Output: Text;
  SaveInt00, SaveInt02, SaveInt1B, SaveInt21, SaveInt23, SaveInt24, SaveInt34, SaveInt35,
  SaveInt36, SaveInt37, SaveInt38, SaveInt39, SaveInt3A, SaveInt3B, SaveInt3C, SaveInt3D,
  SaveInt3E, SaveInt3F, SaveInt75: Pointer;

function Copy(const S: string; Index, Count: Integer): string;
procedure Delete(var S: string; Index, Count: Integer);
procedure Insert(const Source: string; var S: OpenString; Index: Integer);
function Pos(const Part, S: string): Integer;
function UpCase(C: Char): Char;
procedure Move(const Source; var Dest; Count: Word);
procedure Randomize;
function ParamCount: Word;
function ParamStr(Index: Word): string;

procedure GetMem(var P: Pointer; Size: Word);
procedure FreeMem(P: Pointer; Size: Word);
function MemAvail: LongInt;
function MaxAvail: LongInt;
procedure Mark(var P: Pointer);
procedure Release(P: Pointer);

function IOResult: Integer;
procedure Append(var F: Text); iocheck;
procedure Flush(var F: Text); iocheck;
procedure Erase(var F); iocheck;
procedure Rename(var F; const Name: string); iocheck;
procedure Seek(var F; Position: LongInt); iocheck;
procedure Truncate(var F); iocheck;
function FilePos(var F): LongInt; iocheck;
function FileSize(var F): LongInt; iocheck;
procedure ChDir(const Path: string); iocheck;
procedure MkDir(const Path: string); iocheck;
procedure RmDir(const Path: string); iocheck;
procedure GetDir(Drive: Byte; var Path: OpenString);

implementation

type
  Bits = set of Byte;

procedure FillChar(var Dest; Count: Word; Value: Byte); external;
procedure Raise(Number: Word); external;
procedure EndProgram(Code: Word); external;
procedure Finish; external;
function RandomBelow(Range: Word): Word; external;
function RandomReal: Real; external;

procedure StoreString(const Source: string; var Dest: OpenString); external;
function JoinStrings(const Left, Right: string): string; external;
function JoinChar(const Left: string; Right: Char): string; external;
function CompareStrings(const Left, Right: string): Integer; external;
function CharString(C: Char): string; external;
function ArrayString(const Characters; Count: Word): string; external;

function LoadSet(const Stored; First, Count: Word): Bits; external;
procedure StoreSet(const Source; var Stored; First, Count: Word); external;
procedure ChangeMember(var Stored; Member: Byte; Includes: Boolean; First, Count: Word); external;
function SetWith(const Source; Member: Byte): Bits; external;
function SetWithRange(const Source; First, Last: Byte): Bits; external;
function SetUnion(const Left, Right): Bits; external;
function SetDifference(const Left, Right): Bits; external;
function SetIntersection(const Left, Right): Bits; external;
function SetWithin(const Left, Right): Boolean; external;
function SetsEqual(const Left, Right): Boolean; external;

function LongText(Value: LongInt; Width: Integer): string; external;
function RealText(Value: Real; Width, Decimals: Integer): string; external;
function FloatText(Value: Extended; Width, Decimals: Integer): string; external;
function ParseLong(const S: string; var Code: Integer): LongInt; external;
function ParseReal(const S: string; var Code: Integer): Real; external;
function ParseFloat(const S: string; var Code: Integer): Extended; external;
function RandomFloat: Extended; external;

{ These return a negative number for an error of DOS. }
function OpenHandle(const Name: string; Access: Word): LongInt; external;
function CreateHandle(const Name: string): LongInt; external;
function CloseHandle(Handle: Word): LongInt; external;
function ReadHandle(Handle: Word; var Buffer; Count: Word): LongInt; external;
function WriteHandle(Handle: Word; const Buffer; Count: Word): LongInt; external;
function SeekHandle(Handle: Word; Position: LongInt): LongInt; external;
function HandlePosition(Handle: Word): LongInt; external;
function HandleSize(Handle: Word): LongInt; external;
function TruncateHandle(Handle: Word): LongInt; external;
function DeleteFile(const Name: string): LongInt; external;
function RenameFile(const Old, Name: string): LongInt; external;
function ChangeDirectory(const Path: string): LongInt; external;
function MakeDirectory(const Path: string): LongInt; external;
function RemoveDirectory(const Path: string): LongInt; external;
function IsDevice(Handle: Word): Boolean; external;
function CurrentDirectory: string; external;

function UpCase(C: Char): Char;
begin
  if (C >= 'a') and (C <= 'z') then Dec(C, 32);
  UpCase := C
end;

function ParamCount: Word;
begin
  ParamCount := 0
end;

{ The program's path follows the environment's two zeros and a count. }
function ParamStr(Index: Word): string;
var
  At: PChar;
  Path: string;
begin
  At := Ptr(MemW[PrefixSeg:$2C], 0);
  while (At[0] <> #0) or (At[1] <> #0) do Inc(At);
  Path := ArrayString(At[4], 255);
  if Index = 0 then ParamStr := Copy(Path, 1, Pos(#0, Path) - 1) else ParamStr := ''
end;

function CheckedIndex(Index: LongInt; Last: Word): Word;
begin
  if (Index < 0) or (Index > Last) then Raise(201);
  CheckedIndex := Index
end;

function PCharLength(P: PChar): Word;
var
  Count: Word;
begin
  Count := 0;
  if P <> nil then
    while (P[Count] <> #0) and (Count < $FFFF) do Inc(Count);
  PCharLength := Count
end;

function PCharString(P: PChar): string;
begin
  PCharString := ArrayString(P^, PCharLength(P))
end;

procedure StoreCharacters(const S: string; var Dest: array of Char);
var
  Count: Word;
begin
  Count := Length(S);
  if Count > High(Dest) then Count := High(Dest);
  Move(S[1], Dest, Count);
  Dest[Count] := #0
end;

