const Radius = 5; begin WriteLn(Radius) end.
