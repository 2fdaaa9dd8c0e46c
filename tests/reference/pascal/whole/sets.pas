{ A sieve in a set, and small sets of an enumeration. }
type Side = (North, East, South, West); Sides = set of Side;
var left, primes: set of byte; walls: array[0..99] of Sides; s: Side; i, k, pass, count: integer;
begin
  count := 0;
  for pass := 1 to 6 do
  begin
    left := [2..255]; primes := [];
    for i := 2 to 255 do if i in left then
    begin
      Include(primes, i); k := i;
      while k < 256 do begin left := left - [k]; Inc(k, i) end
    end;
    for i := 0 to 99 do
    begin
      walls[i] := [North, West];
      for s := North to West do if Random(2) = 0 then walls[i] := walls[i] + [s];
      if (South in walls[i]) and (walls[i] * [East] = []) and (i in primes) then Inc(count)
    end
  end;
  WriteLn(count)
end.
