{ Graph3's lines, circles and arcs. }
uses Crt, Graph3;
var i, j: integer; buffer: array[0..99] of byte;
begin
  GraphColorMode;
  for i := 0 to 11 do Circle(12 + i * 26, 14, i, 1 + i mod 3);
  for i := 1 to 4 do Circle(50, 80, i * 11, 3);
  Arc(150, 80, 90, 30, 1); Arc(150, 80, -45, 30, 2); Arc(220, 80, 200, -20, 3); Arc(280, 80, 360, 15, 1);
  Arc(10, 170, 120, 25, 3); Arc(100, 170, -300, 20, 2); Arc(200, 170, 400, 10, 1); Arc(230, 170, 0, 10, 1);
  for i := -4 to 4 do for j := -4 to 4 do Draw(270 + i * 9, 150 + j * 9, 270 + i * 10, 150 + j * 10, 3);
  TextMode(C80)
end.
