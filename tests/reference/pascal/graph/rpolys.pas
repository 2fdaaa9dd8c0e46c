{ Polygons at random in 48 viewports, in every style, thin and thick, copied and XORed. }
uses Graph;
var gd, gm, i, j, d, h, v, s: integer; p: array[0..19] of integer;
begin
  gd := VGA; gm := VGAHi; InitGraph(gd, gm, '');
  RandSeed := 79;
  for i := 0 to 47 do
  begin
    SetViewPort(i mod 8 * 80, i div 8 * 79, i mod 8 * 80 + 77, i div 8 * 79 + 77, ClipOn);
    SetColor(Random(16)); j := Random(12); SetFillStyle(j, 1 + Random(15));
    j := Random(5); SetLineStyle(j, $E4C1, 1 + i div 24 * 2); SetWriteMode(i and 1);
    for j := 0 to 19 do p[j] := Random(100) - 10;
    d := Random(400); h := Random(400); v := Random(45); s := Random(45);
    FillPoly(3 + i mod 5, p)
  end;
  CloseGraph
end.
