{ Eight queens: recursion, booleans and bytes. }
var column: array[1..8] of boolean; up: array[2..16] of boolean; down: array[-7..7] of boolean; found: word;
procedure Place(row: byte);
var c: byte;
begin
  if row > 8 then Inc(found) else
    for c := 1 to 8 do if not (column[c] or up[row + c] or down[row - c]) then
    begin
      column[c] := true; up[row + c] := true; down[row - c] := true;
      Place(row + 1);
      column[c] := false; up[row + c] := false; down[row - c] := false
    end
end;
begin Place(1); WriteLn(found) end.
