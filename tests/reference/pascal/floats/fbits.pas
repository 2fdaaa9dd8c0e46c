program FBits;
{$N+,E+}
{ A sum over every bit of 3,000 results of each operation, and over the digits of Str and the bits of Val. }
const Names: array[0..11] of string[6] =
  ('+', '-', '*', '/', 'Sqrt', 'Sin', 'Cos', 'ArcTan', 'Exp', 'Ln', 'Str', 'Val');
var a, b, e: extended; sum: longint; op, i, code: integer; s: string;

procedure Note(var bytes; count: integer);
var data: array[1..255] of byte absolute bytes; k: integer;
begin for k := 1 to count do sum := (sum * 31 + data[k]) and $FFFFFF end;

{ All 64 bits are random, and the power of two is from low to high. }
procedure Draw(var x: extended; low, high: integer);
var w: array[0..4] of word absolute x; k: integer;
begin
  for k := 0 to 3 do w[k] := Random(65535);
  w[3] := w[3] or $8000;
  w[4] := 16383 + low + Random(high - low + 1);
  if Random(2) = 0 then x := -x
end;

begin
  for op := 0 to 11 do
  begin
    RandSeed := op; sum := 0;
    for i := 1 to 3000 do
    begin
      if i mod 10 = 0 then Draw(a, -40, 9) else Draw(a, -3, 4);
      Draw(b, -6, 6);
      case op of
        0: e := a + b;
        1: e := a - b;
        2: e := a * b;
        3: e := a / b;
        4: e := Sqrt(Abs(a));
        5: e := Sin(a);
        6: e := Cos(a);
        7: e := ArcTan(a);
        8: e := Exp(a);
        9: e := Ln(Abs(a));
        10: begin if Odd(i) then Draw(a, -16000, 16000); Str(a:26, s) end;
        11: begin Str(a:26, s); Val(s, e, code) end
      end;
      if op = 10 then Note(s[1], Length(s)) else Note(e, 10)
    end;
    WriteLn(Names[op], ' ', sum)
  end
end.
