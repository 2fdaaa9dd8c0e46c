{ The end of a program, and its beginning. }

type
  ExitHandler = procedure;

function Hex(Value: Word): string;
const
  Digits: array[0..15] of Char = '0123456789ABCDEF';
begin
  Hex := Digits[Value shr 12] + Digits[Value shr 8 and 15] + Digits[Value shr 4 and 15] + Digits[Value and 15]
end;

{ The VM comes here after Halt, the last statement, or a runtime error. }
procedure Terminate;
var
  Handler: Pointer;
  Message: string[50];
begin
  while ExitProc <> nil do
  begin
    Handler := ExitProc;
    ExitProc := nil;
    InOutRes := 0;
    ExitHandler(Handler)
  end;
  CloseText(Input);
  CloseText(Output);
  if ErrorAddr <> nil then
  begin
    Message := LongText(Word(ExitCode), 0);
    while Length(Message) < 3 do Message := '0' + Message;
    Message := 'Runtime error ' + Message + ' at ' + Hex(Seg(ErrorAddr^)) + ':'
      + Hex(Ofs(ErrorAddr^)) + '.'#13#10;
    WriteHandle(1, Message[1], Length(Message))
  end;
  Finish
end;

begin
  Release(HeapOrg);
  AssignText(Input, '');
  ResetText(Input);
  AssignText(Output, '');
  RewriteText(Output)
end.
