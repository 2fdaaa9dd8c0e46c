{ LineTo starts where text, a curve or Bar3D left the driver. A circle of radius 0 is one of radius 1. }
uses Graph;
var gd, gm, i: integer;
begin
  gd := VGA; gm := VGAHi; InitGraph(gd, gm, '');
  for i := 0 to 11 do
  begin
    GraphDefaults; SetViewPort(i mod 4 * 160, i div 4 * 160, i mod 4 * 160 + 159, i div 4 * 160 + 159, ClipOn);
    MoveTo(25, 37);
    case i of
      0: OutTextXY(60, 30, '  ');
      1: OutText('  ');
      2: begin SetTextJustify(CenterText, CenterText); OutText('  ') end;
      3: begin SetTextStyle(DefaultFont, VertDir, 2); OutText('  ') end;
      4: begin SetTextStyle(TriplexFont, HorizDir, 1); OutTextXY(60, 30, '  ') end;
      5: begin SetTextStyle(TriplexFont, VertDir, 1); OutText('  ') end;
      6: Bar3D(60, 20, 70, 40, 8, TopOn);
      7: Bar3D(60, 20, 70, 40, 8, TopOff);
      8: begin Circle(60, 30, 0); Circle(90, 30, 0) end;
      9: PieSlice(60, 30, 0, 50, 20);
      10: Rectangle(60, 20, 70, 40);
      11: Arc(60, 30, 40, 40, 20)
    end;
    if Odd(i) then LineTo(150, 140) else LineRel(100, 90)
  end;
  CloseGraph
end.
