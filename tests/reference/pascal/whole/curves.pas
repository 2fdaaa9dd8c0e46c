{ Graph's points and short lines. }
uses Graph;
var d, m: integer;
  i: integer; t: real;
begin
  d := 9; m := 2; InitGraph(d, m, '');
  MoveTo(320, 240);
  for i := 1 to 500 do
  begin t := i / 20; SetColor(i mod 15 + 1); LineTo(320 + Round(8 * t * Cos(t)), 240 + Round(8 * t * Sin(t))) end;
  for i := 1 to 9000 do PutPixel(Random(GetMaxX), Random(GetMaxY), GetPixel(i mod 640, 240) + 1)
end.
