{ Figures in the CGA's four colours, and in colours that it lacks, at random in 48 viewports. }
uses Graph;
var gd, gm, i, j, w, h: integer; p: array[0..19] of integer;
begin
  gd := CGA; gm := CGAC1; InitGraph(gd, gm, '');
  RandSeed := 99; w := (GetMaxX + 1) div 8; h := GetMaxY div 6;
  for i := 0 to 47 do
  begin
    SetViewPort(i mod 8 * w, i div 8 * h, i mod 8 * w + w - 3, i div 8 * h + h - 2, ClipOn);
    SetColor(Random(16)); j := Random(12); SetFillStyle(j, 1 + Random(15));
    j := Random(5); SetLineStyle(j, $E4C1, NormWidth); SetWriteMode(i and 1);
    for j := 0 to 9 do begin p[2 * j] := Random(w + 8) - 4; p[2 * j + 1] := Random(h + 8) - 4 end;
    Bar(p[12], p[13], p[14], p[15]); Circle(20, 15, i div 3); PutPixel(p[16], p[17], i);
    Line(p[0], p[1], p[2], p[3]); Line(p[4], p[5], p[6], p[5]); Line(p[8], p[9], p[8], p[11])
  end;
  CloseGraph
end.
