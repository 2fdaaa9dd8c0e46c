{ Written for Octant, to race the methods on
  one machine. The 1995 step as an outline:
  each row costs one divide. }
program Step;

{ Use the floating-point unit. }
{$N+}

uses Crt, jmodex;

const
  Radius = 150;
  CentreX = 180;
  CentreY = 240;
  Ink = 15;

var
  X, Y: Integer;
  Exact: Double;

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
  X := Round(Sqrt(Radius * Radius - 1));
  Exact := X;
  for Y := 0 to Round(Radius / Sqrt(2)) do
  begin
    Exact := Exact - Y / Exact;
    X := Round(Exact);
    Mirror(X, Y);
    Mirror(Y, X)
  end;
  ReadKey
end.
