{ Timed by the BIOS tick, so independent of the processor. }
procedure Wait(n: Integer); var t: Word;
begin while n > 0 do begin t := MemW[$40:$6C]; repeat until MemW[$40:$6C] <> t; Dec(n) end end;
procedure Tone(c: Word);
begin Port[$43] := $B6; Port[$42] := Lo(c); Port[$42] := Hi(c); Port[$61] := Port[$61] or 3;
  Wait(7); Port[$61] := Port[$61] and $FC; Wait(3) end;
function Count: Word; var l: Byte;
begin Port[$43] := 0; l := Port[$40]; Count := l + 256 * Word(Port[$40]) end;
procedure Toggle(half: Word; n: Integer); var last: Word;
begin Port[$43] := $B6; Port[$42] := 0; Port[$42] := 0;
  Port[$43] := $34; Port[$40] := 0; Port[$40] := 0; last := Count;
  while n > 0 do begin repeat until Word(last - Count) >= half; Dec(last, half);
    Port[$61] := Port[$61] and $FE xor 2; Dec(n) end; Wait(3) end;
begin Wait(1); Tone(2712); Tone(1193); Tone(301); Tone(9121); Toggle(1193, 400); Toggle(2982, 160) end.
