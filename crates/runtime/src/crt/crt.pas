unit Crt;

interface

const
  BW40 = 0; CO40 = 1; BW80 = 2; CO80 = 3; Mono = 7; Font8x8 = 256;
  C40 = CO40; C80 = CO80;

  Black = 0; Blue = 1; Green = 2; Cyan = 3;
  Red = 4; Magenta = 5; Brown = 6; LightGray = 7;
  DarkGray = 8; LightBlue = 9; LightGreen = 10; LightCyan = 11;
  LightRed = 12; LightMagenta = 13; Yellow = 14; White = 15;
  Blink = 128;

var
  CheckBreak, CheckEOF, DirectVideo, CheckSnow: Boolean;
  LastMode: Word;
  TextAttr: Byte;
  WindMin, WindMax: Word;

procedure AssignCrt(var F: Text);
function KeyPressed: Boolean;
function ReadKey: Char;
procedure TextMode(Mode: Integer);
procedure Window(X1, Y1, X2, Y2: Byte);
procedure GotoXY(X, Y: Byte);
function WhereX: Byte;
function WhereY: Byte;
procedure ClrScr;
procedure ClrEol;
procedure InsLine;
procedure DelLine;
procedure TextColor(Color: Byte);
procedure TextBackground(Color: Byte);
procedure LowVideo;
procedure HighVideo;
procedure NormVideo;
procedure Delay(MS: Word);
procedure Sound(Hz: Word);
procedure NoSound;

implementation

{ Tells the native routines where the variables are, and sets them. }
procedure Start(var Direct, Mode, Attr, Min, Max); external;

procedure AssignCrt(var F: Text);
begin
  Assign(F, 'CRT$')
end;

procedure Sound(Hz: Word);
var
  Period: Word;
begin
  if Hz <= 18 then Exit;
  Period := 1193181 div Hz;
  Port[$61] := Port[$61] or 3;
  Port[$43] := $B6;
  Port[$42] := Lo(Period);
  Port[$42] := Hi(Period)
end;

procedure NoSound;
begin
  Port[$61] := Port[$61] and $FC
end;

begin
  CheckBreak := True;
  Start(DirectVideo, LastMode, TextAttr, WindMin, WindMax);
  AssignCrt(Input);
  Reset(Input);
  AssignCrt(Output);
  Rewrite(Output)
end.
