{ Rings of a damped wave: roots, sines and powers of Real. }
var x, y: integer; r, h, total: real;
begin
  total := 0;
  for y := -12 to 12 do for x := -20 to 20 do
  begin
    r := Sqrt(x * x + 2.5 * y * y);
    h := 40 * Cos(r / 2) * Exp(-r / 30) + ArcTan(y / (Abs(x) + 0.5));
    total := total + Ln(Abs(h) + 1) + Frac(h)
  end;
  WriteLn(Round(total))
end.
