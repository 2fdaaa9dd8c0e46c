unit Turbo3;

{ What programs for Turbo Pascal 3 miss in later releases. }

interface

uses Crt;

var
  { The keyboard, read a character at a time without echo. }
  Kbd: Text;
  CBreak: Boolean absolute CheckBreak;

procedure AssignKbd(var F: Text);
{ These two count paragraphs of 16 bytes. }
function MemAvail: Integer;
function MaxAvail: Integer;
function LongFileSize(var F): Real;
function LongFilePos(var F): Real;
procedure LongSeek(var F; Pos: Real);
procedure HighVideo;
procedure NormVideo;
procedure LowVideo;
function IOresult: Integer;

implementation

uses Dos;

{$F+,I-}

{ A key that has no character gives Esc, and then its scan code. }
function ReadKeyboard(var F: TextRec): Integer;
begin
  F.Buffer[0] := ReadKey;
  if F.Buffer[0] = #0 then F.Buffer[0] := #27;
  F.BufPos := 0;
  F.BufEnd := 1;
  ReadKeyboard := 0
end;

function OpenKeyboard(var F: TextRec): Integer;
begin
  F.InOutFunc := @ReadKeyboard;
  OpenKeyboard := 0
end;

procedure AssignKbd(var F: Text);
begin
  Assign(F, '');
  TextRec(F).OpenFunc := @OpenKeyboard
end;

function MemAvail: Integer;
begin
  MemAvail := System.MemAvail div 16
end;

function MaxAvail: Integer;
begin
  MaxAvail := System.MaxAvail div 16
end;

function LongFileSize(var F): Real;
begin
  LongFileSize := FileSize(F)
end;

function LongFilePos(var F): Real;
begin
  LongFilePos := FilePos(F)
end;

procedure LongSeek(var F; Pos: Real);
begin
  Seek(F, Trunc(Pos))
end;

procedure HighVideo;
begin
  TextAttr := Yellow
end;

procedure NormVideo;
begin
  TextAttr := Yellow
end;

procedure LowVideo;
begin
  TextAttr := LightGray
end;

function IOresult: Integer;
var
  Error: Integer;
begin
  Error := System.IOResult;
  case Error of
    2, 3, 5: IOresult := $01;
    4: IOresult := $F3;
    100: IOresult := $99;
    101: IOresult := $F0;
    102, 103: IOresult := $04;
    104: IOresult := $02;
    105: IOresult := $03;
    106: IOresult := $10;
  else IOresult := Error
  end
end;

begin
  AssignKbd(Kbd);
  Reset(Kbd)
end.
