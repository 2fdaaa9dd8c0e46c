{ A maze dug by recursion in an array of records. }
type Cell = record seen: boolean; open: set of 0..3 end;
const DX: array[0..3] of shortint = (0, 1, 0, -1); DY: array[0..3] of shortint = (-1, 0, 1, 0);
var grid: array[0..23, 0..15] of Cell; pass: integer;
procedure Dig(x, y: integer);
var k, way, nx, ny: integer;
begin
  grid[x, y].seen := true; way := Random(4);
  for k := 1 to 4 do
  begin
    way := (way + 1) mod 4; nx := x + DX[way]; ny := y + DY[way];
    if (nx in [0..23]) and (ny in [0..15]) then if not grid[nx, ny].seen then
    begin Include(grid[x, y].open, way); Dig(nx, ny) end
  end
end;
begin for pass := 1 to 6 do begin FillChar(grid, SizeOf(grid), 0); Dig(0, 0) end end.
