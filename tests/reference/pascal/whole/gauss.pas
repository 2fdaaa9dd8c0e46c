{ Elimination in a matrix of Real. }
const N = 22;
var a: array[1..N, 1..N + 1] of real; i, j, k: integer; f: real;
begin
  for i := 1 to N do for j := 1 to N + 1 do a[i, j] := Random(90) + 1;
  for k := 1 to N do for i := 1 to N do if (i <> k) and (Abs(a[k, k]) > 1e-9) then
  begin
    f := a[i, k] / a[k, k];
    for j := k to N + 1 do a[i, j] := a[i, j] - f * a[k, j]
  end;
  WriteLn(a[1, N + 1] / a[1, 1]:0:4)
end.
