{ Particles in records, with range checks. }
{$R+,Q+}
type Flake = record x, y, speed: integer; colour: byte end;
var f: array[1..150] of Flake; spare: Flake; i, frame: integer;
begin
  asm mov ax, 13h; int 10h end;
  for i := 1 to 150 do with f[i] do
  begin x := Random(320); y := Random(200); speed := 1 + Random(3); colour := 20 + 3 * speed end;
  for frame := 1 to 60 do
  begin
    for i := 1 to 150 do with f[i] do
    begin
      Mem[$A000:word(y) * 320 + x] := 0;
      y := (y + speed) mod 200; x := (x + 319 + Random(3)) mod 320;
      Mem[$A000:word(y) * 320 + x] := colour
    end;
    spare := f[1]; f[1] := f[frame]; f[frame] := spare
  end
end.
