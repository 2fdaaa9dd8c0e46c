{ Graph's figures and fills. }
uses Graph;
var d, m: integer;
  i, x, y: integer; corner: array[1..4] of PointType;
begin
  d := 9; m := 2; InitGraph(d, m, '');
  for i := 1 to 25 do
  begin
    x := Random(500) + 60; y := Random(350) + 60; SetColor(i mod 15 + 1); SetFillStyle(i mod 11 + 1, i mod 7 + 1);
    Bar(x, y, x + 50, y + 30); Circle(x, y, i + 9); FillEllipse(y, x div 2, 20, i); Line(0, 0, x, y);
    corner[1].x := x; corner[1].y := y; corner[2].x := x + 40; corner[2].y := y + 9;
    corner[3].x := x + 20; corner[3].y := y + 50; corner[4].x := x - 30; corner[4].y := y + 35;
    FillPoly(4, corner); Rectangle(x, y, x + 60, y + 60); OutTextXY(x, y, 'Poster')
  end
end.
