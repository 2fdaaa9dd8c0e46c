unit Overlay;

{ All code is always in memory here, so there is nothing to manage and nothing can fail. }

interface

const
  ovrOk = 0;
  ovrError = -1;
  ovrNotFound = -2;
  ovrNoMemory = -3;
  ovrIOError = -4;
  ovrNoEMSDriver = -5;
  ovrNoEMSMemory = -6;

var
  OvrResult: Integer;
  OvrTrapCount, OvrLoadCount: Word;
  OvrFileMode: Byte;

procedure OvrInit(FileName: string);
procedure OvrInitEMS;
procedure OvrSetBuf(Size: LongInt);
function OvrGetBuf: LongInt;
procedure OvrSetRetry(Size: LongInt);
function OvrGetRetry: LongInt;
procedure OvrClearBuf;

implementation

var
  BufferSize, RetrySize: LongInt;

procedure OvrInit(FileName: string);
begin
  OvrResult := ovrOk
end;

procedure OvrInitEMS;
begin
  OvrResult := ovrNoEMSDriver
end;

procedure OvrSetBuf(Size: LongInt);
begin
  BufferSize := Size;
  OvrResult := ovrOk
end;

function OvrGetBuf: LongInt;
begin
  OvrGetBuf := BufferSize
end;

procedure OvrSetRetry(Size: LongInt);
begin
  RetrySize := Size
end;

function OvrGetRetry: LongInt;
begin
  OvrGetRetry := RetrySize
end;

procedure OvrClearBuf;
begin
  OvrResult := ovrOk
end;

end.
