{ A reconstruction, written for Octant from
  the 1995 method. It draws one red disc
  against the clock. }
program Circle;

uses Crt, Dos, jmodex;

const
  Radius = 180;
  CentreX = 180;
  CentreY = 240;
  Paint = 63;

var
  Start, Start100, Stop, Stop100: Word;
  Shade: Integer;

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
  if set_vga_modex(7, 360, 480, 1) = 0 then Halt;
  clear_vga_screen(0);

  { A ramp of reds. The DAC keeps six bits,
    so 64 is black again. }
  for Shade := 1 to 64 do
    set_dac_register(Shade, Shade, 0, 0);

  { A fault kept: hour, minute and second all
    go to one variable, and the hour is
    stored last. Only the hundredths are
    really compared. }
  GetTime(Start, Start, Start, Start100);
  Circ(CentreX, CentreY, Radius, Paint);
  GetTime(Stop, Stop, Stop, Stop100);

  repeat until KeyPressed;
  BackToText;
  WriteLn(Start, '.', Start100, ' to ',
    Stop, '.', Stop100);
  WriteLn((Stop - Start) * 100 +
    Stop100 - Start100);
  ReadLn;
  ReadLn
end.
