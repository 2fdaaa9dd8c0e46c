{ Fixed point and greatest common divisors in LongInt. }
var a, b, t, x, y, sum: longint; i: integer;
begin
  sum := 0; x := 70000; y := 0;
  for i := 1 to 300 do
  begin
    a := longint(i) * 104729 + 7; b := 1299709;
    while b <> 0 do begin t := a mod b; a := b; b := t end;
    x := x - y div 16; y := y + x div 16;
    sum := sum + a + Abs(x) shr 10 + (y div 256) * (x div 256) div 65536 + longint(i) shl 5
  end;
  WriteLn(sum)
end.
