{ Text files. They have the layout of Dos.TextRec and work through its four functions, so a program
  can install a device driver of its own. Nothing happens while InOutRes holds an error. }

const
  Closed = $D7B0;
  ForInput = $D7B1;
  ForOutput = $D7B2;
  ForBoth = $D7B3;
  EndOfText = #26;

type
  FileName = array[0..79] of Char;
  TextState = record
    Handle, Mode, Size: Word;
    LastRead, Unused: Char;
    Position, Filled: Word;
    Buffer: PChar;
    Open, Transfer, Flush, Close: function(var F): Integer;
    UserData: array[1..16] of Byte;
    Name: FileName;
    OwnBuffer: array[0..127] of Char
  end;

function IOResult: Integer;
begin
  IOResult := InOutRes;
  InOutRes := 0
end;

procedure Note(Error: Integer);
begin
  if Error <> 0 then InOutRes := Error
end;

function ErrorIn(Answer: LongInt): Integer;
begin
  if Answer < 0 then ErrorIn := -Answer else ErrorIn := 0
end;

function FillBuffer(var F): Integer;
var
  T: TextState absolute F;
  Count: LongInt;
begin
  Count := ReadHandle(T.Handle, T.Buffer^, T.Size);
  FillBuffer := ErrorIn(Count);
  T.Position := 0;
  if Count < 0 then T.Filled := 0 else T.Filled := Count
end;

function EmptyBuffer(var F): Integer;
var
  T: TextState absolute F;
  Count: LongInt;
begin
  Count := 0;
  if T.Position > 0 then Count := WriteHandle(T.Handle, T.Buffer^, T.Position);
  if (Count >= 0) and (Count < T.Position) then EmptyBuffer := 101 else EmptyBuffer := ErrorIn(Count);
  T.Position := 0
end;

function CloseTextHandle(var F): Integer;
begin
  CloseTextHandle := 0;
  if TextState(F).Handle > 4 then CloseTextHandle := ErrorIn(CloseHandle(TextState(F).Handle))
end;

{ Appending goes on from a closing Ctrl-Z. }
procedure SeekTextEnd(Handle: Word);
var
  Size: LongInt;
  Last: Char;
begin
  Size := HandleSize(Handle);
  if Size <= 0 then Exit;
  SeekHandle(Handle, Size - 1);
  ReadHandle(Handle, Last, 1);
  if Last = EndOfText then SeekHandle(Handle, Size - 1)
end;

function OpenTextHandle(var F): Integer;
var
  T: TextState absolute F;
  Answer: LongInt;
begin
  if T.Name[0] = #0 then
    Answer := Ord(T.Mode <> ForInput)
  else
    case T.Mode of
      ForInput: Answer := OpenHandle(PCharString(T.Name), 0);
      ForOutput: Answer := CreateHandle(PCharString(T.Name));
    else Answer := OpenHandle(PCharString(T.Name), 2)
    end;
  OpenTextHandle := ErrorIn(Answer);
  if Answer < 0 then Exit;
  T.Handle := Answer;
  T.Transfer := FillBuffer;
  T.Flush := nil;
  T.Close := CloseTextHandle;
  if T.Mode = ForInput then Exit;
  T.Transfer := EmptyBuffer;
  if IsDevice(T.Handle) then T.Flush := EmptyBuffer else if T.Mode = ForBoth then SeekTextEnd(T.Handle);
  T.Mode := ForOutput
end;

procedure AssignText(var F: Text; const Name: string);
var
  T: TextState absolute F;
begin
  FillChar(T, SizeOf(T) - SizeOf(T.OwnBuffer), 0);
  T.Mode := Closed;
  T.Size := SizeOf(T.OwnBuffer);
  T.Buffer := T.OwnBuffer;
  T.Open := OpenTextHandle;
  StoreCharacters(Name, T.Name)
end;

procedure SetTextBuffer(var F: Text; var Buffer; Size: Word);
var
  T: TextState absolute F;
begin
  T.Buffer := @Buffer;
  T.Size := Size;
  T.Position := 0;
  T.Filled := 0
end;

procedure CloseText(var F: Text); iocheck;
var
  T: TextState absolute F;
begin
  if T.Mode = ForOutput then Note(T.Transfer(T)) else if T.Mode <> ForInput then
  begin
    InOutRes := 103;
    Exit
  end;
  if Assigned(T.Close) then Note(T.Close(T));
  T.Mode := Closed
end;

procedure OpenText(var F: Text; Mode: Word);
var
  T: TextState absolute F;
  Error: Integer;
begin
  if (T.Mode = ForInput) or (T.Mode = ForOutput) then CloseText(F) else if T.Mode <> Closed then
  begin
    InOutRes := 102;
    Exit
  end;
  T.Mode := Mode;
  T.LastRead := #0;
  T.Position := 0;
  T.Filled := 0;
  Error := T.Open(T);
  Note(Error);
  if Error <> 0 then T.Mode := Closed
end;

procedure ResetText(var F: Text); iocheck;
begin
  OpenText(F, ForInput)
end;

procedure RewriteText(var F: Text); iocheck;
begin
  OpenText(F, ForOutput)
end;

procedure Append(var F: Text);
begin
  OpenText(F, ForBoth)
end;

function IsOpen(var F: Text; Mode: Word): Boolean;
begin
  if (InOutRes = 0) and (TextState(F).Mode <> Mode) then InOutRes := 104 + Ord(Mode = ForOutput);
  IsOpen := InOutRes = 0
end;

procedure Flush(var F: Text);
begin
  if TextState(F).Mode = ForOutput then Note(TextState(F).Transfer(F))
  else if TextState(F).Mode <> ForInput then InOutRes := 103
end;

procedure Put(var F: Text; Characters: PChar; Count: Word; Width: Integer);
var
  T: TextState absolute F;
  Room: Word;
begin
  while Width > Count do
  begin
    Room := Width - Count;
    if Room > 16 then Room := 16;
    Put(F, '                ', Room, 0);
    Dec(Width, Room)
  end;
  if (T.Mode <> ForOutput) and (Count > 0) then IsOpen(F, ForOutput);
  while (Count > 0) and (InOutRes = 0) do
  begin
    Room := T.Size - T.Position;
    if Room > Count then Room := Count;
    Move(Characters^, T.Buffer[T.Position], Room);
    Inc(T.Position, Room);
    Inc(Characters, Room);
    Dec(Count, Room);
    if T.Position >= T.Size then Note(T.Transfer(T))
  end
end;

procedure WriteString(var F: Text; const S: string; Width: Integer);
begin
  Put(F, @S[1], Length(S), Width)
end;

procedure WriteChar(var F: Text; C: Char; Width: Integer);
var
  T: TextState absolute F;
begin
  if (Width > 1) or (T.Mode <> ForOutput) or (InOutRes <> 0) or (T.Position + 1 >= T.Size) then
    Put(F, @C, 1, Width)
  else
  begin
    T.Buffer[T.Position] := C;
    Inc(T.Position)
  end
end;

procedure WritePChar(var F: Text; P: PChar; Width: Integer);
begin
  Put(F, P, PCharLength(P), Width)
end;

procedure WriteBoolean(var F: Text; B: Boolean; Width: Integer);
begin
  if B then WriteString(F, 'TRUE', Width) else WriteString(F, 'FALSE', Width)
end;

procedure WriteLong(var F: Text; Value: LongInt; Width: Integer);
begin
  WriteString(F, LongText(Value, 0), Width)
end;

procedure WriteReal(var F: Text; Value: Real; Width, Decimals: Integer);
begin
  WriteString(F, RealText(Value, Width, Decimals), Width)
end;

procedure WriteFloat(var F: Text; Value: Extended; Width, Decimals: Integer);
begin
  WriteString(F, FloatText(Value, Width, Decimals), Width)
end;

procedure WriteEnd(var F: Text); iocheck;
begin
  if (InOutRes = 0) and Assigned(TextState(F).Flush) then Note(TextState(F).Flush(F))
end;

procedure WriteLineEnd(var F: Text); iocheck;
begin
  Put(F, #13#10, 2, 0);
  WriteEnd(F)
end;

{ The next character, which stays unread. }
function Peek(var F: Text): Char;
var
  T: TextState absolute F;
begin
  Peek := EndOfText;
  if ((T.Mode <> ForInput) or (InOutRes <> 0)) and not IsOpen(F, ForInput) then Exit;
  if T.Position >= T.Filled then Note(T.Transfer(T));
  if T.Position < T.Filled then Peek := T.Buffer[T.Position]
end;

function ReadChar(var F: Text): Char; iocheck;
var
  T: TextState absolute F;
begin
  T.LastRead := Peek(F);
  ReadChar := T.LastRead;
  if (InOutRes = 0) and (T.Position < T.Filled) then Inc(T.Position)
end;

function TextEof(var F: Text): Boolean; iocheck;
begin
  TextEof := Peek(F) = EndOfText
end;

{ A bare line feed ends a line too, for data files that have been through another system. }
function TextEoln(var F: Text): Boolean; iocheck;
begin
  case Peek(F) of
    #13, EndOfText: TextEoln := True;
    #10: TextEoln := TextState(F).LastRead <> #13;
  else TextEoln := False
  end
end;

function TextSeekEof(var F: Text): Boolean; iocheck;
begin
  while Peek(F) in [#0..' '] - [EndOfText] do ReadChar(F);
  TextSeekEof := TextEof(F)
end;

function TextSeekEoln(var F: Text): Boolean; iocheck;
begin
  while Peek(F) in [#9, ' '] do ReadChar(F);
  TextSeekEoln := TextEoln(F)
end;

procedure ReadLineEnd(var F: Text); iocheck;
var
  Last: Char;
begin
  while not TextEoln(F) do ReadChar(F);
  if Peek(F) = EndOfText then Exit;
  Last := ReadChar(F);
  if (Last = #13) and (Peek(F) = #10) then ReadChar(F)
end;

{ Takes the next character, which Peek has seen, and those after it in the buffer that are above Lowest. }
function ReadRun(var F: Text; Dest: PChar; Most: Word; Lowest: Char): Word;
var
  T: TextState absolute F;
  From: PChar;
  Count: Word;
begin
  From := T.Buffer + T.Position;
  if Most > T.Filled - T.Position then Most := T.Filled - T.Position;
  Count := 1;
  while (Count < Most) and (From[Count] > Lowest) do Inc(Count);
  Move(From^, Dest^, Count);
  T.LastRead := From[Count - 1];
  Inc(T.Position, Count);
  ReadRun := Count
end;

function ReadLine(var F: Text; Dest: PChar; Most: Word): Word;
var
  Count: Word;
begin
  Count := 0;
  while (Count < Most) and not TextEoln(F) do Inc(Count, ReadRun(F, Dest + Count, Most - Count, EndOfText));
  ReadLine := Count
end;

procedure ReadString(var F: Text; var S: OpenString); iocheck;
begin
  S[0] := Chr(ReadLine(F, @S[1], High(S)))
end;

procedure ReadCharacters(var F: Text; var Dest: array of Char); iocheck;
begin
  Dest[ReadLine(F, Dest, High(Dest))] := #0
end;

{ At the end of the file a number reads as 0. }
function ReadNumeral(var F: Text): string;
var
  Numeral: string[40];
begin
  Numeral := '';
  if TextSeekEof(F) then Numeral := '0' else
    while Peek(F) > ' ' do
      if Length(Numeral) = High(Numeral) then ReadChar(F) else
        Inc(Numeral[0], ReadRun(F, @Numeral[Length(Numeral) + 1], High(Numeral) - Length(Numeral), ' '));
  ReadNumeral := Numeral
end;

function ReadLong(var F: Text): LongInt; iocheck;
var
  Code: Integer;
begin
  ReadLong := ParseLong(ReadNumeral(F), Code);
  if Code <> 0 then InOutRes := 106
end;

function ReadReal(var F: Text): Real; iocheck;
var
  Code: Integer;
begin
  ReadReal := ParseReal(ReadNumeral(F), Code);
  if Code <> 0 then InOutRes := 106
end;

function ReadFloat(var F: Text): Extended; iocheck;
var
  Code: Integer;
begin
  ReadFloat := ParseFloat(ReadNumeral(F), Code);
  if Code <> 0 then InOutRes := 106
end;

