{ Polygons that come back to their first corner and go on, at random in 48 viewports. }
uses Graph;
var gd, gm, i, j, w, h: integer; p: array[0..19] of integer;
begin
  gd := VGA; gm := VGAHi; InitGraph(gd, gm, '');
  RandSeed := 99; w := (GetMaxX + 1) div 8; h := GetMaxY div 6;
  for i := 0 to 47 do
  begin
    SetViewPort(i mod 8 * w, i div 8 * h, i mod 8 * w + w - 3, i div 8 * h + h - 2, ClipOn);
    SetColor(Random(16)); j := Random(12); SetFillStyle(j, 1 + Random(15));
    j := Random(5); SetLineStyle(j, $E4C1, NormWidth); SetWriteMode(i and 1);
    for j := 0 to 9 do begin p[2 * j] := Random(w + 8) - 4; p[2 * j + 1] := Random(h + 8) - 4 end;
    p[6] := p[0]; p[7] := p[1]; p[14] := p[8]; p[15] := p[9];
    if i mod 4 < 2 then FillPoly(8, p) else DrawPoly(10, p)
  end;
  CloseGraph
end.
