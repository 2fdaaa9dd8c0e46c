{ Characters: a cipher, a count, and numbers parsed from text. }
var plain, coded: string; count: array[char] of word; i, pass, n, code: integer; c: char; total: longint;
function Turned(c: char; by: integer): char;
begin
  case c of
    'a'..'z': Turned := Chr((Ord(c) - 97 + by) mod 26 + 97);
    'A'..'Z': Turned := Chr((Ord(c) - 65 + by) mod 26 + 65);
  else Turned := c
  end
end;
function Trimmed(s: string): string;
begin while (s <> '') and (s[1] = ' ') do Delete(s, 1, 1); Trimmed := s end;
begin
  plain := '   Meet at 1830 by the Old Mill, and bring 250 marks';
  for pass := 1 to 120 do
  begin
    coded := Trimmed(plain);
    for i := 1 to Length(coded) do begin coded[i] := Turned(coded[i], pass); Inc(count[coded[i]]) end;
    Val(Copy(coded, Pos('18', coded), 4), n, code); Inc(total, n)
  end;
  WriteLn(total)
end.
