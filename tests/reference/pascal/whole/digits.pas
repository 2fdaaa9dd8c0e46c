{ Pi by a spigot, in LongInt, gathered in a string. }
const N = 100; Size = 10 * N div 3;
var a: array[1..Size] of longint; i, j: integer; q, x: longint; s, digit: string;
begin
  for i := 1 to Size do a[i] := 2;
  s := '';
  for j := 1 to N do
  begin
    q := 0;
    for i := Size downto 1 do
    begin x := 10 * a[i] + q * i; a[i] := x mod (2 * i - 1); q := x div (2 * i - 1) end;
    a[1] := q mod 10; Str(q div 10, digit); s := s + digit
  end;
  WriteLn(Length(s))
end.
