{ Long lines, arcs and thick lines. }
uses Graph;
var d, m: integer;
  i: integer;
begin
  d := 9; m := 2; InitGraph(d, m, '');
  SetWriteMode(XorPut);
  for i := 0 to 63 do begin Line(i * 10, 0, 639 - i * 10, 479); Line(0, i * 7, 639, i * 7) end;
  SetWriteMode(CopyPut);
  for i := 1 to 20 do begin Arc(320, 240, i * 9, i * 9 + 120, i * 10); Ellipse(200, 200, 0, 360, i * 8, 40) end;
  SetLineStyle(DashedLn, 0, ThickWidth);
  for i := 1 to 10 do Bar3D(i * 50, 400 - i * 20, i * 50 + 30, 420, 10, TopOn)
end.
