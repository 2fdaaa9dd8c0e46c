{ Graph's images, floods, slices and stroked text. }
uses Graph;
var d, m: integer;
  i: integer; p: pointer;
begin
  d := 9; m := 2; InitGraph(d, m, '');
  Circle(20, 20, 15); FloodFill(20, 20, 15); GetMem(p, ImageSize(0, 0, 40, 40)); GetImage(0, 0, 40, 40, p^);
  for i := 1 to 60 do begin PutImage(i * 9, 100 + i, p^, XorPut); PutImage(i * 9, 100 + i, p^, XorPut) end;
  for i := 0 to 3 do PieSlice(300, 300, i * 90, i * 90 + 70, 60);
  Rectangle(400, 50, 600, 150); FloodFill(450, 100, 15);
  SetTextStyle(TriplexFont, HorizDir, 4);
  for i := 1 to 5 do OutTextXY(20, 200 + 40 * i, 'Bouncing')
end.
