{ Lines that scroll in a window, and a keyboard that is polled. }
uses Crt;
var i: integer;
begin
  Window(10, 5, 70, 20); TextBackground(Blue); ClrScr;
  for i := 1 to 200 do
  begin
    if Odd(i) then HighVideo else LowVideo;
    WriteLn('Line number ', i, ' of the list'); ClrEol;
    if KeyPressed then Halt
  end
end.
