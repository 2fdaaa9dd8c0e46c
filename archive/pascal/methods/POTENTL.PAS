{ Written for Octant, to race the methods on
  one machine. The 1983 potential function,
  which only adds and subtracts. }
program Potential;

uses Crt, jmodex;

const
  Radius = 150;
  CentreX = 180;
  CentreY = 240;
  Ink = 15;

var
  X, Y: Integer;
  Miss, Straight, Diagonal: Integer;

{ A point and its mirror images across both
  axes. }
procedure Mirror(X, Y: Integer);
begin
  set_point(CentreX + X, CentreY + Y, Ink);
  set_point(CentreX - X, CentreY + Y, Ink);
  set_point(CentreX + X, CentreY - Y, Ink);
  set_point(CentreX - X, CentreY - Y, Ink)
end;

begin
  if set_vga_modex(7, 360, 480, 1) = 0 then Halt;
  X := Radius;
  Y := 0;
  { Miss is X * X + Y * Y - Radius * Radius.
    Of the two pixels that can come next,
    take the one that keeps it nearer to
    zero. }
  Miss := 0;
  repeat
    Mirror(X, Y);
    Mirror(Y, X);
    Straight := Miss + Y + Y + 1;
    Diagonal := Straight - X - X + 1;
    Inc(Y);
    Miss := Straight;
    if Abs(Diagonal) < Abs(Straight) then
    begin
      Miss := Diagonal;
      Dec(X)
    end
  until Y > X;
  ReadKey
end.
