{ Splitting, changing and sorting strings. }
var line, w, back: string; list: array[1..40] of string[12]; n, i, j, pass: integer;
begin
  for pass := 1 to 25 do
  begin
    line := 'the quick brown fox jumps over the lazy dog and runs far into the dark green wood ';
    n := 0;
    while line <> '' do
    begin
      w := Copy(line, 1, Pos(' ', line) - 1); Delete(line, 1, Length(w) + 1);
      back := '';
      for i := Length(w) downto 1 do back := back + UpCase(w[i]);
      Str(pass, w); Insert(w, back, 3); Inc(n); list[n] := back
    end;
    for i := 1 to n - 1 do for j := i + 1 to n do if list[j] < list[i] then
    begin w := list[i]; list[i] := list[j]; list[j] := w end
  end;
  WriteLn(list[1])
end.
