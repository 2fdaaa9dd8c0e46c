{ Written for Octant, to race the methods on
  one machine. A sine and a cosine for every
  degree of the circle. }
program Sine;

uses Crt, jmodex;

const
  Radius = 150;
  CentreX = 180;
  CentreY = 240;
  Ink = 15;

var
  Degrees, X, Y: Integer;
  Angle: Real;

begin
  if set_vga_modex(7, 360, 480, 1) = 0 then Halt;
  for Degrees := 0 to 359 do
  begin
    Angle := Degrees * (Pi / 180);
    X := Round(Radius * Cos(Angle));
    Y := Round(Radius * Sin(Angle));
    set_point(CentreX + X, CentreY + Y, Ink)
  end;
  ReadKey
end.
