{ Conjecture, written for Octant. The real
  file is not published: all that is known is
  that it held the circle routine without its
  radius. Here that serves as a pen, for
  circles that roll on circles. }
program Fun2;

uses Crt, jmodex;

const
  Width = 360;
  Height = 480;

{ One level line, stored straight into video
  memory. A byte is four pixels wide, and the
  map mask says which of them a store
  reaches. }
procedure Line(Left, Right, Y: Integer; Colour: Byte);
var
  First, Last: Word;
  LeftMask, RightMask: Byte;
begin
  if (Y < 0) or (Y >= Height) then Exit;
  if Left < 0 then Left := 0;
  if Right >= Width then Right := Width - 1;
  if Left > Right then Exit;
  First := Y * (Width div 4) + Left shr 2;
  Last := Y * (Width div 4) + Right shr 2;
  LeftMask := 15 shl (Left and 3) and 15;
  RightMask := 15 shr (3 - Right and 3);
  Port[$3C4] := 2;
  if First < Last then
  begin
    Port[$3C5] := LeftMask;
    Mem[$A000:First] := Colour;
    Port[$3C5] := 15;
    FillChar(Mem[$A000:First + 1], Last - First - 1, Colour);
    LeftMask := 15
  end;
  Port[$3C5] := LeftMask and RightMask;
  Mem[$A000:Last] := Colour
end;

{ Two level lines of equal length, one above
  the centre and one below. }
procedure Chords(X, Y, Half, Offset, Ink: Integer);
begin
  Line(X - Half, X + Half, Y + Offset, Ink);
  Line(X - Half, X + Half, Y - Offset, Ink)
end;

{ The circle routine without its radius. Two
  passes leave a blob three pixels across. }
procedure Circ(X, Y, Colour: Integer);
var
  Across, Down: Integer;
  Exact: Real;
begin
  Across := 1;
  Exact := Across;
  for Down := 0 to 1 do
  begin
    if Exact = 0 then Exact := 1;
    Exact := Exact - Down / Exact;
    Across := Round(Exact);
    Chords(X, Y, Across, Down, Colour);
    Chords(X, Y, Down, Across, Colour)
  end
end;

{ Seven ramps of 32 shades from colour 32 up:
  dark, to a hue, to white. }
procedure MakeRamps;
const
  Hues: array[0..6, 0..2] of Byte = (
    (63, 10, 12), (63, 36, 4), (58, 54, 10),
    (10, 52, 26), (6, 40, 63), (26, 18, 63),
    (58, 14, 50));
var
  Hue, Shade, Gun: Integer;
  Level: array[0..2] of Integer;
begin
  for Hue := 0 to 6 do
    for Shade := 0 to 31 do
    begin
      for Gun := 0 to 2 do
        if Shade < 24 then
          Level[Gun] := Hues[Hue, Gun] * (Shade + 5) div 28
        else
          Level[Gun] := Hues[Hue, Gun] +
            (63 - Hues[Hue, Gun]) * (Shade - 23) div 9;
      set_dac_register(32 + Hue * 32 + Shade, Level[0], Level[1], Level[2])
    end
end;

{ The path of a point on a wheel that turns
  Loops times while it goes five times round
  the centre. }
procedure Rosette(Orbit, Wheel, Loops, Hue: Integer);
const
  Dots = 1200;
var
  Dot: Integer;
  Turn: Real;
begin
  Dot := 0;
  while (Dot < Dots) and not KeyPressed do
  begin
    Turn := Dot * (2 * Pi / Dots);
    Circ(
      Width div 2 +
        Round(Orbit * Cos(5 * Turn) + Wheel * Cos(Loops * Turn)) * 9 div 16,
      Height div 2 + Round(Orbit * Sin(5 * Turn) - Wheel * Sin(Loops * Turn)),
      44 + Hue * 32 + Abs(Dot mod 36 - 18));
    Inc(Dot)
  end
end;

var
  Layer: Integer;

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
  MakeRamps;
  repeat
    clear_vga_screen(0);
    for Layer := 3 downto 1 do
      Rosette(Layer * 55, 30 + Random(Layer * 14), 6 + 5 * Random(3) + Random(4),
        Random(7));
    if not KeyPressed then Delay(3000)
  until KeyPressed;
  BackToText
end.
