{ The heap, laid out as Turbo Pascal 7's, since programs walk it and move HeapPtr themselves.
  Blocks are multiples of 8 bytes. Free ones form a list in rising order that ends at HeapPtr. }

type
  PFreeBlock = ^FreeBlock;
  FreeBlock = record
    Next: PFreeBlock;
    Size: Pointer
  end;
  Link = ^PFreeBlock;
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

function Normal(Address: LongInt): Pointer;
begin
  Normal := Ptr(Address shr 4, Address and 15)
end;

function Allocate(Size: Word): Pointer;
var
  Before: Link;
  Block, Rest: PFreeBlock;
  Wanted, Spare: LongInt;
  Answer: Integer;
begin
  Allocate := nil;
  if Size = 0 then Exit;
  Wanted := (LongInt(Size) + 7) and not 7;
  repeat
    Before := @FreeList;
    while Before^ <> HeapPtr do
    begin
      Block := Before^;
      Spare := Linear(Block^.Size) - Wanted;
      if Spare >= 0 then
      begin
        Before^ := Block^.Next;
        if Spare > 0 then
        begin
          Rest := Normal(Linear(Block) + Wanted);
          Rest^.Next := Before^;
          Rest^.Size := Normal(Spare);
          Before^ := Rest
        end;
        Allocate := Block;
        Exit
      end;
      Before := @Block^.Next
    end;
    Spare := Linear(HeapPtr) + Wanted;
    if Spare <= Linear(HeapEnd) then
    begin
      Allocate := HeapPtr;
      HeapPtr := Normal(Spare);
      Before^ := HeapPtr;
      if HeapError <> nil then HeapHandler(HeapError)(0);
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
var
  Before, BeforeThat: Link;
  After: PFreeBlock;
  First, Last, Reach: LongInt;
begin
  if Size = 0 then Exit;
  First := Linear(P);
  Last := First + (LongInt(Size) + 7) and not 7;
  if (First and 7 <> 0) or (First < Linear(HeapOrg)) or (First >= Linear(HeapPtr)) then Raise(204);
  BeforeThat := nil;
  Before := @FreeList;
  while Linear(Before^) < First do
  begin
    BeforeThat := Before;
    Before := @Before^^.Next
  end;
  After := Before^;
  if BeforeThat <> nil then
  begin
    Reach := Linear(BeforeThat^) + Linear(BeforeThat^^.Size);
    if Reach > First then Raise(204);
    if Reach = First then
    begin
      Before := BeforeThat;
      First := Linear(Before^)
    end
  end;
  Before^ := Normal(First);
  if (After <> HeapPtr) and (Linear(After) <= Last) then
  begin
    if Linear(After) = Linear(P) then Raise(204);
    Last := Linear(After) + Linear(After^.Size);
    After := After^.Next
  end;
  if (After = HeapPtr) and (Last >= Linear(HeapPtr)) then
    HeapPtr := Before^
  else
  begin
    Before^^.Next := After;
    Before^^.Size := Normal(Last - First)
  end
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

