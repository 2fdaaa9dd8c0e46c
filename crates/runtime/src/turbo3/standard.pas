unit Turbo3Standard;

{ The standard names of Turbo Pascal 3 that Crt, Graph3, Printer and Turbo3 lack or have in another
  form. The compiler gives these units to every program in that dialect. }

interface

uses Crt;

var
  Con, Trm, Aux, Usr: Text;
  BufLen: Byte;
  ErrorPtr: Integer;

procedure CrtInit;
procedure CrtExit;
procedure TextMode(Mode: Integer);
procedure GraphMode;
procedure GraphColorMode;
procedure HiRes;
procedure Intr(Number: Byte; var Regs);
procedure MsDos(var Regs);
procedure OvrPath(const Path: string);
procedure Execute(var F);
procedure Chain(var F);

implementation

uses Dos, Graph3;

procedure CrtInit;
begin
end;

procedure CrtExit;
begin
end;

{ Without an argument the compiler passes -1, for the last text mode. }
procedure TextMode(Mode: Integer);
var
  Attribute: Byte;
begin
  Attribute := TextAttr;
  if Mode < 0 then Mode := LastMode;
  Crt.TextMode(Mode);
  TextAttr := Attribute
end;

{ Text goes on being written, by the BIOS, in a window as wide as the mode. }
procedure WriteInGraphics(Columns: Byte);
begin
  DirectVideo := False;
  WindMin := 0;
  WindMax := 24 shl 8 + Columns - 1;
  TextAttr := 3
end;

procedure GraphMode;
begin
  Graph3.GraphMode;
  WriteInGraphics(40)
end;

procedure GraphColorMode;
begin
  Graph3.GraphColorMode;
  WriteInGraphics(40)
end;

procedure HiRes;
begin
  Graph3.HiRes;
  WriteInGraphics(80)
end;

procedure Intr(Number: Byte; var Regs);
begin
  Dos.Intr(Number, Registers(Regs))
end;

procedure MsDos(var Regs);
begin
  Intr($21, Regs)
end;

{ Overlays are always in memory. }
procedure OvrPath(const Path: string);
begin
end;

procedure Execute(var F);
begin
  Exec(FileRec(F).Name, '');
  if DosError <> 0 then RunError(DosError);
  Halt(Lo(DosExitCode))
end;

{ A chain file is code for the real compiler's library, so it has no valid format here. }
procedure Chain(var F);
begin
  RunError(11)
end;

begin
  TextAttr := Yellow;
  BufLen := 126;
  AssignCrt(Con);
  Rewrite(Con);
  Assign(Aux, 'AUX');
  Rewrite(Aux)
end.
