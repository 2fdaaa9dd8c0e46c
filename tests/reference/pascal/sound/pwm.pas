uses Dos;
var old: Pointer; w: array[0..255] of Byte; ph, step, left: Word; i: Integer;
procedure Tick; interrupt;
begin if left > 0 then begin Port[$42] := w[Hi(ph)]; Inc(ph, step); Dec(left) end; Port[$20] := $20 end;
procedure Play(s: Word; on: Boolean; n: Word);
begin step := s; if on then Port[$61] := Port[$61] or 3 else Port[$61] := Port[$61] and $FC;
  left := n; repeat until left = 0 end;
begin
  for i := 0 to 255 do w[i] := Round(37 + 30 * Sin(i * Pi / 128));
  GetIntVec(8, old); SetIntVec(8, @Tick);
  Port[$43] := $90; Port[$43] := $36; Port[$40] := 75; Port[$40] := 0;
  Play(1024, True, 6400); Play(0, False, 2400);
 Play(4096, True, 6400); Play(0, False, 2400); Play(9000, True, 6400); Play(0, False, 10);
  Port[$43] := $36; Port[$40] := 0; Port[$40] := 0; SetIntVec(8, old)
end.
