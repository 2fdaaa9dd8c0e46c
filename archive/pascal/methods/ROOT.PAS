{ Written for Octant, to race the methods on
  one machine. Pythagoras: a square root for
  every row of the circle. }
program Root;

uses Crt, jmodex;

const
  Radius = 150;
  CentreX = 180;
  CentreY = 240;
  Ink = 15;

var
  X, Y: Integer;

begin
  if set_vga_modex(7, 360, 480, 1) = 0 then Halt;
  for Y := -Radius to Radius do
  begin
    X := Round(Sqrt(Radius * Radius - Y * Y));
    set_point(CentreX + X, CentreY + Y, Ink);
    set_point(CentreX - X, CentreY + Y, Ink)
  end;
  ReadKey
end.
