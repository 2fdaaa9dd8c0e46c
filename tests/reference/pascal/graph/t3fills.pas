{ Graph3's fills, pictures, colour table, windows and wrapping. }
uses Crt, Graph3;
var i, j: integer; buffer: array[0..99] of byte;
begin
  GraphColorMode;
  FillPattern(0, 0, 20, 10, 1); buffer[0] := $F1; buffer[1] := $80; buffer[7] := $04; Pattern(buffer);
  GraphWindow(30, 0, 70, 30); FillScreen(2); GraphWindow(0, 0, 319, 199); FillPattern(35, 3, 55, 21, 3);
  Circle(120, 30, 20, 1); Draw(100, 30, 140, 30, 2); FillShape(120, 20, 2, 1);
  GetPic(buffer, 28, 2, 45, 16); PutPic(buffer, 10, 80); ColorTable(1, 0, 3, 2); PutPic(buffer, 41, 80);
  GraphWindow(0, 180, 100, 199); FillScreen(-1); GraphWindow(50, 185, 70, 190); ClearScreen;
  TurtleWindow(200, 120, 81, 60); Wrap; SetHeading(40); SetPenColor(2); Forwd(300); NoWrap;
  Home; SetPenColor(3); for i := 1 to 7 do begin Forwd(i * 9); TurnRight(137) end;
  TextMode(C80)
end.
