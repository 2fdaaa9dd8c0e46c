{ A table of numbers through Crt. }
uses Crt;
var x, y, pass: integer;
begin
  for pass := 1 to 3 do
  begin
    ClrScr;
    for y := 1 to 22 do
    begin
      GotoXY(2, y); TextColor(y mod 15 + 1); Write('Row ', y:2, ':');
      for x := 1 to 8 do Write(x * y:5);
      WriteLn(y / 7:9:3)
    end
  end
end.
