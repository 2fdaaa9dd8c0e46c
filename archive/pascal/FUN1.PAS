{ Conjecture, written for Octant. The real
  file is not published: all that is known is
  that it held the circle routine. Here the
  shaded balls are written straight to video
  memory. }
program Fun1;

uses Crt, jmodex;

const
  Width = 360;
  Height = 480;

var
  Size: Integer;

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

{ Ever smaller and lighter discs, drifting
  towards the light. }
procedure Ball(X, Y, R, Hue: Integer);
var
  Shade, Drift: Integer;
begin
  Shade := 0;
  while Shade < 32 do
  begin
    Drift := R * Shade div 90;
    Circ(X - Drift, Y - Drift, R - R * Shade div 33, 32 + Hue * 32 + Shade);
    Inc(Shade, 2)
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
  MakeRamps;
  repeat
    Size := 10 + Random(1 + Random(70));
    Ball(Random(Width), Random(Height), Size, Random(7));
    sync_display
  until KeyPressed;
  BackToText
end.
