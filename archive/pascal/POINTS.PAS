{ A reconstruction, written for Octant from
  the 1995 method. It times 172,800 calls of
  the library's set_point. }
program Points;

uses Crt, Dos, jmodex;

var
  Hour, Minute: Word;
  Start, Start100, Stop, Stop100: Word;
  Column, Row: Integer;

{ Never called. It takes the screen for one
  run of bytes with 480 to a row. Mode X has
  90 bytes to a row, in each of four
  planes. }
procedure StorePoint(X, Y, Colour: Integer);
begin
  Mem[$A000:480 * Y + X] := Colour
end;

procedure BackToText;
begin
  asm
    mov ax, 3
    int 10h
  end
end;

begin
  if set_vga_modex(7, 360, 480, 1) = 0 then Halt;
  clear_vga_screen(0);

  { A fault kept: the screen counts from 0
    and these loops from 1, so row 0 stays
    black and column 360 wraps round to the
    left edge. }
  GetTime(Hour, Minute, Start, Start100);
  for Column := 1 to 360 do
    for Row := 1 to 480 do
      set_point(Column, Row, Column);
  GetTime(Hour, Minute, Stop, Stop100);

  repeat until KeyPressed;
  BackToText;
  WriteLn(Start, '.', Start100, ' to ',
    Stop, '.', Stop100);
  WriteLn((Stop - Start) * 100 +
    Stop100 - Start100);
  ReadLn;
  ReadLn
end.
