{ The heap, laid out as Turbo Pascal 7's, since programs walk it and move HeapPtr themselves.
  Blocks are multiples of 8 bytes. Free ones form a list in rising order that ends at HeapPtr. }

type
  PFreeBlock = ^FreeBlock;
  FreeBlock = record
    Next: PFreeBlock;
    Size: Pointer
  end;
  Halves = record
    Offset, Segment: Word
  end;
  HeapHandler = function(Size: Word): Integer;

const
  GiveNil = 1;
  TryAgain = 2;

function Linear(P: Pointer): LongInt;
begin
  Linear := LongInt(Halves(P).Segment) shl 4 + Halves(P).Offset
end;

{ Nil if there is no room. }
function TakeBlock(Size: Word; var List, Top: Pointer; Limit: Pointer): Pointer; external;
{ False if it is no block of the heap. }
function ReturnBlock(Block: Pointer; Size: Word; var List, Top: Pointer; Bottom: Pointer): Boolean; external;

function Allocate(Size: Word): Pointer;
var
  Block, Top: Pointer;
  Answer: Integer;
begin
  Allocate := nil;
  if Size = 0 then Exit;
  repeat
    Top := HeapPtr;
    Block := TakeBlock(Size, FreeList, HeapPtr, HeapEnd);
    if Block <> nil then
    begin
      Allocate := Block;
      { The handler is told when the heap has grown. }
      if (HeapError <> nil) and (HeapPtr <> Top) then HeapHandler(HeapError)(0);
      Exit
    end;
    Answer := 0;
    if HeapError <> nil then Answer := HeapHandler(HeapError)(Size)
  until Answer < TryAgain;
  if Answer <> GiveNil then Raise(203)
end;

procedure GetMem(var P: Pointer; Size: Word);
begin
  P := Allocate(Size)
end;

procedure FreeMem(P: Pointer; Size: Word);
begin
  if (Size <> 0) and not ReturnBlock(P, Size, FreeList, HeapPtr, HeapOrg) then Raise(204)
end;

function FreeBytes(InOneBlock: Boolean): LongInt;
var
  Block: PFreeBlock;
  Bytes, Size: LongInt;
begin
  Bytes := Linear(HeapEnd) - Linear(HeapPtr);
  Block := FreeList;
  while Block <> HeapPtr do
  begin
    Size := Linear(Block^.Size);
    if not InOneBlock then Inc(Bytes, Size) else if Size > Bytes then Bytes := Size;
    Block := Block^.Next
  end;
  FreeBytes := Bytes
end;

function MemAvail: LongInt;
begin
  MemAvail := FreeBytes(False)
end;

function MaxAvail: LongInt;
begin
  MaxAvail := FreeBytes(True)
end;

procedure Mark(var P: Pointer);
begin
  P := HeapPtr
end;

procedure Release(P: Pointer);
begin
  HeapPtr := P;
  FreeList := P
end;

{ Objects. Table is the offset of a method table, whose first word is the object's size. It is 0 in
  an inherited call, and after Construct it is 0 unless the object was put on the heap. }

function Construct(var Instance: Pointer; var Table: Word; LinkOffset: Word): Boolean;
var
  IsNew: Boolean;
begin
  IsNew := (Table <> 0) and (Instance = nil);
  if IsNew then Instance := Allocate(MemW[DSeg:Table]);
  Construct := Instance <> nil;
  if (Table <> 0) and (Instance <> nil) then MemW[Seg(Instance^):Ofs(Instance^) + LinkOffset] := Table;
  if not IsNew then Table := 0
end;

procedure Destruct(var Instance: Pointer; var Table: Word; LinkOffset: Word);
begin
  if (Table <> 0) and (Instance <> nil) then
    FreeMem(Instance, MemW[DSeg:MemW[Seg(Instance^):Ofs(Instance^) + LinkOffset]]);
  Instance := nil
end;

{ An assignment never changes what type of object the variable is. }
procedure CopyObject(const Source; var Dest; Size, LinkOffset, Table: Word);
begin
  Move(Source, Dest, Size);
  MemW[Seg(Dest):Ofs(Dest) + LinkOffset] := Table
end;

