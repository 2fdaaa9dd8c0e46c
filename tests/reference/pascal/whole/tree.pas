{ A search tree on the heap. }
type Link = ^Node; Node = record key: integer; left, right: Link end;
var root: Link; i, pass: integer; sum: longint;
procedure Add(var p: Link; k: integer);
begin
  if p = nil then begin New(p); with p^ do begin key := k; left := nil; right := nil end end
  else if k < p^.key then Add(p^.left, k) else Add(p^.right, k)
end;
procedure Drop(p: Link);
begin if p <> nil then begin Drop(p^.left); Inc(sum, p^.key); Drop(p^.right); Dispose(p) end end;
begin
  sum := 0;
  for pass := 1 to 4 do
  begin root := nil; for i := 1 to 400 do Add(root, Random(5000)); Drop(root) end;
  WriteLn(sum)
end.
