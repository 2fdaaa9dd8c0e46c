uses Sizes; begin WriteLn(Radius) end.
