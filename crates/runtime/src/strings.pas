unit Strings;

{ Strings that end in a zero byte. }

interface

function StrLen(S: PChar): Word;
function StrEnd(S: PChar): PChar;
function StrMove(Dest, Source: PChar; Count: Word): PChar;
function StrCopy(Dest, Source: PChar): PChar;
function StrECopy(Dest, Source: PChar): PChar;
function StrLCopy(Dest, Source: PChar; MaxLen: Word): PChar;
function StrPCopy(Dest: PChar; Source: string): PChar;
function StrCat(Dest, Source: PChar): PChar;
function StrLCat(Dest, Source: PChar; MaxLen: Word): PChar;
function StrComp(Left, Right: PChar): Integer;
function StrIComp(Left, Right: PChar): Integer;
function StrLComp(Left, Right: PChar; MaxLen: Word): Integer;
function StrLIComp(Left, Right: PChar; MaxLen: Word): Integer;
function StrScan(S: PChar; C: Char): PChar;
function StrRScan(S: PChar; C: Char): PChar;
function StrPos(S, Part: PChar): PChar;
function StrUpper(S: PChar): PChar;
function StrLower(S: PChar): PChar;
function StrPas(S: PChar): string;
function StrNew(S: PChar): PChar;
procedure StrDispose(S: PChar);

implementation

const
  Unlimited = $FFFF;

function LengthUpTo(S: PChar; Limit: Word): Word;
var
  Count: Word;
begin
  Count := 0;
  while (Count < Limit) and (S[Count] <> #0) do Inc(Count);
  LengthUpTo := Count
end;

function Compare(Left, Right: PChar; Limit: Word; IgnoresCase: Boolean): Integer;
var
  Difference: Integer;
begin
  Difference := 0;
  while (Limit > 0) and (Difference = 0) do
  begin
    if IgnoresCase then Difference := Ord(UpCase(Left^)) - Ord(UpCase(Right^))
    else Difference := Ord(Left^) - Ord(Right^);
    if Left^ = #0 then Break;
    Inc(Left);
    Inc(Right);
    Dec(Limit)
  end;
  Compare := Difference
end;

function StrLen;
begin
  StrLen := LengthUpTo(S, Unlimited)
end;

function StrEnd;
begin
  StrEnd := S + StrLen(S)
end;

function StrMove;
begin
  Move(Source^, Dest^, Count);
  StrMove := Dest
end;

function StrLCopy;
begin
  MaxLen := LengthUpTo(Source, MaxLen);
  StrLCopy := StrMove(Dest, Source, MaxLen);
  Dest[MaxLen] := #0
end;

function StrCopy;
begin
  StrCopy := StrLCopy(Dest, Source, Unlimited)
end;

function StrECopy;
begin
  StrECopy := StrEnd(StrCopy(Dest, Source))
end;

function StrPCopy;
begin
  StrPCopy := StrMove(Dest, @Source[1], Length(Source));
  Dest[Length(Source)] := #0
end;

function StrLCat;
var
  Used: Word;
begin
  Used := StrLen(Dest);
  if Used < MaxLen then StrLCopy(Dest + Used, Source, MaxLen - Used);
  StrLCat := Dest
end;

function StrCat;
begin
  StrCat := StrLCat(Dest, Source, Unlimited)
end;

function StrComp;
begin
  StrComp := Compare(Left, Right, Unlimited, False)
end;

function StrIComp;
begin
  StrIComp := Compare(Left, Right, Unlimited, True)
end;

function StrLComp;
begin
  StrLComp := Compare(Left, Right, MaxLen, False)
end;

function StrLIComp;
begin
  StrLIComp := Compare(Left, Right, MaxLen, True)
end;

function StrScan;
var
  At: Word;
begin
  StrScan := nil;
  for At := StrLen(S) downto 0 do
    if S[At] = C then StrScan := S + At
end;

function StrRScan;
var
  At: Word;
begin
  StrRScan := nil;
  for At := 0 to StrLen(S) do
    if S[At] = C then StrRScan := S + At
end;

function StrPos;
var
  At, Count: Word;
begin
  StrPos := nil;
  Count := StrLen(Part);
  if Count > 0 then
    for At := 0 to StrLen(S) do
      if StrLComp(S + At, Part, Count) = 0 then
      begin
        StrPos := S + At;
        Exit
      end
end;

function StrUpper;
var
  At: Word;
begin
  for At := 1 to StrLen(S) do S[At - 1] := UpCase(S[At - 1]);
  StrUpper := S
end;

function StrLower;
var
  At: Word;
begin
  for At := 1 to StrLen(S) do
    if S[At - 1] in ['A'..'Z'] then Inc(S[At - 1], 32);
  StrLower := S
end;

function StrPas;
var
  Text: string;
begin
  Text[0] := Chr(LengthUpTo(S, 255));
  Move(S^, Text[1], Length(Text));
  StrPas := Text
end;

function StrNew;
var
  Block: PChar;
begin
  Block := nil;
  if (S <> nil) and (S^ <> #0) then GetMem(Block, StrLen(S) + 1);
  if Block <> nil then StrCopy(Block, S);
  StrNew := Block
end;

procedure StrDispose;
begin
  if S <> nil then FreeMem(S, StrLen(S) + 1)
end;

end.
