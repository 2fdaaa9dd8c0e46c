{ Single characters all over the text screen. }
uses Crt;
var i: integer;
begin
  for i := 1 to 3000 do
  begin
    GotoXY(Random(79) + 1, Random(24) + 1); TextColor(Random(16)); TextBackground(i and 7);
    Write(Chr(33 + Random(90)))
  end
end.
