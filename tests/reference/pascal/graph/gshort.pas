{ Arcs whose ends are close together. }
uses Graph;
var gd, gm, i, j, d, h, v, s: integer; p: array[0..19] of integer;
begin
  gd := VGA; gm := VGAHi; InitGraph(gd, gm, '');
  for i := 0 to 11 do for j := 0 to 7 do Arc(20 + i * 50, 20 + j * 30, i * 31, i * 31 + j, 12);
  for i := 0 to 11 do for j := 0 to 5 do Arc(20 + i * 50, 280 + j * 30, i * 31 + j * 2, i * 31 + 360, j * 2);
  CloseGraph
end.
