{ Written for Octant, to race the methods on
  one machine. Square roots for one octant,
  mirrored eight ways. }
program RootOctant;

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
  Y := 0;
  repeat
    X := Round(Sqrt(Radius * Radius - Y * Y));
    Mirror(X, Y);
    Mirror(Y, X);
    Inc(Y)
  until Y > X;
  ReadKey
end.
