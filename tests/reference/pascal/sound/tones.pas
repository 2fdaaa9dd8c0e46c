uses Crt;
const F: array[1..8] of Word = (37,110,262,440,1000,2500,6000,12000);
var i: Integer;
begin
  for i := 1 to 8 do begin Sound(F[i]); Delay(400); NoSound; Delay(150) end
end.
