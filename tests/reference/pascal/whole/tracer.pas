{ Rays at a ball, with vectors of Real passed to functions. }
type Vector = record x, y, z: real end;
var eye, ray: Vector; px, py: integer; b, c, shade: real; sum: longint;
function Dot(var a, b: Vector): real; begin Dot := a.x * b.x + a.y * b.y + a.z * b.z end;
procedure Normalise(var v: Vector);
var size: real;
begin size := Sqrt(Dot(v, v)); v.x := v.x / size; v.y := v.y / size; v.z := v.z / size end;
begin
  eye.x := 0; eye.y := 0; eye.z := -3; sum := 0;
  for py := -10 to 10 do for px := -16 to 16 do
  begin
    ray.x := px / 30; ray.y := py / 30; ray.z := 1; Normalise(ray);
    b := Dot(eye, ray); c := b * b - Dot(eye, eye) + 1;
    if c > 0 then begin shade := Exp(3 * Ln(Sqrt(c) + 0.01)); Inc(sum, Trunc(shade * 63)) end
  end;
  WriteLn(sum)
end.
