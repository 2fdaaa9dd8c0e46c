{ Five bodies in records of Real. }
type Body = record x, y, vx, vy, mass: real end;
var b: array[1..5] of Body; i, j, step: integer; dx, dy, d: real;
begin
  for i := 1 to 5 do with b[i] do
  begin x := Random * 200; y := Random * 100; vx := 0; vy := 0; mass := i * 3 end;
  for step := 1 to 40 do for i := 1 to 5 do with b[i] do
  begin
    for j := 1 to 5 do if j <> i then
    begin
      dx := b[j].x - x; dy := b[j].y - y; d := Sqr(dx) + Sqr(dy) + 4; d := d * Sqrt(d);
      vx := vx + b[j].mass * dx / d; vy := vy + b[j].mass * dy / d
    end;
    x := x + vx; y := y + vy
  end;
  WriteLn(Round(b[1].x))
end.
