{ FloodFill stops at a stretch that already looks filled, unless the fill is blank there. }
uses Graph;
var gd, gm, i, j, d, h, v, s: integer; p: array[0..19] of integer;
begin
  gd := VGA; gm := VGAHi; InitGraph(gd, gm, '');
  for i := 0 to 5 do for j := 0 to 5 do
  begin
    Rectangle(i * 100, j * 70, i * 100 + 90, j * 70 + 60);
    case i of
      0, 4: SetFillStyle(SolidFill, 5); 1: SetFillStyle(SolidFill, 4); 2: SetFillStyle(LineFill, 5);
      3: SetFillStyle(HatchFill, 5); 5: SetFillStyle(InterleaveFill, 5)
    end;
    Bar(i * 100 + 1 + Ord(i = 4) * 9, j * 70 + 30, i * 100 + 89, j * 70 + 40);
    case j of
      0, 1: SetFillStyle(SolidFill, 5); 2: SetFillStyle(LineFill, 5); 3: SetFillStyle(EmptyFill, 5);
      4: SetFillStyle(HatchFill, 5); 5: SetFillStyle(SolidFill, 0)
    end;
    FloodFill(i * 100 + 40, j * 70 + 10 + Ord(j = 1) * 25, White)
  end;
  CloseGraph
end.
