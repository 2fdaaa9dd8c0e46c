{ Barnsley's fern, through Graph. }
uses Graph;
var d, m: integer;
  i: longint; x, y, t, r: real;
begin
  d := 9; m := 2; InitGraph(d, m, '');
  x := 0; y := 0;
  for i := 1 to 3000 do
  begin
    r := Random; t := x;
    if r < 0.01 then begin x := 0; y := 0.16 * y end
    else if r < 0.86 then begin x := 0.85 * t + 0.04 * y; y := -0.04 * t + 0.85 * y + 1.6 end
    else begin x := 0.2 * t - 0.26 * y; y := 0.23 * t + 0.22 * y + 1.6 end;
    PutPixel(320 + Round(x * 60), GetMaxY - Round(y * 45), Green)
  end
end.
