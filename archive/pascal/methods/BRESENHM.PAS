{ Written for Octant, to race the methods on
  one machine. Bresenham's circle, in whole
  numbers only. }
program Bresenham;

uses Crt, jmodex;

const
  Radius = 150;
  CentreX = 180;
  CentreY = 240;
  Ink = 15;

var
  X, Y, Decision: Integer;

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
  { The sign of Decision tells which of the
    two next pixels is nearer. }
  Decision := 3 - 2 * Radius;
  while Y <= X do
  begin
    Mirror(X, Y);
    Mirror(Y, X);
    if Decision < 0 then
      Inc(Decision, 4 * Y + 6)
    else
    begin
      Inc(Decision, 4 * (Y - X) + 10);
      Dec(X)
    end;
    Inc(Y)
  end;
  ReadKey
end.
