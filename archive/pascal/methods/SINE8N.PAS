{ Written for Octant, to race the methods on
  one machine. Sines and cosines for one
  octant, mirrored eight ways. }
program SineOctant;

{ Use the floating-point unit. }
{$N+}

uses Crt, jmodex;

const
  Radius = 150;
  CentreX = 180;
  CentreY = 240;
  Ink = 15;

var
  Degrees, X, Y: Integer;
  Angle: Double;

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
  for Degrees := 0 to 45 do
  begin
    Angle := Degrees * (Pi / 180);
    X := Round(Radius * Cos(Angle));
    Y := Round(Radius * Sin(Angle));
    Mirror(X, Y);
    Mirror(Y, X)
  end;
  ReadKey
end.
