{ Writing a text file and reading it back. }
var f: text; i, n: integer; s: string; x: real; sum: longint;
begin
  Assign(f, 'NUMBERS.TXT'); Rewrite(f);
  for i := 1 to 300 do WriteLn(f, i, ' ', i / 3:8:2, ' is a third of it');
  Close(f); Reset(f); sum := 0;
  while not Eof(f) do begin ReadLn(f, n, x, s); Inc(sum, n + Length(s)) end;
  Close(f); WriteLn(sum)
end.
