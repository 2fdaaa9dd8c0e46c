{ Written for Octant: the 1995 point
  benchmark with a direct write that works.
  No such file is documented. }
program Points;

uses Crt, Dos, jmodex;

var
  Hour, Minute: Word;
  Start, Start100, Stop, Stop100: Word;
  Column, Row: Integer;

{ The two low bits of X choose a plane,
  through the map mask. The rest choose one
  of the 90 bytes in the row. }
procedure StorePoint(X, Y, Colour: Integer);
begin
  PortW[$3C4] := $0100 shl (X and 3) + 2;
  Mem[$A000:90 * Y + X shr 2] := Colour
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
      StorePoint(Column, Row, Column);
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
