{ Lorenz's attractor in Double and Single. }
{$N+,E+}
var x, y, z, dx, dy, dz: double; light: single; i: integer; sum: longint;
begin
  x := 1; y := 1; z := 1; sum := 0;
  for i := 1 to 1200 do
  begin
    dx := 10 * (y - x); dy := x * (28 - z) - y; dz := x * y - 8 / 3 * z;
    x := x + dx * 0.005; y := y + dy * 0.005; z := z + dz * 0.005;
    light := Sqrt(Sqr(x) + Sqr(y));
    if z > 20 then light := light * Sin(z);
    Inc(sum, Round(x * 6) + Trunc(light))
  end;
  WriteLn(sum)
end.
