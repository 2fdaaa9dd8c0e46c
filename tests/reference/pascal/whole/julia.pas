{ A Julia set in Extended, and Real beside it. }
{$N+,E+}
var x, y, t: extended; scale: real; px, py, n: integer; sum: longint;
begin
  scale := 0.11; sum := 0;
  for py := -8 to 8 do for px := -12 to 12 do
  begin
    x := px * scale; y := py * scale; n := 0;
    repeat t := x * x - y * y - 0.74; y := 2 * x * y + 0.12; x := t; Inc(n) until (n = 20) or (x * x + y * y > 4);
    Inc(sum, n)
  end;
  WriteLn(sum)
end.
