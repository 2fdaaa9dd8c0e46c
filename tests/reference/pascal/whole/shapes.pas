{ Objects on the heap, with virtual methods. }
type
  PShape = ^Shape;
  Shape = object
    x, y: integer; next: PShape;
    constructor Init(ax, ay: integer); destructor Done; virtual;
    function Area: longint; virtual; procedure Shift(dx, dy: integer);
  end;
  PBox = ^Box;
  Box = object(Shape) w: integer; constructor Init(ax, ay, aw: integer); function Area: longint; virtual; end;
constructor Shape.Init(ax, ay: integer); begin x := ax; y := ay end;
destructor Shape.Done; begin end;
function Shape.Area: longint; begin Area := 1 end;
procedure Shape.Shift(dx, dy: integer); begin Inc(x, dx); Inc(y, dy) end;
constructor Box.Init(ax, ay, aw: integer); begin inherited Init(ax, ay); w := aw end;
function Box.Area: longint; begin Area := longint(w) * w end;
var head, p: PShape; i, pass: integer; sum: longint;
begin
  sum := 0;
  for pass := 1 to 10 do
  begin
    head := nil;
    for i := 1 to 200 do
    begin
      if Odd(i) then p := New(PShape, Init(i, 2)) else p := New(PBox, Init(i, 3, i));
      p^.next := head; head := p
    end;
    while head <> nil do
    begin p := head; head := p^.next; p^.Shift(1, 1); Inc(sum, p^.Area); Dispose(p, Done) end
  end;
  WriteLn(sum)
end.
