{ Conjecture, written for Octant. The real
  file is not published: all that is known is
  that it held the circle routine. Here it
  scatters flat discs until a key is
  pressed. }
program Fun;

uses Crt, jmodex;

const
  Width = 360;
  Height = 480;

var
  Size: Integer;

{ Two level lines of equal length, one above
  the centre and one below. }
procedure Chords(X, Y, Half, Offset, Ink: Integer);
begin
  draw_line(X - Half, Y + Offset,
    X + Half, Y + Offset, Ink);
  draw_line(X - Half, Y - Offset,
    X + Half, Y - Offset, Ink)
end;

{ A filled circle. One square root finds the
  edge at the widest row. From there the edge
  moves in by Down / Exact on each row, which
  is the slope of the circle. R * R has 16
  bits and wraps from radius 182. }
procedure Circ(X, Y, R, Colour: Integer);
var
  Across, Down: Integer;
  Exact: Real;
begin
  if R = 0 then
    Across := 0
  else
    Across := Round(Sqrt(R * R - 1));
  Exact := Across;
  for Down := 0 to Round(R / Sqrt(2)) do
  begin
    if Exact = 0 then Exact := 1;
    Exact := Exact - Down / Exact;
    Across := Round(Exact);
    Chords(X, Y, Across, Down, Colour);
    Chords(X, Y, Down, Across, Colour)
  end
end;

procedure BackToText;
begin
  asm
    mov ax, 3
    int 10h
  end
end;

begin
  if set_vga_modex(7, Width, Height, 1) = 0 then Halt;
  Randomize;
  repeat
    { The library does not clip, so each disc
      must fit on the screen. }
    Size := 4 + Random(1 + Random(70));
    Circ(Size + 2 + Random(Width - 2 * Size - 4),
      Size + 2 + Random(Height - 2 * Size - 4), Size, 32 + Random(48));
    sync_display
  until KeyPressed;
  BackToText
end.
