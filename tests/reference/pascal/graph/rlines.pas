{ Lines at random in 48 viewports, in every style, thin and thick, copied and XORed. }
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
    Line(p[0], p[1], p[2], p[3]); Line(p[4] * 3 - 90, p[5] * 3 - 90, p[6] * 3 - 90, p[7] * 3 - 90);
    Line(p[8], p[9], p[10], p[9]); Line(p[11], p[12], p[11], p[13]); Rectangle(p[14], p[15], p[16], p[17])
  end;
  CloseGraph
end.
