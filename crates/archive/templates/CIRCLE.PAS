program Circle;

uses Crt, jmodex;

const
  Radius = 100;
  CentreX = 160;
  CentreY = 120;

var
  Step, X, Y: Integer;
  Angle: Real;

begin
  { This mode has square pixels. }
  if set_modex(Mode_320x240) = 0 then Halt;
  { Put your own method here. }
  for Step := 1 to 8 * Radius do
  begin
    Angle := Step * Pi / 4 / Radius;
    X := Round(Radius * Cos(Angle));
    Y := Round(Radius * Sin(Angle));
    set_point(CentreX + X, CentreY + Y, 15)
  end;
  ReadKey
end.
