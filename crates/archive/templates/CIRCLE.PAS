program Circle;

uses Crt, jmodex;

const
  Radius = 150;
  CentreX = 180;
  CentreY = 240;

var
  Step: Integer;
  Angle: Real;

begin
  if set_vga_modex(7, 360, 480, 1) = 0 then Halt;
  { Put your own method here. }
  for Step := 1 to 8 * Radius do
  begin
    Angle := Step * Pi / 4 / Radius;
    set_point(CentreX + Round(Radius * Cos(Angle)),
              CentreY + Round(Radius * Sin(Angle)), 15)
  end;
  ReadKey
end.
