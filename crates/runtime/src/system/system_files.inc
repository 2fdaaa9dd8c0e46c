{ Typed and untyped files, with the layout of Dos.FileRec, and directories. }

type
  FileState = record
    Handle, Mode, RecordSize: Word;
    Unused: array[1..42] of Byte;
    Name: FileName
  end;

procedure AssignFile(var F; const Name: string);
begin
  FillChar(F, SizeOf(FileState), 0);
  FileState(F).Mode := Closed;
  StoreCharacters(Name, FileState(F).Name)
end;

function FileIsOpen(var F): Boolean;
begin
  if (InOutRes = 0) and (FileState(F).Mode <> ForBoth) then InOutRes := 103;
  FileIsOpen := InOutRes = 0
end;

procedure CloseFile(var F); iocheck;
var
  S: FileState absolute F;
begin
  if S.Mode <> ForBoth then InOutRes := 103 else
  begin
    if S.Handle > 4 then Note(ErrorIn(CloseHandle(S.Handle)));
    S.Mode := Closed
  end
end;

{ In Turbo Pascal 3 a file that is not open can be closed. }
procedure CloseAnyFile(var F); iocheck;
begin
  if FileState(F).Mode = ForBoth then CloseFile(F)
end;

procedure CloseAnyText(var F: Text); iocheck;
begin
  if (TextState(F).Mode = ForInput) or (TextState(F).Mode = ForOutput) then CloseText(F)
end;

procedure OpenFile(var F; RecordSize: Word; IsNew: Boolean);
var
  S: FileState absolute F;
  Answer: LongInt;
begin
  if S.Mode = ForBoth then CloseFile(F) else if S.Mode <> Closed then
  begin
    InOutRes := 102;
    Exit
  end;
  if S.Name[0] = #0 then Answer := Ord(IsNew)
  else if IsNew then Answer := CreateHandle(PCharString(S.Name))
  else Answer := OpenHandle(PCharString(S.Name), FileMode);
  Note(ErrorIn(Answer));
  if Answer < 0 then Exit;
  S.Handle := Answer;
  S.Mode := ForBoth;
  S.RecordSize := RecordSize
end;

procedure ResetFile(var F; RecordSize: Word); iocheck;
begin
  OpenFile(F, RecordSize, False)
end;

procedure RewriteFile(var F; RecordSize: Word); iocheck;
begin
  OpenFile(F, RecordSize, True)
end;

{ A number of bytes from DOS as records, or its error as none. }
function Records(var F; Answer: LongInt): LongInt;
begin
  Note(ErrorIn(Answer));
  if Answer <= 0 then Records := 0 else Records := Answer div FileState(F).RecordSize
end;

function ReadSomeBlocks(var F, Buffer; Count: Word): Word; iocheck;
var
  S: FileState absolute F;
begin
  ReadSomeBlocks := 0;
  if FileIsOpen(F) then ReadSomeBlocks := Records(F, ReadHandle(S.Handle, Buffer, Count * S.RecordSize))
end;

function WriteSomeBlocks(var F; const Buffer; Count: Word): Word; iocheck;
var
  S: FileState absolute F;
begin
  WriteSomeBlocks := 0;
  if FileIsOpen(F) and (Count > 0) then
    WriteSomeBlocks := Records(F, WriteHandle(S.Handle, Buffer, Count * S.RecordSize))
end;

procedure ReadBlock(var F, Buffer; Count: Word); iocheck;
begin
  if (ReadSomeBlocks(F, Buffer, Count) < Count) and (InOutRes = 0) then InOutRes := 100
end;

procedure WriteBlock(var F; const Buffer; Count: Word); iocheck;
begin
  if (WriteSomeBlocks(F, Buffer, Count) < Count) and (InOutRes = 0) then InOutRes := 101
end;

procedure Seek(var F; Position: LongInt);
var
  S: FileState absolute F;
begin
  if FileIsOpen(F) then Note(ErrorIn(SeekHandle(S.Handle, Position * S.RecordSize)))
end;

procedure Truncate(var F);
begin
  if FileIsOpen(F) then Note(ErrorIn(TruncateHandle(FileState(F).Handle)))
end;

function FilePos(var F): LongInt;
begin
  if FileIsOpen(F) then FilePos := Records(F, HandlePosition(FileState(F).Handle)) else FilePos := -1
end;

function FileSize(var F): LongInt;
begin
  if FileIsOpen(F) then FileSize := Records(F, HandleSize(FileState(F).Handle)) else FileSize := -1
end;

function FileEof(var F): Boolean; iocheck;
var
  S: FileState absolute F;
begin
  FileEof := not FileIsOpen(F) or (HandlePosition(S.Handle) >= HandleSize(S.Handle))
end;

procedure Erase(var F);
begin
  Note(ErrorIn(DeleteFile(PCharString(FileState(F).Name))))
end;

procedure Rename(var F; const Name: string);
var
  Answer: LongInt;
begin
  Answer := RenameFile(PCharString(FileState(F).Name), Name);
  if Answer < 0 then InOutRes := -Answer else StoreCharacters(Name, FileState(F).Name)
end;

procedure ChDir(const Path: string);
begin
  Note(ErrorIn(ChangeDirectory(Path)))
end;

procedure MkDir(const Path: string);
begin
  Note(ErrorIn(MakeDirectory(Path)))
end;

procedure RmDir(const Path: string);
begin
  Note(ErrorIn(RemoveDirectory(Path)))
end;

procedure GetDir(Drive: Byte; var Path: OpenString);
begin
  Path := CurrentDirectory
end;

